"""Decides whether a page's records are kept now, kept only if nothing better turns up, or left. Pure."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.extraction.html.pager import page_number
from bot.extraction.page import Page
from bot.language.pages.navigation import NavigationWords
from bot.tasks.coverage import Coverage
from bot.tasks.listings.frontier import PUT_OFF, TRIED, VisitRole
from bot.tasks.listings.navigation.indexes import is_home, is_index, is_tag_page, is_under
from bot.tasks.listings.records.suitability import FEW, SEVERAL, Appraisal, link_of
from bot.tasks.listings.trail import Trail, are_akin, shape_of
from bot.web.addresses import origin_of, site_of
from storage.tables import Visit


@dataclass(frozen=True)
class Approach:
    """How a page was reached."""

    visit: Visit
    trail: Trail
    coverage: Coverage
    is_named: bool  # the user named its site
    may_leave: bool  # for other sites

    @property
    def is_given(self) -> bool:
        """Whether the user named it, or what it is a part of."""
        return self.trail.is_vouched or (
            self.is_named and self.visit.role in (VisitRole.ENTRY, VisitRole.DOCUMENT, *PUT_OFF)
        )


class Admission(Enum):
    KEEP = auto()
    CANDIDATE = auto()  # once the site's menu has been read, if it is the best
    RESERVE = auto()  # if the whole site has nothing else
    LEAVE = auto()


class Probed(Enum):
    """What a list's entries lead to."""

    LISTS = auto()
    ITEMS = auto()  # that state what was asked


def admission_of(page: Page, approach: Approach, appraisal: Appraisal, words: NavigationWords) -> Admission:
    role, trail = approach.visit.role, approach.trail
    is_open = (
        approach.is_named
        and page.kind == "list"
        and role not in (*PUT_OFF, VisitRole.DOCUMENT, VisitRole.SECTION, VisitRole.FORM)
    )
    if is_open:
        return (
            _of_entry(page, approach, appraisal, words)
            if role == VisitRole.ENTRY
            else _of_find(page, approach, appraisal)
        )
    if role == VisitRole.SECTION and trail.shape:
        suits = trail.is_shape_of(page) and page.kind == "list"
    elif page.kind == "item" and approach.is_named and role in (VisitRole.ENTRY, VisitRole.LEAD, *TRIED):
        return _of_item(page, approach, appraisal)
    else:
        is_part = approach.is_named and trail.is_promised and role in (VisitRole.SECTION, VisitRole.FORM)
        suits = appraisal.suits(given=approach.is_given or is_part)
    return Admission.KEEP if suits else Admission.LEAVE


def _of_entry(page: Page, approach: Approach, appraisal: Appraisal, words: NavigationWords) -> Admission:
    """The list on a page that the user named. A home page's is often news, or a few featured items."""
    count = len(page.records)
    if not appraisal.suits(given=True) or (approach.may_leave and appraisal.is_directory):
        return Admission.LEAVE
    if not is_home(page.url):
        is_solid = appraisal.is_rich or appraisal.is_long or count >= SEVERAL
        return Admission.KEEP if is_solid and not appraisal.better_in_menu else Admission.CANDIDATE
    # Rows with no links could not be told from the same rows in the whole list.
    has_whole = any(link.in_content and "all" in words.opens(link.text) for link in page.links)
    is_sample = has_whole and not any(map(link_of, page.records))
    is_plain = (appraisal.has_most_facts and count >= FEW) or (appraisal.names_subject and count >= SEVERAL)
    if appraisal.is_long or (is_plain and not is_sample):
        return Admission.KEEP
    is_solid = count >= SEVERAL or appraisal.has_most_facts or (count >= FEW and appraisal.is_rich)
    return Admission.CANDIDATE if is_solid else Admission.RESERVE


