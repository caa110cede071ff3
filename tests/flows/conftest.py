import pytest


@pytest.fixture
def new_bot(new_bot):
    """On Tuesday 12 January 2027, at 10:00 in its own zone, which is UTC."""

    async def start(**settings):
        bot = await new_bot(**{"timezone": "UTC"} | settings)
        bot.set_clock("2027-01-12T10:00Z")
        return bot

    return start
