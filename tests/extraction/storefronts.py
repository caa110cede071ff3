"""Cards as shop systems, portals and job boards mark them up, with made-up items.

Each entry is a language, the items, the markup of one card, and the markup around the cards.
"""
# ruff: noqa: E501

GOODS = [
    {"title": "Linen apron with two pockets", "price": 24.5, "brand": "Northloom"},
    {"title": "Cast iron pan 28 cm", "price": 59.0, "brand": "Ferra"},
    {"title": "Oak board", "price": 18.9, "brand": "Holm & Daughters"},
    {"title": "Set of 6 tumblers, 250 ml", "price": 32.0, "brand": "Vitro"},
    {"title": "Pepper mill", "price": 41.75, "brand": "Ferra"},
]
HOMES = [
    {"title": "Bright flat by the park", "price": 250000, "area": 84, "bedrooms": 2, "location": "Getafe, Madrid"},
    {"title": "House with 300 m² of garden", "price": 410000, "area": 160, "bedrooms": 4, "location": "Pinto, Madrid"},
    {"title": "Loft", "price": 189500, "area": 55, "bedrooms": 1, "location": "Lavapiés, Madrid"},
    {
        "title": "Corner house, newly roofed",
        "price": 320000,
        "area": 121,
        "bedrooms": 3,
        "location": "El Cerro, Toledo",
    },
    {"title": "Top floor with a view", "price": 1250000, "area": 210, "bedrooms": 5, "location": "Alcorcón, Madrid"},
]
JOBS = [
    {"title": "Senior Data Engineer", "company": "Brightwell", "location": "Leeds", "salary": 72000},
    {"title": "Nurse, night shifts", "company": "St Anne's Hospice", "location": "Remote", "salary": 38000},
    {"title": "Cook", "company": "The Copper Kettle Restaurant Group", "location": "Bristol", "salary": 29000},
    {"title": "Head of Sales (m/f/d)", "company": "orbit.io", "location": "London", "salary": 95000},
    {"title": "Warehouse Operative", "company": "Parcelo Ltd", "location": "Milton Keynes", "salary": 26000},
]
CARS = [
    {"title": "Volkswagen Golf 1.6 TDI", "price": 12900, "mileage": 88000, "year": 2018},
    {"title": "Peugeot 2008 Allure", "price": 17450, "mileage": 41500, "year": 2021},
    {"title": "Fiat 500", "price": 6200, "mileage": 120300, "year": 2012},
    {"title": "BMW 320d Touring 190 PS", "price": 24990, "mileage": 67000, "year": 2020},
    {"title": "Dacia Duster", "price": 14300, "mileage": 9800, "year": 2023},
]
FIRMS = [
    {"title": "Blue Door Dental", "location": "12 Mill Road, Dayton, OH 45402", "phone": "(937) 555-0101"},
    {"title": "Ash & Elm", "location": "400 W Main St, Troy, OH 45373", "phone": "(937) 555-0144"},
    {"title": "Riverside Family Practice", "location": "7 Canal Ave, Xenia, OH 45385", "phone": "(937) 555-0170"},
    {"title": "Smile Works", "location": "918 Broadway, Piqua, OH 45356", "phone": "(937) 555-0122"},
]
EVENTS = [
    {"title": "Spring choir night", "date": "2027-03-14", "location": "Town Hall, Ely"},
    {"title": "Repair café", "date": "2027-04-02", "location": "Old Library, Cambridge"},
    {"title": "Night run 10K", "date": "2027-04-19", "location": "Riverside Park, Bedford"},
    {"title": "Seed swap", "date": "2027-05-03", "location": "The Barn, Luton"},
]

