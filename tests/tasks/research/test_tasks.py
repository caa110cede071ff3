"""Research as a long task: its limits, its stops, its commands and its schedules."""

import asyncio

from tests.harness import eventually, sheet_rows
from tests.model.chat import ask, command
from tests.tasks.research.library import COLD, OUTLINE, QUESTION, documents, honest_selector, honest_writer, page, said

NEWS = "Heat pumps set a sales record in this cold winter, according to the fitters' own association."


async def test_a_search_outage_pauses_it_and_a_kill_loses_nothing(new_bot, library):
    bot = await new_bot(library)
    library.is_down = True
    await bot.find(f"research {QUESTION}")
    assert "Web search is down" in said(bot, "Task stopped").text
    assert "its search has not been done" in (markdown := documents(bot)[1]) and "found no" not in markdown

    library.is_down, blog = False, library.sites["blog"]
    answer = blog.handlers["/copied"]
    blog.reply("/copied", after=3600)
    await bot.say("continue")
    working = asyncio.create_task(bot.work())
    await eventually(lambda: "/copied" in blog.paths)
    async with asyncio.timeout(60):
        while await bot.parts.database.read(lambda store: store.sources.pages_read(1)) < 6:
            await asyncio.sleep(0.02)
    working.cancel()
    await asyncio.gather(working, return_exceptions=True)
    blog.handlers["/copied"] = answer
    await bot.crash()
    await bot.work()
    assert "7 pages read" in documents(bot)[1] and library.fetched().count("/cold-climate") == 1


async def test_it_keeps_to_its_pages_and_a_pause_fences_its_pass(new_bot, library):
    bot = await new_bot(library, research_pages=4, research_branches=2, slots=1)
    release, engine = asyncio.Event(), library.engine
    search = engine.handlers["/search"]

    async def held(request):
        await release.wait()
        return await search(request)

    engine.handlers["/search"] = held
    await bot.say(f"research {QUESTION}")
    assert "none is free" in await bot.say("research tidal power")
    working = asyncio.create_task(bot.work())
    await eventually(lambda: len(engine.requests) == 2)  # both branches, at once
    await bot.say("pause the research")
    release.set()
    await working
    assert not library.fetched() and "0 findings" in await bot.say("/status")
    await bot.find("continue")
    assert len(library.fetched()) == 4 and "4 pages read" in documents(bot)[1]


async def test_a_model_answers_from_the_findings(new_bot, library, model):
    bot = await new_bot(library)
    await bot.find(f"research {QUESTION}")
    await bot.restart(**model.chat_settings)
    model.script["answering"] = {"reply": "Tak [1].", "subject": "", "body": ""}
    answer = await ask(bot, model, "czy to działa zimą?", command("Answer"))
    assert f"[1] {model.calls[-1].material['rows']['1']['page']}\nhttp://" in answer


async def test_it_needs_consent_and_stops_at_the_cap(new_bot, library, model):
    model.script |= {"outlining": OUTLINE, "selecting": honest_selector, "writing": honest_writer}
    model.tokens = (30_000, 0)
    bot = await new_bot(library, **model.settings, model_input_price=1, model_output_price=0, task_cap=0.031)
    assert "until an admin allows spending" in await bot.say(f"research {QUESTION}")
    await bot.press("Allow spending")
    await bot.work()
    assert "cap of" in said(bot, "Task stopped").text and len(model.calls) == 1
    assert "unfinished" in documents(bot)[1]
    await bot.say("/credits task 1")
    await bot.find("continue")
    assert (
        f"for {len(model.calls)} model calls" in said(bot, "is finished").text and "A model wrote" in documents(bot)[1]
    )


async def test_its_cards_files_and_focus_are_its_own(new_bot, library, server):
    bot = await new_bot(library)
    assert "What should I research" in await bot.say("/research")
    assert "Branches: Overview; Cost; Noise" in await bot.say("heat pumps: cost and noise")
    await bot.work()
    assert "page 1 of" in await bot.press("Cards") and "page 2 of" in await bot.press("Next")
    assert "robots.txt forbids it" in await bot.say("/cards 1 sources 2") and "findings" in await bot.say("/tasks")
    await bot.say("/export 1 xlsx")
    assert {row["branch"] for row in sheet_rows(bot.shown[-1].file, "Findings")} == {"Overview", "Cost", "Noise"}
    await bot.say("/export 1 markdown")
    assert bot.shown[-1].file.startswith(b"# Heat pumps")

    assert "as it was" in await bot.say("/criteria 1 under 900 euros")
    assert "no longer covers: Noise" in await bot.say("/criteria 1 drop the noise section")
    await bot.press("Change focus")
    assert "will also cover: Lifespan" in await bot.say("what about lifespan?")
    assert "covers that already" in await bot.say("also cover the lifespan")
    server.reply("/", page("Notes", "2026-01-01", NEWS))
    await bot.say(f"/criteria 1 also read {server.url}")
    await bot.work()
    markdown = documents(bot)[1]
    assert "lasts 15 to 20 years" in markdown.partition("## Lifespan")[2] and "## Noise" not in markdown
    await bot.say("/export 1 csv")
    assert b"sales record" in bot.shown[-1].file

    await bot.say("find heat pumps in Madrid")
    assert not await bot.parts.database.read(lambda store: store.sources.of_task(2))


