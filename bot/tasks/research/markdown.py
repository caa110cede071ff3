"""Writes a report as Markdown. No text, whatever it holds, becomes markup."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from bot.tasks.research.layout import Paragraph, ParagraphKind

_SIGNS = re.compile(r"[\\`*_\[\]<>#|~$&@{}]|(?<=\w):(?=//)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_OPENING_NUMBER = re.compile(r"^(\d+)([.)])")
_FORMS = {
    ParagraphKind.TITLE: "# {}",
    ParagraphKind.BYLINE: "{}",
    ParagraphKind.NOTE: "*{}*",
    ParagraphKind.HEADING: "## {}",
    ParagraphKind.SUBHEADING: "### {}",
    ParagraphKind.CLAIM: "{}",
    ParagraphKind.EVIDENCE: "> {}",
    ParagraphKind.PASSAGE: "> {}",
    ParagraphKind.BULLET: "- {}",
}


def write_markdown(path: Path, paragraphs: Iterable[Paragraph]) -> None:
    pieces, last = [], None
    for paragraph in paragraphs:
        is_in_list = paragraph.kind is last and last in (ParagraphKind.BULLET, ParagraphKind.SOURCE)
        pieces.append(("\n" if is_in_list else "\n\n") + _line(paragraph))
        last = paragraph.kind
    path.write_text("".join(pieces).lstrip() + "\n", encoding="utf-8", newline="\n")


def _line(paragraph: Paragraph) -> str:
    text = _OPENING_NUMBER.sub(r"\1\\\2", _SIGNS.sub(r"\\\g<0>", paragraph.text))
    if paragraph.kind is ParagraphKind.SOURCE:
        address = quote(paragraph.url, safe="%/:?=&#+,;@!$'()*~[]")
        return f"{paragraph.marks[0]}. **{text}** {paragraph.dates} <{address}>"
    marks = "".join(rf"\[{number}\]" for number in paragraph.marks)
    return _FORMS[paragraph.kind].format(f"{text} {marks}".strip())
