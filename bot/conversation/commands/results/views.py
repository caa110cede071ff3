"""Questions to a task's cards, and how one is told from a new task or a change of criteria."""

import re
from dataclasses import replace
from enum import Enum, auto
from typing import Literal

from bot.conversation.command import Command, Effect
from bot.conversation.commands.help import VIEW_EXAMPLE
from bot.conversation.commands.results import saved_views
from bot.conversation.commands.results.answers import ShowStoredView, answer, list_tasks, task_meant
from bot.conversation.commands.results.questions import ViewQuestion, read_question
from bot.conversation.commands.results.saved_views import DeleteView, SaveView, last_shown, recall, remember
from bot.conversation.commands.results.tokens import may_be_question, speaks_of_results
from bot.conversation.commands.tasks.choice import TaskCommand
from bot.conversation.commands.tasks.revisions import Revise, change_in, opens_with_an_amount
from bot.conversation.options import choice
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.frames import nearly_framed
from bot.conversation.understanding.references import task_number
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.flows.steps.publish import visible_views
from bot.language.criteria import Criterion, Mention, Not, Period, Place, Range, tests_in
from bot.language.phrases import plain_words
from bot.language.places import Area, Where
from bot.language.requests.description import describe_criterion
from bot.language.talk import is_everyday
from bot.messages import Button, Span, bold
from bot.model.client import may_use_model
from bot.notebook.progress import progress_of
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import STATUSES, View, describe
from bot.tasks.messages.reports import name_of
from bot.tasks.messages.view_text import is_list, merit_of
from bot.tasks.state import Status
from bot.wording import counted, shorten

_STORED = re.compile(r"stored ([0-9]{1,9}) (?:([0-9]{1,9})|(xlsx|csv))")
_SHOW = re.compile(r"^(?:show|open)(?: me)? ", re.IGNORECASE)
_RESULTS = {*STATUSES, "rows", "those"}
_LOOKING = {"superlative", "order", "summary", "asking", "showing", "listing", "csv", "xlsx", "affording"}
_BUTTONS = 10
_LONGEST = 400  # characters


class Rival(Enum):
    """What else a message that may be a question looks like."""

    NOTHING = auto()
    CHANGE = auto()
    REQUEST = auto()


class ShowView(TaskCommand):
    """Answer a question about a task's rows, or show the saved view of that name."""

    effect = Effect.SHOWS

    question: str = ""
    format: Literal["", "xlsx", "csv"] = ""

    def run(self, turn: Turn) -> None:
        if saved := saved_views.named(turn, self.question):
            turn.run(ShowStoredView(view=saved.id))
            return
        columns, question = asked(turn, self.question, self.task)
        view, format = whole_view(turn, columns, question), self.format or question.format
        answer(turn, columns, view, question.page, format, () if format else _undoable(turn, columns, view))


class HideRows(TaskCommand):
    """Show a task's rows without those that fit some words: "over a million", "in Getafe"."""

    effect = Effect.SHOWS
    suits = (Status.PAUSED, Status.FINISHED)

    rows: str

    def fits(self, situation: Situation) -> bool:
        """While a task runs, such words change its criteria."""
        return any(self.is_suited_to(task.status) for task in situation.of(WorkType.TASK))

    def run(self, turn: Turn) -> None:
        columns, question = asked(turn, f"of those, {self.rows}", self.task)
        hidden = whole_view(turn, columns, replace(question, cues=frozenset({"rows"}))).filters
        if len(hidden) != 1:
            raise Refusal('I can\'t tell which rows to hide. Name one thing, as in "hide the ones over 500k".')
        kept = [hidden[0].criterion if isinstance(hidden[0], Not) else Not(criterion=hidden[0])]
        view = whole_view(turn, columns, replace(question, view=View(filters=kept), stray=[]))
        answer(turn, columns, view, undo=_undoable(turn, columns, view))


class ShowSavedView(Command):
    """Show the saved view of that name."""

    effect = Effect.SHOWS

    name: str

    def run(self, turn: Turn) -> None:
        turn.run(ShowStoredView(view=saved_views.required(turn, self.name).id))


