"""Hidden text, adverts and "similar items" never become records or cells."""

import pytest

from tests.extraction.catalogues import page
from tests.extraction.reading import cells, offers, read, values

OWN = [{"title": f"Meadow {number}"} for number in range(3)]


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>{}</p>",
        '<p style="color: red; DISPLAY: none">{}</p>',
        '<p style="font-size:0">{}</p>',
        '<p class="d-none">{}</p>',
        '<style>.x1 {{ visibility: hidden }}</style><p class="x1">{}</p>',
        "<!-- {} -->",
        "<template><p>{}</p></template>",
        "<noscript>{}</noscript>",
    ],
)
def test_hidden_text(hidden):
    found = read(page(hidden.format("Price: €1") + "<p>€90,000</p>"), item=True).records[0]
    assert found.cells["price"].value == 90_000
    assert "€1" not in found.text


def test_a_closed_tab_is_read():
    assert cells('<div role="tabpanel" hidden><p>SKU: A-77</p></div>', ["sku"])["sku"].value == "A-77"


def test_text_that_only_narrow_screens_hide_is_read():
    assert cells('<p class="hidden md:block">€90,000</p>')["price"].value == 90_000


@pytest.mark.parametrize(
    "box",
    [
        "<section><h2>You may also like</h2>{}</section>",
        "<h2>Ähnliche Angebote</h2>{}",
        "<div><p><b>Anuncios similares</b></p>{}</div>",
        '<div class="RelatedProducts_root__x9Fz">{}</div>',
        '<div class="ad-slot">{}</div>',
        "<aside>{}</aside>",
    ],
)
def test_other_items_beside_a_list_or_an_item(box):
    others = box.format(offers(5, "Shed", "/other"))
    assert values(read(page(offers(3) + others)), ["title"]) == OWN
    assert "price" not in cells("<p>Price on request</p>" + others)


@pytest.mark.parametrize(
    "advert",
    [
        '<h2><a href="https://loans.example/x">Cheap loans</a></h2><p>Sponsored</p><p>€99</p>',
        '<h2><a href="/go/7" rel="sponsored">Cheap loans</a></h2><p>€99</p>',
    ],
)
def test_an_advert_dressed_as_an_item(advert):
    html = offers(3).replace("</article>", f"</article><article>{advert}</article>", 1)
    assert values(read(page(html)), ["title"]) == OWN


def test_a_promoted_item_is_still_an_item_and_comes_once():
    promoted = '<article><h2><a href="/offer/2">Meadow 2</a></h2><p>€12,000</p><p>Promoted</p></article>'
    found = read(page(offers(3).replace("<article>", promoted + "<article>", 1)))
    assert sorted(record.cells["title"].value for record in found.records) == [own["title"] for own in OWN]
