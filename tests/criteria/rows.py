"""Rows to judge, written out by hand."""

from datetime import date
from html import escape

from bot.criteria.evaluator import Evaluator
from bot.criteria.groups import chosen_records
from bot.criteria.rows import Row, listing_of
from bot.extraction.page import Cell, Record
from bot.extraction.reader import read_page
from bot.language.lexicon import load_lexicon
from bot.language.requests.parser import read_request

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


def table(text, heading="Register", intro=""):
    """A page with one table, from lines of cells with "|" between them."""
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in text.strip().splitlines())
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    content = f"<h1>{heading}</h1><p>{intro}</p><table><tr>{head}</tr>{body}</table>"
    return f'<html lang="en"><head><title>{heading}</title></head><body><main>{content}</main></body></html>'


class Outcome:
    """What a request makes of a page that its user named."""

    def __init__(self, request, html):
        page = read_page(html, "http://list.example/", LEXICON)
        evaluator = Evaluator(read_request(request, LEXICON, TODAY), LEXICON, TODAY)
        records = chosen_records(evaluator, page.records)
        self.binding = evaluator.bind(evaluator.layout_of(records, is_named=True))
        rows = [Row(each, listing_of(page)) for each in records]
        rows.sort(key=lambda row: evaluator.sort_key(row, self.binding))
        self.verdicts = {row.title: evaluator.judge(row, self.binding) for row in rows}
        self.labels = {
            column.name: self.binding.columns[column.field].label if column.field in self.binding.columns else None
            for column in evaluator.brief.columns
        }

    def having(self, holds):
        return [name for name, verdict in self.verdicts.items() if verdict.holds is holds]
