"""Tells what each page of a crawl is to a search for things: one's own site, a list, an article or none of these."""

from dataclasses import replace
from datetime import date
from functools import partial
from urllib.parse import unquote, urlsplit

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import VERIFIED_KIND
from bot.criteria.rows import Row, listing_of
from bot.extraction.page import Cell, Record
from bot.extraction.things.articles import entries_of, subject_of_news
from bot.extraction.things.domains import home_of, is_front_page
from bot.extraction.things.kinds import Sought
from bot.extraction.things.site import OwnSite
from bot.extraction.things.specs import SPECS
from bot.extraction.things.view import PageView
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.notebook.sightings import keyed
from bot.tasks.coverage import Coverage, Gap, shown_path
from bot.tasks.listings.frontier import Role
from bot.tasks.listings.page_loader import Load
from bot.tasks.listings.paging import Onward
from bot.tasks.listings.suitability import SEVERAL
from bot.tasks.listings.survey import OwnPages, Survey
from bot.tasks.things.entries import are_things, from_prose, specs_for, standardised, title_of, with_labelled
from bot.tasks.things.needs import Needs, asked_columns, tested_columns
from bot.tasks.things.own_sites import MAY_PASS, Dossier, read_on
from bot.tasks.tools import Tools
from bot.web.addresses import clean_url, site_of, url_key
from bot.web.fetcher import Failed, Fetched
from storage.tables import Source, Visit

OWN_SITE = "own site"  # the name of its layout
_WAYS_IN = (Role.ENTRY, Role.LEAD, Role.GUESS, Role.MAPPED)
_FEWEST_PHONES = 4  # so many entries with numbers of their own make a directory, whatever its heading