# In a card, [[...]] is there for every second item only. `was` is a higher price, and `cut` the title cut short.
CARDS = {
    "woocommerce": ("en", GOODS, "title price", """<li class="product type-product post-{n} instock has-post-thumbnail">
      <a href="{link}" class="woocommerce-LoopProduct-link">[[<span class="onsale">Sale!</span>]]<img src="a.jpg">
      <h2 class="woocommerce-loop-product__title">{title}</h2><div class="star-rating"><span>Rated <strong>4.50</strong>
      out of 5</span></div><span class="price">[[<del><span class="amount"><bdi><span>£</span>{was}</bdi></span></del>
      <span class="screen-reader-text">Original price was: £{was}.</span>]]<ins><span class="amount"><bdi><span>£</span>
      {price}</bdi></span></ins></span></a><a href="?add-to-cart={n}" class="button">Add to basket</a></li>""",
      '<ul class="products columns-4">{}</ul>'),
    "shopify": ("en", GOODS, "title price", """<li class="grid__item"><div class="card-wrapper"><div class="card">
      <div class="card__content"><h3 class="card__heading h5"><a href="{link}">{title}</a></h3>
      <div class="card-information"><span class="visually-hidden">Vendor:</span><div class="caption">{brand}</div>
      <div class="price"><div class="price__regular"><span class="visually-hidden">Regular price</span>
      <span class="price-item price-item--regular">${price} USD</span></div><div class="price__sale">
      <span class="visually-hidden">Regular price</span><span><s class="price-item">[[${was} USD]]</s></span>
      <span class="visually-hidden">Sale price</span><span class="price-item price-item--sale">${price} USD</span>
      </div></div></div></div></div></div></li>""", '<ul id="product-grid">{}</ul>'),
    "shopify, regular price": ("en", GOODS, "title price", """<div class="grid-product"><a href="{link}">
      <div class="grid-product__title">{title}</div><div class="grid-product__price">
      <span class="visually-hidden">Regular price</span> <span class="money">${price}</span></div></a></div>""", "{}"),
    "magento": ("de", GOODS, "title price", """<li class="item product product-item"><div class="product-item-info">
      <a href="{link}" class="photo"><img alt="{title}"></a><strong class="product name product-item-name">
      <a class="product-item-link" href="{link}">{title}</a></strong><div class="price-box">[[<span class="old-price">
      <span class="price-label">Normalpreis</span><span class="price">{was} €</span></span>]]<span class="special-price">
      <span class="price">{price} €</span></span><span class="price-details">Inkl. 19% MwSt., zzgl.
      <a href="/versand">Versandkosten</a></span></div><a href="/wishlist/add/{n}">Zur Wunschliste hinzufügen</a>
      </div></li>""", "<ol>{}</ol>"),
    "prestashop": ("fr", GOODS, "title price", """<article class="product-miniature"><a href="{link}"><img alt="{title}">
      </a><a class="quick-view" href="#">Aperçu rapide</a><h2 class="h3 product-title"><a href="{link}" title="{title}">
      {cut}</a></h2><div class="product-price-and-shipping">[[<span class="regular-price">{was} €</span>
      <span class="discount-amount">-5,00 €</span>]]<span class="price">{price} €</span></div></article>""", "{}"),
    "tailwind, overlay link": ("en", GOODS, "title price", """<div class="group relative">
      <a href="{link}" class="absolute inset-0" aria-label="{title}"></a><img class="aspect-square" alt="">
      [[<span class="rounded bg-red-100 text-xs">Bestseller of the week</span>]]<div class="mt-4 flex justify-between">
      <div><p class="text-xs text-gray-500">{brand}</p><p class="text-sm font-medium">{title}</p></div>
      <p class="text-sm">[[<span class="line-through">${was}</span> ]]<span>${price}</span></p></div></div>""",
      '<div class="grid grid-cols-4">{}</div>'),
    "hashed classes, two prices": ("nl", GOODS, "title price", """<div class="sc-a1b2 kXq"><a href="{link}" class="sc-9f">
      <img alt="{title}"><span class="sc-77 aa">{brand}</span><span class="sc-78 bb">{title}</span></a><div class="sc-3">
      [[<span class="sc-41">€ {was}</span>]]<span class="sc-42">€ {price}</span></div>
      <span class="sc-5">Voor 23:59 besteld, morgen in huis</span></div>""", "{}"),
    "instalments": ("pt", GOODS, "title price", """<li><a href="{link}"><h2>{title}</h2>[[<p>De: R$ {was}</p>]]
      <p>R$ {price} no Pix</p><p>ou 10x de R$ 4,19 sem juros</p><p>Frete grátis</p></a></li>""", "<ul>{}</ul>"),
    "marketplace": ("en", GOODS, "title price", """<div data-asin="B0{n}"><div><h2><span>{brand}</span></h2>
      <a href="{link}"><h2><span>{title}</span></h2></a><a href="{link}#reviews"><span>4.5 out of 5 stars</span></a>
      <span>2K+ bought in past month</span><a href="{link}"><span class="a-price"><span class="a-offscreen">${price}
      </span></span><span>($0.42/count)</span></a><div>FREE delivery on $35 of items</div></div></div>""", "{}"),
    "portal with icons": ("es", HOMES, "title price area bedrooms location", """<article class="Card_root__x1">
      <div class="swiper"><span>1/24</span></div><div class="Card_body__9z"><span class="Card_price__a">{price} €</span>
      [[<span class="Card_drop__b">Ha bajado 5.000 €</span>]]<span>2.976 €/m²</span><a href="{link}">{title}</a>
      <p class="Card_sub__k">{location}</p><ul><li>{bedrooms} habs.</li><li>2 baños</li><li>{area} m²</li>
      <li>Planta 3ª</li></ul><p>Vivienda con 12 m² de terraza y garaje opcional por 15.000 €, junto al metro.</p>
      <a href="/agencia/sol">Inmobiliaria Sol</a></div></article>""", "<section>{}</section>"),
    "portal, one line": ("de", HOMES, "title price area location", """<div class="css-79elbk"><a href="{link}"
      title="{title}"></a><div class="css-1"><div class="css-2">{price} €<span> Kaufpreis</span></div>
      <div class="css-3">{title}</div><div class="css-4"><div>{bedrooms} Zimmer</div><div>·</div><div>{area} m²</div>
      [[<div>·</div><div>640 m² Grundstück</div>]]</div><div class="css-5">{location}</div></div></div>""", "{}"),
    "portal, plot first": ("fr", HOMES, "price area bedrooms", """<li><a href="{link}"><h3>{title}</h3></a>
      <ul>[[<li>Terrain 640 m²</li>]]<li>6 pièces</li><li>{bedrooms} chambres</li><li>{area} m²</li></ul>
      <div><b>{price} €</b><small>dont 4% d'honoraires</small></div><div>ou 1 180 €/mois</div></li>""", "<ul>{}</ul>"),
    "portal, abbreviations": ("en", HOMES, "price area bedrooms location", """<li><article><div><a href="{link}">
      <address>{location}</address></a><div>LISTING BY: ACME REALTY</div><span>${price}</span><ul><li><b>{bedrooms}</b>
      <abbr>bds</abbr></li><li><b>2</b> <abbr>ba</abbr></li><li><b>{area}</b> <abbr>sqft</abbr></li></ul> - House for sale
      </div>[[<span>Price cut: $10,000 (Nov 3)</span>]]</article></li>""", "<ul>{}</ul>"),
    "agency theme": ("it", HOMES, "title price area bedrooms location", """<div class="item-listing-wrap card">
      <div class="item-header"><a href="/stato/vendita" class="label-status">In vendita</a>
      <ul class="item-price-wrap"><li class="item-price">€{price}</li></ul></div><div class="item-body">
      <h2 class="item-title"><a href="{link}">{title}</a></h2><address>{location}</address><ul class="item-amenities">
      <li class="h-beds"><i class="icon-hotel-double-bed-1"></i><span class="hz-figure">{bedrooms}</span></li>
      <li class="h-area"><i class="icon-ruler-triangle"></i><span class="hz-figure">{area}</span> <span>mq</span></li>
      </ul></div><div class="item-footer"><a href="/agente/{n}">Agenzia {n}</a> 2 mesi fa</div></div>""", "{}"),
    "bare icons": ("en", HOMES, "title price area bedrooms", """<a class="block rounded-xl" href="{link}">
      <div class="p-4"><p class="font-bold">€{price}</p><p class="truncate">{title}</p><div class="flex gap-2">
      <span><svg class="lucide lucide-bed-double"></svg>{bedrooms}</span><span><svg class="lucide lucide-bath"></svg>2
      </span><span><svg class="lucide lucide-maximize"></svg>{area} m²</span></div></div></a>""", "{}"),
    "price as heading": ("en", HOMES, "title price location", """<div class="tile"><a href="{link}"><img></a>
      <h2>£{price}</h2><h4>Guide price</h4><a href="{link}"><h3>{title}</h3></a><p>{location}</p>
      <p>Added on 03/02/2027 by Hart & Co, Reading</p><a href="tel:0118">0118 496 0000</a></div>""", "{}"),
    "place in the title": ("es", HOMES, "price area bedrooms location", """<article><a href="{link}">Piso en {location}</a>
      <span class="item-price">{price}<span>€</span></span>[[<span>Garaje opc. 18.000 €</span>]]
      <span>{bedrooms} hab.</span><span>{area} m²</span><span>Planta 2ª exterior con ascensor</span></article>""", "{}"),
    "rent with bills": ("de", HOMES, "price area location", """<div class="obj"><a href="{link}"><h2>{title}</h2></a>
      <div><span>Lage</span> <span>{location}</span></div><div><div><span>{was} €</span><br><span>Warmmiete</span></div>
      <div><span>{price} €</span><br><span>Kaltmiete</span></div><div><span>ca. {area} m²</span><br><span>Wfl.</span></div>
      <div><span>3,5</span><br><span>Zi.</span></div></div></div>""", "{}"),
    "labels run into values": ("de", HOMES, "price area location", """<div class="obj"><h4><a href="{link}">{title}</a></h4>
      <p>Objekt-Nr. 44{n} Ort: {location}<br>Grundstück ca. 640 m², Wohnfläche ca. {area} m²<br>Kaufpreis {price} EUR zzgl. 3,57 % Provision</p></div>""", "{}"),
    "two periods": ("en", HOMES, "price bedrooms location", """<div class="l"><a href="{link}"><div>£{price} pcm</div><div>£346 pw</div></a>
      <a href="{link}"><h2>{bedrooms} bedroom flat to rent</h2><address>{location}</address></a><span>0.3 miles from station</span></div>""", "{}"),
    "monthly costs": ("pt", HOMES, "price area bedrooms location", """<li><a href="{link}"><h2><span>Apartamento para comprar em</span> {location}</h2>
      <p>Rua das Flores</p><ul><li><h3><span class="sr-only">Tamanho do imóvel</span>{area} m²</h3></li>
      <li><h3><span class="sr-only">Quantidade de quartos</span>{bedrooms}</h3></li></ul>
      <p>R$ {price}</p><p>Cond. R$ 850 • IPTU R$ 120</p></a></li>""", "<ul>{}</ul>"),
    "expenses": ("es", HOMES, "price area bedrooms location", """<div class="posting" data-to-posting="{link}"><div data-qa="CARD_PRICE">USD {price}</div>
      <div data-qa="expensas">$ 95.000 Expensas</div><div>Av. Rivadavia al 5000</div><h2 data-qa="CARD_LOCATION">{location}</h2>
      <h3><span>300 m² tot.</span><span>{area} m² cub.</span><span>6 amb.</span><span>{bedrooms} dorm.</span></h3>
      <h3><a href="{link}">{title}</a></h3></div>""", "{}"),
    "place in parts": ("nl", HOMES, "price area bedrooms", """<div><a href="{link}"><h2>Kerkstraat {n}</h2><div>1012 AB Amsterdam</div></a>
      <p>€ {price} k.k.</p><ul><li><svg></svg>{area} m²</li>[[<li><svg></svg>640 m²</li>]]<li><svg><title>Slaapkamers</title></svg>{bedrooms}</li><li>A</li></ul></div>""", "{}"),
    "place after the kind": ("fr", HOMES, "price area location", """<div class="annonce"><a href="{link}"><span>Appartement 3 pièces {area} m²</span>
      <span>{location}</span></a><div><span>{price} €</span> <span>FAI</span></div><div>4 500 €/m²</div></div>""", "{}"),
    "kind and place in one line": ("en", HOMES, "title price location", """<div class="c"><h3><a href="{link}">{title}</a></h3>
      <p>Apartment in {location}</p><p>Offers over €{price}</p></div>""", "{}"),
    "small ad": ("de", HOMES, "title price location", """<li><article data-href="{link}"><div><i class="icon icon-pin-gray"></i> {location}</div>
      <div>Heute, 09:1{n}</div><h2><a href="{link}">{title}</a></h2><p>Wir verkaufen für 999 € unsere Küche dazu, bitte melden...</p>
      <p>{price} € VB</p>[[<p>{was} €</p>]]</article></li>""", "<ul>{}</ul>"),
    "rows of two": ("en", HOMES, "title price area", """<tr><td rowspan="2"><a href="{link}"><img></a></td><td colspan="2"><a href="{link}">{title}</a></td></tr>
      <tr><td>{area} sq m</td><td>€{price}</td></tr>""", "<table>{}</table>"),
    "job board, no names": ("en", JOBS, "title company location salary", """<li class="css-5lf"><div class="css-u">
      [[<span class="css-n">New</span>]]<h2 class="css-1h"><a href="{link}"><span>{title}</span></a></h2>
      <div class="css-i"><span class="css-63">{company}</span><div class="css-1p">{location}</div></div>
      <div class="css-m">£{salary} a year</div><div class="css-m">Full-time</div><ul><li>You will join a small team that
      ships every week.</li></ul><span class="css-q">Posted {n} days ago</span></div></li>""", "<ul>{}</ul>"),
    "job board, logo first": ("en", JOBS, "title company location", """<div class="flex border-b"><img alt="{company} logo">
      <div><a class="text-sm" href="/org/o{n}">{company}</a><a class="text-lg font-bold" href="{link}">{title}</a>
      <div><span>📍 {location}</span><span>Engineering</span></div></div><time>{n}d</time></div>""", "{}"),
    "job board, byline": ("en", JOBS, "title company location salary", """<article><h2><a href="{link}">{title}</a></h2>
      <div>{n} March by <a href="/jobs/o{n}/p{n}">{company}</a></div><ul><li>£{salary} - £99,000 per annum</li>
      <li>{location}</li><li>Permanent, full-time</li></ul></article>""", "{}"),
    "job board, one line": ("en", JOBS, "title company location", """<li><a href="{link}"><strong>{title}</strong></a>
      <p>{company} · {location} · Full-time</p></li>""", "<ul>{}</ul>"),
    "job board, at": ("en", JOBS, "title company location", """<div class="row"><h3><a href="{link}">{title}</a></h3>
      <span>at {company}</span> <span><i class="fa fa-map-marker-alt"></i> {location}</span></div>""", "{}"),
    "careers page": ("en", JOBS, "title location", """[[<h3>Department {n}</h3>]]<div class="opening">
      <a href="{link}">{title}</a><br><span class="location">{location}</span></div>""", "<section>{}</section>"),
    "car portal": ("de", CARS, "title price mileage year", """<article><a href="{link}"><h2>{title}</h2></a>
      <div><span>{price} €</span><sup>1</sup><span>Guter Preis</span></div><p>ab 149 € mtl.</p>
      <div>Unfallfrei • EZ 03/{year} • {mileage} km • 85 kW (116 PS) • Diesel</div>
      <div>5,1 l/100 km (komb.) • 134 g CO₂/km</div><span>DE-50667 Köln (12 km)</span></article>""", "{}"),
    "car dealer": ("es", CARS, "title price mileage year", """<div class="c"><a href="{link}">{title}</a>
      <div><p>Precio financiado</p><p>5.900 €</p></div><div><p>Precio al contado</p><p>{price} €</p></div>
      <ul><li>Diésel</li><li>{year}</li><li>{mileage} km</li><li>110 cv</li></ul></div>""", "{}"),
    "directory": ("en", FIRMS, "title location phone", """<div class="result"><h2 class="n">{n}. <a href="{link}">
      <span>{title}</span></a></h2><div class="categories"><a href="/dentists">Dentists</a></div>
      <a href="https://firm{n}.example">Website</a><div class="phones">{phone}</div><p class="adr">{location}</p>
      <div>25 Years in Business</div></div>""", "{}"),
    "old directory": ("en", FIRMS, "title location phone", """<p><b><a href="{link}">{title}</a></b><br>{location}<br>
      Tel. {phone}</p>""", "<table><tr><td>{}</td></tr></table>"),
    "lines with no wrapper": ("en", FIRMS, "title location phone", """<a href="{link}"><b>{title}</b></a><br>{location}
      <br>{phone}<br><br>""", "<div>{}</div>"),
    "events": ("en", EVENTS, "title date location", """<div class="event"><div class="event-date"><span>Mon</span></div>
      <h3><a href="{link}">{title}</a></h3><div class="event-date-time">7:30 PM</div><p>{date}</p>
      <div class="venue">at {location}</div><a href="https://tickets.example/{n}">Get tickets</a></div>""", "{}"),
    "forum-like rows": ("en", GOODS, "title price", """<tr><td><a href="/profile/{n}/seller{n}"><img></a>
      <a href="/profile/{n}/seller{n}">{brand}</a></td><td><a href="{link}">{title}</a></td><td>${price}</td>
      <td><a href="{link}#latest">February 28</a></td></tr>""", "<table>{}</table>"),
    "web components": ("en", GOODS, "title price", """<product-card><a href="{link}"><product-name>{title}</product-name>
      </a><sale-price>${price}</sale-price>[[<compare-at-price>${was}</compare-at-price>]]</product-card>""",
      "<product-list>{}</product-list>"),
    "script link": ("en", GOODS, "title price", """<div class="box" onclick="location.href='{link}'"><h4>{title}</h4>
      <span>${price}</span></div>""", "{}"),
}  # fmt: skip
