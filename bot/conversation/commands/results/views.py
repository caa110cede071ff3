"""Questions to a task's cards, and how one is told from a new task or a change of criteria."""

import json
import re

from bot.conversation.commands.results import saved_views
from bot.conversation.commands.results.answers import answer, last_shown, list_tasks, recall, remember, task_meant
from bot.conversation.commands.results.questions import Question, read_question
from bot.conversation.commands.results.tokens import may_be_question
from bot.conversation.intents import UNKNOWN, Intent, task_number
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.places import Area, Where
from bot.language.requests.parser import revise
from bot.messages import Button
from bot.model.client import may_use_model
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import STATUSES, Filter, View, describe
from bot.tasks.reports import name_of
from bot.tasks.view_text import merit_of
from bot.wording import shorten

EXAMPLE = "matches under €200k in Getafe, cheapest first"
_STORED = re.compile(r"stored ([0-9]{1,9}) (?:([0-9]{1,9})|(xlsx|csv))")
_SHOW = re.compile(r"^(?:show|open)(?: me)? ", re.IGNORECASE)
_RESULTS = {*STATUSES, "rows", "those"}
_LOOKING = {"superlative", "order", "summary", "asking", "showing", "listing", "csv", "xlsx"}
_OPEN_TO_IT = (UNKNOWN, "find", "criteria", "export", "cards")
_LONGEST = 400  # characters
_SIDES = {"under": "high", "at_most": "high", "before": "high", "over": "low", "at_least": "low", "after": "low"}


def view(turn: Turn, intent: Intent) -> None:
    text = intent.argument.strip()
    if stored := _STORED.fullmatch(text):
        task, wanted = recall(turn, int(stored[1]))
        answer(turn, Columns(turn.store, task, turn.lexicon), wanted, int(stored[2] or 1), stored[3])
    elif saved := saved_views.named(turn, text):
        view(turn, Intent("view", argument=f"stored {saved.id} 1"))
    else:
        columns, question = asked(turn, text, intent.task)
        answer(turn, columns, whole_view(turn, columns, question), question.page, question.format)


def asked(turn: Turn, text: str, number: int | None = None) -> tuple[Columns, Question]:
    if len(text) > _LONGEST:
        raise Refusal(f"A question has up to {_LONGEST} characters. Ask a shorter one, such as: {EXAMPLE}")
    task = task_meant(turn, number or task_number(text, turn.lexicon), text)
    columns = Columns(turn.store, task, turn.lexicon)
    return columns, read_question(text, columns, turn.local_now)


def whole_view(turn: Turn, columns: Columns, question: Question) -> View:
    """With stray words as words to look for, and with what it takes over from the view before."""
    if numbers := [words for words in question.stray if _has_number(words)]:
        raise Refusal(
            f"I can't tell what “{shorten(numbers[0], 60)}” is about, so I show nothing. Name its column, as in "
            '"price under 900", or put words to look for in quotes.'
        )
    said = question.view
    sought = map(columns.as_in_matches, question.stray)
    filters = [*said.filters, *(Filter(field="words", test="contains", value=words) for words in sought)]
    narrows = "those" in question.cues or not (filters or question.cues & {*_RESULTS, "subject", "summary"})
    shown = last_shown(turn) if narrows and question.cues else None
    task, old = recall(turn, shown) if shown else (None, said)
    if task is not columns.task or (old.show != "list" and "those" not in question.cues):
        old = View()
    kept = [each for each in old.filters if _point(each) not in map(_point, filters)]
    if old.show != "list" or said.show != "list":
        old = View(status=old.status)
    changes = {name: getattr(said, name) for name in said.model_fields_set}
    if "field" in changes:
        changes |= {"highest_first": said.highest_first, "limit": said.limit}
    elif said.limit and not old.field:  # "the top 5"
        changes |= merit_of(columns)[0]
    return old.model_copy(update=changes | {"filters": [*kept, *filters]})


def as_question(turn: Turn, text: str, intent: Intent) -> Intent | None:
    """The message as a question to the cards, if it clearly is one."""
    if not is_open_to_it(turn, text, intent):
        return None
    saved = saved_views.named(turn, _SHOW.sub("", text))
    if saved and (saved.author in turn.person.accounts or _SHOW.match(text)):
        return Intent("view", argument=f"stored {saved.id} 1")
    # "Jobs at Acme" has no marker, and nothing else makes sense of it.
    if not (may_be_question(text, turn.lexicon) or (intent.name == UNKNOWN and intent.about)):
        return None
    columns, question = asked(turn, text)
    return Intent("view", columns.task.id, text) if is_question(turn, columns, question, intent) else None


