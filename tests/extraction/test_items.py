"""Pages of one item, as real systems build them, read with no word of what kind of page they are."""
# ruff: noqa: E501

import json

import pytest

from tests.extraction.catalogues import SITE
from tests.extraction.reading import offers, read

MENU = "".join(f'<li><a href="/c/{name}">{name}</a></li>' for name in ("Kitchen", "Garden", "Books", "Offers", "Help"))
REVIEWS = "".join(
    f'<div class="r"><a href="/user/{n}">Reader {n}</a><span>March {n}, 2026</span><p>Paid $1{n} and like it.</p></div>'
    for n in range(1, 7)
)


def script(value, kind="application/json"):
    return f'<script type="{kind}">{json.dumps(value)}</script>'


# The address, the <title>, the body and what it says.
PAGES = {
    "woocommerce": ("/product/apron/", "Linen apron – Shop", """<div class="summary"><h1 class="product_title">Linen apron</h1>
      <p class="price"><del>£30.00</del> <ins>£24.50</ins></p><p class="stock in-stock">7 in stock</p>
      <form class="cart"><button name="add-to-cart" value="881">Add to basket</button></form>
      <span class="sku_wrapper">SKU: <span class="sku">LA-220</span></span></div>""" + offers(4),
      {"price": 24.5, "sku": "LA-220", "availability": "in stock"}),
    "sold out": ("/products/apron", "Linen apron", """<h1>Linen apron</h1><div><span>Regular price</span> <span>$24.50</span></div>
      <button name="add" class="add-to-cart" disabled><span>Sold out</span></button>""",
      {"price": 24.5, "availability": "out of stock"}),
    "no word file": ("/garnek-5512908.html", "Garnek żeliwny - Sklep", """<p>Darmowa dostawa od 199 zł</p><h1>Garnek żeliwny</h1>
      <p>Kod produktu: 5512908</p><p>Cena: <span class="price">249,00 zł</span></p><p>Dostawa: 12,99 zł</p>
      <button class="btn-add-to-cart">Do koszyka</button>""",
      {"price": 249, "sku": "5512908", "availability": "in stock"}),
    "price with no currency sign": ("/item/77120", "鋳鉄鍋 | 店", """<h1>鋳鉄鍋 24cm</h1><div class="item-price"><span>4,980</span>円（税込）</div>
      <button id="addToCart">カートに入れる</button>""", {"price": 4980, "sku": "77120", "availability": "in stock"}),
    "price that a script fills in": ("/p/1", "Sofa", """<h1>Sofa</h1><span>Loading...</span><button>Add to cart</button>
      <script>dataLayer.push({product: {name: 'Sofa', price: '689.99'}});</script>""", {"price": 689.99}),
    "price before the heading": ("/ad/9", "Road bike", """<div><span>450 €</span></div><h1>Road bike</h1>
      <p>Bought for 1,200 € two years ago and hardly ridden since then.</p>""", {"price": 450}),
    "variants in a group": ("/p/shirt", "Shirt", "<h1>Shirt</h1>" + script({"@type": "ProductGroup", "name": "Shirt", "productGroupID": "SH-1", "hasVariant": [
      {"@type": "Product", "name": f"Shirt {size}", "offers": {"price": 29, "priceCurrency": "EUR", "availability": f"https://schema.org/{stock}"}}
      for size, stock in (("S", "OutOfStock"), ("M", "InStock"))]}, "application/ld+json"),
      {"price": 29, "sku": "SH-1", "availability": "in stock"}),
    "offers of sizes": ("/p/shirt", "Shirt", "<h1>Shirt</h1>" + script({"@type": "Product", "name": "Shirt", "offers": [
      {"price": 29, "availability": stock} for stock in ("OutOfStock", "InStock")]}, "application/ld+json"),
      {"price": 29, "availability": "in stock"}),
    "state by the id in the address": ("/homes/8812345", "Flat in Getafe | Portal", "<h1>Flat in Getafe</h1>" + script({"props": {
      "seo": {"title": "Flat in Getafe | Portal"}, "ad": {"id": 8812345, "price": {"amount": 250000, "currency": "EUR"}, "bedrooms": 2, "floorArea": 84}}}),
      {"price": 250000, "bedrooms": 2, "area": 84}),
    "facts above the heading": ("/home/4", "12 Mill Road, Dayton, OH 45402 | Homes", """<div><span>$315,000</span><span>Est. $2,010/mo</span></div>
      <div><span><b>3</b> beds</span><span><b>2.5</b> baths</span><span><b>1,840</b> sqft</span></div><h1>12 Mill Road, Dayton, OH 45402</h1>
      <h2>Facts</h2><ul><li>Lot size: 0.4 acres</li><li>HOA: $40/mo</li></ul><h2>Price history</h2><table><tr><th>Date</th><th>Event</th><th>Price</th></tr>
      <tr><td>1/2/2026</td><td>Listed</td><td>$325,000</td></tr><tr><td>5/6/2014</td><td>Sold</td><td>$170,000</td></tr>
      <tr><td>7/8/2001</td><td>Sold</td><td>$99,000</td></tr></table>""",
      {"price": 315000, "bedrooms": 3, "bathrooms": 2.5, "area": 1840, "location": "12 Mill Road, Dayton, OH 45402"}),
    "an agent's address": ("/expose/4", "Haus in Bad Tölz kaufen", """<h1>Haus mit Garten</h1><p>83646 Bad Tölz</p>
      <div><div>640.000 €</div><div>Kaufpreis</div></div><div><div>142 m²</div><div>Wohnfläche ca.</div></div>
      <div><div>610 m²</div><div>Grundstück</div></div><div><h3>Anbieter</h3><p>Adresse: Marktstraße 3, 80331 München</p></div>""",
      {"price": 640000, "area": 142, "location": "83646 Bad Tölz"}),
    "job with a logo for a heading": ("/job?id=7", "Payroll Clerk - Jobs at Board", """<h1>Board</h1><table><tr><td><font size="4"><b>Payroll Clerk</b></font></td></tr>
      <tr><td><table><tr><td><b>Employer</b></td><td>:</td><td>Brightwell</td></tr><tr><td><b>Job Location</b></td><td>:</td><td>Dayton, OH</td></tr>
      <tr><td><b>Posted</b></td><td>:</td><td>11/20/2026</td></tr></table></td></tr></table>""",
      {"title": "Payroll Clerk", "company": "Brightwell", "location": "Dayton, OH", "date": "2026-11-20"}),
    "job with a labelled title": ("/job?id=7", "Board: find jobs", """<h1>Job Details</h1><table><tr><td>Job Title:</td><td>Payroll Clerk</td></tr>
      <tr><td>Company Name:</td><td>Brightwell</td></tr><tr><td>City:</td><td>Dayton</td></tr></table>""",
      {"title": "Payroll Clerk", "company": "Brightwell", "location": "Dayton"}),
    "job with no labels": ("/jobs/7", "Payroll Clerk at Brightwell | Board", """<h1>Payroll Clerk</h1><div><a href="/b/12">Brightwell</a></div>
      <div>Leeds, West Yorkshire</div><div>Posted 3 March 2027</div><p>We run payroll for forty firms.</p>""",
      {"title": "Payroll Clerk", "company": "Brightwell", "location": "Leeds, West Yorkshire", "date": "2027-03-03"}),
    "book": ("/book/9780000000019", "Salt Roads by Ada Quill | Books", """<div><h1>Salt Roads <span>by <a href="/s?q=quill">Ada Quill</a></span></h1></div>
      <ul><li>ISBN-10: 0000000019</li><li>ISBN-13: 9780000000019</li><li>Pub. Date: March 2019</li><li>Published by Harbour Press</li></ul>""" + REVIEWS,
      {"title": "Salt Roads", "author": "Ada Quill", "isbn": "9780000000019", "publisher": "Harbour Press", "date": "2019-03"}),
    "book with an author in its title only": ("/b/1", "Salt Roads - Ada Quill - Paperback", """<h1>Salt Roads</h1><h2><a href="/s?q=1">Ada Quill</a></h2>
      <p>ISBN 9780000000019</p><p><b>Publisher</b> Harbour Press</p>""" + REVIEWS,
      {"author": "Ada Quill", "isbn": "9780000000019", "publisher": "Harbour Press"}),
    "book with two authors": ("/b/2", "Salt Roads", """<h1>Salt Roads</h1><p>By (author) Ada M. Quill and Tom van Ness</p><p>$9.99</p>""",
      {"author": "Ada M. Quill and Tom van Ness", "price": 9.99}),
    "address in the heading": ("/h/2", "Homes", """<h1>Flat for sale in Mill Road, Ely</h1><p>£210,000</p>""", {"location": "Mill Road, Ely", "price": 210000}),
    "film": ("/film/12", "Salt Roads (2019) - Films", """<h1>Salt Roads <span>(2019)</span></h1><div><h5>Directed by</h5><div><a href="/n/1">Ada Quill</a></div></div>
      <div><h5>Genres:</h5><div><a href="/g/1">Drama</a></div></div><p><b>Rated:</b> PG-13</p>""" + REVIEWS,
      {"title": "Salt Roads", "director": "Ada Quill", "genre": "Drama", "rated": "PG-13"}),
    "own columns with no colons": ("/players/12", "Sam Okafor | League", """<h1>Sam Okafor</h1><p><a href="/teams/otters">Dayton Otters</a></p>
      <ul><li><span>Weight</span>95 kg</li><li><span>College</span>Troy State</li></ul><table><tr><th>Season</th><th>Team</th><th>Games</th></tr>
      <tr><td>2024</td><td>XEN</td><td>31</td></tr><tr><td>2025</td><td>DAY</td><td>28</td></tr><tr><td>2026</td><td>DAY</td><td>30</td></tr></table>""",
      {"title": "Sam Okafor", "team": "Dayton Otters", "weight": 95, "college": "Troy State"}),
    "facts under their headings": ("/cars/7", "Dacia Duster", """<h1>Dacia Duster</h1><table><tr><th>Year</th><th>Mileage</th><th>Fuel</th></tr>
      <tr><td>2023</td><td>9,800 km</td><td>Petrol</td></tr></table><p>€14,300</p><p>One owner.</p><p>Serviced.</p><p>Tow bar.</p><p>Call us.</p>""",
      {"year": 2023, "mileage": 9800, "fuel": "Petrol", "price": 14300}),
    "new car": ("/new/duster", "2027 Dacia Duster Overview", """<h1>2027 Dacia Duster</h1><p>MSRP: $21,400</p><p>Invoice: $20,100</p>
      <p>Standard Engine: 1.3L 4-Cylinder</p><p>Gas Mileage: 29 mpg City / 36 mpg Hwy</p>""",
      {"model": "2027 Dacia Duster", "price": 21400, "engine": "1.3L 4-Cylinder", "fuel_economy": "29 mpg City / 36 mpg Hwy"}),
    "camera": ("/p?id=3", "Lumo X20 12 MP Camera - Shop", """<h1>Lumo X20 12 MP Camera</h1><table><tr><td>Mfr:</td><td>Lumo</td></tr>
      <tr><td>List Price:</td><td>$299.00</td></tr><tr><td>You Pay:</td><td>$249.00</td></tr><tr><td>You Save:</td><td>$50.00</td></tr></table>""",
      {"brand": "Lumo", "price": 249}),
    "brand only in the name": ("/p/3", "Lumo X20 Camera", """<p><a href="/">Home</a> &gt; <a href="/c/1">Cameras</a> &gt; <a href="/c/1/9">Lumo</a></p>
      <h1>Lumo X20 Camera</h1><p>$249.00</p>""", {"brand": "Lumo", "price": 249}),
    "restaurant": ("/r/blue-door", "Blue Door - Dayton | Guide", """<div><h1>Blue Door</h1><div>12 Mill Road<br>Dayton, OH 45402<br>(937) 555-0101</div>
      <p>Cuisines: <a href="/x/1">Thai</a>, <a href="/x/2">Lao</a></p></div>""" + REVIEWS,
      {"title": "Blue Door", "location": "12 Mill Road, Dayton, OH 45402", "phone": "(937) 555-0101", "cuisine": "Thai, Lao"}),
    "college": ("/c/44", "Troy State College - Colleges", """<div><b>Troy State College</b><br>400 W Main St<br>Troy, OH 45373<br>Fax: 937-555-0199<br>
      General information: 937-555-0144<br><a href="http://www.troy.example/">troy.example</a></div><p>Institution Type: Public, 4-year</p>""",
      {"title": "Troy State College", "phone": "937-555-0144", "website": "troy.example", "type": "Public, 4-year"}),
}  # fmt: skip


def read_entry(name):
    path, title, body, expected = PAGES[name]
    html = f"<title>{title}</title><div><ul>{MENU}</ul></div><div>{body}</div><div>© Example, 1 High St, Ely</div>"
    return read(html, expected, path)


@pytest.mark.parametrize("name", PAGES)
def test_an_item(name):
    found, expected = read_entry(name), PAGES[name][-1]
    assert found.kind == "item"
    cells = found.records[0].cells
    assert {field: cells[field].value for field in expected if field in cells} == expected
    assert cells["link"].value == SITE + PAGES[name][0]
