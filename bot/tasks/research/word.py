"""Writes a report as a Word document, in which each citation leads to its source. Slow to import."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from bot.tasks.research.layout import Paragraph, ParagraphKind

_DARK, _GREY, _BLUE = RGBColor(0x1F, 0x38, 0x64), RGBColor(0x55, 0x55, 0x55), RGBColor(0x1A, 0x5F, 0xB4)
_RULE_COLOUR = "B4C3DC"
_MINUS = re.compile(r"(?<= )-(?=\d)")  # at the end of a line, it would be lost from its number
_LONG_TITLE = 90  # characters
_TITLE_PROPERTY_CHARS = 255
# A style's name, its size, its space before and after in points, and its colour.
_STYLES = {
    ParagraphKind.TITLE: ("Title", 22, 0, 6, _DARK),
    ParagraphKind.BYLINE: ("Byline", 9, 0, 8, _GREY),
    ParagraphKind.NOTE: ("Note", 9.5, 0, 6, _GREY),
    ParagraphKind.HEADING: ("Heading 1", 14, 16, 4, _DARK),
    ParagraphKind.SUBHEADING: ("Heading 2", 11, 8, 3, _DARK),
    ParagraphKind.CLAIM: ("Body Text", 11, 7, 3, None),
    ParagraphKind.EVIDENCE: ("Evidence", 9.5, 0, 3, _GREY),
    ParagraphKind.PASSAGE: ("Passage", 10.5, 0, 7, None),
    ParagraphKind.BULLET: ("List Bullet", 10.5, 0, 3, None),
    ParagraphKind.SOURCE: ("Source", 9.5, 0, 4, None),
}


def write_word(path: Path, paragraphs: Sequence[Paragraph], made_at: float) -> None:
    document = _blank()
    properties, title = document.core_properties, paragraphs[0].text
    properties.title, properties.comments = title[:_TITLE_PROPERTY_CHARS], ""
    properties.author = properties.last_modified_by = "Spadework"
    properties.created = properties.modified = datetime.fromtimestamp(made_at, UTC)
    if len(title) > _LONG_TITLE:
        document.styles["Title"].font.size = Pt(16)
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], paragraphs[0]], strict=True):
        added = document.add_paragraph(style=_STYLES[paragraph.kind][0])
        (_add_source if paragraph.kind is ParagraphKind.SOURCE else _add_text)(added, paragraph)
        if following.kind is ParagraphKind.EVIDENCE:
            added.paragraph_format.keep_with_next = True
    document.save(str(path))


def _add_text(added: WordParagraph, paragraph: Paragraph) -> None:
    for place, piece in enumerate(_MINUS.split(paragraph.text + "\xa0" * bool(paragraph.marks))):
        if place:
            added.add_run()._r.append(_element("w:noBreakHyphen", {}))
        added.add_run(piece)
    for number in paragraph.marks:
        _add_link(added, f"[{number}]", {"w:anchor": f"source{number}"})


def _add_source(added: WordParagraph, source: Paragraph) -> None:
    number = str(source.marks[0])
    added._p.append(_element("w:bookmarkStart", {"w:id": number, "w:name": f"source{number}"}))
    added.add_run(f"[{number}]\t")
    added._p.append(_element("w:bookmarkEnd", {"w:id": number}))
    added.add_run(source.text).bold = True
    added.add_run().add_break()
    _add_link(added, source.url, {"r:id": added.part.relate_to(source.url, RELATIONSHIP_TYPE.HYPERLINK, True)})
    added.add_run(f"  {source.dates}").font.color.rgb = _GREY


def _add_link(added: WordParagraph, text: str, target: dict[str, str]) -> None:
    run, link = added.add_run(text), _element("w:hyperlink", target)
    run.font.color.rgb = _BLUE
    link.append(run._r)
    added._p.append(link)


def _blank() -> Document:
    document = docx.Document()
    section = document.sections[0]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2.3)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(page_number := _element("w:fldSimple", {"w:instr": "PAGE"}))
    page_number.append(footer.add_run("1")._r)
    styles = document.styles
    styles["Normal"].font.name = "Calibri"
    for kind, (name, size, before, after, colour) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style, form = styles[name], styles[name].paragraph_format
        if kind in (ParagraphKind.EVIDENCE, ParagraphKind.PASSAGE):
            _rule_at_the_left(style.element.get_or_add_pPr())
            form.left_indent, form.keep_together = Cm(0.5), True
        style.font.size, style.font.color.rgb = Pt(size), colour
        form.space_before, form.space_after, form.line_spacing = Pt(before), Pt(after), 1.08
    styles["Note"].font.italic = True
    source = styles["Source"].paragraph_format
    source.left_indent, source.first_line_indent, source.keep_together = Cm(1), Cm(-1), True
    return document


def _rule_at_the_left(properties: BaseOxmlElement) -> None:
    properties.append(borders := _element("w:pBdr", {}))
    borders.append(_element("w:left", {"w:val": "single", "w:sz": "12", "w:space": "8", "w:color": _RULE_COLOUR}))


def _element(tag: str, attributes: dict[str, str]) -> BaseOxmlElement:
    return OxmlElement(tag, {qn(name): value for name, value in attributes.items()})
