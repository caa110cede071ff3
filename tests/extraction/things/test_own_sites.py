"""What is read from an organisation's or an event's own pages."""

import json
from random import Random

import pytest

from bot.extraction.things.articles import entries_of, is_ranking, record_of, subject_of_news
from bot.extraction.things.domains import home_of, owner_of
from bot.extraction.things.kinds import SoughtKinds
from bot.extraction.things.site import OwnSite
from bot.extraction.things.specs import SPECS, labelled_spec, spec_named
from bot.extraction.things.view import PageView
from bot.language.lexicon import load_lexicon

LEXICON = load_lexicon()
HOME = "https://kiva.example/"


def view(body, title="Kiva Pumps", head="", url=HOME):
    return PageView(f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>", url, LEXICON)


def values(body, *, is_event=False, **more):
    record = OwnSite(view(body, **more), list(SPECS.values()), is_event=is_event).record()
    return {key: cell.value for key, cell in record.cells.items()}


def data(**entity):
    return f'<script type="application/ld+json">{json.dumps(entity)}</script>'


@pytest.mark.parametrize(
    ("title", "body", "name"),
    [
        ("Home | Kiva Pumps", "<h1>Water where you need it</h1>", "Kiva Pumps"),
        ("Best Pumps in Leeds - Kiva", "<h1>Pumps that last</h1>", "Kiva"),
        (
            "Startseite",
            "<h1>Impressum</h1><footer>© 2019–2024 Kiva Pumpen GmbH. Alle Rechte vorbehalten</footer>",
            "Kiva Pumpen GmbH",
        ),
        ("Home", '<a href="/"><img alt="Kiva Pumps logo" src="l.png"></a><h1>Pumps that last</h1>', "Kiva Pumps"),
        ("My Site", "<h1>Welcome to Kiva Pumps</h1><footer>© 2024. Designed by Pixel Yard</footer>", "Kiva Pumps"),
        ("Home", '<a href="/"><img alt="Kiva Pumps Ltd. Leeds" src="l.png"></a>', "Kiva Pumps Ltd."),
        ("Kiva Spa Leeds", "<h1>Pools that last</h1>", "Kiva Spa Leeds"),
        ("Kiva Limited Editions", "<h1>Pumps that last</h1>", "Kiva Limited Editions"),
        ("KIVA PUMPS", data(**{"@type": "LocalBusiness", "name": "Kiva Pumps"}), "Kiva Pumps"),
    ],
)
def test_the_name_is_what_the_site_calls_itself(title, body, name):
    assert values(body, title=title)["title"] == name


@pytest.mark.parametrize(
    ("body", "phone"),
    [
        ("<p>Fax: 0113 496 0001 Tel: 0113 496 0002</p>", "0113 496 0002"),
        ("<dl><dt>Fax</dt><dd>0113 496 0001</dd></dl>", None),
        ("<p>Tel./Fax: 030 23125 001</p>", "030 23125 001"),
        ('<a href="tel:+441134960003"><i class="icon"></i></a><p>Pumps</p>', "+441134960003"),
        ('<a href="tel:+1234567890">(212) 555-0147</a>', "(212) 555-0147"),
        ("<p>Emergency phone: 0113 496 0001</p><p>Phone: 0113 496 0002</p>", "0113 496 0002"),
        ("<p>VAT no. 0113 496 0001. Open 01.02.2024, 09.00 - 17.00. Season 2023-2024.</p>", None),
        ("<footer>© Kiva. Website by Pixel Yard, 0113 496 0001</footer>", None),
        (
            "<h2>Our partners</h2><p>Beta Ltd, tel. 0113 496 0001</p><h2>Us</h2><p>Call 0113 496 0002</p>",
            "0113 496 0002",
        ),
    ],
)
def test_the_phone_is_the_things_own_and_no_fax(body, phone):
    assert values(body).get("phone") == phone


@pytest.mark.parametrize(
    ("body", "email"),
    [
        ("<p>privacy@kiva.example</p><p>anna@kiva.example</p><p>info@kiva.example</p>", "info@kiva.example"),
        ("<p>Write to sales [at] kiva [dot] example.</p>", "sales@kiva.example"),
        ('<a href="mailto:Post@kiva.example?subject=Hi">Write to us</a>', "post@kiva.example"),
        ('<span data-cfemail="016041632f6264">[email protected]</span>', "a@b.ce"),
        (
            "<p>you@example.com</p><blockquote>b@c.example</blockquote><p>We make pumps of any size.</p>",
            None,
        ),
    ],
)
def test_the_main_email_address_is_chosen(body, email):
    assert values(body).get("email") == email


@pytest.mark.parametrize(
    ("address", "town", "country"),
    [
        ("4 Dock Road, Headingley, Leeds, West Yorkshire LS6 2ZZ", "Leeds", "United Kingdom"),
        ("1200 Paris Avenue, Suite 4<br>Tinyville, TX 75001", "Tinyville", "United States"),
        ("Berliner Straße 5<br>53111 Bonn<br>Tel. 0228 123450", "Bonn", "Germany"),
        ("Am Anger 3<br>99999 Kleinhausen<br>Deutschland", "Kleinhausen", "Germany"),
        ("Calle de Toledo, 3, 28901 Getafe (Madrid)", "Getafe", "Spain"),
        ("12 rue de Lyon, 21000 Dijon", "Dijon", "France"),
        ("Molenstraat 8, 3511 ZZ Utrecht", "Utrecht", "The Netherlands"),
        ("8 Wattle St, Geelong VIC 3220", "Geelong", "Australia"),
        ("30 King St W, London, ON N6A 1Z1", "London", "Canada"),
        ("Shop 2, Station Road, Kothrud, Pune - 411038", "Pune", "India"),
        ("We are based in Cambridge. Call +1 617 555 0123.", "Cambridge", "United States"),
        ("We are a short drive from Leeds, and have 2500 Happy Customers.", None, None),
    ],
)
def test_an_address_gives_its_town_and_country(address, town, country):
    found = values(f"<p>{address}</p>")
    assert (found.get("town"), found.get("country")) == (town, country)


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("Kiva Pumps is a maker of pumps, founded in March 1998.", 1998),
        ("Founded in 1998, the company makes pumps.", 1998),
        ("Est. 1998", 1998),
        ("Unser Betrieb wurde 1998 gegründet.", 1998),
        ("Serving the valley since 1998", 1998),
        ("</p><div><b>1998</b><p>Founded</p></div><p>", 1998),
        ("Founded in 1950, Beta bought Kiva last year.", None),
        ("Kiva Pumps is a subsidiary of Beta, founded in 1950.", None),
        ("Dr Vale has been mending pumps since 1985, when she left school.", None),
        ("We opened a second shop in 2015. © 2020", None),
    ],
)
def test_a_founding_year_is_taken_only_where_it_is_the_things_own(text, year):
    assert values(f"<p>{text}</p>").get("founded") == year


