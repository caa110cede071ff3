"""A little web of bakeries: a site for most, a directory, a "best of" article and a job board. All are made up."""

import json
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from itertools import product
from random import Random
from typing import Self

from adapters.demo.pages import document
from adapters.demo.server import NOT_FOUND, DemoResponse, LoopbackWeb, results_page

REQUEST = "Find bakeries in Bristol, with phone, email, founding year and whether they offer delivery."
WANTED_TOWN = "Bristol"

_FIRST_WORDS = (
    "Amber", "Barley", "Copper", "Dawn", "Ember", "Fallow", "Golden", "Harbour", "Ivy", "Juniper", "Kindly", "Little",
    "Meadow", "Nutmeg", "Olive", "Poppy", "Quince", "Rustic", "Saffron", "Tawny", "Umber", "Velvet", "Wild", "Yellow",
    "Autumn", "Bramble", "Clover", "Dusty", "Early", "Fennel", "Ginger", "Honey",
)  # fmt: skip
_SECOND_WORDS = (
    "Crust", "Oven", "Loaf", "Crumb", "Sheaf", "Mill", "Hearth", "Grain", "Basket", "Plait", "Peel", "Starter", "Bun",
    "Kettle", "Spoon", "Apron", "Larder", "Pantry", "Window", "Corner", "Wren", "Hare", "Fox", "Otter", "Lantern",
    "Bridge", "Gate", "Yard", "Barrow", "Whisk", "Sieve", "Table",
)  # fmt: skip
_STREETS = ("Mill Lane", "Orchard Road", "Harbour Street", "Chapel Way")
_POSTCODES = {"Bristol": "BS", "Swindon": "SN"}
_MENU = {"/": "Home", "/breads": "Our breads", "/about": "Our story", "/faq": "FAQ", "/contact": "Contact"}
_LOAVES = ("White sourdough", "Seeded rye", "Cinnamon bun", "Olive focaccia")
_ON_A_LIST = 6
_FEWEST_HITS_A_PAGE, _RESULT_PAGES = 10, 2


@dataclass(eq=False)
class Bakery:
    name: str
    town: str
    address: str
    phone: str
    email: str
    founded: int
    delivers: bool
    url: str = ""  # known once it is served

    @property
    def wanted(self) -> bool:
        return self.town == WANTED_TOWN


