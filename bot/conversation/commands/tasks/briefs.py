"""Setting a task, and changing its criteria."""

from collections.abc import Sequence

from bot.agents.roles import Role
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.tasks import research_results
from bot.conversation.commands.tasks.choice import choose
from bot.conversation.commands.tasks.confirmations import doubt_about
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.brief import Brief, Column
from bot.language.lexicon import fold
from bot.language.requests.additions import as_added
from bot.language.requests.parser import (
    NoSubject,
    describe,
    looks_like_request,
    looks_like_revision,
    needs_place,
    read_request,
    revise,
    with_place,
)
from bot.messages import Button, Span, bold
from bot.model.client import may_use_model
from bot.notebook.progress import progress_of, tally
from bot.tasks import lifecycle
from bot.tasks.reports import name_of, status_of
from bot.tasks.state import Recipe, Status, brief_of
from bot.tasks.strategy import strategy_of
from bot.tasks.things.columns import MAX_COLUMNS, start_filling, widen
from bot.tasks.things.gaps import gaps_of
from bot.wording import counted
from storage.tables import Task

EXAMPLE = "Find land plots for sale in Madrid, from 10,000 m². I need the price, the area, the location and a link."
CHANGE_EXAMPLE = "from 5,000 m², not 10,000"


def find(turn: Turn, intent: Intent) -> None:
    request = intent.argument
    try:
        brief = read_request(request, turn.lexicon)
    except NoSubject:
        turn.ask(Asked.SUBJECT, request, "What should I look for, and where? For example: land plots in Madrid.")
        return
    if needs_place(brief, turn.lexicon):
        anywhere = (Button("Anywhere", "/pick anywhere"),)
        turn.ask(Asked.PLACE, request, f"Where should I look for {brief.subject}? Name a place.", buttons=anywhere)
    else:
        start(turn, request, brief)


def answer_subject(turn: Turn, request: str, answer: str) -> None:
    """Starts even with no place, since a task gets one question at most."""
    try:
        brief = read_request(answer, turn.lexicon)
    except NoSubject:
        raise Refusal(f"I still can't tell what to look for. Try a sentence like: {EXAMPLE}") from None
    try:
        brief = read_request(f"{answer.rstrip('. ')}. {request}", turn.lexicon) if request else brief
    except NoSubject:
        request = ""
    start(turn, f"{request} {answer}".strip(), brief)


def answer_place(turn: Turn, request: str, answer: str) -> None:
    start(turn, f"{request} ({answer})", with_place(read_request(request, turn.lexicon), answer, turn.lexicon))


def criteria(turn: Turn, intent: Intent) -> None:
    has_list = any(strategy_of(task).has_rows for task in turn.own_tasks())
    nothing_to_change = not intent.explicit and intent.task is None and not has_list
    if nothing_to_change and looks_like_request(intent.argument, turn.lexicon):
        find(turn, intent)
        return
    for task in choose(turn, intent, (Status.RUNNING, Status.PAUSED, Status.FINISHED)):
        if task.status == Status.CANCELLED:
            raise Refusal(f"{name_of(task)} was cancelled, which is final. Set a new task.")
        if not strategy_of(task).has_rows:
            research_results.refocus(turn, task, intent.argument)
        elif intent.argument:
            _revise(turn, task, intent.argument, is_sure=intent.explicit)
        else:
            ask_for_change(turn, task)


def suppose(turn: Turn, intent: Intent) -> None:
    """A "what if" is a question, so it changes nothing by itself."""
    if not looks_like_revision(intent.argument, turn.lexicon):
        raise Refusal(f'I can try out only criteria, as in "what if it were {CHANGE_EXAMPLE}". Nothing has changed.')
    question = f"Shall I make it “{intent.argument}”? No card is lost, and you can change it back. Say yes or no."
    turn.ask(Asked.CONFIRM, f"/criteria {intent.argument}", question)


def ask_for_change(turn: Turn, task: Task) -> None:
    question = f"What should change in task {task.id}? For example: {CHANGE_EXAMPLE}"
    turn.ask(Asked.CRITERIA, str(task.id), question, *_lines(turn, brief_of(task)))


def slots_refusal(turn: Turn, refused: lifecycle.NoSlot) -> str:
    settings = turn.settings
    if refused.for_members:
        limit = f"People who aren't admins share {counted(settings.member_slots, 'slot')} for unfinished tasks"
    else:
        limit = f"I have {counted(settings.slots, 'slot')} for unfinished tasks"
    holders = [task for task in refused.holders if task.member_slot is not None or not refused.for_members]
    lines = [
        f"{name_of(task)}, {status_of(task)}, set by {task.author}"
        if turn.person.may_see(task)
        else "Someone else's task"
        for task in holders
    ]
    return "\n".join(
        [f"{limit}, and none is free. They are held by:", *lines, "Wait for one to finish, or cancel one."]
    )


def add_columns(turn: Turn, task: Task, columns: Sequence[Column]) -> None:
    had = {fold(column.name): column for column in brief_of(task).columns}
    columns = [
        had[fold(each.name)].model_copy(update={"filling": each.filling}) if fold(each.name) in had else each
        for each in columns
    ]
    fields = {column.field for column in had.values()}
    widen(turn.store, task, checked_width(task, columns))
    new = [column.name for column in columns if column.field not in fields]
    news = (
        f" has {'a new column' if len(new) == 1 else 'new columns'}: {', '.join(new)}." if new else " has that column."
    )
    outlook, buttons = fill_gaps(turn, task)
    if own := [column.name for column in columns if column.filling == "never"]:
        outlook = f"I leave {', '.join(own)} to you: fill it in the spreadsheet, and send that back.\n{outlook}"
    turn.say(bold(f"Task {task.id}"), f"{news}\n{outlook}", buttons=buttons)


