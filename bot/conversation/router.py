"""Takes a message, a press or a filled form to its handler, if the user's role allows it."""

import json
import math
from dataclasses import replace

from bot.agents.roles import Role
from bot.conversation import model_fallback, recognising
from bot.conversation.catalogue import BY_NAME
from bot.conversation.commands import help
from bot.conversation.commands.admin import secrets
from bot.conversation.commands.plans import creation, mail_edits
from bot.conversation.commands.results import publications, views
from bot.conversation.commands.results.answers import recent_buttons, turned_page
from bot.conversation.commands.schedules import proposals
from bot.conversation.commands.tasks import briefs
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.handlers import COMMAND_HANDLERS
from bot.conversation.intents import UNKNOWN, Intent, is_command, is_consent, stems, understand
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.phrases import plain_words
from bot.messages import Form, Message, Press, Receipt, Submission
from bot.model.client import may_use_model
from bot.model.meaning import Meaning
from bot.tasks import reports
from storage.tables import Question

_RECENT_TASKS = 20
_WORDS_BEFORE_A_SECRET = {"secret": 1, "access": 2}
_ANSWER_LABELS = (["send"], ["don", "t", "send"], ["confirm", "and", "start"], ["change"], ["change", "something"])
_EDIT_VERBS = {"add", "insert", "remove", "connect", "disconnect", "set", "change", "replace", "make", "use", "move"}
_OPEN_ENDED = (UNKNOWN, "find", "criteria")  # what an answer in the user's own words may look like
_NOT_FOR_THE_BOT = (UNKNOWN, "yes", "no", "thanks", "hello")


def route(turn: Turn, event: Message | Press | Submission) -> None:
    match event:
        case Press(action=action):
            _dispatch(turn, understand(action, turn.lexicon) if is_command(action) else Intent(UNKNOWN, explicit=True))
        case Submission(action=action, text=text) if action.startswith("/secret "):
            secrets.keep(turn, action.removeprefix("/secret "), text, typed=False)
        case Submission(action=action, text=text):
            _dispatch(turn, replace(understand(action, turn.lexicon), argument=text))
        case Message():
            _read(turn, event)


def route_meaning(turn: Turn, text: str, meaning: Meaning | None) -> None:
    """With no `meaning` the model has failed, and the rules' reading stands."""
    if meaning is None or turn.person.role is Role.STRANGER:
        _dispatch(turn, understand(text, turn.lexicon, _topic_words(turn)))
    elif intent := model_fallback.follow(turn, text, meaning):
        _dispatch(turn, intent)


def private_line(user: str) -> str:
    return f"This bot is private. Its admin can let you in; your id is {user}."


def _read(turn: Turn, message: Message) -> None:
    text, question = message.text, turn.question
    if question and question.kind == Asked.SECRET and not is_command(text):
        if plain_words(text) in (["cancel"], ["no"], ["never", "mind"]):
            turn.say("All right, I stored nothing.")
        else:
            secrets.keep(turn, question.about, text, typed=True)
        return
    if question and question.kind == Asked.WORDING and mail_edits.answer(turn, question.about, text):
        return
    topic_words = _topic_words(turn)
    intent = understand(text, turn.lexicon, topic_words)
    if turn.person.role is Role.STRANGER:
        is_answer = question and question.kind == Asked.CONFIRM and _answer(turn, question, text, intent)
        if message.addressed and not is_answer:
            _dispatch(turn, intent)
    elif not intent.explicit and question and _answer(turn, question, text, intent):
        pass
    elif not intent.explicit and (action := _typed_button(turn, text, intent)):
        _dispatch(turn, understand(action, turn.lexicon))
    elif message.files and message.addressed and not text.strip() and turn.person.role >= Role.MEMBER:
        raise Refusal(
            "I take spreadsheets (CSV or XLSX) and flows (YAML). To have another file read, give me its web address."
        )
    else:
        _recognise(turn, message, intent, topic_words)


def _recognise(turn: Turn, message: Message, intent: Intent, topic_words: frozenset[str]) -> None:
    text = message.text
    if other := (
        (message.addressed and publications.as_publication(turn, text, intent))
        or views.as_question(turn, text, intent)
        or recognising.later_work(turn, message, intent, topic_words)
    ):
        _dispatch(turn, other)
    elif views.ask_which_is_meant(turn, text, intent):
        pass
    elif message.addressed and _is_for_the_model(turn, text, intent, topic_words):
        model_fallback.pose(turn, text)
    elif message.addressed or _is_clearly_for_the_bot(intent, topic_words):
        _dispatch(turn, intent)


def _topic_words(turn: Turn) -> frozenset[str]:
    return stems(" ".join(map(reports.topic_words, turn.own_tasks()[-_RECENT_TASKS:])))


def _is_for_the_model(turn: Turn, text: str, intent: Intent, topic_words: frozenset[str]) -> bool:
    return may_use_model(turn.settings, turn.agent) and model_fallback.is_riddle(turn, text, intent, topic_words)


def _is_clearly_for_the_bot(intent: Intent, topic_words: frozenset[str]) -> bool:
    """People also talk to each other in the bot's threads."""
    if intent.name == "find":
        return intent.explicit
    return intent.name not in _NOT_FOR_THE_BOT and (intent.name == "criteria" or intent.about <= topic_words)


