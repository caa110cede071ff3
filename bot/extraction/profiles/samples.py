"""Reduces a page's records to the few lines that a model needs in order to point at the fields."""

import re

from bot.extraction.html.tree import SIDE
from bot.extraction.profiles.groups import Group
from bot.extraction.profiles.slots import ShownSlots, Slots
from bot.extraction.scene import Scene

LONGEST_SAMPLE = 2000
_AIM = 900
_RECORD, _PIECE, _PROSE = 450, 90, 40  # characters
_COMPARED = 40
_DIGIT = re.compile(r"\d")
_OPAQUE = re.compile(r"(?:https?:)?/\S*|\S{32,}")


def sample_of(scene: Scene, group: Group) -> str:
    """A line for each text, and an empty line between records."""
    room = _AIM if len(group.records) == 1 else _RECORD
    texts: list[str] = []
    for record in shown_records(group):
        text = "\n".join(_within(_lines(scene, record), room))
        if len(texts) < 2 or sum(map(len, texts)) + len(text) <= _AIM:
            texts.append(text)
    return "\n\n".join(texts)[:LONGEST_SAMPLE]


def shown_records(group: Group) -> list[Slots]:
    """The fullest record, then those that add the most to it. The third is left out if it would add nothing."""
    parts = {record: _parts(record) for record in group.records[:_COMPARED]}
    chosen: list[Slots] = []
    known: set[str] = set()
    while parts and len(chosen) < 3:
        record = max(parts, key=lambda other: len(parts[other] - known))
        if len(chosen) == 2 and parts[record] <= known:
            break
        chosen.append(record)
        known |= parts.pop(record)
    return chosen


def _parts(record: Slots) -> set[str]:
    named = {slot.where for how in ("key", "column", "label") for slot in record.every(how) if slot.plain}
    paths = [slot.where for slot in record.every("path")]
    return named | {f"{path} {paths[:at].count(path)}" for at, path in enumerate(paths[:60])}


def _lines(scene: Scene, record: Slots) -> list[tuple[int, str]]:
    """Each line, and how soon it goes when room is short."""
    if not isinstance(record, ShownSlots):
        slots = [slot for slot in record.every("key") if not _OPAQUE.fullmatch(slot.text)]
        return [(slot.where.count("."), f"{slot.where[-40:]}: {_cut(slot.text)}") for slot in slots]
    if any(label for label, _ in record.columns) and record.block and record.block.first is record.block.last:
        return [(0, f"{slot.label}: {_cut(slot.text)}".lstrip(": ")) for slot in record.every("column")]
    pieces, heading = scene.document.pieces, None if record.block else scene.heading
    labelled = {slot.position: slot.label for slot in record.every("label") if slot.plain}
    top = heading.start if heading else record.positions[0] if record.positions else 0
    lines: list[tuple[int, str]] = []
    for position in record.positions:
        piece = pieces[position]
        text = _cut(piece.text)
        if not any(map(str.isalnum, text)) or (piece.node.tag in ("button", "option") and not _DIGIT.search(text)):
            continue
        if position in labelled and lines and lines[-1][1].rstrip(" :：") == labelled[position]:
            text = f"{lines.pop()[1].rstrip(' :：')}: {text}"
        near_number = any(_DIGIT.search(other.text[:_PIECE]) for other in pieces[position : position + 2])
        telling = position in labelled or (near_number and len(piece.text) <= _PIECE)
        far = (position - top) // 25 if position >= top else 1 + (top - position) // 4
        doubt = far + 3 * (not telling) + 2 * (piece.node.zone is SIDE)
        lines.append((0 if 0 <= position - top < 4 else 1 + doubt, text))
    return lines


def _within(lines: list[tuple[int, str]], room: int) -> list[str]:
    kept = set()
    for at in sorted(range(len(lines)), key=lambda at: lines[at][0]):
        room -= len(lines[at][1]) + 1
        if room < 0:
            break
        kept.add(at)
    return [text for at, (_, text) in enumerate(lines) if at in kept]


def _cut(text: str) -> str:
    return text if len(text) <= _PIECE else f"{text[:_PROSE].rpartition(' ')[0] or text[:_PROSE]} …"
