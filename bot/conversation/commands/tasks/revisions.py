"""Changing a task's brief, and changing it back."""

from bot.conversation.command import Command, Effect
from bot.conversation.commands.help import CHANGE_EXAMPLE
from bot.conversation.commands.tasks import briefs, columns, research_results
from bot.conversation.commands.tasks.cards import ShowCards
from bot.conversation.commands.tasks.choice import (
    NOT_CANCELLED,
    TaskCommand,
    choose,
    named_by,
    numbered_task,
    require_not_cancelled,
)
from bot.conversation.commands.tasks.confirmations import doubt_about
from bot.conversation.commands.tasks.control import Resume, slots_refusal
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.pending import Fill, confirm
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.language.brief import Brief, Column
from bot.language.criteria import Feature, FreeText, Range, Value, tests_in
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import dimension_of, field_for
from bot.language.plans.words import whole, words_of
from bot.language.quantities.amounts import find_quantities
from bot.language.requests.columns.additions import as_added
from bot.language.requests.description import describe_change
from bot.language.requests.parser import looks_like_revision, narrowed_request, revise, revise_by_gist
from bot.language.synonyms import names_synonyms
from bot.messages import Form, Receipt, bold
from bot.notebook.progress import progress_of, tally
from bot.tasks import lifecycle
from bot.tasks.kinds import task_kind
from bot.tasks.state import Status, brief_of
from storage.tables import Task


class Revise(TaskCommand):
    """Change what a task seeks: its subject, place, criteria, columns or sites. With no change, ask for one."""

    title = "Change the criteria"
    suits = NOT_CANCELLED
    text_field = "change"

    change: str = ""
    is_sure: bool = True  # else a change that looks like a slip is asked about first

    def run(self, turn: Turn) -> None:
        lists = [] if self.is_sure else [task for task in turn.own_tasks() if task_kind(task).has_rows]
        for task in choose(turn, self, NOT_CANCELLED, among=lists):
            require_not_cancelled(task)
            if not task_kind(task).has_rows:
                self._refocus(turn, task)
            elif self.change:
                self._revise(turn, task)
            else:
                question = f"What should change in task {task.id}? For example: {CHANGE_EXAMPLE}"
                turn.ask(_asking(task), question, *briefs.lines_of(brief_of(task)))

    def _refocus(self, turn: Turn, task: Task) -> None:
        if self.change:
            research_results.refocus(turn, task, self.change)
        else:
            turn.ask(_asking(task), research_results.focus_question(turn, task))

    def _revise(self, turn: Turn, task: Task) -> None:
        old = brief_of(task)
        brief = _revised(turn, task, self.change)
        if brief != old and not self.is_sure and (doubt := doubt_about(old, brief, self.change, turn.lexicon)):
            question = f"{doubt} Say yes to change task {task.id} so, or say the change again."
            turn.ask(confirm(Revise(task=task.id, change=self.change), "Yes, change it"), question)
        else:
            take_brief(turn, task, brief)


class ReviseByForm(TaskCommand):
    opens_form = True

    def run(self, turn: Turn) -> None:
        revision = Revise(task=numbered_task(turn, self.task or 0, manage=True).id)
        if turn.can_show_form:
            hint = f"For example: {CHANGE_EXAMPLE}"
            turn.receipt = Receipt(Form(revision.as_action(), "Change criteria", "What should change?", hint))
        else:
            turn.run(revision)


class FindSame(TaskCommand):
    """Start a new task with the brief of another, changed: "the same for Valencia"."""

    effect = Effect.SHOWS  # of the task that it copies

    change: str
    in_place: bool = False  # the change is only the name of another place

    def fits(self, situation: Situation) -> bool:
        return (
            bool(situation.of(WorkType.TASK))
            and self.change[:1].isupper()
            and narrowed_request(f"find things in {self.change}", situation.lexicon) is not None
        )

    def run(self, turn: Turn) -> None:
        lists = [task for task in turn.own_tasks() if task_kind(task).can_be_watched]
        for task in choose(turn, self, among=lists):
            brief = _revised(turn, task, f"in {self.change} instead" if self.in_place else self.change)
            briefs.start_like(turn, task, self.change, brief)


class Suppose(TaskCommand):
    """A "what if" is a question, so it changes nothing by itself."""

    effect = Effect.SHOWS

    change: str

    def fits(self, situation: Situation) -> bool:
        return bool(situation.of(WorkType.TASK))

    def run(self, turn: Turn) -> None:
        if not looks_like_revision(self.change, turn.lexicon):
            example = f'"what if it were {CHANGE_EXAMPLE}"'
            raise Refusal(f"I can try out only criteria, as in {example}. Nothing has changed.")
        question = f"Shall I make it “{self.change}”? No card is lost, and you can change it back. Say yes or no."
        turn.ask(confirm(Revise(task=self.task, change=self.change), "Yes, change it"), question)


