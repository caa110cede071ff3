"""A message about the future becomes a plan, which is active at once."""

from bot.agents.profiles import mail_account_of
from bot.conversation.commands.plans.steps import Composer
from bot.conversation.commands.schedules import proposals
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows import approvals, runs
from bot.flows.graph import OPEN, PLANS, Cause, Flow, RunStatus, Step, StepStatus
from bot.flows.kind import APPROVAL, shown_time
from bot.flows.steps import kind_of
from bot.flows.steps.email import DRAFT_SECONDS, Email, edit_button
from bot.language.plans import Act, Clause, Query, read_plan, with_answer
from bot.language.plans.words import whole, words_of
from bot.language.requests.parser import looks_like_request
from bot.messages import Button, Span, bold
from bot.tasks import lifecycle
from bot.wording import counted, shorten
from storage.tables import Run, StepRun

EXAMPLE = "remind me tomorrow at 9 to call the notary"
CANCEL = "Cancel"
CANCEL_ALL = Button("Cancel all my plans", "/unplan all")
_DAY = 86_400
_FURTHEST_YEARS = 10
_PLANS_SHOWN = 15
_EDIT_BUTTONS = 9


def is_about_the_future(turn: Turn, text: str) -> bool:
    try:
        return read_plan(text, turn.local_now, turn.lexicon) is not None
    except Query:
        return True


def plan(turn: Turn, intent: Intent) -> None:
    _read(turn, intent.argument, "")


def remind(turn: Turn, intent: Intent) -> None:
    names_whom = whole(rf"(?:{words_of(turn.lexicon)('me', 'everyone')}|@|\w+:\w).*", intent.argument)
    _read(turn, f"remind {'' if names_whom else 'me '}{intent.argument}", "")


def answer_when(turn: Turn, request: str, answer: str) -> bool:
    """Returns whether the text did answer the question."""
    if looks_like_request(answer, turn.lexicon):
        return False
    now, readings = turn.local_now, with_answer(request, answer)
    for text, whole_time in (*((reading, "") for reading in readings), (request, answer)):
        try:
            read_plan(text, now, turn.lexicon, whole_time)
        except Query:
            continue
        _read(turn, text, whole_time)
        return True
    return False


def plans(turn: Turn, intent: Intent) -> None:
    if intent.task is not None:
        run = own_plan(turn, intent.task)
        buttons = (*cancel_buttons([run]), *_edit_buttons(turn, run))
        turn.say(bold(f"Plan {run.id}"), f" is {run.status}.", *_lines(turn, run), buttons=buttons)
        return
    active = active_plans(turn)
    pieces: list[str | Span] = [bold(f"You have {counted(len(active), 'active plan')}.")]
    for run in active[:_PLANS_SHOWN]:
        pieces += [
            "\n\n",
            bold(f"Plan {run.id}"),
            ", which I made myself" * (run.cause == Cause.AGENT),
            *_lines(turn, run, brief=True),
        ]
    if len(active) > _PLANS_SHOWN:
        pieces.append(f"\n\nAlso: {', '.join(str(run.id) for run in active[_PLANS_SHOWN:])}. /plans NUMBER shows one.")
    if standing := proposals.own_schedules(turn):
        pieces.append(f"\n\n/schedules lists your {counted(len(standing), 'schedule')}.")
    everything = (CANCEL_ALL,) * (len(active) > 1)
    turn.say(*pieces, "" if active else f' Try: "{EXAMPLE}".', buttons=(*cancel_buttons(active[:8]), *everything))


def decision(turn: Turn, intent: Intent) -> None:
    """A button of an approval. It names one asking of one step, so it works once."""
    row = run = None
    match intent.argument.split():
        case [number, asking, "yes" | "no"] if number.isdecimal() and len(number) < 10:
            row = turn.store.runs.step(int(number))
            run = turn.store.runs.locked(row.run_id) if row else None
    approved = intent.argument.endswith("yes")
    if not (row and run and approvals.may_decide(turn.person, run, row, approved=approved)):
        whom = "an admin" if row and approvals.is_for_admin(row) else "the person who set that work"
        raise Refusal(f"Only {whom} can answer it.")
    if row.waits_for != APPROVAL or str(row.seq) != asking or (row.wake_at or 0) <= turn.store.now:
        raise Refusal("That was answered already, or has run out. Nothing more was done.")
    approvals.decide(turn.store, row, approved=approved, by_author=turn.person.owns(run))
    turn.say("Going ahead." if approved else "All right, I won't.")


def active_plans(turn: Turn) -> list[Run]:
    active = turn.store.runs.with_status(RunStatus.ACTIVE, turn.agent.id)
    return [run for run in active if run.cause in PLANS and turn.person.owns(run)]


def _read(turn: Turn, text: str, answer: str) -> None:
    try:
        clauses = read_plan(text, turn.local_now, turn.lexicon, answer)
    except Query as query:
        if not query.about_time:
            raise Refusal(f"{query} I planned nothing.") from None
        turn.ask(Asked.WHEN, text, f"{query} Your time zone is {turn.zone}.")
        return
    if clauses is None:
        raise Refusal(f'I can\'t tell what to do, or when. Try: "{EXAMPLE}".')
    if any(clause.recurrence for clause in clauses):
        proposals.propose(turn, clauses)
    else:
        _start(turn, clauses)


