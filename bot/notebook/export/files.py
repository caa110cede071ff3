"""Every card of some tasks, as a CSV file or a workbook. The Results sheet holds no times, so it is repeatable."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path

from bot.clock import local_time
from bot.criteria.layouts import Binding
from bot.language.brief import Brief
from bot.language.lexicon import fold
from bot.language.pages.fields import field_label
from bot.language.requests.description import describe_criterion
from bot.language.requests.parser import describe
from bot.notebook.cards import Card, read_cards
from bot.notebook.export.layout import Heading, lay_out
from bot.notebook.export.sheets import Sheet, Url, Value, write_csv, write_workbook
from bot.notebook.export.spool import Spool
from bot.notebook.progress import progress_of, tally
from bot.notebook.statuses import ALL_RANKS
from bot.notebook.stored import evidence_of, quoted_cell, with_others
from bot.settings import Settings
from storage.store import Store
from storage.tables import Task

FORMATS = ("xlsx", "csv")
_NAME_CHARS = 50
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class CardExport:
    """Made and used inside one read, so that all its sheets agree."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        agent_id: int,
        task_ids: Sequence[int],
        keys: Sequence[str] | None = None,
        view: str = "",
    ) -> None:
        """With `keys`, it holds only those cards, in that order. `view` says in words how they were chosen."""
        self._store, self._agent_id, self._task_ids, self._view = store, agent_id, task_ids, view
        self._tasks = [task for task in store.tasks.of_agent(agent_id) if task.id in task_ids]
        self._zone = store.agents.get(agent_id).timezone or settings.timezone
        self.keys = store.results.card_keys(agent_id, task_ids, ALL_RANKS) if keys is None else keys
        columns = [column for task in self._tasks for column in _brief(task).columns]
        self._spool = Spool()
        cards = self._spool.keeping(read_cards(store, agent_id, task_ids, self.keys))
        self._layout = lay_out(columns, cards, keeps_order=all(_brief(task).own_rows for task in self._tasks))

    @property
    def name(self) -> str:
        ending = "-view" if self._view else ""
        if len(self._tasks) != 1:
            return f"notebook{ending}"
        task, brief = self._tasks[0], _brief(self._tasks[0])
        words = re.findall("[a-z0-9]+", fold(f"task {task.id} {brief.subject} {brief.place or ''}"))
        return "-".join(words)[:_NAME_CHARS].rstrip("-") + ending

    def write(self, path: Path, keys: Sequence[str] | None = None) -> None:
        """The path's ending picks the format. With `keys`, only those cards are written."""
        keys = self.keys if keys is None else keys
        if path.suffix.lower() == ".csv":
            write_csv(path, self.results(keys))
        else:
            write_workbook(path, [self.results(keys), self._sources(), self._evidence(keys), self._about()])

    def _cards(self, keys: Sequence[str]) -> Iterator[Card]:
        return iter(self._spool) if keys == self.keys else read_cards(self._store, self._agent_id, self._task_ids, keys)

    def results(self, keys: Sequence[str]) -> Sheet:
        layout = self._layout
        headers = ["key", "status", *(heading.header for heading in layout.asked), "reason"]
        headers += ["tasks"] * (len(self._tasks) > 1)
        headers += [f"link {number}" for number in range(2, layout.most_links + 1)]
        headers += [heading.header for heading in layout.recorded] + ["other"] * layout.has_other
        return Sheet("Results", headers, map(self._result_row, self._cards(keys)))

    def _result_row(self, card: Card) -> list[Value]:
        layout = self._layout
        unshown = {field: cell for field, cell in card.cells.items() if field not in layout.copies}

        def value(heading: Heading) -> Value:
            if heading.field == "link":
                unshown.pop("link", None)
                return Url(card.links[0])
            shown = heading.value(unshown[heading.field]) if heading.field in unshown else None
            if (
                shown is not None
                and unshown.pop(heading.field).get("kind") == "date"
                and _WHOLE_DATE.fullmatch(str(shown))
            ):
                return date.fromisoformat(str(shown))
            return Url(shown) if isinstance(shown, str) and shown.startswith(("http://", "https://")) else shown

        row: list[Value] = [card.key, card.status.value, *map(value, layout.asked), card.reason]
        if len(self._tasks) > 1:
            row.append("; ".join(f"task {task_id}: {status}" for task_id, status in sorted(card.statuses.items())))
        row += [*map(Url, card.links[1:]), *[None] * (layout.most_links - len(card.links))]
        row += map(value, layout.recorded)
        if layout.has_other:
            row.append("; ".join(f"{field_label(field)}: {cell['text']}" for field, cell in sorted(unshown.items())))
        return row

    def _sources(self) -> Sheet:
        several = len(self._tasks) > 1
        headers = ["site", "status", "reason", "pages read", "items read", "total stated", "link", "read as"] + [
            "task"
        ] * several
        rows: list[list[Value]] = [
            [
                *(source.site, source.status, source.reason, source.pages_read, source.items_read),
                *(source.stated_total, Url(source.url), bindings.get(source.id), *[task.id] * several),
            ]
            for task in self._tasks
            for bindings in [self._bindings(task)]
            for source in self._store.sources.of_task(task.id)
        ]
        return Sheet("Sources", headers, rows)

    def _bindings(self, task: Task) -> dict[int, str]:
        """By source, which of its columns each of the brief's phrases was taken to mean."""
        names = {column.field: column.name for column in _brief(task).columns}
        phrases: defaultdict[int, dict[str, None]] = defaultdict(dict)
        for layout in self._store.layouts.of_task(task.id):
            binding = Binding.model_validate(layout.binding)
            targets = [(names[field], target) for field, target in binding.columns.items() if field in names]
            targets += [(name, target) for name, each in binding.tests.items() for target in each]
            phrases[layout.source_id] |= {
                f"{name}: {each.label}{' (in doubt)' if each.is_doubt else ''}": None for name, each in targets
            }
        return {source_id: "; ".join(each) for source_id, each in phrases.items()}

    def _evidence(self, keys: Sequence[str]) -> Sheet:
        names = {heading.field: heading.header for heading in reversed([*self._layout.asked, *self._layout.recorded])}
        wishes = {describe_criterion(each) for task in self._tasks for each in _brief(task).criteria}
        time_of = lru_cache(maxsize=4096)(self._time)
        rows: Iterator[list[Value]] = (
            [card.key, names.get(field) or field_label(field), evidence_of(cell), Url(cell["url"]), time_of(cell["at"])]
            for card in self._cards(keys)
            for field, shown in (
                *card.cells.items(),
                *((wish, quoted_cell(card.quotes[wish])) for wish in card.quotes if wish in wishes),
            )
            if field not in self._layout.copies
            for cell in with_others(shown)
        )
        return Sheet("Evidence", ["key", "column", "text on the page", "page", "read at"], rows)

    def _about(self) -> Sheet:
        made = local_time(self._store.now, self._zone)
        rows: list[Sequence[Value]] = [("View", self._view), ()] if self._view else []
        for task in self._tasks:
            progress = progress_of(self._store, task)
            rows += [("Task", f"{task.id}, {task.status}, pass {task.pass_number}"), ("Request", task.request)]
            rows += describe(_brief(task))
            rows += [("Sources read", tally(progress.sources)), ("Results", tally(progress.results))]
            rows += [("Stopped", task.stop_reason)] if task.stop_reason else []
            rows += [("Set at", self._time(task.created_at)), ()]
        rows += [("Exported at", made), ("Time zone", self._zone or made.tzname())]
        return Sheet("About", ["about", "text"], rows)

    def _time(self, at: float) -> Value:
        return local_time(at, self._zone)


def _brief(task: Task) -> Brief:
    return Brief.model_validate(task.brief)
