"""Why a task has few matches or none, from its own counts, and what its user can do about it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.criteria.layouts import LINK, NOT_NUMBERS, TIMES, TITLE, Binding, ColumnProfile, Layout
from bot.criteria.numbers import NumberCheck
from bot.criteria.periods import PeriodCheck
from bot.criteria.places import ADDRESS_KEYS, PlaceCheck
from bot.criteria.ranking import OrderCheck
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import field_label
from bot.messages import Button
from bot.notebook.statuses import ResultStatus
from bot.tasks.results.assessment import MOST_POINTS, evaluator_of
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Task

_COLUMNS_NAMED, _COLUMNS_OFFERED, _CAUSES, _LAYOUTS_READ = 15, 3, 3, 50
_LABEL_CHARS = 40


class Remedy(NamedTuple):
    lines: list[str]
    buttons: list[Button]


class Diagnosis:
    def __init__(self, store: Store, task: Task, lexicon: Lexicon) -> None:
        self._store, self._task = store, task
        self._evaluator = evaluator_of(store, task, lexicon)
        self._points = self._evaluator.points[:MOST_POINTS]
        self._failed, self._untested, self._ranks = Counter[int](), Counter[int](), Counter[int]()
        self._never_tested = set(range(len(self._points)))
        for rank, failed, untested, count in store.results.point_counts(task.id):
            self._ranks[rank] += count
            for point in range(len(self._points)):
                has_failed, is_untested = failed >> point & 1, untested >> point & 1
                self._failed[point] += count * has_failed
                self._untested[point] += count * is_untested * (rank == ResultStatus.UNSURE.rank)
                if has_failed or not (is_untested or failed):
                    self._never_tested.discard(point)
        self._never_tested &= {point for point in self._untested if self._untested[point] and point}

    def untestable(self) -> Remedy:
        """The criteria that no row could be tested on, with the columns that might stand for them."""
        remedy = Remedy([], [])
        columns = self._columns() if self._never_tested else {}
        used = self._used_labels() if self._never_tested else set()
        for point in sorted(self._never_tested):
            name, phrase = self._points[point], self._evaluator.phrase_of(point)
            remedy.lines.append(f"I could not test “{name}” on any row, so none is a match.")
            fitting = [each for each, column in columns.items() if each not in used and self._may_answer(point, column)]
            for label in fitting[:_COLUMNS_OFFERED] if len(self._never_tested) == 1 else ():
                remedy.buttons.append(
                    Button(f"Use {label}", f"/criteria {self._task.id} {phrase} is the {label} column")
                )
            remedy.buttons.append(
                Button(shorten(f"Drop {name}", _LABEL_CHARS), f"/criteria {self._task.id} drop {name}")
            )
        if remedy.lines:
            phrase, name = self._evaluator.phrase_of(point), self._points[point]
            if labels := list(columns)[:_COLUMNS_NAMED]:
                remedy.lines.append(f"The pages have these columns: {', '.join(labels)}.")
                remedy.lines.append(
                    f"Say “{phrase} is the {fitting[0] if fitting else '…'} column” to use one, or “drop {name}”."
                )
            else:
                remedy.lines.append(f"Say “drop {name}” to go without it.")
        return remedy

    def doubts(self) -> list[str]:
        """The phrases that two columns fit equally well."""
        names = {column.field: column.name for column in self._evaluator.brief.columns}
        doubts: dict[str, str] = {}
        for stored in self._store.layouts.of_task(self._task.id, _LAYOUTS_READ):
            binding = Binding.model_validate(stored.binding)
            doubts |= {names.get(field, field): each.label for field, each in binding.columns.items() if each.is_doubt}
            for point, name in enumerate(self._points):
                targets = binding.tests.get(name, ()) if self._untested[point] else ()
                doubts |= {self._evaluator.phrase_of(point): each.label for each in targets if each.is_doubt}
        return [
            f"“{phrase}” could be {labels}. Say which, such as “{phrase} is the {labels.partition(' or ')[0]} column”."
            for phrase, labels in list(doubts.items())[:_CAUSES]
        ]

    def causes(self) -> Iterator[str]:
        """What ruled out the most rows, and what left the most unsure."""
        if not self._ranks:
            yield "No page that I could read had such a list. Try other words, or name a page that has one."
        if rejected := self._most(self._failed):
            yield f"Ruled out by {rejected}."
        if unsure := self._most(
            Counter({point: n for point, n in self._untested.items() if point not in self._never_tested})
        ):
            yield f"Unsure, since their pages don't tell: {unsure}."
        point, count = max(self._failed.items(), key=lambda pair: pair[1], default=(0, 0))
        if count and point:
            yield f"To get more, loosen or drop “{self._points[point]}”."
        elif count:
            yield "The lists held other things. Try other words for what you seek, or name a site that has it."

    def _most(self, counts: Counter[int]) -> str:
        return "; ".join(
            f"“{self._points[point]}”, {counted(n, 'row')}" for point, n in counts.most_common(_CAUSES) if n
        )

    def _columns(self) -> dict[str, ColumnProfile]:
        """By label, the fullest first."""
        found: dict[str, ColumnProfile] = {}
        for stored in self._store.layouts.of_task(self._task.id, _LAYOUTS_READ):
            layout = Layout.model_validate(stored.columns)
            for key, column in layout.columns.items():
                if key not in (TITLE, LINK, "image") or column.label:
                    found.setdefault(shorten(layout.name_of(key), _LABEL_CHARS), column)
        return dict(sorted(found.items(), key=lambda pair: (not pair[1].label, -pair[1].rows)))

    def _used_labels(self) -> set[str]:
        """The columns that answer another criterion, or say where a row is, and so mean something else."""
        checks = [(point, check) for point in range(len(self._points)) for check in self._evaluator.checks_of(point)]
        names = {check.name for point, check in checks if point not in self._never_tested}
        is_of_place = any(isinstance(check, PlaceCheck) for point, check in checks if point in self._never_tested)
        used = set() if is_of_place else set(map(field_label, ADDRESS_KEYS))
        for stored in self._store.layouts.of_task(self._task.id, _LAYOUTS_READ):
            tests = Binding.model_validate(stored.binding).tests
            used.update(shorten(each.label, _LABEL_CHARS) for name in names for each in tests.get(name, ()))
        return used

    def _may_answer(self, point: int, column: ColumnProfile) -> bool:
        checks = self._evaluator.checks_of(point)
        if any(isinstance(check, PeriodCheck) for check in checks):
            return column.type in TIMES
        if any(isinstance(check, NumberCheck | OrderCheck) for check in checks):
            return column.type not in NOT_NUMBERS
        return column.type == "flag" or (column.type in ("text", "list") and column.is_category)
