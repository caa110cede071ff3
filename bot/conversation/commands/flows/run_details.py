"""One run of a flow, step by step."""

from bot.conversation.command import Command, Effect, Number
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.execution import runs
from bot.flows.execution.trace import record_of, trace_of
from bot.flows.graph import PLANS, RunStatus
from bot.messages import bold
from storage.tables import Run


class ShowRun(Command):
    """Show a run's steps, or send all of it as a file."""

    effect = Effect.SHOWS

    number: Number
    as_file: bool = False

    def run(self, turn: Turn) -> None:
        run = _numbered(turn, self.number)
        if self.as_file:
            file = {"name": f"run-{run.id}.json", "text": record_of(turn.store, run)}
            turn.say(f"Run {run.id} in full.", export=file)
            return
        text, picture = trace_of(turn.store, run)
        buttons = [self.but(as_file=True).button("Run as file")]
        if run.status == RunStatus.ACTIVE:
            buttons.append(CancelRun(number=run.id).button("Cancel run"))
        state = f": {run.status}. {run.note}".rstrip()
        turn.say(bold(runs.name_of(run)), state, f"\n{text}", buttons=tuple(buttons), export=picture)


class CancelRun(Command):
    """Stop a run that is under way."""

    number: Number

    def run(self, turn: Turn) -> None:
        run = _numbered(turn, self.number)
        if run.status != RunStatus.ACTIVE:
            raise Refusal(f"{runs.name_of(run)} is already {run.status}.")
        runs.end(turn.store, turn.settings, turn.store.runs.locked(run.id), RunStatus.CANCELLED)
        turn.say(bold(runs.name_of(run)), " is cancelled. What its steps have done stays done.")


@slash("runs", HelpTopic.FLOWS, "Show a run's steps; 'file' gets them all, 'cancel' stops it", "action", numbers="run")
def _runs(line: SlashArguments) -> Command:
    if line.verb in ("cancel", "stop"):
        return CancelRun(number=line.number or 0)
    return ShowRun(number=line.number or 0, as_file=line.verb == "file")


def _numbered(turn: Turn, number: int) -> Run:
    run = turn.store.runs.get(number)
    may = turn.person.owns if run and run.cause in PLANS else turn.person.may_manage
    if run is None or run.agent_id != turn.agent.id or not may(run):
        raise Refusal("You have no such run. /flows NUMBER history lists a flow's runs by number.")
    return run
