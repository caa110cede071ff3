"""What an Agent step's model has read, and so could put in an address that it makes up."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from bot.flows.execution import outbound
from bot.flows.step_kind import Context, digest
from bot.language.requests.sources import open_request
from bot.web.addresses import request_url, site_of
from storage.tables import Json

_HOSTS, _LINKS = "hosts_read", "links_shown"  # in the step's memo, which outlasts a wait for approval


def note_reading(context: Context, hosts: Iterable[str]) -> None:
    context.memo[_HOSTS] = sorted({*context.memo.get(_HOSTS, ()), *hosts})


def note_links(context: Context, urls: Iterable[str]) -> None:
    """Others wrote these, so opening one as it is tells its host nothing that the model has read."""
    context.memo[_LINKS] = sorted({*context.memo.get(_LINKS, ()), *map(digest, _addresses(urls))})


def barred_hosts(context: Context, arguments: Json, allowed: Collection[str]) -> list[str]:
    """The hosts that a tool call names, and that it may not reach without an admin's yes."""
    # An address with a template in it is not as its author wrote it once it is filled in, and so is not among these.
    given = _addresses_in([context.row.step["settings"], context.run.inputs], context)
    known = {*context.memo.get(_LINKS, ()), *map(digest, given | context.provenance.links)}
    made_up = (url for url in _addresses_in(arguments, context) if digest(url) not in known)
    return outbound.unallowed(
        map(site_of, made_up), {*context.provenance.hosts, *context.memo.get(_HOSTS, ())}, allowed
    )


def _addresses_in(data: Any, context: Context) -> set[str]:
    """A text that is an address counts whole, since a fetch would send what follows a space in it too."""
    found: set[str] = set()
    for text in _texts(data):
        found |= (whole := _addresses([text]))
        if not whole or len(text.split()) > 1:
            found |= _addresses(open_request(text, context.tools.lexicon)[1].addresses)
    return found


def _addresses(texts: Iterable[str]) -> set[str]:
    return set(filter(None, map(request_url, texts)))


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from _texts(inner)