class BakeryWeb(LoopbackWeb):
    """The search knows every site but the first two, to which only the directory and the article lead."""

    request = REQUEST

    def __init__(self, *, seed: int = 1, count: int = 10, latency: float = 0) -> None:
        super().__init__(latency)
        random = Random(seed)
        names = random.sample(list(product(_FIRST_WORDS, _SECOND_WORDS)), count)
        self.bakeries = [_new_bakery(number, " ".join(name), random) for number, name in enumerate(names)]
        self.search_url = ""
        self._hits: list[dict[str, str]] = []

    async def __aenter__(self) -> Self:
        self.search_url = await self._serve(self._search)
        for number, bakery in enumerate(self.bakeries):
            bakery.url = await self._serve(partial(_site_answer, bakery, number % 3))
        self._hits = [{"url": f"{each.url}/", "title": each.name, "content": each.town} for each in self.bakeries[2:]]
        others = _directory(self.bakeries[:_ON_A_LIST:2]), _article(self.bakeries[1:_ON_A_LIST:2]), _job_board()
        for title, body in others:
            url = await self._serve(partial(_one_page, document("en", title, f"<main><h1>{title}</h1>{body}</main>")))
            self._hits.append({"url": f"{url}/", "title": title, "content": ""})
        return self

    def _search(self, path: str, query: dict[str, str]) -> DemoResponse:
        size = max(_FEWEST_HITS_A_PAGE, -(-len(self._hits) // _RESULT_PAGES))
        return results_page(self._hits, query, size) if path == "/search" else NOT_FOUND


def _new_bakery(number: int, name: str, random: Random) -> Bakery:
    town = "Swindon" if number % 5 == 4 else WANTED_TOWN
    street = f"{random.randint(1, 90)} {random.choice(_STREETS)}"
    return Bakery(
        name=f"{name} Bakery",
        town=town,
        address=f"{street}, {town} {_POSTCODES[town]}{random.randint(1, 9)} {random.randint(1, 9)}ZZ",
        phone=f"0117 496 {number:04}",  # the first thousand are kept free for fiction
        email=f"hello@{name.replace(' ', '').lower()}.example",
        founded=random.randint(1950, 2022),
        delivers=random.random() < 0.5,
    )


def _one_page(html: str, path: str, query: dict[str, str]) -> DemoResponse:
    return DemoResponse(HTTPStatus.OK, html) if path == "/" else NOT_FOUND


def _site_answer(it: Bakery, style: int, path: str, query: dict[str, str]) -> DemoResponse:
    """The styles put the contact details in a footer, in a sentence, or in schema.org data."""
    loaves = "".join(f"<article><h3>{loaf}</h3><p>£{3 + at}.50</p></article>" for at, loaf in enumerate(_LOAVES))
    delivery = "We offer delivery every morning." if it.delivers else "Sorry, we do not offer delivery."
    details = f"You will find us at {it.address}. Ring {it.phone} (fax 020 7946 0000) or write to {it.email}."
    bodies = {
        "/": f"<h1>Real bread, every morning</h1><p>A family bakery that takes its time over each loaf.</p>{loaves}",
        "/breads": f"<h1>Our breads</h1>{loaves}",
        "/about": f"<h1>Our story</h1><p>{it.name} was founded in {it.founded}, with one oven and a bicycle.</p>",
        "/faq": f"<h1>Questions</h1><p>{delivery}</p>",
        "/contact": f"<h1>Contact</h1><p>{details if style == 1 else 'Come in and say hello.'}</p>",
    }
    if path not in bodies:
        return NOT_FOUND
    menu = "".join(f'<a href="{href}">{text}</a>' for href, text in _MENU.items())
    footer = f"<p>{it.address}</p><p>Tel. {it.phone}</p><p>{it.email}</p>" if style == 0 else ""
    footer += f"<p>© {it.name}. Website by Pixel Yard, 020 7946 0001</p>"
    data = {"@type": "Bakery", "name": it.name, "telephone": it.phone, "email": it.email, "address": it.address}
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>' if style == 2 else ""
    body = f"<nav>{menu}</nav><main>{bodies[path]}</main><footer>{footer}</footer>"
    return DemoResponse(HTTPStatus.OK, document("en", f"{_MENU[path]} | {it.name}", body, head))


def _directory(listed: list[Bakery]) -> tuple[str, str]:
    rows = "".join(
        f'<tr><td>{each.name}</td><td>{each.address}</td><td>{each.phone}</td><td><a href="{each.url}/">Website</a>'
        for each in listed
    )
    head = "<tr><th>Name</th><th>Address</th><th>Phone</th><th>Website</th></tr>"
    return "Bakeries in the West Country", f"<table>{head}{rows}</table>"


def _article(listed: list[Bakery]) -> tuple[str, str]:
    entries = "".join(
        f'<h2>{number}. {each.name}</h2><p>The queue at <a href="{each.url}/">{each.name}</a> starts before seven.</p>'
        for number, each in enumerate(listed, 1)
    )
    return "The best bakeries for a Saturday morning", f"{entries}<h2>Final thoughts</h2><p>Go early.</p>"


def _job_board() -> tuple[str, str]:
    roles = ("Night baker", "Bakery assistant", "Delivery driver")
    cards = (f"<article><h2>{role}</h2><p>Salary: £{24 + at},000 a year</p></article>" for at, role in enumerate(roles))
    return "Bakery jobs in Bristol", "".join(cards)
