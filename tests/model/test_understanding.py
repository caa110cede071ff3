import json

import pytest

from bot.conversation.interpretation.requests import brief_for
from bot.model.prompts.meaning import Meaning
from tests.model.chat import ask, command, condition, serve_plots, settle
from tests.pages import only_on

DENTISTS = "find dentists in Leeds under £60"
LEEDS, UNDER_60 = condition("in Leeds", "in", "Leeds"), condition("under £60", "under", "60", "price", "GBP")


@pytest.fixture
async def bot(new_bot, model, server):
    serve_plots(server)
    bot = await new_bot(**model.chat_settings)
    bot.set_clock("2027-01-12T10:00Z")
    return bot


def test_the_schema_has_nothing_that_providers_reject_or_limit():
    schema = Meaning.model_json_schema()
    assert not any(word in json.dumps(schema) for word in ("anyOf", "oneOf", "allOf", "additionalProperties"))
    assert all(set(each["required"]) == set(each["properties"]) for each in (schema, *schema["$defs"].values()))


async def test_a_request_in_any_language_becomes_a_typed_brief(bot, model, server):
    polish = f"Znajdź działki w Madrycie od 1,5 ha, nic powyżej 95 tys. euro, tylko na {server.url}/"
    conditions = (
        condition("w Madrycie", "in", "Madrid"),
        condition("od 1,5 ha", "at_least", "1.5", "area", "ha"),
        condition("nic powyżej 95 tys. euro", "over", "95000", "price", "EUR", negated=True),
    )
    said = await ask(bot, model, polish, command("Find", *conditions, subject="działki", english="land plots"))
    assert "Looking for: land plots\nAlso called: działki\nPlace: Madrid" in said
    assert "Criteria: area at least 1.5 ha; price at most 95,000 EUR" in said
    assert f"only {server.url}/" in said
    await bot.work()
    assert "1 match" in bot.shown[-1].text


async def test_alternatives_dates_and_wishes(bot, model):
    conditions = (
        condition("jazz", "is", "jazz"),
        condition("ou blues", "is", "blues", role="or"),
        condition("en mars", "dates", "2027-03-01..2027-03-31", "date"),
        condition("en plein air", "has", "plein air", role="prefer"),
        condition("les moins chers", "lowest", field="price"),
    )
    text = "il me faudrait des festivals jazz ou blues en mars, plutôt en plein air, les moins chers"
    said = await ask(bot, model, text, command("Find", *conditions, subject="festivals"))
    assert "Criteria: jazz or blues; date in March 2027\nPreferred: plein air; price, lowest first" in said


async def test_a_missing_place_is_asked_for_and_the_model_reads_the_answer(bot, model):
    said = await ask(bot, model, "my tooth aches, know any dentists?", command("Find", subject="dentists"))
    assert "Where should I look for dentists?" in said
    find = command("Find", condition("w Warszawie", "in", "Warsaw"), subject="dentists")
    assert "Place: Warsaw" in await ask(bot, model, "w Warszawie", find)
    assert model.calls[-1].material["earlier"] == ["my tooth aches, know any dentists?"]


async def test_a_change_is_typed_too_and_can_be_undone(bot, model, server):
    await bot.say(f"/find {only_on(server)}")
    change = command("Revise", condition("до 80 тысяч евро", "at_most", "80000", "price", "EUR"), task=1, drop=1)
    said = await ask(bot, model, "площадь не важна, но до 80 тысяч евро", change)
    assert model.calls[-1].material["work"][0]["criteria"] == {"1": "area at least 10,000 m²"}
    assert "Added criterion: price at most 80,000 EUR" in said and "Dropped criterion: area" in said
    assert "earlier brief again" in await bot.say("undo")


