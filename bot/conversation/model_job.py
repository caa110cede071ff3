"""The job that puts a stored message to the model. The message goes in the transaction that answers it."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.agents.credits import CapReached
from bot.conversation.commands.flows import model_drafts
from bot.conversation.model_fallback import context_of, reading_of
from bot.conversation.router import follow, read
from bot.conversation.turn import OUR_FAULT, Refusal, Turn
from bot.messages import Origin
from bot.model.client import ModelClient
from bot.model.faults import NoAnswer
from bot.model.meaning import Meaning, meaning_inquiry
from bot.outbox import origin_of
from storage.database import Database
from storage.errors import StorageError
from storage.store import Job, Store
from storage.tables import Riddle

log = logging.getLogger(__name__)

Handler = Callable[[Turn, str], None]


class Solver:
    def __init__(self, database: Database, model: ModelClient, turn_of: Callable[[Store, Origin], Turn]) -> None:
        self._database, self._model, self._turn_of = database, model, turn_of

    async def solve(self, job: Job) -> None:
        try:
            if asked := await self._database.write(partial(self._look, job)):
                await self._database.write(partial(self._answer, job, await self._handler(*asked)))
        except StorageError:
            raise
        except Exception:
            log.exception("Could not handle a message with the model")
            await self._database.write(partial(self._answer, job, partial(_refuse, OUR_FAULT)))

    def _look(self, job: Job, store: Store) -> tuple[Riddle, model_drafts.Commission, dict[str, object]] | None:
        if (riddle := store.woken(Riddle, job)) is None:
            return None
        turn = self._turn(store, riddle)
        return riddle, model_drafts.commission(turn, riddle.text, riddle.purpose), context_of(turn)

    async def _handler(self, riddle: Riddle, order: model_drafts.Commission, context: dict[str, object]) -> Handler:
        try:
            if riddle.purpose:
                return partial(model_drafts.take, await model_drafts.write(self._model, order), riddle.purpose)
            return partial(_by_the_model, await self._model.ask(order.payer, meaning_inquiry(riddle.text, context)))
        except (NoAnswer, CapReached) as fault:
            why = f"{str(fault)[0].upper()}{str(fault)[1:].rstrip('.')}."
        if riddle.purpose:
            return partial(
                _refuse, f"The model gave me no draft, so nothing has changed. {why} /draft has commands too."
            )
        return partial(_by_the_rules, why)

    def _answer(self, job: Job, handle: Handler, store: Store) -> None:
        if riddle := store.woken(Riddle, job):
            store.delete(riddle)
            turn = self._turn(store, riddle)
            try:
                handle(turn, riddle.text)
            except Refusal as refusal:
                turn.refuse(refusal)

    def _turn(self, store: Store, riddle: Riddle) -> Turn:
        return self._turn_of(store, replace(origin_of(riddle), name=riddle.name, sees_all=riddle.sees_all))


def _by_the_model(meaning: Meaning, turn: Turn, text: str) -> None:
    follow(turn, reading_of(turn, text, meaning))


def _by_the_rules(why: str, turn: Turn, text: str) -> None:
    turn.say(f"I had to read that without the model. {why}")
    follow(turn, read(turn, text))


def _refuse(why: str, turn: Turn, text: str) -> None:
    raise Refusal(why)