def _dispatch(turn: Turn, intent: Intent) -> None:
    is_for_anyone = intent.name == "forgetme" or (intent.name in ("pair", "link") and intent.argument)
    if turn.person.role is Role.STRANGER and not is_for_anyone:
        raise Refusal(private_line(turn.origin.user))
    if intent.name in BY_NAME and BY_NAME[intent.name].admin and turn.person.role is not Role.ADMIN:
        turn.receipt = Receipt(erase=len(intent.argument.split()) > _WORDS_BEFORE_A_SECRET.get(intent.name, math.inf))
        raise Refusal(f"Only an admin can use /{intent.name}. Ask one to do it.")
    HANDLERS[intent.name](turn, intent)


def _typed_button(turn: Turn, text: str, intent: Intent) -> str | None:
    """The action of a recent button whose label was typed. "Pause" and its like mean the speaker's own task."""
    if (
        intent.name in (*_OPEN_ENDED, "cards", "thanks")
        or plain_words(text) in _ANSWER_LABELS
        or (intent.name == "export" and "notebook" in text.lower())
    ):
        for buttons in recent_buttons(turn):
            for button in buttons:
                if plain_words(button.label) == plain_words(text) and button.label != "Change criteria":
                    return button.action
    return turned_page(turn, text)


def _answer(turn: Turn, question: Question, text: str, intent: Intent) -> bool:
    """Take the text as the answer to an open question, if it can be one."""
    if question.kind == Asked.CANCEL:
        confirms = intent.name == "yes" or (intent.name == "cancel" and intent.task in (None, int(question.about)))
        if intent.about or not (confirms or intent.name == "no"):
            return False
        _dispatch(turn, Intent("cancel", int(question.about), "yes" if confirms else "no"))
    elif question.kind == Asked.DRAFT:
        is_edit = not _EDIT_VERBS.isdisjoint(plain_words(text)[:1]) and not _typed_button(turn, text, intent)
        if is_edit:
            _dispatch(turn, Intent("draft", argument=text, explicit=True))
        return is_edit
    elif intent.name == "no" or (intent.name == "cancel" and intent.task is None and not intent.about):
        turn.say("All right, nothing has changed.")
    elif question.kind in (Asked.CONFIRM, Asked.WHEN, Asked.CARD):
        return _answer_about_later(turn, question, text, intent)
    elif question.kind == Asked.REST and (intent.name in _OPEN_ENDED or (intent.name == "cards" and intent.about)):
        _dispatch(turn, understand(f"{question.about} {text}", turn.lexicon))
    elif question.kind == Asked.WHICH:
        return _answer_which(turn, question, text, intent)
    elif intent.name not in _OPEN_ENDED and (question.kind != Asked.SUBJECT or not intent.about):
        return False
    elif question.kind == Asked.CRITERIA:
        _dispatch(turn, Intent("criteria", int(question.about), text, explicit=True))
    else:
        (briefs.answer_place if question.kind == Asked.PLACE else briefs.answer_subject)(turn, question.about, text)
    return True


def _answer_about_later(turn: Turn, question: Question, text: str, intent: Intent) -> bool:
    is_yes = (intent.name == "yes" and not intent.about) or is_consent(text, turn.lexicon)
    if question.kind == Asked.CONFIRM:
        action = question.about if is_yes else ""
    elif creation.is_about_the_future(turn, text):  # a request of its own
        return False
    elif question.kind == Asked.WHEN:
        return creation.answer_when(turn, question.about, text)
    elif is_yes:
        action = f"/schedules {question.about} confirm"
    else:
        card = turn.store.runs.schedule(int(question.about))
        may_be_change = intent.name in _OPEN_ENDED and not _typed_button(turn, text, intent)
        is_change = may_be_change and card and proposals.revised(turn, card, text)
        action = f"/schedules {question.about} change {text}" if is_change else ""
    if action:
        _dispatch(turn, understand(action, turn.lexicon))
    return bool(action)


def _answer_which(turn: Turn, question: Question, text: str, intent: Intent) -> bool:
    name, argument = json.loads(question.about)
    tasks = turn.own_tasks()
    words = stems(text) - {"the", "one", "task", "please"}
    named = [task for task in named_by(words, tasks) if words - {str(task.id)} <= stems(reports.topic_words(task))]
    if intent.task is not None and intent.name in (UNKNOWN, name):
        _dispatch(turn, Intent(name, intent.task, argument))
    elif intent.name == UNKNOWN and "all" in intent.argument and name != "criteria":
        _dispatch(turn, Intent(name, None, f"all {argument}"))
    elif len(numbered := [task for task in named if str(task.id) in words] or named) == 1:
        _dispatch(turn, Intent(name, numbered[0].id, argument))
    else:
        return False
    return True


def _pick(turn: Turn, intent: Intent) -> None:
    """A button that answers the presser's own open question."""
    answer = intent.argument
    if not (turn.question and turn.question.kind in (Asked.WHICH, Asked.PLACE)) or not _answer(
        turn, turn.question, answer, understand(answer, turn.lexicon)
    ):
        raise Refusal("That question was not for you, or is no longer open. Tell me again what you want.")


def _form(turn: Turn, intent: Intent) -> None:
    match intent.argument.split():
        case ["secret", name]:
            secrets.open_form(turn, name)
        case ["criteria", number] if number.isdecimal() and len(number) < 10:
            task = numbered_task(turn, int(number), manage=True)
            if turn.can_show_form:
                hint = f"For example: {briefs.CHANGE_EXAMPLE}"
                turn.receipt = Receipt(Form(f"/criteria {task.id}", "Change criteria", "What should change?", hint))
            else:
                briefs.criteria(turn, Intent("criteria", task.id))
        case _:
            help.unknown(turn, intent)


HANDLERS = COMMAND_HANDLERS | {"form": _form, "pick": _pick, "suppose": briefs.suppose}