async def test_code_works_out_the_time(bot, model):
    remind = command("Later", act="remind", when="tomorrow at 7pm", text="позвонить маме")
    said = await ask(bot, model, "напомни завтра в 7 вечера позвонить маме", remind)
    assert "13 Jan" in said and "19:00" in said and "позвонить маме" in said
    assert "ancelled" in await ask(bot, model, "anuluj przypomnienie", command("CancelPlan", plan=1))
    weekly = command("Later", act="remind", when="every Monday at 9am", text="śmieci")
    await ask(bot, model, "co poniedziałek o 9 przypominaj: śmieci", weekly)
    assert "Confirm and start" in bot.shown[-1].buttons


async def test_a_question_is_looked_up_and_can_be_narrowed(bot, model, server):
    await bot.find(f"/find {only_on(server)}")
    cheapest = command("LookUp", condition("najtańsze za metr", "lowest", field="price"), per="area")
    said = await ask(bot, model, "pokaż najtańsze za metr", cheapest)
    assert "1. Land plot 1" in said and "3 EUR/m²" in said
    narrowed = command("LookUp", condition("w Pinto", "in", "Pinto"), of_last=True)
    assert "in Pinto, lowest price per area first: 1 card" in await ask(bot, model, "a tylko w Pinto?", narrowed)


async def test_commands_buttons_and_exact_phrases_cost_no_call(bot, model, server):
    for text in (f"/find {only_on(server)}", "how is it going?", "pause", "Continue", "cancel", "no", "thanks"):
        assert await bot.say(text)
    assert {job.kind for _, job in bot.jobs} == {"pass"}


async def test_a_message_waits_for_the_one_before_it(bot, model):
    model.script["understanding"] = {"commands": [command("Find", LEEDS, UNDER_60, subject="dentists")]}
    assert not await bot.say(DENTISTS) and not await bot.say("pause")
    await settle(bot)
    assert "is paused" in bot.shown[-1].text and len(model.calls) == 1


async def test_rights_and_confirmations_are_the_usual_ones(bot, model, server):
    await bot.say(f"/find {only_on(server)}")
    await bot.say("/visitors on")
    said = await ask(bot, model, "zatrzymaj to", command("Pause", task=1), user="telegram:7")
    assert "didn't understand" in said and "work" not in model.calls[-1].material
    assert "no task 1 that you may change" in await ask(bot, model, "zatrzymaj", command("Pause", task=1), user="ana")
    assert "didn't understand" in await ask(bot, model, "skasuj to", command("Cancel", task=1, confirmed=True))
    assert "Say yes or no" in await ask(bot, model, "usuń zadanie", command("Cancel", task=1))
    assert "press the button" in await ask(bot, model, "tak, zgoda", command("Yes"))
    assert "is cancelled" in await bot.say("yes")


async def test_a_flow_runs_only_after_a_yes(bot, model):
    await bot.flow("""
        name: greeter
        steps: [{id: a, kind: start}, {id: b, kind: notify, after: a, text: Hello there}, {id: c, kind: end, after: b}]
    """)
    assert "Shall I run flow 1" in await ask(bot, model, "odpal to", command("RunFlow", flow=1)) and not bot.jobs
    await bot.say("yes")
    await bot.work()
    assert any("Hello there" in shown.text for shown in bot.shown[-2:])


async def test_a_plan_that_opens_a_slack_thread_still_knows_the_channel(bot, model):
    await bot.restart(owners="slack:U1")
    await bot.say("/enable", "slack:U1", chat="C1")
    await bot.say("hello", "slack:Anna", chat="C1", addressed=False)
    remind = command("Later", act="remind", who="Anna", when="tomorrow at 9", text="faktura")
    said = await ask(bot, model, "przypomnij jutro Anna: faktura", remind, user="slack:U1", chat="C1", thread="1.5")
    assert "Plan 1" in said and "Anna" in said


