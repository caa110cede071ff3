"""A report as the run of paragraphs that both formats print."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from bot.model.prompts.claims import CitedStatement
from bot.tasks.research.report import Report

_OWN_CITATION = re.compile(r"\[(\d[\d,–\s-]{0,12})\]")


class ParagraphKind(Enum):
    TITLE = auto()
    BYLINE = auto()
    NOTE = auto()
    HEADING = auto()
    SUBHEADING = auto()
    CLAIM = auto()
    EVIDENCE = auto()  # a quote under its claim
    PASSAGE = auto()  # a quote by itself
    BULLET = auto()
    SOURCE = auto()


@dataclass(frozen=True)
class Paragraph:
    kind: ParagraphKind
    text: str  # plain, whatever it looks like
    marks: Sequence[int] = ()  # the numbers of the sources that it cites, or a source's own
    url: str = ""
    dates: str = ""


def paragraphs_of(report: Report) -> Iterator[Paragraph]:
    yield Paragraph(ParagraphKind.TITLE, report.title)
    yield Paragraph(ParagraphKind.BYLINE, report.byline)
    yield Paragraph(ParagraphKind.NOTE, report.method)
    if report.in_short:
        yield Paragraph(ParagraphKind.HEADING, "In short")
        yield from (Paragraph(ParagraphKind.BULLET, point.text, report.marks(point)) for point in report.in_short)
    for section in report.sections:
        yield Paragraph(ParagraphKind.HEADING, section.title)
        for point in section.points:
            yield from _point(report, point)
    if report.sections:
        yield Paragraph(ParagraphKind.HEADING, "Disagreements")
    if report.sections and not report.disputes:
        yield Paragraph(ParagraphKind.CLAIM, "None was noticed, which does not show that the sources agree.")
    for number, (one, other) in enumerate(report.disputes, 1):
        yield Paragraph(ParagraphKind.SUBHEADING, f"{number}. These {'differ' if one.text else 'seem to differ'}")
        yield from (*_point(report, one), *_point(report, other))
    yield Paragraph(ParagraphKind.HEADING, "Gaps")
    yield from (Paragraph(ParagraphKind.BULLET, gap) for gap in report.gaps or ["None was noticed."])
    if report.references:
        yield Paragraph(ParagraphKind.HEADING, "Sources")
    for each in report.references.values():
        yield Paragraph(ParagraphKind.SOURCE, each.title, [each.number], each.url, each.dates)


def _point(report: Report, point: CitedStatement) -> Iterator[Paragraph]:
    if point.text:
        yield Paragraph(ParagraphKind.CLAIM, point.text, report.marks(point))
    for support in point.supports:
        number = report.references[support.article_id].number
        quote = _OWN_CITATION.sub(r"(its note \1)", support.quote)  # or it would pass for one of ours
        yield Paragraph(ParagraphKind.EVIDENCE if point.text else ParagraphKind.PASSAGE, f"“{quote}”", [number])
