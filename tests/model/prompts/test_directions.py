from aiohttp import web

from tests.pages import listing, only_on, plot
from tests.scripted_model import directions, verdicts
from tests.searxng_fake import SearxngFake
from tests.spreadsheets import send


def page(heading, body):
    return f'<html lang="fi"><title>{heading}</title><body><main><h1>{heading}</h1>{body}</main></body></html>'


def number_of(words, numbered):
    return next(int(number) for number, text in numbered.items() if words in text)


async def test_it_fills_in_a_form_by_the_numbers_of_its_options(new_bot, model, server):
    form = (
        '<form action="/haku"><select name="laji"><option value="">Kaikki</option><option value="7">Autot</option>'
        '<option value="9">Tontit</option></select><button>Hae</button></form><a href="/logout">Logout</a>'
    )
    server.reply("/", page("Tervetuloa", f"<p>{'Myymme kaikenlaista koko maassa. ' * 9}</p>{form}"))

    async def search(request):
        html = listing(map(plot, range(4))) if request.query["laji"] == "9" else page("Valitse laji", "")
        return web.Response(text=html, content_type="text/html")

    def direct(shown):
        option = number_of("Tontit", shown["form"]["1"]["options"])
        return {"links": [1, 99], "form": [{"field": field, "option": option, "words": ""} for field in (1, 5)]}

    server.handlers["/haku"], model.script["steering"] = search, lambda call: directions(call, direct)
    bot = await new_bot(**model.settings)
    assert "4 matches" in (await bot.find(only_on(server))).text
    assert len(model.calls_for("steering")) == 1 and "/logout" not in server.paths


async def test_it_knows_an_own_site_and_picks_the_page_that_tells_the_rest(new_bot, new_server, model):
    clinic, other = await new_server(), await new_server()
    menu = '<a href="/a">Hinnasto</a> <a href="/b">Väkemme</a>'
    clinic.reply("/", page("Hymy Oy", f"<p>Hymy Oy on pieni hammaslääkäriasema.</p><p>{'Tervetuloa. ' * 30}</p>{menu}"))
    clinic.reply("/b", page("Väki", "<p>Asemaa johtaa Aino Salo, joka hoitaa myös lapsia.</p>"))
    other.reply("/", page("Rengas Oy", f"<p>{'Vaihdamme renkaat nopeasti. ' * 12}</p>"))

    def direct(shown):  # of the garage it says the same, with a quote that isn't there
        return {"kind": "own_site", "name": shown["text"].split("\n")[0], "quote": "hammaslääkäriasema"}

    def answer(name, text, about):
        return ("Aino Salo", "Asemaa johtaa Aino Salo") if "Aino" in text else None

    def links(item):
        return [number_of("Väkemme", item["links"])] if "links" in item else []

    model.script["steering"] = lambda call: directions(call, direct)
    model.script["judging"] = lambda call: verdicts(call, answer, links)
    bot = await new_bot(**model.settings)
    await bot.find(only_on(clinic, other, request="Find dentists. I need the name and the manager"))
    assert [(row["name"], row["manager"], row["status"]) for row in await bot.rows()] == [
        ("Hymy Oy", "Aino Salo", "matches")
    ]
    assert [call.purpose for call in model.calls] == ["advice", "steering", "steering", "judging", "judging"]


async def test_sites_off_the_subject_cost_only_their_first_words(new_bot, new_server, model, server):
    clinic, *garages = [await new_server() for _ in range(4)]
    clinic.reply("/", page("Hymy Oy", f"<p>Hymy Oy on pieni hammaslääkäriasema.</p><p>{'Tervetuloa. ' * 30}</p>"))
    for number, garage in enumerate(garages):
        body = f"<p>{f'Vaihdamme {number + 2} rengasta nopeasti. ' * 12}</p><p>Hallin takana on tilaa pysäköidä.</p>"
        garage.reply("/", page(f"Rengas {number} Oy", body))

    def screen(call):
        return {"unrelated": [99, *(number for number, words in call.material["sites"].items() if "Rengas" in words)]}

    own = {"kind": "own_site", "name": "Hymy Oy", "quote": "hammaslääkäriasema"}
    model.script |= {"screening": screen, "steering": lambda call: directions(call, lambda _: own)}
    engine = SearxngFake(server, lambda query, number: [f"{site.url}/" for site in (clinic, *garages) if number == 1])
    bot = await new_bot(**model.settings, searxng_url=engine.url)
    await bot.find("Find dentists anywhere. I need the name")
    assert [row["name"] for row in await bot.rows()] == ["Hymy Oy"]
    assert [call.purpose for call in model.calls] == ["advice", "screening", "steering"]
    assert "Hallin" not in str(model.calls)


async def test_an_uploads_column_is_filled_from_each_rows_site_and_its_other_cells_are_not_sent(new_bot, model, server):
    server.reply("/", page("Hymy Oy", "<p>Asemaa johtaa Aino Salo, joka hoitaa myös lapsia.</p>"))
    model.script["judging"] = lambda call: verdicts(call, lambda *_: ("Aino Salo", "johtaa Aino Salo"))
    bot = await new_bot(**model.settings)
    praise = "pays on time and is always a pleasure to see"
    rows = f"Name,Website,Note\nHymy Oy,{server.url}/,owes us money\nSiteless Oy,,{praise}\n"
    await send(bot, "clinics.csv", rows, "add manager")
    await bot.press("Start")
    await bot.work()
    assert [row["manager"] for row in await bot.rows()] == ["Aino Salo", ""]
    assert (
        len(model.calls_for("judging")) == 1
        and "owes us" not in str(model.calls)
        and "Siteless" not in str(model.calls)
    )