async def test_it_reads_only_the_site_that_it_is_given(new_bot, library):
    institute = library.sites["institute"]
    institute.reply("/", '<main><a href="/cold-climate">Heat pumps in the cold</a> <a href="/jobs">Jobs</a></main>')
    bot = await new_bot(library)
    await bot.find(f"research {QUESTION}, only on {institute.url}")
    assert COLD in documents(bot)[1] and not library.queries and "/jobs" not in library.fetched()
    library.hits.clear()
    summary = await bot.find("research tidal power")
    assert "0 findings" in summary.text and "The search found no pages" in summary.text and not summary.files


async def test_a_weekly_brief_has_only_what_is_new(new_bot, library):
    del library.hits[2:]
    bot = await new_bot(library, timezone="UTC")
    bot.set_clock("2027-01-13T12:00Z")
    card = await bot.say("Send me a weekly brief on heat pumps, on Mondays at 8")
    assert "Start card: brief on heat pumps" in card and "every Monday at 08:00" in card and "cited document" in card
    assert "Research: heat pumps; noise" in await bot.say("also cover noise")
    assert "Research: heat pumps\n" in await bot.say("research heat pumps instead")
    await bot.press("Confirm and start")
    assert "already does that" in await bot.say("/research every Monday at 8 heat pumps")
    await bot.until("2027-01-19T00:00Z")
    assert COLD in documents(bot)[1] and "done." in said(bot, "Schedule 3").text

    second = await bot.until("2027-01-26T00:00Z")
    assert "nothing new since the last brief" in second[-1].text and not any(shown.files for shown in second)
    library.publish("gazette", "/record", "A record for heat pumps", "2027-01-27", NEWS)
    await bot.until("2027-02-02T00:00Z")
    assert NEWS in (markdown := documents(bot)[1]) and COLD not in markdown and "earlier briefs" in markdown

    assert "Wed 3 Feb, 09:00 (UTC): Research: heat pumps" in await bot.say("research heat pumps tomorrow at 9")
    await bot.until("2027-02-04T00:00Z")
    assert COLD in documents(bot)[1]


async def test_its_findings_can_be_pruned_and_go_with_their_author(new_bot, library):
    del library.hits[1:]
    bot = await new_bot(library)
    await bot.find(f"research {QUESTION}", "ana")
    await bot.say("/prune 1 all", "ana")
    assert "The notebook holds 1 of" in await bot.say("yes", "ana")  # the source's card
    await bot.say("/export 1 md", "ana")
    assert b"The findings were deleted" in bot.shown[-1].file
    await bot.find("dig deeper", "ana")
    assert COLD in documents(bot)[1]
    await bot.say("/forgetme", "ana")
    await bot.press("Yes, delete it all", "ana")

    def left(store):
        research = store.research
        return research.count(1), research.articles(1), research.branches(1), store.agents.count_cards(1)

    assert await bot.parts.database.read(left) == (0, [], [], 0)


async def test_one_broken_page_does_not_cost_the_rest_of_a_site_that_has_answered(new_bot, library):
    bot, blog = await new_bot(library, research_pages=60, research_branches=1), library.sites["blog"]
    library.hits[:] = [f"{blog.url}/moved", f"{blog.url}/deleted"]
    library.publish("blog", "/first", "Heat pumps in cold winters", "2026-01-05", COLD)
    library.hits.append(f"{blog.url}/broken")
    blog.reply("/broken", status=500)
    library.publish("blog", "/last", "Heat pumps in a cold winter", "2026-01-06", NEWS)

    await bot.find(f"research {QUESTION}")

    assert NEWS in (markdown := documents(bot)[1]) and "2 pages read" in markdown