def test_people_staff_and_sums_are_read_from_prose_and_from_cards():
    cards = "".join(
        f"<div><h3>{name}</h3><p>{role}</p></div>"
        for name, role in [("Ana Vale", "Former CEO"), ("Ben Oru", "CEO"), ("Cy Lund", "Sales Director")]
    )
    found = values(
        "<p>Kiva Pumps was founded by Ana Vale and Jan de Wit. We employ over 1,200 people.</p>"
        "<p>We have raised €2.5 million in a seed round from Beta, which manages €900 million.</p>"
        f'{cards}<div class="testimonial"><h3>Dee Park</h3><p>Owner</p></div>'
    )
    assert (found["founder"], found["ceo"], found.get("owner")) == ("Ana Vale, Jan de Wit", "Ben Oru", None)
    assert (found["staff"], found["funding"], found["stage"]) == (1200, 2_500_000, "Seed")
    assert found["people"].startswith("Ben Oru (CEO), Cy Lund (Sales Director)")


def test_hours_and_social_links():
    found = values(
        "<table><tr><th>Mon–Fri</th><td>9:00–17:00</td></tr><tr><th>Sunday</th><td>closed</td></tr></table>"
        '<a href="https://facebook.com/sharer/sharer.php?u=x">Share</a><a href="https://instagram.com/kivapumps">Us</a>'
    )
    assert found["hours"] == "Mon–Fri: 9:00–17:00; Sunday: closed"
    assert found["social"] == found["instagram"] == "https://instagram.com/kivapumps"


