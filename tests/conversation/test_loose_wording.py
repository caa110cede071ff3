"""Messages that no example and no grammar has word for word, and which are read by what they are made of."""

import pytest

from bot.conversation.router import read
from tests.harness import origin

REMINDER = "remind me tomorrow at 10:00 to call the dentist"


@pytest.fixture
async def bot(new_bot):
    """On Tuesday 12 January 2027."""
    bot = await new_bot(timezone="UTC")
    bot.set_clock("2027-01-12T10:00Z")
    return bot


async def misread(bot, meanings):
    """The messages that are not read as their commands. A guess counts as no reading."""

    def read_all(store):
        turn = bot.parts.engine._turn(store, origin())
        for names, texts in meanings.items():
            for text in texts:
                found = read(turn, text)
                got = "" if found.is_guess else " ".join(type(each).__name__ for each in found.commands)
                if got != names:
                    yield text, got

    return await bot.parts.database.read(lambda store: list(read_all(store)))


async def misanswered(bot, answers):
    """Each message is undone before the next."""
    wrong = []
    for text, part in answers.items():
        if part not in (answer := await bot.say(text)):
            wrong.append((text, answer))
        if "Undo" in bot.shown[-1].buttons:
            await bot.press("Undo")
    return wrong


async def test_orders_and_questions_while_a_search_runs(bot):
    await bot.say(bot.web.request)
    meanings = {
        "Pause": ["would it be too much trouble to pause it?", "stop for now, we'll go on tomorrow"],
        "ShowStatus": ["may I ask how far you have got?", "sorry to pester, but any headway?"],
        "Cancel": ["we don't want this any more, so bin it"],
        "Find": ["also find me surveyors in Madrid"],
        "": [
            "my aunt bought a plot in Toledo for 200k",
            "can you ring the seller",
            "szukam domu pod Gdańskiem od 90 m2",
        ],
    }
    assert not await misread(bot, meanings)


async def test_a_change_put_in_talk_alters_only_what_it_names(bot):
    await bot.say(bot.web.request)
    answers = {
        "any size is ok": "Dropped criterion: area",
        "he'll go as small as 6,000 m² now": "area at least 6,000 m²",
        "kindly recalibrate the minimum to 2 ha": "area at least 2 ha",
        "I ought to have said that we can't spend more than 300k, my apologies": "at most 300,000",
        "our budget is between 100k and 300k, please update the same": "price from 100,000",
        "10,000 m² is too big, 4,000 is plenty": "area at least 4,000 m²",
        "my client hates Getafe, leave it out": "not in Getafe",
        "wrong city - it should be Toledo": "Place: Toledo",
        "I can't go a penny over 275,000": "price at most 275,000",
        "nothing under 50,000 euros, they'll be swamps": "price at least 50,000",
        "double the minimum area": "area at least 20,000 m²",
        "bad news 😬 budget is 100k to 250k now": "from 100,000 EUR to 250,000",
        "boot Getafe from the search": "not in Getafe",
        "forget plots, I want houses": "Looking for: houses",
    }
    assert not await misanswered(bot, answers)


async def test_an_amount_that_a_change_would_lose_makes_it_no_change(bot):
    await bot.say(bot.web.request)
    assert "new brief" not in await bot.say("under 200k for the land, the other 50k is fees")


async def test_questions_about_results(bot):
    await bot.find()
    meanings = {
        "Export": ["I have mislaid the spreadsheet, could you furnish it again?"],
        "ListSources": ["from which websites is this data taken?"],
        "Resume": ["the results are not sufficient, kindly search some more"],
        "Watch": ["a fresh version once a month", "rerun this evry monday", "txt me if new ones pop up"],
        "ExplainCount": ["only 12? I thought there'd be more"],
        "ShowLink": ["gimme the url of the 2nd one"],
    }
    assert not await misread(bot, meanings)
    answers = {
        "what can I get for 200k": "price at most 200,000",
        "best value per m²": "price per",
        "Zeig mir das größte Grundstück": "matches, highest area first",
        "¿cuál es el más barato?": "matches, lowest price first",
        "priciest first, they have expensive taste": "matches, highest price first",
        "show me everything but Getafe": "not mentioning “Getafe”",
        "could you draw a chart of the prices": "no charts",
        "send the data as json": "Excel or CSV",
    }
    assert not await misanswered(bot, answers)
    await bot.say("cheapest first")
    assert "highest price first" in await bot.say("reverse the order")


async def test_a_request_in_a_roundabout_way(new_bot):
    bot = await new_bot(slots=20)
    answers = {
        "round up the vegan restaurants in Lisbon": "Looking for: vegan restaurants\nPlace: Lisbon",
        "my boss wants hauliers in Rotterdam": "Looking for: hauliers\nPlace: Rotterdam",
        "Company cars. Find used Audis under 30k": "Looking for: used Audis",
        "FIND FARRIERS IN THIRSK": "Place: Thirsk",
        "New season, new plan! Campsites in Devon": "Looking for: Campsites",
        "look into cable suppliers in Leeds and note their lead times": "Looking for: cable suppliers",
        "I'd like a watch on my competitors, one brief per week": "competitors",
        "send me new bridge tenders daily at 10:30": "every day at 10:30",
    }
    assert not await misanswered(bot, answers)


async def test_reminders_are_set_and_moved_in_any_order_of_words(bot):
    assert "14:45" in await bot.say("I have a call with Tom on Friday at 3pm, ping me 15 minutes before")
    assert "call Jo" in await bot.say("set something for 5pm so I remember to call Jo")
    await bot.say(REMINDER)
    assert "Fri 15 Jan, 12:00" in await bot.say("10 is too early, shove it to Friday at 12")
    assert "Sat 16 Jan, 12:00" in await bot.say("push it to the day after")
    both = await bot.say("reminders: 1pm call Bo, 4:30pm sign the lease")
    assert "13:00" in both and "16:30" in both


async def test_a_command_with_a_time_is_planned(bot):
    await bot.find()
    assert "12:00" in await bot.say("in 2 hours see whether there's anything new and tell me")


async def test_a_change_that_nearly_fits_is_asked_about(bot):
    await bot.say(bot.web.request)
    assert "Pause the search?" in await bot.say("put the search on pause for a jiffy")
    assert "is paused" in await bot.say("yes")


async def test_words_that_no_card_has_are_owned_up_to(bot):
    await bot.find()
    assert "Is that what you meant?" in await bot.say("show only zorbing ones")


async def test_a_routine_at_a_digital_time_is_in_the_morning(bot):
    assert "every weekday at 07:45" in await bot.say("every weekday at 7:45 remind me to stretch")
