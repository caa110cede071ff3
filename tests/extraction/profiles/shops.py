"""Listings in words that no word file knows, in several builds, and what a model would say of them."""

import json
import random
from dataclasses import dataclass

from bot.extraction.profiles.memory import SiteMemory, falls_short, read_on_site
from bot.extraction.profiles.teaching import sample_for_model, teach
from bot.language.lexicon import load_lexicon

SITE = "https://tontit.example"
FIELDS = ("price", "area", "rooms", "location", "maapera")
TOWNS = ("Espoo", "Nurmijärvi", "Łódź", "Stary Sącz", "Kuopio", "Vlimmoth", "Oulu")
SOILS = ("savi", "hiekka", "kallio", "moreeni")


@dataclass(frozen=True)
class Tongue:
    code: str
    labels: tuple[str, ...]  # of the fee, then of FIELDS
    money: str
    area: str
    rooms: str
    thing: str


TONGUES = {
    "finnish": Tongue("fi", ("Vastike", "Hinta", "Ala", "Huoneita", "Kunta", "Pohja"), "€", "m²", "huonetta", "Talo"),
    "polish": Tongue("pl", ("Czynsz", "Cena", "Metraż", "Pokoje", "Gmina", "Grunt"), "zł", "m²", "pokoje", "Dom"),
    "invented": Tongue("", ("Obrat", "Zilmo", "Quend", "Frasp", "Ulvet", "Dorn"), "glim", "vorp", "snerk", "Blorth"),
}


def houses(page, count=8):
    """Every third has no area, and every fourth no soil."""
    chance = random.Random(page)
    found = []
    for number in range(page * 100, page * 100 + count):
        house = {
            "number": number,
            "fee": chance.randrange(100, 400),
            "price": chance.randrange(40, 900) * 1000,
            "area": chance.randrange(450, 990),
            "rooms": chance.randrange(2, 9),
            "location": TOWNS[number % len(TOWNS)],
            "maapera": chance.choice(SOILS),
        }
        missing = {"area"} if number % 3 == 2 else set()
        missing |= {"maapera"} if number % 4 == 3 else set()
        found.append({name: value for name, value in house.items() if name not in missing})
    return found


def words(house, tongue):
    """Each value as the page prints it."""
    units = {"fee": tongue.money, "price": tongue.money, "area": tongue.area, "rooms": tongue.rooms}
    return {
        name: f"{house[name]:,} {units[name]}".replace(",", " ") if name in units else house[name]
        for name in ("fee", *FIELDS)
        if name in house
    }


def pairs(house, tongue):
    labels = dict(zip(("fee", *FIELDS), tongue.labels, strict=True))
    return [(labels[name], text) for name, text in words(house, tongue).items()]


def link(house, tongue):
    return f'<a href="/kohde/{house["number"]}">{tongue.thing} nro {house["number"]}</a>'


def _cards(facts, outer="div", name="kortti"):
    def build(shown, tongue):
        cards = (f'<{outer} class="{name}"><h3>{link(h, tongue)}</h3>{facts(h, tongue)}</{outer}>' for h in shown)
        return f'<div class="{name}-t">{"".join(cards)}</div>'

    return build


def _paired(pattern, around="{}"):
    return lambda house, tongue: around.format("".join(pattern.format(*pair) for pair in pairs(house, tongue)))


def _classed(house, tongue):
    return "".join(f'<span class="k-{"qwertyu"[len(n) - 3]}{n[1]}">{t}</span>' for n, t in words(house, tongue).items())


def _in_one_line(house, tongue):
    said = words(house, tongue)
    facts = " · ".join(said[name] for name in ("rooms", "area", "price") if name in said)
    return f"<p>{facts}</p><p><em>{said['location']}</em></p>" + f"<small>{said.get('maapera', '')}</small>"


def _table(head):
    def build(shown, tongue):
        top = "".join(f"<{head}>{label}</{head}>" for label in ("Kohde", *tongue.labels)) if head else ""
        rows = (
            f"<tr><td>{link(house, tongue)}</td>"
            + "".join(f"<td>{words(house, tongue).get(name, '')}</td>" for name in ("fee", *FIELDS))
            for house in shown
        )
        return f"<table>{'<tr>' * bool(top)}{top}{''.join(rows)}</table>"

    return build


