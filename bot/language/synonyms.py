"""Other words for what a brief seeks and for its fields, from its user or from a model."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from bot.language.brief import Brief, Synonym
from bot.language.kinds import read_subject
from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.pages.fields import field_for
from bot.language.phrases import plain_words
from bot.language.terms import stem, vocabulary_of

MOST_SYNONYMS = 100
_WORD_CHARS = 40
_INFLECTED_FROM = 5  # letters; a shorter word with an ending is too often another word
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")


def names_synonyms(text: str, lexicon: Lexicon) -> bool:
    return _said(text, lexicon) is not None


def added_synonyms(brief: Brief, text: str, lexicon: Lexicon) -> tuple[Synonym, ...] | None:
    """Read "also called terreno, parcela" or "the price is also called hinta". None if the text is no such thing."""
    said = _said(text, lexicon)
    if said is None:
        return None
    vocabulary = vocabulary_of(lexicon)
    padding = vocabulary.fillers | {fold(word) for word in lexicon.words("synonyms", "padding")}
    named = " ".join(word for word in plain_words(said["named"]) if word not in padding)
    columns = {fold(column.name): column.field for column in brief.columns}
    field = columns.get(named) or field_for(named, lexicon)
    subject = {stem(word) for word in plain_words(brief.subject)}
    is_in_subject = bool(named) and subject.issuperset(map(stem, named.split()))
    is_label = field in brief.needed_fields and not is_in_subject
    means = field if field and is_label else named if is_in_subject else _main_words(brief.subject, lexicon)
    joiners = "|".join(re.escape(word) for word in lexicon.words("subjects", "and"))
    parts = (part.strip(" \"'“”«»") for part in re.split(rf"(?i)[,;/]|\s(?:{joiners})\s", f" {said['words']} "))
    words = [word for word in parts if plain_words(word) and len(word) <= _WORD_CHARS]
    return tuple(Synonym(word=word, means=means, is_label=is_label) for word in words) or None


def rewording(brief: Brief) -> Callable[[str], str]:
    """Puts the subject's own words in place of their synonyms, so that the same rules judge both."""
    meanings = {fold(each.word): each.means for each in reversed(brief.all_synonyms) if not each.is_label}
    if not meanings:
        return str
    words = sorted(meanings, key=len, reverse=True)
    pattern = re.compile("|".join(f"({_inflected(word)})" for word in words))

    def reword(text: str) -> str:
        return pattern.sub(lambda found: f" {meanings[words[(found.lastindex or 1) - 1]]} ", fold(text))

    return reword


def reading_lexicon(brief: Brief, lexicon: Lexicon) -> Lexicon:
    """The word files, with the brief's own labels and pager words."""
    labels = [("labels", each.means, each.word) for each in brief.all_synonyms if each.is_label]
    pager = [("pages", "next", word) for word in brief.advice.next_page] if brief.advice else []
    return _extended(lexicon, (*labels, *pager)) if labels or pager else lexicon


@lru_cache(maxsize=LEXICONS_KEPT // 2)
def _extended(lexicon: Lexicon, entries: Iterable[tuple[str, str, str]]) -> Lexicon:
    return lexicon.extended(entries)


def _inflected(phrase: str) -> str:
    if _UNSPACED.search(phrase):
        return re.escape(phrase)
    forms = (
        re.escape(re.sub("[aeiou]$", "", word)) + r"\w{0,3}"
        if len(word) >= _INFLECTED_FROM
        else re.escape(word) + "(?:e?s)?"
        for word in phrase.split()
    )
    return r"(?<![^\W_])" + r"[\W_]+".join(forms) + r"(?![^\W_])"


def _main_words(text: str, lexicon: Lexicon) -> str:
    """What a subject is another word for: the plots in "plots for sale", but the nurse in "nurse jobs"."""
    subject = read_subject(text, lexicon)
    needs = [need.text for need in subject.needs if not need.is_refused and (need.stems or subject.is_topical)]
    if subject.kinds and not (subject.is_topical and needs):
        return vocabulary_of(lexicon).label(subject.kinds[0])
    return " ".join(needs) or text


def _said(text: str, lexicon: Lexicon) -> re.Match[str] | None:
    return _cue(lexicon).fullmatch(" ".join(text.split()).rstrip(".! "))


@lru_cache(maxsize=LEXICONS_KEPT)
def _cue(lexicon: Lexicon) -> re.Pattern[str]:
    cues = "|".join(map(re.escape, sorted(lexicon.words("synonyms", "cue"), key=len, reverse=True)))
    return re.compile(rf"(?P<named>(?:[^,.;?]{{0,40}}?\s)??)(?:{cues}):?\s(?P<words>.+)", re.IGNORECASE)
