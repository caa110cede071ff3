"""The units, currencies and number words of every language, compiled for reading quantities."""

from functools import lru_cache

from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.memo import remembering
from bot.language.phrases import Phrases, languages_from, table_phrases, token_words
from bot.language.quantities.numerals import NumberWords, numeric_table
from bot.language.quantities.units import CURRENCY_CODES, CURRENCY_SIGNS, UNIT_SYMBOLS


class QuantityWords:
    """Where a word has two meanings, that of `language` wins, then the English one."""

    def __init__(self, lexicon: Lexicon, language: str | None) -> None:
        codes = languages_from(lexicon, language)
        names = [
            (token_words(name), unit)
            for code in codes
            for table in ("currencies", "units")
            for unit, spellings in lexicon.table(table, code).items()
            for name in spellings
        ]
        names += [([words[0], ".", *words[1:]], unit) for words, unit in names if words[0] == "sq"]
        signs = [(token_words(sign), code) for sign, code in CURRENCY_SIGNS.items()]
        signs += [([code.lower()], code) for code in sorted(CURRENCY_CODES)]
        self.signs = Phrases(signs)
        self.units = Phrases([*((token_words(symbol), unit) for symbol, unit in UNIT_SYMBOLS.items()), *names, *signs])
        self.periods = table_phrases(lexicon, "periods", language)
        self.multipliers: dict[str, float] = {}
        self.short_multipliers: dict[str, float] = {}
        for code in reversed(codes):
            self.multipliers |= {w: n for w, n in numeric_table(lexicon, "numbers", code).items() if n >= 1000}
            self.multipliers |= numeric_table(lexicon, "multipliers", code)
            self.short_multipliers |= numeric_table(lexicon, "money_multipliers", code)
        self.grammar = {
            concept: {fold(word) for word in words} for concept, words in lexicon.table("quantities").items()
        }
        self.knows_language = language in codes
        self.number_words = [
            NumberWords(lexicon, code) for code in codes if not self.knows_language or code == language
        ]
        if self.knows_language and language != "en":
            self.number_words.append(NumberWords(lexicon, "en"))
        marks = lexicon.words("quantities", "decimal_mark", language) if self.knows_language else []
        self.decimal_mark = marks[0] if marks else None
        # Text without digits holds a quantity only if it has one of these words.
        self.worded_clues = {words[0] for words, _ in names} | {"€", "$", "£", "m2", "km", "ha", "kg", "usd", "eur"}
        if self.knows_language:
            self.worded_clues |= set(self.number_words[0].values)
        self.opens_number = remembering(lambda word: any(numbers.may_start(word) for numbers in self.number_words))


@lru_cache(maxsize=LEXICONS_KEPT)
def quantity_words(lexicon: Lexicon, language: str | None) -> QuantityWords:
    return QuantityWords(lexicon, language)