class ListViews(Command):
    """List the saved views."""

    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        listed = visible_views(turn.store, turn.agent.id, turn.person)
        pieces: list[str | Span] = []
        for stored in listed:
            whose = "" if stored.author in turn.person.accounts else f" Saved by {turn.name_of(stored.author)}."
            about = describe(View.model_validate(stored.view))
            pieces += ["\n", bold(stored.name or ""), f": task {stored.task_id}, {about}.{whose}"]
        buttons = tuple(ShowStoredView(view=stored.id).button(stored.name or "") for stored in listed[:_BUTTONS])
        count = f"{counted(len(listed), 'saved view')}." if listed else "No saved views."
        turn.say(bold(count), *(pieces or [f" {saved_views.HOW_TO_SAVE}"]), buttons=buttons)


@slash(
    "view query",
    HelpTopic.RESULTS,
    "Filter and sort results: 'under 200k in Getafe, cheapest first'",
    "question",
    numbers="task",
)
def _view(line: SlashArguments) -> Command:
    if stored := _STORED.fullmatch(line.text):
        return ShowStoredView.model_validate({"view": stored[1], "page": stored[2] or 1, "format": stored[3] or ""})
    return (
        ShowView(question=line.whole) if opens_with_an_amount(line) else ShowView(task=line.number, question=line.text)
    )


@slash("views", HelpTopic.RESULTS, "List saved views; 'save NAME', 'delete NAME', or NAME to see it", "action")
def _views(line: SlashArguments) -> Command:
    match line.verb:
        case "":
            return ListViews()
        case "keep" if kept := re.fullmatch(r"([0-9]{1,9})(?:\s+(.+))?", line.rest, re.DOTALL):
            return SaveView(view=int(kept[1]), name=kept[2] or "")
        case "save":
            return SaveView(name=line.rest)
        case "delete":
            return DeleteView(name=line.rest)
    return ShowSavedView(name=line.rest if line.verb == "show" else line.text)


def asked(turn: Turn, text: str, number: int | None = None) -> tuple[Columns, ViewQuestion]:
    if len(text) > _LONGEST:
        raise Refusal(f"A question has up to {_LONGEST} characters. Ask a shorter one, such as: {VIEW_EXAMPLE}")
    task = task_meant(turn, number or task_number(text, turn.lexicon), text)
    columns = Columns(turn.store, task, turn.lexicon)
    return columns, read_question(text, columns, turn.local_now)


def whole_view(turn: Turn, columns: Columns, question: ViewQuestion) -> View:
    """With stray words as words to look for, and with what it takes over from the view before."""
    if numbers := [words for words in question.stray if _has_number(words)]:
        raise Refusal(
            f"I can't tell what “{shorten(numbers[0], 60)}” is about, so I show nothing. Name its column, as in "
            '"price under 900", or put words to look for in quotes.'
        )
    said = question.view
    sought = map(columns.as_in_matches, question.stray)
    filters = [*said.filters, *(Mention(words=words) for words in sought)]
    narrows = "those" in question.cues or not (filters or question.cues & {*_RESULTS, "subject", "summary"})
    shown = last_shown(turn) if narrows and question.cues else None
    task, old = recall(turn, shown) if shown else (None, said)
    if task is not columns.task or (old.show != "list" and "those" not in question.cues):
        old = View()
    kept = [each for each in old.filters if _point(each) not in map(_point, filters)]
    if old.show != "list" or said.show != "list":
        old = View(status=old.status)
    changes = {name: getattr(said, name) for name in said.model_fields_set}
    if "reversed" in question.cues and "field" not in changes:
        by = old if old.field else old.model_copy(update=merit_of(columns)[0])
        changes |= {"field": by.field, "per": by.per, "highest_first": not by.highest_first}
    elif "field" in changes:
        changes |= {"highest_first": said.highest_first, "limit": said.limit}
    elif said.limit and not old.field:  # "the top 5"
        changes |= merit_of(columns)[0]
    return old.model_copy(update=changes | {"filters": [*kept, *filters]})


