"""The reader: of markup, of the data in scripts, and with a site's memory."""

import json
from functools import partial

from bot.extraction.html.parser import MAX_CHARS
from bot.extraction.profiles.memory import SiteMemory, read_on_site
from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from tests.extraction.catalogues import FRAMES, SHEETS, SITE, WHOLE_LISTS, page, things
from tests.extraction.test_any_content import SCRAPS
from tests.fuzz.cases import Parser, grown

LEXICON = load_lexicon()
URL = f"{SITE}/list"
SIZE = 120_000
CARD = '<li><h2><a href="/offer/§">Meadow §</a></h2><p>€§,000</p><p>§ m²</p></li>'
SHAPES = [
    *(f"¶{tag}¶x" for tag in ("<div>", "<b>", "<b id=§>", "<table><tr><td>", "<svg>", "<svg><path>", "<ul><li>")),
    *(f"¶{tag}¶x" for tag in ("<a href=§><div>", "<dl><dd>", "<template>", "<p><b id=§>x</p>", "<div></x>", "<h1>x")),
    *(
        f"¶{tag}¶x"
        for tag in ("<x-§><div></x-§>", "<div><!--</div>-->", '<div title="</div>">', "<svg><a>", "<select>")
    ),
    "¶<span>¶x¶</p>¶",
    "¶<b><div>¶x¶</b>¶",
    "<div ¶a§=1 ¶>x",
    "¶<body a§=1>¶",
    "<select>¶<option selected>§¶",
    "<table>¶x<b>y</b>¶",
    f"<ul>¶{CARD}¶</ul>",
    f"¶<ul>{CARD * 2}</ul>¶",
    "<h1>Meadow</h1>¶<h2>Similar items</h2>¶",
    "<h1>Meadow</h1><div>¶<h3><a href=/§>Meadow §</a></h3>€§¶</div>",
    "<h1>Meadow</h1><dl>¶<dt>Price<dd>€§¶</dl>",
    "<h1>Meadow</h1><p>¶<b>Town §:</b> § Mill Road,¶",
    "<h1>Meadow</h1><div>¶<i></i>¶Price: €5",
    "<h1>Meadow</h1><div itemscope>¶<b itemprop=price>§</b>¶",
    "<table><tr><th>Name<th>Price¶<tr><td rowspan=60 colspan=60><a href=/§>Meadow</a><td>€§¶",
    "<div class=pager>¶<a href=?page=§>§</a> ¶",
    "<p>¶<b>1</b><b>,</b>¶",
    "<p>¶1<!---->¶",
    "<p>1¶<b>/1</b>¶",
    "<p>¶<b>§ results</b>¶",
    "<title>¶a - ¶</title><h1>a</h1>¶<b>a - a - a</b>¶",
    '<a href="/¶page-1/¶">Next</a>',
    '<a href="tel:¶1 ¶">x</a><a href="mailto:¶a.¶">y</a>',
    '<p style="¶display ¶" class="¶a-§ ¶" onclick="¶location=¶">€5',
    '<b itemprop="website" content="¶a.¶ "></b><b itemprop="sku" content="¶a¶"></b>',
    "<style>¶.a,¶{display:none}</style>",
    "¶<div hidden class=pager>¶<a href=/2>x</a>",
    '¶<meta property="og:§" content="§">¶',
]
DATA_SHAPES = [
    '<script type="application/json">¶[¶1¶]¶</script>',
    '<script type="application/json">¶{"a":¶1¶}¶</script>',
    '<script type="application/json">[¶{"name":"Meadow §","price":§,"url":"/§"},¶1]</script>',
    '<script type="application/json">{¶"k§":{"name":"a","id":§,"b":{}},¶"z":1}</script>',
    '<script type="application/json">[¶[{"name":"a §","price":§}],¶1]</script>',
    '<script type="application/json">[["ShallowReactive",1],[¶2,¶2],{¶"k§":1,¶"z":1}]</script>',
    '<script type="application/json">[["ShallowReactive",1],{¶"k§":1,¶"z":1}]</script>',
    '<script type="application/json">{"ROOT_QUERY":{},"a":{¶"k§":1,¶"z":1},"b":[¶{"__ref":"a"},¶1]}</script>',
    '<script type="application/ld+json">{"@type":"Product","name":"¶<a ¶","offers":[¶{"price":§},¶1]}</script>',
    '<script type="application/ld+json">{"@type":"Product","price":¶9¶}</script>',
    '<script>¶x={"a":¶</script>',
    '<script>¶x={"a":1};¶</script>',
    '<script>¶,                   ¶{"</script>',
    '¶<script>x={"name":"Meadow §","price":§,"url":"/offer/§","area":"§ m2","id":§}</script>¶',
    '¶<script>self.__next_f.push([1,"§:[{\\"name\\":\\"Meadow\\",\\"price\\":§,\\"a\\":[\\n"])</script>¶',
]
DATA_SCRAPS = ["null", "true", "[]", "{}", '""', "1e308", "NaN", '"\\ud800"', '"@graph":', '"value":', '"__ref":']


def read(html):
    for item in (False, True):
        found = read_page(html, URL, LEXICON, item=item)
        assert all(cell.text for record in found.records for cell in record.cells.values())


def samples():
    layouts = zip([*FRAMES.values()] * 3, SHEETS.values(), ["de", "es", "en", "fr", "nl", "it"] * 3, strict=False)
    lists = [page(frame(things(language, 4), sheet), language) for frame, sheet, language in layouts]
    return lists + [page(whole(things("de", 4)), "de") for whole in WHOLE_LISTS.values()]


def huge(shapes):
    return {shape: partial(lambda shape: read_page(grown(shape, MAX_CHARS), URL, LEXICON), shape) for shape in shapes}


def pages():
    bombs = huge(["¶<div>¶", "¶<b id=§>¶", "<p>¶word ¶", f"<ul>¶{CARD}¶", "¶<p>€§¶", "<div ¶a§=1 ¶>x"])
    return Parser(read, samples(), SIZE, SCRAPS, shapes=SHAPES, bombs=bombs, weight=5)


def data():
    offer = {"@type": "Product", "name": "Catalogue", "offers": {"price": "12.50", "priceCurrency": "EUR"}}
    offer["address"] = {"addressLocality": "Ely", "postalCode": 12}
    scripts = [html for html in samples() if "<script" in html]
    scripts.append(page(f'<script type="application/ld+json">{json.dumps(offer)}</script>'))
    return Parser(read, scripts, SIZE, DATA_SCRAPS, shapes=DATA_SHAPES, bombs=huge(DATA_SHAPES[:3]), weight=5)


def sites():
    fields, sound = ["price", "mileage", "location"], samples()
    memory = SiteMemory()
    for html in sound[:3]:
        memory = read_on_site(html, URL, fields, LEXICON, memory)[1]

    def read_with_memory(html):
        for item in (False, True):
            after = read_on_site(html, URL, fields, LEXICON, memory, item=item)[1]
            assert SiteMemory.model_validate_json(after.model_dump_json()) == after

    return Parser(read_with_memory, sound, SIZE // 2, SCRAPS, shapes=[*SHAPES[-22:], *DATA_SHAPES], weight=10)
