"""Shows what a spreadsheet would change, and applies or drops it: /upload."""

from collections.abc import Iterator, Sequence

from bot.agents.roles import Role
from bot.conversation.commands.tasks import briefs
from bot.conversation.commands.tasks.choice import numbered_task
from bot.conversation.intents import UNKNOWN, Intent, understand
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.requests.additions import read_additions
from bot.language.requests.columns import column_named
from bot.language.requests.parser import narrowed_request
from bot.messages import Button, bold
from bot.notebook.imports.own_lists import NAMING_FIELDS, with_asked, with_header
from bot.notebook.imports.proposals import STATUS, Change, Proposal
from bot.notebook.progress import progress_of, tally
from bot.tasks.imports import add_rows, apply_changes, brief_for
from bot.tasks.things.columns import widen
from bot.wording import counted, shorten
from storage.tables.edits import Upload

_HOW = (
    "Send me a CSV or XLSX file. In an export of mine, I keep the statuses and cells that you changed, and fill the "
    "columns that you added. For a list of your own, say with it what to look up, such as: add phone and website."
)
_BY_HAND = "To set a row's status, change it in the spreadsheet (/export) and send me that file. It then stays yours."
_KEPT_SECONDS = 86_400
_EXAMPLES = 8


def offer(turn: Turn, proposal: Proposal) -> None:
    """Each user has one file in hand, so this one takes the place of any earlier."""
    _check_room(turn, proposal)
    turn.store.edits.forget_uploads(turn.person.accounts, turn.store.now - _KEPT_SECONDS)
    if not (proposal.changes or proposal.rows or proposal.columns):
        turn.say(bold(proposal.file), f" changes nothing in {_tasks(proposal)}.", *(f"\n{n}" for n in proposal.notes))
        return
    stored = proposal.model_dump(mode="json", exclude_defaults=True)
    pending = Upload(agent_id=turn.agent.id, author=turn.origin.user, proposal=stored, created_at=turn.store.now)
    turn.store.add(pending)
    (_show_edits if proposal.task_ids else _show_list)(turn, f"/upload {pending.id}", proposal)


def upload(turn: Turn, intent: Intent) -> None:
    pending = turn.store.edits.upload(turn.agent.id, turn.person.accounts)
    action, _, rest = intent.argument.strip().partition(" ")
    if action == "mark":
        raise Refusal(_BY_HAND)
    if pending is None or intent.task not in (None, pending.id) or turn.store.now - pending.created_at > _KEPT_SECONDS:
        if not action:
            turn.say(_HOW)
            return
        raise Refusal(
            "That file is not yours, or was applied, dropped or replaced, or is over a day old. Send it again."
        )
    proposal, command = Proposal.model_validate(pending.proposal), f"/upload {pending.id}"
    match action.lower():
        case "drop" | "cancel":
            turn.say(f"I dropped {proposal.file}. Nothing has changed.")
        case "apply" | "all" | "keep" if proposal.task_ids:
            _apply(turn, proposal, action.lower())
        case "apply" if any(column.filling == "sought" for column in proposal.columns):
            _check_room(turn, proposal)
            task = briefs.start(turn, f"Fill in {proposal.file}", brief_for(proposal))
            add_rows(turn.store, turn.lexicon, task, proposal.rows, turn.origin.user)
        case _:
            if action.lower() == "header" and proposal.may_start_with_header:
                proposal = with_header(proposal)
            asked, sites = read_additions(rest if action.lower() == "fill" else "", turn.lexicon, is_list=True)
            proposal = with_asked(proposal, asked).model_copy(update={"sites": sites or proposal.sites})
            pending.proposal = proposal.model_dump(mode="json", exclude_defaults=True)
            (_show_edits if proposal.task_ids else _show_list)(turn, command, proposal)
            return
    turn.store.delete(pending)


def amend(turn: Turn, text: str) -> bool:
    """Takes "and their email" for the file whose preview the user has just seen. Returns whether it did."""
    command, _, action = turn.question.about.rpartition(" ") if turn.question else ("", "", "")
    if not command.startswith("/upload ") or turn.person.role is Role.STRANGER:
        return False
    intent = understand(text, turn.lexicon)
    if intent.task is not None or intent.name not in (UNKNOWN, "find", "criteria", "columns"):
        return False
    wish = intent.argument if intent.name == "columns" else text
    asked, sites = read_additions(wish, turn.lexicon, is_list=action == "fill" or intent.name == "columns")
    # "Find the website" is about the file, and "find plots in Madrid" is not.
    is_request = intent.name == "find" and not any(column_named(each.name, turn.lexicon)[1] for each in asked)
    if not (asked or sites) or (is_request and action != "fill") or _sets_a_task(turn, text, intent):
        return False
    upload(turn, Intent("upload", int(command.split()[1]), f"fill {wish}"))
    return True


def _sets_a_task(turn: Turn, text: str, intent: Intent) -> bool:
    """Whatever columns it asks for."""
    brief = narrowed_request(text, turn.lexicon) if intent.name == "find" else None
    return brief is not None and not column_named(brief.subject, turn.lexicon)[1]


