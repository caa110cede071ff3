"""Decides which of a page's links to follow. Pure."""

import mimetypes
from functools import cached_property
from urllib.parse import urljoin

from bot.criteria.rows import listing_of
from bot.extraction.documents import is_document_link
from bot.extraction.page import Page, PageLink
from bot.language.brief import Brief
from bot.tasks.brief_fit import Fit
from bot.tasks.listings.frontier import PlannedVisit, VisitRole
from bot.tasks.listings.navigation.indexes import (
    IndexKind,
    IndexPart,
    is_beside,
    is_index,
    is_under,
    label_of,
    parts_in,
)
from bot.tasks.listings.navigation.relevance import Relevance, path_of
from bot.tasks.listings.records.suitability import LISTING_CHARS, link_of, states_facts
from bot.tasks.listings.trail import Trail, digest_of, parent_of
from bot.web.addresses import listing_key, site_of

MAX_DEPTH = 3  # on a site that the user did not name
_LEADS_A_PAGE, _SUBJECT_LEADS_A_PAGE = 5, 60
_GUESSES_A_PAGE, _GUESSES_IF_NAMED = 4, 30
_DOCUMENTS_A_PAGE = 10
_SITES_A_DIRECTORY = 500
_WALKS_A_PAGE = 500
_BEST_SCORE, _RANKS_A_LEVEL, _RANKS_A_QUERY, _RANKS_IF_BOILERPLATE = 10, 4, 20, 20
_PAGE_TYPES = (None, "text/html", "application/xhtml+xml")
_SCRIPT_ENDINGS = (".php", ".pl", ".cgi", ".py", ".org", ".com")