class CandidateFinder:
    def __init__(self, tools: Tools, brief: Brief, sought: Sought, realm: str, today: date) -> None:
        """Compiles the brief's words, so it is made off the event loop."""
        self._tools, self._brief, self._sought, self._realm = tools, brief, sought, realm
        self._lexicon: Lexicon = tools.lexicon
        tested = tested_columns(brief, sought, tools.lexicon)
        self._needs = Needs([*asked_columns(brief), *tested], tools.lexicon, brief.language)
        self._tested = [self._needs.key_of(column) for column in tested if not column.feature]
        self._specs = specs_for(self._needs, is_event=sought.is_event)
        self._evaluator = Evaluator(brief, tools.lexicon, today) if tested else None

    def skips(self, source: Source, visit: Visit) -> bool:
        """A thing's own site is read once, and by its own rules. Only a list on it is still of use."""
        if visit.role == Role.ITEM and site_of(visit.url) != source.site:
            return True
        is_known = url_key(home_of(visit.url)) in Coverage.of(source).own_sites
        return is_known and not self._sought.names_several(unquote(urlsplit(visit.url).path))

    async def inspect(
        self, source: Source, visit: Visit, fetched: Fetched, survey: Survey, load: Load
    ) -> Survey | Failed:
        off_loop = self._tools.off_loop
        if visit.role not in _WAYS_IN:
            return await off_loop(partial(self._with_records, survey, survey.records))
        page = await off_loop(partial(PageView, fetched.text, fetched.url, self._lexicon))
        if listed := await off_loop(partial(self._as_list, page, survey)):
            return listed
        home, front = home_of(page.url), page if is_front_page(page.url) else None
        is_new = url_key(home) not in Coverage.of(source).own_sites
        if front is None and is_new and visit.role == Role.ENTRY and await off_loop(partial(self._mentions_one, page)):
            answer = await load(home)
            if isinstance(answer, Failed) and answer.cause in MAY_PASS and not source.tries:
                return answer
            if isinstance(answer, Fetched) and site_of(answer.url) == site_of(home):
                front = await off_loop(partial(PageView, answer.text, answer.url, self._lexicon))
        front, spent = front if is_new else None, 1 + (front not in (page, None))
        found = await off_loop(partial(self._candidate, page, front, survey))
        if not found and front and visit.role == Role.ENTRY:
            found, spent = await self._by_about_page(front, load), spent + 1
        if found:
            dossier, kind = found
            await read_on(self._tools, dossier, load, partial(self._has_failed, kind), spent)
            if own := await off_loop(partial(self._as_own, dossier, kind, survey)):
                return own
        return await off_loop(partial(self._as_other, page, survey))

    def _as_list(self, page: PageView, survey: Survey) -> Survey | None:
        sought, listed = self._sought, survey.page
        records = [standardised(each, page.url, self._needs, self._lexicon) for each in listed.records]
        records = records if listed.kind == "list" else []
        is_plural = any(map(sought.names_several, (page.heading, page.document.title)))
        if is_plural and not (survey.suits and listed.next_url):
            passages = entries_of(page)
            entries = [from_prose(each, self._needs, is_event=sought.is_event) for each in passages]
            is_ranking = page.is_article or (page.cues.says("listing", page.heading) and not is_front_page(page.url))
            if entries and 2 * len(entries) > len(records) * survey.suits and (is_ranking or are_things(entries)):
                return self._with_entries(survey, with_labelled(entries, records, self._lexicon), page)
        if passage := subject_of_news(page, sought):
            record = from_prose(passage, self._needs, is_event=sought.is_event)
            if len(record.cells) > 1:
                return self._with_entries(survey, [record], page)
        phones = {each.cells["phone"].value for each in records if "phone" in each.cells}
        is_long = (
            listed.next_url or listed.stated_total or (len(records) >= SEVERAL and sought.names_several(page.heading))
        )
        if records and (len(phones) >= _FEWEST_PHONES or (is_plural and (is_long or are_things(records)))):
            is_missed = not survey.suits and is_plural and are_things(records)
            return (
                self._with_entries(survey, records, page) if is_missed else self._with_records(survey, survey.records)
            )
        return survey if survey.other_sites and is_plural and sought.names_several(page.heading) else None

    def _mentions_one(self, page: PageView) -> bool:
        """Whether its site's front page is worth a request."""
        texts = (page.document.title, *(line.text for line in page.lines))
        return self._sought.is_any_company or any(map(self._sought.word_in, texts))

    def _candidate(self, page: PageView, front: PageView | None, survey: Survey) -> tuple[Dossier, Cell | None] | None:
        """The site's owner, or else the one programme or event that this page is about. Each with its kind's word."""
        sought = self._sought
        if not sought.kinds and survey.suits and survey.page.kind == "list" and are_things(survey.page.records):
            return None
        if front and not (front.is_article and front is page and sought.names_several(front.heading)):
            site = OwnSite(front, self._specs, is_event=sought.is_event)
            name = str(site.name.value) if site.name else ""
            kind = sought.shown_by(front, name) if name and not sought.is_outsider(front, name) else None
            if kind or (name and not sought.is_outsider(front, name) and sought.may_be_shown_by(front)):
                return Dossier(site, self._needs), kind
        if word := sought.heads(page):
            title = Cell(page.heading, page.heading)
            site = OwnSite(page, self._specs, is_event=sought.is_event, name=title)
            return Dossier(site, self._needs), Cell(word, page.heading)
        return None

    async def _by_about_page(self, front: PageView, load: Load) -> tuple[Dossier, Cell | None] | None:
        """For a front page that is little more than a picture and a menu."""

        def begin() -> tuple[Dossier, str] | None:
            if not self._sought.may_tell_later(front) or self._sought.is_outsider(front, ""):
                return None
            dossier = Dossier(OwnSite(front, self._specs), self._needs)
            dossier.note_flags()
            return (dossier, url) if dossier.site.name and (url := dossier.site.about_page()) else None

        def judge(dossier: Dossier, fetched: Fetched) -> tuple[Dossier, Cell | None] | None:
            about = PageView(fetched.text, fetched.url, self._lexicon)
            dossier.site.read(about)
            kind = self._sought.shown_by(about, title_of(dossier.record()))
            return kind and (dossier, replace(kind, url=about.url))

        begun = await self._tools.off_loop(begin)
        fetched = await load(begun[1]) if begun else None
        return (
            await self._tools.off_loop(partial(judge, begun[0], fetched))
            if begun and isinstance(fetched, Fetched)
            else None
        )

    def _has_failed(self, kind: Cell | None, dossier: Dossier) -> bool:
        if self._evaluator is None:
            return False
        record = self._record(dossier, kind)
        if any(key in record.cells and dossier.site.lacks(key) for key in self._tested):
            return False  # a guess, which another page may overturn
        binding = self._evaluator.bind(self._evaluator.layout_of([record]))
        return self._evaluator.judge(Row(record, self._listing(dossier, kind)), binding).holds is False

    def _record(self, dossier: Dossier, kind: Cell | None) -> Record:
        record = dossier.record()
        verified = (
            {VERIFIED_KIND: replace(kind, label=self._brief.subject, url=kind.url or dossier.site.url)} if kind else {}
        )
        return Record(record.cells | verified, record.text, OWN_SITE)

    def _listing(self, dossier: Dossier, kind: Cell | None) -> str:
        """What the site says of itself. Its own word for its kind stands for all of the noun: "dental clinics"."""
        return " | ".join(filter(None, [self._sought.noun if kind else "", dossier.site.title]))

    def _as_own(self, dossier: Dossier, kind: Cell | None, survey: Survey) -> Survey | None:
        record, site = self._record(dossier, kind), dossier.site
        is_reachable = not {"phone", "address"}.isdisjoint(record.cells)
        if self._sought.names_several(title_of(record)) and not is_reachable:  # "Dentists Online" only lists them
            return None
        url = clean_url(site.url) or site.url
        looked_for = (
            () if dossier.is_cut_short or dossier.failure else tuple(map(self._needs.key_of, self._needs.columns))
        )
        own = OwnPages(url_key(home_of(url) if site.is_whole else url), tuple(dossier.urls), looked_for)
        words = f"A page below {shown_path(url)} could not be read: {dossier.failure.detail}" if dossier.failure else ""
        return Survey(
            replace(survey.page, url=site.url, kind="item", records=[record]),
            suits=True,
            is_promising=False,
            records=keyed(self._realm, site_of(url), [(url_key(url), record)]),
            gaps=[(Gap.FAILED_PAGE, words)] if words else [],
            listing=self._listing(dossier, kind),
            own=own,
        )

    def _as_other(self, page: PageView, survey: Survey) -> Survey:
        """Its records may still be things. They are not if they are another owner's dishes, rooms or staff."""
        sought, listed = self._sought, survey.page
        kept = self._with_records(survey, survey.records)
        if not sought.kinds:
            return kept
        if listed.kind == "list" and are_things(list(kept.records.values())):
            return kept
        is_profile = listed.kind == "item" and not (is_front_page(page.url) or page.is_article)
        if is_profile and any(sought.word_in(text) for text in (page.heading, page.document.title)):
            return kept
        if not (sought.has_editions and not sought.is_event) and sought.is_other_kind(page):
            return Survey(listed, suits=False, is_promising=False)
        return replace(survey, suits=False, records={}, onward=Onward() if survey.suits else survey.onward)

    def _with_records(self, survey: Survey, records: dict[str, Record]) -> Survey:
        url = survey.page.url
        kept = {key: standardised(each, url, self._needs, self._lexicon) for key, each in records.items()}
        listed, listing = survey.page, ""
        if listed.kind == "list" and (word := self._sought.listed_by(listed.heading or listed.title)):
            kind = {VERIFIED_KIND: Cell(word, listed.heading or listed.title, label=self._brief.subject)}
            kept = {
                key: each if self._sought.is_another(title_of(each)) else replace(each, cells=each.cells | kind)
                for key, each in kept.items()
            }
            listing = listing_of(replace(listed, title=f"{listed.title} | {self._sought.noun}"))
        # An entry's site is read for that entry, if it is needed.
        sites = {site_of(str(each.cells["website"].value)) for each in kept.values() if "website" in each.cells}
        return replace(
            survey,
            records=kept,
            listing=listing,
            other_sites=[each for each in survey.other_sites if site_of(each) not in sites],
        )

    def _with_entries(self, survey: Survey, records: list[Record], page: PageView) -> Survey:
        """They are known by name and town, so that a site's several articles on one thing add up."""

        def address(record: Record) -> str:
            link, town = record.cells.get("link"), record.cells.get(SPECS["town"].key)
            named = [*page.cues.name_words(title_of(record)), str(town.value) if town else ""]
            return (
                url_key(str(link.value)) if link and site_of(str(link.value)) == site_of(page.url) else " ".join(named)
            )

        named = keyed(self._realm, site_of(page.url), [(address(each), each) for each in records if title_of(each)])
        listed = replace(survey.page, kind="list", records=records, stated_total=None)
        return self._with_records(replace(survey, page=listed, suits=True, leads=[], gaps=[], probe_url=None), named)
