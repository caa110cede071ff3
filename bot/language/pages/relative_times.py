"""Times that a page counts from the moment it is loaded: "3 days ago", "yesterday", "2 hours left"."""

from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon
from bot.language.phrases import Phrases, token_words

_LONGEST_TEXT = 60


@lru_cache(maxsize=4096)
def is_relative_time(text: str, lexicon: Lexicon) -> bool:
    """A bare "3 days" is none, since it may be how long something lasts."""
    if len(text) > _LONGEST_TEXT:
        return False
    words = token_words(text)
    for phrases in _phrases(lexicon):
        said = {concept for concept, _, _ in phrases.scan(words)}
        if "moment" in said or {"unit", "direction"} <= said:
            return True
    return False


@lru_cache(maxsize=LEXICONS_KEPT)
def _phrases(lexicon: Lexicon) -> list[Phrases[str]]:
    """For each language, so that one's unit can't pair with another's direction."""
    tables = (lexicon.table("relative_times", language) for language in lexicon.languages)
    return [Phrases((token_words(each), concept) for concept in table for each in table[concept]) for table in tables]