def checked_width(task: Task, columns: Sequence[Column]) -> Sequence[Column]:
    if len({column.field for column in (*brief_of(task).columns, *columns)}) > MAX_COLUMNS:
        raise Refusal(f"A task has up to {MAX_COLUMNS} columns. Drop some first, as in: drop the phone column.")
    return columns


def fill_gaps(turn: Turn, task: Task, *, is_asked: bool = True) -> tuple[str, tuple[Button, ...]]:
    """Have the task's sought columns filled. Returns what happens next, in words and in buttons."""
    buttons: tuple[Button, ...] = (Button("Excel", f"/export {task.id} xlsx"), Button("CSV", f"/export {task.id} csv"))
    gaps = gaps_of(turn.store, turn.lexicon, task) if task.status != Status.CANCELLED else []
    if not (is_asked or gaps):
        return "", buttons
    if task.status == Status.PAUSED:
        return "The task stays paused; continue it to go on.", (*buttons, Button("Continue", f"/continue {task.id}"))
    if task.status == Status.RUNNING:
        return f"When I have read the sites, {how_filled(brief_of(task))}", buttons
    if not gaps:
        return "I have nothing more to look for.", buttons
    try:
        start_filling(turn.store, turn.settings, task)
    except lifecycle.NoSlot as refused:
        return f"I can't fill it yet. {slots_refusal(turn, refused)} Then continue task {task.id}.", buttons
    rows = counted(len(gaps), "row")
    return f"For {rows} with an empty cell, {how_filled(brief_of(task))} I'll post the spreadsheet here.", ()


def how_filled(brief: Brief) -> str:
    if brief.only_sources and not brief.own_rows:
        return "I read each row's own pages. I don't search, since the task is limited to its sites."
    where = f" on {', '.join(brief.row_sites)}" if brief.row_sites else ""
    return f"I read each row's own pages, and search{where} for the row if they don't tell."


def new_task(turn: Turn, request: str, brief: Brief, recipe: Recipe = Recipe.LIST) -> Task:
    try:
        return lifecycle.start(
            turn.store,
            turn.settings,
            turn.lexicon,
            agent_id=turn.agent.id,
            author=turn.origin.user,
            address=turn.origin.address,
            request=request,
            brief=brief,
            may_sign_in=turn.person.role >= Role.MEMBER,
            recipe=recipe,
        )
    except lifecycle.NoSlot as refused:
        raise Refusal(f"I can't start that now. {slots_refusal(turn, refused)}") from None


def start(turn: Turn, request: str, brief: Brief) -> Task:
    task = new_task(turn, request, brief)
    buttons = [Button("Change criteria", f"/form criteria {task.id}"), Button("Cancel", f"/cancel {task.id}")]
    ending = "\nI'll post the spreadsheet here when I'm done."
    if consent := consent_wanted(turn):
        buttons.append(ALLOW)
        ending += f" {consent}"
    turn.say("Got it. ", bold(f"Task {task.id}"), " has started.", *_lines(turn, brief), ending, buttons=tuple(buttons))
    return task


def _revise(turn: Turn, task: Task, change: str, *, is_sure: bool) -> None:
    brief = revise(brief_of(task), change, turn.lexicon)
    if brief is None:
        raise Refusal(f"I can't tell what to change, so task {task.id} is as it was. Say it like: {CHANGE_EXAMPLE}")
    if brief == brief_of(task):
        turn.say(bold(f"Task {task.id}"), " already has that brief.", *_lines(turn, brief))
        return
    if not is_sure and (doubt := doubt_about(brief_of(task), brief, change, turn.lexicon)):
        question = f"{doubt} Say yes to change task {task.id} so, or say the change again."
        turn.ask(Asked.CONFIRM, f"/criteria {task.id} {change}", question)
        return
    if added := _only_added(brief_of(task), brief):
        add_columns(turn, task, [as_added(each, turn.lexicon) for each in added])
        return
    if brief.own_rows:  # no list is read for it, so each new column is looked for row by row
        had = {column.field for column in brief_of(task).columns}
        columns = tuple(each if each.field in had else as_added(each, turn.lexicon) for each in brief.columns)
        sites = brief.sources or (brief_of(task).row_sites if brief.only_sources else ())
        brief = brief.model_copy(update={"columns": columns, "row_sites": sites, "sources": (), "only_sources": True})
    lifecycle.change_brief(turn.store, turn.settings, turn.lexicon, task, brief)
    buttons = [Button("Excel", f"/export {task.id} xlsx"), Button("Cards", f"/cards {task.id}")]
    if task.status == Status.PAUSED:
        outlook = "The task stays paused; continue it to search on."
        buttons.append(Button("Continue", f"/continue {task.id}"))
    else:
        try:
            lifecycle.resume(turn.store, turn.settings, task)
            outlook = "The search goes on under the new brief."
        except lifecycle.NoSlot as refused:
            outlook = f"The search can't go on yet. {slots_refusal(turn, refused)} Then continue task {task.id}."
    results = f"\nI judged the stored cards again: {tally(progress_of(turn.store, task).results)}.\n{outlook}"
    turn.say(bold(f"Task {task.id}"), " has a new brief.", *_lines(turn, brief), results, buttons=tuple(buttons))


def _only_added(old: Brief, new: Brief) -> list[Column]:
    """The new columns, if nothing else has changed."""
    kept, added = new.columns[: len(old.columns)], new.columns[len(old.columns) :]
    return list(added) if new.model_copy(update={"columns": kept}) == old else []


def _lines(turn: Turn, brief: Brief) -> list[str | Span]:
    return [f"\n{label}: {text}" for label, text in describe(brief, has_model=may_use_model(turn.settings, turn.agent))]
