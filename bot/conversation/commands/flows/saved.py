"""Listing saved flows, running one, scheduling it and reading its history."""

from bot.conversation.commands.flows import drafts, model_drafts
from bot.conversation.commands.schedules import proposals
from bot.conversation.commands.schedules.management import history_line
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.flows import runs, schedules
from bot.flows.checking import schedule_faults
from bot.flows.editing import examples
from bot.flows.goals import Goal
from bot.flows.graph import PLANS, STANDING, Cause, Flow, RunStatus, ScheduleStatus
from bot.flows.trace import record_of, trace_of
from bot.language.lexicon import fold
from bot.language.times import FoundRecurrence, find_recurrence
from bot.messages import Button, bold
from bot.model.client import may_use_model
from bot.wording import counted, shorten
from storage.tables import SavedFlow

_RUNS_SHOWN = 10
_BY_HAND = "With commands, start from /draft new NAME or /draft example NAME."
_USAGE = "Send /flows NUMBER and one of: run [TEXT], test [TEXT], schedule WHEN, edit, file, history, delete."


def flows(turn: Turn, intent: Intent) -> None:
    drafts.require_member(turn)
    if intent.task is None and not intent.argument.strip():
        _list(turn)
        return
    saved, action, rest = _chosen(turn, intent)
    if action not in ("", "show", "file", "download"):
        drafts.require_rights(turn, saved)
    match action:
        case "" | "show":
            drafts.show_saved(turn, saved)
        case "file" | "download":
            turn.say(
                f"{saved.name}, version {saved.version}. Upload it again to change it.",
                export=drafts.file_of(Flow.model_validate(saved.flow), saved.version),
            )
        case "edit":
            drafts.keep(turn, Flow.model_validate(saved.flow), saved)
        case "repair" if may_use_model(turn.settings, turn.agent):
            if not ((current := drafts.draft_of(turn)) and current.flow_id == saved.id):
                drafts.begin(turn, Flow.model_validate(saved.flow), saved)
            model_drafts.pose(turn, "repair")
        case "run" | "test":
            _run(turn, saved, Cause.TEST if action == "test" else Cause.MANUAL, rest)
        case "schedule":
            _schedule(turn, saved, rest)
        case "history":
            _history(turn, saved)
        case "delete":
            _delete(turn, saved, is_sure=rest.lower() == "yes")
        case _:
            raise Refusal(_USAGE)


def draft(turn: Turn, intent: Intent) -> None:
    try:
        _work_on_draft(turn, intent)
    except Refusal as refusal:
        if drafts.draft_of(turn) is None:
            raise
        turn.ask(Asked.DRAFT, "", str(refusal))  # so that the next message can mend it


def _work_on_draft(turn: Turn, intent: Intent) -> None:
    verb, rest = [*intent.argument.split(maxsplit=1), "", ""][:2]
    if verb.lower() == "test":
        drafts.require_member(turn)
        if current := drafts.draft_of(turn):
            _require_idle(turn, turn.store.runs.flow(current.flow_id or 0))
        _run(turn, drafts.save(turn, quietly=True), Cause.TEST, rest)
    elif not drafts.command(turn, intent):
        if not may_use_model(turn.settings, turn.agent):
            raise Refusal(f"Building in words needs a model. {_BY_HAND} {drafts.USAGE}")
        model_drafts.pose(turn, intent.argument)


def run_details(turn: Turn, intent: Intent) -> None:
    run = turn.store.runs.get(intent.task or 0)
    if (
        run is None
        or run.agent_id != turn.agent.id
        or not (turn.person.owns if run.cause in PLANS else turn.person.may_manage)(run)
    ):
        raise Refusal("You have no such run. /flows NUMBER history lists a flow's runs by number.")
    action = intent.argument.strip().lower()
    if action == "file":
        turn.say(f"Run {run.id} in full.", export={"name": f"run-{run.id}.json", "text": record_of(turn.store, run)})
    elif action in ("cancel", "stop") and run.status == RunStatus.ACTIVE:
        runs.end(turn.store, turn.settings, turn.store.runs.locked(run.id), RunStatus.CANCELLED)
        turn.say(bold(runs.name_of(run)), " is cancelled. What its steps have done stays done.")
    else:
        text, picture = trace_of(turn.store, run)
        buttons = [Button("Run as file", f"/runs {run.id} file")]
        buttons += [Button("Cancel run", f"/runs {run.id} cancel")] * (run.status == RunStatus.ACTIVE)
        turn.say(
            bold(runs.name_of(run)),
            f": {run.status}. {run.note}".rstrip(),
            f"\n{text}",
            buttons=tuple(buttons),
            export=picture,
        )


