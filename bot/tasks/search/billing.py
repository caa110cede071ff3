"""Pays for one request to a search service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.agents.billing import Billing
from bot.agents.credits import CapReached, Cost, NoConsent, Payer
from bot.web.search import SearchUnavailable, SpendingRefused


@asynccontextmanager
async def search_toll(billing: Billing, payer: Payer, purpose: str, service: str, price: float) -> AsyncIterator[None]:
    """Raises `SpendingRefused`, with the cap or the missing consent as its cause."""
    cost = Cost(0, price)
    try:
        async with billing.charging(payer, service, purpose, cost, is_free=not price) as bill:
            try:
                yield
            except SearchUnavailable:
                bill.is_void = True
                raise
            bill.cost = cost
    except NoConsent as refusal:
        raise SpendingRefused("The search service is a paid one. An admin can send /credits allow.") from refusal
    except CapReached as cap:
        raise SpendingRefused(str(cap)) from cap