def recognise_saved(turn: Turn, said: Utterance) -> Reading | None:
    saved = saved_views.named(turn, _SHOW.sub("", said.text)) if len(said.text) <= _LONGEST else None
    if saved and (saved.author in turn.person.accounts or _SHOW.match(said.text)):
        return reading(ShowStoredView(view=saved.id))
    return None


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """The message as a question to the cards, if it clearly is one."""
    if not may_be_asked(turn, said.text):
        is_of_rows = not (said.orders_search or said.is_request) and speaks_of_results(said.text, turn.lexicon)
        return (
            Reading((ShowView(question=said.text),), is_lost=True)
            if is_of_rows and said.addressed and not turn.visible_tasks()
            else None
        )
    rival = (
        Rival.CHANGE if change_in(said) else Rival.REQUEST if said.orders_search or said.is_request else Rival.NOTHING
    )
    # "Jobs at Acme" has no marker, and nothing else makes sense of it.
    if said.is_question or may_be_question(said.text, turn.lexicon) or rival is Rival.NOTHING:
        columns, question = asked(turn, said.text)
        has_cards = any(progress_of(turn.store, columns.task).results.values())
        is_change = rival is Rival.CHANGE and not has_cards and not question.cues.isdisjoint(("only", "talk"))
        if said.is_question and has_cards and not (question.stray or _is_elsewhere(columns, question.view)):
            question = replace(question, cues=question.cues | {"asking"})
        is_unfounded = _is_unfounded(said, columns, question)
        if not (is_change or (said.is_remark and is_unfounded)) and is_question(turn, columns, question, rival):
            view = ShowView(task=columns.task.id, question=said.text)
            if is_unfounded and not _has_number(" ".join(question.stray)):
                view = view.but(question=_without_a_stray_word(said, question) or said.text)
                return nearly_framed(said) or Reading((view,), is_guess=True, is_loose=True)
            return reading(view)
        if rival is Rival.NOTHING and has_cards and (rest := _without_a_stray_word(said, question)):
            return Reading((ShowView(task=columns.task.id, question=rest),), is_guess=True, is_loose=True)
    return _filter_or_change(turn, said) if rival is Rival.CHANGE else None


def _is_unfounded(said: Utterance, columns: Columns, question: ViewQuestion) -> bool:
    """Whether it would look for words that no card has, which may then be mere talk."""
    tests = (test for each in question.view.filters for test in tests_in(each))
    sought = [test.words for test in tests if isinstance(test, Mention) and f'"{test.words}"' not in said.text]
    if not said.is_remark:  # "with a pool" is meant even so, unlike "sites turn you away"
        sought = [each for each in sought if any(is_everyday(word, columns.lexicon) for word in plain_words(each)[1:])]
    return bool(said.is_remark and question.stray) or not all(map(columns.are_in_matches, [*question.stray, *sought]))


def _without_a_stray_word(said: Utterance, question: ViewQuestion) -> str:
    """An order or a sum is worth a guess, if all but one small word is clear."""
    is_clear = not question.cues.isdisjoint(("superlative", "order", "summary")) and "changing" not in question.cues
    if (
        is_clear
        and len(question.stray) == 1
        and re.fullmatch("[a-z]+", word := question.stray[0])
        and not said.is_denial
    ):
        return re.sub(rf"\b{word}\b", "", said.text, count=1)
    return ""


def may_be_asked(turn: Turn, text: str) -> bool:
    """Whether there are rows that it could be about."""
    number = task_number(text, turn.lexicon)
    is_visible = number is None or number in [task.id for task in turn.visible_tasks()]
    return len(text) <= _LONGEST and bool(list_tasks(turn)) and is_visible


