from aiohttp import web

from tests.pages import listing, only_on, plot
from tests.scripted_model import directions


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
