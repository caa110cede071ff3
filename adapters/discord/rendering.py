"""Replies and forms as Discord's markdown and components."""

import re
from collections.abc import Mapping
from itertools import groupby

from discord import AllowedMentions, Object, ui

from adapters.command_spelling import is_own_wording, respell_text
from adapters.common import mentioned_id
from bot.messages import Form, Reply, Span

MAX_CHARACTERS = 2000
MAX_MENTIONS = 100
_NO_COMMANDS: Mapping[str, str] = {}

# A backslash would become part of a link, so links go in angle brackets, where nothing is markup.
_IN_LINK = r"[^\s<>*`|\\()]"
_LINK = re.compile(rf"""(https?://(?:{_IN_LINK}|\({_IN_LINK}*\))+(?<![.,:;!?'"\]]))""")  # with any brackets in pairs
_INLINE_MARK = re.compile(r"[\\*_~`|\[\]<@]")
_LINE_MARK = re.compile(r"^([^\S\n]*)([>#+-])|^([^\S\n]*\d+)(\.)(?=\s|$)", re.MULTILINE)


def fits(reply: Reply, command_ids: Mapping[str, str] = _NO_COMMANDS) -> bool:
    return len(markdown(reply, command_ids)) <= MAX_CHARACTERS and len(_mentioned(reply)) <= MAX_MENTIONS


def markdown(reply: Reply, command_ids: Mapping[str, str] = _NO_COMMANDS) -> str:
    def pressable(name: str) -> str:
        """A command that is typed out and not picked from the list is sent as an ordinary message."""
        return f"</{name}:{command_ids[name]}>" if name in command_ids else f"/{name}"

    pieces = []
    for (user, bold, is_own), spans in groupby((span for span in reply.spans if span.text), key=_style):
        if user:
            pieces.append(f"<@{user}>")
            continue
        text = _escape("".join(span.text for span in spans))
        text = respell_text(text, pressable) if is_own else text
        words = text.strip()
        pieces.append(text.replace(words, f"**{words}**", 1) if bold and words else text)
    return "".join(pieces)


def allowed_mentions(reply: Reply) -> AllowedMentions:
    users = [Object(user) for user in sorted(_mentioned(reply))]
    return AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def buttons(reply: Reply) -> ui.View:
    view = ui.View(timeout=None)
    # Discord refuses a message in which two buttons share an id.
    for button in {button.action: button for button in reply.buttons}.values():
        view.add_item(ui.Button(label=button.label, custom_id=button.action))
    view.stop()  # so that the SDK keeps nothing: a press carries its action, and works after a restart
    return view


def modal(form: Form) -> ui.Modal:
    dialog = ui.Modal(title=form.title, custom_id=form.action)
    dialog.add_item(ui.Label(text=form.label, component=ui.TextInput(custom_id="text", placeholder=form.hint or None)))
    dialog.stop()  # as for buttons
    return dialog


def _mentioned(reply: Reply) -> set[str]:
    return {user for span in reply.spans if (user := mentioned_id(span, "discord"))}


def _style(span: Span) -> tuple[str, bool, bool]:
    return mentioned_id(span, "discord"), span.bold, is_own_wording(span)


def _escape(text: str) -> str:
    pieces = _LINK.split(text)  # links are at the odd places
    inline = "".join(
        f"<{piece}>" if place % 2 else _INLINE_MARK.sub(r"\\\g<0>", piece) for place, piece in enumerate(pieces)
    )
    return _LINE_MARK.sub(r"\1\3\\\2\4", inline)
