"""Briefs in one line, so that a test can show a whole reading."""

from datetime import date

from bot.language.criteria import AnyOf, Not
from bot.language.lexicon import load_lexicon
from bot.language.requests.description import describe_criterion
from bot.language.requests.parser import read_request

LEXICON = load_lexicon()
TODAY = date(2026, 12, 31)  # a Thursday


def read(text):
    return read_request(text, LEXICON, TODAY)


def short(criterion):
    if isinstance(criterion, Not):
        return f"not {short(criterion.criterion)}"
    if isinstance(criterion, AnyOf):
        return " | ".join(map(short, criterion.options))
    return f"{criterion.type}({describe_criterion(criterion)})"


def demands(brief):
    """The criteria, then the preferences after a ~, then the count after a #."""
    parts = [*map(short, brief.criteria), *(f"~{short(each)}" for each in brief.preferences)]
    return "; ".join([*parts, *([f"#{brief.count}"] if brief.count else [])])
