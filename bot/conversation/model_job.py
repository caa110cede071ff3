"""The job that puts a stored message to the model. The message goes in the transaction that answers it."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.agents.credits import CapReached, Payer
from bot.agents.roles import Role
from bot.conversation.command import Command
from bot.conversation.commands.flows import model_drafts
from bot.conversation.commands.results.discussion import Discuss
from bot.conversation.deferral import ANSWERING, Details, unread
from bot.conversation.history import recent_messages
from bot.conversation.interpretation.arbitration import settle
from bot.conversation.interpretation.context import context_of
from bot.conversation.interpretation.grounds import Grounds, Unfounded
from bot.conversation.interpretation.menu import menu_for
from bot.conversation.pending import Fill
from bot.conversation.recent_work import situation_of
from bot.conversation.router import follow, is_for_the_model, read
from bot.conversation.turn import OUR_FAULT, Refusal, Turn
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.messages import Origin
from bot.model.client import ModelClient
from bot.model.faults import NoAnswer
from bot.model.prompts.answers import answer_inquiry
from bot.model.prompts.meaning import Meaning, meaning_inquiry
from bot.outbox import origin_of
from storage.database import Database
from storage.errors import StorageError
from storage.store import Job, Store
from storage.tables import PendingMessage

log = logging.getLogger(__name__)

Handler = Callable[[Turn], None]
Consultation = Callable[[], Awaitable[Handler]]  # runs between the two transactions


class ModelJob:
    def __init__(self, database: Database, model: ModelClient, turn_of: Callable[[Store, Origin], Turn]) -> None:
        self._database, self._model, self._turn_of = database, model, turn_of

    async def interpret(self, job: Job) -> None:
        try:
            if consult := await self._database.write(partial(self._prepare, job)):
                await self._database.write(partial(self._finish, job, await consult()))
        except StorageError:
            raise
        except Refusal as refusal:
            await self._database.write(partial(self._finish, job, partial(_refuse, str(refusal))))
        except Exception:
            log.exception("Could not handle a message with the model")
            await self._database.write(partial(self._finish, job, partial(_refuse, OUR_FAULT)))

    def _prepare(self, job: Job, store: Store) -> Consultation | None:
        if (pending_message := store.woken(PendingMessage, job)) is None:
            return None
        turn, details = self._turn(store, pending_message), _details(pending_message)
        if pending_message.purpose == ANSWERING:
            assert isinstance(details.command, Discuss)
            return self._answering(turn, details.command)
        if pending_message.purpose:
            return self._drafting(turn, pending_message.text, pending_message.purpose)
        return self._understanding(turn, pending_message.text, details.reply_to)

    def _understanding(self, turn: Turn, text: str, reply_to: str) -> Consultation:
        situation, payer = situation_of(turn, reply_to), Payer(turn.agent.id)
        is_needed = is_for_the_model(turn, Utterance(text, situation))  # else it only waited for its turn
        menu, context = menu_for(turn, situation).text, context_of(turn, situation, text)
        inquiry = meaning_inquiry(text, menu, context, turn.settings.model_chat_timeout)

        async def consult() -> Handler:
            try:
                meaning = await self._model.ask(payer, inquiry) if is_needed else Meaning(commands=[])
            except (NoAnswer, CapReached) as fault:
                return partial(_by_the_rules, _sentence(fault), text, reply_to)
            return partial(_by_the_model, meaning, text, reply_to)

        return consult

    def _answering(self, turn: Turn, asked: Discuss) -> Consultation:
        dossier, payer, seconds = asked.dossier(turn), Payer(turn.agent.id), turn.settings.model_chat_timeout
        inquiry = answer_inquiry(asked.question, dossier.facts, seconds, is_mail=asked.is_mail)

        async def consult() -> Handler:
            try:
                return partial(asked.show, dossier, await self._model.ask(payer, inquiry))
            except (NoAnswer, CapReached) as fault:
                return partial(asked.do_without, _sentence(fault))

        return consult

    def _drafting(self, turn: Turn, wish: str, purpose: str) -> Consultation:
        order = model_drafts.draft_request(turn, wish, purpose)

        async def consult() -> Handler:
            try:
                return partial(model_drafts.take, await model_drafts.write(self._model, order), purpose)
            except (NoAnswer, CapReached) as fault:
                why = f"The model gave me no draft, so nothing has changed. {_sentence(fault)} /draft has commands too."
                raise Refusal(why) from None

        return consult

    def _finish(self, job: Job, handle: Handler, store: Store) -> None:
        if (pending_message := store.woken(PendingMessage, job)) is None:
            return
        turn = self._turn(store, pending_message)
        store.delete(pending_message)
        try:
            handle(turn)
        except Refusal as refusal:
            turn.refuse(refusal)
        for following in [each for each in unread(turn)[:1] if each.wake_at is None]:
            store.wake(following, store.now)

    def _turn(self, store: Store, pending_message: PendingMessage) -> Turn:
        details, origin = (
            _details(pending_message),
            replace(origin_of(pending_message), name=pending_message.name, sees_all=pending_message.sees_all),
        )
        turn = self._turn_of(store, replace(origin, opens_thread=details.opens_thread))
        turn.question = details.open_question
        return turn


def _by_the_model(meaning: Meaning, text: str, reply_to: str, turn: Turn) -> None:
    said = Utterance(text, situation_of(turn, reply_to))
    commands = _commands(meaning, said, turn) if turn.person.role is not Role.STRANGER else ()
    try:
        by_rules = read(turn, text, reply_to=reply_to)
    except Refusal:
        if not commands:
            raise
        by_rules = Reading()
    follow(turn, settle(commands, by_rules, said))


def _commands(meaning: Meaning, said: Utterance, turn: Turn) -> tuple[Command, ...]:
    """Empty unless all of the model's reading holds."""
    earlier = recent_messages(turn, said.typed)
    grounds = Grounds(said.typed, turn.lexicon, earlier, is_answer=isinstance(turn.question, Fill))
    try:
        return menu_for(turn, said.situation).commands(meaning, grounds, turn)
    except (ValueError, Refusal) as fault:
        log.info("Passed over the model's reading: %s", fault if isinstance(fault, Unfounded) else type(fault).__name__)
        return ()


def _by_the_rules(why: str, text: str, reply_to: str, turn: Turn) -> None:
    found = read(turn, text, reply_to=reply_to)
    if found.is_loose:
        turn.say(f"I had to read that without the model. {why}")
    follow(turn, found)


def _details(pending_message: PendingMessage) -> Details:
    return Details.model_validate(pending_message.details or {})


def _sentence(fault: Exception) -> str:
    return f"{str(fault)[0].upper()}{str(fault)[1:].rstrip('.')}."


def _refuse(why: str, turn: Turn) -> None:
    raise Refusal(why)