def _start(turn: Turn, clauses: list[Clause]) -> None:
    settings, composer = turn.settings, Composer(turn)
    for clause in clauses:
        if clause.act is Act.DIGEST:
            raise Refusal('A digest tells what is new since the last, so it needs a rhythm: "every Monday at 9".')
        composer.add(clause)
    steps = composer.finished()
    check_limits(turn, steps)
    if len(active_plans(turn)) >= settings.max_plans:
        raise Refusal(f"You have {settings.max_plans} active plans, which is the limit. /plans lists them.")
    title = shorten(kind_of(next((step for step in steps if step.kind != "wait"), steps[0])).describe(), 80)
    flow, consent = Flow(name=title, steps=tuple(steps)), composer.consent
    run = runs.new_run(turn.store, turn.origin, turn.agent.id, Cause.PLAN, flow, turn.zone, inputs=consent.model_dump())
    is_mail_for_now = len(steps) == 1 and steps[0].kind == "email" and not consent.approved
    lacks_account = any(step.kind == "email" for step in steps) and not mail_account_of(
        turn.store, turn.vault, run.author
    )
    if is_mail_for_now and lacks_account:
        raise Refusal("I send e-mail only from your own account. Send me /mail to set it, then say that again.")
    runs.start(turn.store, settings, run)
    for task in composer.to_hold:
        lifecycle.pause(turn.store, turn.store.tasks.locked(task.id))
    if is_mail_for_now:  # its step shows the message, and asks
        return
    notes = [f"Task {task.id} is paused until then." for task in composer.to_hold]
    if lacks_account:
        notes.append("You have no mail account set yet. Send me /mail before the e-mail is due.")
    if drafts := [step for step in steps if step.id in (consent.drafted or ())]:
        is_soon = any(step.at and step.at - turn.store.now <= DRAFT_SECONDS for step in drafts)
        notes.append(
            "I drafted the e-mail's words" + (", so it waits for your Send when it is due." if is_soon else ".")
        )
    if any(step.kind in ("wait", "history") for step in steps):
        notes.append(_blind_spot(turn) or f"I keep this thread's messages for {settings.history_days} days.")
    if len(steps) > 1:
        notes.append(f"It expires {shown_time(run.wake_at or 0, run.zone, turn.store.now)}.")
    announce(turn, run, notes)


def announce(turn: Turn, run: Run, notes: list[str]) -> None:
    buttons = (Button(CANCEL, f"/unplan {run.id}"), *_edit_buttons(turn, run))
    turn.say("Got it. ", bold(f"Plan {run.id}"), *_lines(turn, run), *(f"\n{note}" for note in notes), buttons=buttons)


def _edit_buttons(turn: Turn, run: Run) -> list[Button]:
    rows = [
        row for row in turn.store.runs.level(run.id, None, 0) if row.step["kind"] == Email.name and row.status in OPEN
    ]
    return [edit_button(row, f"Edit step {row.step['id']}" if rows[1:] else "Edit") for row in rows[:_EDIT_BUTTONS]]


def check_limits(turn: Turn, steps: list[Step]) -> None:
    settings, now = turn.settings, turn.store.now
    if len(steps) > settings.plan_steps:
        raise Refusal(f"That takes {len(steps)} steps, and a plan has up to {settings.plan_steps}. Make it two plans.")
    last = max(step.at or step.settings.get("until") or now + step.settings.get("seconds", 0) for step in steps)
    if len(steps) > 1 and last > now + settings.plan_days * _DAY:
        raise Refusal(f"A plan of several steps lasts {settings.plan_days} days. Set the later step on its own.")
    if last > now + _FURTHEST_YEARS * 366 * _DAY:
        raise Refusal(f"I look up to {_FURTHEST_YEARS} years ahead. Name an earlier time.")


def _blind_spot(turn: Turn) -> str:
    if turn.origin.sees_all:
        return ""
    remedy = {
        "telegram": "make me an admin of the group, or have my privacy mode turned off",
        "discord": "have the operator set SPADEWORK_DISCORD_READ_ALL",
    }.get(turn.origin.address.platform, "invite me to the channel")
    return f"Note: here I am shown only messages meant for me, so I will miss any other. To change that, {remedy}."


def _lines(turn: Turn, run: Run, *, brief: bool = False) -> list[str]:
    return [_line(turn, run, row, brief=brief) for row in turn.store.runs.level(run.id, None, 0)]


def _line(turn: Turn, run: Run, row: StepRun, *, brief: bool) -> str:
    step, zone, now = runs.step_of(row), turn.zone, turn.store.now
    kind = kind_of(step)
    when = [
        {"yes": f"if step {source} finds it", "no": f"if step {source} doesn't", "": f"after step {source}"}[branch]
        for source, branch in step.edges
    ]
    when += [shown_time(step.at, zone, now)] if step.at else []
    until = f", until {shown_time(step.settings['until'], zone, now)}" if step.settings.get("until") else ""
    has_ended = row.status not in (StepStatus.PENDING, StepStatus.DUE)
    state = f" [{row.status}{', late' * row.late}]" if has_ended else ""
    opening = ", ".join(when) or "now"
    what = shorten(kind.describe(), 100) if brief else kind.describe()
    in_full = f"\n{kind.in_full}\n" if isinstance(kind, Email) and not brief else ""
    return f"\n{step.id}. {opening[0].upper()}{opening[1:]}: {what}{until}{state}{in_full}"


def own_plan(turn: Turn, number: int) -> Run:
    """The refusal is the same whether or not the plan exists."""
    run = turn.store.runs.get(number)
    if not (run and run.cause in PLANS and run.agent_id == turn.agent.id and turn.person.owns(run)):
        raise Refusal(f"You have no plan {number}. /plans lists yours.")
    return run


def cancel_buttons(listed: list[Run]) -> tuple[Button, ...]:
    return tuple(
        Button(f"Cancel plan {run.id}", f"/unplan {run.id}") for run in listed if run.status == RunStatus.ACTIVE
    )
