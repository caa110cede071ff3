"""Judges records against a brief, and says how well a link or a heading fits it. Pure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from bot.extraction.page import Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, plain_words
from bot.language.places import Area, Where
from bot.language.synonyms import rewording
from bot.language.terms import vocabulary_of
from bot.notebook.statuses import ResultStatus
from bot.tasks.measuring import measure
from bot.tasks.subjects import Finding, SubjectTest
from storage.tables import Json

_ADDRESS_FIELDS = ("location", "region", "country")
_ONLY_INSIDE = frozenset({Where.INSIDE})
_NO_OPINIONS: Mapping[str, Json] = {}
_QUOTED_CHARS = 60
_FAILURES = (False, ResultStatus.DOES_NOT_MATCH), (None, ResultStatus.UNSURE)


class Verdict(NamedTuple):
    status: ResultStatus
    reason: str
    on_subject: bool | None  # whatever its place and numbers; None if nothing tells


@dataclass(frozen=True, slots=True)
class Fit:
    subject: bool  # it names what is sought
    place: bool  # it names the place, or a part of it
    elsewhere: bool  # it names only other places
    listing: bool  # it promises a list: "All offers", or a section that holds what is sought
    boilerplate: bool  # "About us", "Privacy", "Sign in"


class Judge:
    def __init__(self, brief: Brief, lexicon: Lexicon) -> None:
        self._brief, self._lexicon = brief, lexicon
        self._vocabulary, self._link_words = vocabulary_of(lexicon), _link_words(lexicon)
        self._subject = SubjectTest(brief.subject, lexicon, rewording(brief))
        area = Area(brief.place, lexicon) if brief.place else None
        self._area = None if area is None or area.is_anywhere else area
        self._fit = lru_cache(maxsize=2048)(self._find_fit)

    def judge(self, record: Record, listing: str, opinions: Mapping[str, Json] = _NO_OPINIONS) -> Verdict:
        """`listing` is what the list page that showed the record says of itself. `opinions` are a model's."""
        brief = self._brief
        on_subject, findings = self._subject.findings(record, listing)
        numbers = [measure(each, record.cells.get(each.field), self._lexicon) for each in brief.ranges]
        # The place takes longest to judge, and can't save what has failed.
        if self._area and False not in [finding.holds for finding in (*findings, *numbers)]:
            findings.append(self._place(self._area, record, listing))
        findings += numbers
        if opinions:
            findings += [_opinion(wish, opinions[wish]) for wish in brief.conditions if wish in opinions]
        reasons: dict[bool | None, list[str]] = {}
        for holds, reason in findings:
            reasons.setdefault(holds, []).append(reason)
        for holds, status in _FAILURES:
            if holds in reasons:
                return Verdict(status, "; ".join(dict.fromkeys(filter(None, reasons[holds]))), on_subject)
        reason = "; ".join(filter(None, reasons[True])) or f"listed as {brief.subject}"
        if untested := brief.untested and ", ".join(wish for wish in brief.untested if wish not in opinions):
            reason += f"; not tested: {untested}"
        return Verdict(ResultStatus.MATCHES, reason, on_subject)

    def is_on_subject(self, record: Record, listing: str) -> bool | None:
        return self._subject.findings(record, listing)[0]

    def findings(
        self, record: Record, listing: str, opinions: Mapping[str, Json] = _NO_OPINIONS
    ) -> list[tuple[str, str | None, Finding]]:
        """Every point of the brief, even after one has failed: its kind, its field or wish, and what was found."""
        brief, on_subject = self._brief, self._subject.findings(record, listing)[1]
        points: list[tuple[str, str | None, Finding]] = [("subject", None, finding) for finding in on_subject]
        if self._area:
            points.append(("place", None, self._place(self._area, record, listing)))
        for each in brief.ranges:
            points.append(("number", each.field, measure(each, record.cells.get(each.field), self._lexicon)))
        for wish in brief.conditions:
            finding = _opinion(wish, opinions[wish]) if wish in opinions else Finding(None, f"not tested: {wish}")
            points.append(("condition", wish, finding))
        return points

    def is_of_kind(self, record: Record, listing: str) -> bool:
        """Whether it is a chair, say, even if nothing tells that it is an ergonomic one."""
        return self._subject.is_of_kind(record, listing)

    def fit(self, text: str) -> Fit:
        """For a link's words and path, or a page's title."""
        return self._fit(text)

    def _find_fit(self, text: str) -> Fit:
        marks = {meaning for meaning, _, _ in self._link_words.scan(plain_words(text))}
        subject = self._subject.is_named_in(text)
        places = self._area.of_prose(text) if self._area else frozenset()
        place = Where.INSIDE in places or bool(self._area and self._area.takes_remote and self._is_remote(text))
        return Fit(
            subject=subject,
            place=place,
            elsewhere=Where.OUTSIDE in places and not place,
            listing="listing" in marks or self._subject.is_wider(text),
            boilerplate="never" in marks or ("boilerplate" in marks and not subject),
        )

    def _is_remote(self, text: str) -> bool:
        return any(term.concept == "workplace.remote" for term in self._vocabulary.read(text).terms)

    def _place(self, area: Area, record: Record, listing: str) -> Finding:
        asked = self._brief.place or ""
        address = ", ".join([str(record.cells[name].value) for name in _ADDRESS_FIELDS if name in record.cells])
        title = str(record.cells["title"].value) if "title" in record.cells else ""
        quoted = address[:_QUOTED_CHARS]
        where = area.of_address(address)
        if where is Where.UNKNOWN and "country" in record.cells and area.is_abroad(str(record.cells["country"].value)):
            where = Where.OUTSIDE
        if where is Where.INSIDE:
            return Finding(True, f"in {asked}" if asked in address else f"{quoted} is in {asked}")
        if area.takes_remote and (remote := self._remote(area, address, [title, listing], record.text)):
            return remote
        listed = next(filter(None, map(area.of_prose, listing.split(" | "))), frozenset[Where]())
        if where is Where.OUTSIDE and not (listed == _ONLY_INSIDE and area.may_be_namesake(address)):
            return Finding(False, f"{quoted} is not in {asked}")
        titled = area.of_prose(title)
        if titled == _ONLY_INSIDE:
            return Finding(True, f"its title places it in {asked}")
        if titled == {Where.OUTSIDE} and not address:
            return Finding(False, f"its title names a place outside {asked}")
        if listed == _ONLY_INSIDE:
            return Finding(True, f"listed under {asked}")
        if self._is_remote(address):
            return Finding(None, f"it is remote, and doesn't name {asked}")
        return Finding(None, f"can't tell whether {quoted} is in {asked}" if address else "no location is given")

    def _remote(self, area: Area, address: str, headings: list[str], text: str) -> Finding | None:
        """None if the item's place has the last word."""
        if any(map(self._is_remote, (address, *headings))) or area.is_unbounded(address):
            return Finding(True, "remote")
        if self._is_remote(text):
            return Finding(None, "only its description mentions remote work")
        if area.is_remote_only and address:
            return Finding(False, f"it is in {address[:_QUOTED_CHARS]}, not remote")
        return None


@cache
def _link_words(lexicon: Lexicon) -> Phrases[str]:
    table = lexicon.table("link_words")
    return Phrases((plain_words(phrase), meaning) for meaning, phrases in table.items() for phrase in phrases)


def _opinion(condition: str, opinion: Json) -> Finding:
    if opinion["holds"] is None:
        return Finding(None, f"the page doesn't say: {condition}")
    return Finding(opinion["holds"], f"{condition}: {'yes' if opinion['holds'] else 'no'}, “{opinion['text']}”")
