"""Takes things from pages that are not their own: directories, "best ten" articles and news. Pure."""

from dataclasses import replace

from bot.criteria.layouts import VERIFIED_KIND
from bot.criteria.rows import listing_of
from bot.extraction.page import Cell, Record
from bot.extraction.things.articles import entries_of, is_ranking, subject_of_news
from bot.extraction.things.domains import is_front_page
from bot.extraction.things.kinds import SoughtKinds
from bot.extraction.things.view import PageView
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import keyed
from bot.tasks.listings.navigation.pagination import Continuation
from bot.tasks.listings.pages.survey import Survey
from bot.tasks.things.entries import are_things, from_prose, standardised, title_of, with_labelled
from bot.tasks.things.needs import ColumnNeeds
from bot.web.addresses import site_of, url_key

_FEWEST_PHONES = 4  # so many entries with numbers of their own make a directory, whatever its heading


class ListReader:
    """Each method amends the list reader's survey of a page."""

    def __init__(self, sought: SoughtKinds, needs: ColumnNeeds, realm: str, lexicon: Lexicon) -> None:
        self._sought, self._needs, self._realm, self._lexicon = sought, needs, realm, lexicon

    def as_list(self, page: PageView, survey: Survey) -> Survey | None:
        """None unless the page surely tells of others. A plumber's page is headed "Plumbers in York" too."""
        sought, listed = self._sought, survey.page
        records = [self._standardised(each, page.url) for each in listed.records if listed.kind == "list"]
        is_plural = any(map(sought.names_several, (page.heading, page.document.title)))
        is_paged = survey.suits and listed.next_url is not None
        entries = self._entries(page) if is_plural and not is_paged else []
        if entries and (not survey.suits or 2 * len(entries) > len(records)):
            return self._with_entries(survey, with_labelled(entries, records, self._lexicon), page)
        if news := self._news(page):
            return self._with_entries(survey, news, page)
        if is_plural and self._are_things(records):
            return self.standardised(survey) if survey.suits else self._with_entries(survey, records, page)
        phones = {each.cells["phone"].value for each in records if "phone" in each.cells}
        if survey.suits and (len(phones) >= _FEWEST_PHONES or (is_plural and is_paged and not is_front_page(page.url))):
            return self.standardised(survey)
        return None

    def as_other(self, page: PageView, survey: Survey) -> Survey:
        """For a page on no thing's own site. Its records may yet be things, or another owner's dishes or staff."""
        sought, listed, kept = self._sought, survey.page, self.standardised(survey)
        titles = (page.heading, page.document.title)
        if not sought.kinds:
            return kept
        if listed.kind == "list" and (
            self._are_things(list(kept.records.values())) or sought.names_several(page.heading)
        ):
            return kept
        is_profile = listed.kind == "item" and not (is_front_page(page.url) or page.is_article)
        if is_profile and any(map(sought.word_in, titles)):
            return kept
        # Anyone may give grants, but a hotel's site holds no list of dentists.
        if (sought.is_event or not sought.has_editions) and sought.is_other_kind(page):
            return Survey(listed, suits=False)
        return replace(survey, suits=False, records={}, onward=Continuation() if survey.suits else survey.onward)

    def standardised(self, survey: Survey) -> Survey:
        """With its records in a thing's terms. Under "Dentists near you", each is known to be a dental clinic."""
        listed, listing = survey.page, ""
        records = {key: self._standardised(each, listed.url) for key, each in survey.records.items()}
        heading = listed.heading or listed.title
        if listed.kind == "list" and self._sought.listed_by(heading):
            for key, each in records.items():
                if not self._sought.is_another(title_of(each)):
                    records[key] = replace(each, cells=each.cells | {VERIFIED_KIND: Cell(self._sought.noun, heading)})
            listing = listing_of(replace(listed, title=f"{listed.title} | {self._sought.noun}"))
        # An entry's site is read later, if the entry needs it.
        sites = {site_of(str(each.cells["website"].value)) for each in records.values() if "website" in each.cells}
        others = [url for url in survey.other_sites if site_of(url) not in sites]
        return replace(survey, records=records, listing=listing, other_sites=others)

    def _entries(self, page: PageView) -> list[Record]:
        passages = entries_of(page)
        entries = [from_prose(each, self._needs, is_event=self._sought.is_event) for each in passages]
        is_ranked = is_ranking(page, passages) and not (
            is_front_page(page.url) or page.cues.says("advice", page.heading)
        )
        return entries if is_ranked or self._are_things(entries) else []

    def _news(self, page: PageView) -> list[Record]:
        passage = subject_of_news(page, self._sought)
        records = [from_prose(passage, self._needs, is_event=self._sought.is_event)] if passage else []
        return [each for each in records if len(each.cells) > 1]

    def _are_things(self, records: list[Record]) -> bool:
        return are_things(records, are_dated=self._sought.has_editions)

    def _standardised(self, record: Record, url: str) -> Record:
        return standardised(record, url, self._needs, self._lexicon)

    def _with_entries(self, survey: Survey, records: list[Record], page: PageView) -> Survey:
        """Those with no page here are known by name and town, so that a site's articles on one thing add up."""

        def address(record: Record) -> str:
            link, town = record.cells.get("link"), record.cells.get("town")
            if link and site_of(str(link.value)) == site_of(page.url):
                return url_key(str(link.value))
            return " ".join([*page.cues.name_words(title_of(record)), str(town.value) if town else ""])

        named = keyed(self._realm, site_of(page.url), [(address(each), each) for each in records if title_of(each)])
        listed = replace(survey.page, kind="list", records=records, stated_total=None)
        return self.standardised(
            replace(survey, page=listed, suits=True, records=named, leads=[], gaps=[], probe_url=None)
        )
