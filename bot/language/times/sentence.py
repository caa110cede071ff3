"""A sentence cut into the phrases that speak of time, and the words that are left over."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from bot.language.lexicon import Lexicon
from bot.language.times.expression import WHEN, RequiredContext, TimeExpression, TimeRole, combined
from bot.language.times.results import Spans
from bot.language.times.rules.clock_rules import CLOCK_RULES
from bot.language.times.rules.day_rules import DAY_RULES
from bot.language.times.rules.repeat_rules import REPEAT_RULES
from bot.language.times.tokens import TimeToken, tokenize

_RULES = [*DAY_RULES, *CLOCK_RULES, *REPEAT_RULES]  # the longest match wins, then the earliest rule
_LEADS = ("on", "at", "in", "of", "for", "by", "the", "about")
_GLUE = (*_LEADS, "comma", "dash", "and", "slash", "bracket", "filler")
_NOTHING = TimeToken("", 0, 0, {})


@dataclass(frozen=True)
class TimePiece:
    start: int  # positions of tokens
    end: int
    said: TimeExpression
    is_adjective: bool = False  # "the weekly report"


@dataclass(frozen=True)
class TimePhrase:
    """Pieces that stand side by side."""

    pieces: tuple[TimePiece, ...]

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end

    @cached_property
    def said(self) -> TimeExpression:
        return combined((piece.said for piece in self.pieces), as_list=True)


class Sentence:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.tokens, self._vocabulary = tokenize(text, lexicon)
        pieces = self._with_their_needs_met(list(self._pieces()))
        self._read = {at for piece in pieces for at in range(piece.start, piece.end)}
        self.unread = [(at, token) for at, token in enumerate(self.tokens) if at not in self._read]
        self.day_names = self._vocabulary.day_names
        self.adjectives = [piece for piece in pieces if piece.is_adjective]
        self.phrases = self._phrases([piece for piece in pieces if not piece.is_adjective])

    def token(self, at: int) -> TimeToken:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _NOTHING

    def written(self, at: int) -> str:
        return self.text[self.token(at).start : self.token(at).end]

    def mentions(self, tag: str, start: int = 0, end: int | None = None) -> bool:
        return any(token.has(tag) for token in self.tokens[start:end])

    @cached_property
    def cue(self) -> str | None:
        """The part of the day that words such as "dinner" or "wake" suggest."""
        cues = {token.tags.get("cue") or token.tags.get("part") for _, token in self.unread} - {None}
        return cues.pop() if len(cues) == 1 else None

    @cached_property
    def main(self) -> TimePhrase | None:
        """The phrase right after "remind me". Other times in such a sentence may belong to the reminder's text."""
        if not self.phrases or self.mentions("correction"):
            return None
        first = self.phrases[0]
        return first if self.token(self.lead(first.start) - 1).has("remind", "reminder") else None

    def spans(self, phrases: Iterable[TimePhrase]) -> Spans:
        stretches = sorted((self.lead(phrase.start), phrase.end) for phrase in phrases)
        spans: list[tuple[int, int]] = []
        for start, end in stretches:
            end += self.token(end).text == ")" and self.mentions("bracket", start, end)
            spans.append((max(self.token(start).start, spans[-1][1] if spans else 0), self.token(end - 1).end))
        return tuple(spans)

    def _pieces(self) -> Iterator[TimePiece]:
        at = 0
        while at < len(self.tokens):
            readings = (rule.read(self.tokens, at, self._vocabulary.is_day_first) for rule in _RULES)
            found = max(filter(None, readings), key=lambda each: each[0], default=None) if self.token(at).tags else None
            if found is None:
                at += 1
                continue
            end, said = found
            if piece := self._in_context(TimePiece(at, end, said)):
                yield piece
            at = end

    def _in_context(self, piece: TimePiece) -> TimePiece | None:
        before, first, after = self.token(piece.start - 1), self.token(piece.start), self.token(piece.end)
        is_one_word = piece.end - piece.start == 1
        if after.has("possessive") and not piece.said.offset:
            return (
                replace(piece, said=TimeExpression(repeats=True), is_adjective=True)
                if piece.said.is_recurring
                else None
            )
        if piece.said.lasting and first.has("for") and before.has("reminder") and piece.said.lasting.seconds:
            return replace(piece, said=TimeExpression(offset=piece.said.lasting))
        if is_one_word and first.has("day") and before.has("weekday") and after.has("at", "at_hour"):
            return replace(piece, said=TimeExpression(month_days=(int(first.tags["day"]),)))  # "Friday 23 at 4"
        if piece.said.month_days and piece.said.needs is RequiredContext.NEIGHBOUR and not before.has("every"):
            is_in_words = not self.token(piece.end - 1).has("digits", "day_word", "of")
            if is_in_words and (after.has("common") or (is_one_word and not after.has("of", "in"))):
                return None  # "at 5pm, first call Ana"
        if is_one_word and first.has("also_a_word") and piece.said.weekdays:
            is_noun = before.has("the") and len(piece.said.weekdays) == 1
            return None if is_noun else replace(piece, said=replace(piece.said, needs=RequiredContext.NEIGHBOUR))
        if is_one_word and first.has("adverb", "unclear_adverb"):
            if after.has("rate"):
                return None
            is_noun = after.text.isalpha() and (not after.tags or after.has("common", "cue", "city"))
            return replace(piece, is_adjective=is_noun and before.has("the", "a", "owner"))
        if piece.said.nths == (-1,) and first.has("last") and not (before.has("every") or after.has("of", "in")):
            return replace(piece, said=TimeExpression(is_past=True))
        return piece

    def _touch(self, first: TimePiece, second: TimePiece) -> bool:
        if second.start - first.end > 4:
            return False
        glue = _LEADS if first.said.role else _GLUE
        is_short = self.token(first.end - 1).has("weekday", "month") and len(self.token(first.end - 1).text) <= 5
        between = self.tokens[first.end : second.start]
        return all(token.has(*glue) or (is_short and token.has("dot")) for token in between)

    def _with_their_needs_met(self, pieces: list[TimePiece]) -> list[TimePiece]:
        kept: list[TimePiece] = []
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            before = kept[-1] if kept and self._touch(kept[-1], piece) else None
            after = following if following and self._touch(piece, following) else None
            if self._has_its_needs(piece, before, after):
                kept.append(piece)
        whole: list[TimePiece] = []
        for piece in reversed(kept):
            if not piece.said.role or (whole and self._touch(piece, whole[-1]) and _can_be_governed(whole[-1].said)):
                whole.append(piece)
            elif piece.said.shift and not self.token(piece.end - 1).has("from"):
                whole.append(replace(piece, said=TimeExpression(question=WHEN)))  # "an hour before the flight"
        return whole[::-1]

    def _has_its_needs(self, piece: TimePiece, before: TimePiece | None, after: TimePiece | None) -> bool:
        first, lead = self.token(piece.start), self.token(piece.start - 1)
        if first.has("to") and piece.said.role:
            return before is not None and before.said.has_day and not before.said.is_recurring
        if before and before.said.role and self.token(before.start).has("from", "to") and not piece.said.has_day:
            return piece.said.needs is None  # "from 5 to 6 people"
        if first.has("vague_time") and any(each and each.said.clocks for each in (before, after)):
            return False
        match piece.said.needs:
            case RequiredContext.NEIGHBOUR:
                if lead.has("for") and self.token(piece.start - 2).has("reminder"):
                    return True
                return bool(
                    before or (after and after.said.needs is not RequiredContext.HOUR_CONTEXT and _is_firm(after.said))
                )
            case RequiredContext.LEADER:
                return before is not None
            case RequiredContext.HOUR_CONTEXT:
                if lead.has("for"):
                    return self.token(piece.start - 2).has("reminder")
                if after and (piece.start == 0 or lead.has("remind")):
                    return bool(after.said.parts or after.said.days_ahead is not None)
                return bool(before and lead.has("and", "comma") and before.said.clocks) or bool(
                    before and before.end == piece.start and (before.said.has_day or before.said.parts)
                )
        return True

    def _phrases(self, pieces: list[TimePiece]) -> list[TimePhrase]:
        groups: list[list[TimePiece]] = []
        for piece in pieces:
            if groups and self._touch(groups[-1][-1], piece):
                groups[-1].append(piece)
            else:
                groups.append([piece])
        return [TimePhrase(tuple(group)) for group in groups]

    def lead(self, start: int) -> int:
        """Where a phrase starts with its prepositions."""
        while self.token(start - 1).has(*_LEADS) and start - 1 not in self._read:
            start -= 1
        return start


def _is_firm(said: TimeExpression) -> bool:
    return said.needs is None or bool(said.of_the_month or said.repeats or said.weekdays or said.month_days)


def _can_be_governed(said: TimeExpression) -> bool:
    if said.role is TimeRole.EVERY:
        return False
    return said.has_day or said.has_time or bool(said.question or said.shift or said.is_past)
