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


def test_a_wall_of_logos_is_a_list():
    logos = (f'<a href="https://{name.lower()}.example/"><img src="/l.png" alt="{name} logo"></a>' for name in NAMES)
    rows = records(f"<h2>Gold</h2><div>{''.join(logos)}</div>")
    assert column(rows, "title") == NAMES
    assert (column(rows, "website")[0], column(rows, "section")[0]) == ("https://alder.example/", "Gold")


def test_an_alphabet_is_no_list_however_short_the_list_under_it():
    letters = "".join(f'<li><a href="/by/{letter}">{letter}</a></li>' for letter in "ABCDEFGHIJKLM")
    entries = "".join(f'<li><a href="/tree/{name}">{name}</a></li>' for name in NAMES[:3])
    assert column(records(f"<ul>{letters}</ul><div><ul>{entries}</ul></div>"), "title") == NAMES[:3]


def test_a_menu_that_is_not_marked_as_one_is_no_list():
    menu = "".join(f'<a href="/{path}">{path or "Start"}</a> ' for path in ("", "Visit", "Shop", "Story", "Press"))
    entries = "".join(f'<li><a href="/tree/{name}">{name}</a></li>' for name in NAMES[:3])
    assert column(records(f"<div>{menu}</div><ul>{entries}</ul>"), "title") == NAMES[:3]


def test_names_over_a_short_line_each_are_entries():
    people = "".join(f"<div><h3>{name} Wood</h3><p>Keeps the {name.lower()}s</p></div>" for name in NAMES[:6])
    assert column(records(f"<div>{people}</div>"), "title") == [f"{name} Wood" for name in NAMES[:6]]


def test_a_list_of_lists_gives_the_inner_entries_under_their_names():
    def branch(name, trees):
        return f"<li>{name}<ul>" + "".join(f'<li><a href="/t/{tree}">{tree}</a></li>' for tree in trees) + "</ul></li>"

    rows = records(f"<ul>{branch('Wet', NAMES[:4])}{branch('Dry', NAMES[4:7])}{branch('Any', NAMES[7:])}</ul>")
    assert column(rows, "title") == NAMES
    assert column(rows, "section")[3:5] == ["Wet", "Dry"]


def test_a_featured_entry_above_its_list_is_one_of_them():
    first, *others = (f'<h2><a href="/post/{name}">{name}</a></h2><p>3 May 2021</p>' for name in NAMES[:5])
    rest = "".join(f"<li>{each}</li>" for each in others)
    assert column(records(f"<article>{first}</article><section><ul>{rest}</ul></section>"), "title") == NAMES[:5]


def test_what_a_button_unfolds_is_read():
    entry = (
        '<div><h3><button aria-controls="{0}">{0}</button></h3><div id="{0}" hidden><p>Soil: {0} loam</p></div></div>'
    )
    assert column(records("".join(map(entry.format, NAMES))), "soil") == [f"{name} loam" for name in NAMES]


def test_a_date_that_opens_a_headline_is_no_part_of_the_name():
    entry = '<article><h2><a href="/walk/{0}">7 May 2021 – {0} walk</a></h2><p>Bring boots.</p></article>'
    rows = records(f"<div>{''.join(map(entry.format, NAMES))}</div>")
    assert (column(rows, "title")[0], column(rows, "date")[0]) == ("Alder walk", "2021-05-07")


def test_a_link_to_slides_is_not_a_talks_name():
    entry = '<li><i>On {0}</i>, 7 May 2021 [<a href="/files/{0}">Slides</a>]</li>'
    assert column(records(f"<ul>{''.join(map(entry.format, NAMES))}</ul>"), "title") == [f"On {each}" for each in NAMES]


def test_a_time_before_a_group_of_sessions_is_each_ones():
    def slot(time, names):
        talks = "".join(f"<div class=talk><h3>{name} pruning</h3><p>With shears</p></div>" for name in names)
        return f"<div><div>{time}</div><div>{talks}</div></div>"

    rows = records("".join(slot(f"1{n}:30", NAMES[3 * n : 3 * n + 3]) for n in range(4)))
    assert column(rows, "time") == [f"1{n // 3}:30" for n in range(12)]


def test_a_glossarys_cross_references_are_not_its_entries():
    see = '<p>See also: <a href="/terms/{0}">{0} wood</a></p>'
    entry = "<h2>{0}</h2><p>A tree of damp ground.</p><p><em>Keeper:</em> Estate</p>"
    rows = records(
        "".join(entry.format(name) + see.format(name) * (n % 2) for n, name in enumerate(NAMES[:7])), title="A"
    )
    assert column(rows, "title") == NAMES[:7]


def test_a_change_log_gives_versions_dates_and_kinds_of_change():
    entry = (
        "<section><h2>Version 1.{0}.0</h2><p>Released on May 1{0}, 2021. Packed by: Ann Reed.</p>"
        "<h3>{1}</h3><ul><li>Lock gate {0}</li></ul></section>"
    )
    row = records("".join(map(entry.format, range(5), ["Fixes", "Features", "Security", "Speed", "Docs"])))[2]
    assert [row[key].value for key in ("version", "released", "parts")] == ["1.2.0", "2021-05-12", "Security"]


def test_a_project_on_a_shared_host_has_that_page_as_its_website():
    entry = '<li><a href="https://github.com/trees/{0}">{0}</a> - Keeps notes on one kind of tree.</li>'
    rows = records(f"<ul>{''.join(map(entry.format, NAMES))}</ul>")
    assert column(rows, "website")[0] == "https://github.com/trees/Alder"
    assert not any(column(rows, "company"))


def test_a_seminars_title_is_its_italics_and_not_its_speaker():
    entry = (
        '<p><b>1{0} May 2021</b><br><a href="https://people.example/{0}">Ada {1}son</a> (University of York)<br>'
        "<em>Pruning the {1}</em></p>"
    )
    row = records("".join(map(entry.format, range(6), NAMES)))[1]
    expected = ["Pruning the Birch", "Ada Birchson", "University of York"]
    assert [row[key].value for key in ("title", "person", "affiliation")] == expected


def test_a_letter_may_have_one_entry_and_others_none():
    letters = "".join(f'<li><a href="/by/{each}">{each}</a></li><li>{chr(ord(each) + 1)}</li>' for each in "ACEGIKMOQ")
    rows = records(f'<ul>{letters}</ul><div><ul><li><a href="/tree/alder">Alder</a> <i>wet</i></li></ul></div>')
    assert column(rows, "title") == ["Alder"]


def test_captions_with_like_facts_are_a_list_though_they_lead_nowhere():
    figure = "<figure><figcaption><b>{1}</b> (199{0})<br>Glass, £{0}50</figcaption></figure>"
    assert column(records("".join(map(figure.format, range(1, 7), NAMES))), "title") == NAMES[:6]


def test_preformatted_columns_are_a_list():
    lines = "".join(f"{name:<12} York      199{n}\n" for n, name in enumerate(NAMES[:6]))
    assert column(records(f"<pre>NAME         TOWN      YEAR\n{lines}</pre>"), "title") == NAMES[:6]
