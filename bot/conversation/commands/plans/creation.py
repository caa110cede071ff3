"""A message about the future becomes a plan, which is active at once."""

import re

from bot.agents.profiles import mail_account_of
from bot.conversation.command import Command, Number
from bot.conversation.commands.plans.management import (
    EXAMPLE,
    CancelPlan,
    described,
    edit_buttons,
    lines_of,
    require_room,
)
from bot.conversation.commands.plans.steps import Composer
from bot.conversation.commands.schedules import proposals
from bot.conversation.commands.tasks.control import Resume
from bot.conversation.pending import PendingQuestion
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.flows.execution import approvals, runs
from bot.flows.graph import Flow, RunCause, Step
from bot.flows.step_kind import APPROVAL, shown_time
from bot.flows.steps.email import DRAFT_SECONDS
from bot.language.phrases import plain_words
from bot.language.plans import Act, Ambiguous, Clause, read_plan, with_answer
from bot.language.plans.timing import names_a_time
from bot.language.plans.words import search, whole, words_of
from bot.messages import Button, bold
from bot.tasks import lifecycle
from bot.wording import shorten
from storage.tables import Run

_DAY = 86_400
_FURTHEST_YEARS = 10


class MakePlan(Command):
    """Do something later, or on a schedule: a reminder, an e-mail, a follow-up, a search, a digest."""

    request: str
    time: str = ""  # the answer to "When?"

    def run(self, turn: Turn) -> None:
        _read(turn, self.request, self.time)


class Remind(Command):
    """Set a reminder: "tomorrow at 9 to call the notary"."""

    reminder: str

    def fits(self, situation: Situation) -> bool:
        """Its examples are follow-ups, such as "another one at 5 to buy bread"."""
        words = words_of(situation.lexicon)
        is_timed = situation.is_about(WorkType.PLAN) and names_a_time(self.reminder, situation.now, situation.lexicon)
        return is_timed and not search(
            rf"^{words('remind', 'reminder', 'send', 'seek', 'tell', 'email')}", self.reminder
        )

    def run(self, turn: Turn) -> None:
        names_whom = whole(rf"(?:{words_of(turn.lexicon)('me', 'everyone')}|@|\w+:\w).*", self.reminder)
        _read(turn, f"remind {'' if names_whom else 'me '}{self.reminder}", "")


class When(PendingQuestion):
    request: str

    def read(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        if said.is_about_later or said.is_request:
            return ()
        attempts = [MakePlan(request=request) for request in with_answer(self.request, said.text)]
        for attempt in (*attempts, MakePlan(request=self.request, time=said.text)):
            try:
                read_plan(attempt.request, turn.local_now, turn.lexicon, attempt.time)
            except Ambiguous:
                continue
            return (attempt,)
        return ()


@slash("remind", HelpTopic.LATER, "Set a reminder: 'tomorrow at 9 to call the notary'", "reminder")
def _remind(line: SlashArguments) -> Command:
    return Remind(reminder=line.text)


@slash("plan schedule", HelpTopic.LATER, "Do something later, follow it up, or repeat it on a schedule", "request")
def _plan(line: SlashArguments) -> Command:
    return MakePlan(request=line.text)


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """In a thread, people also tell each other what to do later."""
    is_for_the_bot = said.addressed or plain_words(said.text)[:2] == ["remind", "me"]
    return reading(MakePlan(request=said.text)) if is_for_the_bot and said.is_about_later else None


class Decide(Command):
    """A button of an approval. It names one asking of one step, so it works once."""

    step: Number
    asking: Number
    approved: bool

    def run(self, turn: Turn) -> None:
        row = turn.store.runs.step(self.step)
        run = turn.store.runs.locked(row.run_id) if row else None
        if not (row and run and approvals.may_decide(turn.person, run, row, approved=self.approved)):
            whom = "an admin" if row and approvals.is_for_admin(row) else "the person who set that work"
            raise Refusal(f"Only {whom} can answer it.")
        if row.waits_for != APPROVAL or row.seq != self.asking or (row.wake_at or 0) <= turn.store.now:
            raise Refusal("That was answered already, or has run out. Nothing more was done.")
        approvals.decide(turn.store, row, approved=self.approved, by_author=turn.person.owns(run))
        turn.say("Going ahead." if self.approved else "All right, I won't.")


@slash("decide")
def _decide(line: SlashArguments) -> Command:
    if not (said := re.fullmatch(r"([0-9]{1,9}) ([0-9]{1,9}) (yes|no)", line.text)):
        raise Refusal("Only the person who set that work can answer it.")
    return Decide(step=int(said[1]), asking=int(said[2]), approved=said[3] == "yes")


def _read(turn: Turn, text: str, answer: str) -> None:
    try:
        clauses = read_plan(text, turn.local_now, turn.lexicon, answer)
    except Ambiguous as query:
        if not query.about_time:
            raise Refusal(f"{query} I planned nothing.") from None
        turn.ask(When(request=text), f"{query} Your time zone is {turn.zone}.")
        return
    if clauses is None:
        raise Refusal(f'I can\'t tell what to do, or when. Try: "{EXAMPLE}".')
    carry_out(turn, clauses)


def carry_out(turn: Turn, clauses: list[Clause]) -> None:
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
    require_room(turn)
    title = shorten(described(turn, next((step for step in steps if step.kind != "wait"), steps[0])), 80)
    flow, consent = Flow(name=title, steps=tuple(steps)), composer.consent
    run = runs.new_run(
        turn.store, turn.origin, turn.agent.id, RunCause.PLAN, flow, turn.zone, inputs=consent.model_dump()
    )
    is_mail_for_now = len(steps) == 1 and steps[0].kind == "email" and not consent.approved
    lacks_account = any(step.kind == "email" for step in steps) and not mail_account_of(
        turn.store, turn.secret_store, run.author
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
    if any(step.kind == "wait" and not step.settings.get("until") for step in steps):
        notes.append(f"It expires {shown_time(run.wake_at or 0, run.zone, turn.store.now)}.")
    held = (Resume(task=task.id) for task in composer.to_hold)
    turn.undoable(f"making plan {run.id}", CancelPlan(plan=run.id), *held)
    announce(turn, run, notes)


def announce(turn: Turn, run: Run, notes: list[str], undo: tuple[Button, ...] = ()) -> None:
    buttons = (CancelPlan(plan=run.id).button("Cancel"), *undo, *edit_buttons(turn, run))
    remarks = "".join(f"\n{note}" for note in notes)
    turn.say("Got it. ", bold(f"Plan {run.id}"), *lines_of(turn, run), remarks, buttons=buttons)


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
