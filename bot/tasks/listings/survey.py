"""What can be worked out from a page before the database is touched. Pure."""

from dataclasses import dataclass, field, replace

from bot.extraction.page import Page, Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import keyed
from bot.tasks import sources
from bot.tasks.judging import Judge
from bot.tasks.listings.frontier import PAGING, Role, Step
from bot.tasks.listings.link_policy import Explorer, listing_of
from bot.tasks.results import with_address
from bot.web.addresses import origin_of, site_of
from storage.tables import Source, Visit


@dataclass(frozen=True)
class Survey:
    page: Page
    suits: bool
    is_promising: bool  # it may hold what is sought, so reading it better is worth a model's call
    leads: list[Step] = field(default_factory=list)
    other_sites: list[str] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)  # those to keep, by their sightings' keys


def lacks_listing(source: Source) -> bool:
    """Whether a site's lists gave nothing, or far less than they say there is."""
    return not source.items_read or (source.stated_total or 0) > 2 * source.items_read


class Surveyor:
    def __init__(self, brief: Brief, lexicon: Lexicon, realm: str) -> None:
        self._brief, self._realm, self._judge = brief, realm, Judge(brief, lexicon)
        self._explorer = Explorer(brief, self._judge)
        self.address_score = self._explorer.address_score

    def wanted_fields(self, page: Page) -> list[str]:
        """A listing that is limited to the place need not give locations, unless they are a column."""
        is_column = any(column.field == "location" for column in self._brief.columns)
        is_settled = not is_column and self._judge.fit(listing_of(page)).place
        return [name for name in self._brief.needed_fields if not (name == "location" and is_settled)]

    def survey(self, source: Source, visit: Visit, page: Page) -> Survey:
        survey = self._assess(source, visit, page)
        if visit.sighting_key:
            survey.records[visit.sighting_key] = with_address(page.records[0])[1] if page.records else Record({})
        elif survey.suits:
            records = (with_address(record) for record in page.records if record.cells)
            survey.records.update(keyed(self._realm, site_of(page.url), records))
        return survey

    def _assess(self, source: Source, visit: Visit, page: Page) -> Survey:
        explorer, is_item = self._explorer, visit.role == Role.ITEM
        if visit.label:
            page = replace(page, heading=f"{visit.label} | {page.heading}")
        if page.obstacle:
            return Survey(page, suits=False, is_promising=False)
        if is_item or (visit.role in PAGING and source.items_read):
            # Past its last page a listing may show anything, and a sold item often leads back to a listing.
            suits = is_item or page.kind == "list"
            return Survey(page, suits, is_promising=suits)
        given = source.hops == sources.GIVEN and visit.role in (Role.ENTRY, Role.DOCUMENT)
        suits = explorer.suits(page, given=given)
        fit = self._judge.fit(listing_of(page))
        if visit.role in (Role.MAPPED, Role.DOCUMENT):
            return Survey(page, suits, is_promising=suits or fit.subject)
        leads = explorer.leads(page, visit.depth, suits=suits)
        has_better = any(step.role is Role.LEAD for step in leads)
        if suits and page.kind == "list":
            leads += explorer.first_page(page)
        may_leave = not self._brief.only_sources and source.hops < sources.MAX_HOPS
        others = explorer.other_sites(page, visit.depth, suits=suits) if may_leave else []
        on_topic = (given or fit.subject) and not others
        leads += explorer.documents(page, suits=suits, on_topic=on_topic)
        is_cut_off = suits and not page.next_url and (page.stated_total or 0) > 2 * len(page.records)
        if is_cut_off or (on_topic and not suits) or (suits and page.kind == "item"):
            leads.append(Step(f"{origin_of(page.url)}/sitemap.xml", Role.SITEMAP))
        is_way_through = bool(others) or (has_better and not page.next_url and not fit.subject)
        is_promising = suits or not (is_way_through or fit.boilerplate or explorer.is_off_subject(page))
        return Survey(page, suits, is_promising, leads, others)
