"""What the user wrote, against which a model's reading is checked."""

import re
from collections.abc import Sequence
from math import isclose, log10

from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.plans.acts import ADDRESS
from bot.language.quantities.amounts import find_quantities
from bot.language.requests.sources import open_request
from bot.model.quotes import Quotable

_ROOT_LETTERS = 4
_NUMERAL = re.compile(r"\d+(?:[.,\s']\d{3})*(?:[.,]\d+)?")
_MENTION = re.compile(r"\b(?:slack|telegram|discord|console):[\w.-]+")


class Unfounded(ValueError):
    """A model's reading is malformed, or has something that the user did not write."""


class Grounds:
    def __init__(self, message: str, lexicon: Lexicon, earlier: Sequence[str] = (), *, is_answer: bool = False) -> None:
        """A message that `is_answer` to the bot's question makes one request with the message before it."""
        self.lexicon = lexicon
        self.request = "\n".join([*earlier[-1:], message]) if is_answer else message
        self.sources = open_request(self.request, lexicon)[1]
        self._all = Quotable("\n".join([*earlier, message]))

    def require_quote(self, words: str) -> None:
        is_there = words.strip() and (words in self._all.text or next(self._all.spans(words), None))
        if not is_there:
            raise Unfounded("a quote that the user did not write")

    def require_echo(self, text: str) -> None:
        """One of its words is the user's, up to inflection."""
        written = fold(self._all.text)
        if not any(word[: min(_ROOT_LETTERS, max(len(word) - 1, 2))] in written for word in plain_words(text)):
            raise Unfounded("words that are not the user's")

    def require_recipient(self, who: str) -> None:
        if not all(next(Quotable(self.request).spans(each), None) for each in who.split()):
            raise Unfounded("a recipient that the message does not name")

    def require_own_addresses(self, text: str) -> None:
        if not self._addresses(text) <= self._addresses(self.request):
            raise Unfounded("an address that the message does not have")

    def require_number(self, number: float, words: str) -> None:
        """Where the words have digits, it is one of their numbers, give or take a scale such as "k" or "млн"."""
        stated = {each.value for each in find_quantities(words, self.lexicon)}
        digits = {float(re.sub(r"\D", "", each)[:15]) for each in _NUMERAL.findall(words)}
        if digits and not any(_is_scaled(abs(number), abs(each)) for each in stated | digits):
            raise Unfounded("a number that is not in its quote")

    def _addresses(self, text: str) -> set[str]:
        """Each word is read alone, since a request's grammar passes over a site that it rules out."""
        words = (word for word in re.split(r"[\s,;]+", text) if "." in word or ":" in word)
        sites = (site for word in words for site in open_request(word, self.lexicon)[1].addresses)
        return {each.casefold() for each in (*sites, *re.findall(ADDRESS, text), *_MENTION.findall(text))}


def _is_scaled(number: float, written: float) -> bool:
    if not (number and written):
        return number == written
    power = log10(number / written)
    return isclose(power, round(power), abs_tol=1e-9)
