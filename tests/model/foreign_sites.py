"""Plot sites whose labels no word file knows, each figure beside a look-alike, and a model that can read them."""

import re
from random import Random

from tests.pages import HEADING, listing, serve_pages
from tests.scripted_model import bindings, meaning

LABELS = {"price": "Myyntihinta", "area": "Tontin koko"}
_SENTENCES = [
    "Rauhallinen ja aurinkoinen paikka lähellä koulua ja kauppaa.",
    "Kunnallistekniikka on valmiina rajalla, ja tie tulee perille asti.",
    "Maasto nousee loivasti etelään, ja puusto on pääosin mäntyä.",
    "Kaupungin keskustaan ajaa autolla noin vartissa.",
]


def _cards(rows):
    return [
        f'<article><h2><a href="{link}">{title}</a></h2><p>{prose}</p><ul>'
        + "".join(f"<li>{label}: {value}</li>" for label, value in facts.items())
        + "</ul></article>"
        for link, title, prose, facts in rows
    ]


def _definitions(rows):
    return [
        f'<div class="x1"><a href="{link}">{title}</a><dl>'
        + "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items())
        + f"</dl><div>{prose}</div></div>"
        for link, title, prose, facts in rows
    ]


def _table(rows):
    head = "".join(f"<th>{label}</th>" for label in ("Kohde", *rows[0][3], "Lisätiedot"))
    lines = (
        f'<tr><td><a href="{link}">{title}</a></td><td>{"</td><td>".join([*facts.values(), prose])}</td></tr>'
        for link, title, prose, facts in rows
    )
    return [f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(lines)}</tbody></table>"]


LAYOUTS = (_cards, _definitions, _table)


class ForeignSite:
    """With `units` off, figures are bare, so that nothing but its label tells what one is."""

    def __init__(self, server, layout, *, pages=2, per_page=6, units=False, heading=HEADING, kind="Land plot", more=""):
        self.server, self.plots, self.pages, self.layout = server, {}, {}, layout
        self.heading, self.more = heading, more
        random = Random(server.url)
        for page in range(1, pages + 1):
            self.pages[page] = []
            for number in range(page * per_page, (page + 1) * per_page):
                price, area = random.randrange(30_000, 900_000), random.randrange(11_000, 90_000)
                self.plots[f"{server.url}/item/{number}"] = (price, area)
                facts = {
                    "Varausmaksu": f"{random.randrange(1000, 9000)}{' €' * units}",
                    LABELS["price"]: f"{price}{' €' * units}",
                    "Rakennusoikeus": f"{random.randrange(100, 900)}{' m²' * units}",
                    LABELS["area"]: f"{area}{' m²' * units}",
                }
                prose = " ".join(random.sample(_SENTENCES, 2))
                self.pages[page].append((f"/item/{number}", f"{kind} {number}", prose, facts))
        serve_pages(server, self.html)

    def html(self, page):
        following = f"/?page={page + 1}" if page + 1 in self.pages else None
        return listing(self.layout(self.pages[page]), following, self.heading, "fi", self.more)

    @property
    def text_chars(self):
        return sum(len(" ".join(re.sub("<[^>]+>", " ", self.html(page)).split())) for page in self.pages)


def bind_figures(call):
    return bindings(call, {field: meaning("column", label) for field, label in LABELS.items()})


def figures(rows):
    def number(row, field):
        value = next((value for header, value in row.items() if header.split(" (")[0] == field and value), None)
        return int(value) if value else None

    return {row["link"]: (number(row, "price"), number(row, "area")) for row in rows}
