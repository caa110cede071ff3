"""Shows what a spreadsheet would change, and applies or drops it: /upload."""

from collections.abc import Iterator, Sequence
from typing import Literal

from bot.conversation.command import Command, Effect, Number
from bot.conversation.commands.tasks import briefs
from bot.conversation.commands.tasks.choice import numbered_task
from bot.conversation.commands.tasks.columns import AddColumns, checked_width, fill_gaps, how_filled
from bot.conversation.pending import PendingQuestion
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Utterance
from bot.language.requests.columns.additions import read_additions
from bot.language.requests.columns.names import column_named
from bot.language.requests.parser import narrowed_request
from bot.messages import bold
from bot.notebook.imports.own_lists import NAMING_FIELDS, with_asked, with_header
from bot.notebook.imports.proposals import STATUS, Proposal, ProposedChange
from bot.notebook.progress import progress_of, tally
from bot.tasks.results.imports import add_rows, apply_changes, brief_for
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
    (_show_edits if proposal.task_ids else _show_list)(turn, pending.id, proposal)


class ExplainUploads(Command):
    """Say how a spreadsheet is sent, or show again what the one in hand would change."""

    effect = Effect.SHOWS

    row: str = ""  # whose status the user wants to set

    def run(self, turn: Turn) -> None:
        if self.row:
            raise Refusal(_BY_HAND)
        if _in_hand(turn, None):
            turn.run(AmendUpload())
        else:
            turn.say(_HOW)


class SettleUpload(Command):
    """Apply the spreadsheet that the speaker sent, or drop it. "All" takes its doubtful changes too, and "keep"
    fills nothing."""

    upload: Number | None = None
    how: Literal["apply", "all", "keep", "drop"]

    def run(self, turn: Turn) -> None:
        pending = _required(turn, self.upload)
        proposal = Proposal.model_validate(pending.proposal)
        if self.how == "drop":
            turn.say(f"I dropped {proposal.file}. Nothing has changed.")
        elif proposal.task_ids:
            _apply(turn, proposal, self.how)
        elif self.how == "apply" and any(column.filling == "sought" for column in proposal.columns):
            _check_room(turn, proposal)
            task = briefs.start(turn, f"Fill in {proposal.file}", brief_for(proposal))
            add_rows(turn.store, turn.lexicon, task, proposal.rows, turn.origin.user)
        else:
            _show_list(turn, pending.id, proposal)
            return
        turn.store.delete(pending)


class AmendUpload(Command):
    """Say which columns to look up for the spreadsheet in hand."""

    upload: Number | None = None
    columns: str = ""
    has_header: bool = False  # its first line, which was taken for a row

    def run(self, turn: Turn) -> None:
        pending = _required(turn, self.upload)
        proposal = Proposal.model_validate(pending.proposal)
        if self.has_header and proposal.may_start_with_header:
            proposal = with_header(proposal)
        asked, sites = read_additions(self.columns, turn.lexicon, is_list=True)
        proposal = with_asked(proposal, asked).model_copy(update={"sites": sites or proposal.sites})
        pending.proposal = proposal.model_dump(mode="json", exclude_defaults=True)
        (_show_edits if proposal.task_ids else _show_list)(turn, pending.id, proposal)


