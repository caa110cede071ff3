"""Types a value by its form alone: a flag, a date, a number, a link, an e-mail address, a phone number or a list."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from bot.extraction.fields.excerpts import Excerpt
from bot.extraction.page import Cell
from bot.extraction.scene import Scene, host_of
from bot.language.pages.dates import find_dates, parse_date
from bot.language.quantities.amounts import Quantity
from bot.language.quantities.units import tidy

EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_SPELLED_AT, _SPELLED_DOT = re.compile(r" ?[(\[{]at[)\]}] ?"), re.compile(r" ?[(\[{]dot[)\]}] ?")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[a-zA-Z]{2,}(?:/\S*)?")
PHONE = re.compile(
    r"\+\d[\d ()./-]{7,20}\d|\(\d{2,5}\) ?\d{3,4}[ .-]\d{3,4}|\d{3}([.-])\d{3}\1\d{4}"
    r"|0\d{1,4}(?: \d{2,6}){2,4}|0\d{2,4} \d{6,8}"
)
TICKS, CROSSES = frozenset("✓✔✅☑√🗸"), frozenset("✗✘❌✕✖☒×🗙")
_REMARK = re.compile(r" ?[(,;:]| [-–—] ")
_ASIDES = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_CODE = re.compile(r"0\d+(?![.,]\d)|\d{12}")
_DIGIT = re.compile(r"\d")
_THREE_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![\d.,])")
_HOURS_AND_MINUTES = re.compile(r"(\d\d?) ?(?:h[a-z]{0,5}|std)\.?,? ?(\d\d?) ?m[a-z]{0,6}\.?", re.IGNORECASE)
_ELAPSED = re.compile(r"(?:(\d\d?):)?(\d{1,3}):([0-5]\d)")
_RANGE_MARK = re.compile(r" ?(?:[-–—−~]|[^\W\d]{1,3}) ?")
# After a number: a sign, an open end ("1990–present"), or a word or two for what is counted.
_COUNTED = re.compile(r"[%+°?. ]*(?:[-–—] ?[^\W\d]*|°[CF]|(?<= )[a-zà-ÿ/][^\s\d]*(?: [a-zà-ÿ][^\s\d]*)?)?")
_ITEM_BREAK = re.compile(r"(?:[,;] | [/|·•] )(?![^()]*\))")
_EDGES = " :|·•,;"
_LONGEST_ITEM, _MOST_ITEM_WORDS = 120, 5
_LONGEST_SCANNED, _MOST_NUMBER_WORDS = 200, 8


class Hints(NamedTuple):
    """What a value's label, column or page says of how to read it."""

    unit: str | None = None
    per: str | None = None
    scale: float = 1  # "in millions"
    day_first: bool = True
    year: int | None = None  # of a date that gives none
    has_decimal_point: bool = False  # "1.250" is no thousand


NO_HINTS = Hints()


def typed(scene: Scene, excerpt: Excerpt, hints: Hints = NO_HINTS) -> Cell | None:
    """None if it says nothing, as a dash or "N/A" does."""
    text = excerpt.text.strip(_EDGES)
    if flag := as_flag(scene, excerpt):
        return flag
    if not any(map(str.isalnum, text)) and "$" not in text and "€" not in text:
        return address_cell(*excerpt.links[0]) if excerpt.links else None
    if "nothing" in scene.vocabulary.says(text) and not (len(text) == 2 and text.istitle()):  # "Na" is not "NA"
        return None
    cell = _as_contact(excerpt, text)
    if cell is None and (excerpt.stamp or _DIGIT.search(text, 0, 30)):
        cell = as_date(scene, excerpt, hints) or as_duration(text) or as_number(scene, excerpt, hints)
    return linked(cell or as_words(excerpt), excerpt)


def linked(cell: Cell, excerpt: Excerpt) -> Cell:
    if excerpt.links and cell.link is None:
        cell.link = next((url for _, url in excerpt.links if url.startswith("http")), None)
    return cell


