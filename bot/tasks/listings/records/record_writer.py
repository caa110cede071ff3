"""Stores and judges the records of one page."""

from collections.abc import Iterator
from dataclasses import replace

from bot.criteria.layouts import LINK
from bot.criteria.rows import listing_of
from bot.extraction.html.sections import self_descriptions
from bot.extraction.page import Page, Record
from bot.extraction.vocabulary import vocabulary_of
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.bindings import with_binding
from bot.notebook.sightings import SightingOrigin
from bot.notebook.statuses import ResultStatus
from bot.tasks.brief_fit import BriefMatcher
from bot.tasks.coverage import Coverage, update_coverage
from bot.tasks.listings.batch_writer import Commit
from bot.tasks.listings.frontier import PlannedVisit, VisitRole
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.results.assessment import Assessor, Ruling
from storage.queries.notebook.results import Judged, Seen
from storage.tables import Source

_UNSURE = ResultStatus.UNSURE.rank


class RecordWriter:
    def __init__(self, lexicon: Lexicon, brief: Brief) -> None:
        self._brief, self._lexicon = brief, lexicon
        self.judge = BriefMatcher(brief, lexicon)
        self._latest: tuple[Commit, Assessor] | None = None

    def keep(self, commit: Commit, source: Source, survey: Survey) -> tuple[list[Ruling], list[PlannedVisit]]:
        """Returns the rulings on the records that this round had not seen yet, and the items' pages worth opening."""
        page, task, notes, assessor = survey.page, commit.task, commit.notes, self._assessor(commit)
        reading = _reading(source, page, own_page=False)
        listing = survey.listing or (self._listing(source, page) if page.kind == "list" else "")
        layouts: dict[str, list[Record]] = {}
        for key, record in survey.records.items():
            earlier = notes.judgements.get(key)
            layouts.setdefault(earlier.layout if earlier else record.group, []).append(record)
        for name, records in layouts.items():
            assessor.note(source.id, name, records)
        new: list[Ruling] = []
        own_pages: list[PlannedVisit] = []
        for key, record in survey.records.items():
            seen, earlier = notes.add(reading, key, record), notes.judgements.get(key)
            is_met_again = earlier is not None and earlier.round == task.round
            edits, layout = (earlier.edits, earlier.layout) if earlier else (None, record.group)
            ruling = assessor.rule_on(seen, Judged(task.id, key, source.id, task.round, 0, "", listing, edits, layout))
            # A listing that is limited to what was asked can settle what a wider one left unsure, but not the reverse.
            if earlier and is_met_again and ruling.judged.rank >= _UNSURE and listing != earlier.listing:
                ruling = min(assessor.rule_on(seen, earlier), ruling, key=lambda each: each.judged.rank == _UNSURE)
            notes.judgements[key] = ruling.judged
            if not is_met_again:
                new.append(ruling)
                own_pages += self._own_page(seen) if earlier else ()
        return new, [*filter(None, (ruling.item_page for ruling in new)), *own_pages]

    def complete(self, commit: Commit, source: Source, key: str, survey: Survey) -> bool | None:
        """Add what an item's own page says. Returns whether that was of use, or None if a user deleted its card."""
        notes, record, assessor = commit.notes, survey.records[key], self._assessor(commit)
        if key not in notes.judgements:
            return None
        earlier, was_read = notes.judgements[key], notes.sightings[key].origin["own"]
        assessor.note(earlier.source_id, earlier.layout, [record], are_new=False)
        seen = notes.add(_reading(source, survey.page, own_page=True), key, record)
        ruling = assessor.rule_on(seen, earlier)
        notes.judgements[key] = judged = ruling.judged
        if was_read:  # in an earlier round; leaving off would keep the other items' old values
            return True
        shown = with_binding(seen.cells, judged.bound)
        gave = (
            shown[column.field]["url"] == survey.page.url for column in self._brief.columns if column.field in shown
        )
        return any(gave) or judged.untested != earlier.untested or (not ruling.lacking and bool(record.text))

    def _listing(self, source: Source, page: Page) -> str:
        """What a site says that it is on one list's page holds for those that are read later."""
        known = Coverage.of(source).self_description
        if said := next(self_descriptions(page.intro, vocabulary_of(self._lexicon)), None):
            update_coverage(source, self_description=known or " ".join(said))
        elif known:
            page = replace(page, intro=f"{known} {page.intro}")
        return listing_of(page)

    def _assessor(self, commit: Commit) -> Assessor:
        if self._latest is None or self._latest[0] is not commit:
            self._latest = commit, Assessor(commit.store, commit.task, self._lexicon)
        return self._latest[1]

    @staticmethod
    def _own_page(seen: Seen) -> Iterator[PlannedVisit]:
        """If it gave values in an earlier round, since the list can't show that these have changed."""
        link = seen.cells.get(LINK)
        if link and (seen.origin["own"] or any(cell["url"] != link["url"] for cell in seen.cells.values())):
            yield PlannedVisit(str(link["value"]), VisitRole.ITEM, sighting_key=seen.key)


def _reading(source: Source, page: Page, *, own_page: bool) -> SightingOrigin:
    return SightingOrigin(source.site, page.url, page.language or "", own_page)
