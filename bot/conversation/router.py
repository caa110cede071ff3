"""Makes typed commands of a message, a press or a filled form, and runs them."""

import re
from datetime import datetime

from bot.agents.roles import Role
from bot.conversation import catalogue  # noqa: F401 (the catalogue declares the commands)
from bot.conversation.command import Command, Effect, decode
from bot.conversation.commands.admin.access import Pair
from bot.conversation.deferral import pose
from bot.conversation.situation import Situation, situation_of
from bot.conversation.slash import NO_SUCH_COMMAND, looks_like_slash, read_slash, slash_named
from bot.conversation.turn import Refusal, Turn, private_line
from bot.conversation.understanding import doubts
from bot.conversation.understanding.recognisers import answer, example, recognise, recognise_alone
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.lexicon import Lexicon
from bot.messages import Message, Press, Submission
from bot.model.client import may_use_model
from bot.wording import shorten

_PAIRING_CODE = re.compile(r"[A-Z2-9]{4}-[A-Z2-9]{4}-[A-Z2-9]{4}")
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
        turn.run(_written(turn, text))
    elif _PAIRING_CODE.fullmatch(text.strip()) and not (question and question.takes_any_text):
        turn.run(Pair(code=text.strip()))
    elif message.files and not text.strip() and not is_stranger:
        if message.addressed:
            raise Refusal(_OTHER_FILE)
    else:
        found = read(turn, text, addressed=message.addressed, reply_to=message.reply_to)
        if not message.addressed:
            # People also talk to each other in the bot's threads.
            if _is_for_the_bot(found):
                follow(turn, found)
        elif found.is_loose and text.strip() and may_use_model(turn.settings, turn.agent):
            pose(turn, text)
        else:
            follow(turn, found)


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
