import pytest

from bot.language.brief import Brief, Column
from bot.language.criteria import Range
from bot.language.lexicon import load_lexicon
from bot.language.requests.parser import (
    NoSubject,
    describe,
    looks_like_request,
    looks_like_revision,
    needs_place,
    read_request,
    with_place,
)
from tests.language.requests.shorthand import LEXICON, read

PLOTS = "Look for land plots on sale in Madrid, from 10,000 m². I need the price, the area, the location and a link."


def understood(text):
    return dict(describe(read(text)))


def test_the_plots_request():
    assert read(PLOTS) == Brief(
        subject="land plots on sale",
        place="Madrid",
        language="en",
        criteria=(Range(field="area", low=10_000, unit="m2"),),
        columns=(
            Column(name="price", field="price"),
            Column(name="area", field="area", unit="m2"),
            Column(name="location", field="location"),
            Column(name="link", field="link"),
        ),
    )


def test_a_brief_is_described_line_by_line():
    assert describe(read("find flats in Porto under €900 a month with a lift, only on example.com")) == [
        ("Looking for", "flats"),
        ("Place", "Porto"),
        ("Criteria", "price under 900 EUR/month; lift"),
        ("Columns", "title, price (EUR/month), area, bedrooms, location, link"),
        ("Sources", "only https://example.com/"),
    ]


