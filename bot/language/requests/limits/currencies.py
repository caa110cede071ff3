"""The currency of a place, for a sum that names none."""

from bot.language.criteria import AnyOf, Not, Order, Preference, Range
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import dimension_of
from bot.language.places import Area
from bot.language.quantities.units import CURRENCY_CODES

_EURO_COUNTRIES = "AD AT BE BG CY DE EE ES FI FR GR HR IE IT LT LU LV MC ME MT NL PT SI SK SM VA XK"
# An ISO 4217 code starts with its country's.
_BY_COUNTRY = {code[:2]: code for code in CURRENCY_CODES} | dict.fromkeys(_EURO_COUNTRIES.split(), "EUR")


def currency_of(place: str | None, lexicon: Lexicon) -> str | None:
    """None unless all the places that may be meant have the same one."""
    currencies = {_BY_COUNTRY.get(spot.country) for spot in Area(place, lexicon).spots} if place else set()
    return currencies.pop() if len(currencies) == 1 else None


def in_currency(criterion: Preference, currency: str | None) -> Preference:
    match criterion:
        case Range(unit=None) | Order(unit=None, best="nearest") if dimension_of(criterion.field) == "money":
            return criterion.model_copy(update={"unit": currency})
        case AnyOf(options=options):
            return criterion.model_copy(update={"options": tuple(in_currency(each, currency) for each in options)})
        case Not(criterion=inner):
            return criterion.model_copy(update={"criterion": in_currency(inner, currency)})
    return criterion
