"""What the configured model's tokens cost."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from bot.agents.credits import Cost
from bot.model.faults import NotSetUp
from bot.settings import Settings

_MILLION = 1_000_000
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_MODEL_NAME = re.compile(r"\w+(?:[.:/@-]\w+)*", re.ASCII)  # some providers put it in the address


def cost_of(settings: Settings, input_tokens: int, output_tokens: int) -> Cost:
    prices = _prices(settings)
    dollars = prices and (input_tokens * prices[0] + output_tokens * prices[1]) / _MILLION
    return Cost(input_tokens + output_tokens, dollars)


def is_free(settings: Settings) -> bool:
    """Whether it is priced at nothing, or has no price and is the operator's own."""
    if prices := _prices(settings):
        return not any(prices)
    is_ollama = (settings.model or "").startswith("ollama:")
    if is_ollama and (settings.model or "").lower().endswith("cloud"):  # a local Ollama passes these on
        return False
    host = urlsplit(settings.model_url or "").hostname
    return (is_ollama and host != "ollama.com") or host in _THIS_MACHINE


def costs_money(settings: Settings) -> bool:
    """Whether anything that is set up needs an admin's consent."""
    is_paid = settings.model and not (is_free(settings) and is_free(for_reading(settings)))
    return bool(is_paid or settings.brave_key or settings.tavily_key)


def for_reading(settings: Settings) -> Settings:
    """The settings of the model that reads pages. Another provider's gets neither the address nor the key."""
    name = settings.reading_model
    if not name or name == settings.model:
        return settings
    is_same_provider = name.partition(":")[0] == (settings.model or "").partition(":")[0]
    unset = [] if is_same_provider else ["model_url", "model_key"]
    if not is_same_provider or _listed_prices(name):
        unset += ["model_input_price", "model_output_price"]
    return settings.model_copy(update={"model": name, **dict.fromkeys(unset)})


def with_model(settings: Settings, name: str) -> Settings:
    """The settings for a step's own choice of model, if it makes one. Raises `NotSetUp`.

    The provider, address and key stay the operator's, and a model is never charged below its listed price.
    """
    if not settings.model:
        raise NotSetUp("no model is set. The operator can set SPADEWORK_MODEL")
    provider = settings.model.partition(":")[0]
    name = name if ":" in name else name and f"{provider}:{name}"
    if name in ("", settings.model):
        return settings
    if not name.startswith(f"{provider}:") or not _MODEL_NAME.fullmatch(name):
        raise NotSetUp(f"a step can only choose among the models of the operator's provider. Write {provider}:NAME")
    prices: tuple[float | None, float | None] = None, None
    if listed := _listed_prices(name):
        prices = max(listed[0], settings.model_input_price or 0), max(listed[1], settings.model_output_price or 0)
    elif _prices(settings):
        raise NotSetUp(f"{name} has no known price, so the caps could not hold. Choose another, or leave it out")
    return settings.model_copy(update={"model": name, "model_input_price": prices[0], "model_output_price": prices[1]})


def _prices(settings: Settings) -> tuple[float, float] | None:
    given = settings.model_input_price, settings.model_output_price
    if given != (None, None):
        either = max(price or 0 for price in given)
        return either if given[0] is None else given[0], either if given[1] is None else given[1]
    return _listed_prices(settings.model or "")


@lru_cache(maxsize=4)
def _listed_prices(name: str) -> tuple[float, float] | None:
    from genai_prices import Usage, calc_price

    provider, _, model = name.partition(":")
    provider = provider.removesuffix("-chat").removesuffix("-responses")
    try:  # for a short call, since long ones are in a dearer tier
        price = calc_price(Usage(input_tokens=1000, output_tokens=1000), model, provider_id=provider)
    except LookupError:
        return None
    return float(price.input_price) * 1000, float(price.output_price) * 1000
