"""Tells a task's chat early that its spending will reach a cap. The notice is one message, kept up to date."""

from bot.agents.credits import Cost, caps_of, dollars, month_of
from bot.messages import reply
from bot.model.pricing import cost_of, for_reading
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks.messages.reports import name_of, tell
from bot.wording import counted
from storage.store import Store
from storage.tables import Task

_CHARS_A_TOKEN, _TOKENS_A_CALL, _TOKENS_AN_ANSWER = 4, 600, 30
_TELLING_SOURCES = 5  # that must be read before the rest are taken to cost as much


def warn_of_batches(
    store: Store, settings: Settings, task: Task, rows: int, calls: int, chars: int, answers: int
) -> None:
    sent, written = chars // _CHARS_A_TOKEN + calls * _TOKENS_A_CALL, answers * _TOKENS_AN_ANSWER
    _warn(store, settings, task, cost_of(for_reading(settings), sent, written), f"to judge {counted(rows, 'row')}")


def warn_of_sources(store: Store, settings: Settings, task: Task) -> None:
    """By what the sources that are read have cost."""
    counts, totals = store.sources.counts(task.id), store.charges.of_task(task.id).values()
    left = counts.get(SourceStatus.NOT_CHECKED, 0)
    if (done := sum(counts.values()) - left) >= _TELLING_SOURCES:
        tokens, money = sum(each.unpriced_tokens for each in totals), sum(each.dollars for each in totals)
        expected = Cost(tokens * left // done, None if tokens else money * left / done)
        _warn(store, settings, task, expected, f"for its {counted(left, 'unread source')}")


def _warn(store: Store, settings: Settings, task: Task, expected: Cost, work: str) -> None:
    agent = store.agents.get(task.agent_id)
    caps = caps_of(settings, agent)
    for scope, totals, cap, token_cap in (
        ("task", store.charges.of_task(task.id).values(), caps.task, caps.task_tokens),
        ("month", month_of(store, settings, agent).values(), caps.month, caps.month_tokens),
    ):
        if expected.dollars is None:
            is_over = expected.tokens > 0 and expected.tokens + sum(each.unpriced_tokens for each in totals) > token_cap
            needed, limit, form = counted(expected.tokens, "token"), counted(int(token_cap), "token"), "NUMBER tokens"
        else:
            is_over = expected.dollars > 0 and expected.dollars + sum(each.dollars for each in totals) > cap
            needed, limit, form = dollars(expected.dollars), dollars(cap), "DOLLARS"
        if is_over and not task.is_quiet:
            text = (
                f"{name_of(task)} will likely reach the {scope} cap of {limit}: it needs about {needed} more {work}. "
                f"It goes on, and pauses there. Narrow its criteria, or an admin can send /credits {scope} {form}."
            )
            tell(store, task, reply(text), topic=f"cap of task {task.id}")
            return