class LinkPolicy:
    """Of one page. `depth` is that of the pages that it leads to, and `items` are its records' links."""

    def __init__(self, page: Page, depth: int, brief: Brief, relevance: Relevance, items: set[str]) -> None:
        self._page, self._depth, self._brief, self._relevance = page, depth, brief, relevance
        self._site, self._items = site_of(page.url), items

    def leads(self) -> list[PlannedVisit]:
        """From a page that is not the list, those of its site that may be."""
        relevance = self._relevance
        fits = [(link, self._fit(link)) for link in self._own_links]
        if any(fit.subject and fit.place for _, fit in fits):
            fits = [(link, fit) for link, fit in fits if not fit.elsewhere]
        scored = [(link, fit, relevance.score(link)) for link, fit in fits if not fit.boilerplate]
        scored.sort(key=lambda entry: -entry[2])
        best = [link for link, _, score in scored[:_LEADS_A_PAGE] if score > 0]
        # A run of links that fit equally well divides the list between them.
        peers = [link for link, fit, score in scored[_LEADS_A_PAGE:] if fit.subject and score == scored[0][2]]
        return [self._lead(link) for link in best + peers[:_SUBJECT_LEADS_A_PAGE]]

    def narrower_lists(self) -> list[PlannedVisit]:
        """From a list, those that are limited to more of what was asked."""
        here = self._relevance.fit(listing_of(self._page))
        # Only the link's words count here: the paths of a listing's filters all repeat its own.
        better = [link for link in self._own_links if self._narrows(self._relevance.fit(link.text), here)]
        return [self._lead(link) for link in better[:_LEADS_A_PAGE]]

    def whole_lists(self) -> list[PlannedVisit]:
        """From a few featured items, the "View all"."""
        offers = (link for link in self._own_links if "all" in self._relevance.words.opens(link.text))
        return [self._lead(link) for link in offers if link.in_content][:_LEADS_A_PAGE]

    def guesses(self, *, is_named: bool) -> list[PlannedVisit]:
        """Links that don't fit and are not known to be something else. A named site's menu comes first."""
        links = [link for link in self._own_links if is_named or not self._fit(link).boilerplate]
        links = [link for link in links if not self._fit(link).elsewhere]
        links.sort(key=lambda link: link.in_content == is_named)
        chosen = links[: _GUESSES_IF_NAMED if is_named else _GUESSES_A_PAGE]
        steps = [
            PlannedVisit(link.url, VisitRole.GUESS, self._depth, rank=self._rank(link) * is_named) for link in chosen
        ]
        return [*steps, PlannedVisit(urljoin(self._page.url, "/"), VisitRole.GUESS, self._depth, rank=_BEST_SCORE * 2)]

    def walk(self) -> list[PlannedVisit]:
        """Every other page that it links to, the likeliest first."""
        links = [*self._own_links, *[PageLink(url, "", True) for url in [self._page.next_url] if url]]
        steps = (PlannedVisit(link.url, VisitRole.WALK, self._depth, rank=self._rank(link)) for link in links)
        return sorted(steps, key=lambda step: step.rank)[:_WALKS_A_PAGE]

    def peers(self, folder: str) -> list[PlannedVisit]:
        """The pages beside a list that has been found."""
        links = (link for link in self._own_links if folder and parent_of(link.url) == folder)
        fitting = (link for link in links if not ((fit := self._fit(link)).elsewhere or fit.boilerplate))
        return [PlannedVisit(link.url, VisitRole.GUESS, self._depth) for link in fitting][:_SUBJECT_LEADS_A_PAGE]

    def frames(self) -> list[PlannedVisit]:
        urls = (url for url in self._page.navigation.frames if site_of(url) == self._site)
        return [PlannedVisit(url, VisitRole.LEAD, self._depth, trail=Trail(is_promised=True)) for url in urls]

    def neighbours(self, *, is_vouched: bool, is_again: bool) -> list[PlannedVisit]:
        trail = Trail(is_vouched=is_vouched, is_again=is_again)
        return [
            PlannedVisit(url, VisitRole.CHAIN, self._depth, trail=trail) for url in self._page.navigation.neighbours
        ]

    @cached_property
    def parts(self) -> list[IndexPart]:
        items = {link_of(record) for record in self._page.records if states_facts(record)} & self._items
        links = [link for link in self._page.links if link.url not in items and self._is_own_page(link.url)]
        return parts_in(links, self._relevance.words)

    def divisions(self, *, anywhere: bool) -> list[IndexPart]:
        """Its letters and periods; unless `anywhere`, only those that divide its own list."""
        parts = (part for part in self.parts if part.sort in (IndexKind.LETTER, IndexKind.PERIOD))
        return [part for part in parts if anywhere or is_beside(part, self._page.url)]

    def groups(self) -> list[IndexPart]:
        return [part for part in self.parts if part.sort in (IndexKind.TAG, IndexKind.FILTER)]

    def index_entries(self) -> list[IndexPart]:
        """Of a page that is known to be an index: its tags, or else its records, or else the links below it."""
        page = self._page
        named = [(link_of(record), record.cells["title"].value) for record in page.records if "title" in record.cells]
        below = [(link.url, link.text) for link in self._own_links if link.in_content and is_under(link.url, page.url)]
        entries = [IndexPart(url, label_of(str(name)), IndexKind.TAG) for url, name in named or below if url]
        labels = {part.url: part for part in self.parts}
        entries = [labels.get(part.url, part) for part in entries if self._is_own_page(part.url)]
        return entries or [part for part in self.parts if part.sort is not IndexKind.FILTER]

    def indexes(self) -> list[str]:
        """Its links to "Tags", "Categories", "Archive" or "A–Z"."""
        return [link.url for link in self._own_links if is_index(link.url, self._relevance.words)][:_LEADS_A_PAGE]

    def documents(self, *, suits: bool, on_topic: bool) -> list[PlannedVisit]:
        """Linked files that name the subject, or that stand in for a listing on a page about it."""
        page, steps = self._page, []
        items = {link_of(record) for record in page.records if suits and states_facts(record)}
        for link in page.links:
            if link.url not in items and is_document_link(link.url):
                fit = self._fit(link)
                stands_in = on_topic and link.in_content and (fit.listing or not suits)
                if (fit.subject or stands_in) and not (fit.elsewhere or fit.boilerplate):
                    label = f"{link.text} | {page.heading or page.title}"[:LISTING_CHARS]
                    steps.append(PlannedVisit(link.url, VisitRole.DOCUMENT, label=label))
        return steps[:_DOCUMENTS_A_PAGE]

    def first_page(self) -> list[PlannedVisit]:
        """A search can land in the middle of a listing."""
        if not any(link.text.strip() == "1" for link in self._page.links):
            return []
        here = path_of(self._page.url).strip("/").partition("/")[0]
        firsts = (link for link in self._own_links if link.text.strip() == "1")
        return [
            PlannedVisit(link.url, VisitRole.NEXT) for link in firsts if path_of(link.url).strip("/").startswith(here)
        ][:1]

    def other_sites(self, *, suits: bool) -> list[str]:
        """The addresses that a directory points to."""
        page, site = self._page, self._site
        taken = {link_of(record) for record in page.records if suits}
        content = [link for link in page.links if link.in_content or site_of(link.url).endswith(f".{site}")]
        outward = [link for link in content if link.url not in taken and site_of(link.url) != site]
        outward = [link for link in outward if not is_document_link(link.url)]
        is_directory = not suits and self._depth == 1 and 2 * len(outward) >= len(content)
        fits = ((link, self._fit(link)) for link in outward)
        chosen = [
            link.url
            for link, fit in fits
            if (fit.subject and not fit.elsewhere) or (is_directory and not fit.boilerplate)
        ]
        return chosen[:_SITES_A_DIRECTORY]

    def _lead(self, link: PageLink) -> PlannedVisit:
        section = next((part.label for part in self.parts if part.url == link.url), "")
        unfiltered = digest_of(self._page) if section else ""
        trail = Trail(section=section, unfiltered=unfiltered, is_promised=self._relevance.names_subject(link))
        return PlannedVisit(link.url, VisitRole.LEAD, self._depth, trail=trail)

    def _rank(self, link: PageLink) -> int:
        rank = _BEST_SCORE - self._relevance.score(link) + _RANKS_A_LEVEL * self._depth
        return rank + _RANKS_A_QUERY * ("?" in link.url) + _RANKS_IF_BOILERPLATE * self._fit(link).boilerplate

    def _fit(self, link: PageLink) -> Fit:
        return self._relevance.fit(f"{link.text} {path_of(link.url)}")

    def _narrows(self, link: Fit, here: Fit) -> bool:
        if not link.subject or link.elsewhere or link.boilerplate:
            return False
        return link.place or not here.subject or (here.elsewhere and self._brief.place is None)

    def _is_own_page(self, url: str) -> bool:
        return site_of(url) == self._site and not is_document_link(url) and _may_be_page(url)

    @cached_property
    def _own_links(self) -> list[PageLink]:
        """But for its items, its next page and those that are off limits."""
        page = self._page
        known = {page.url, page.next_url or page.url, *self._items}
        had, score = set(map(listing_key, known)), self._relevance.score
        links: dict[str, PageLink] = {}
        for link in page.links:
            is_new = link.url not in known and self._is_own_page(link.url) and (key := listing_key(link.url)) not in had
            if is_new and not self._relevance.is_off_limits(link):
                # One page may be linked by a picture, from the menu and in a sentence.
                first = links.setdefault(key, link)
                if first is not link and (not first.text or score(link) > score(first)):
                    links[key] = link
        return list(links.values())


def address_score(url: str, relevance: Relevance) -> int:
    """How well a bare address fits the brief. Below zero, it is not worth a request."""
    fit = relevance.fit(path_of(url))
    return -1 if fit.boilerplate or fit.elsewhere else relevance.score(PageLink(url, "", True))


def _may_be_page(url: str) -> bool:
    name = url.partition("?")[0].rpartition("/")[2].lower()
    return "." not in name or name.endswith(_SCRIPT_ENDINGS) or mimetypes.guess_type(name)[0] in _PAGE_TYPES
