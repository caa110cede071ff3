"""What to offer for a message that nothing accounts for. Nothing is changed."""

import math

from bot.conversation.command import Command, Effect
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.help import Help
from bot.conversation.commands.small_talk import SmallTalk
from bot.conversation.commands.tasks.briefs import Find
from bot.conversation.commands.tasks.limits import SetLimit, amount_in
from bot.conversation.commands.tasks.research import Research
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.options import AnswerOption, choice
from bot.conversation.pending import Choose
from bot.conversation.situation import WorkType
from bot.conversation.turn import Turn
from bot.conversation.understanding import keywords
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.requests.parser import NoSubject, read_request, revise
from bot.tasks.kinds import task_kind
from bot.tasks.state import UNFINISHED, Status, brief_of
from bot.wording import shorten

_MOST_GUESSES = 3
_LEAST_GUESS = 0.25  # the share of a message that speaks for a command
_GOOD_GUESS = {Effect.SHOWS: 0.5, Effect.TALKS: 0.6, Effect.CHANGES: math.inf}
_ABOUT_THE_BOT = ("identity", "price", "reach", "languages", "health")
_LONGEST_SUBJECT, _SHORTEST_QUESTION = 6, 4  # words
_VERBS = ("set", "send", "note", "seek", "move", "exclude", "add")
_HINTS = {
    "running": 'You can say "how is it going?", "pause", or a change such as "under 200k".',
    "finished": 'You can say "cheapest first", "send the CSV", "watch this", or a change such as "under 200k".',
    "plan": 'You can say "move it to 4pm", "cancel it" or "my reminders".',
    "schedule": 'You can say "pause it", "run it now" or "move it to Fridays".',
    "": 'You can say "find dentists in Leeds", or "remind me tomorrow at 9 to call Anna".',
}


def guesses(turn: Turn, said: Utterance) -> Reading:
    """If the likeliest command only shows something, it is run, and the reply says that it was a guess."""
    near = [
        (each.command, each.score)
        for each in said.matches
        if each.is_suitable and each.is_complete and not each.is_barred
    ]
    ranked = sorted([*near, *keywords.likely(said.text, said.situation)], key=lambda guess: -guess[1])
    denied = {
        type(each.command)
        for each in said.matches
        if each.is_barred and said.is_denial and each.command.effect is Effect.CHANGES
    }
    ranked = [(command, score) for command, score in ranked if score >= _LEAST_GUESS and type(command) not in denied]
    best, score = ranked[0] if ranked else (None, 0)
    is_run = best is not None and score >= _GOOD_GUESS[best.effect] and _may_be_guessed(best, said)
    others: dict[str, AnswerOption] = {}
    for command, _ in ranked:
        if command.label and not (is_run and type(command) is type(best)):
            others.setdefault(command.label, choice(command.label, command))
    choices = (*list(others.values())[:_MOST_GUESSES], *_from_its_words(turn, said))
    if best and is_run:
        return Reading((best,), choices, is_guess=best.effect is Effect.SHOWS or said.is_question, is_loose=True)
    return Reading(choices=choices, question=_not_understood(said), is_loose=True)


def own_up(turn: Turn, guessed: Reading) -> None:
    """Follows the answer to a guess."""
    if not turn.has_asked:
        text = "Is that what you meant? If not, say it another way."
        turn.ask(Choose(choices=guessed.choices, is_afterthought=True), text)


def _may_be_guessed(command: Command, said: Utterance) -> bool:
    if command.effect is Effect.TALKS:  # which would pass over a question or a wish in silence
        asks = said.is_question or said.has_digits or said.has("wishing") or said.has("objecting")
        return said.addressed and isinstance(command, SmallTalk) and (command.topic in _ABOUT_THE_BOT) == asks
    return said.addressed and not (said.is_remark and "?" not in said.text)


def offer(turn: Turn, unsure: Reading) -> None:
    question = unsure.question or "That could mean more than one thing, so nothing has changed. Which is it?"
    consent = consent_wanted(turn) if turn.settings.model and unsure.is_loose else ""
    buttons = (Help().button(), *([ALLOW] if consent else [])) if unsure.is_loose else ()
    pieces = (question, f"\n{consent}" if consent else "")
    if unsure.choices:
        turn.ask(Choose(choices=unsure.choices), *pieces, buttons=buttons)
    else:
        turn.say(*pieces, buttons=buttons)


def _from_its_words(turn: Turn, said: Utterance) -> list[AnswerOption]:
    """A change, a search or a question that the message could be, if it was meant as one."""
    choices, size = [], len(said.text.split())
    lists = [task for task in turn.own_tasks() if task_kind(task).has_rows and task.status != Status.CANCELLED]
    if lists and revise(brief_of(lists[-1]), said.text, turn.lexicon) not in (None, brief_of(lists[-1])):
        choices.append(choice(f"Change task {lists[-1].id} so", Revise(task=lists[-1].id, change=said.text)))
    elif lists and (amount := amount_in(said.text, turn.lexicon)):
        limit = SetLimit(task=lists[-1].id, amount=amount)
        choices.append(choice(limit.label, limit))
    if said.is_question:
        if size >= _SHORTEST_QUESTION and not said.is_remark:
            choices.append(choice("Research that on the web", Research(question=said.text)))
        return choices
    try:
        subject = read_request(said.text, turn.lexicon).subject
    except NoSubject:
        return choices
    is_of_the_chat = keywords.are_all_known(subject, turn.lexicon)
    if len(subject.split()) <= _LONGEST_SUBJECT and not (said.is_remark or is_of_the_chat):
        choices.append(choice(f"Search for “{shorten(subject, 26)}”", Find(request=said.text)))
    return choices


def _not_understood(said: Utterance) -> str:
    situation = said.situation
    latest = next(iter([*situation.focus, *reversed(situation.of(WorkType.TASK))]), None)
    state = ""
    if latest and latest in situation.items:
        state = (
            latest.work
            if latest.work is not WorkType.TASK
            else "running"
            if latest.status in UNFINISHED
            else "finished"
        )
    return f"{_verdict(said)} {_HINTS.get(state, _HINTS[''])}"


def _verdict(said: Utterance) -> str:
    """What is known of a message that asks for no command: it may be a remark, an errand or a general question."""
    talk = said.talk
    if talk.is_familiar():
        first = next(iter(talk.telling()), None)
        if not said.is_remark and any(span.start == first for span in talk.find("errand")):
            return "I can't do that, so nothing has changed. I find lists, research questions and keep reminders."
        if said.is_question or said.text.endswith("?"):
            return "I have no answer to that at hand, and nothing has changed."
        start = talk.request.skip_lead("courtesy", "and")
        is_order = any(span.start == start for verb in _VERBS for span in talk.find(verb))
        is_chat = talk.is_everyday(start) or start in talk.covered("not")
        is_told = any(talk.opens_a_statement(clause.start) for clause in talk.clauses()) and not is_order
        if (said.is_remark or is_told or (is_chat and not is_order)) and not said.has("wishing"):
            return "Noted. I took that as a remark, so nothing has changed."
    return "I didn't understand that, so nothing has changed."