def is_open_to_it(turn: Turn, text: str, intent: Intent) -> bool:
    is_settled = (intent.explicit and intent.name != "find") or not (intent.name in _OPEN_TO_IT or intent.about)
    return not (is_settled or text.startswith("/") or len(text) > _LONGEST) and _has_rows(turn, text)


def is_question(turn: Turn, columns: Columns, question: Question, intent: Intent) -> bool:
    """It must speak of the results or rank them, and say more than other commands know how to do."""
    cues, said, stray = question.cues, question.view, " ".join(question.stray)
    if stray and "changing" in cues:
        return False
    # "The diesel ones" is about the cards if they say "diesel"; "football matches" is not.
    if stray and ("seeking" in cues or _has_number(stray) or not columns.are_in_matches(stray)):
        return _needs_mending(turn, question, intent)
    if not (stray or said.filters or said.field or said.limit or said.group_by or "superlative" in cues):
        is_part = said.status == "gone" or (question.format and not cues.isdisjoint(STATUSES.keys() - {"all"}))
        return bool(is_part or ("those" in cues and (question.format or "summary" in cues) and last_shown(turn)))
    if not cues.isdisjoint(_RESULTS):
        return True
    if stray and _only_picks_rows(turn, columns, question, intent):
        return True
    # "Plots", as a request would say, and not "the plots".
    names_a_thing = ("subject" in cues or stray) and not {"definite", "asking"} & cues
    if "seeking" in cues or (names_a_thing and ("listing" in cues or question.format or _is_elsewhere(columns, said))):
        return False
    return not cues.isdisjoint(_LOOKING) or bool(said.limit)


def _only_picks_rows(turn: Turn, columns: Columns, question: Question, intent: Intent) -> bool:
    """Words of the cards, as in "diesel only", unless a change of criteria could act on them."""
    if intent.name == UNKNOWN:
        return not question.cues.isdisjoint({"only", "subject"})
    if intent.name != "criteria" or "only" not in question.cues or _has_model(turn):
        return False
    brief = columns.brief
    revised = revise(brief, intent.argument, turn.lexicon) or brief
    return revised.model_copy(update={"untested": brief.untested}) == brief


def _needs_mending(turn: Turn, question: Question, intent: Intent) -> bool:
    """Whether it is a question in spite of words that mean nothing here, as "matches under 12" is."""
    said, speaks_of_results = question.view, question.opening in _RESULTS
    if intent.name == "criteria":  # looking is never to change the task
        return (
            speaks_of_results or (question.opening is not None and not _has_model(turn)) or "showing" in question.cues
        )
    if intent.name == "find" or (intent.name == "cards" and _has_number(" ".join(intent.about))):
        return speaks_of_results
    return speaks_of_results and bool(said.filters or said.field) and not _has_model(turn)


def ask_which_is_meant(turn: Turn, text: str, intent: Intent) -> bool:
    """Right after a view, a bare "under 150k" may narrow the view or change the task, so the user says which."""
    if intent.explicit or intent.name != "criteria" or not is_open_to_it(turn, text, intent) or not last_shown(turn, 3):
        return False
    columns, question = asked(turn, f"of those, {text}")
    task = columns.task
    if question.stray or not question.view.filters or not turn.person.may_manage(task):
        return False
    narrowed = whole_view(turn, columns, question)
    buttons = (
        Button("Filter these rows", f"/view stored {remember(turn, task, narrowed).id} 1"),
        Button("Change the task", f"/pick {task.id}"),
    )
    choice = f"Filter these rows ({describe(narrowed)}), or change the task, which then searches on? {name_of(task)}."
    turn.ask(Asked.WHICH, json.dumps(["criteria", text]), choice, buttons=buttons)
    return True


def _has_rows(turn: Turn, text: str) -> bool:
    number = task_number(text, turn.lexicon)
    return bool(list_tasks(turn)) and (number is None or number in [task.id for task in turn.visible_tasks()])


def _has_number(text: str) -> bool:
    return any(word[0].isdigit() for word in text.split())


def _has_model(turn: Turn) -> bool:
    return may_use_model(turn.settings, turn.agent)


def _is_elsewhere(columns: Columns, said: View) -> bool:
    """With a task for Madrid, "cheapest plots in Toledo" is a new one."""
    places = [each.value for each in said.filters if each.test == "in"]
    own = Area(columns.brief.place, columns.lexicon) if columns.brief.place and places else None
    return own is not None and any(own.of_address(place) is not Where.INSIDE for place in places)


def _point(wanted: Filter) -> tuple[str, str]:
    """Equal for two filters of which the newer replaces the older."""
    return wanted.field, wanted.value.casefold() if wanted.field == "words" else _SIDES.get(wanted.test, wanted.test)
