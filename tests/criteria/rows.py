"""Rows to judge, written out by hand."""

from datetime import date

from bot.criteria.evaluator import Evaluator
from bot.criteria.rows import Row
from bot.extraction.page import Cell, Record
from bot.language.lexicon import load_lexicon

LEXICON = load_lexicon()
TODAY = date(2027, 3, 10)
YES, NO, UNSURE = True, False, None


def record(title, text="", **values):
    cells = {"title": title} | values
    return Record({name: v if isinstance(v, Cell) else Cell(v, str(v)) for name, v in cells.items()}, text)


def amount(value, unit, per=None):
    return Cell(value, str(value), unit, per)


def verdict(brief, item, listing=""):
    evaluator = Evaluator(brief, LEXICON, TODAY)
    return evaluator.judge(Row(item, listing), evaluator.bind(evaluator.layout_of([item])))