def as_flag(scene: Scene, excerpt: Excerpt) -> Cell | None:
    """Also with a remark: "Yes (since 2019)"."""
    if not excerpt.lines:
        return None if excerpt.tick is None else flag_cell("✓" if excerpt.tick else "✗", is_yes=excerpt.tick)
    opening = _REMARK.split(excerpt.lines[0], 1)[0].rstrip("\ufe0f")
    if opening in TICKS or opening in CROSSES:
        return flag_cell(excerpt.text, is_yes=opening in TICKS)
    said = scene.vocabulary.says(opening) if len(opening) < 8 else ()
    return flag_cell(excerpt.text, is_yes="yes" in said) if "yes" in said or "no" in said else None


def flag_cell(text: str, *, is_yes: bool) -> Cell:
    return Cell("yes" if is_yes else "no", text, kind="flag")


def as_date(scene: Scene, excerpt: Excerpt, hints: Hints, *, among_words: bool = False) -> Cell | None:
    """`among_words` is for a value that is known to be a date, such as "Closes on 3 May 2027 at noon"."""
    lexicon, text = scene.vocabulary.lexicon, excerpt.text
    if not excerpt.stamp and not scene.vocabulary.dates_in(text):
        return None
    span = None
    for part in dict.fromkeys((text, *(_ASIDES.sub("", line) for line in excerpt.lines[:1]))):
        if span is None and len(part) <= _LONGEST_SCANNED:
            span = parse_date(part, lexicon, day_first=hints.day_first, year=hints.year)
    if span is None and among_words:
        found = find_dates(text[:_LONGEST_SCANNED], lexicon, day_first=hints.day_first, year=hints.year)
        span = found[0] if found else None
    if excerpt.stamp and (stated := parse_date(excerpt.stamp[:10], lexicon)) and not (span and span.end):
        span = stated
    return Cell(span.start, text, kind="date", end=span.end) if span else None


def as_duration(text: str, *, is_sure: bool = False) -> Cell | None:
    """In minutes. "45:10" is one only if it `is_sure` to be no time of day."""
    if not text[:1].isdigit():
        return None
    if found := _HOURS_AND_MINUTES.fullmatch(text):
        return Cell(60.0 * int(found[1]) + int(found[2]), text, "minute")
    if is_sure and (found := _ELAPSED.fullmatch(text)):
        return Cell(round(60 * int(found[1] or 0) + int(found[2]) + int(found[3]) / 60, 2), text, "minute")
    return None


def as_number(scene: Scene, excerpt: Excerpt, hints: Hints, *, among_words: bool = False) -> Cell | None:
    """A number or a range, with little else. Of "12 m (40 ft)" the first counts."""
    text = excerpt.text[:_LONGEST_SCANNED]
    if not excerpt.lines or _CODE.match(text):
        return None
    line = _ASIDES.sub("", excerpt.lines[0][:_LONGEST_SCANNED]).strip(_EDGES) or text
    if line.count(" ") > _MOST_NUMBER_WORDS and not among_words:
        return None
    line = f"0{line}" if line[0] == "." else line
    found = [each for each in scene.quantities(line) if _DIGIT.search(line, each.start, each.end)]
    if not found:
        return None
    first = last = found[0]
    if len(found) > 1 and _is_range(scene, line[first.end : found[1].start]):
        last = found[1]
    before, after = line[: first.start].strip(" ~≈<>≤≥±+#"), line[last.end :]
    is_alone = (not before or "about" in scene.vocabulary.says(before)) and _COUNTED.fullmatch(after)
    if first.dimension == "time" and "ago" in scene.vocabulary.mentions(line):
        return None
    if not is_alone and not (among_words and not before[-1:].isalpha() | line[: first.start].endswith("-")):
        return None
    value, end = _value(first, line, hints), _value(last, line, hints)
    if end < value and first.unit is None and 1000 <= value < 2200 and end < 100:  # "1951–54"
        end += value // 100 * 100
    if end < value and first.unit is None and not among_words:
        return None  # a score
    unit, per = (
        (first.unit, first.per) if first.unit and first.unit != hints.unit else (hints.unit, first.per or hints.per)
    )
    return Cell(value, excerpt.text, unit, per, end=end if end > value else None)