async def test_nothing_is_taken_that_the_user_did_not_write(bot, model, server):
    await bot.say(f"/find {only_on(server)}")
    for invented in (
        command("AddSource", task=1, site="elsewhere.example"),
        command("Later", act="email", who="eve@elsewhere.example", text="zrób coś", when="tomorrow at 9"),
        command("Later", act="email", text="Pay me", when="tomorrow at 9"),
        command("Later", act="remind", who="Eve", text="zrób coś", when="tomorrow at 9"),
        command("Research", question="zrób coś, only on elsewhere.example"),
        command("Find", subject="yachts"),
        command("Research", question="How do tides work?"),
        command("Revise", condition("under 500", "under", "500", "price"), task=1),
        command("Revise", condition("za 70", "under", "55", "price"), task=1),
        command("SetAdmin", user="console:eve", is_admin=True),
        command("EraseUser", user="console:me"),
    ):
        assert "didn't understand" in await ask(bot, model, "zrób coś za 70", invented), invented
        await bot.say("no")


async def test_a_weak_model_does_not_spoil_a_plain_request(bot, model):
    for nonsense in (
        [],
        [command("SmallTalk", topic="greeting")],
        [command("Answer")],
        [command("Undo")],
        [command("Find", subject="dentists")],
        [command("Find", LEEDS, subject="dentists")],
        [command("Find", LEEDS, UNDER_60 | {"test": "at_least"}, subject="dentists")],
        [command("Find", LEEDS, UNDER_60 | {"value": "lots"}, subject="dentists")],
    ):
        said = await ask(bot, model, DENTISTS, *nonsense)
        assert "Place: Leeds\nCriteria: price under 60 GBP" in said, nonsense
        await bot.say("/cancel")
        await bot.say("yes")


async def test_the_rules_take_over_from_a_model_that_fails_or_is_late(bot, model):
    assert "Task 1 has started" in await ask(bot, model, DENTISTS, fault=503)
    assert "without the model. It answered 503" in await ask(bot, model, "zrób coś", fault=503)
    await bot.restart(model_chat_timeout=0.05)
    model.seconds = 0.5
    assert "without the model. It took over 0.05 s" in await ask(bot, model, "pomóż mi", command("Help"))


async def test_it_needs_consent_and_is_metered_and_capped(bot, model):
    await bot.restart(model_input_price=1, model_output_price=5)
    await ask(bot, model, "pomóż mi", command("Help"))
    assert not model.calls
    await bot.say("/credits allow")
    assert "/export" in await ask(bot, model, "pomóż mi", command("Help"))
    await bot.say("/credits month 0.001")
    assert "without the model" in await ask(bot, model, "pomóż mi", command("Help")) and len(model.calls) == 1


async def test_a_request_with_no_chat_is_read_the_same_way(bot, model):
    agent = await bot.parts.database.read(lambda store: store.agents.get(1))
    find = command("Find", condition("w Krakowie", "in", "Kraków"), subject="dentyści")
    model.script["understanding"] = {"commands": [find]}
    brief = await brief_for("potrzebuję dentysty w Krakowie", agent, bot.parts.tools)
    assert (brief.subject, brief.place) == ("dentyści", "Kraków")
    assert (await brief_for(DENTISTS, agent, bot.parts.tools)).place == "Leeds"


@pytest.mark.parametrize(
    ("text", "subject", "columns"),
    [
        ("szukam hoteli: telefon i czy jest parking", "hoteli", ["telefon", "parking?"]),
        ("find hotels, with phone and whether they have parking", "hotels", ["phone", "parking"]),
    ],
)
async def test_a_yes_or_no_column_stays_one(bot, model, text, subject, columns):
    agent = await bot.parts.database.read(lambda store: store.agents.get(1))
    model.script["understanding"] = {"commands": [command("Find", subject=subject, column=columns)]}
    brief = await brief_for(text, agent, bot.parts.tools)
    assert [each.feature for each in brief.columns] == ["", "parking"]


async def test_a_message_whose_job_was_cut_short_is_answered_once(bot, model):
    model.script["understanding"] = {"commands": [command("Help")]}
    await bot.say("pomóż mi")
    await bot.restart()

    async def all_lost(jobs):
        return list(jobs)

    await bot.parts.repair(all_lost)
    assert len(bot.jobs) == 2
    await bot.work()
    assert len(bot.shown) == 1 and "/export" in bot.shown[0].text