@pytest.mark.parametrize(
    ("text", "subject", "place"),
    [
        ("Hi! Could you please find me flats to rent in Lisbon? Thanks", "flats to rent", "Lisbon"),
        ("FIND HOUSES FOR SALE IN NEW YORK", "houses for sale", "New York"),
        ("i need a list of dentists in stoke-on-trent", "dentists", "Stoke-on-Trent"),
        ("Can you put together a spreadsheet of all coworking spaces in Lisbon?", "coworking spaces", "Lisbon"),
        ("Who sells used excavators in Bavaria?", "used excavators", "Bavaria"),
        ("I'm a nurse in Leeds. Find jobs in York", "jobs", "York"),
        ("find houses in The Hague for sale", "houses for sale", "The Hague"),
        ("find houses, villas and cottages in Cornwall", "houses, villas and cottages", "Cornwall"),
        ("find ASP.NET and C# jobs in Zurich", "ASP.NET and C# jobs", "Zurich"),
        ("find Node.js jobs in London or remote", "Node.js jobs", "London or remote"),
        ("jobs in marketing in Berlin", "jobs in marketing", "Berlin"),
        ("find courses in pottery", "courses in pottery", None),
        ("find companies that make heat pumps in Poland", "companies", "Poland"),
        ("find iPhone 15 Pro Max under 900€", "iPhone 15 Pro Max", None),
        ("find Peugeot 3008 in good condition", "Peugeot 3008", None),
        ("find flats in austin, tx", "flats", "Austin, TX"),
        ("find offices in Washington, D.C. over 2,000 sq ft", "offices", "Washington, D.C."),
        ("find a flat in St. Albans", "flat", "St. Albans"),
        ("find flats in Nice", "flats", "Nice"),
        ("find houses in the uk", "houses", "UK"),
        ("find houses on Mallorca", "houses", "Mallorca"),
        ("find land in the Madrid area", "land", "Madrid"),
        ("find plots in Madrid, Toledo and Guadalajara", "plots", "Madrid, Toledo and Guadalajara"),
        ("find plots in villarejo del espartal", "plots", "Villarejo del Espartal"),
        ("list every plot for sale around Madrid", "plot for sale", "Madrid and around"),
        ("find conferences around Europe", "conferences", "Europe"),
        ("find land within 30 km of Madrid", "land", "Madrid (within 30 km)"),
        ("find houses near the beach in Valencia", "houses", "Valencia"),
        ("find New York apartments", "apartments", "New York"),
        ("flats madrid 2 bed", "flats", "Madrid"),
        ("looking for 2 bed flat london max £2k pm", "flat", "London"),
        ("used cars, Leeds, under 5k", "used cars", "Leeds"),
        ("find Java jobs", "Java jobs", None),
        ("find Boston terrier puppies", "Boston terrier puppies", None),
        ("Which of the lighthouses on example.com are still active?", "lighthouses", None),
        ("Which vans carry over 900 kg?", "vans", None),
        ("Of the observatories on example.com, which ones are above 2000 metres?", "observatories", None),
        ("example.com lists a lot of bands. Which of them are from Sweden?", "bands", None),
        ("Take the table at example.com and give me every glider", "glider", None),
        ("films on example.com which won a prize", "films", None),
        ("Could you pull out the Grade I listed buildings?", "Grade I listed buildings", None),
        ("My son is moving to Ghent and needs a room", "room", "Ghent"),
        ("serach for wedding venues in Kent", "wedding venues", "Kent"),
        ("lakes of Spain and Portugal", "lakes", "Spain and Portugal"),
        ("museos de Sevilla", "museos", "Sevilla"),
        ("Bonjour, pouvez-vous trouver les musées gratuits de Bordeaux ?", "musées gratuits", "Bordeaux"),
        ("Je cherche un appartement à louer à Lyon", "appartement à louer", "Lyon"),
        ("Busca terrenos en venta en Alcalá de Henares", "terrenos en venta", "Alcalá de Henares"),
        ("pisos en la coruña", "pisos", "La Coruña"),
        ("Ich suche eine 3-Zimmer-Wohnung in München zur Miete", "Wohnung zur Miete", "München"),
        ("Suche Gebrauchtwagen in der Nähe von Köln", "Gebrauchtwagen", "Köln und Umgebung"),
    ],
)
def test_subject_and_place(text, subject, place):
    brief = read(text)
    assert (brief.subject, brief.place) == (subject, place)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("find jobs over €70k. Columns: salary, company, link", "salary (EUR), company, link"),
        ("find dentists in Leeds with phone, email and website", "phone, email, website"),
        ("find dentists and give me their opening hours and phone number", "opening hours, phone number"),
        ("Give me the phone numbers of dentists in Leeds", "phone numbers"),
        ("names and emails of architects in Oslo", "names, emails"),
        ("find clinics in Leeds (name, address, phone)", "name, address, phone"),
        ("find plots in Madrid: price, area, link", "price, area, link"),
        ("find plots over 1 ha i need price area location and link", "price, area (ha), location, link"),
        ("find plots over 1 ha, include the area in acres and zoning", "area (acres), zoning"),
        ("find plots with water and electricity, price and link please", "price, link"),
        ("find plots\nColumns:\n- price\n- area (ha)\n- road access", "price, area (ha), road access"),
        ("find plots. Fields: price | soil type | link", "price, soil type, link"),
        ("Busca pisos. Necesito el precio, la superficie y un enlace.", "precio, superficie, enlace"),
        ("Kannst du Zahnärzte in Hamburg mit Telefon und Adresse suchen?", "Telefon, Adresse"),
        ("Which dams on example.com are in use? dam, river and crest", "dam, river, crest"),
        ("tram lines on example.com - line, length (km), stops", "line, length (km), stops"),
        ("find missions. For each mission I need the name and crew size.", "name, crew size"),
        ("List name, capital and currency for every country", "name, capital, currency"),
        ("find cheeses. Give me the cheese, region and type of milk.", "cheese, region, type of milk"),
        ("find airports with an IATA code. Columns: name, city", "name, city"),
        ("Quels châteaux sont ouverts ? Je voudrais le nom et le siècle.", "nom, siècle"),
        ("find clinics with at least 40 cots", "title, location, phone, cots, link"),
        ("find jobs in Berlin", "title, company, salary, location, link"),
        ("find tents under 2 kg", "title, price, location, weight (kg), link"),
    ],
)
def test_columns(text, columns):
    assert understood(text)["Columns"] == columns


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("pharmacies with phone and whether they take cards", ["", "take cards"]),
        ("pharmacies, and tell me whether they have a ramp and if they are open at night", ["ramp", "open at night"]),
        ("Apotheken mit Telefon und ob sie liefern", ["", "liefern"]),
        ("farmacias, y dime si abren los lunes", ["abren los lunes"]),
    ],
)
def test_whether_makes_a_yes_no_column(text, features):
    brief = read(text)
    assert ([column.feature for column in brief.columns], brief.criteria) == (features, ())


def test_a_column_keeps_its_name_and_gets_a_field():
    brief = read("find jobs. Columns: Pay, Employer, Visa Sponsorship, City, Address")
    assert [column.field for column in brief.columns] == [
        "salary",
        "company",
        "visa sponsorship",
        "location",
        "address",
    ]


