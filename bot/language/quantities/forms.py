"""Reads the amounts of a page quickly. Most differ only in their digits, so each form is scanned once."""

import math
import re
from typing import NamedTuple

from bot.language.lexicon import Lexicon
from bot.language.memo import remembering
from bot.language.quantities.amounts import Quantity, find_quantities

# The words before a text's only numeral, the numeral, and the words after it, which may hold an "m2".
_ONE_NUMERAL = re.compile(r"(\D{0,40}+)(?<![^\W\d_])([0-9][0-9.,]{0,11}(?<=[0-9]))((?:\D|(?<=m)2(?![\d.,])){0,40})")
_ONES = str.maketrans("023456789", "1" * 9)


class _Form(NamedTuple):
    quantity: Quantity
    exponent: str  # turns the numeral's digits into its value: "e-2" for "1,11 €", "e3" for "11k"


class QuantityForms:
    """`find` answers as `find_quantities` does."""

    def __init__(self, lexicon: Lexicon, language: str | None) -> None:
        self._lexicon, self._language = lexicon, language
        self._form = remembering(self._read_form)

    def find(self, text: str) -> list[Quantity]:
        if found := _ONE_NUMERAL.fullmatch(text):
            before, numeral, after = found.groups()
            if numeral[0] != "0" and (form := self._form(before + numeral.translate(_ONES) + after)):
                like, value = form.quantity, float(_digits(numeral) + form.exponent)
                return [Quantity(value, like.unit, like.dimension, like.per, like.start, like.end)]
        return find_quantities(text, self._lexicon, self._language)

    def _read_form(self, text: str) -> _Form | None:
        """None unless the text is one quantity, whose value is all of the numeral and nothing else."""
        found, parts = find_quantities(text, self._lexicon, self._language), _ONE_NUMERAL.fullmatch(text)
        if len(found) != 1 or not parts or found[0].value <= 0:
            return None
        quantity, digits = found[0], _digits(parts[2])
        exponent = f"e{round(math.log10(quantity.value / int(digits)))}"
        is_whole = quantity.start <= parts.start(2) and parts.end(2) <= quantity.end
        return _Form(quantity, exponent) if is_whole and float(digits + exponent) == quantity.value else None


def _digits(numeral: str) -> str:
    return numeral.replace(".", "").replace(",", "")
