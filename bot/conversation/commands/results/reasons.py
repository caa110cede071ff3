"""Why a row has its status: each criterion's verdict with the words and the page that it rests on, and its history."""

from collections.abc import Iterator

from bot.clock import local_time
from bot.conversation.turn import Turn
from bot.language.pages.fields import field_label
from bot.messages import Span, bold
from bot.notebook.cards import card_of
from bot.notebook.statuses import BY_RANK, ResultStatus
from bot.notebook.stored import evidence_of, quoted_cell, with_edits
from bot.tasks.messages.view_text import shown_cell, title_of
from bot.tasks.results.assessment import Assessor
from bot.wording import shorten
from storage.queries.notebook.results import Judged, Seen
from storage.shapes import StoredCell
from storage.tables import Task

_VERDICTS = {True: "Yes", False: "No", None: "Can't tell"}
_VALUES_SHOWN, _QUOTE_CHARS = 8, 200


def explain(turn: Turn, task: Task, key: str) -> None:
    (sightings,) = turn.store.results.cards(task.agent_id, [task.id], [key])
    card = card_of(sightings)
    seen, judged = sightings[0]
    pieces: list[str | Span] = [bold(title_of(card)), f" in task {task.id}: ", bold(card.status), "."]
    if card.status is ResultStatus.GONE or "status" in (judged.edits or {}) or judged.source_id is None:
        pieces.append(f" Reason: {shorten(card.reason, _QUOTE_CHARS)}.")
    for holds, reason, evidence in _points(turn, task, seen, judged):
        pieces += ["\n\n", bold(_VERDICTS[holds]), f": {shorten(reason, _QUOTE_CHARS)}"]
        if evidence:
            quote = shorten(evidence_of(evidence), _QUOTE_CHARS)
            pieces.append(f"\n{quote}" if "by" in evidence else f"\n“{quote}” {evidence['url']}")
    if history := [line for field, cell in card.cells.items() if (line := _history(turn, field, cell))]:
        pieces += ["\n\n", bold("History"), *history]
    if others := [_other(*pair) for pair in sightings[1:]]:
        pieces += ["\n\n", bold("Also listed"), *others]
    read = [cell["at"] for cell in seen.cells.values() if "by" not in cell]
    last = f"Last read {_day(turn, max(read))}. " if read else ""
    turn.say(*pieces, f"\n\n{last}Key {card.key}. {card.links[0]}".rstrip())


def _points(turn: Turn, task: Task, seen: Seen, judged: Judged) -> Iterator[tuple[bool | None, str, StoredCell | None]]:
    """Each point of the brief: whether it holds, why, and the cell or the words that this rests on."""
    assessor, cells = Assessor(turn.store, task, turn.lexicon), with_edits(seen.cells, judged.edits)
    row, verdict = assessor.explain(seen, judged)
    listing = quoted_cell({"text": row.heading, "url": next(iter(seen.cells.values()), seen.origin)["url"], "at": 0})
    for at, (point, finding) in enumerate(zip(assessor.evaluator.points, verdict.findings, strict=True)):
        if finding is None or (at and finding.holds and not (finding.reason or assessor.evaluator.checks_of(at))):
            continue
        opinion = seen.opinions.get(point)
        evidence = listing if finding.is_listed else cells.get(finding.key or ("" if at else "title"))
        if finding.quote:
            evidence = quoted_cell({"text": finding.quote.text, "url": (evidence or seen.origin)["url"], "at": 0})
        if opinion and opinion["text"] and opinion["text"] in finding.reason:
            yield finding.holds, f"{point} (a model's verdict)", quoted_cell(opinion)
        elif not finding.reason:
            yield finding.holds, f"listed as {point}" if finding.holds else f"it may not be {point}", evidence
        else:
            is_plain = point in finding.reason or not assessor.evaluator.checks_of(at)
            yield finding.holds, finding.reason if is_plain else f"{finding.reason} (asked: {point})", evidence


def _history(turn: Turn, field: str, cell: StoredCell) -> str:
    from_page = cell.get("page") if "by" in cell else cell
    earlier = [*from_page.get("was", []), *[from_page] * ("by" in cell)] if from_page else []
    if not earlier:
        return ""
    values = [f"{shown_cell(each)} (seen {_day(turn, each['at'])})" for each in earlier[-_VALUES_SHOWN:]]
    how = f"typed by {cell['by']} on" if "by" in cell else "seen"
    now = f"{shown_cell(cell) or 'empty'} ({how} {_day(turn, cell['at'])})"
    # The page may have changed since the user typed, and their value still counts.
    joint = "; in its place counts " if earlier[-1]["at"] > cell["at"] else " → "
    return f"\n{field_label(field)}: {'… → ' * (len(earlier) > _VALUES_SHOWN)}{' → '.join(values)}{joint}{now}"


def _other(seen: Seen, judged: Judged) -> str:
    link = seen.cells["link"]["value"] if "link" in seen.cells else seen.site
    return f"\n{link}: {BY_RANK[judged.rank]}; {shorten(judged.reason, 120)}"


def _day(turn: Turn, at: float) -> str:
    return f"{local_time(at, turn.zone):%Y-%m-%d}"