@pytest.mark.parametrize(
    ("text", "sources", "only"),
    [
        ("find cars on example.co.uk and example.com", ("https://example.co.uk/", "https://example.com/"), True),
        ("find cars only on example.com, example.org.", ("https://example.com/", "https://example.org/"), True),
        ("On example.com only, find cars", ("https://example.com/",), True),
        ("find cars on example.com and nowhere else", ("https://example.com/",), True),
        ("search example.de for cars", ("https://example.de/",), True),
        ("find cars, starting with example.com", ("https://example.com/",), False),
        ("find cars on example.com and other sites", ("https://example.com/",), False),
        ("find cars according to example.com", ("https://example.com/",), True),
        ("find cars (see https://example.com/A?page=1).", ("https://example.com/A?page=1",), False),
        ("find cars only on 127.0.0.1:8123/list", ("http://127.0.0.1:8123/list",), True),
        ("find cars on localhost:8000", ("http://localhost:8000/",), True),
        ("find cars, but not on example.com or example.org", (), False),
        ("find cars in Madrid.No vans. Write to ana@example.com", (), False),
        ("find cars under 10.000.000.000", (), False),
    ],
)
def test_sources(text, sources, only):
    brief = read(text)
    assert (brief.subject, brief.sources, brief.only_sources) == ("cars", sources, only)


@pytest.mark.parametrize(
    "text", ["", "find", "?!", "find me something", "find in Madrid under 200k", "I need the price"]
)
def test_a_request_for_nothing_is_refused(text):
    with pytest.raises(NoSubject):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        PLOTS,
        "find a second-hand piano",
        "list every bakery in Ghent",
        "I need a list of beekeepers",
        "plots in Madrid over 1 ha",
        "Are there any houses for sale in Galway?",
        "lighthouses in Maine",
        "songs longer than 5 minutes",
        "busca pisos",
        "Suche Eigentumswohnungen",
    ],
)
def test_a_request_is_told_from_other_messages(text):
    assert looks_like_request(text, LEXICON)
    assert not looks_like_revision(text, LEXICON)


@pytest.mark.parametrize(
    "text",
    [
        "hi",
        "thanks a lot!",
        "how is it going?",
        "pause",
        "stop the search",
        "list my tasks",
        "list problems",
        "send me the spreadsheet",
        "show me the results",
        "show me the plots",
        "I need help",
        "I need a break",
        "no problem",
        "I live in Madrid",
        "I bought a house in Madrid for 200k",
        "what time is it in Tokyo?",
        "see you in 5 minutes",
        "did you find anything?",
        "how many plots did you find in Madrid?",
        "search faster",
        "remove task 3",
        "drop it",
        "make it stop",
        "the price is wrong",
        "with pleasure",
        "2",
        "gracias",
        "lista mis tareas",
        "wie läuft es?",
    ],
)
def test_chat_and_commands_are_neither_requests_nor_changes(text):
    assert not looks_like_request(text, LEXICON)
    assert not looks_like_revision(text, LEXICON)


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("find flats under 200k", True),
        ("find dentists near me", True),
        ("Suche Eigentumswohnungen", True),
        ("find flats in Leeds", False),
        ("find flats anywhere", False),
        ("find flats on example.com", False),
        ("find Python jobs", False),
        ("find flat screen TVs", False),
        ("find solar panels", False),
    ],
)
def test_only_a_local_subject_with_nowhere_to_look_needs_a_place(text, asks):
    assert needs_place(read(text), LEXICON) is asks


@pytest.mark.parametrize(
    ("answer", "place"),
    [
        ("madrid", "Madrid"),
        ("around Madrid, please", "Madrid and around"),
        ("I'd say Toledo or Segovia", "Toledo or Segovia"),
        ("en Madrid por favor", "Madrid"),
        ("28001", "28001"),
        ("anywhere", None),
        ("doesn't matter", None),
        ("example.com", None),
    ],
)
def test_an_answer_settles_the_place(answer, place):
    brief = with_place(read("find flats"), answer, LEXICON)
    assert (brief.subject, brief.place, needs_place(brief, LEXICON)) == ("flats", place, False)


def test_an_answer_may_add_a_limit():
    brief = with_place(read("find flats"), "Madrid, under 300k", LEXICON)
    assert (brief.place, brief.criteria) == (
        "Madrid",
        (Range(field="price", high=300_000, high_inclusive=False, unit="EUR"),),
    )


@pytest.mark.parametrize("answer", ["no idea", "cancel", "how is it going?", ""])
def test_an_answer_that_names_no_place_changes_nothing(answer):
    assert with_place(read("find flats"), answer, LEXICON) == read("find flats")


def test_a_user_can_add_words(tmp_path):
    (tmp_path / "en.toml").write_text(
        '[comparisons]\nless = ["south of"]\n[request_topics]\nhomes = ["yurts"]\n[units]\nha = ["hectar"]\n'
    )
    lexicon = load_lexicon(tmp_path)
    brief = read_request("find yurts south of 2 hectar", lexicon)
    assert brief.criteria == (Range(field="area", high=2, high_inclusive=False, unit="ha"),)
    assert needs_place(brief, lexicon)
