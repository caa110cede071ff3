"""Reads a cell as a yes, a no or neither."""

from collections.abc import Sequence

from bot.criteria.features import answer_in
from bot.criteria.words import WordRules
from bot.extraction.page import Cell
from bot.language.lexicon import fold
from bot.language.terms import words_of


def flag_of(cell: Cell, grammar: WordRules) -> bool | None:
    """Any value under a feature's label is a yes, unless it is a denial, a zero or a doubt."""
    if cell.kind == "flag":
        return cell.value == "yes"
    if not isinstance(cell.value, str):
        return cell.value != 0
    if (answer := answer_in(cell.value, grammar)) is not None:
        return answer
    words = set(words_of(cell.value))
    if not words.isdisjoint(grammar.denials):
        return False
    is_open = is_unknown(cell, grammar) or not words.isdisjoint(grammar.doubts | grammar.nearby | grammar.negations)
    return None if is_open else True


def is_unknown(cell: Cell, grammar: WordRules) -> bool:
    words = [word for word in words_of(str(cell.value)[:40]) if word.isalnum()]
    return not words or " ".join(words) in grammar.unknown


def state_in(words: Sequence[str], grammar: WordRules) -> bool | None:
    """Whether the first word is "open" or "closed"."""
    for state in ("open", "closed"):
        if words and words[0] in map(fold, grammar.lexicon.words("criteria", state)):
            return state == "open"
    return None
