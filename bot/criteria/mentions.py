"""Tests whether a row has some words, or any value under a label. Unlike a feature, what is not there is a no."""

import re

from bot.criteria.columns import ColumnFinder
from bot.criteria.features import statement
from bot.criteria.flags import flag_of
from bot.criteria.layouts import TITLE, Target, texts_of
from bot.criteria.rows import CheckResult, Row, quoted
from bot.criteria.words import Phrase, WordRules
from bot.language.criteria import Mention
from bot.language.lexicon import fold
from bot.language.pages.fields import field_label
from bot.language.phrases import plain_words


class MentionCheck:
    def __init__(self, mention: Mention, name: str, grammar: WordRules) -> None:
        self.name, self._mention, self._grammar = name, mention, grammar
        self.about = mention.attribute or field_label(mention.field)
        self.phrases: list[Phrase] = []
        # Looking back only after the word lets the search skip to its first letter.
        starts = ((re.escape(fold(each)), each) for each in grammar.choices(mention.words))
        self._choices = [(re.compile(f"{start}(?<![a-z0-9]{start})"), Phrase(each, grammar)) for start, each in starts]

    def bind(self, finder: ColumnFinder) -> tuple[Target, ...]:
        target = finder.corrected(self.about) or finder.by_label(self.about, self._mention.field, lambda _: True)
        if self._mention.at != "any" and (not self.about or self._mention.field == TITLE):
            target = finder.corrected(self.about) or finder.asked.get(TITLE)
            return (target,) if target else ()
        return (target,) if target and self.about else ()

    def test(self, row: Row, targets: tuple[Target, ...]) -> CheckResult:
        words = self._mention.words
        key, cell = next((pair for target in targets for pair in row.cells(target)), (None, None))
        if not words:
            is_given = cell is not None and flag_of(cell, self._grammar) is not False
            return CheckResult(is_given, f"{'a' if is_given else 'no'} {self.about} is given", key)
        if self.about and cell is None:
            return CheckResult(None, f"no {self.about} is given")
        if self._mention.at != "any":
            shown = cell.text if cell else row.title
            letters, wanted = (" ".join(plain_words(each)) for each in (shown, words))
            holds = letters.startswith(wanted) if self._mention.at == "start" else letters.endswith(wanted)
            return CheckResult(holds, f"{self.about or 'name'} is {quoted(shown)}", key or TITLE)
        text = " ".join(texts_of(cell)) if cell else f"{row.title}. {row.record.text}"
        folded = fold(text)
        holds = any(pattern.search(folded) and not _is_denied(phrase, text) for pattern, phrase in self._choices)
        return CheckResult(holds, f"it {'mentions' if holds else 'does not mention'} {words}", key or TITLE)


def _is_denied(phrase: Phrase, text: str) -> bool:
    said = statement(phrase, text, phrase.all) if phrase.grammar.may_deny(text) else None
    return said is not None and not said.holds
