"""Made-up items of several trades, and many ways to mark them up."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from random import Random

SITE = "https://shop.example"


@dataclass(frozen=True)
class Fact:
    field: str
    label: str
    value: str | float
    shown: str
    unit: str = ""  # as written
    asked: bool = True

    @property
    def text(self) -> str:
        if self.unit == "$":
            return f"${self.shown}"
        return escape(f"{self.shown} {self.unit}".strip())


@dataclass(frozen=True)
class Thing:
    number: int
    title: str
    facts: list[Fact]

    @property
    def path(self) -> str:
        return f"/offer/{self.number}"

    @property
    def link(self) -> str:
        return f'<a href="{self.path}">{escape(self.title)}</a>'

    @property
    def expected(self) -> dict[str, str | float]:
        return {"title": self.title, "link": SITE + self.path} | {f.field: f.value for f in self.facts if f.asked}


def _number(field, label, value, unit="", *, english=False, asked=True):
    shown = f"{value:,}" if field != "year" else str(value)
    return Fact(field, label, value, shown if english else shown.translate(str.maketrans(",.", ".,")), unit, asked)


def _words(field, label, value):
    return Fact(field, label, value, value)


def _car(random):
    return random.choice(["Volkswagen Golf 1.6 TDI", "BMW 320d Touring", "Opel Corsa", "Audi A4 2.0 Avant"]), [
        _number("old_price", "Neupreis", random.randrange(40_000, 60_000, 100), "€", asked=False),
        _number("price", "Preis", random.randrange(3000, 30_000, 50), "€"),
        _number("mileage", "Kilometerstand", random.randrange(9000, 200_000, 500), "km"),
        _number("year", "Erstzulassung", random.randrange(2005, 2024)),
        _words("fuel", "Kraftstoff", random.choice(["Diesel", "Benzin"])),
        _words("location", "Standort", random.choice(["Köln", "Bad Tölz", "Leipzig"])),
    ]


def _boat(random):
    return random.choice(["Bavaria 34 Cruiser", "Velero Jeanneau Sun Odyssey", "Lancha Quicksilver 605"]), [
        _number("width", "Manga", random.randrange(21, 44) / 10, "m", asked=False),
        _number("length", "Eslora", random.randrange(60, 150) / 10, "m"),
        _number("fees", "Gastos de gestión", random.randrange(200, 900), "€", asked=False),
        _number("price", "Precio", random.randrange(9000, 250_000, 500), "€"),
        _words("location", "Puerto", random.choice(["Dénia, Alicante", "Palma", "Vigo"])),
        _words("tipo de quilla", "Tipo de quilla", random.choice(["Corrida", "De aleta"])),
    ]


def _course(random):
    return random.choice(["Welding for beginners", "Statistics 101", "Spanish B2 in 30 days"]), [
        _words("provider", "School", random.choice(["Northfield College", "Open Workshop"])),
        _number("duration", "Duration", random.randrange(4, 30), "weeks", english=True),
        _number("deposit", "Deposit", random.randrange(50, 200), "$", english=True, asked=False),
        _number("price", "Tuition", random.randrange(300, 9000, 10), "$", english=True),
        _number("class size", "Class size", random.randrange(6, 30), english=True),
    ]


def _job(random):
    return random.choice(["Développeur Python", "Comptable (H/F)", "Chef de projet"]), [
        _words("company", "Entreprise", random.choice(["Lumen SAS", "Atelier Nord", "Orbis"])),
        _number("bonus", "Prime", random.randrange(1000, 5000, 100), "€", asked=False),
        _number("salary", "Salaire", random.randrange(30_000, 90_000, 500), "€"),
        _words("location", "Lieu", random.choice(["Lyon", "Nantes", "Saint-Étienne"])),
    ]


def _flat(random):
    return random.choice(["Appartement aan de gracht", "Ruime woning met tuin", "Studio"]), [
        _number("price_per_area", "Prijs per m²", random.randrange(3000, 9000), "€", asked=False),
        _number("price", "Vraagprijs", random.randrange(200_000, 900_000, 1000), "€"),
        _number("area", "Woonoppervlakte", random.randrange(30, 200), "m²"),
        _number("bedrooms", "Slaapkamers", random.randrange(1, 6)),
    ]


def _event(random):
    day, month = random.randrange(10, 28), random.randrange(1, 9)
    return random.choice(["Concerto di primavera", "Notte dei musei", "Festival del jazz"]), [
        Fact("date", "Data di inizio", f"2027-0{month}-{day}", f"{day}/0{month}/2027"),
        _words("location", "Luogo", random.choice(["Teatro Verdi", "Arena del Sole"])),
        _number("price", "Prezzo", random.randrange(5, 90), "€"),
    ]


TRADES = {"de": _car, "es": _boat, "en": _course, "fr": _job, "nl": _flat, "it": _event}


def things(language: str, count: int, seed: int = 0) -> list[Thing]:
    random = Random(seed)
    return [Thing(100 + number, *TRADES[language](random)) for number in range(count)]


def page(main: str, language: str = "en", title: str = "Catalogue", head: str = "") -> str:
    menu = "".join(f'<li><a href="/section/{name}">{name}</a></li>' for name in ("One", "Two", "Three", "Four"))
    return (
        f'<!doctype html><html lang="{language}"><head><title>{escape(title)} | Shop</title>{head}</head><body>'
        f"<header><nav><ul>{menu}</ul></nav></header><div><h1>{escape(title)}</h1>{main}</div>"
        "<footer><p>Premium 9,99 €</p><p>Hauptstraße 1, 10115 Berlin</p></footer></body></html>"
    )


def _each(form: str, outer: str = "{}") -> Callable[[Thing], str]:
    return lambda thing: outer.format("".join(form.format(escape(fact.label), fact.text) for fact in thing.facts))


# How an item states its facts.
SHEETS = {
    "dl": _each("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>"),
    "wrapped dl": _each("<div><dt>{}:</dt><dd><span>{}</span></dd></div>", "<dl>{}</dl>"),
    "rows": _each("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "headed rows": _each("<tr><th>{}</th><td>{}</td></tr>", "<table>{}</table>"),
    "bullets": _each("<li>{}: {}</li>", "<ul>{}</ul>"),
    "bold bullets": _each("<li><b>{}</b> {}</li>", "<ul>{}</ul>"),
    "lines": _each("<strong>{}</strong>: {}<br>", "<p>{}</p>"),
    "one line": _each("{}: {} | ", "<p>{}</p>"),
    "spans": _each("<div><span>{}</span><span>{}</span></div>"),
    "flat grid": _each("<div>{}</div><div>{}</div>", "<div>{}</div>"),
    "deep": _each("<div><div><p><i></i>{}</p></div><div><div><p>{}</p></div></div></div>"),
    "captions": _each("<div><strong>{1}</strong><small>{0}</small></div>", "<div>{}</div>"),
    "tooltips": _each('<span title="{}">{}</span>'),
    "icons": _each('<li><img src="i.png" alt="{}"> {}</li>', "<ul>{}</ul>"),
}


def _cards(form: str, outer: str = "<div>{}</div>"):
    def render(items, sheet):
        cards = (form.format(link=t.link, facts=sheet(t), path=t.path, title=escape(t.title)) for t in items)
        return outer.format("".join(cards))

    return render


def _grid(items, sheet):
    row = _cards('<div class="col"><div class="box"><h4>{link}</h4>{facts}</div></div>', '<div class="row">{}</div>')
    return "".join(row(items[start : start + 3], sheet) for start in range(0, len(items), 3))


# How a list holds its items.
FRAMES = {
    "articles": _cards("<article><header><h2>{link}</h2></header>{facts}</article>"),
    "no classes": _cards('<div><div>{link}</div><div>{facts}</div><div><a href="/help">?</a></div></div>'),
    "wrapping link": _cards('<li><a href="{path}"><div><h3>{title}</h3>{facts}</div></a></li>', "<ol>{}</ol>"),
    "button link": _cards('<section><h3>{title}</h3>{facts}<a href="{path}">Details</a></section>'),
    "no wrapper": _cards("<h3>{link}</h3>{facts}<hr>"),
    "grid": _grid,
}


def _table(outer: str, row: str, heading: str, cell: str, *, units_in_header: bool = False):
    def render(items):
        labels = [f"{f.label} ({f.unit})" if units_in_header and f.unit else f.label for f in items[0].facts]
        rows = [row.format("".join(heading.format(label) for label in ["", *labels]))]
        for thing in items:
            texts = [escape(fact.shown) if units_in_header else fact.text for fact in thing.facts]
            rows.append(row.format("".join(cell.format(text) for text in [thing.link, *texts])))
        return outer.format("".join(rows))

    return render


def _script(form: str):
    def render(items):
        objects = [
            {"id": thing.number, "name": thing.title, "href": thing.path}
            | {"specs": [{"label": fact.label, "value": f"{fact.shown} {fact.unit}".strip()} for fact in thing.facts]}
            for thing in items
        ]
        return '<div id="root"></div>' + form.replace("DATA", json.dumps({"search": {"hits": objects}}))

    return render


WHOLE_LISTS = {
    "table": _table("<table>{}</table>", "<tr>{}</tr>", "<th>{}</th>", "<td>{}</td>"),
    "plain table": _table("<table>{}</table>", "<tr>{}</tr>", "<td><b>{}</b></td>", "<td>{}</td>"),
    "units in header": _table("<table>{}</table>", "<tr>{}</tr>", "<th>{}</th>", "<td>{}</td>", units_in_header=True),
    "div table": _table("<div>{}</div>", "<div>{}</div>", "<div>{}</div>", "<div>{}</div>", units_in_header=True),
    "json island": _script('<script type="application/json">DATA</script>'),
    "assigned state": _script("<script>window.__STATE__ = DATA;</script>"),
}