class ShowBrief(TaskCommand):
    """Say what a task seeks."""

    effect = Effect.SHOWS
    title = "Show the brief"

    def run(self, turn: Turn) -> None:
        for task in choose(turn, self, [Status.RUNNING], NOT_CANCELLED):
            change = ReviseByForm(task=task.id).button("Change criteria")
            turn.say(bold(f"Task {task.id}"), *briefs.lines_of(brief_of(task)), buttons=(change,))


class RestoreBrief(TaskCommand):
    internal = True

    brief: Brief
    replacing: Brief

    def run(self, turn: Turn) -> None:
        task = numbered_task(turn, self.task or 0, manage=True)
        require_not_cancelled(task)
        if describe_change(self.replacing, brief_of(task)):
            raise Refusal(f"Task {task.id} has been changed again since, so I left it. Undo that change first.")
        change_brief(turn, task, self.brief)


@slash("criteria", HelpTopic.TASKS, "Change a task's criteria", "change", numbers="task")
def _criteria(line: SlashArguments) -> Command:
    return Revise(change=line.whole) if opens_with_an_amount(line) else Revise(task=line.number, change=line.text)


def opens_with_an_amount(line: SlashArguments) -> bool:
    """Tells "2 ha or more" and "3 bedrooms" from "2 under 500", which names task 2."""
    first = next(iter(find_quantities(line.whole, line.lexicon)), None)
    if first and first.start == 0 and first.unit and first.unit != "in" and not line.text[:1].isdigit():
        return True
    field = field_for(line.verb, line.lexicon)
    return bool(field and dimension_of(field)) and not any(map(str.isdigit, line.text))


def recognise_refocus(turn: Turn, said: Utterance) -> Reading | None:
    """After research, "also cover noise" is about that."""
    latest = turn.own_tasks()[-1:] if whole(rf"{words_of(turn.lexicon)('refocus')}\s.+", said.text) else []
    if said.addressed and latest and not task_kind(latest[0]).has_rows:
        return reading(Revise(task=said.task or latest[0].id, change=said.text))
    return None


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    lists = [task for task in turn.own_tasks() if task_kind(task).has_rows]
    has_gist = _has_gist(said, [task for task in lists if said.task in (None, task.id)])
    if (change := said.without_task if has_gist else change_in(said)) is None:
        return None
    if said.task is None and not lists:
        return None
    named = named_by(stems(change), lists) if len(lists) > 1 else []
    number = said.task or (named[0].id if len(named) == 1 else None)
    if number is None and said.situation.is_reply and said.situation.is_about(WorkType.TASK):
        number = said.situation.focus[0].number
    if (said.has("same") or (has_gist and _asks_for_the_same(said))) and said.addressed:
        return reading(FindSame(task=number, change=change))
    latest = next((task for task in lists if task.id == number), lists[-1]) if lists else None
    revised = revise(brief_of(latest), change, turn.lexicon, turn.local_now.date()) if latest else None
    if (
        latest
        and revised
        and _adds_mere_words(brief_of(latest), revised, turn.lexicon)
        and not (said.task or has_gist or said.has("demanding" if said.is_remark else "requiring"))
    ):
        return None
    is_lost = latest is not None and revised is None
    is_marked = said.task or said.has("criteria") or said.has("replacing") or said.talk.has("set", "add", "exclude")
    is_same = latest is not None and revised == brief_of(latest) and not (has_gist or said.has_digits)
    if (is_lost or is_same) and not is_marked:
        return None
    revision = Revise(task=number, change=change, is_sure=False)
    return Reading((revision,), is_lost=is_lost, is_loose=is_lost or "?" in change)


def recognise_without_task(turn: Turn, said: Utterance) -> Reading | None:
    """A change with nothing to change is answered by how to start."""
    is_change = said.has("requiring") and not (said.is_request or said.situation.focus or turn.own_tasks())
    change = change_in(said) if is_change and not said.talk.has("seek") else None
    return reading(Revise(change=change, is_sure=False)) if change else None


def _asks_for_the_same(said: Utterance) -> bool:
    """In "please update the same", the word is only a pronoun."""
    request = said.talk.request
    return any(not request.is_break(span.end) for span in said.talk.find("same"))


def _has_gist(said: Utterance, lists: list[Task]) -> bool:
    if not (lists and said.addressed) or (said.is_question and not said.has("proposing")):
        return False
    if said.orders_search and not said.talk.has("add", "same"):
        return False
    old = brief_of(lists[-1])
    new = revise_by_gist(old, said.without_task, said.situation.lexicon)
    is_another_search = new and new.subject != old.subject and said.orders_search and not said.talk.has("same")
    return new is not None and not is_another_search


