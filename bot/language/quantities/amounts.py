"""Find amounts of money, measures and bare numbers in text, in any common locale."""

import re
from dataclasses import dataclass

from bot.language.lexicon import Lexicon
from bot.language.phrases import token_spans, token_words
from bot.language.quantities.numerals import VULGAR_FRACTIONS, numeral_value
from bot.language.quantities.units import CURRENCY_CODES, convert, dimension_of_unit, tidy
from bot.language.quantities.words import QuantityWords, quantity_words

_DIGITS = "0123456789½¼¾"
_DIGIT = re.compile(f"[{_DIGITS}]")
_DATE_MARKS = frozenset(":-/")
_SCALED_CODE = re.compile("([kKTM])([A-Z]{3})")  # "12 MEUR", "80 TEUR"
_RAISED_CENTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]{2}")
_DASHES = frozenset("-–—~")
# Three decimals are plausible in these units. In any other, "12.500" is twelve thousand in every language.
_LARGE_UNITS = frozenset({"ha", "acre", "km2", "t", "kg", "lb", "m", "in", "m3", "MW", "GW", "kWh"})
_CODES_IN_ANY_CASE = frozenset({"eur", "usd", "gbp", "chf", "cad", "aud", "pln"})


@dataclass(slots=True, unsafe_hash=True)
class Quantity:
    value: float
    unit: str | None  # "m2", "EUR"; a sign that several currencies share stays as it is: "$"
    dimension: str | None  # "money", "area", "length"...; None for a bare number
    per: str | None  # "m2" in €/m², "month" in "900 € a month"
    start: int
    end: int


def find_quantities(text: str, lexicon: Lexicon, language: str | None = None) -> list[Quantity]:
    """Every quantity, in order. A range gives its two ends. Dates, clock times and codes give nothing."""
    vocabulary = quantity_words(lexicon, language and language[:2].lower())
    if not _DIGIT.search(text) and vocabulary.worded_clues.isdisjoint(token_words(text)):
        return []
    return _Scanner(text, vocabulary).quantities()


def unit_named(text: str, lexicon: Lexicon) -> tuple[str, str | None] | None:
    """The unit and its `per` if the text is nothing else, as in a column heading's "m²" or "€/month"."""
    first = next(iter(token_words(text[:40])), "")
    if first.isalpha() and not quantity_words(lexicon, None).units.opens_with(first):
        return None
    probe = f"1 {text.strip()}"
    found = find_quantities(probe, lexicon)
    if found and found[0].unit and found[0].value == 1 and found[0].end >= len(probe.rstrip(".")):
        return found[0].unit, found[0].per
    return None


@dataclass(slots=True)
class _Amount:
    """A quantity while it is being read. `first` and `after` count tokens."""

    first: int
    after: int
    number: float = 0
    numeral: str | None = None
    scale: float = 1
    unit: str | None = None
    per: str | None = None