def _chosen(turn: Turn, intent: Intent) -> tuple[SavedFlow, str, str]:
    """A flow by number or name, what to do with it, and the rest. The action may also stand before a name."""
    saved, words = turn.store.runs.flows(turn.agent.id), intent.argument.split()
    found = next((flow for flow in saved if flow.id == intent.task), None)
    rest = intent.argument
    for flow in sorted(saved, key=lambda flow: -len(flow.name)) if intent.task is None else ():
        size = len(flow.name.split())
        start = next(
            (at for at in (0, 1) if fold(" ".join(words[at : at + size])).strip('":,') == fold(flow.name)), None
        )
        if start is not None:
            found, rest = flow, " ".join(words[:start] + words[start + size :])
            break
    if found is None:
        raise Refusal("There is no such flow. /flows lists them.")
    action, text = [*rest.split(maxsplit=1), "", ""][:2]
    return found, action.lower(), "" if text.lower() == "now" else text


def _list(turn: Turn) -> None:
    saved = turn.store.runs.flows(turn.agent.id)
    lines = [
        f"\n{flow.id}. {flow.name}, version {flow.version}. {shorten(flow.flow['description'], 100)}" for flow in saved
    ]
    how = f'\nTo make one, say "build a flow that ..." or send a YAML file. {_BY_HAND}'
    buttons = [Button(shorten(f"Flow {flow.id}: {flow.name}", 40), f"/flows {flow.id}") for flow in saved[-7:]]
    buttons += [Button(f"Example: {name}", f"/draft example {name}") for name in examples()]
    turn.say(bold(f"{counted(len(saved), 'flow')}."), *lines, how, buttons=tuple(buttons))


def _require_idle(turn: Turn, saved: SavedFlow | None) -> None:
    if active := saved and turn.store.runs.history(saved, 1, RunStatus.ACTIVE):
        raise Refusal(f"A flow has one run at a time, and run {active[0].id} is going. /runs {active[0].id} shows it.")


def _run(turn: Turn, saved: SavedFlow, cause: Cause, text: str) -> None:
    _require_idle(turn, turn.store.runs.flow(saved.id))
    known = {"flow_id": saved.id, "saved_by": saved.saved_by, "inputs": {"text": text} if text else {}}
    run = runs.new_run(
        turn.store, turn.origin, turn.agent.id, cause, Flow.model_validate(saved.flow), turn.zone, **known
    )
    runs.start(turn.store, turn.settings, run)
    buttons = (Button("Steps", f"/runs {run.id}"), Button("Cancel run", f"/runs {run.id} cancel"))
    turn.say(bold(runs.name_of(run)), f" has started, on version {saved.version}.", buttons=buttons)


def _schedule(turn: Turn, saved: SavedFlow, when: str) -> None:
    if faults := schedule_faults(Flow.model_validate(saved.flow)):
        raise Refusal("\n".join(["This flow can't be scheduled:", *map(str, faults)]))
    found = find_recurrence(when, turn.local_now, turn.lexicon)
    if not isinstance(found, FoundRecurrence):
        question = found.question if found else 'How often? For example: "every day at 8" or "every 15 minutes".'
        turn.ask(Asked.REST, f"/flows {saved.id} schedule", f"{question} Give the whole timing.")
        return
    deliverable = "the report of its End step, from the version that is saved at the time"
    proposals.offer(turn, Goal(title=saved.name, deliverable=deliverable, flow_id=saved.id), found.recurrence)


def _history(turn: Turn, saved: SavedFlow) -> None:
    latest = turn.store.runs.history(saved, _RUNS_SHOWN)
    lines = [f"\nRun {run.id}, {history_line(turn, run).lstrip()}" for run in latest]
    buttons = tuple(Button(f"Run {run.id}", f"/runs {run.id}") for run in latest)
    turn.say(
        bold(f"Flow {saved.id}: {saved.name}"),
        ", latest first:" if lines else " has not run yet.",
        *lines,
        buttons=buttons,
    )


def _delete(turn: Turn, saved: SavedFlow, *, is_sure: bool) -> None:
    store, action = turn.store, f"/flows {saved.id} delete yes"
    if not is_sure:
        question = f"Delete flow {saved.id} ({saved.name}), its schedules and its history for good? Say yes or no."
        turn.ask(Asked.CONFIRM, action, question, buttons=(Button("Yes, delete it", action),))
        return
    for run in store.runs.history(saved, 1, RunStatus.ACTIVE):
        runs.end(store, turn.settings, run, RunStatus.CANCELLED)
    for schedule in store.runs.schedules(STANDING, turn.agent.id):
        if schedules.goal_of(schedule).flow_id == saved.id:
            schedules.set_aside(store, schedule, ScheduleStatus.DELETED)
    store.runs.trim(saved, 0)
    store.delete(saved)
    turn.say(f"Flow {saved.id} ({saved.name}) is deleted.")
