"""The words that pages use about themselves, compiled for quick look-up."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from zlib import crc32

from bot.language.lexicon import LEXICONS_KEPT, Lexicon
from bot.language.memo import remembering
from bot.language.pages.dates import find_dates
from bot.language.pages.fields import field_finder
from bot.language.phrases import Phrases, languages_from, plain_words, token_words
from bot.language.quantities.amounts import Quantity, find_quantities, unit_named
from bot.language.quantities.forms import QuantityForms
from bot.language.quantities.units import dimension_of_unit
from bot.language.quantities.words import quantity_words

ASIDE = re.compile(r"[(\[]([^()\[\]]{1,20})[)\]]")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAME_PART = re.compile(r"__|--|/")
_RATE_BASE = re.compile(r"(?:/|\bper) ?100+ (\S+)$")  # "kWh/100 km" is no length
_THOUSANDS = re.compile(r"(?<![\d,.])['’x×]? ?(?:1[,.]?)?000(?:s|\))|\((?:in )?thousands\)", re.IGNORECASE)
_GENERATED = re.compile(r"\d[a-zA-Z]|[a-z]\d\d|[A-Z]{2}[a-z]|[A-Z][a-z]?[A-Z]|^(?:css|sc|jsx)-")  # by a build tool
# What Drupal puts before a field's name, and the hash that a CSS module puts after one.
_CLASS_TRIM = re.compile(r"^field--name-|_{1,3}(?![a-z]+$|[A-Z][a-z]+$)[A-Za-z\d-]{4,5}$")
_UTILITY = re.compile(r"(?:rounded|[hw]|size|object|shrink|text|bg|ring|opacity|img|stroke|fill|aspect|[mp][trblxy]?)-")
_SIGNS = frozenset({"tick", "cross", "bullet"})
_STATES = frozenset({"current", "disabled", "next", "last", "former", "card"})
_PHRASE_TABLES = ("pages", "other_languages")
_READ_TABLES = (*_PHRASE_TABLES, "markup", "labels", "units", "currencies")
_LONGEST_PHRASE = 90
_LONGEST_NAMES = 300
_LONGEST_SCANNED = 400
_ANY_LEAP_YEAR = 2000
_NOTHING: frozenset[str] = frozenset()


class PageVocabulary:
    """Pages of one site repeat their labels and class names, so answers are remembered."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.languages = lexicon, lexicon.languages
        self._phrases = _concepts(lexicon, *_PHRASE_TABLES)
        tables = (lexicon.table(name).values() for name in _PHRASE_TABLES)
        phrases = (phrase for table in tables for concept in table for phrase in concept)
        self._openers = frozenset(word for phrase in phrases for word in plain_words(phrase)[:1])
        self.mark = crc32(repr([lexicon.table(name) for name in _READ_TABLES]).encode())  # changes with the words
        self._markup = _concepts(lexicon, "markup")
        self._labels = Phrases(
            (plain_words(label), field)
            for language in languages_from(lexicon, "en")
            for field, labels in lexicon.table("labels", language).items()
            for label in (*labels, field)
        )
        self._styling, self._padding = (frozenset(lexicon.words("class_words", name)) for name in ("style", "padding"))
        self._common = {code: lexicon.words("language", "common", code) for code in lexicon.languages}
        self._name = remembering(self._read_name)
        # The concepts of the `[pages]` table that are a text's only words, and those that occur anywhere in it.
        self.says, self.mentions = remembering(self._says), remembering(self._mentions)
        # The concepts of the `[markup]` table in class names and the like.
        self.named = remembering(self._read_names)
        self.field = field_finder(lexicon)
        self.fields_in = remembering(self._fields_in)
        self.unit = remembering(lambda text: unit_named(text, lexicon))
        self.unit_in = remembering(self._unit_in)
        self.dates_in = remembering(lambda text: find_dates(text[:_LONGEST_SCANNED], lexicon, year=_ANY_LEAP_YEAR))
        self.measure_in = remembering(self._measure_in)
        # The key that class names give a value: "speaker" for "talk-card__speaker mb-2".
        self.class_key = remembering(self._class_key)
        self.icon_key = remembering(self._icon_key)
        self.data_key = remembering(_data_key)
        self.unit_in_key = remembering(
            lambda key: self.unit_in(" ".join(name_words(key))) or self.unit_in(key.replace("_", " "))
        )
        self.quantities_in = cache(self._quantities_in)

    def common_words(self, words: list[str]) -> dict[str, int]:
        """By language, how many of these words are among its commonest."""
        counts = Counter(words)
        return {code: sum(counts.get(word, 0) for word in common) for code, common in self._common.items()}

    def dimension(self, text: str) -> str | None:
        """What a text measures, if it is nothing but a unit."""
        unit = self.unit(text)
        return dimension_of_unit(unit[0]) if unit else None

    def _quantities_in(self, language: str | None) -> Callable[[str], list[Quantity]]:
        forms = QuantityForms(self.lexicon, language)
        find: Callable[[str], list[Quantity]] = remembering(
            lambda text: forms.find(text) if len(text) <= _LONGEST_SCANNED else find(text[:_LONGEST_SCANNED])
        )
        return find

    def _unit_in(self, label: str) -> tuple[str, str | None] | None:
        """The unit of "Area (m²)", "Preis in €" or "km"."""
        words = label.strip(" :*").split()
        endings = (" ".join(words[cut:]) for cut in range(max(len(words) - 3, 0), len(words)))
        return next(filter(None, map(self.unit, (*ASIDE.findall(label), *endings))), None)

    def _measure_in(self, label: str) -> tuple[str | None, str | None, float]:
        """The unit, period and scale that a label gives its values: "Height in metres (ft)", "Sales ($ million)"."""
        words = ASIDE.sub(" ", label).replace(",", " ").split()
        endings = [" ".join(words[cut:]) for cut in range(max(len(words) - 3, 0), len(words))]
        if base := _RATE_BASE.search(" ".join(words)):
            endings = [each for each in endings if each != base[1]]
        asides = [part.strip() for aside in ASIDE.findall(label) for part in aside.split(",") if part.strip()]
        units = quantity_words(self.lexicon, None)
        scale = 1000.0 if _THOUSANDS.search(label) else 1.0
        for text in (*endings, *asides, *words[:1]):
            is_aside = text not in endings and text not in words
            name = text.partition(" ")[2] if "in_unit" in self.says(text.partition(" ")[0]) and " " in text else text
            first = next(iter(token_words(name[:40])), "")
            if first.isalpha() and not (units.units.opens_with(first) or first in units.multipliers):
                continue
            probe = f"1 {name.replace(' of ', ' ')}"
            found = find_quantities(probe, self.lexicon)
            if len(found) != 1 or found[0].end < len(probe.rstrip(".")) or found[0].value < 1 or name[0].isdigit():
                continue
            # "Year", "Built in" and the "W" of a league table are no units.
            is_doubtful = found[0].dimension == "time" or name.lower() == "in" or (len(name) == 1 and name.isupper())
            if is_aside or name != text or not is_doubtful:
                return found[0].unit, found[0].per, max(found[0].value, scale)
        return None, None, scale

    def _class_key(self, names: str) -> str | None:
        """A name of its own says more than "badge" does."""
        is_tag = names.startswith("label label-")  # as Bootstrap calls a badge
        for whole in names[:_LONGEST_NAMES].split()[:4]:
            name = _CLASS_TRIM.sub("", whole)
            part = name.rpartition("__")[2]
            words = name_words(part)
            if not words or ":" in name or "--" in name or _GENERATED.search(part) or words[0] in self._styling:
                continue
            kept = [word for word in words if word not in self._padding and word not in self._styling and word[2:]]
            tags = [word for word in kept if "tags" in self.named(word)]
            rest = [word for word in kept if word not in tags]
            is_doubtful = is_tag or (name != whole and name != name.lower())  # "showcaseCardBody"
            if rest and (not is_doubtful or self.field(rest[-1])):
                return rest[-1] if self.field(rest[-1]) and not self.field(" ".join(rest[-2:])) else " ".join(rest[-2:])
            is_tag = is_tag or bool(tags)
        return "tags" if is_tag else None

    def _icon_key(self, names: str) -> str | None:
        """ "microphone" for "fa fa-fw fa-microphone". A tick or an arrow names nothing."""
        own = " ".join(name for name in names[:_LONGEST_NAMES].split() if not _UTILITY.match(name))
        words = [word for word in name_words(own) if word[2:] and word not in self._styling]
        kept = [word for word in words if word not in self._padding and not self.named(word) & _SIGNS]
        return kept[-1] if kept and not _GENERATED.search(names) else None

    def _fields_in(self, text: str) -> tuple[tuple[str, bool, bool], ...]:
        """The fields whose labels occur in a text, and whether each opens and closes it."""
        words = plain_words(text)
        return tuple((field, start == 0, end == len(words)) for field, start, end in self._labels.scan(words))

    def _says(self, text: str) -> frozenset[str]:
        return (self._phrases.whole(plain_words(text)) if len(text) <= _LONGEST_PHRASE else None) or _NOTHING

    def _mentions(self, text: str) -> frozenset[str]:
        if len(text) > _LONGEST_PHRASE or self._openers.isdisjoint(words := plain_words(text)):
            return _NOTHING
        return _together([concepts for concepts, _, _ in self._phrases.scan(words)])

    def _read_names(self, names: str) -> frozenset[str]:
        return _together(map(self._name, names[:_LONGEST_NAMES].split()))

    def _read_name(self, name: str) -> frozenset[str]:
        """In "price-box__location" the last part that means anything counts."""
        found = _NOTHING
        if ":" in name or "[" in name:
            return found  # utility classes with variants ("md:hidden", "w-[3px]") describe looks alone
        for part in reversed(_NAME_PART.split(name)):
            for concepts, _, _ in self._markup.scan(name_words(part)):
                found = found | concepts if found else concepts
            if not found <= _STATES:
                break
        return found


@lru_cache(maxsize=LEXICONS_KEPT)
def vocabulary_of(lexicon: Lexicon) -> PageVocabulary:
    return PageVocabulary(lexicon)


def name_words(name: str) -> list[str]:
    """The words of "listingCard__old-price"."""
    return " ".join(_NAME_WORD.findall(name)).lower().split()


def _data_key(key: str) -> str:
    """ "lift" for "hasLift"."""
    words = name_words(key[:60])
    return " ".join(words[1:] if words[:1] in (["is"], ["has"]) else words) if len(words) <= 4 else ""


def _together(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    """Makes no new set where there is at most one, which is the usual case."""
    together = _NOTHING
    for concepts in filter(None, sets):
        together = together | concepts if together else concepts
    return together


def _concepts(lexicon: Lexicon, *tables: str) -> Phrases[frozenset[str]]:
    meanings: dict[tuple[str, ...], frozenset[str]] = {}
    for concept, phrases in (entry for table in tables for entry in lexicon.table(table).items()):
        for phrase in phrases:
            words = tuple(plain_words(phrase))
            meanings[words] = meanings.get(words, _NOTHING) | {concept}
    return Phrases(meanings.items())