def _of_find(page: Page, approach: Approach, appraisal: Appraisal) -> Admission:
    """A list that was met on a named site."""
    coverage, is_promised = approach.coverage, approach.trail.is_promised
    if appraisal.is_off_subject or not appraisal.suits(given=True):
        return Admission.LEAVE
    if coverage.is_enumerated and not any(map(link_of, page.records)):
        return Admission.LEAVE  # its items are read from their own pages, and it would add each a second time
    is_telling = appraisal.has_most_facts or appraisal.is_long
    if (appraisal.names_subject and (appraisal.has_facts or len(page.records) >= SEVERAL)) or (
        is_telling and (is_promised or appraisal.names_subject)
    ):
        return Admission.KEEP
    if not (appraisal.is_plausible or (len(page.records) >= FEW and (is_promised or appraisal.fit.subject))):
        return Admission.LEAVE
    if coverage.is_by_name and not (appraisal.fit.subject or appraisal.is_more_of_the_same):
        return Admission.LEAVE
    if coverage.has_list:
        is_solid = appraisal.has_facts or len(page.records) >= SEVERAL or not appraisal.may_be_index
        return Admission.KEEP if is_solid and are_akin(shape_of(page), coverage.shape) else Admission.LEAVE
    return Admission.CANDIDATE


def _of_item(page: Page, approach: Approach, appraisal: Appraisal) -> Admission:
    """On a named site. Almost any page can be read as one thing, and the site's name says nothing about which."""
    if approach.visit.role != VisitRole.ENTRY:
        is_sought = appraisal.has_most_facts and appraisal.suits(given=False)
        is_sought |= appraisal.names_subject and appraisal.has_facts and not _is_folder(page)
        # Where there is a list, it says which items there are. A sitemap is read only if it falls short.
        is_listed = approach.coverage.has_list and approach.visit.role != VisitRole.MAPPED
        return Admission.KEEP if is_sought and not is_listed else Admission.LEAVE
    if not (appraisal.suits(given=True) and (appraisal.has_facts or page.navigation.neighbours)):
        return Admission.LEAVE
    is_sure = page.navigation.neighbours or (appraisal.has_most_facts and not _is_folder(page))
    return Admission.KEEP if is_sure else Admission.LEAVE if is_home(page.url) else Admission.RESERVE


def _is_folder(page: Page) -> bool:
    """Whether its content leads to many pages below it."""
    below = {link.url for link in page.links if link.in_content and is_under(link.url, page.url)}
    return len(below) >= (FEW if is_home(page.url) else SEVERAL)


def is_plainly_index(page: Page, approach: Approach, appraisal: Appraisal, words: NavigationWords) -> bool:
    """An "archive" may as well list the items themselves."""
    is_called_so = approach.is_named and not approach.coverage.has_list and is_index(page.url, words)
    if not (approach.trail.is_index or is_called_so) or appraisal.shows_items:
        return False
    return not page.records or is_tag_page(link_of(page.records[0]) or "", words) or appraisal.may_be_index


def is_worth_probing(page: Page, approach: Approach, appraisal: Appraisal) -> bool:
    """Whether one of its entries should be opened, to see if they are categories."""
    role, trail = approach.visit.role, approach.trail
    if (
        not approach.is_named
        or trail.shape
        or role not in (VisitRole.ENTRY, VisitRole.LEAD, VisitRole.GUESS, VisitRole.SECTION)
    ):
        return False
    is_hopeful = approach.is_given or trail.is_promised or appraisal.fit.subject or appraisal.fit.listing
    return is_hopeful and appraisal.may_be_index and not _has_siblings_only(page)


def may_hide_its_facts(
    page: Page, approach: Approach, appraisal: Appraisal, admission: Admission, words: NavigationWords
) -> bool:
    """Whether a named site's list was passed over although its items' own pages could show it to be the one."""
    is_open = approach.is_named and not approach.coverage.has_list and approach.visit.role in (VisitRole.LEAD, *TRIED)
    if not is_open or admission is not Admission.LEAVE or page.kind != "list" or len(page.records) < FEW:
        return False
    is_linked = all(site_of(link_of(record) or "") == site_of(page.url) for record in page.records)
    return is_linked and not (appraisal.is_off_subject or is_tag_page(page.url, words) or page_number(page.url) > 1)


def _has_siblings_only(page: Page) -> bool:
    """Whether its links lead to pages in its own folder, as an encyclopaedia's do. Categories lie deeper, or apart."""
    folder = page.url.rpartition("/")[0]
    is_leaf = folder != origin_of(page.url) and not is_under(f"{folder}/", page.url)
    return is_leaf and all((link_of(record) or "").rpartition("/")[0] == folder for record in page.records)