def _show_list(turn: Turn, command: str, proposal: Proposal) -> None:
    columns, rows = proposal.columns, proposal.rows
    naming = next(column for field in NAMING_FIELDS for column in columns if column.field == field)
    names = [shorten(row.cells[naming.field].text, 40) for row in rows[:3] if naming.field in row.cells]
    lines = [
        f" is a list of {counted(len(rows), 'row')}, each known by its {naming.name}: {'; '.join(names)}"
        + "; …" * (len(rows) > 3),
        f"I keep as they are: {_names([each.name for each in columns if each.filling == 'never'])}",
        *proposal.notes,
    ]
    others = [Button("First line is a header", f"{command} header")] * proposal.may_start_with_header
    others.append(Button("Drop", f"{command} drop"))
    if not (sought := [column.name for column in columns if column.filling == "sought"]):
        lines.append("What should I look up for each row? For example: phone, website, founding year")
        turn.ask(Asked.REST, f"{command} fill", bold(proposal.file), "\n".join(lines), buttons=tuple(others))
        return
    lines.insert(2, f"I fill, where empty: {_names(sought)}")
    lines.append(briefs.how_filled(brief_for(proposal)))
    if len(rows) * len(sought) > (most := turn.settings.max_row_searches):
        lines.append(f"A task gets {most:,} searches, at most one a cell, so later rows may stay empty.")
    buttons = (Button("Start", f"{command} apply"), *others)
    turn.ask(
        Asked.CONFIRM, f"{command} apply", bold(proposal.file), "\n".join([*lines, "Shall I start?"]), buttons=buttons
    )


def _show_edits(turn: Turn, command: str, proposal: Proposal) -> None:
    sure = [change for change in proposal.changes if not change.is_doubtful]
    doubtful = [change for change in proposal.changes if change.is_doubtful]
    lines = [f" is an export of {_tasks(proposal)}. Nothing has changed yet."]
    if sure:
        lines += [f"I would keep {_counts(sure)} as yours:", *_examples(sure)]
    if proposal.rows:
        names = [shorten(next(iter(row.cells.values())).text, 40) for row in proposal.rows[:_EXAMPLES]]
        lines.append(f"I would add {counted(len(proposal.rows), 'row')} of yours: {'; '.join(names)}")
    sought = [column.name for column in proposal.columns if column.filling == "sought"]
    if sought:
        lines.append(f"To fill, where you left it empty: {_names(sought)}")
    if own := [column.name for column in proposal.columns if column.filling == "never"]:
        lines.append(f"To keep, and not to fill: {_names(own)}")
    if doubtful:
        lines.append(f"I would leave out {_counts(doubtful)} that may just be out of date, unless you apply all:")
        lines += _examples(doubtful)
    has_sure = bool(sure or proposal.rows or proposal.columns)
    offered = {"Apply": (has_sure, "apply"), "Apply without filling": (sought, "keep")}
    offered |= {"Apply all": (doubtful, "all"), "Drop": (True, "drop")}
    buttons = tuple(Button(label, f"{command} {action}") for label, (shown, action) in offered.items() if shown)
    text = "\n".join([*lines, *proposal.notes])
    turn.ask(Asked.CONFIRM, f"{command} apply", bold(proposal.file), text, buttons=buttons)


def _apply(turn: Turn, proposal: Proposal, how: str) -> None:
    """A whole notebook's file changes each of its tasks. Its new rows go to the newest."""
    store, user = turn.store, turn.origin.user
    tasks = [numbered_task(turn, number, manage=True) for number in proposal.task_ids]
    changes = [change for change in proposal.changes if how == "all" or not change.is_doubtful]
    columns = [each.model_copy(update={"filling": "never"}) if how == "keep" else each for each in proposal.columns]
    _check_room(turn, proposal)
    for task in tasks:
        briefs.checked_width(task, columns)
    for task in tasks:
        if columns:
            widen(store, task, columns)
        apply_changes(store, turn.lexicon, task, changes, user)
        rows = proposal.rows if task is tasks[-1] else []
        add_rows(store, turn.lexicon, task, rows, user)
        done = [_counts(changes)] * bool(changes) + [counted(len(rows), "new row")] * bool(rows)
        done += [counted(len(columns), "new column")] * bool(columns)
        outlook, buttons = briefs.fill_gaps(turn, task, is_asked=any(each.filling == "sought" for each in columns))
        results = f"Results: {tally(progress_of(store, task).results)}"
        text = f" now has your {', '.join(done)}." if done else " is as it was."
        turn.say(bold(f"Task {task.id}"), "\n".join(filter(None, [text, results, outlook])), buttons=buttons)


def _check_room(turn: Turn, proposal: Proposal) -> None:
    room = max(turn.settings.max_cards - turn.agent.card_count, 0)
    if len(proposal.rows) > room:
        raise Refusal(
            f"{proposal.file} has {counted(len(proposal.rows), 'new row')}, and the notebook has room for {room:,}. "
            "Send fewer, or have the operator raise SPADEWORK_MAX_CARDS."
        )


def _examples(changes: Sequence[Change]) -> Iterator[str]:
    yield from (f"• {change.shown}" for change in changes[:_EXAMPLES])
    if len(changes) > _EXAMPLES:
        yield f"• and {len(changes) - _EXAMPLES:,} more"


def _counts(changes: Sequence[Change]) -> str:
    statuses = sum(change.field == STATUS for change in changes)
    counts = [(statuses, "status", "statuses"), (len(changes) - statuses, "cell", "cells")]
    return " and ".join(counted(*each) for each in counts if each[0])


def _names(names: Sequence[str]) -> str:
    return shorten(", ".join(names), 500)


def _tasks(proposal: Proposal) -> str:
    return f"task{'s' * (len(proposal.task_ids) > 1)} {', '.join(map(str, proposal.task_ids))}"
