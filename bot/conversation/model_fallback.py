"""What a model is told of a message that the rules are unsure of, and the commands that its answer stands for."""

import re

from bot.conversation.command import Command
from bot.conversation.commands.admin.budget import ShowCost
from bot.conversation.commands.help import Help
from bot.conversation.commands.plans.creation import MakePlan
from bot.conversation.commands.plans.listing import ShowPlans
from bot.conversation.commands.results.answers import LookUp, task_meant
from bot.conversation.commands.schedules.management import ListSchedules
from bot.conversation.commands.tasks.briefs import Find
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.commands.tasks.control import Cancel, Pause, Resume
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.commands.tasks.research import Research
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.commands.tasks.status import ShowStatus, ShowTasks
from bot.conversation.pending import choice
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Reading, reading
from bot.language.fields import field_label
from bot.language.lexicon import Lexicon
from bot.language.plans.acts import ADDRESS
from bot.language.requests.sources import open_request
from bot.model.meaning import Meaning
from bot.tasks.reports import name_of, status_of, topic_of
from bot.tasks.state import Status, brief_of
from storage.tables import Task

_TASKS_SHOWN = 8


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


def reading_of(turn: Turn, text: str, meaning: Meaning) -> Reading:
    """Nothing is stopped without a yes."""
    task = meaning.task if meaning.task in [each.id for each in turn.visible_tasks()] else None
    english = in_english(text, meaning, turn.lexicon)
    if meaning.action == "pause":
        running = [each for each in turn.own_tasks() if each.status == Status.RUNNING]
        meant = numbered_task(turn, _meant(turn, task, text, running).id, manage=True)
        question = f"Do you want me to pause this? {name_of(meant)}. Say yes or no."
        return Reading(choices=(choice("Pause", Pause(task=meant.id)),), question=question)
    commands: dict[str, Command] = {
        "excel": Export(task=task, format="xlsx"),
        "csv": Export(task=task, format="csv"),
        "status": ShowStatus(task=task),
        "tasks": ShowTasks(),
        "continue": Resume(task=task),
        "cancel": Cancel(task=task),
        "cost": ShowCost(task=task),
        "help": Help(),
        "plans": ShowPlans(),
        "schedules": ListSchedules(),
    }
    if english:
        commands |= {"find": Find(request=english), "criteria": Revise(task=task, change=english)}
        commands["research"] = Research(question=english, may_name_time=True)
    if english and all(address in text for address in re.findall(ADDRESS, english)):
        commands["later"] = MakePlan(request=english)
    if meaning.action == "question" and meaning.view:
        commands["question"] = LookUp(task=task_meant(turn, task, text).id, view=meaning.view)
    if meaning.action in commands:
        return reading(commands[meaning.action])
    return Reading(question="I didn't understand that, so nothing has changed.", is_loose=True)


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