def _data(shown, tongue):
    members = [
        {"nimi": f"{tongue.thing} nro {house['number']}", "polku": f"/kohde/{house['number']}"}
        | {
            label.lower(): house[name]
            for name, label in zip(("fee", *FIELDS), tongue.labels, strict=True)
            if name in house
        }
        for house in shown
    ]
    state = json.dumps({"haku": {"osumat": members}}, ensure_ascii=False)
    return f'<div id="app"></div><script>window.tila = {state}</script>'


SHEETS = {
    "definitions": _paired("<dt>{}</dt><dd>{}</dd>", "<dl>{}</dl>"),
    "colons": _paired("<li>{}: {}</li>", "<ul>{}</ul>"),
    "bold labels": _paired("<b>{}:</b> {}<br>", "<p>{}</p>"),
    "two spans": _paired("<div><span>{}</span><span>{}</span></div>"),
    "two cells": _paired("<tr><td>{}</td><td>{}</td></tr>", "<table>{}</table>"),
    "captions": _paired("<div><b>{1}</b><small>{0}</small></div>"),
    "tooltips": _paired('<span title="{}">{}</span>'),
    "icons": _paired('<p><img alt="{}">{}</p>'),
    "unlabelled spans": _classed,
    "one line": _in_one_line,
}
BUILDS = {name: _cards(facts) for name, facts in SHEETS.items()} | {
    "table": _table("th"),
    "table with plain headings": _table("td"),
    "table with no headings": _table(""),
    "data": _data,
}
REDESIGNED = _cards(_paired('<p class="uusi"><label>Uusi {}</label><i>{}</i></p>'), "article", "laatta")


def framed(body, tongue=TONGUES["finnish"], heading="Kaikki kohteet"):
    return (
        f'<html lang="{tongue.code}"><title>{heading}</title><nav><a href="/">Etusivu</a><a href="/me">Me</a></nav>'
        f"<main><h1>{heading}</h1>{body}</main><footer>Puh. 09 123 4567</footer></html>"
    )


def listing(page, build=BUILDS["definitions"], tongue=TONGUES["finnish"], count=8):
    return framed(build(houses(page, count), tongue), tongue), f"{SITE}/haku?sivu={page}"


def house_page(house, sheet=SHEETS["definitions"], tongue=TONGUES["finnish"], more=""):
    heading = f"{tongue.thing} nro {house['number']}"
    return framed(sheet(house, tongue) + more, tongue, heading), f"{SITE}/kohde/{house['number']}"


def answer(sample, shown, tongue=TONGUES["finnish"]):
    """What a good model says: the values of the houses that the sample shows."""
    return [words(house, tongue) for house in shown if f"nro {house['number']}" in sample]


def read(page, memory, fields=FIELDS, *, item=False):
    return read_on_site(*page, fields, load_lexicon(), memory, item=item)


def taught(page, examples, memory=None, fields=FIELDS, *, item=False):
    return teach(*page, fields, load_lexicon(), memory or SiteMemory(), examples, item=item)


def sample(page, *, item=False):
    return sample_for_model(*page, load_lexicon(), item=item)


def values(page, fields=FIELDS):
    return [{name: record.cells[name].value for name in fields if name in record.cells} for record in page.records]


def truth(shown, fields=FIELDS):
    return [{name: house[name] for name in fields if name in house} for house in shown]


class Crawl:
    """Reads pages as a task does, asking a scripted model wherever the reader falls short."""

    def __init__(self, model):
        self.model, self.memory, self.samples = model, SiteMemory(), []

    def visit(self, page, fields=FIELDS, *, item=False):
        seen, memory = read(page, self.memory, fields, item=item)
        if falls_short(seen, fields, memory, item=item):
            self.samples.append(sample(page, item=item))
            memory = taught(page, self.model(self.samples[-1]), memory, fields, item=item)
            seen, memory = read(page, memory, fields, item=item)
        self.memory = SiteMemory.model_validate_json(memory.model_dump_json())
        return seen
