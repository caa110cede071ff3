"""Decides, from one page, whether its records belong to the task and where to go next. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urljoin, urlsplit

from bot.extraction.documents import is_document_link
from bot.extraction.page import Link, Page, Record
from bot.language.brief import Brief
from bot.language.lexicon import fold
from bot.tasks.judging import Fit, Judge
from bot.tasks.listings.frontier import Role, Step
from bot.web.addresses import listing_key, site_of

_MAX_DEPTH = 3
_LEADS_A_PAGE = 5
_GUESSES_A_PAGE = 4
_DOCUMENTS_A_PAGE = 10
_SITES_A_DIRECTORY = 500
_LISTING_CHARS = 300
_ON_EVERY_LIST = ("title", "link")


def listing_of(page: Page) -> str:
    """What a page says of itself."""
    return " | ".join(part for part in (page.heading, page.title, _path(page.url)) if part)[:_LISTING_CHARS]


def lacking(record: Record, brief: Brief) -> set[str]:
    """The needed fields that the item's own page might supply."""
    cells = record.cells
    return {name for name in brief.needed_fields if name != "link" and (name not in cells or cells[name].weak)}


@dataclass(frozen=True)
class Explorer:
    brief: Brief
    judge: Judge

    def suits(self, page: Page, *, given: bool) -> bool:
        """Whether a page's records are candidates, and not a menu, a blog, a directory or another trade's goods.

        A page that the user has `given` gets the benefit of the doubt.
        """
        facts = {name for name in self.brief.needed_fields if name not in _ON_EVERY_LIST}
        listing = listing_of(page)
        subjects = [self.judge.is_on_subject(record, listing) for record in page.records]
        stated = [len(facts - lacking(record, self.brief)) for record in page.records]
        if not page.records or (facts and not any(stated) and self._points_elsewhere(page)):
            return False
        if page.kind == "item":
            return (subjects[0] is True or given) and (stated[0] > 0 or not facts)
        fit = self.judge.fit(listing)
        if facts and not any(stated) and self._is_menu(page, subjects, fit):
            return False
        if any(subjects) or fit.subject or given:
            return any(stated) or fit.listing or given or not facts
        # No word says what these are, but they have the fields that were asked for.
        return any(
            subject is None and (2 * count > len(facts) or (count and self.judge.is_of_kind(record, listing)))
            for record, subject, count in zip(page.records, subjects, stated, strict=True)
        )

    def leads(self, page: Page, depth: int, *, suits: bool) -> list[Step]:
        """Pages of the same site that may hold a listing, or a better one than this."""
        if depth >= _MAX_DEPTH:
            return []
        links = self._own_links(page)
        if suits and page.kind == "list" and (page.next_url or _path(page.url).strip("/")):
            here = self.judge.fit(listing_of(page))
            # Only the link's words count here: the paths of a listing's filters all repeat its own.
            better = [link for link in links if self._narrows(self.judge.fit(link.text), here)]
            return [Step(link.url, Role.LEAD, depth + 1) for link in better[:_LEADS_A_PAGE]]
        fits = [(link, self.judge.fit(f"{link.text} {_path(link.url)}")) for link in links]
        if any(fit.subject and fit.place for _, fit in fits):
            fits = [(link, fit) for link, fit in fits if not fit.elsewhere]
        scored = sorted(((link, _score(fit)) for link, fit in fits if not fit.boilerplate), key=lambda pair: -pair[1])
        steps = [Step(link.url, Role.LEAD, depth + 1) for link, score in scored[:_LEADS_A_PAGE] if score > 0]
        if steps or depth > 0:
            return steps
        guesses = sorted((link for link, score in scored if score == 0), key=lambda link: not link.in_content)
        urls = [*(link.url for link in guesses[:_GUESSES_A_PAGE]), urljoin(page.url, "/")]
        return [Step(url, Role.GUESS, depth + 1) for url in urls]

    def documents(self, page: Page, *, suits: bool, on_topic: bool) -> list[Step]:
        """Linked files that name the subject, or that stand in for a listing on a page about it."""
        items = _record_links(page, with_facts=True) if suits else set()
        steps = []
        for link in page.links:
            if link.url not in items and is_document_link(link.url):
                fit = self.judge.fit(f"{link.text} {_path(link.url)}")
                stands_in = on_topic and link.in_content and (fit.listing or not suits)
                if (fit.subject or stands_in) and not (fit.elsewhere or fit.boilerplate):
                    label = f"{link.text} | {page.heading or page.title}"[:_LISTING_CHARS]
                    steps.append(Step(link.url, Role.DOCUMENT, label=label))
        return steps[:_DOCUMENTS_A_PAGE]

    def address_score(self, url: str) -> int:
        """How well a bare address fits the brief. Below zero, it is not worth a request."""
        fit = self.judge.fit(_path(url))
        return -1 if fit.boilerplate or fit.elsewhere else _score(fit)

    def is_off_subject(self, page: Page) -> bool:
        """Whether its records are known to be something else."""
        listing = listing_of(page)
        return bool(page.records) and all(self.judge.is_on_subject(each, listing) is False for each in page.records)

    def first_page(self, page: Page) -> list[Step]:
        """A search can land in the middle of a listing."""
        if not any(link.text.strip() == "1" for link in page.links):
            return []
        here = _path(page.url).strip("/").partition("/")[0]
        firsts = (link for link in self._own_links(page) if link.text.strip() == "1")
        return [Step(link.url, Role.NEXT) for link in firsts if _path(link.url).strip("/").startswith(here)][:1]

    def other_sites(self, page: Page, depth: int, *, suits: bool) -> list[str]:
        """The addresses that a directory points to."""
        site = site_of(page.url)
        taken = _record_links(page) if suits else set()
        content = [link for link in page.links if link.in_content or site_of(link.url).endswith(f".{site}")]
        outward = [link for link in content if link.url not in taken and site_of(link.url) != site]
        outward = [link for link in outward if not is_document_link(link.url)]
        is_directory = not suits and depth == 0 and 2 * len(outward) >= len(content)
        fits = ((link, self.judge.fit(f"{link.text} {_path(link.url)}")) for link in outward)
        chosen = [
            link.url
            for link, fit in fits
            if (fit.subject and not fit.elsewhere) or (is_directory and not fit.boilerplate)
        ]
        return chosen[:_SITES_A_DIRECTORY]

    def _is_menu(self, page: Page, subjects: list[bool | None], fit: Fit) -> bool:
        """Whether bare names are a site's sections. Items would have a pager, or be of one kind and not repeat it."""
        if page.next_url or not any(subjects) or all(map(_states_figures, page.records)):
            return False
        names = [str(record.cells["title"].value) for record in page.records if "title" in record.cells]
        sections = sum(self.judge.fit(name).listing or fold(self.brief.subject) in fold(name) for name in names)
        return 2 * sections > len(names) or (not fit.subject and not all(subjects))

    def _narrows(self, link: Fit, here: Fit) -> bool:
        if not link.subject or link.elsewhere or link.boilerplate:
            return False
        return link.place or not here.subject or (here.elsewhere and self.brief.place is None)

    def _own_links(self, page: Page) -> list[Link]:
        site = site_of(page.url)
        known = {page.url, page.next_url or page.url, *_record_links(page, with_facts=True)}
        had = set(map(listing_key, known))
        links = []
        for link in page.links:
            if (
                link.url not in known
                and site_of(link.url) == site
                and not is_document_link(link.url)
                and (key := listing_key(link.url)) not in had
            ):
                links.append(link)
                if link.text:  # a picture often links to a page before its words do
                    had.add(key)
        return links

    @staticmethod
    def _points_elsewhere(page: Page) -> bool:
        outward = [url for url in _record_links(page) if site_of(url) != site_of(page.url)]
        return 2 * len(outward) > len(page.records)


def _record_links(page: Page, *, with_facts: bool = False) -> set[str]:
    """With `with_facts`, not those of bare names, which may be the categories of a catalogue."""
    records: Sequence[Record] = page.records
    if with_facts:
        records = [record for record in records if _states_facts(record)]
    return {str(record.cells["link"].value) for record in records if "link" in record.cells}


def _states_facts(record: Record) -> bool:
    return any(name not in _ON_EVERY_LIST and not cell.weak for name, cell in record.cells.items())


def _states_figures(record: Record) -> bool:
    """A section may give one, its number of items."""
    return sum(not isinstance(cell.value, str) for cell in record.cells.values()) > 1


def _score(fit: Fit) -> int:
    return 4 * fit.subject + 2 * fit.place + fit.listing - 3 * fit.elsewhere


def _path(url: str) -> str:
    return unquote(urlsplit(url).path)