def test_an_events_own_dates_are_told_from_its_deadlines_and_its_last_edition():
    body = (
        "<h1>PumpCon 2031</h1><p>PumpCon 2030 was held on 2–4 June 2030.</p><p>7–9 May · Lyon, France</p>"
        "<p>Registration closes on 1 May 2031.</p><dl><dt>Abstracts due</dt><dd>3 February 2031</dd></dl>"
    )
    cells = OwnSite(view(body, "PumpCon 2031"), list(SPECS.values()), is_event=True).record().cells
    assert (cells["date"].value, cells["date"].end) == ("2031-05-07", "2031-05-09")
    assert (cells["deadline"].value, cells["town"].value) == ("2031-02-03", "Lyon")


def test_only_the_pages_that_may_hold_an_open_field_are_opened_and_each_value_keeps_its_page():
    links = {"/shop": "Shop", "/blog/about-our-new-van": "News", "/p7": "Über uns", "/kontakt": "Schreiben Sie uns"}
    site = OwnSite(view("".join(f'<a href="{href}">{text}</a>' for href, text in links.items())), list(SPECS.values()))
    assert site.next_page(["phone"]) == f"{HOME}kontakt"
    site.read(view("<p>Telefon 030 23125 001</p>", url=f"{HOME}kontakt"))
    assert site.next_page(["phone"]) is None
    assert [site.next_page(["founded"]), site.next_page(["founded"])] == [f"{HOME}p7", None]
    assert site.record().cells["phone"].url == f"{HOME}kontakt"


@pytest.mark.parametrize(
    ("subject", "title", "text", "is_one"),
    [
        ("dental clinics", "Zahnarztpraxis am Markt", "", True),
        ("dental clinics", "Vale Orthodontics", "", True),
        ("dental clinics", "Paws Veterinary Clinic", "Vaccinations and dental care for your cats and dogs.", False),
        ("hotels and hostels", "Seaview", "Our small hotel stands right on the beach of the bay.", True),
        ("restaurants", "Seaview Hotel", "Dine in our restaurant after a day on the beach.", False),
        ("restaurants", "Pixel Yard | Websites for restaurants", "", False),
        ("sports clubs", "Vale Rowing", "", True),
        ("sports clubs", "Vale Golf Hotel", "", False),
        ("escape rooms", "Locked In | An escape room in York", "", True),
        ("conference talks", "PumpCon, a conference", "", False),
    ],
)
def test_a_site_shows_its_kind_in_its_own_words(subject, title, text, is_one):
    front = view(f"<p>{text}</p>", title)
    assert bool(SoughtKinds(subject, LEXICON).shown_by(front, title.partition(" | ")[0])) is is_one


def test_each_entry_of_an_article_keeps_its_own_values():
    body = (
        "<h1>Pump makers to watch</h1><h2>Why pumps matter</h2><p>They move water.</p>"
        "<h2>1. Kiva – best for farms</h2>"
        '<p>Founded in 2019, Lyon-based <a href="https://kiva.example">Kiva</a> is small.</p>'
        "<h2>2. Orbe (Spain)</h2><p>Ana Vale founded the company in Bilbao in 2021.</p>"
        "<h2>Conclusion</h2><p>Buy one.</p>"
    )
    records = [record_of(each, list(SPECS.values())) for each in entries_of(view(body, url="https://blog.example/a"))]
    rows = [
        [getattr(each.cells.get(key), "value", None) for key in ("title", "founded", "town", "founder", "website")]
        for each in records
    ]
    assert rows == [["Kiva", 2019, "Lyon", None, "https://kiva.example"], ["Orbe", 2021, "Bilbao", "Ana Vale", None]]


