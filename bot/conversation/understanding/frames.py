"""Reads a message by the classes of its words, in any order: a word for a file and one for sending ask for the file."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.conversation.command import Command, Effect
from bot.conversation.options import choice
from bot.conversation.understanding.examples import indexes, meaning_of
from bot.conversation.understanding.references import WorkReference, refer, stems
from bot.conversation.understanding.targets import CommandTarget
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.lexicon import Lexicon, WordFileError
from bot.language.talk import Talk

_LONGEST, _MOST_LEFT = 30, 2  # tokens
_LEAST_AMOUNT = 1000  # a smaller number may count rows
_TURNING = ("end", "halt", "exclude", "errand", "move", "revert", "not")  # verbs that are never passed over


@dataclass(frozen=True)
class MessageFrame:
    command: Command
    needed: tuple[str, ...]
    allowed: tuple[str, ...]
    barred: tuple[str, ...]
    mood: str  # "?" for a question, "!" for an order


class _Fit(NamedTuple):
    left: list[str]  # the words that it does not account for
    rank: float
    command: Command


def framed(said: Utterance) -> Reading | None:
    """The frame that accounts for every word."""
    fit = _best(said)
    return Reading((fit.command,), is_loose=True) if fit and not fit.left else None


def nearly_framed(said: Utterance) -> Reading | None:
    """With a word or two left over, what only shows something is run as a guess, and a change is asked about."""
    if (fit := _best(said)) is None:
        return None
    command = fit.command
    if command.effect is not Effect.CHANGES:
        return Reading((command,), is_guess=bool(fit.left), is_loose=True)
    if command.asks_first:
        return Reading((command,), is_loose=True)
    label = command.label
    agreed = choice(f"Yes, {label[:1].lower()}{label[1:]}", command)
    return Reading(choices=(agreed,), question=f"{label}? I'm not sure, so nothing has changed yet.") if label else None


def _best(said: Utterance) -> _Fit | None:
    if not said.addressed or len(said.talk.request) > _LONGEST:
        return None
    fits = filter(None, (_fit(frame, said) for frame in _frames(said.situation.lexicon)))
    return min(fits, key=lambda fit: (len(fit.left), -fit.rank), default=None)


def _fit(frame: MessageFrame, said: Utterance) -> _Fit | None:
    talk, command = said.talk, frame.command
    if not all(map(talk.has, frame.needed)) or talk.has(*frame.barred) or not _is_in_mood(frame, said):
        return None
    classes = (*frame.needed, *frame.allowed)
    has_amount = any(each.unit or each.value >= _LEAST_AMOUNT for each, _ in talk.request.quantities.values())
    if said.has_digits and (has_amount or "digits" not in classes):
        return None
    target, naming = _target(frame, said)
    turning = talk.covered(*_TURNING)
    spare = _spare(talk, classes) - turning if command.effect is not Effect.CHANGES or command.asks_first else set()
    left = [n for n in talk.telling(None, *classes) if n not in spare and not stems(talk.request.word(n)) <= naming]
    told = sum(not talk.is_everyday(n) for n in talk.covered(*frame.needed))
    if left and (said.is_request or (said.is_remark and frame.mood == "?") or len(left) > min(told, _MOST_LEFT)):
        return None
    if any(n in turning or (n > 0 and talk.request.is_proper_name(n)) for n in left):
        return None
    command = target.aim(_with_format(command, said))
    if not (command.fits(said.situation) and target.is_clear(command)) or (bonus := target.bonus(command)) < 0:
        return None
    return _Fit([talk.request.word(n) for n in left], told + len(frame.needed) + bonus, command)


def _spare(talk: Talk, classes: tuple[str, ...]) -> set[int]:
    """Words that need no accounting where a mistake costs nothing: verbs, and a statement that gives the reason."""
    parts, request = talk.parts(), talk.request
    told = [part for part in parts if talk.opens_a_statement(part.start) and not talk.has("wish", within=part)]
    reasons = (n for part in told if len(told) < len(parts) for n in range(*part) if not request.is_proper_name(n))
    return {*talk.verbs(), *reasons, *(n for n in talk.telling() if talk.is_form_of(n, *classes))}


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
    terms = [term for term in terms if term.number is None or said.task is not None]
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
