"""Which links and answers are PDF, CSV or XLSX."""

import re
from urllib.parse import unquote

PDF = "application/pdf"
CSV = "text/csv"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
DOCUMENT_TYPES = (PDF, CSV, XLSX)
PDF_PROSE = f"{PDF}; as=prose"  # asks for a PDF's paragraphs, and not its tables

_BY_ENDING = {"pdf": PDF, "csv": CSV, "tsv": CSV, "xlsx": XLSX}
_BY_NAME = {PDF: PDF, "application/x-pdf": PDF, XLSX: XLSX} | dict.fromkeys(
    (CSV, "application/csv", "text/x-csv", "text/comma-separated-values", "text/tab-separated-values"), CSV
)
# Servers call CSV and XLSX files alike by the name of Excel's old format.
_VAGUE = re.compile(r"|text/plain|\w+/(?:octet-stream|(?:x-|force-)?download|binary|unknown|zip|vnd\.ms-excel)")


def is_document_link(url: str) -> bool:
    return document_type("", url) is not None


def document_type(stated_type: str, url: str, file_name: str = "") -> str | None:
    """PDF, CSV or XLSX by the stated media type; where that is vague, by the ending of the name or the path."""
    if not _VAGUE.fullmatch(stated_type):
        return _BY_NAME.get(stated_type)
    path = re.split("[?#;]", url, maxsplit=1)[0].split("//", 1)[-1].partition("/")[2]
    endings = (name.rpartition(".")[2].lower() for name in (file_name, unquote(path)) if "." in name)
    return next((_BY_ENDING[ending] for ending in endings if ending in _BY_ENDING), None)
