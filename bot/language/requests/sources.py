"""The web addresses that a request names, and whether the search is limited to them."""

import re
from datetime import date
from typing import NamedTuple

from bot.language.lexicon import Lexicon
from bot.language.requests.syntax import starts_limit
from bot.language.requests.text import ADDRESS, RequestText, TokenSpan

_ADDRESS = re.compile(
    r"""
    (?<![\w@./-])
    (?:
        (?P<scheme>https?://)[\w\[][^\s<>"|`]*
      | (?P<host>(?:[^\W_][\w-]{0,62}\.){1,8}(?P<ending>[a-z]{2,24}|[0-9]{1,3})|localhost)
        (?![\w@-])(?P<port>:[0-9]{2,5})?(?P<path>/[^\s<>"|`]*)?
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NUMERIC_HOST = re.compile(r"(?:(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])(?:\.|$)){4}")
_NEXT_ADDRESS = re.compile(r"[,;](?=https?://|www\.)")
# Endings that are also words ("in", "to", "so") count only beside "www.", a port or a path, or after "co.".
_ENDINGS = frozenset(
    "com org net edu gov int info biz io co ai app dev xyz online site shop store tech jobs immo travel example test "  # noqa: SIM905
    "eu uk de es fr it pt nl be ch at ie pl cz sk hu ro bg gr hr si se no dk fi ee lv lt lu ua ru tr us ca mx br ar "
    "cl pe uy au nz za ng ke ma ae il jp kr cn hk sg my ph id th vn cat tv me".split()
)
_LEAD_INS = ("source", "starting_point", "only", "also", "article", "and", "or")


class NamedSources(NamedTuple):
    addresses: tuple[str, ...]
    only: bool  # said in so many words
    are_examples: bool = False  # "start with example.com", "also on example.com"


def open_request(text: str, lexicon: Lexicon, today: date | None = None) -> tuple[RequestText, NamedSources]:
    """Split a request into tokens, and take its sources. An address that it rules out is left in the text."""
    text = _NEXT_ADDRESS.sub(", ", text)
    found = _addresses(text, lexicon)
    request = RequestText(text, lexicon, list(found), today=today)
    by_start = {span.start: address for span, address in found.items()}
    addresses, only, are_examples, ruled_out, previous = [], False, False, False, -9
    for position, token in enumerate(request.tokens):
        if token.word != ADDRESS:
            continue
        start = position - (request.word(position - 1) in ("<", "(", ":"))
        start = request.skip_back(request.skip_back(start, "sites"), *_LEAD_INS)
        listed = position - previous <= 3 and not any(map(request.is_content, range(previous + 1, position)))
        ruled_out = request.before(start, "negation", "except", "lacking", "drop") is not None or (ruled_out and listed)
        previous = position
        if not ruled_out:
            end = request.at(position + 1, "only", "also") or _verb_end(request, start, position + 1) or position + 1
            verb = request.before(start, "presented")  # "games reviewed on", but not "posted on it since June"
            start = verb if verb and request.closes(end) and not starts_limit(request, end) else start
            only = only or request.holds(TokenSpan(start, end), "only")
            are_examples = are_examples or request.holds(TokenSpan(start, end), "starting_point", "also")
            addresses.append(by_start[token.start])
            request.take(start, end)
    only = bool(addresses) and (request.take_all("nowhere_else") or only)
    return request, NamedSources(tuple(dict.fromkeys(addresses)), only, are_examples)


def _verb_end(request: RequestText, start: int, position: int) -> int | None:
    """The site's own verb, in "which hotels does example.com list"."""
    end = request.at(position, "site_verb")
    is_stated = end is not None and request.is_plural(position) and request.at(end, "article")  # "it lists the hotels"
    return end if is_stated or request.before(start, "modal") is not None else None


def _addresses(text: str, lexicon: Lexicon) -> dict[TokenSpan, str]:
    names = {name.lower() for name in lexicon.words("request", "not_a_site")}
    addresses = {}
    for found in _ADDRESS.finditer(text):
        written = _without_closing_marks(found[0])
        if found["scheme"]:
            address = found["scheme"].lower() + written[len(found["scheme"]) :]
        elif written.lower() not in names and _is_host(found):
            host = found["host"].lower()
            is_local = found["port"] not in (None, ":443") or host == "localhost" or found["ending"].isdigit()
            address = f"{'http' if is_local else 'https'}://{host}{written[len(host) :]}"
        else:
            continue
        has_more = any(mark in address.partition("://")[2] for mark in "/?#")
        addresses[TokenSpan(found.start(), found.start() + len(written))] = address if has_more else f"{address}/"
    return addresses


def _is_host(found: re.Match[str]) -> bool:
    host, ending = found["host"], found["ending"]
    if ending is None:
        return bool(found["port"] or found["path"])
    if ending.isdigit():
        return bool(_NUMERIC_HOST.fullmatch(host) and (found["port"] or found["path"]))
    if host.lower().startswith("www.") or found["port"] or ".co." in host:
        return True
    if ending.istitle() or not any(map(str.isalpha, host.removesuffix(ending))):
        return False  # "in Madrid.No auctions" lacks a space
    return ending.lower() in _ENDINGS or (len(found["path"] or "") > 1 and ending in ("in", "to", "so", "is"))


def _without_closing_marks(address: str) -> str:
    address = address.partition("](")[0].rstrip(".,;:!?'*’”»")
    if address.count(")") > address.count("(") or address.count("]") > address.count("["):
        return address[:-1].rstrip(".,;:!?")
    return address
