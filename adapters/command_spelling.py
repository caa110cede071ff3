"""The bot's replies name a command as "/status". This spells it as a platform takes it."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.conversation.catalogue import BY_NAME
from bot.messages import Reply, Span

Spelling = Callable[[str], str]  # takes a command's name

# A quotation is matched only to be passed over. So is a path, an address or a rate: "/help/faq", "5 € /plan".
_COMMAND = re.compile(r"“[^“”]*”|(?<![^\s('\"])(?<![\d€$£] )/(?P<name>[a-z]+)(?=[.,;:!?)'\"]*(?:\s|$))")


def is_own_wording(span: Span) -> bool:
    """Bold is for the names of things, which their users chose."""
    return not (span.verbatim or span.bold or span.user)


def respell_text(text: str, spell: Spelling) -> str:
    return _COMMAND.sub(lambda found: spell(found["name"]) if found["name"] in BY_NAME else found[0], text)


def respell(reply: Reply, spell: Spelling) -> Reply:
    spans = (
        replace(span, text=respell_text(span.text, spell)) if is_own_wording(span) else span for span in reply.spans
    )
    return replace(reply, spans=tuple(spans))