class _Scanner:
    def __init__(self, text: str, vocabulary: QuantityWords) -> None:
        self.text, self.vocabulary = text, vocabulary
        self.words, self.spans = token_spans(text)

    def quantities(self) -> list[Quantity]:
        amounts: list[_Amount] = []
        taken, opens_number = 0, self.vocabulary.opens_number
        for position, word in enumerate(self.words):
            if position < taken:
                continue
            amount = None
            if self.text[self.spans[position][0]] in _DIGITS:
                amount = self._in_digits(position, taken)
            elif opens_number(word):
                amount = self._in_words(position, taken)
            if amount is None:
                continue
            if not (amounts and self._absorbs(amounts[-1], amount)):
                if amounts:
                    self._share_in_range(amounts[-1], amount)
                amounts.append(amount)
            taken = amount.after
        return [self._quantity(amount) for amount in self._rejoined(amounts)]

    def _quantity(self, amount: _Amount) -> Quantity:
        start, end = self.spans[amount.first][0], self.spans[amount.after - 1][1]
        value = amount.number if amount.scale == 1 else tidy(amount.number * amount.scale)
        return Quantity(value, amount.unit, dimension_of_unit(amount.unit), amount.per, start, end)

    def _word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def _is_number(self, position: int) -> bool:
        """A footnote's ² is none, though it folds to 2."""
        return 0 <= position < len(self.spans) and self.text[self.spans[position][0]] in _DIGITS

    def _written(self, position: int) -> str:
        start, end = self.spans[position]
        return self.text[start:end]

    def _glued(self, position: int) -> bool:
        """Whether this token touches the one before it."""
        return 0 < position < len(self.spans) and self.spans[position - 1][1] == self.spans[position][0]

    def _is(self, position: int, concept: str) -> bool:
        return self._word(position) in self.vocabulary.grammar.get(concept, ())

    def _in_digits(self, position: int, taken: int) -> _Amount | None:
        numeral = self.words[position]
        number = numeral_value(numeral)
        if number is None:
            return None
        amount = _Amount(position, position + 1, number, numeral)
        self._read_currency_before(amount, taken)
        if (
            amount.unit is None
            and self._glued(position)
            and self._written(position - 1) == "R"
            and not numeral.isdigit()
        ):
            amount.unit, amount.first = "ZAR", position - 1  # "R8,499"; an "R8" is a car
        if amount.unit is None and self._glued(position) and position > taken:
            before = self._word(position - 1)
            if before.isalnum() and before != "x":
                return None  # "A4"
        if not self._word(amount.after).isalpha():
            self._read_fraction(amount)
        if self._in_date_or_time(position, amount.after):
            return None
        self._read_rest(amount)
        following = self._word(amount.after)
        if amount.unit is None and self._glued(amount.after) and following.isalpha() and following != "x":
            return None  # "320d", "3rd"
        if amount.numeral and (amount.scale > 1 or amount.unit in _LARGE_UNITS):
            mark = self.vocabulary.decimal_mark or ("." if amount.scale > 1 else None)
            amount.number = numeral_value(numeral, mark) or 0
        sign = amount.first - 1
        if (
            self._word(sign) in ("-", "−")
            and self._glued(sign + 1)
            and not self._glued(sign)
            and (sign > taken or not taken)
        ):
            amount.first, amount.number = sign, -amount.number
        return amount

    def _in_date_or_time(self, first: int, after: int) -> bool:
        def linked(position: int, marks: str) -> bool:
            beside = self._word(position - 1).isdigit() and self._word(position + 1).isdigit()
            return beside and self.words[position] in marks and self._glued(position) and self._glued(position + 1)

        if self._word(first - 1) not in _DATE_MARKS and self._word(after) not in _DATE_MARKS:
            return False
        if linked(first - 1, ":") or linked(after, ":"):
            return True
        pairs = ((first - 3, first - 1), (first - 1, after), (after, after + 2))
        return any(linked(one, "-/") and linked(other, self.words[one]) for one, other in pairs)

    def _read_fraction(self, amount: _Amount) -> None:
        """Read "1/4 mile" and "2½ acres". With no unit, "1/4" is more likely a count of pages."""
        after = amount.after
        if self._word(after) in VULGAR_FRACTIONS:
            amount.number, amount.numeral, amount.after = (
                amount.number + VULGAR_FRACTIONS[self.words[after]],
                None,
                after + 1,
            )
        elif self._glued(after) and _RAISED_CENTS.fullmatch(self._written(after)):
            amount.number, amount.numeral = tidy(amount.number + int(self.words[after]) / 100), None
            amount.after += 1
        elif self._word(after + 1) == "/" and self._word(after).isdigit() and not self._glued(after):
            part = _Amount(after, after + 1, numeral_value(self.words[after]) or 0)
            self._read_fraction(part)
            if part.after > after + 1:  # "10 1/2 miles"
                amount.number, amount.numeral, amount.after = amount.number + part.number, None, part.after
        elif self._word(after) == "/" and self._word(after + 1) in ("2", "3", "4", "8", "16"):
            divisor = int(self.words[after + 1])
            if amount.number < divisor and self._unit_at(after + 2 + self._is(after + 2, "of")):
                amount.number, amount.numeral = amount.number / divisor, None
                amount.after = after + 2 + self._is(after + 2, "of")

    def _in_words(self, position: int, taken: int) -> _Amount | None:
        best = None
        for numbers in self.vocabulary.number_words:
            read = numbers.read(self.words, position) if numbers.may_start(self.words[position]) else None
            if read is None or (best and read[1] <= best[0]):
                continue
            amount = _Amount(position, read[1], read[0])
            self._read_currency_before(amount, taken)
            self._read_rest(amount)
            if read == (1, position + 1) and self.words[position] in numbers.articles:
                # "A hectare" is a quantity. "A month" and "a €" are not, nor is "a" alone.
                named = amount.after > read[1] and len(self.words[read[1]]) > 2 and self.words[read[1]].isalpha()
                sound = named and dimension_of_unit(amount.unit) != "time"
                sound = sound and not self._is_number(amount.after)
            else:
                own = self.vocabulary.knows_language and numbers is self.vocabulary.number_words[0]
                sound = amount.unit is not None or (own and amount.number >= 1)
            if sound:
                best = (read[1], amount)
        return best[1] if best else None

    def _read_currency_before(self, amount: _Amount, taken: int) -> None:
        if amount.first == taken:
            return
        end = amount.first - (self._word(amount.first - 1) == "." and self._word(amount.first - 2).isalpha())
        found = self.vocabulary.signs.before(self.words, end, reach=min(3, end - taken))
        if found and found[1] < end - 1 and len(self.words[found[1]]) == 1 and not self._glued(found[1] + 1):
            found = self.vocabulary.signs.before(self.words, end, reach=1)  # "a $5 fee" is not in A$
        if found and self._is_currency_as_written(found[1]):
            amount.unit, amount.first = found
            code = self._written(amount.first - 1) if amount.first > taken else ""
            if amount.unit == "$" and code in CURRENCY_CODES:
                amount.unit, amount.first = code, amount.first - 1

    def _is_currency_as_written(self, position: int) -> bool:
        """A code in small letters may be a word: "try", "pen", "mad"."""
        word = self.words[position]
        if word.upper() not in CURRENCY_CODES and word not in ("rm", "rs", "tl"):
            return True
        written = self._written(position)
        return written.isupper() or (len(word) == 2 and written.istitle()) or word in _CODES_IN_ANY_CASE

    def _read_rest(self, amount: _Amount) -> None:
        if amount.after == len(self.words):
            return
        self._read_scale(amount)
        after = amount.after
        if self._word(after) in (",", ".") and self._word(after + 1) in _DASHES and self._glued(after + 1):
            after = amount.after = after + 2 + (self._word(after + 2) == "-")  # "1.250,- €"
        linked = self._word(after) in ("-", "+") and self._glued(after)  # "12-foot", "100+ m²"
        linked = linked or ((amount.scale > 1 or amount.number >= 1e5) and self._is(after, "of"))
        found = self._unit_at(after + linked) or self._unit_in_brackets(after)
        if found and amount.unit is None and not self._starts_next_amount(after + linked, found):
            amount.unit, amount.after = found
            if amount.scale == 1 and dimension_of_unit(amount.unit) == "money":
                self._read_scale(amount, short=False)  # "75 USD million"
        elif (
            found and found[0] in CURRENCY_CODES and convert(1, amount.unit, found[0]) and not self._is_number(found[1])
        ):
            amount.unit, amount.after = found  # "$20 CAD"
        if amount.unit or amount.scale > 1 or self._word(amount.after) == "/" or self._is(amount.after, "per"):
            self._read_per(amount)

    def _starts_next_amount(self, position: int, unit: tuple[str, int]) -> bool:
        """In "2018 €9,500" the sign belongs to what follows."""
        is_sign = dimension_of_unit(unit[0]) == "money" and self._is_number(unit[1])
        if not is_sign or self._glued(position):
            return False
        if self._glued(unit[1]):
            return True
        year = len(self._word(position - 1)) == 4 and self._word(position - 1)[:2] in ("19", "20")
        return year and self._unit_at(unit[1] + 1) is None

    def _read_scale(self, amount: _Amount, short: bool = True) -> None:
        joined = _SCALED_CODE.fullmatch(self._written(amount.after)) if amount.after < len(self.words) else None
        if joined and joined[2] in CURRENCY_CODES and amount.unit is None and amount.scale == 1:
            amount.unit, amount.scale, amount.after = joined[2], 1e6 if joined[1] == "M" else 1e3, amount.after + 1
        while amount.scale < 1e12:
            position, word = amount.after, self._word(amount.after)
            scale = self.vocabulary.multipliers.get(word)
            if scale is None and short and amount.scale == 1 and word in self.vocabulary.short_multipliers:
                # "M" is a million beside a currency, and a metre elsewhere.
                following = self._unit_at(position + 1 + self._is(position + 1, "of"))
                money = following and dimension_of_unit(following[0]) == "money" and not self._is_number(following[1])
                if amount.unit or money or (self._written(position) == "M" and self._glued(position)):
                    scale = self.vocabulary.short_multipliers[word]
            if (
                scale is None
                or scale <= amount.scale
                or (len(word) == 1 and self._word(position + 1) == "-" and self._word(position + 2).isalpha())
                or (word, self._word(position + 1), self._word(position + 2)) == ("k", ".", "k")  # Dutch: buyer's costs
            ):
                return
            amount.scale *= scale
            amount.after += 1
            if self._word(amount.after) == "." and len(word) == 3 and self._unit_at(amount.after + 1):
                amount.after += 1  # "1,2 Mio. €"

    def _unit_at(self, position: int) -> tuple[str, int] | None:
        found = self.vocabulary.units.at(self.words, position)
        if found is None or found[1] > position + 1:
            return found
        word, following = self.words[position], self._word(position + 1)
        if word == "in":
            sound = self._glued(position) or not following.isalnum() or following == "x"
        elif word in "\"'”′′":
            sound = self._glued(position) and not (following.isalpha() and self._glued(position + 1))
        elif word == "min":  # also a minimum: "50,000 min", "under 900 min 2 beds"
            is_short = self._is_number(position - 1) and len(self._word(position - 1)) <= 3
            sound = is_short and not self._is_number(position + 1 + (following == "."))
        elif word in ("g", "t", "h"):
            sound = self._written(position) == word and not (following == "-" and self._word(position + 2).isalpha())
        elif word == "ft" and self._written(position) == "Ft" and self.vocabulary.decimal_mark != ".":
            return "HUF", found[1]
        else:
            sound = self._is_currency_as_written(position)
        return found if sound else None

    def _unit_in_brackets(self, position: int) -> tuple[str, int] | None:
        found = self._unit_at(position + 1) if self._word(position) in ("(", "[") else None
        return (found[0], found[1] + 1) if found and self._word(found[1]) in (")", "]") else None

    def _read_per(self, amount: _Amount) -> None:
        position = amount.after + (self._is(amount.after, "before_per"))
        if found := self.vocabulary.periods.at(self.words, position):
            amount.per, amount.after = found
        elif self._word(position) == "/" or self._is(position, "per"):
            found = self.vocabulary.units.at(self.words, position + 1)
            is_rate = self._word(position) == "/" or dimension_of_unit(amount.unit) in ("money", "time", None)
            if found and is_rate and dimension_of_unit(found[0]) != "money" and found[0] != "in":
                amount.per, amount.after = found

    def _absorbs(self, whole: _Amount, part: _Amount) -> bool:
        """Join "15 dollars and 50 cents" and "5 ft 6 in" into one quantity."""
        gap = part.first - whole.after
        if gap > 1 or (gap == 1 and not self._is(whole.after, "and")) or whole.number % 1 or whole.scale > 1:
            return False
        if whole.unit == "ft" and part.unit == "in" and part.number < 12:
            whole.number, whole.after = tidy(whole.number + part.number / 12), part.after
            return True
        if part.scale > 1 or part.number % 1 or not 0 <= part.number < 100:
            return False
        is_money, cents = dimension_of_unit(whole.unit) == "money", self._is(part.after, "cents")
        # Shops raise the cents, "35€ 99", so that they come apart. That is safe to read only where the text ends.
        ends_price = len(self.words[whole.after - 1]) > 3 or (gap == 0 and len(part.numeral or "") == 2)
        ends_price = ends_price and not self._is_number(whole.after - 1) and part.after == len(self.words)
        if is_money and part.unit is None and (cents or (ends_price and whole.number < 1000)):
            whole.number, whole.after = tidy(whole.number + part.number / 100), part.after + cents
            return True
        return False

    def _rejoined(self, amounts: list[_Amount]) -> list[_Amount]:
        """Read a text that is only "118, 99 €": markup parted the cents. Elsewhere that is a list."""
        if len(amounts) != 2 or self._word(amounts[0].after) not in (",", ".") or not self._glued(amounts[0].after):
            return amounts
        whole, part = amounts
        is_all = whole.first == 0 and part.first == whole.after + 1 and part.after == len(self.words)
        units = [dimension_of_unit(amount.unit) for amount in amounts if amount.unit]
        if not is_all or units != ["money"] or len(part.numeral or "") != 2 or whole.number % 1:
            return amounts
        return [_Amount(0, part.after, tidy(whole.number + part.number / 100), unit=whole.unit or part.unit)]

    def _share_in_range(self, low: _Amount, high: _Amount) -> None:
        """The ends of "50-70k €" and "€900 to 1,200 a month" share what only one of them states."""
        link = low.after
        if high.first != link + 1 or (low.unit and high.unit and low.unit != high.unit):
            return
        announced = self._is(low.first - 1, "between") and (self._is(link, "and") or self._is(link, "to"))
        if not (announced or self.words[link] in _DASHES or self._is(link, "to")):
            return
        scale = high.scale if low.scale == 1 and low.number <= high.number else low.scale
        bottom, top = low.number * scale, high.number * high.scale
        if bottom > top:
            return
        if not announced and not (low.unit and high.unit) and not (self._glued(link) and self._glued(link + 1)):
            # In "Golf 2018 - 9,500 €" and "Plot 7 - 900 m²" the dash only separates.
            is_year = low.unit is None and (low.numeral or "").isdigit() and 1950 <= low.number <= 2049
            if self.words[link] in _DASHES and (top > 5 * bottom or (is_year and low.number != 2000)):
                return
        low.scale = scale
        low.unit = high.unit = low.unit or high.unit
        low.per = high.per = low.per or high.per
