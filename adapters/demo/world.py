"""What is for sale on the demo web, and on which site. Every site and listing is made up."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from random import Random

REQUEST = "Look for land plots on sale in Madrid, from 10,000 m². I need the price, the area, the location and a link."
WANTED_PROVINCE, WANTED_AREA = "Madrid", 10_000
PER_PAGE = 10
REPOSTS_PER_SITE = 2

LAND = ("plot", "building plot", "farmland")
BUILDINGS = ("warehouse", "house")

_MADRID_TOWNS = (
    "Alcalá de Henares", "Aranjuez", "Arganda del Rey", "Brunete", "Chinchón", "Colmenar Viejo",
    "El Escorial", "Navalcarnero", "Rascafría", "Torrelaguna", "Valdemorillo", "Villarejo de Salvanés",
)  # fmt: skip
_OTHER_TOWNS = (("Ocaña", "Toledo"), ("Pastrana", "Guadalajara"), ("Sepúlveda", "Segovia"), ("Tarancón", "Cuenca"))
_LANGUAGES = ("es", "en", "de")
_NAME_STEMS = ("Encina", "Jarama", "Meseta", "Tomillo", "Henares", "Olivar", "Cañada", "Retama", "Lozoya", "Dehesa")
_NAME_FORMS = {"es": "Inmobiliaria {}", "en": "{} Estates", "de": "{} Immobilien"}


class DemoLayout(StrEnum):
    CARDS = auto()
    TABLE = auto()
    TEASERS = auto()  # the area is only on each item's page
    EMBEDDED_JSON = auto()
    JSON_LD = auto()


class Pager(StrEnum):
    REL_NEXT = auto()
    WORD = auto()
    NUMBERS = auto()
    PATH = auto()


class Trouble(StrEnum):
    UNLISTED = auto()  # only the directory links to it
    FORBIDDEN = auto()
    LOGIN = auto()
    DOWN = auto()


@dataclass(eq=False)
class Plot:
    """One thing for sale, however many sites list it."""

    kind: str
    town: str
    province: str
    area: int  # m²
    price: int | None  # EUR; None is "price on request"
    links: list[str] = field(default_factory=list)  # its page on each site that can be read

    @property
    def location(self) -> str:
        return f"{self.town}, {self.province}"

    @property
    def wanted(self) -> bool:
        return self.kind in LAND and self.province == WANTED_PROVINCE and self.area >= WANTED_AREA

    @property
    def readable(self) -> bool:
        return bool(self.links)


@dataclass(eq=False)
class DemoSite:
    name: str
    language: str
    layout: DemoLayout
    pager: Pager
    trouble: Trouble | None
    in_hectares: bool
    plots: dict[int, Plot]  # by the site's own reference number
    url: str = ""  # known once it is served

    @property
    def readable(self) -> bool:
        return self.trouble in (None, Trouble.UNLISTED)

    @property
    def pages(self) -> int:
        return -(-len(self.plots) // PER_PAGE)


def build_sites(seed: int, count: int, troubles: bool) -> list[DemoSite]:
    """The last four sites have the troubles, but the first two are always sound."""
    random = Random(seed)
    troubled: list[Trouble | None] = [*Trouble][: max(count - 2, 0)] if troubles else []
    used_areas: set[int] = set()
    sites: list[DemoSite] = []
    for index, trouble in enumerate([None] * (count - len(troubled)) + troubled):
        layout = list(DemoLayout)[index % len(DemoLayout)]
        size = random.randint(12, 20) if layout is DemoLayout.TEASERS else random.randint(18, 44)
        plots = [_new_plot(random, used_areas) for _ in range(size)]
        if index % 3 == 0:
            next((plot for plot in plots if plot.wanted), plots[0]).price = None
        if index % 2:
            priced = [plot for plot in sites[-1].plots.values() if plot.price]
            plots += sorted(priced, key=lambda plot: not plot.wanted)[:REPOSTS_PER_SITE]
        random.shuffle(plots)
        language = _LANGUAGES[index % len(_LANGUAGES)]
        references = sorted(random.sample(range(10_000, 100_000), len(plots)), reverse=True)
        sites.append(
            DemoSite(
                name=_name(index, language),
                language=language,
                layout=layout,
                pager=list(Pager)[index % len(Pager)],
                trouble=trouble,
                in_hectares=index % 4 == 1,
                plots=dict(zip(references, plots, strict=True)),
            )
        )
    return sites


def _name(index: int, language: str) -> str:
    name = _NAME_FORMS[language].format(_NAME_STEMS[index % len(_NAME_STEMS)])
    lap = index // (len(_NAME_STEMS) * len(_LANGUAGES))
    return f"{name} {lap + 1}" if lap else name


def _new_plot(random: Random, used_areas: set[int]) -> Plot:
    kind = random.choice(LAND if random.random() < 0.88 else BUILDINGS)
    in_madrid = random.random() < 0.82
    town, province = (random.choice(_MADRID_TOWNS), WANTED_PROVINCE) if in_madrid else random.choice(_OTHER_TOWNS)
    if kind in BUILDINGS:
        area, per_m2 = random.randrange(900, 16_000, 10), random.uniform(90, 260)
    elif random.random() < 0.25:
        area, per_m2 = random.randrange(600, WANTED_AREA, 10), random.uniform(15, 70)
    else:
        area = random.randrange(WANTED_AREA, 120_000, random.choice((10, 100)))
        per_m2 = random.uniform(12, 40) if kind == "building plot" else random.uniform(1.5, 9)
    # No two items share an area, so that there is one right answer to which listings are reposts.
    while area in used_areas:
        area += 10
    used_areas.add(area)
    return Plot(kind, town, province, area, price=round(area * per_m2 / 500) * 500)
