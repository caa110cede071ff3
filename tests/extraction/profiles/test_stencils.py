"""A site's later pages are read by stencil, and come out as the reader would have read them."""

from random import Random

import pytest

from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.extraction.profiles.tracing import trace
from bot.extraction.reader import read_page, scene_of
from bot.language.lexicon import load_lexicon
from tests.extraction.catalogues import FRAMES, SHEETS, SITE, TRADES, WHOLE_LISTS, page, things

LEXICON = load_lexicon()
FIELDS = ["price", "area"]
URL = f"{SITE}/offer/all"


def card(number, price="€{},000", badge="Sunny", folder="offer"):
    title = f'<h2><a href="/{folder}/{number}">Meadow {number}</a></h2>'
    return f"<article>{title}<em>{badge}</em><p>{price.format(number)}</p><p>{number}0 m²</p></article>"


def cards(first, *more):
    return page(f"<div>{''.join(map(card, range(first, first + 5)))}{''.join(more)}</div>")


def taught(*pages, fields=FIELDS, item=False):
    memory = SiteMemory()
    for number, html in enumerate(pages):
        memory = read_on_site(html, f"{SITE}/offer/{number}", fields, LEXICON, memory, item=item)[1]
    return SiteMemory.model_validate_json(memory.model_dump_json())


def by_stencil(html, memory, fields=FIELDS, item=False):
    found = trace(scene_of(html, URL, fields, LEXICON), memory.stencils, item=item)
    return found and found[0]


def test_later_list_pages_are_read_by_stencil_and_teach_nothing_new():
    memory = taught(cards(11))
    assert by_stencil(cards(21), memory) == read_page(cards(21), URL, FIELDS, LEXICON).records
    found, after = read_on_site(cards(21, '<a href="?page=2">Next</a>'), URL, FIELDS, LEXICON, memory)
    assert (found.kind, len(found.records), found.next_url, after) == ("list", 5, f"{URL}?page=2", memory)


@pytest.mark.parametrize(
    "odd",
    [
        card(7, price="Price on request"),
        card(7, price="€{} a month"),
        card(7, price="€0"),
        card(7, badge="Deposit"),
        card(7, folder="adverts"),
        card(7).replace("<p>€", '<p class="old-price">€'),
        card(7).replace("Meadow 7", "Meadow by the…"),
        '<section><h2><a href="/offer/7">Meadow</a></h2>€7,000</section>',
    ],
)
def test_a_page_with_anything_unprecedented_is_left_to_the_reader(odd):
    assert by_stencil(cards(21, odd), taught(cards(11))) is None


def test_a_stencil_holds_only_for_the_same_request_and_the_same_columns():
    def table(*headings):
        rows = (f'<tr><td><a href="/offer/{n}">Meadow {n}</a><td>€{n},000<td>€{n}00<td>{n}0 m²' for n in range(1, 6))
        return page(f"<table><tr><th>Name<th>{'<th>'.join(headings)}<th>Area{''.join(rows)}</table>")

    memory = taught(table("Price", "Deposit"))
    assert by_stencil(table("Price", "Deposit"), memory)
    assert by_stencil(table("Deposit", "Price"), memory) is None
    assert by_stencil(table("Price", "Deposit"), memory, ["deposit"]) is None


def test_item_pages_are_read_by_stencil_once_three_agree():
    fields = ["price", "area", "bedrooms"]
    pages = [page(SHEETS["dl"](thing), "nl", f"Woning {thing.number}") for thing in things("nl", 4)]
    assert by_stencil(pages[3], taught(*pages[:2], pages[1], fields=fields, item=True), fields, item=True) is None
    found = by_stencil(pages[3], taught(*pages[:3], fields=fields, item=True), fields, item=True)
    assert found == read_page(pages[3], URL, fields, LEXICON, item=True).records


def test_a_stencil_that_the_reader_contradicts_is_not_used_again():
    good = taught(cards(11)).stencils[0]
    holes = tuple(hole._replace(field="deposit") if hole.field == "price" else hole for hole in good.holes)
    memory = SiteMemory(stencils=(good._replace(holes=holes),))
    for number in range(40):  # one page in a few is read in full
        found, memory = read_on_site(cards(21), f"{URL}?page={number}", FIELDS, LEXICON, memory)
    assert memory.stencils[0].is_refuted
    assert "price" in found.records[0].cells


def test_in_any_layout_a_stencil_reads_what_the_reader_does():
    random, traced = Random(0), 0
    for seed in range(60):
        language = random.choice(list(TRADES))
        frame, sheet, whole = (random.choice(list(forms.values())) for forms in (FRAMES, SHEETS, WHOLE_LISTS))
        items = things(language, 12, seed)
        first, second = (
            page(whole(some) if seed % 4 == 0 else frame(some, sheet), language) for some in (items[:8], items[8:])
        )
        fields = [fact.field for fact in items[0].facts if fact.asked]
        if found := by_stencil(second, taught(first, fields=fields), fields):
            assert found == read_page(second, URL, fields, LEXICON).records
            traced += 1
    assert traced > 15
