"""What to offer for a message that nothing accounts for. Nothing is changed."""

from bot.conversation.command import Command, Effect, Work
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.help import Help
from bot.conversation.commands.tasks.briefs import Find
from bot.conversation.commands.tasks.research import Research
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.pending import Choice, Choose, choice
from bot.conversation.turn import Turn
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.requests.parser import NoSubject, read_request, revise
from bot.tasks.state import UNFINISHED, Status, brief_of
from bot.tasks.strategy import strategy_of
from bot.wording import shorten

_MOST_GUESSES = 3
_LONGEST_SUBJECT, _SHORTEST_QUESTION = 6, 4  # words
_HINTS = {
    "running": 'You can say "how is it going?", "pause", or a change such as "under 200k".',
    "finished": 'You can say "cheapest first", "send the CSV", "watch this", or a change such as "under 200k".',
    "plan": 'You can say "move it to 4pm", "cancel it" or "my reminders".',
    "schedule": 'You can say "pause it", "run it now" or "move it to Fridays".',
    "": 'You can say "find dentists in Leeds", or "remind me tomorrow at 9 to call Anna".',
}


def guesses(turn: Turn, said: Utterance) -> Reading:
    likely: dict[str, Command] = {}
    for match in sorted(said.matches, key=lambda match: -match.rank):
        is_denied = match.is_barred and said.is_denial
        if match.command.label and match.is_suitable and match.command.effect is not Effect.TALKS and not is_denied:
            likely.setdefault(match.command.label, match.command)
    choices = [choice(label, command) for label, command in likely.items()][:_MOST_GUESSES]
    return Reading(choices=(*choices, *_from_its_words(turn, said)), question=_not_understood(said), is_loose=True)


def offer(turn: Turn, unsure: Reading) -> None:
    question = unsure.question or "That could mean more than one thing, so nothing has changed. Which is it?"
    consent = consent_wanted(turn) if turn.settings.model and unsure.is_loose else ""
    buttons = (Help().button(), *([ALLOW] if consent else [])) if unsure.is_loose else ()
    pieces = (question, f"\n{consent}" if consent else "")
    if unsure.choices:
        turn.ask(Choose(choices=unsure.choices), *pieces, buttons=buttons)
    else:
        turn.say(*pieces, buttons=buttons)


def _from_its_words(turn: Turn, said: Utterance) -> list[Choice]:
    """A change, a search or a question that the message could be, if it was meant as one."""
    choices, size = [], len(said.text.split())
    lists = [task for task in turn.own_tasks() if strategy_of(task).has_rows and task.status != Status.CANCELLED]
    if lists and revise(brief_of(lists[-1]), said.text, turn.lexicon) not in (None, brief_of(lists[-1])):
        choices.append(choice(f"Change task {lists[-1].id} so", Revise(task=lists[-1].id, change=said.text)))
    if said.is_question:
        if size >= _SHORTEST_QUESTION and not said.is_remark:
            choices.append(choice("Research that on the web", Research(question=said.text)))
        return choices
    try:
        subject = read_request(said.text, turn.lexicon).subject
    except NoSubject:
        return choices
    if len(subject.split()) <= _LONGEST_SUBJECT and not said.is_remark:
        choices.append(choice(f"Search for “{shorten(subject, 26)}”", Find(request=said.text)))
    return choices


def _not_understood(said: Utterance) -> str:
    situation = said.situation
    latest = next(iter([*situation.focus, *reversed(situation.of(Work.TASK))]), None)
    state = ""
    if latest and latest in situation.items:
        state = (
            latest.work if latest.work is not Work.TASK else "running" if latest.status in UNFINISHED else "finished"
        )
    return f"I didn't understand that, so nothing has changed. {_HINTS.get(state, _HINTS[''])}"
