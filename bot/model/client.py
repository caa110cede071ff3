"""Asks the model: each call paid for, limited in time and checked, and none while the model keeps failing."""

import asyncio
import json
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pydantic import BaseModel, Field

from bot.agents.billing import Bill, Billing
from bot.agents.credits import MODEL, NoConsent, Payer
from bot.agents.problems import close_problem, open_problem
from bot.clock import Clock
from bot.model.dialogue import Dialogue, DialogueSetup, ModelReply
from bot.model.effort import Effort
from bot.model.faults import DeadlineMissed, NoAnswer, Unavailable
from bot.model.pricing import cost_of, for_reading, is_free
from bot.settings import Settings
from storage.database import Database
from storage.tables import StoredAgent

if TYPE_CHECKING:
    from bot.model.provider import ModelProvider

Shape = TypeVar("Shape", bound=BaseModel)
T = TypeVar("T")

FAILURES_BEFORE_REST = 3
REST_SECONDS = 120
PROBLEM, _READING_PROBLEM = "the model fails", "the reading model fails"


@dataclass(frozen=True)
class Inquiry(Generic[Shape, T]):
    purpose: str
    instructions: str  # ours alone: what users and pages wrote goes in `material`, as JSON
    material: object
    shape: type[Shape]
    check: Callable[[Shape], T]  # keeps what holds of an answer, or raises `Nonsense`
    effort: Effort = field(default_factory=Effort)

    @property
    def prompt(self) -> str:
        if isinstance(self.material, str):
            return self.material
        return json.dumps(self.material, ensure_ascii=False, separators=(",", ":"))


def at_most(entries: int) -> Any:
    """Bounds a list in the schema, or a small model repeats itself until time runs out. A longer one is no fault."""
    return Field(json_schema_extra={"maxItems": entries})


def may_use_model(settings: Settings, agent: StoredAgent) -> bool:
    return bool(settings.model) and (agent.may_spend or is_free(settings))


def may_read_chat(settings: Settings, agent: StoredAgent) -> bool:
    return may_use_model(settings, agent) and settings.model_chat_timeout > 0


def open_line(settings: Settings) -> "ModelProvider":
    from bot.model.provider import ModelProvider

    return ModelProvider(settings)


def _too_slow(seconds: float) -> Unavailable:
    return Unavailable(f"it gave no answer in {seconds:g} s. Raise SPADEWORK_MODEL_TIMEOUT")


@dataclass
class _Model:
    """One of the operator's models, and how it has fared."""

    settings: Settings
    problem: str
    line: "ModelProvider | None" = None
    trial: asyncio.Lock = field(default_factory=asyncio.Lock)
    works: bool = False
    failures: int = 0
    rests_until: float = 0


class ModelClient:
    """Shared by all agents."""

    def __init__(self, settings: Settings, clock: Clock, database: Database, billing: Billing) -> None:
        self._clock, self._database, self._billing = clock, database, billing
        # A call that always outlasts its pass would never count as failed.
        self._seconds = min(settings.model_timeout, max(settings.pass_seconds, 3 * settings.fetch_timeout) / 2)
        self._slots = asyncio.Semaphore(settings.model_calls_at_once)
        self._stack = AsyncExitStack()
        self._main = _Model(settings, PROBLEM)
        self._reading = _Model(for_reading(settings), _READING_PROBLEM) if settings.reading_model else self._main

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stack.aclose()

    async def ask(self, payer: Payer, inquiry: Inquiry[Shape, T]) -> T:
        """Raises `NoAnswer`, or `CapReached`."""
        model = self._reading if inquiry.effort.is_reading else self._main
        if inquiry.effort.seconds:  # someone is waiting, so it does not queue behind a task's calls
            return await self._call(model, payer, inquiry)
        # Until a call has worked they go singly, so neither an outage nor an unforeseen price is met many times over.
        async with model.trial:
            if not model.works:
                return await self._call(model, payer, inquiry)
        async with self._slots:
            return await self._call(model, payer, inquiry)

    async def reply(self, payer: Payer, role: DialogueSetup, dialogue: Dialogue) -> ModelReply:
        """The next turn of a flow step's dialogue. Raises `NoAnswer`, `NoConsent` or `CapReached`.

        A user wrote the prompt and may have named the model, so a failure here never rests the model for others.
        """
        settings = role.settings
        most = cost_of(settings, dialogue.size(role) // 2, role.most_tokens)
        dialogue.check_room(role, most)
        async with self._slots, AsyncExitStack() as stack:
            if settings.model == self._main.settings.model:
                line = await self._opened(self._main)
            else:
                line = await asyncio.to_thread(open_line, settings)
                await stack.enter_async_context(line.model)
            async with self._billing.charging(payer, MODEL, role.purpose, most, is_free=is_free(settings)) as bill:
                try:
                    async with asyncio.timeout(settings.model_timeout):
                        reply = await line.reply(role, dialogue, bill)
                except TimeoutError:
                    raise _too_slow(settings.model_timeout) from None
        dialogue.count(bill.cost or most)
        return reply

    async def _call(self, model: _Model, payer: Payer, inquiry: Inquiry[Shape, T]) -> T:
        if self._clock() < model.rests_until:
            raise Unavailable("it has failed several times in a row")
        try:
            line, settings = await self._opened(model), model.settings
            # Two bytes a token is about the worst that any language does.
            sent = len(f"{inquiry.instructions}{inquiry.prompt}{inquiry.shape.model_json_schema()}".encode())
            most = cost_of(settings, sent // 2, inquiry.effort.output_tokens)
            async with self._billing.charging(payer, MODEL, inquiry.purpose, most, is_free=is_free(settings)) as bill:
                answer = await self._answer(line, inquiry, bill)
            kept = await asyncio.to_thread(inquiry.check, answer)
        except NoConsent:
            raise Unavailable("no admin has allowed spending") from None
        except NoAnswer as fault:
            await self._note_failure(model, fault)
            raise
        if not model.works:
            await self._database.write(partial(close_problem, cause=model.problem))
        model.works, model.failures = True, 0
        return kept

    async def _opened(self, model: _Model) -> "ModelProvider":
        if model.line is None:
            model.line = await asyncio.to_thread(open_line, model.settings)
            await self._stack.enter_async_context(model.line.model)
        return model.line

    async def _answer(self, line: "ModelProvider", inquiry: Inquiry[Shape, T], bill: Bill) -> Shape:
        seconds = min(self._seconds, inquiry.effort.seconds or self._seconds)
        try:
            async with asyncio.timeout(seconds):
                return await line.ask(inquiry.instructions, inquiry.prompt, inquiry.shape, inquiry.effort, bill)
        except TimeoutError:
            raise (
                _too_slow(seconds) if seconds == self._seconds else DeadlineMissed(f"it took over {seconds:g} s")
            ) from None

    async def _note_failure(self, model: _Model, fault: NoAnswer) -> None:
        if isinstance(fault, DeadlineMissed):  # a model that is too slow for chat may still serve tasks
            return
        model.works, model.failures = False, model.failures + 1
        if model.failures >= FAILURES_BEFORE_REST:
            model.rests_until = self._clock() + REST_SECONDS
        text = f"The model {model.settings.model} failed: {fault}. Work goes on with the built-in reader."
        await self._database.write(partial(open_problem, cause=model.problem, text=text))
