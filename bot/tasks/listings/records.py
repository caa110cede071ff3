"""Stores and judges the records of one page."""

from collections.abc import Iterator

from bot.extraction.page import Page
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import Reading
from bot.notebook.statuses import ResultStatus
from bot.notebook.stored import record_of
from bot.tasks.judging import Judge
from bot.tasks.listings.batch_writer import Commit
from bot.tasks.listings.frontier import Role, Step
from bot.tasks.listings.link_policy import lacking, listing_of
from bot.tasks.listings.survey import Survey
from bot.tasks.results import Ruling, rule_on
from storage.results import Judged, Seen
from storage.tables import Source

_UNSURE = ResultStatus.UNSURE.rank


class RecordKeeper:
    def __init__(self, lexicon: Lexicon, brief: Brief) -> None:
        self._brief = brief
        self.judge = Judge(brief, lexicon)

    def keep(self, commit: Commit, source: Source, survey: Survey) -> tuple[list[Ruling], list[Step]]:
        """Returns the rulings on the records that this round had not seen yet, and the items' pages worth opening."""
        page, task, notes = survey.page, commit.task, commit.notes
        reading = _reading(source, page, own_page=False)
        listing = listing_of(page) if page.kind == "list" else ""
        new, again = [], []
        for key, record in survey.records.items():
            seen, earlier = notes.add(reading, key, record), notes.judgements.get(key)
            draft = Judged(task.id, key, source.id, task.round, 0, "", listing, earlier.edits if earlier else None)
            ruling = rule_on(self.judge, self._brief, seen, draft)
            notes.judgements[key] = ruling.judged
            # A listing that is limited to what was asked can settle what a wider one left unsure, but not the reverse.
            if earlier and earlier.round == task.round and ruling.judged.rank == _UNSURE:
                notes.judgements[key] = earlier
            if not earlier or earlier.round != task.round:
                new.append(ruling)
                again += [seen] if earlier else []
        return new, [*filter(None, (ruling.item_page for ruling in new)), *self._own_pages(again)]

    def complete(self, commit: Commit, source: Source, key: str, survey: Survey) -> bool | None:
        """Add what an item's own page says. Returns whether that was of use, or None if a user deleted its card."""
        notes, record = commit.notes, survey.records[key]
        if key not in notes.judgements:
            return None
        missing = lacking(record_of(notes.sightings[key]), self._brief)
        seen = notes.add(_reading(source, survey.page, own_page=True), key, record)
        notes.judgements[key] = rule_on(self.judge, self._brief, seen, notes.judgements[key]).judged
        # A page that was opened for its words alone has done its job if it has any.
        return bool(missing - lacking(record, self._brief) if missing else record.text)

    def _own_pages(self, sightings: list[Seen]) -> Iterator[Step]:
        """Those that gave needed values in an earlier round. Their list can't show that these have changed."""
        for seen in sightings:
            link, needed = seen.cells.get("link"), self._brief.needed_fields
            if link and any(seen.cells[name]["url"] != link["url"] for name in needed if name in seen.cells):
                yield Step(link["value"], Role.ITEM, sighting_key=seen.key)


def _reading(source: Source, page: Page, *, own_page: bool) -> Reading:
    return Reading(source.site, page.url, page.language or "", own_page)
