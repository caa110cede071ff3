"""Makes typed commands of a message, a press or a filled form, and runs them."""

import re
from datetime import datetime

from bot.agents.roles import Role
from bot.conversation import catalogue  # noqa: F401 (the catalogue declares the commands)
from bot.conversation.command import Command, Effect, decode
from bot.conversation.commands.admin.access import Pair
from bot.conversation.commands.results.answers import recognise_page
from bot.conversation.commands.results.views import recognise_saved
from bot.conversation.commands.tasks.briefs import FindAtPlace, FindSubject
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.commands.tasks.typed_briefs import StartBrief
from bot.conversation.deferral import pose_message, unread
from bot.conversation.pending import Fill, open_question
from bot.conversation.recent_work import situation_of
from bot.conversation.situation import Situation, WorkType
from bot.conversation.slash import NO_SUCH_COMMAND, looks_like_slash, read_slash, slash_named
from bot.conversation.turn import Refusal, Turn, private_line
from bot.conversation.understanding import doubts
from bot.conversation.understanding.recognisers import answer, example, recognise, recognise_alone, typed_button
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.lexicon import Lexicon
from bot.messages import Message, Press, Submission
from bot.model.client import may_read_chat
from bot.wording import shorten

_PAIRING_CODE = re.compile(r"[A-Z2-9]{4}-[A-Z2-9]{4}-[A-Z2-9]{4}")
_OF_A_BRIEF = (FindSubject, FindAtPlace, StartBrief, Revise)
_OTHER_FILE = "I take spreadsheets (CSV or XLSX) and flows (YAML). To have another file read, give me its web address."


def route(turn: Turn, event: Message | Press | Submission) -> None:
    """Raises `Refusal`."""
    match event:
        case Press(action=action):
            command = _written(turn, action)
            turn.run(command)
            if command.effect is Effect.SHOWS and turn.question and not turn.has_asked:
                turn.await_answer(turn.question)  # a look at something answers nothing
        case Submission(action=action, text=text):
            turn.run(_written(turn, action).with_text(text))
        case Message():
            _take(turn, event)


def follow(turn: Turn, found: Reading) -> None:
    if not found.commands:
        doubts.offer(turn, found)
    for position, command in enumerate(found.commands, 1):
        try:
            turn.run(command)
        except Refusal as refusal:
            rest = " I did not go on to the rest of your message." if position < len(found.commands) else ""
            raise Refusal(f"{refusal}{rest}", erase=refusal.erase) from None
    if found.is_guess:
        doubts.own_up(turn, found)
    for words in found.left_out:
        turn.say(f"I did nothing about “{shorten(words, 80)}”. If that was a request too, send it on its own.")


def read(turn: Turn, text: str, *, addressed: bool = True, reply_to: str = "") -> Reading:
    """By the rules. Raises `Refusal`."""
    said = Utterance(text, situation_of(turn, reply_to), addressed)
    if turn.person.role is Role.STRANGER:
        found = answer(turn, said) or example(turn, said)
        if found is None or not found.commands or (said.is_small_talk and not turn.question):
            raise Refusal(private_line(turn.origin.user))
        return found
    return recognise(turn, said)


def is_for_the_model(turn: Turn, said: Utterance) -> bool:
    """All is, but an exact short phrase, a button's label, and an answer that is no part of a brief."""
    if turn.person.role is Role.STRANGER:
        return False
    if answer(turn, said):
        question = open_question(turn)
        is_label = question is not None and any(said.is_label(each.label) for each in question.choices)
        return isinstance(question, Fill) and isinstance(question.command, _OF_A_BRIEF) and not is_label
    is_exact = any(each.is_exact and each.is_whole for each in said.matches)
    return not (is_exact or any(known(turn, said) for known in (typed_button, recognise_page, recognise_saved)))


def read_alone(text: str, lexicon: Lexicon, now: datetime) -> Command | None:
    """As far as can be told with no chat and no database. Raises `Refusal`."""
    if looks_like_slash(text):
        return read_slash(text, lexicon)
    return recognise_alone(Utterance(text, Situation(lexicon, now)))


def _take(turn: Turn, message: Message) -> None:
    text, question = message.text, turn.question
    is_stranger = turn.person.role is Role.STRANGER
    if is_stranger and not (message.addressed or question):
        return
    if slash_named(text) or (looks_like_slash(text) and not (question and question.takes_any_text)):
        turn.run(_as_a_sentence(turn, text) or _written(turn, text))
    elif _PAIRING_CODE.fullmatch(text.strip()) and not (question and question.takes_any_text):
        turn.run(Pair(code=text.strip()))
    elif message.files and not text.strip() and not is_stranger:
        if message.addressed:
            raise Refusal(_OTHER_FILE)
    elif message.addressed and text.strip() and _must_wait(turn, message):
        pose_message(turn, text, message.reply_to)
    else:
        found = read(turn, text, addressed=message.addressed, reply_to=message.reply_to)
        if message.addressed or _is_for_the_bot(found):  # people also talk to each other in the bot's threads
            follow(turn, found)


def _must_wait(turn: Turn, message: Message) -> bool:
    """For the model, or behind an earlier message that does."""
    if not may_read_chat(turn.settings, turn.agent) or (turn.question and turn.question.takes_any_text):
        return False
    said = Utterance(message.text, situation_of(turn, message.reply_to))
    return bool(unread(turn)) or is_for_the_model(turn, said)


def _as_a_sentence(turn: Turn, line: str) -> Command | None:
    """The words after a task's command may name other work: "/cancel the dentist reminder"."""
    declared = slash_named(line)
    if declared and declared.takes_task and not declared.argument and len(line.split()) > 1:
        meant = Utterance(line.strip().removeprefix("/"), situation_of(turn, "")).command
        return meant if meant and meant.about not in (None, WorkType.TASK) and not line.split()[1].isdigit() else None
    return None


def _written(turn: Turn, line: str) -> Command:
    """A slash command, or a button's action."""
    declared, role = slash_named(line), turn.person.role
    is_barred = declared is not None and declared.admin and role is not Role.ADMIN
    try:
        command = read_slash(line, turn.lexicon) if looks_like_slash(line) else decode(line)
        fault = None if command else Refusal(NO_SUCH_COMMAND)
    except Refusal as refusal:
        command, fault = None, refusal
    if command and not is_barred:
        return command
    erase = bool(fault and fault.erase)
    if role is Role.STRANGER:
        raise Refusal(private_line(turn.origin.user), erase=erase)
    if declared and is_barred:
        raise Refusal(f"Only an admin can use /{declared.name}. Ask one to do it.", erase=erase)
    raise fault or Refusal(NO_SUCH_COMMAND)


def _is_for_the_bot(found: Reading) -> bool:
    if found.commands:
        return found.is_answer or any(command.effect is not Effect.TALKS for command in found.commands)
    return not found.is_loose