def is_question(turn: Turn, columns: Columns, question: ViewQuestion, rival: Rival) -> bool:
    """It must speak of the results or rank them, and say more than other commands know how to do."""
    cues, said, stray = question.cues, question.view, " ".join(question.stray)
    if (stray or "talk" in cues) and "changing" in cues:
        return False
    if "reversed" in cues and not stray:
        return True
    # "The diesel ones" is about the cards if they say "diesel"; "football matches" is not.
    if stray and ("seeking" in cues or _has_number(stray) or not columns.are_in_matches(stray)):
        return _needs_mending(turn, question, rival)
    if not (stray or said.filters or said.field or said.limit or said.group_by or "superlative" in cues):
        is_part = said.status == "gone" or (question.format and not cues.isdisjoint(STATUSES.keys() - {"all"}))
        return bool(is_part or ("those" in cues and (question.format or "summary" in cues) and last_shown(turn)))
    if not cues.isdisjoint(_RESULTS):
        return True
    if stray and _only_picks_rows(question, rival):
        return True
    # "Plots", as a request would say, and not "the plots".
    names_a_thing = ("subject" in cues or stray) and not {"definite", "asking"} & cues
    if "seeking" in cues or (names_a_thing and ("listing" in cues or question.format or _is_elsewhere(columns, said))):
        return False
    return not cues.isdisjoint(_LOOKING) or bool(said.limit)


def _only_picks_rows(question: ViewQuestion, rival: Rival) -> bool:
    """Words of the cards, as in "diesel only"."""
    return rival is not Rival.REQUEST and (
        "only" in question.cues or (rival is Rival.NOTHING and "subject" in question.cues)
    )


def _needs_mending(turn: Turn, question: ViewQuestion, rival: Rival) -> bool:
    """Whether it is a question in spite of words that mean nothing here, as "matches under 12" is."""
    said, speaks_of_results = question.view, question.opening in _RESULTS
    if rival is Rival.CHANGE:  # looking is never to change the task
        return (
            speaks_of_results or (question.opening is not None and not _has_model(turn)) or "showing" in question.cues
        )
    if rival is Rival.REQUEST or _has_number(" ".join(question.stray)):
        return speaks_of_results
    return speaks_of_results and bool(said.filters or said.field) and not _has_model(turn)


def _undoable(turn: Turn, columns: Columns, view: View) -> tuple[Button, ...]:
    """Back to the view before, or to all matches."""
    if not (is_list(view) and view != View()):
        return ()
    before = last_shown(turn) or remember(turn, columns.task, View()).id
    return turn.undoable("the last view", ShowStoredView(view=before))


def _filter_or_change(turn: Turn, said: Utterance) -> Reading | None:
    """Right after a view, a bare "under 150k" may narrow the view or change the task, so the user says which."""
    if not last_shown(turn, 3):
        return None
    columns, question = asked(turn, f"of those, {said.text}")
    task = columns.task
    if question.stray or not question.view.filters or not turn.person.may_manage(task):
        return None
    narrowed = whole_view(turn, columns, question)
    choices = (
        choice("Filter these rows", ShowView(task=task.id, question=f"of those, {said.text}")),
        choice("Change the task", Revise(task=task.id, change=said.without_task)),
    )
    doubt = f"Filter these rows ({describe(narrowed)}), or change the task, which then searches on? {name_of(task)}."
    return Reading(choices=choices, question=doubt)


def _has_number(text: str) -> bool:
    return any(word[0].isdigit() for word in text.split())


def _has_model(turn: Turn) -> bool:
    return may_use_model(turn.settings, turn.agent)


def _is_elsewhere(columns: Columns, said: View) -> bool:
    """With a task for Madrid, "cheapest plots in Toledo" is a new one."""
    places = [each.name for each in said.filters if isinstance(each, Place)]
    own = Area(columns.brief.place, columns.lexicon) if columns.brief.place and places else None
    return own is not None and any(own.of_address(place) is not Where.INSIDE for place in places)


def _point(wanted: Criterion) -> object:
    """Equal for two filters of which the newer replaces the older."""
    match wanted:
        case Range(field=field, low=low, high=high):
            return field, low is None, high is None
        case Period(field=field, first=first, last=last):
            return field, first is None, last is None
        case Place():
            return Place
        case Mention(field=field) if field:
            return field
        case Not(criterion=Mention(field="") as mention):
            return _point(mention)
    return describe_criterion(wanted).casefold()
