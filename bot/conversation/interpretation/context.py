"""What the call that chooses commands is told of the chat and of the speaker's work.

No text from a page may be in it. So it has none of the bot's replies, no row, note, site or column label, and nothing
that other people wrote. A name that a flow or a model may have made from a page is cut down to the speaker's own words.
"""

from collections.abc import Iterator

from bot.clock import local_time
from bot.conversation.commands.results.rows import listed_rows
from bot.conversation.history import own_messages, recent_messages
from bot.conversation.recent_work import active_plans, own_schedules
from bot.conversation.situation import Situation, WorkItem, WorkType
from bot.conversation.turn import Turn
from bot.flows.graph import Flow
from bot.flows.schedules import recurrence_of
from bot.language.pages.fields import field_for, field_label
from bot.language.phrases import plain_words
from bot.language.requests.description import describe_criterion
from bot.language.times.description import describe_recurrence
from bot.tasks.kinds import task_kind
from bot.tasks.messages.reports import topic_of
from bot.tasks.state import brief_of
from storage.tables import Task

_MOST_OF_A_KIND = 8
_NAME_WORDS = 12


def context_of(turn: Turn, situation: Situation, message: str) -> dict[str, object]:
    known = frozenset(plain_words(" ".join([message, *(each.text for each in own_messages(turn))])))
    context = {
        "standing_instructions": turn.agent.instructions,
        "today": f"{turn.local_now:%A %Y-%m-%d}",
        "work": list(_work(turn, situation, known)),
        "earlier": recent_messages(turn, message),
        "bot_last_spoke_of": [f"{item.work} {item.number}" for item in situation.focus],
        "message_is_a_reply_to_that": situation.is_reply,
        "bot_last_listed_rows": sorted(listed_rows(turn)),
        "bot_has_just_asked_a_question": turn.question is not None,
    }
    return {name: value for name, value in context.items() if value}


def _work(turn: Turn, situation: Situation, known: frozenset[str]) -> Iterator[dict[str, object]]:
    for task in (turn.own_tasks() or turn.visible_tasks())[-_MOST_OF_A_KIND:]:
        yield {"task": task.id, "status": task.status} | _task(turn, task, known)
    names = {(item.work, item.number): _own_words(item.name, known) for item in situation.items}
    for run in active_plans(turn)[-_MOST_OF_A_KIND:]:
        times = (step.at for step in Flow.model_validate(run.flow).steps if step.at)
        due = [f"{local_time(at, turn.zone):%A %Y-%m-%d %H:%M}" for at in times]
        yield {"plan": run.id, "words": names.get((WorkType.PLAN, run.id), ""), "due": due}
    for schedule in own_schedules(turn)[-_MOST_OF_A_KIND:]:
        words, rhythm = _own_words(schedule.title, known), describe_recurrence(recurrence_of(schedule))
        yield {"schedule": schedule.id, "status": schedule.status, "words": words, "runs": rhythm}
    for flow in _named_flows(situation, known)[-_MOST_OF_A_KIND:]:
        yield {"flow": flow.number, "words": names[WorkType.FLOW, flow.number]}


def _task(turn: Turn, task: Task, known: frozenset[str]) -> dict[str, object]:
    is_own, brief = turn.person.owns(task), brief_of(task)
    kind: dict[str, object] = {"kind": "list" if task_kind(task).has_rows else "research"}
    if not (is_own and task.has_own_words) or not task_kind(task).has_sources:
        return kind | {"words": _own_words(topic_of(task), known)} | ({} if is_own else {"is_someone_elses": True})
    known |= frozenset(plain_words(task.request))
    columns = (
        _own_words(each.name, known) or field_label(field_for(each.name, turn.lexicon) or "") for each in brief.columns
    )
    details = {
        "subject": brief.subject,
        "place": brief.place,
        "criteria": dict(enumerate(map(describe_criterion, [*brief.criteria, *brief.preferences]), 1)),
        "columns": list(filter(None, columns)),
    }
    return kind | {name: value for name, value in details.items() if value}


def _named_flows(situation: Situation, known: frozenset[str]) -> list[WorkItem]:
    """Those that the speaker has named come last."""
    return sorted(situation.of(WorkType.FLOW), key=lambda flow: bool(_own_words(flow.name, known)))


def _own_words(text: str, known: frozenset[str]) -> str:
    return " ".join([word for word in dict.fromkeys(plain_words(text)) if word in known][:_NAME_WORDS])
