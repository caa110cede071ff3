"""Finds what a user changed in an export.

A cell that differs from its card is the user's edit, unless the card may have held that value when the file was made.
Such a cell is doubtful, and changes only if the user says so.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from bot.extraction.documents.grid import GridEntry, Row
from bot.extraction.documents.uploads import UploadedTable, text_of
from bot.extraction.page import Cell
from bot.language.brief import Brief, Column
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.units import format_quantity
from bot.notebook.cards import Card, card_of, edits_of
from bot.notebook.export.layout import Heading, lay_out
from bot.notebook.imports.headers import read_headers
from bot.notebook.imports.hyperlinks import hidden_address
from bot.notebook.imports.proposals import STATUS, OwnRow, Proposal, ProposedChange, Unclear
from bot.notebook.imports.typed_values import (
    is_same_number,
    is_same_text,
    likelier,
    readings,
    text_cell,
    without_filler,
)
from bot.notebook.statuses import ALL_RANKS, ResultStatus
from bot.notebook.stored import bare_cell, stored_cell, text_in
from bot.wording import counted, shorten
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import StoredCell
from storage.store import Store
from storage.tables import Task

STATUS_NOTE = Column(name="my status", field="my status", filling="never")
_NOTHING = Cell("", "")
_Sightings = list[tuple[Seen, Judged]]


def keys_in(sent: UploadedTable) -> dict[int, str]:
    """By row."""
    at = sent.key_column or 0
    return {number: row[at].text.lower() for number, row in sent.rows.items()}


class ExportComparison:
    def __init__(self, store: Store, lexicon: Lexicon, tasks: Sequence[Task], sent: UploadedTable) -> None:
        """Raises `Unclear`, as does `proposal`."""
        self._sent, self._lexicon = sent, lexicon
        agent_id, self._task_ids = tasks[0].agent_id, [task.id for task in tasks]
        keys = store.results.card_keys(agent_id, self._task_ids, ALL_RANKS)
        self._cards = [(card_of(each), each) for each in store.results.cards(agent_id, self._task_ids, keys)]
        keyed = keys_in(sent)
        # A card's key may be that of a sighting which only another task has judged.
        known = store.results.sightings(agent_id, set(keyed.values()))
        by_key = {card.key: (card, sightings) for card, sightings in self._cards}
        self._rows = {n: by_key.get(known[key].card_key) if key in known else None for n, key in keyed.items()}
        columns = [column for task in tasks for column in Brief.model_validate(task.brief).columns]
        self._headers = read_headers(sent, lay_out(columns, (card for card, _ in self._cards)), columns, lexicon)
        for at in (at for at, heading in self._headers.known.items() if not heading.shape.is_text):
            for row in sent.rows.values():
                row[at] = without_filler(row[at])
        self._ranks_had = [store.edits.ranks_had(task_id) for task_id in self._task_ids]
        self._first_export = store.edits.first_export(agent_id, self._task_ids) or 0
        self._statuses = {
            " ".join(plain_words(word)): ResultStatus(status)
            for status, words in lexicon.table("statuses").items()
            for word in (status, *words)
        }
        self._usual: dict[Heading, list[float]] = {}
        self._errors: list[int] = []

    def proposal(self, file: str) -> Proposal:
        self._check_links()
        changes: dict[tuple[str, str], tuple[int, ProposedChange]] = {}
        added: list[OwnRow] = []
        repeats = Counter(found[0].key for found in self._rows.values() if found)
        for number, row in self._sent.rows.items():
            found = self._rows[number]
            own = list(self._changes(number, row, *found)) if found else []
            # A copy of a row with another name or link is a new row.
            is_copy = found and repeats[found[0].key] > 1 and any(each.field in ("title", "link") for each in own)
            if found and is_copy:
                repeats[found[0].key] -= 1
            if not found or is_copy:
                added += filter(lambda each: each.cells, [self._own_row(number, row)])
                continue
            for change in own:
                first, earlier = changes.setdefault((change.key, change.field), (number, change))
                if earlier.cell.value != change.cell.value:
                    raise Unclear(
                        f"Rows {first} and {number} are the same row, but one says “{earlier.cell.value}” and the "
                        f"other “{change.cell.value}”. Delete one of them"
                    )
        proposal = Proposal(file=file, task_ids=self._task_ids, rows=added, columns=list(self._headers.new))
        proposal.changes = [change for _, change in changes.values()]
        fields = {each.field for each in proposal.changes} | {field for row in added for field in row.cells}
        proposal.columns += [STATUS_NOTE] * (STATUS_NOTE.field in fields and STATUS_NOTE not in proposal.columns)
        if missing := len(self._cards) - len(repeats):
            proposal.notes.append(f"{counted(missing, 'row')} of the task {_is(missing)} not in the file, and kept.")
        if errors := self._errors:
            cells = f"{counted(len(errors), 'cell')}, first in row {errors[0]}"
            proposal.notes.append(f"I passed over the errors such as #N/A in {cells}.")
        return proposal

    def _check_links(self) -> None:
        """Sorting some columns without the others would turn every cell into an edit."""
        at = next((at for at, heading in self._headers.known.items() if heading.field == "link"), None)
        owners = {link: card.key for card, _ in self._cards for link in card.links if link}
        for number, found in self._rows.items() if at is not None else ():
            link = self._sent.rows[number][at or 0].text
            if found and link in owners and link not in found[0].links:
                raise Unclear(
                    f"Row {number} has the key of one row and the link of another, as if only some columns were "
                    "sorted. Undo that, or sort all the columns together"
                )

    def _changes(self, number: int, row: Row, card: Card, sightings: _Sightings) -> Iterator[ProposedChange]:
        name = f" ({shorten(str(card.cells['title']['value']), 40)})" if "title" in card.cells else ""

        def change(field: str, header: str, old: str, cell: Cell, *, is_doubtful: bool = False) -> ProposedChange:
            shown = f"Row {number}{name}, {header}: {old} → {_shown(cell)}"
            return ProposedChange(key=sightings[0][0].key, field=field, cell=cell, shown=shown, is_doubtful=is_doubtful)

        by_field: defaultdict[str, list[tuple[int, Heading]]] = defaultdict(list)
        for at, heading in self._headers.known.items():
            by_field[heading.field].append((at, heading))
        has_aged = False
        for field, places in by_field.items():
            now = bare_cell(card.links[0]) if field == "link" else card.cells.get(field)
            differing = [(at, heading) for at, heading in places if not self._shows(row[at], heading, now)]
            # A field with several units has several columns, and a value typed in one of them counts.
            for at, heading in sorted(differing, key=lambda place: not row[place[0]].text)[:1]:
                if text_of(row[at]) and not row[at].text:
                    self._errors.append(number)
                elif row[at].text or (at not in self._headers.lenient and field != "link"):
                    is_doubtful = self._may_have_held(row[at], heading, card, sightings)
                    has_aged |= is_doubtful
                    old = _shown(Cell(now["value"], "", now.get("unit"), now.get("per"))) if now else "empty"
                    yield change(field, heading.header, old, self._cell(number, at, heading), is_doubtful=is_doubtful)
        for column, cells in self._headers.new.items():
            if number in cells:
                yield change(column.field, column.name, "empty", cells[number])
        typed = row[self._headers.status] if self._headers.status is not None else None
        status = typed and self._statuses.get(" ".join(plain_words(typed.text)))
        reason = row[self._headers.reason].text if self._headers.reason is not None else None
        if typed and typed.text and not status:
            if text_in(card.cells, STATUS_NOTE.field) != typed.text:
                yield change(STATUS_NOTE.field, STATUS_NOTE.name, "empty", Cell(typed.text, typed.text))
        elif typed and not typed.text and any("status" in (judged.edits or ()) for _, judged in sightings):
            yield change(STATUS, "status", card.status, _NOTHING, is_doubtful=reason not in (None, card.reason))
        elif status and status is not card.status:
            had = any(each.get(seen.key, 0) >> status.rank & 1 for each in self._ranks_had for seen, _ in sightings)
            had |= any(judged.rank == status.rank for _, judged in sightings)
            # The reason follows from the status, so with today's reason the file was made with today's status.
            is_current = reason is not None and is_same_text(GridEntry(reason), card.reason)
            is_own = reason and not had and _clauses(reason).isdisjoint(_clauses(card.reason)) and not has_aged
            cell = Cell(status.value, reason if is_own and reason and self._is_unique(reason) else "")
            yield change(STATUS, "status", card.status, cell, is_doubtful=had and not is_current)

    def _is_unique(self, reason: str) -> bool:
        """Whether a user wrote it, and not an earlier brief, whose wording the file's other rows would share."""
        return all(self._unedited_clauses[clause] == 0 for clause in _clauses(reason))

    @cached_property
    def _unedited_clauses(self) -> Counter[str]:
        """Of the reasons in the rows whose status is their card's."""
        status, reason = self._headers.status or 0, self._headers.reason or 0
        rows = ((self._sent.rows[number], found[0]) for number, found in self._rows.items() if found)
        return Counter(
            clause for row, card in rows if row[status].text == card.status for clause in _clauses(row[reason].text)
        )

    def _shows(self, typed: GridEntry, heading: Heading, cell: StoredCell | None) -> bool:
        shown = heading.value(cell) if cell else None
        if shown is None or shown == "":
            return not text_of(typed)
        if isinstance(shown, str):
            return is_same_text(typed, shown)
        numbers = (
            heading.value(stored_cell(_in(each, heading), "", 0)) for each in readings(typed, None, self._lexicon)
        )
        return any(isinstance(each, float) and is_same_number(typed, each, shown) for each in numbers)

    def _may_have_held(self, typed: GridEntry, heading: Heading, card: Card, sightings: _Sightings) -> bool:
        field = heading.field
        cells = [seen.cells[field] for seen, _ in sightings if field in seen.cells]
        cells += [cell for seen, _ in sightings if (cell := seen.origin.get("withdrawn", {}).get(field))]
        edited = edits_of(judged for _, judged in sightings).get("cells", {})
        cells += [edited[field]] if field in edited else []
        is_recent = any(cell["at"] > self._first_export for cell in cells)
        if not typed.text:
            return is_recent
        if any(self._shows(typed, heading, each) for cell in cells for each in (cell, *cell.get("was", ()))):
            return True
        if field == "link":
            return typed.text in card.links
        # A guess from the title leaves no trace when a better value replaces it.
        title = text_in(card.cells, "title") if is_recent and field != "title" else ""
        if heading.shape.is_text:
            return fold(typed.text) in fold(title)
        guesses = (bare_cell(each.value, each.unit) for each in find_quantities(title, self._lexicon))
        return any(self._shows(typed, heading, each) for each in guesses)

    def _cell(self, number: int, at: int, heading: Heading) -> Cell:
        typed = self._sent.rows[number][at]
        found = [] if heading.shape.is_text else readings(typed, None, self._lexicon)
        if len(found) > 1:
            if heading not in self._usual:
                values = (
                    heading.value(card.cells[heading.field]) for card, _ in self._cards if heading.field in card.cells
                )
                self._usual[heading] = [value for value in values if isinstance(value, int | float)]
            found = likelier(found, self._usual[heading]) if found[0].unit in (None, heading.shape.unit) else found
            found = readings(typed, self._sent.decimal_mark(at), self._lexicon) if len(found) > 1 else found
        if len(found) > 1:
            small, large = (f"{abs(float(each.value)):g}" for each in found)
            raise Unclear(
                f"In row {number}, “{typed.text}” under {heading.header} may be {small} or {large}. Write it with no "
                "thousands separator, and with other than three decimals"
            )
        if heading.field in ("link", "website") and (address := hidden_address(typed)):
            return Cell(address, text_of(typed))
        return _in(found[0], heading) if found else text_cell(typed)

    def _own_row(self, number: int, row: Row) -> OwnRow:
        cells = {each.field: self._cell(number, at, each) for at, each in self._headers.known.items() if row[at].text}
        cells |= {column.field: typed[number] for column, typed in self._headers.new.items() if number in typed}
        typed = row[self._headers.status].text if self._headers.status is not None else ""
        status = self._statuses.get(" ".join(plain_words(typed)))
        return OwnRow(
            cells=cells | ({STATUS_NOTE.field: Cell(typed, typed)} if typed and not status else {}), status=status or ""
        )


def _in(cell: Cell, heading: Heading) -> Cell:
    """A bare number is in its column's unit."""
    return replace(cell, unit=cell.unit or heading.shape.unit, per=cell.per or heading.shape.per)


def _shown(cell: Cell) -> str:
    if isinstance(cell.value, str):
        return shorten(cell.value, 60) or "empty"
    return format_quantity(cell.value, cell.unit, cell.per)


def _clauses(reason: str) -> set[str]:
    return set(re.sub(r"[\d.,]+", "", reason).split("; "))


def _is(count: int) -> str:
    return "is" if count == 1 else "are"
