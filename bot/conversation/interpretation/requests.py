"""The brief of a request that comes with no chat: from `spadework find` or the HTTP API."""

import asyncio
from contextlib import suppress
from datetime import date

from bot.agents.credits import CapReached, Payer
from bot.clock import local_time
from bot.conversation.interpretation import forms
from bot.conversation.interpretation.arbitration import falls_short
from bot.conversation.interpretation.grounds import Grounds
from bot.conversation.interpretation.menu import Menu
from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.requests.parser import read_request
from bot.model.client import may_read_chat
from bot.model.faults import NoAnswer
from bot.model.prompts.meaning import Meaning, meaning_inquiry
from bot.tasks.tools import Tools
from storage.tables import StoredAgent

FIND_MENU = Menu([(forms.FindForm, forms.FindForm.model_fields)])


async def brief_for(request: str, agent: StoredAgent, tools: Tools) -> Brief:
    """By the model if there is one and its brief holds, and else by the rules. Raises `NoSubject`."""
    settings, meaning = tools.settings, Meaning(commands=[])
    now = local_time(tools.clock(), agent.timezone or settings.timezone)
    if may_read_chat(settings, agent) and request.strip():
        context: dict[str, object] = {"today": f"{now:%A %Y-%m-%d}"}
        context |= {"standing_instructions": agent.instructions} if agent.instructions else {}
        with suppress(NoAnswer, CapReached):
            inquiry = meaning_inquiry(request, FIND_MENU.text, context, settings.model_chat_timeout)
            meaning = await tools.model.ask(Payer(agent.id), inquiry)
    return await asyncio.to_thread(_brief, request, meaning, tools.lexicon, now.date())


def _brief(request: str, meaning: Meaning, lexicon: Lexicon, today: date) -> Brief:
    for call in meaning.commands[:1]:
        with suppress(ValueError):
            grounds = Grounds(request, lexicon)
            form = FIND_MENU.filled(call, grounds)
            assert isinstance(form, forms.FindForm)
            if not falls_short(brief := form.brief(call.conditions, grounds), request, lexicon):
                return brief
    return read_request(request, lexicon, today)
