"""Messages with more than one part: "thanks! send the csv and remind me on Monday to call"."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from bot.conversation.command import Command, Effect
from bot.conversation.commands.help import Help
from bot.conversation.commands.plans.creation import MakePlan
from bot.conversation.commands.plans.management import CancelPlan
from bot.conversation.commands.results.views import ShowView
from bot.conversation.commands.small_talk import SmallTalk
from bot.conversation.commands.tasks.briefs import Find
from bot.conversation.commands.tasks.cards import ShowCards
from bot.conversation.commands.tasks.control import Cancel, Pause
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.commands.tasks.limits import amount_in
from bot.conversation.commands.tasks.research import Research
from bot.conversation.commands.tasks.revisions import FindSame, Revise
from bot.conversation.commands.tasks.status import ShowStatus
from bot.conversation.commands.tasks.watches import Watch
from bot.conversation.commands.undo import Undo
from bot.conversation.options import No
from bot.conversation.turn import Refusal
from bot.conversation.understanding.frames import framed
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.lexicon import Lexicon
from bot.language.plans.changes import is_surely_a_time
from bot.language.plans.words import masked, search, words_of
from bot.language.requests.parser import narrowed_request

ReadPart = Callable[[Utterance], Reading | None]

_MOST_CUTS = 8
_LONGEST_CHARS = 600
_OF_ROWS = (Revise, ShowView, ShowCards)


def all_parts(said: Utterance, read: ReadPart) -> Reading | None:
    """Every part is a request of its own, or small talk."""
    if not said.addressed or _is_surely_one(said):
        return None
    parts = _Parts(said, read).split(0)
    if not parts or len(parts) < 2:
        return None
    commands = [command for part, command in parts if command.effect is not Effect.TALKS and not _is_aside(part)]
    if any(isinstance(command, _OF_ROWS) for command in commands):  # "the smallest, and how much is it?"
        commands = [command for part, command in parts if command in commands and not _only_points(part, command)]
    commands = commands or [command for _, command in parts if command.effect is not Effect.TALKS]
    return Reading(_merged(commands) or (parts[0][1],))


def some_parts(said: Utterance, read: ReadPart) -> Reading | None:
    """One end is clear, and the rest is not understood, which the reply then says."""
    if not said.addressed:
        return None
    parts = _Parts(said, read)
    for start, end in parts.cuts:
        head, tail = said.part(said.text[:start]), said.part(said.text[end:])
        for clear, rest in ((head, tail), (tail, head)):
            command = parts.command(clear)
            is_order = clear is tail and not rest.is_denial and _is_plain_order(clear, command)
            if command is None or not (clear.command or is_order or isinstance(command, ShowView) or framed(clear)):
                continue
            if command.effect is Effect.SHOWS and clear.command and not clear.talk.telling() and not clear.is_question:
                continue  # too few words to go by: "the other, not this"
            is_tied = rest.has("condition") or rest.has_digits or rest.has("singling") or rest.is_about_later
            if rest.is_remark and isinstance(command, Pause | Export | ShowStatus):  # "stop, we'll go on tomorrow"
                is_tied = rest.has("singling") or rest.talk.has("condition") or rest.task is not None
                is_tied = is_tied or bool(amount_in(rest.text, said.situation.lexicon))
            if (
                command.effect is not Effect.TALKS
                and not is_tied
                and not (command.effect is Effect.CHANGES and rest is tail and rest.is_denial)
            ):
                return Reading(
                    (command,),
                    left_out=() if rest.is_remark or not rest.talk.telling() else (rest.text,),
                    is_guess=command.effect is Effect.SHOWS and bool(clear.command) and not _is_surely_one(clear),
                    is_loose=True,
                )
    return None


def _is_aside(part: Utterance) -> bool:
    """A remark that only resembles an example, as "going into a meeting" does "get going"."""
    return (
        part.is_remark and part.command is not None and not any(each.is_exact or each.has_text for each in part.matches)
    )


def _only_points(part: Utterance, command: Command) -> bool:
    return isinstance(command, ShowStatus | Help) and not part.talk.telling(None, "rows")


def _is_plain_order(part: Utterance, command: Command | None) -> bool:
    """One that stands without the remark before it: "talked to the bank, nothing over 350k"."""
    return (isinstance(command, Revise) and part.has_digits) or (isinstance(command, Find) and part.orders_search)


def _is_surely_one(said: Utterance) -> bool:
    """An example without slots has it all, though it may have a comma."""
    best = next((match for match in said.matches if match.is_whole), None)
    return best is not None and (best.has_text or best.is_exact)


class _Parts:
    def __init__(self, said: Utterance, read: ReadPart) -> None:
        self._said, self._read = said, read
        text = said.text if len(said.text) <= _LONGEST_CHARS else ""
        cuts = (cut.span() for cut in _partings(said.situation.lexicon).finditer(masked(text)))
        self.cuts = [(start, end) for start, end in cuts if start > 0 and end < len(text)]
        self.cuts = self.cuts if len(self.cuts) <= _MOST_CUTS else []
        self._commands: dict[str, Command | None] = {}
        self._utterances: dict[str, Utterance] = {}

    def command(self, part: Utterance) -> Command | None:
        if part.is_only("interjecting") or not part.bare:
            return SmallTalk(topic="noted")
        if self._is_opening_time(part):
            return None
        if part.typed not in self._commands:
            try:
                found = self._read(part)
            except Refusal:
                found = None
            is_unread = found is None or found.is_guess or found.is_lost
            self._commands[part.typed] = found.commands[0] if found and found.commands and not is_unread else None
        return self._commands[part.typed]

    def _is_opening_time(self, part: Utterance) -> bool:
        """In "at 2am, find flats", the time belongs to what follows."""
        situation = part.situation
        is_first = self._said.text.startswith(f"{part.typed},") and part.has_digits
        return (
            is_first and is_surely_a_time(part.text, "", situation.now, situation.lexicon) and self._said.is_about_later
        )

    def split(self, start: int) -> list[tuple[Utterance, Command]] | None:
        """The parts from here on, each as short as it can be."""
        for end, following in self._ends(start):
            text = self._said.text[start:end]
            part = self._utterances.setdefault(text, self._said.part(text))
            if (command := self.command(part)) is None:
                continue
            if following is None:
                return [(part, command)]
            rest, ends_sentence = self.split(following), self._said.text[end] in ".!?"
            if rest and all(_may_follow(part, command, *each, is_new_sentence=ends_sentence) for each in rest):
                return [(part, command), *rest]
            if isinstance(command, MakePlan):  # all that follows is its text, or more of its steps
                return self._whole(start)
        return None

    def _whole(self, start: int) -> list[tuple[Utterance, Command]] | None:
        part = self._said.part(self._said.text[start:])
        command = self.command(part) if start else None
        return [(part, command)] if command else None

    def _ends(self, start: int) -> Iterator[tuple[int, int | None]]:
        yield from (cut for cut in self.cuts if cut[0] > start)
        if start:
            yield len(self._said.text), None


def _may_follow(part: Utterance, first: Command, later: Utterance, second: Command, *, is_new_sentence: bool) -> bool:
    """Else the later words are more of the first request, as "I need the price" is after "find flats"."""
    words = words_of(part.situation.lexicon)
    if isinstance(first, MakePlan):
        # A plan's steps hang together, and only another reminder stands apart.
        opening = rf"^(?:{words('lead')}\s+)*{words('remind', 'reminder')}"
        are_reminders = all(search(opening, each.text) for each in (part, later))
        if isinstance(second, Find):
            return later.orders_search and is_new_sentence
        return isinstance(second, MakePlan) and are_reminders and not search(words("again", "later"), later.text)
    if isinstance(first, Find) and second.effect is Effect.TALKS and not is_new_sentence:
        # A column's name may resemble small talk, as "waiting list" does "wait".
        is_exact = any(match.is_exact and match.command.effect is Effect.TALKS for match in later.matches)
        if not (is_exact or later.bare in ("", *part.situation.lexicon.words("chat_words", "interjecting"))):
            return False
    if second.effect is Effect.TALKS or first.effect is Effect.TALKS:
        return not isinstance(second, No) or first.effect is Effect.TALKS  # "cancel it, no, never mind"
    if isinstance(first, FindSame) and isinstance(second, Revise):  # "the same, but in Toledo"
        return False
    if isinstance(first, Cancel) and (isinstance(second, Revise) or _names_no_place(later, second)):
        return False  # "scrap Madrid, do Toledo"
    if isinstance(second, Find):
        return later.orders_search or (not isinstance(first, Find | Revise | ShowView) and later.is_request)
    if isinstance(second, MakePlan):
        is_own = search(rf"^(?:{words('lead')}\s+)*(?:{words('remind', 'nudge', 'reminder')})", later.text)
        return bool(is_own) or not (
            isinstance(first, Find | Research) or later.has("condition") or later.has("resuming")
        )
    if isinstance(first, Find | Research):
        return isinstance(second, Research | Watch)
    return not (isinstance(first, _OF_ROWS) and isinstance(second, _OF_ROWS))


def _names_no_place(part: Utterance, command: Command) -> bool:
    return isinstance(command, Find) and narrowed_request(part.text, part.situation.lexicon) is None


def _merged(commands: list[Command]) -> tuple[Command, ...]:
    """A thing said twice is done once, and a file of rows just asked for is sent in their place."""
    merged: list[Command] = []
    for command in commands:
        last = merged[-1] if merged else None
        if isinstance(last, Cancel | CancelPlan) and isinstance(command, Undo):  # "delete it, it was a mistake"
            continue
        if isinstance(last, ShowView) and isinstance(command, Export):
            merged[-1] = last.but(format="csv" if command.format == "csv" else "xlsx")
        elif type(last) is type(command) and isinstance(command, Export) and isinstance(last, Export):
            merged += [command] if last.format and command.format not in ("", last.format) else []
            merged[-1] = merged[-1].but(format=command.format or last.format)
        elif last and type(last) is type(command) and last.but(**_no_number(last)) == command.but(**_no_number(last)):
            merged += [command] if None not in (last.work_number, command.work_number) and last != command else []
        else:
            merged.append(command)
    return tuple(merged)


def _no_number(command: Command) -> dict[str, None]:
    return {command.about.value: None} if command.about else {}


@cache
def _partings(lexicon: Lexicon) -> re.Pattern[str]:
    joiner = "|".join(sorted(map(re.escape, lexicon.words("chat_cues", "joining")), key=len, reverse=True))
    mark = r"(?<![ap]\.m)(?:[.!?;,]+|\s[-–—])\s+|\n+"
    reason, subject = (
        "|".join(lexicon.words("chat_cues", "reasoning")),
        "|".join(lexicon.words("chat_words", "stating")),
    )
    return re.compile(
        rf"(?:{mark})(?:(?:{joiner}),?\s+)?|\s+(?:{joiner})\s+|\s+(?:{reason})\s+(?=(?:{subject})\b)", re.IGNORECASE
    )
