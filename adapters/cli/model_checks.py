"""`spadework doctor` on the model: a test request, and with `--live` one real call of each kind on a made-up text.

An endpoint may take one schema and refuse another, or answer well but too slowly for chat.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from bot.agents.billing import Bill
from bot.agents.credits import Caps
from bot.conversation.commands.flows.model_drafts import draft_inquiry
from bot.conversation.interpretation.requests import FIND_MENU
from bot.criteria.evaluator import Evaluator
from bot.criteria.glosses import OpenPhrase, Use
from bot.criteria.layouts import TITLE
from bot.criteria.rows import Row
from bot.delivery.ports import SetupCheck
from bot.extraction.page import Cell, Record
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon, load_lexicon
from bot.language.research.prose import research_words
from bot.model.attribution import TextParagraph
from bot.model.client import Inquiry, open_line
from bot.model.dialogue import Dialogue, DialogueSetup, Offer
from bot.model.effort import Effort
from bot.model.faults import BadReply, NoAnswer
from bot.model.pricing import for_reading, is_free
from bot.model.prompts.advice import advice_inquiry
from bot.model.prompts.answers import AnswerContext, answer_inquiry
from bot.model.prompts.binding import binding_inquiry
from bot.model.prompts.branches import outline_inquiry
from bot.model.prompts.claims import Passage, section_inquiry
from bot.model.prompts.directions import PagePreview, steering_inquiry
from bot.model.prompts.meaning import meaning_inquiry
from bot.model.prompts.opinions import OpenRow, RowExcerpt, opinions_inquiry
from bot.model.prompts.prose import Chunk, prose_inquiry
from bot.model.prompts.screening import screening_inquiry
from bot.model.prompts.selection import selection_inquiry
from bot.model.prompts.summaries import summaries_inquiry
from bot.model.values import ValueQuestion, ValueType
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.model.provider import ModelProvider

_SUBJECT, _NAME, _QUESTION = "lighthouses", "Gull Point Light", "How tall is Gull Point Light?"
_TEXT = f"{_NAME} is a lighthouse of white stone. It is 31 m tall, and visitors may climb it in summer."
_TOOL = Offer("tide", "Tells the state of the tide.", {"type": "object", "properties": {}})


class _Pong(BaseModel):
    ok: bool


async def model_checks(settings: Settings, *, may_pay: bool, each_kind: bool) -> list[SetupCheck]:
    if not settings.model:
        return [SetupCheck("Model", True, "None is set, and none is needed. SPADEWORK_MODEL names one.")]
    samples = await asyncio.to_thread(lambda: list(_samples(settings, load_lexicon()))) if each_kind else []
    reading = [each for each in samples if each.effort.is_reading and settings.reading_model]
    own = [each for each in samples if each not in reading]
    checks = await _checks_of("Model", settings, own, may_pay=may_pay, uses_tools=each_kind)
    if settings.reading_model:
        checks += await _checks_of("Reading model", for_reading(settings), reading, may_pay=may_pay, uses_tools=False)
    return checks


async def _checks_of(
    name: str, settings: Settings, samples: list[Inquiry[Any, Any]], *, may_pay: bool, uses_tools: bool
) -> list[SetupCheck]:
    try:
        line = await asyncio.to_thread(open_line, settings)
    except NoAnswer as fault:
        return [SetupCheck(name, False, f"{settings.model} failed: {fault}.")]
    if not (may_pay or is_free(settings)):
        return [
            SetupCheck(name, True, f"{settings.model}, not tried. `spadework doctor --model` sends it one request.")
        ]
    tried = partial(_tried, settings, asyncio.Semaphore(settings.model_calls_at_once))
    ping = Inquiry("test", "Answer that all is ok.", "Is all ok?", _Pong, bool, Effort(answer_tokens=100))
    async with line.model:
        first = await tried(name, partial(_ask, line, ping))
        if not first.ready:  # every other call would fail the same way
            return [first]
        calls = [tried(f"{name}: {each.purpose}", partial(_ask, line, each), each.effort.seconds) for each in samples]
        calls += [tried(f"{name}: tools", partial(_use_tool, line, settings))] if uses_tools else []
        return [first, *await asyncio.gather(*calls)]


async def _tried(
    settings: Settings,
    slots: asyncio.Semaphore,
    name: str,
    call: Callable[[], Awaitable[None]],
    chat_seconds: float | None = None,
) -> SetupCheck:
    try:
        async with slots, asyncio.timeout(settings.model_timeout):
            started = time.monotonic()
            await call()
    except BadReply as fault:
        return SetupCheck(name, False, f"{settings.model} failed: {fault}. A stronger model may be needed.")
    except NoAnswer as fault:
        return SetupCheck(name, False, f"{settings.model} failed: {fault}.")
    except TimeoutError:
        return SetupCheck(name, False, f"{settings.model} gave no answer in time. Raise SPADEWORK_MODEL_TIMEOUT.")
    seconds = time.monotonic() - started
    if chat_seconds and seconds > chat_seconds:
        return SetupCheck(name, False, f"{settings.model} took {seconds:.1f} s. Raise SPADEWORK_MODEL_CHAT_TIMEOUT.")
    return SetupCheck(name, True, f"{settings.model} answered a test request in {seconds:.1f} s.")


async def _ask(line: "ModelProvider", inquiry: Inquiry[Any, Any]) -> None:
    inquiry.check(await line.ask(inquiry.instructions, inquiry.prompt, inquiry.shape, inquiry.effort, Bill()))


async def _use_tool(line: "ModelProvider", settings: Settings) -> None:
    setup = DialogueSetup("test", settings, Caps(0, 0, 0, 0), "", Effort(100).output_tokens, [_TOOL])
    if not (await line.reply(setup, Dialogue(prompt="Use your tool to see if the tide is in."), Bill())).calls:
        raise BadReply("it called no tool, which Agent steps need")


def _samples(settings: Settings, lexicon: Lexicon) -> Iterator[Inquiry[Any, Any]]:
    brief, today, wait = Brief(subject=_SUBJECT), date(2000, 1, 1), settings.model_chat_timeout
    record = Record({TITLE: Cell(_NAME, _NAME), "tower": Cell(31.0, "31 m", "m", label="Tower")})
    layout = Evaluator(brief, lexicon, today).layout_of([record])
    height, is_open = ValueQuestion("height", ValueType.NUMBER), ValueQuestion("open to visitors", ValueType.VERDICT)
    passages = [Passage(1, _NAME, _TEXT, "en")]
    facts = AnswerContext(str(today), "", "", [], rows={1: {"name": _NAME, "height": "31 m"}})
    yield meaning_inquiry(f"Find {_SUBJECT} over 20 m tall", FIND_MENU.text, {}, wait)
    yield advice_inquiry(brief, lexicon, "")
    yield binding_inquiry(_SUBJECT, [OpenPhrase("height", "height", Use.COLUMN, True)], layout, [Row(record)], "")
    yield screening_inquiry(_SUBJECT, [_TEXT])
    yield steering_inquiry(_SUBJECT, [PagePreview(_TEXT, [], None)], "")
    yield prose_inquiry(_SUBJECT, [height], Chunk(_NAME, [TextParagraph(_TEXT)], "en"), lexicon)
    yield opinions_inquiry(_SUBJECT, [OpenRow(_NAME, [height, is_open], [RowExcerpt("", _TEXT)])], lexicon, "")
    yield answer_inquiry(_QUESTION, facts, wait, is_mail=False)
    yield outline_inquiry(_QUESTION, 2, str(today), research_words(lexicon, "en"), "")
    yield selection_inquiry(_QUESTION, ["Height"], _NAME, [_TEXT])
    yield section_inquiry(_QUESTION, "Height", passages, lexicon, "")
    yield summaries_inquiry(passages, lexicon, "")
    yield draft_inquiry({"wish": "Say good morning"})
