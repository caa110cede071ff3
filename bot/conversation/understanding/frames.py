"""Reads a message by the classes of its words, in any order: a word for a file and one for sending ask for the file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from bot.conversation.command import Command, Effect
from bot.conversation.understanding.examples import indexes, meaning_of
from bot.conversation.understanding.references import WorkReference, refer, stems
from bot.conversation.understanding.targets import CommandTarget
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.lexicon import Lexicon, WordFileError

_LONGEST = 30  # tokens
_TURNING = ("end", "halt", "exclude", "errand", "move", "revert", "not")  # verbs that are never passed over


@dataclass(frozen=True)
class MessageFrame:
    command: Command
    needed: tuple[str, ...]
    allowed: tuple[str, ...]
    barred: tuple[str, ...]
    mood: str  # "?" for a question, "!" for an order


def framed(said: Utterance) -> Reading | None:
    """The frame that accounts for most. With one word left over, what only shows something is run as a guess."""
    if not said.addressed or len(said.talk.request) > _LONGEST:
        return None
    fitting = [fit for frame in _frames(said.situation.lexicon) for fit in _fits(frame, said)]
    if not fitting:
        return None
    left, _, command = min(fitting, key=lambda fit: fit[:2])
    return Reading((command,), is_guess=bool(left), is_loose=True)


def _fits(frame: MessageFrame, said: Utterance) -> Iterator[tuple[int, float, Command]]:
    """How many words it leaves over, its rank, and its command."""
    talk, command = said.talk, frame.command
    if not all(map(talk.has, frame.needed)) or talk.has(*frame.barred) or not _is_in_mood(frame, said):
        return
    classes = (*frame.needed, *frame.allowed)
    if said.has_digits and "digits" not in classes:
        return
    target, naming = _target(frame, said)
    spare = talk.verbs() - talk.covered(*_TURNING) if command.effect is not Effect.CHANGES else set()
    left = [n for n in talk.telling(None, *classes) if n not in spare and not stems(talk.request.word(n)) <= naming]
    may_guess = command.effect is not Effect.CHANGES and not said.is_request and said.is_question == (frame.mood == "?")
    if len(left) > may_guess or (left and talk.request.is_name(left[0]) and left[0] > 0):
        return
    command = target.aim(_with_format(command, said))
    if command.fits(said.situation) and target.is_clear(command) and (bonus := target.bonus(command)) >= 0:
        told = sum(not talk.is_everyday(n) for n in talk.covered(*frame.needed))
        yield len(left), -(told + len(frame.needed) + bonus), command


def _is_in_mood(frame: MessageFrame, said: Utterance) -> bool:
    if frame.mood == "?":
        return said.is_question or "?" in said.text
    if frame.mood == "!":
        is_told = said.talk.has("story") or (said.is_remark and not said.talk.has("proposal"))
        return not (said.is_question or said.is_denial or said.talk.has("not") or is_told)
    return not (said.is_question and frame.command.effect is Effect.CHANGES)


def _target(frame: MessageFrame, said: Utterance) -> tuple[CommandTarget, frozenset[str]]:
    """With the words that name the work."""
    work, situation = frame.command.about, said.situation
    dialect, terms = said.terms
    reference = refer(terms, work, dialect, situation, frozenset()) if work else WorkReference()
    naming = " ".join(term.word for term in reference.terms)
    points = situation.is_reply or any(term.key in dialect.keys("pointing") for term in terms)
    return CommandTarget(reference, situation, points), stems(naming)


def _with_format(command: Command, said: Utterance) -> Command:
    options = indexes(said.situation.lexicon)[0].options
    settings = (each for term in said.terms[1] for each in options.get(term.key, ()))
    fields = {field: value for field, value in settings if field in ("format", "shown")}
    kind = type(command)
    return kind.model_validate(command.model_dump() | fields) if fields.keys() <= kind.model_fields.keys() else command


@cache
def _frames(lexicon: Lexicon) -> list[MessageFrame]:
    frames, classes = [], lexicon.table("talk")
    for heading, texts in lexicon.table("frames").items():
        for (kind, fields), text in ((meaning_of(each), text) for each in heading.split(",") for text in texts):
            mood, *parts = text.split() if text[0] in "?!" else ("", *text.split())
            if not all(part.lstrip("+-") in classes for part in parts):
                raise WordFileError(f"Under [frames], “{text}” has a class that is not under [talk].")
            allowed, barred = (tuple(part[1:] for part in parts if part[0] == sign) for sign in "+-")
            needed = tuple(part for part in parts if part[0] not in "+-")
            frames.append(MessageFrame(kind.model_validate(fields), needed, allowed, barred, mood))
    return frames
