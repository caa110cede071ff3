"""Unlabelled words that show what sort of value they are: a version, a licence, a season, a job, a person."""

import re
from dataclasses import replace

from bot.extraction.fields.excerpts import plain_excerpt
from bot.extraction.fields.forms import as_duration, typed
from bot.extraction.fields.places import names_a_place
from bot.extraction.page import Cell
from bot.extraction.scene import Scene
from bot.language.lexicon import fold
from bot.language.pages.dates import weekday_named

SORTS = ("version", "licence", "season", "role", "category", "format", "day", "department")

_VERSION = re.compile(r"v\d{1,3}(?:\.\d{1,3}){1,3}(?:-\w+)?")
_LICENCE = re.compile(
    r"(?:MIT|ISC|Unlicense|[AL]?GPL|BSD|MPL|EUPL|EPL|OFL|Apache(?=.\d)|CC0|CC[ -]BY(?:-[A-Z]{2}){0,2})"
    r"(?:[ v-]{1,2}\d[\w.+-]{0,14})?"
)
_FORMATS = frozenset({"CSV", "TSV", "JSON", "GEOJSON", "XML", "XLS", "XLSX", "ODS", "PDF", "ZIP", "KML", "SHP", "EPUB"})
_NAME_WORD = r"(?:[A-ZÀ-Þ]\.|[A-ZÀ-Þ][^\W\d_]*(?:['’-][^\W\d_]+)*)"
_PARTICLE = r"(?:(?:de|del|da|di|du|la|le|van|von|der|den|bin|al) )"
NAME = rf"{_NAME_WORD}(?: {_PARTICLE}{{0,2}}{_NAME_WORD}){{1,3}}"
_PERSON = re.compile(
    rf"(?:[a-z]{{2,5}}:? )?((?:(?:Dr|Prof|Mr|Mrs|Ms)\.? )?({NAME}))(?: \(([^()]+)\)|, ([^,]+))?(?:,.*)?"
)
_AUTHOR = re.compile(rf"{_PARTICLE}{{0,2}}(?:{NAME}|{_NAME_WORD}, (?:[A-ZÀ-Þ]\.[ -]?)+)[*†]?")
_AUTHOR_BREAK = re.compile(r",? (?:and|&|und|et|y) |[,;] (?![A-ZÀ-Þ]\.(?:[ -]?[A-ZÀ-Þ]\.)*(?:,|$| [a-z&(]))")
_WORD_AND_NUMBER = re.compile(r"([A-ZÀ-Þ][a-zà-ÿ]{2,12}) #?(\d{1,4}(?: ?[-–] ?\d{1,4}|\+)?)")
_MINUTES = re.compile(r"(\d{1,3}) ?min\.?( read)?")
_EMOJI = {
    **dict.fromkeys("👤🎤🗣🎙", "person"),
    **dict.fromkeys("⏱⏳⌛⏲", "duration"),
    **dict.fromkeys("💰💵💶💷🎟🎫", "price"),
    "🏷": "tags",
    "📍": "location",
    "🏢": "company",
}
_INITIALS = re.compile(r"\b[A-ZÀ-Þ]{1,3}\b")
_JOINERS = ("&", "and", "/")
_LONGEST, _MOST_JOB_WORDS = 60, 5


def key_by_words(scene: Scene, text: str) -> str | None:
    if len(text) > _LONGEST:
        return None
    if _VERSION.fullmatch(text):
        return "version"
    if text.upper() in _FORMATS:
        return "format"
    if _LICENCE.fullmatch(text) and (text != "MIT" or _speaks_of_licences(scene)):
        return "licence"
    says = scene.vocabulary.says
    if "season" in says(text):
        return "season"
    words = text.split()
    days = (weekday_named(word.strip(","), scene.vocabulary.lexicon) for word in words[1:] if word not in _JOINERS)
    if "weekday" in says(words[0].removesuffix("s")) and all(days):
        return "day"
    if len(words) > 1 and "department" in says(words[0]) | says(words[-1]):
        return "department"
    head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
    return "role" if len(words) <= _MOST_JOB_WORDS and "job" in says(head) and text[0].isalpha() else None


def key_by_emoji(text: str) -> str | None:
    """Of the one that opens a text, in place of an icon."""
    return _EMOJI.get(text[0])


def self_labelled(scene: Scene, cell: Cell) -> tuple[str, Cell] | None:
    """With its key: "Serves 4", "Ages 5–12", "30 min", "43:10"."""
    text = cell.text
    if (found := _WORD_AND_NUMBER.fullmatch(text)) and not (scene.vocabulary.says(found[1]) or names_a_place(found[1])):
        number = typed(scene, plain_excerpt(found[2]))
        return (fold(found[1]), replace(number, text=text, label=found[1])) if number else None
    if found := _MINUTES.fullmatch(text):  # on a blog, even a bare one is how long the post takes to read
        return "reading time" if found[2] else "duration", Cell(float(found[1]), text, "minute", weak=True)
    elapsed = as_duration(text, is_sure=True) if text[-3:-2] == ":" else None  # too long for a time of day
    return ("duration", elapsed) if elapsed else None


def person_in(scene: Scene, text: str) -> tuple[str, str, bool] | None:
    """What may be a person's name, the body that follows it, and whether a title or a known given name shows it."""
    found = _PERSON.fullmatch(text)
    if found is None:
        return None
    is_known = found[1] != found[2] or "given_name" in scene.vocabulary.says(found[2].partition(" ")[0])
    return found[1], found[3] or found[4] or "", is_known or found[2][1] == "."


def are_authors(scene: Scene, text: str, *, is_expected: bool = False) -> bool:
    """Whether it is a run of names, as "Reed A, Okafor T" and "Ann Reed and Tom Okafor" are."""
    names = [name for name in _AUTHOR_BREAK.split(text[:200].removesuffix(" et al.").rstrip(",")) if name][:6]
    names = names[:-1] if len(text) > 200 and len(names) < 6 else names
    if not names or not all(_AUTHOR.fullmatch(name) or _AUTHOR.fullmatch(name.rstrip(".")) for name in names):
        return False
    signs = sum(bool(_INITIALS.search(name)) for name in names)
    return (
        is_expected
        or 2 * signs > len(names)
        or any("given_name" in scene.vocabulary.says(name.split()[0]) for name in names)
    )


def _speaks_of_licences(scene: Scene) -> bool:
    """ "MIT" is also a university."""
    if scene.has_licences is None:
        texts = (piece.text for piece in scene.document.pieces)
        scene.has_licences = any(text != "MIT" and _LICENCE.fullmatch(text) for text in texts)
    return scene.has_licences
