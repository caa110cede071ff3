"""Messages that the rules don't understand: stored, put to a model, and then handled like any other."""

import re

from bot.conversation.commands.results.answers import answer, task_meant
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.intents import UNKNOWN, Intent, stems
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.fields import field_label
from bot.language.lexicon import Lexicon
from bot.language.plans.acts import ADDRESS
from bot.language.requests.parser import is_within_grammar, revise
from bot.language.requests.sources import open_request
from bot.messages import Button
from bot.model.meaning import Meaning
from bot.notebook.query.columns import Columns
from bot.outbox import authored_by
from bot.tasks.reports import name_of, status_of, topic_of
from bot.tasks.state import Status, brief_of
from storage.tables import Riddle, Task

_TASKS_SHOWN = 8
_QUESTION = re.compile(r"[?¿？]")
_FORMATS = {"excel": "xlsx", "csv": "csv"}


def is_riddle(turn: Turn, text: str, intent: Intent, topic_words: frozenset[str]) -> bool:
    """Whether the rules failed on a message, or had to pass over words that may change its meaning."""
    if intent.name == "find":
        if not intent.argument or is_within_grammar(intent.argument, turn.lexicon):
            # "What do the plots in Getafe cost?" may be about the results in hand.
            names_own_task = not stems(text).isdisjoint(topic_words - {"in", "for", "on"})
            return not intent.explicit and names_own_task and bool(_QUESTION.search(text))
        return True
    if intent.name == "criteria" and intent.argument:
        own = turn.own_tasks()
        is_lost = bool(own) and revise(brief_of(own[-1]), intent.argument, turn.lexicon) is None
        return is_lost or (not intent.explicit and bool(_QUESTION.search(text)))
    return bool(text.strip()) and not intent.explicit and (intent.name == UNKNOWN or not intent.about <= topic_words)


def pose(turn: Turn, text: str, purpose: str = "") -> None:
    riddle = Riddle(
        **authored_by(turn.origin), text=text, purpose=purpose, name=turn.origin.name, sees_all=turn.origin.sees_all
    )
    turn.store.add(riddle)
    turn.store.wake(riddle, turn.store.now)


def context_of(turn: Turn) -> dict[str, object]:
    """What a model is told. None of it comes from a page, so no page can steer what it answers."""
    now = turn.local_now
    tasks = [
        {
            "task": task.id,
            "seeks": topic_of(task),
            "status": status_of(task),
            "fields": [field_label(name) for name in brief_of(task).needed_fields],
            "is_the_users": turn.person.owns(task),
        }
        for task in turn.visible_tasks()[-_TASKS_SHOWN:]
    ]
    standing = {"standing_instructions": turn.agent.instructions} if turn.agent.instructions else {}
    return {"today": f"{now:%Y-%m-%d}", "tasks": tasks, **standing}


def follow(turn: Turn, text: str, meaning: Meaning) -> Intent | None:
    """What to do about a model's reading of a message; None if that is done. Nothing is stopped without a yes."""
    task = meaning.task if meaning.task in [each.id for each in turn.visible_tasks()] else None
    match meaning.action:
        case "find" | "criteria" | "research" if english := in_english(text, meaning, turn.lexicon):
            return Intent(meaning.action, task if meaning.action == "criteria" else None, english, explicit=True)
        case "later" if (english := in_english(text, meaning, turn.lexicon)) and all(
            address in text for address in re.findall(ADDRESS, english)
        ):
            return Intent("plan", argument=english, explicit=True)
        case "question" if meaning.view:
            answer(turn, Columns(turn.store, task_meant(turn, task, text), turn.lexicon), meaning.view)
            return None
        case "pause":
            running = [each for each in turn.own_tasks() if each.status == Status.RUNNING]
            _offer_pause(turn, _meant(turn, task, text, running))
            return None
        case "excel" | "csv":
            return Intent("export", task, _FORMATS[meaning.action])
        case "status" | "tasks" | "continue" | "cancel" | "cost" | "help" | "plans" | "schedules":
            return Intent(meaning.action, None if meaning.action in ("plans", "schedules") else task)
    return Intent(UNKNOWN)


def in_english(text: str, meaning: Meaning, lexicon: Lexicon) -> str:
    """The model's wording of a request; empty if it names a site that the user did not."""
    english = " ".join(meaning.english.split())
    named, kept = (open_request(each, lexicon)[1] for each in (text, english))
    if not set(kept.addresses) <= set(named.addresses):
        return ""
    if not english or (set(kept.addresses) == set(named.addresses) and kept.only >= named.only):
        return english
    return f"{english.rstrip('.')}. {'Only on' if named.only else 'Also check'} {' and '.join(named.addresses)}"


def _meant(turn: Turn, number: int | None, text: str, candidates: list[Task]) -> Task:
    if number is not None:
        return numbered_task(turn, number, manage=False)
    if not candidates:
        raise Refusal("You have no task that this could be about. /tasks lists the tasks.")
    return (named_by(stems(text), candidates) or candidates)[-1]


def _offer_pause(turn: Turn, task: Task) -> None:
    task = numbered_task(turn, task.id, manage=True)
    buttons = (Button("Pause", f"/pause {task.id}"),)
    turn.ask(
        Asked.CONFIRM,
        f"/pause {task.id}",
        f"Do you want me to pause this? {name_of(task)}. Say yes or no.",
        buttons=buttons,
    )
