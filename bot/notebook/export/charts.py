"""One chart of a task's matches: how their main number is spread, or else which sites gave them."""

import math
import statistics
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bot.language.pages.fields import dimension_of, field_label
from bot.language.quantities.units import tidy
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import View
from bot.wording import counted, shorten

FEWEST_ROWS = 8  # fewer are quicker to read than their chart
_BARS = 9
_WIDTH, _MARGIN, _HEAD, _ROW = 1000, 40, 130, 52
_INK, _FAINT, _BAR, _MARKED = "#1d2733", "#5b6773", "#9dbbe0", "#2a62a8"


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    bars: list[tuple[str, int]]
    marked: int = 0  # the bar to stress


def chart_of(columns: Columns) -> Chart:
    asked = (column.field for column in columns.brief.columns if dimension_of(column.field))
    for field in sorted(asked, key=lambda field: dimension_of(field) != "money"):
        found = look_up(View(field=field), columns)
        numbers = [hit.measure for hit in found.hits]
        if len(numbers) >= max(FEWEST_ROWS, found.left_out) and numbers[0] < numbers[-1]:
            return spread(field, columns.headings[field].header, numbers, found.left_out)
    found = look_up(View(show="count", group_by="site"), columns)
    sites = Counter(site for names, hits in found.groups.items() for site in names.split(", ") * len(hits))
    bars = [(shorten(site, 32), count) for site, count in sorted(sites.items(), key=lambda pair: (-pair[1], pair[0]))]
    if len(bars) > _BARS + 1:
        bars[_BARS:] = [(f"{len(bars) - _BARS:,} other sites", sum(count for _, count in bars[_BARS:]))]
    return Chart("Matches by site", f"{counted(len(found.hits), 'match', 'matches')}.", bars)


def spread(field: str, header: str, numbers: list[float], left_out: int) -> Chart:
    """`numbers` are in order. A few far from the rest share the first or last bar, and don't squash the others."""
    lower, median, upper = statistics.quantiles(numbers, method="inclusive")
    low, high = max(numbers[0], 2 * lower - upper), min(numbers[-1], 2 * upper - lower)
    rough = ((high - low) or (numbers[-1] - numbers[0])) / _BARS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    is_single = step <= 1 and all(number % 1 == 0 for number in numbers)  # "3", not "3 to 4" bedrooms
    step = 1 if is_single else step

    def place(number: float) -> int:
        return min(max(math.floor(tidy(number / step)), first), last)

    def shown(number: float) -> str:
        return f"{number:.0f}" if field == "year" else f"{tidy(number):,.4f}".rstrip("0").rstrip(".")

    first, last = (math.floor(tidy(end / step)) for end in (low, high))
    first, last = first - (numbers[0] < first * step), last + (numbers[-1] >= (last + 1) * step)
    labels = {
        at: shown(at) if is_single else f"{shown(at * step)} to {shown((at + 1) * step)}"
        for at in range(first, last + 1)
    }
    if numbers[0] < first * step:
        labels[first] = f"under {shown((first + 1) * step)}"
    if numbers[-1] >= (last + 1) * step:
        labels[last] = f"{shown(last * step)} and up"
    counts = Counter(map(place, numbers))
    note = f"Median {shown(round(median, 2))} (dark bar)."
    note += f" {left_out:,} more have no value in this unit." * bool(left_out)
    unit = header[header.rfind(" (") :] if header.endswith(")") else ""
    title = f"{counted(len(numbers), 'match', 'matches')} by {field_label(field)}{unit}"
    return Chart(title, note, [(label, counts[at]) for at, label in labels.items()], place(median) - first)


def draw_chart(chart: Chart, path: Path) -> None:
    from PIL import Image, ImageDraw, ImageFont

    large, small = ImageFont.load_default(36), ImageFont.load_default(24)
    image = Image.new("RGB", (_WIDTH, _HEAD + _ROW * len(chart.bars) + _MARGIN // 2), "white")
    pen = ImageDraw.Draw(image)
    pen.text((_MARGIN, 28), _drawable(chart.title), _INK, large)
    pen.text((_MARGIN, 78), chart.note, _FAINT, small)
    start = _MARGIN + 16 + max((pen.textlength(label, small) for label, _ in chart.bars), default=0)
    scale = (_WIDTH - _MARGIN - 90 - start) / max((count for _, count in chart.bars), default=1)
    for row, (label, count) in enumerate(chart.bars):
        middle, end = _HEAD + _ROW * (row + 0.5), start + max(count * scale, 1)
        pen.text((start - 16, middle), _drawable(label), _INK, small, anchor="rm")
        pen.rectangle((start, middle - 19, end, middle + 19), _MARKED if row == chart.marked else _BAR)
        pen.text((end + 10, middle), f"{count:,}", _INK, small, anchor="lm")
    image.save(path)


def _drawable(text: str) -> str:
    """Pillow's own font has little but ASCII."""
    return unicodedata.normalize("NFKD", text.replace("…", "...")).encode("ascii", "ignore").decode()
