"""Directories whose entries have a heading, badges and links to other sites, but no page of their own."""

from tests.extraction.reading import column, records

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gean", "Hazel", "Ivy", "Juniper", "Kapok", "Larch"]


def directory(extra=lambda _: "", top=""):
    entries = (
        f'<section><h3>{name}<a href="#{name}">¶</a></h3><p>A small tool that keeps notes on {name} trees.</p>'
        f'<p><a href="https://{name.lower()}.example/">Website</a></p><p>{extra(number)}</p></section>'
        for number, name in enumerate(NAMES)
    )
    return records(f"<h1>Tools</h1>{top}<div>{''.join(entries)}</div>", title="Tools")


def test_a_permalink_sign_is_no_part_of_a_name():
    assert column(directory(), "title") == NAMES


def test_a_small_box_of_related_links_does_not_hide_what_follows():
    links = "".join(f'<li><a href="/topic/{name}">{name}</a></li>' for name in ("Saws", "Axes"))
    assert column(directory(top=f"<div><p>See also</p><ul>{links}</ul></div>"), "title") == NAMES


def test_a_date_takes_no_unit_from_the_badge_after_it():
    rows = directory(lambda n: f'<span>2021-03-1{n % 9}</span> <span class="standard">{"CAD" if n else "BIM"}</span>')
    assert column(rows, "standard") == ["BIM", *["CAD"] * 11]


def test_a_rare_category_is_not_an_entrys_own_page():
    rows = directory(lambda n: f'<span class="system"><a href="/systems/{min(n, 2)}">System {min(n, 2)}</a></span>')
    assert not any("/systems/" in str(link) for link in column(rows, "link")[:2])


def test_a_count_of_stars_is_no_year():
    rows = directory(lambda n: f'<span class="stars">★{1500 + 100 * n}</span>')
    assert column(rows, "stars") == [1500 + 100 * n for n in range(12)]
    assert not any(column(rows, "year"))


def test_a_caption_that_few_entries_have_still_names_their_links():
    addresses = [f"https://try{n}.example/category/all" for n in range(3)]
    rows = directory(lambda n: f'<a href="{addresses[n]}">Sandbox</a>' if n < 3 else "")
    assert column(rows, "sandbox")[:4] == [*addresses, None]


def test_an_address_does_not_run_on_into_a_date():
    rows = directory(lambda _: "<span>Mill Street, York, England</span> <span>Fri, 7 May 2021</span>")
    assert set(column(rows, "location")) == {"Mill Street, York, England"}