class UploadShown(PendingQuestion):
    """Yes applies the file, and "and their email" asks for another column."""

    upload: Number
    lacks_columns: bool = False

    def read(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        if said.agrees and not self.lacks_columns:
            return (SettleUpload(upload=self.upload, how="apply"),)
        listed = said.command.columns if isinstance(said.command, AddColumns) else ""
        if said.task is not None or (said.command and not listed) or said.is_about_later:
            return ()
        asked, sites = read_additions(listed or said.text, turn.lexicon, is_list=self.lacks_columns or bool(listed))
        if not listed and (said.orders_search or said.is_request):
            # "Find the website" is about the file, and "find plots in Madrid" is not.
            brief = narrowed_request(said.text, turn.lexicon)
            names_columns = self.lacks_columns or any(column_named(each.name, turn.lexicon)[1] for each in asked)
            if not names_columns or (brief and not column_named(brief.subject, turn.lexicon)[1]):
                return ()
        return (AmendUpload(upload=self.upload, columns=listed or said.text),) if asked or sites else ()


@slash("upload", HelpTopic.RESULTS, "Apply or drop the spreadsheet that you sent", "action", numbers="upload")
def _upload(line: SlashArguments) -> Command:
    match line.verb:
        case "" | "mark":
            return ExplainUploads(row=line.text)
        case "apply" | "all" | "keep" | "drop" | "cancel" as how:
            return SettleUpload.model_validate({"upload": line.number, "how": "drop" if how == "cancel" else how})
    return AmendUpload(
        upload=line.number, columns=line.rest if line.verb == "fill" else "", has_header=line.verb == "header"
    )


def _in_hand(turn: Turn, number: int | None) -> Upload | None:
    pending = turn.store.edits.upload(turn.agent.id, turn.person.accounts)
    is_meant = pending and number in (None, pending.id) and turn.store.now - pending.created_at <= _KEPT_SECONDS
    return pending if is_meant else None


def _required(turn: Turn, number: int | None) -> Upload:
    if pending := _in_hand(turn, number):
        return pending
    raise Refusal("That file is not yours, or was applied, dropped or replaced, or is over a day old. Send it again.")


def _show_list(turn: Turn, upload: int, proposal: Proposal) -> None:
    columns, rows = proposal.columns, proposal.rows
    naming = next(column for field in NAMING_FIELDS for column in columns if column.field == field)
    names = [shorten(row.cells[naming.field].text, 40) for row in rows[:3] if naming.field in row.cells]
    lines = [
        f" is a list of {counted(len(rows), 'row')}, each known by its {naming.name}: {'; '.join(names)}"
        + "; …" * (len(rows) > 3),
        f"I keep as they are: {_names([each.name for each in columns if each.filling == 'never'])}",
        *proposal.notes,
    ]
    header = AmendUpload(upload=upload, has_header=True).button("First line is a header")
    drop = SettleUpload(upload=upload, how="drop").button("Drop")
    others = (header, drop) if proposal.may_start_with_header else (drop,)
    if not (sought := [column.name for column in columns if column.filling == "sought"]):
        lines.append("What should I look up for each row? For example: phone, website, founding year")
        turn.ask(UploadShown(upload=upload, lacks_columns=True), bold(proposal.file), "\n".join(lines), buttons=others)
        return
    lines.insert(2, f"I fill, where empty: {_names(sought)}")
    lines.append(how_filled(brief_for(proposal)))
    if len(rows) * len(sought) > (most := turn.settings.max_row_searches):
        lines.append(f"A task gets {most:,} searches, at most one a cell, so later rows may stay empty.")
    buttons = (SettleUpload(upload=upload, how="apply").button("Start"), *others)
    turn.ask(UploadShown(upload=upload), bold(proposal.file), "\n".join([*lines, "Shall I start?"]), buttons=buttons)


def _show_edits(turn: Turn, upload: int, proposal: Proposal) -> None:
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
    settle = SettleUpload(upload=upload, how="apply")
    has_sure = bool(sure or proposal.rows or proposal.columns)
    offered = {"Apply": (has_sure, "apply"), "Apply without filling": (sought, "keep")}
    offered |= {"Apply all": (doubtful, "all"), "Drop": (True, "drop")}
    buttons = tuple(settle.but(how=how).button(label) for label, (shown, how) in offered.items() if shown)
    text = "\n".join([*lines, *proposal.notes])
    turn.ask(UploadShown(upload=upload), bold(proposal.file), text, buttons=buttons)


def _apply(turn: Turn, proposal: Proposal, how: str) -> None:
    """A whole notebook's file changes each of its tasks. Its new rows go to the newest."""
    store, user = turn.store, turn.origin.user
    tasks = [numbered_task(turn, number, manage=True) for number in proposal.task_ids]
    changes = [change for change in proposal.changes if how == "all" or not change.is_doubtful]
    columns = [each.model_copy(update={"filling": "never"}) if how == "keep" else each for each in proposal.columns]
    _check_room(turn, proposal)
    for task in tasks:
        checked_width(task, columns)
    for task in tasks:
        if columns:
            widen(store, task, columns)
        apply_changes(store, turn.lexicon, task, changes, user)
        rows = proposal.rows if task is tasks[-1] else []
        add_rows(store, turn.lexicon, task, rows, user)
        done = [_counts(changes)] * bool(changes) + [counted(len(rows), "new row")] * bool(rows)
        done += [counted(len(columns), "new column")] * bool(columns)
        outlook, buttons = fill_gaps(turn, task, is_asked=any(each.filling == "sought" for each in columns))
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


def _examples(changes: Sequence[ProposedChange]) -> Iterator[str]:
    yield from (f"• {change.shown}" for change in changes[:_EXAMPLES])
    if len(changes) > _EXAMPLES:
        yield f"• and {len(changes) - _EXAMPLES:,} more"


def _counts(changes: Sequence[ProposedChange]) -> str:
    statuses = sum(change.field == STATUS for change in changes)
    counts = [(statuses, "status", "statuses"), (len(changes) - statuses, "cell", "cells")]
    return " and ".join(counted(*each) for each in counts if each[0])


def _names(names: Sequence[str]) -> str:
    return shorten(", ".join(names), 500)


def _tasks(proposal: Proposal) -> str:
    return f"task{'s' * (len(proposal.task_ids) > 1)} {', '.join(map(str, proposal.task_ids))}"