def as_words(excerpt: Excerpt) -> Cell:
    """A list, where short values stand on lines of their own or between commas. Otherwise plain text."""
    text = excerpt.text
    items = _unwrapped(excerpt.lines)
    if len(items) == 1:
        items = _ITEM_BREAK.split(items[0])
        if any(item.count(" ") >= _MOST_ITEM_WORDS for item in items) or (" / " in text and _DIGIT.search(text)):
            items = []
    if len(items) > 1 and all(len(item) <= _LONGEST_ITEM for item in items):
        return list_cell(items, text)
    return Cell(text.strip(_EDGES), text)


def list_cell(items: list[str], text: str = "") -> Cell:
    kept = tuple(dict.fromkeys(filter(None, (item.strip(_EDGES) for item in items))))
    return Cell(", ".join(kept), text or ", ".join(kept), kind="list", items=kept)


def _unwrapped(lines: list[str]) -> list[str]:
    """Rejoins lines that were broken only to fit."""
    items = lines[:1]
    for line in lines[1:]:
        runs_over = line[0].islower() and not items[-1][0].islower()
        if line[0] in "(&/" or items[-1][-1] in ",&/-:" or runs_over or items[-1].endswith((" and", " of")):
            items[-1] += f" {line}"
        else:
            items.append(line)
    return items


def _is_range(scene: Scene, between: str) -> bool:
    is_worded = any(map(str.isalpha, between))
    return bool(_RANGE_MARK.fullmatch(between)) and (not is_worded or "until" in scene.vocabulary.says(between))


def _value(quantity: Quantity, text: str, hints: Hints) -> float:
    value = quantity.value
    numeral = _THREE_DECIMALS.search(text, quantity.start, quantity.end) if hints.has_decimal_point else None
    if numeral and abs(value) == float(numeral[0].replace(".", "")):
        value /= 1000
    is_scaled_already = hints.scale > 1 and text[quantity.end - 1].isalpha() and abs(value) >= hints.scale / 1000
    return value if hints.scale == 1 or is_scaled_already else tidy(value * hints.scale)


def _as_contact(excerpt: Excerpt, text: str) -> Cell | None:
    shown, address = excerpt.links[0] if len(excerpt.links) == 1 else ("", "")
    if "@" in text and EMAIL.fullmatch(text):
        return Cell(text, text, kind="email")
    if "at" in text and EMAIL.fullmatch(spelled := _SPELLED_DOT.sub(".", _SPELLED_AT.sub("@", text))):
        return Cell(spelled, text, kind="email")
    if PHONE.fullmatch(text) or (address.startswith("tel:") and shown == text and _DIGIT.search(text)):
        return Cell(text, text, kind="phone")
    if _ADDRESS.fullmatch(text) or (address.startswith("http") and _DOMAIN.fullmatch(text)):
        name = host_of(text if "//" in text else f"//{text}")
        if name in address.lower():
            return Cell(address, text, kind="link", link=address)
        if _ADDRESS.fullmatch(text):
            return Cell(text, text, kind="link", link=text if "//" in text else f"http://{text}")
    return None


def address_cell(text: str, address: str) -> Cell:
    scheme, _, rest = address.partition(":")
    if scheme in ("mailto", "tel"):
        value = unquote(rest.partition("?")[0]).strip()
        return Cell(value, text or value, kind="email" if scheme == "mailto" else "phone")
    return Cell(address, text or address, kind="link", link=address)
