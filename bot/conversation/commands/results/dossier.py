"""What the answering call is shown of a task: some rows with their evidence, and figures that code has worked out."""

import statistics
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.conversation.turn import Turn
from bot.language.pages.fields import field_label
from bot.language.quantities.units import format_quantity
from bot.language.requests.description import describe
from bot.model.effort import call_chars
from bot.model.prompts.answers import AnswerContext
from bot.model.quotes import without_orders
from bot.notebook.cards import Card, card_of
from bot.notebook.progress import progress_of, tally
from bot.notebook.query import views
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import ViewResult, look_up
from bot.notebook.query.views import BadView, View
from bot.notebook.stored import evidence_of
from bot.tasks.kinds import task_kind
from bot.tasks.messages.diagnosis import Diagnosis
from bot.tasks.messages.view_text import merit_of, shown_cell, title_of
from bot.tasks.state import brief_of
from bot.wording import shorten
from storage.tables import Task

_MOST_ROWS, _MOST_CELLS, _MOST_FIGURES = 30, 25, 4
_TEXT_CHARS, _CELL_CHARS = 600, 200


class CitedRow(NamedTuple):
    """How a cited row is shown."""

    title: str
    link: str
    key: str = ""  # of its card


@dataclass
class RowContext:
    facts: AnswerContext
    entries: dict[int, CitedRow] = field(default_factory=dict)
    room: int = 0  # characters

    def add(self, number: int, entry: CitedRow, row: dict[str, str]) -> None:
        """Unless the call is full."""
        row = {name: kept for name, text in row.items() if (kept := without_orders(text))}
        if self.room > 0:
            self.room -= len(str(row))
            self.entries[number], self.facts.rows[number] = entry, row


def dossier_of(
    turn: Turn, task: Task | None, view: View | None, listed: dict[int, str], earlier: list[str]
) -> RowContext:
    """With no view, the rows just `listed` come first, under the numbers that the user saw."""
    facts = AnswerContext(f"{turn.local_now:%A %Y-%m-%d}", turn.origin.name, turn.agent.instructions, earlier)
    dossier = RowContext(facts, room=call_chars(turn.settings))
    if task is None:
        return dossier
    facts.task.update(describe(brief_of(task)), number=str(task.id), status=task.status)
    progress = progress_of(turn.store, task)
    facts.task["sites"] = tally(progress.sources)
    if task_kind(task).has_rows:
        facts.task["results"] = tally(progress.results)
        facts.task["causes"] = " ".join(Diagnosis(turn.store, task, turn.lexicon).causes())
        _add_rows(dossier, Columns(turn.store, task, turn.lexicon), view, {} if view else listed)
    else:
        findings = sorted(turn.store.research.findings(task.id), key=lambda each: -each.score)
        for number, finding in enumerate(findings[:_MOST_ROWS], 1):
            article = turn.store.research.article(finding.article_id)
            dossier.add(number, CitedRow(article.title, article.url), {"page": article.title, "text": finding.quote})
    return dossier


def _add_rows(dossier: RowContext, columns: Columns, asked: View | None, listed: dict[int, str]) -> None:
    task, (view, found) = columns.task, _looked_up(columns, asked)
    others = [key for key in found.keys[:_MOST_ROWS] if key not in listed.values()]
    keys = listed | dict(enumerate(others[: _MOST_ROWS - len(listed)], max(listed, default=0) + 1))
    for number, key in keys.items():
        for sightings in filter(None, columns.store.results.cards(task.agent_id, [task.id], [key])):
            card = card_of(sightings)
            text = " ".join(dict.fromkeys(without_orders(seen.text) for seen, _ in sightings))
            dossier.add(number, CitedRow(title_of(card), card.links[0], key), _row(card, text))
    shown = f"{len(dossier.entries)} shown, of {len(found.hits)}: {views.describe(view)}"
    dossier.facts.task["rows"] = f"{shown}. Rows {list(listed)} are those that the user just saw" if listed else shown
    numeric = (each for each in columns.brief.columns if each.field in columns.headings)
    for column in [each for each in numeric if not columns.headings[each.field].shape.is_text][:_MOST_FIGURES]:
        with suppress(BadView):
            ordered = view.model_copy(update={"field": column.field, "per": None, "limit": None})
            if figures := _figures(look_up(ordered, columns)):
                dossier.facts.figures[column.name] = figures


def _looked_up(columns: Columns, asked: View | None) -> tuple[View, ViewResult]:
    """A column that the cards lack may still be in their text, so the model then gets them unfiltered."""
    for view in filter(None, (asked, View(**merit_of(columns)[0]), View())):
        with suppress(BadView):
            found = look_up(view, columns)
            if found.hits or (view is asked and not found.left_out):
                return view, found
    return View(status="all"), look_up(View(status="all"), columns)


def _row(card: Card, text: str) -> dict[str, str]:
    row = {}
    for name, cell in list(card.cells.items())[:_MOST_CELLS]:
        value = cell["value"] if isinstance(cell["value"], str) else shown_cell(cell)
        words = evidence_of(cell)
        if name not in ("link", "image"):
            row[field_label(name)] = shorten(value if words in value else f"{value} (“{words}”)", _CELL_CHARS)
    match card.cells.get("price"), card.cells.get("area"):
        case {"value": float(price) | int(price)}, {"value": float(area) | int(area)} if price and area:
            units = card.cells["price"].get("unit"), card.cells["area"].get("unit")
            row["price per area"] = format_quantity(round(price / area, 2), *units)
    quotes = "; ".join(f"{wish}: {opinion['text']}" for wish, opinion in card.quotes.items())
    return row | {"verdict": f"{card.status}: {card.reason}", "quotes": quotes, "text": shorten(text, _TEXT_CHARS)}


def _figures(found: ViewResult) -> str:
    if not (numbers := [hit.measure for hit in found.hits]):
        return ""
    middle = {"median": statistics.median(numbers), "average": statistics.fmean(numbers)}
    figures = {"lowest": min(numbers), **middle, "highest": max(numbers)}.items()
    return ", ".join(f"{name} {format_quantity(round(each, 2), '')} {found.unit}".strip() for name, each in figures)