@pytest.mark.parametrize(
    "form", ["<h3><span>{number}</span> {name}</h3>", "<h2>{name}</h2>", "<h2>#{number} {name}</h2>"]
)
def test_a_ranking_needs_no_facts_but_a_count_or_numbers(form):
    names = ["Kiva Pumps", "Orbe", "The Old Forge"]
    body = "".join(form.format(number=n, name=name) + "<p>Well worth the trip.</p>" for n, name in enumerate(names, 1))
    page = view(f"<h1>The 3 best pump makers</h1>{body}<h2>Summary</h2><p>Go.</p>", url="https://blog.example/a")
    assert [each.name for each in entries_of(page)] == names
    assert is_ranking(page, entries_of(page))


def test_news_is_about_the_thing_that_its_headline_names():
    body = (
        "<article><h1>Pump startup Kiva Labs Raises €3 Million To Grow</h1><p>Kiva Labs was founded in 2022.</p>"
        "<p>Beta Capital, founded in 1990, led the round.</p></article>"
    )
    passage = subject_of_news(view(body, url="https://news.example/a"), SoughtKinds("startups", LEXICON))
    cells = record_of(passage, list(SPECS.values())).cells
    assert [cells[key].value for key in ("title", "founded", "funding")] == ["Kiva Labs", 2022, 3_000_000]


def test_owners_on_shared_hosts_and_editions_are_told_apart():
    assert owner_of("https://shop.kiva.co.uk/a") == owner_of("http://www.kiva.co.uk") != owner_of("https://orbe.co.uk")
    for form in ("https://{}.github.io/", "https://{}.wordpress.com/", "https://sites.google.com/view/{}/home"):
        assert owner_of(form.format("kiva")) != owner_of(form.format("orbe"))
    assert home_of("https://pumpcon.example/2031/cfp") == "https://pumpcon.example/2031/"
    assert home_of("https://kiva.example/2031/05/new-van") == HOME


@pytest.mark.parametrize(
    ("phrase", "key"),
    [
        ("contact email", "email"),
        ("email address", "email"),
        ("year they were founded", "founded"),
        ("founding date", "founded"),
        ("city", "town"),
        ("start date", "date"),
        ("CFP deadline", "deadline"),
        ("Telefonnummer", "phone"),
        ("number of employees", "staff"),
        ("address", "address"),
        ("head chef", None),
        ("hours of sunshine", None),
    ],
)
def test_a_users_words_name_a_field(phrase, key):
    assert getattr(spec_named(phrase, LEXICON), "key", None) == key


def test_no_mixture_of_markup_and_values_raises():
    bits = [
        "<p>", "</p>", "<br>", "<h1>", "<h2>", "<dt>", "<footer>", "<b>", "©", ":", ",", "(", " - ", "Tel", "founded",
        "1998", "+44 113 496 0001", "LS6 2ZZ", "NY", "Leeds", "4 Dock Road", "53111", "CEO", "Ana Vale", "7 May 2031",
        "€3m", "raised", "based in", '<a href="http://[">', '<a href="tel:">', '<a href="mailto:%">',
        '<i itemtype="x" itemprop="name">',
        data(**{"@type": ["Event", 3], "name": {"name": []}, "address": [7, {"addressLocality": {}}]}),
    ]  # fmt: skip
    random = Random(1)
    for _ in range(150):
        page = view(" ".join(random.choices(bits, k=25)), random.choice(bits[8:27]))
        cells = OwnSite(page, list(SPECS.values()), is_event=random.random() < 0.5).record().cells
        assert all(cell.text and cell.url == HOME for cell in cells.values())
        entries_of(page)


@pytest.mark.parametrize(
    ("body", "value"),
    [
        ("<dl><dt>Parking</dt><dd>Behind the yard</dd></dl>", "Behind the yard"),
        ('<div><p class="t">Parking</p><p class="t">Behind the yard</p></div><p>Pumps</p>', "Behind the yard"),
        ("<ul><li>Parking</li><li>Luggage room</li><li>Garden</li></ul>", None),
        ('<div class="f">Parking</div><div class="f">Luggage room</div><div class="f">Garden</div>', None),
    ],
)
def test_the_next_item_of_a_list_is_not_the_value_of_the_one_before(body, value):
    cell = OwnSite(view(body), [labelled_spec("parking", "parking")]).record().cells.get("parking")
    assert (cell and cell.value) == value
