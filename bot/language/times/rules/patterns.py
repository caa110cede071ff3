"""Patterns over tagged tokens: tags, with `( ) | ? *` as in a regular expression.

`$` holds where a number can't be counting the next word: in "at 5 tomorrow", but not in "at 5 sites".
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.language.times.expression import TimeExpression
from bot.language.times.tokens import TimeToken

_Taken = tuple[tuple[str, str], ...]  # the tag under which each token matched, and its value
_States = dict[int, _Taken]  # by the position reached, so that no position is tried twice
_Step = Callable[[Sequence[TimeToken], _States], _States]
_LONGEST_LIST = 60
_COUNTABLE = ("unit", "times", "time", "amount", "reminder", "rate", "meridiem", "oclock")
_ENDS = frozenset(".,;:!?)")


@dataclass(frozen=True)
class PatternMatch:
    taken: _Taken
    is_day_first: bool

    def has(self, *tags: str) -> bool:
        return any(tag in tags for tag, _ in self.taken)

    def values(self, *tags: str) -> list[str]:
        return [value for tag, value in self.taken if tag in tags]

    def value(self, *tags: str) -> str:
        return next(iter(self.values(*tags)), "")

    def numbers(self, *tags: str) -> tuple[int, ...]:
        return tuple(map(int, self.values(*tags)))

    def number(self, *tags: str) -> int | None:
        return next(iter(self.numbers(*tags)), None)

    def split(self, *tags: str) -> tuple["PatternMatch", "PatternMatch"]:
        """What stands before and after the first of these tags."""
        at = next(n for n, (tag, _) in enumerate(self.taken) if tag in tags)
        return PatternMatch(self.taken[:at], self.is_day_first), PatternMatch(self.taken[at + 1 :], self.is_day_first)


class PatternRule:
    """A pattern and its meaning. A meaning of None says that the words are no time after all."""

    def __init__(self, pattern: str, meaning: Callable[[PatternMatch], TimeExpression | None] | TimeExpression) -> None:
        self._step = _choice(re.findall(r"\w+|\S", pattern)[::-1])
        self._meaning = meaning

    def read(self, tokens: Sequence[TimeToken], start: int, is_day_first: bool) -> tuple[int, TimeExpression] | None:
        if not (states := self._step(tokens, {start: ()})):
            return None
        end = max(states)
        said = (
            self._meaning
            if isinstance(self._meaning, TimeExpression)
            else self._meaning(PatternMatch(states[end], is_day_first))
        )
        return None if said is None else (end, said)


def ends_a_number(tokens: Sequence[TimeToken], at: int) -> bool:
    if at >= len(tokens) or tokens[at].text in _ENDS:
        return True
    following = tokens[at]
    if following.has("of"):  # "the 2nd of next month", but not "2 of them"
        return any(token.has("unit", "month", "part", "ahead") for token in tokens[at + 1 : at + 5])
    return bool(following.tags) and not following.has(*_COUNTABLE) and following.text != "%"


def _choice(symbols: list[str]) -> _Step:
    options = [_sequence(symbols)]
    while symbols and symbols.pop() == "|":
        options.append(_sequence(symbols))

    def step(tokens: Sequence[TimeToken], states: _States) -> _States:
        reached: _States = {}
        for option in options:
            if more := option(tokens, states):
                reached = more | reached
        return reached

    return step if len(options) > 1 else options[0]


def _sequence(symbols: list[str]) -> _Step:
    parts: list[_Step] = []
    while symbols and symbols[-1] not in "|)":
        symbol = symbols.pop()
        if symbol in "?*":
            parts.append(_repeated(parts.pop(), 1 if symbol == "?" else _LONGEST_LIST))
        else:
            parts.append(_choice(symbols) if symbol == "(" else _boundary if symbol == "$" else _tag(symbol))

    def step(tokens: Sequence[TimeToken], states: _States) -> _States:
        for part in parts:
            if not (states := part(tokens, states)):
                break
        return states

    return step if len(parts) > 1 else parts[0]


def _repeated(part: _Step, most: int) -> _Step:
    def step(tokens: Sequence[TimeToken], states: _States) -> _States:
        reached = states
        for _ in range(most):
            if not (states := part(tokens, states)):
                break
            reached = states | reached
        return reached

    return step


def _tag(tag: str) -> _Step:
    def step(tokens: Sequence[TimeToken], states: _States) -> _States:
        reached = {}
        for at, taken in states.items():
            if at < len(tokens) and tag in tokens[at].tags:
                reached[at + 1] = (*taken, (tag, tokens[at].tags[tag]))
        return reached

    return step


def _boundary(tokens: Sequence[TimeToken], states: _States) -> _States:
    return {at: taken for at, taken in states.items() if ends_a_number(tokens, at)}