def change_in(said: Utterance) -> str | None:
    """The words of a message that is meant as a change of criteria. A question is none, unless it is a proposal."""
    lexicon, text = said.situation.lexicon, said.without_task
    if said.is_question and not said.has("proposing"):
        return None
    if names_synonyms(text, lexicon) and not said.orders_search:
        return text
    results, must = ("|".join(lexicon.words("query", concept)) for concept in ("ruled", "must"))
    if rule := whole(rf"(?:all |the |my )*(?:{results}) (?:{must}) (?:be )?(?!not |never )(.+)", text):
        return f"only {rule[1]}"
    if said.orders_search and not said.has("replacing"):
        return None
    is_marked = said.task is not None or said.has("criteria") or (said.has("same") and said.has("proposing"))
    return text if said.is_revision or (is_marked and text) else None


def take_brief(turn: Turn, task: Task, brief: Brief) -> None:
    """New columns alone are filled in the rows that are there."""
    old = brief_of(task)
    if brief == old:
        turn.say(bold(f"Task {task.id}"), " already has that brief.", *briefs.lines_of(brief))
    elif added := _only_added(old, brief):
        columns.add_columns(turn, task, [as_added(each, turn.lexicon) for each in added])
    else:
        change_brief(turn, task, brief if task_kind(task).has_sources else _for_own_rows(turn, old, brief))


def change_brief(turn: Turn, task: Task, brief: Brief) -> None:
    """Says what has changed, and what that does to the counts."""
    store, old = turn.store, brief_of(task)
    before = progress_of(store, task).results
    lifecycle.change_brief(store, turn.settings, turn.lexicon, task, brief)
    restore = RestoreBrief(task=task.id, brief=old, replacing=brief_of(task))
    buttons = [*turn.undoable(f"the change to task {task.id}", restore)]
    buttons += [Export(task=task.id, format="xlsx").button("Excel"), ShowCards(task=task.id).button("Cards")]
    if task.status == Status.PAUSED:
        outlook = "The task stays paused; continue it to search on."
        buttons.append(Resume(task=task.id).button("Continue"))
    else:
        try:
            lifecycle.resume(store, turn.settings, task)
            outlook = "The search goes on under this brief."
        except lifecycle.NoSlot as refused:
            outlook = f"The search can't go on yet. {slots_refusal(turn, refused)} Then continue task {task.id}."
    lines = describe_change(old, brief_of(task))
    if any(before.values()):
        after = progress_of(store, task).results
        lines.append(f"I judged the stored cards again. Now: {tally(after)}. Before: {tally(before)}.")
    heading = " has its earlier brief again." if turn.is_undoing else " has a new brief."
    turn.say(bold(f"Task {task.id}"), "\n".join([heading, *lines, outlook]), buttons=tuple(buttons))


def _adds_mere_words(old: Brief, new: Brief, lexicon: Lexicon) -> bool:
    """Any remark can be read as a criterion, as "I need a holiday" can. Only words such as "with" make it one."""
    if (new.preferences, new.count) != (old.preferences, old.count):
        return True
    had = {column.field for column in old.columns} | {
        test.field for each in new.criteria for test in tests_in(each) if isinstance(test, Range)
    }
    if any(column.field not in had and not field_for(column.name, lexicon) for column in new.columns):
        return True
    added = (test for criterion in new.criteria if criterion not in old.criteria for test in tests_in(criterion))
    return any(
        isinstance(test, Value | FreeText | Feature) or (isinstance(test, Range) and _is_unknown(test))
        for test in added
    )


def _is_unknown(limit: Range) -> bool:
    return bool(limit.attribute) and not (limit.unit or dimension_of(limit.field))


def _asking(task: Task) -> Fill:
    return Fill(command=Revise(task=task.id), takes_request=True)


def _revised(turn: Turn, task: Task, change: str) -> Brief:
    if (brief := revise(brief_of(task), change, turn.lexicon, turn.local_now.date())) is None:
        raise Refusal(f"I can't tell what to change, so task {task.id} is as it was. Say it like: {CHANGE_EXAMPLE}")
    return brief


def _for_own_rows(turn: Turn, old: Brief, new: Brief) -> Brief:
    """No list is read for such a task, so each new column is looked for row by row."""
    had = {column.field for column in old.columns}
    wanted = tuple(each if each.field in had else as_added(each, turn.lexicon) for each in new.columns)
    sites = new.sources or (old.row_sites if new.only_sources else ())
    return new.model_copy(update={"columns": wanted, "row_sites": sites, "sources": (), "only_sources": True})


def _only_added(old: Brief, new: Brief) -> list[Column]:
    """The new columns, if nothing else has changed."""
    kept, added = new.columns[: len(old.columns)], new.columns[len(old.columns) :]
    return list(added) if new.model_copy(update={"columns": kept}) == old else []
