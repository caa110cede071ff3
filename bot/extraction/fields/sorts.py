"""Unlabelled words that show what sort of value they are: a version, a licence, a season, a job, a person."""

import re

from bot.extraction.scene import Scene

SORTS = ("version", "licence", "season", "role", "category", "format")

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
_AUTHOR = re.compile(rf"(?:{NAME}|{_NAME_WORD}, (?:[A-ZÀ-Þ]\.[ -]?)+)[*†]?")
_AUTHOR_BREAK = re.compile(r",? (?:and|&|und|et|y) |[,;] (?![A-ZÀ-Þ]\.(?:[ -]?[A-ZÀ-Þ]\.)*(?:,|$| [a-z&(]))")
_INITIALS = re.compile(r"\b[A-ZÀ-Þ]{1,3}\b")
_LONGEST, _MOST_JOB_WORDS = 45, 5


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
    head = words[words.index("of") - 1] if "of" in words[1:] else words[-1]
    return "role" if len(words) <= _MOST_JOB_WORDS and "job" in says(head) and text[0].isalpha() else None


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
