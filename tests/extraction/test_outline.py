"""Pagers, stated totals, links, language and obstacles."""

import pytest

from tests.extraction.catalogues import SITE, page
from tests.extraction.reading import offers, read


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="?page=1">Previous</a> <a href="?page=3">Next</a> <a href="?page=9">Last</a>',
        '<a href="?page=3">Siguiente »</a>',
        '<a href="?page=3" rel="next"></a>',
        '<a href="?page=3" aria-label="Nächste Seite"><svg></svg></a>',
        '<a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=4">4</a>',
        '<a href="?page=1">‹</a><a href="?page=3">›</a><a href="?page=9">»</a>',
        '<ul class="pagination"><li class="next"><a href="?page=3"><i></i></a></li></ul>',
        '<a href="?page=3">Seuraava sivu</a>',
        '<div class="pagination" style="display:none"><a href="?page=3">3</a></div>',
        '<button data-next-url="/list?page=3">Show 20 more</button>',
        '<div class="carousel"><a href="/slide/2">Next</a></div><a href="?page=3">Load more</a>',
    ],
)
def test_the_next_page(pager):
    assert read(page(offers(3) + pager), path="/list?page=2").next_url == f"{SITE}/list?page=3"


@pytest.mark.parametrize("caption", ["Next 20", "Далее", "下一页", "›", '<img src="/i/arrow_right.gif">'])
def test_the_next_page_by_offset(caption):
    pager = f'<a href="?start=0">«</a> <a href="?start=40">{caption}</a>'
    assert read(page(offers(3) + pager), path="/list?start=20").next_url == f"{SITE}/list?start=40"


@pytest.mark.parametrize(
    "pager",
    [
        '<a href="?page=1">1</a> <b>2</b>',
        '<a href="?page=1">Previous</a> <a href="?page=3" class="disabled">Next</a>',
        '<a href="?page=2">Next</a>',
        '<a href="#">Next</a> <a href="javascript:go(3)">Next</a>',
        '<a href="/events?month=2027-02">Next</a>',
        '<a href="/photo/2">Next photo</a>',
    ],
)
def test_no_next_page(pager):
    assert read(page(offers(3) + pager), path="/list?page=2").next_url is None


@pytest.mark.parametrize(
    ("statement", "total"),
    [
        ("1,234 results", 1234),
        ("Showing <b>1–3</b> of <b>57</b>", 57),
        ("1.234 anuncios en Madrid", 1234),
        ("Treffer: 88", 88),
        ("Treffer:88", 88),
        ("shop.example:8080 listings", None),
        ("20 results per page", None),
        ("Offers from 5,000 €", None),
    ],
)
def test_the_stated_total(statement, total):
    assert read(page(f"<p>{statement}</p>" + offers(3))).stated_total == total


@pytest.mark.parametrize(
    ("html", "obstacle"),
    [
        ('<h1>Sign in</h1><form><input name="user"><input type="password"></form>', "login"),
        ("<p>Inicia sesión para ver los anuncios</p>", "login"),
        ("<title>Just a moment...</title><p>This takes a few seconds.</p>", "captcha"),
        ('<form><div class="g-recaptcha"></div></form>', "captcha"),
        ('<div id="root"></div><script src="/app.js"></script>', "script"),
        (page(offers(3) + '<form><input type="password"><div class="g-recaptcha"></div></form>'), None),
        (page("<p>Nothing matches your search.</p>"), None),
    ],
)
def test_obstacles(html, obstacle):
    assert read(html).obstacle == obstacle


def test_links_are_absolute_and_know_where_they_stand():
    html = '<a href="towns#top">Towns</a><a href="mailto:a@b.example">Write</a><a href="http://[">Broken</a>'
    found = read(page(html, head='<base href="/es/">'))
    assert [(link.url, link.text) for link in found.links if link.in_content] == [(f"{SITE}/es/towns", "Towns")]
    assert len(found.links) == 5


def test_the_words_of_a_page_overrule_a_templates_english():
    assert read(page("<p>Venta de parcelas para el campo y los pueblos del sur, con una casa</p>" * 2)).language == "es"
