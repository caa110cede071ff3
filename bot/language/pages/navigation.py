"""The words with which sites label their controls, indexes and notices."""

from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon
from bot.language.memo import remembering
from bot.language.phrases import Phrases, plain_words

_LONGEST_TEXT = 200


class NavigationWords:
    """Gives the concepts of the `[navigation]` table that a text is, opens with, or has anywhere."""

    def __init__(self, lexicon: Lexicon) -> None:
        meanings: dict[tuple[str, ...], frozenset[str]] = {}
        for concept, phrases in lexicon.table("navigation").items():
            for words in map(tuple, map(plain_words, phrases)):
                meanings[words] = meanings.get(words, frozenset()) | {concept}
        self._phrases = Phrases(meanings.items())
        self.says, self.opens, self.mentions = map(remembering, (self._says, self._opens, self._mentions))

    def _says(self, text: str) -> frozenset[str]:
        return self._phrases.whole(_words(text)) or frozenset()

    def _opens(self, text: str) -> frozenset[str]:
        """Numbers are skipped: "Show 20 more"."""
        found = self._phrases.at([word for word in _words(text) if not word.isdigit()], 0)
        return found[0] if found else frozenset()

    def _mentions(self, text: str) -> frozenset[str]:
        return frozenset().union(*(concepts for concepts, _, _ in self._phrases.scan(_words(text))))


@lru_cache(maxsize=LEXICONS_KEPT)
def navigation_words(lexicon: Lexicon) -> NavigationWords:
    return NavigationWords(lexicon)


def _words(text: str) -> list[str]:
    return plain_words(text[:_LONGEST_TEXT])
