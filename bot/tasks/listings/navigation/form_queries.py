"""Fills in a site's search form from the brief. Pure."""

from itertools import islice, product
from typing import NamedTuple

from bot.extraction.navigation import FormChoice, Option, PageForm
from bot.language.brief import Brief
from bot.tasks.listings.navigation.indexes import label_of
from bot.tasks.listings.navigation.relevance import Relevance

_MOST_QUERIES, _MOST_OPTIONS_TRIED = 60, 60
_HEAD_COMES_FIRST = ("es", "fr")


class FormQuery(NamedTuple):
    values: dict[str, str]
    labels: tuple[str, ...]  # of the options that were chosen
    names_subject: bool  # by an option; words in a box may find anything


def queries_for(form: PageForm, brief: Brief, relevance: Relevance) -> list[FormQuery]:
    """Those that between them should show every wanted item. None if the form is for something else."""
    words = relevance.words
    choices = [choice for choice in form.choices if "presentation" not in words.mentions(choice.name)]
    kinds = {choice.name: found for choice in choices if (found := _of_subject(choice, relevance))}
    picks = kinds | {
        choice.name: found for choice in choices if choice.name not in kinds and (found := _others(choice, relevance))
    }
    typed = {} if kinds else _typed(form, brief, relevance)
    is_filter = any(len(choice.options) > 1 for choice in choices) and not form.boxes
    if not (picks or typed or (is_filter and form.method == "get")):
        return []
    queries = []
    for options in islice(product(*picks.values()), _MOST_QUERIES):
        values = (
            {box.name: "" for box in form.boxes}
            | typed
            | dict(zip(picks, (each.value for each in options), strict=True))
        )
        labels = tuple(label_of(option.label) for option in options if not _is_any(option, relevance))
        queries.append(FormQuery(values, labels, bool(kinds)))
    return queries


def _of_subject(choice: FormChoice, relevance: Relevance) -> list[Option]:
    return [option for option in choice.options if option.value and relevance.fit(option.label).subject]


def _others(choice: FormChoice, relevance: Relevance) -> list[Option]:
    """A value that rows must have; or else "any"; or where there is no such option, each in turn."""
    if demanded := [option for option in choice.options if relevance.is_demanded(label_of(option.label))]:
        return demanded[:1]
    if choice.default is None or len(choice.options) > _MOST_OPTIONS_TRIED:
        return []
    if anything := [option for option in choice.options if _is_any(option, relevance)]:
        return [] if anything[0].value == choice.default else anything[:1]
    if all(any(map(str.isdigit, option.label)) for option in choice.options):
        return []  # steps of a price or a distance
    return [option for option in choice.options if not relevance.fit(option.label).elsewhere]


def _is_any(option: Option, relevance: Relevance) -> bool:
    return not option.value or "any" in relevance.words.opens(option.label)


def _typed(form: PageForm, brief: Brief, relevance: Relevance) -> dict[str, str]:
    """The subject's noun alone, since most searches demand every word, and the place."""
    typed: dict[str, str] = {}
    for box in form.boxes:
        said = relevance.words.mentions(box.name) or relevance.words.mentions(box.hint)
        if "where" in said:
            typed |= {box.name: brief.place} if brief.place else {}
        elif "search" in said or len(form.boxes) == 1:
            typed[box.name] = _noun(brief)
    return typed


def _noun(brief: Brief) -> str:
    """In English the singular, which is part of the plural."""
    words = brief.subject.partition(" for ")[0].split() or [brief.subject]
    noun = words[0 if brief.language in _HEAD_COMES_FIRST else -1]
    return noun if noun.endswith(("ss", "ies", "hes", "ses", "xes", "us")) else noun.removesuffix("s")
