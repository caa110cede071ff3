"""Publications: a view that is posted to a chat on a schedule."""

import re

from bot.agents.roles import Role
from bot.conversation.command import Command
from bot.conversation.commands.results import saved_views, views
from bot.conversation.commands.results.answers import list_tasks, refusing
from bot.conversation.commands.results.saved_views import SCROLLBACK, last_shown, recall
from bot.conversation.commands.results.tokens import may_be_question
from bot.conversation.commands.schedules import proposals
from bot.conversation.pending import Fill
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.flows.goals import Goal, reported
from bot.flows.graph import Step
from bot.flows.steps.publish import allowed_chat, visible_views
from bot.language.lexicon import fold
from bot.language.plans.timing import names_a_time
from bot.language.times import FoundRecurrence, Unsure, find_recurrence, without_spans
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import View, describe
from storage.tables import Task
from storage.tables.views import StoredView

_USAGE = 'Say it like "publish VIEW every Monday at 9", and add "to CHAT" for a chat that an admin allowed.'
_VERB = re.compile(r"^(?:please,? )?(?:post|publish|send|share|show)(?: me| us)?\b", re.IGNORECASE)
_TARGET = re.compile(r"\s(?:to (?:the |chat )?#?|in #)([^\W\d][\w-]*)(?: chat| channel)?", re.IGNORECASE)
_HERE = re.compile(r"\s(?:here|to me|to us|(?:to|in) this (?:chat|channel))\b", re.IGNORECASE)
_FORMAT = re.compile(r",?\s+(?:as|in) (?:an? )?(csv|excel|xlsx)\b", re.IGNORECASE)
_NAMED = re.compile(r"(?:(?:the|my) )?(?:view )?(.+?)(?: view)?", re.IGNORECASE)
_STORED = re.compile(r"stored ([0-9]{1,9})")
_THIS = ("", "this", "that", "it", "these", "those", "them", "view")


class Publish(Command):
    """Post a view to a chat on a schedule."""

    text_field = "timing"

    request: str  # "bargains every Monday at 9 to deals"
    timing: str = ""  # if the request lacked it

    def run(self, turn: Turn) -> None:
        what, to, format, timing = _parts(turn, f"{self.request} {self.timing}")
        if isinstance(timing, Unsure):
            raise Refusal(f"{timing.question} {_USAGE}")
        if to and (allowed_chat(turn.agent, to) is None or turn.person.role < Role.MEMBER):
            raise Refusal(f"I may not post to “{to[:40]}” for you. An admin can send /allow chat NAME in that chat.")
        subject = _saved(turn, what) or _unsaved(turn, what)
        if timing is None:
            question = 'How often should I post it? For example: "every Monday at 9".'
            turn.ask(Fill(command=self), question)
            return
        stored = subject if isinstance(subject, StoredView) else _saved_now(turn, *subject)
        step = Step(id="1", kind="publish", settings={"view": stored.name, "to": to.lower(), "format": format})
        about = f"task {stored.task_id}, {describe(View.model_validate(stored.view))}"
        deliverable = f"the first rows of {about}, and a file of all{f', in the chat {to}' * bool(to)}"
        goal = Goal(title=f"publish {stored.name}", deliverable=deliverable, steps=reported(step, quiet=True))
        proposals.offer(turn, goal, timing.recurrence)


@slash("publish", HelpTopic.RESULTS, "Post a view on a schedule: 'NAME every Monday at 9 to CHAT'", "request")
def _publish(line: SlashArguments) -> Command:
    return Publish(request=line.text)


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """Reads "send me the cheapest matches every Monday"."""
    text = said.text
    if not said.addressed or not _VERB.search(text) or not list_tasks(turn):
        return None
    what, _, _, timing = _parts(turn, text)
    if not isinstance(timing, FoundRecurrence):
        return None
    is_meant = _saved(turn, what) or (what.lower().removesuffix(" view") in _THIS and last_shown(turn, 1))
    if not is_meant and views.may_be_asked(turn, what) and may_be_question(what, turn.lexicon):
        columns, question = views.asked(turn, f"show {what}")
        is_meant = not question.stray and views.is_question(turn, columns, question, views.Rival.NOTHING)
    return reading(Publish(request=text)) if is_meant else None


def _parts(turn: Turn, text: str) -> tuple[str, str, str, FoundRecurrence | Unsure | None]:
    """What to post, where, in which format, and when. The time is read last, since "9 to" and "9 as" would blur it."""
    format = "csv" if (said := _FORMAT.search(text)) and said[1].lower() == "csv" else "xlsx"
    text = _HERE.sub("", _FORMAT.sub("", f" {_VERB.sub('', text)}"))
    target = next((each for each in _TARGET.finditer(text) if allowed_chat(turn.agent, each[1])), None)
    if target is None:
        unknown = (each for each in _TARGET.finditer(text) if not names_a_time(each[1], turn.local_now, turn.lexicon))
        target = next((each for each in unknown if not text[: each.start()].endswith(("close", "low", "high"))), None)
    if target:
        text = text[: target.start()] + text[target.end() :]
    timing = find_recurrence(text, turn.local_now, turn.lexicon)
    what = without_spans(text, timing.spans if isinstance(timing, FoundRecurrence) else ())
    return what, target[1] if target else "", format, timing


def _saved(turn: Turn, what: str) -> StoredView | None:
    if number := _STORED.fullmatch(what):
        recall(turn, int(number[1]))
        stored = turn.store.views.get(int(number[1]))
        return stored if stored and stored.name else None
    name = _NAMED.fullmatch(what)
    return saved_views.named(turn, what) or (saved_views.named(turn, name[1]) if name else None)


def _unsaved(turn: Turn, what: str) -> tuple[Task, View]:
    if what.lower().removesuffix(" view") in _THIS:
        if (shown := last_shown(turn, SCROLLBACK)) is None:
            raise Refusal(f"Name the view to publish; /views lists them. {_USAGE}")
        return recall(turn, shown)
    columns, question = views.asked(turn, what)
    if question.stray:
        raise Refusal(f"You have no view “{what[:40]}”; /views lists them. {_USAGE}")
    view = views.whole_view(turn, columns, question)
    with refusing(columns.task):
        look_up(view, columns)
    return columns.task, view


def _saved_now(turn: Turn, task: Task, view: View) -> StoredView:
    """A publication follows a view by its name, so one with no name gets one."""
    known = visible_views(turn.store, turn.agent.id, turn.person)
    for stored in known:
        if stored.author in turn.person.accounts and (stored.task_id, View.model_validate(stored.view)) == (
            task.id,
            view,
        ):
            return stored
    taken = {fold(stored.name or "") for stored in known}
    name = next(name for number in range(1, len(taken) + 2) if (name := f"view {number}") not in taken)
    return saved_views.save(turn, task, view, name)
