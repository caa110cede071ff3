"""The HTML of the demo web."""

import json
from html import escape

from adapters.demo.wording import WORDING
from adapters.demo.world import PER_PAGE, DemoLayout, DemoSite, Pager

DIRECTORY_TITLE = "Land for sale in Madrid: a directory of agencies"

_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:56rem;margin:auto;padding:1rem;color:#223}"
    "nav a,.pages>*{margin-right:1rem}article{border:1px solid #ccd;border-radius:6px;margin:1rem 0;padding:0 1rem}"
    "td,th{padding:.3rem .8rem;text-align:left}.price,dt{font-weight:600}footer{margin-top:2rem;color:#778}"
)
_SWAP_SEPARATORS = str.maketrans(",.", ".,")


def document(language: str, title: str, body: str, head: str = "") -> str:
    return (
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style>{head}</head><body>{body}</body></html>"
    )


def directory(sites: list[DemoSite]) -> str:
    entries = "".join(
        f'<li><a href="{site.url}{WORDING[site.language].list_path}">{site.name}: {WORDING[site.language].heading}</a>'
        for site in sites
    )
    return document("en", DIRECTORY_TITLE, f"<main><h1>{DIRECTORY_TITLE}</h1><ul>{entries}</ul></main>")


class Pages:
    """The pages of one site."""

    def __init__(self, site: DemoSite) -> None:
        self._site = site
        self.words = WORDING[site.language]

    def item_path(self, reference: int) -> str:
        return f"{self.words.item_path}/{reference}"

    def list_path(self, page: int) -> str:
        if page == 1:
            return self.words.list_path
        form = "{}/{}/{}" if self._site.pager is Pager.PATH else "{}?{}={}"
        return form.format(self.words.list_path, self.words.page_parameter, page)

    def home(self) -> str:
        link = f'<a href="{self.list_path(1)}">{self.words.heading}</a>'
        return self._frame(self.words.heading, f"<h1>{self._site.name}</h1><p>{self.words.welcome}</p><p>{link}</p>")

    def about(self) -> str:
        return self._frame(self.words.about, f"<h1>{self.words.about}</h1><p>{self.words.welcome}</p>")

    def sign_in(self) -> str:
        form = '<form method="post"><input name="email"><input name="password" type="password"></form>'
        return self._frame(self.words.sign_in, f"<h1>{self.words.sign_in}</h1>{form}")

    def listing(self, page: int, cheapest_first: bool) -> str:
        references = list(self._site.plots)
        if cheapest_first:
            references.sort(key=lambda reference: self._site.plots[reference].price or 0)
        shown = references[(page - 1) * PER_PAGE : page * PER_PAGE]
        render = {
            DemoLayout.CARDS: self._cards,
            DemoLayout.TABLE: self._table,
            DemoLayout.TEASERS: self._teasers,
            DemoLayout.EMBEDDED_JSON: self._embedded_json,
            DemoLayout.JSON_LD: self._json_ld,
        }[self._site.layout]
        return self._frame(
            self.words.heading,
            f"<h1>{self.words.heading}</h1><p>{self.words.total.format(len(references))} · "
            f'<a href="{self.list_path(1)}?sort=price">{self.words.sort}</a></p>'
            f'{render(shown)}<nav class="pages">{self._pager(page)}</nav>',
        )

    def item(self, reference: int) -> str:
        facts = {
            self.words.price: self._price(reference),
            self.words.area: self._area(reference),
            self.words.location: self._site.plots[reference].location,
            self.words.reference: str(reference),
        }
        pairs = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in facts.items())
        similar = [other for other in self._site.plots if other != reference][:3]
        return self._frame(
            self._title(reference),
            f"<h1>{self._title(reference)}</h1><dl>{pairs}</dl><p>{self._remark(reference)}</p>"
            f"<aside><h2>{self.words.similar}</h2>{self._teasers(similar)}</aside>",
            head=f'<link rel="canonical" href="{self._site.url}{self.item_path(reference)}">',
        )

    def _frame(self, title: str, main: str, head: str = "") -> str:
        menu = {
            "/": self._site.name,
            self.list_path(1): self.words.heading,
            "/about": self.words.about,
            "/account/login": self.words.sign_in,
        }
        links = " ".join(f'<a href="{path}">{label}</a>' for path, label in menu.items())
        body = f"<header><nav>{links}</nav></header><main>{main}</main><footer>© {self._site.name}</footer>"
        return document(self._site.language, f"{title} | {self._site.name}", body, head)

    def _cards(self, references: list[int]) -> str:
        cards = "".join(
            f'<article class="card"><h2>{self._link(reference, "?utm_source=list")}</h2>'
            f'<p class="location">{self._site.plots[reference].location}</p>'
            f'<p><span class="price">{self._price(reference)}</span> · <span>{self._area(reference)}</span></p>'
            f"<p>{self._remark(reference)}</p></article>"
            for reference in references
        )
        return f"<section>{cards}</section>"

    def _teasers(self, references: list[int]) -> str:
        teasers = "".join(
            f'<li><h3>{self._link(reference)}</h3><span class="price">{self._price(reference)}</span></li>'
            for reference in references
        )
        return f"<ul>{teasers}</ul>"

    def _table(self, references: list[int]) -> str:
        labels = (self.words.listing, self.words.location, self.words.area, self.words.price)
        head = "".join(f"<th>{label}</th>" for label in labels)
        rows = "".join(
            f"<tr><td>{self._link(reference)}</td><td>{self._site.plots[reference].location}</td>"
            f"<td>{self._area(reference)}</td><td>{self._price(reference)}</td></tr>"
            for reference in references
        )
        return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"

    def _embedded_json(self, references: list[int]) -> str:
        listings = [
            {
                "id": reference,
                "title": self._title(reference),
                "url": self.item_path(reference),
                "price": {"amount": plot.price, "currency": "EUR"} if plot.price else None,
                "area": {"value": plot.area, "unit": "m²"},
                "location": plot.location,
            }
            for reference in references
            for plot in [self._site.plots[reference]]
        ]
        state = json.dumps({"search": {"total": len(self._site.plots), "listings": listings}})
        return f'<div id="app"></div><script id="initial-state" type="application/json">{state}</script>'

    def _json_ld(self, references: list[int]) -> str:
        elements = [
            {"@type": "ListItem", "position": position, "item": self._schema_listing(reference)}
            for position, reference in enumerate(references, 1)
        ]
        data = json.dumps({"@context": "https://schema.org", "@type": "ItemList", "itemListElement": elements})
        return f'<script type="application/ld+json">{data}</script>{self._teasers(references)}'

    def _schema_listing(self, reference: int) -> dict[str, object]:
        plot = self._site.plots[reference]
        offer = {"offers": {"@type": "Offer", "price": plot.price, "priceCurrency": "EUR"}} if plot.price else {}
        return {
            "@type": "RealEstateListing",
            "name": self._title(reference),
            "url": self._site.url + self.item_path(reference),
            "address": {"@type": "PostalAddress", "addressLocality": plot.town, "addressRegion": plot.province},
            "floorSize": {"@type": "QuantitativeValue", "value": plot.area, "unitCode": "MTK"},
            **offer,
        }

    def _pager(self, page: int) -> str:
        if self._site.pager is Pager.NUMBERS:
            near = range(max(page - 2, 1), min(page + 2, self._site.pages) + 1)
            return " ".join(f"<b>{n}</b>" if n == page else f'<a href="{self.list_path(n)}">{n}</a>' for n in near)
        if page == self._site.pages:
            return ""
        if self._site.pager is Pager.REL_NEXT:
            return f'<a rel="next" href="{self.list_path(page + 1)}">›</a>'
        return f'<a href="{self.list_path(page + 1)}">{self.words.next}</a>'

    def _link(self, reference: int, query: str = "") -> str:
        return f'<a href="{self.item_path(reference)}{query}">{self._title(reference)}</a>'

    def _title(self, reference: int) -> str:
        plot = self._site.plots[reference]
        return self.words.title.format(kind=self.words.kinds[plot.kind], town=plot.town)

    def _remark(self, reference: int) -> str:
        return self.words.remarks[reference % len(self.words.remarks)]

    def _price(self, reference: int) -> str:
        price = self._site.plots[reference].price
        if price is None:
            return self.words.on_request
        return f"€{price:,}" if self._site.language == "en" else f"{self._localised(f'{price:,}')}&nbsp;€"

    def _area(self, reference: int) -> str:
        area = self._site.plots[reference].area
        # Three decimals would read as thousands in another locale.
        if self._site.in_hectares and area % 100 == 0:
            return f"{self._localised(f'{area / 10_000:g}')}&nbsp;ha"
        return f"{self._localised(f'{area:,}')}&nbsp;m²"

    def _localised(self, number: str) -> str:
        return number if self._site.language == "en" else number.translate(_SWAP_SEPARATORS)
