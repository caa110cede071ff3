"""Tells a message about a plan, a schedule or research from one about a task."""

from bot.conversation.commands.plans import changes, creation
from bot.conversation.commands.schedules import management, proposals
from bot.conversation.intents import UNKNOWN, Intent, is_command, stems
from bot.conversation.turn import Refusal, Turn
from bot.language.phrases import plain_words
from bot.language.plans.changes import read_move
from bot.language.plans.research import is_shopping, read_order
from bot.language.plans.timing import names_a_time
from bot.language.plans.words import whole, words_of
from bot.messages import Message
from bot.tasks.state import UNFINISHED
from bot.tasks.strategy import strategy_of

_THIS = frozenset({"this", "these", "that", "those"})
_ACTS_AT_ONCE = ("export", "pause", "continue", "cancel")


def later_work(turn: Turn, message: Message, intent: Intent, topic_words: frozenset[str]) -> Intent | None:
    """The message as one about a plan or a schedule, or as an order to research, if it is."""
    text, now = message.text, turn.local_now
    is_bare = intent.task is None and not (intent.about or intent.explicit)
    if is_bare and intent.name in ("pause", "cancel") and (stopping := _stopping(turn, message, intent)):
        return stopping
    if is_command(text) or (intent.explicit and intent.name != "find"):
        return None
    # In a thread, people also tell each other what to do later.
    if not (message.addressed or plain_words(text)[:2] == ["remind", "me"]):
        return None
    if move := read_move(text, now, turn.lexicon):
        number = move.number or changes.answered_plan(turn, message)
        if number or move.names_a_plan:
            return Intent("move", number, move.time)
    if creation.is_about_the_future(turn, text):
        return Intent("plan", argument=text)
    if order := read_order(text, now, words_of(turn.lexicon)):
        return Intent("find" if is_shopping(order.question, turn.lexicon) else "research", argument=order.question)
    latest = turn.own_tasks()[-1:] if whole(rf"{words_of(turn.lexicon)('refocus')}\s.+", text) else []
    if latest and not strategy_of(latest[0]).has_rows and intent.name in (UNKNOWN, "find", "criteria"):
        return Intent("criteria", intent.task or latest[0].id, text, explicit=True)
    names_own_task = intent.about <= topic_words  # "pause the Friday concerts"
    if intent.name in _ACTS_AT_ONCE and not names_own_task and names_a_time(text, now, turn.lexicon):
        raise Refusal(
            "I can't tell what to do at that time, so I did nothing. Say it like "
            '"send me the spreadsheet on Friday" or "pause the search at 6pm", or leave the time out.'
        )
    return None


def _stopping(turn: Turn, message: Message, intent: Intent) -> Intent | None:
    """What a bare "stop" or "cancel" means, unless that is a task."""
    has_tasks = any(task.status in UNFINISHED for task in turn.own_tasks())
    is_all = "all" in intent.argument.split() and "task" not in stems(message.text)
    means_this = bool(message.reply_to) or not _THIS.isdisjoint(plain_words(message.text))
    if (means_this or not has_tasks) and (number := management.answered_schedule(turn, message)):
        return Intent("schedules", number, "pause")
    if intent.name != "cancel":
        return None
    names_a_task = not stems(message.text).isdisjoint({"task", "search"})
    if not (is_all or names_a_task) and (number := changes.answered_plan(turn, message)):
        return Intent("unplan", number)
    if creation.active_plans(turn) and (is_all or not has_tasks):
        return Intent("unplan", argument="all" if is_all else "")
    return Intent("unplan", argument="all") if is_all and not has_tasks and proposals.own_schedules(turn) else None
