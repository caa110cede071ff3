"""Talking to a bot whose model reads the chat."""

from tests.pages import listing, plot, serve_pages

PLOTS = [
    ("100,000 €", "20,000 m²", "Getafe, Madrid"),
    ("90,000 €", "3 ha", "Getafe, Madrid"),
    ("50,000 €", "10,000 m²", "Pinto, Madrid"),
    ("70,000 €", "500 m²", "Pinto, Madrid"),
]


def serve_plots(server, change=lambda html: html):
    items = [plot(number, price, area, location=town) for number, (price, area, town) in enumerate(PLOTS)]
    serve_pages(server, lambda page: change(listing(items)))


def condition(words, test, value="", field="", unit="", *, attribute="", negated=False, role="must"):
    return locals()


def command(name, *conditions, **arguments):
    values = ((key, each) for key, value in arguments.items() for each in (value if type(value) is list else [value]))
    named = [{"name": key, "value": str(value)} for key, value in values]
    return {"command": name, "arguments": named, "conditions": conditions}


async def settle(bot):
    """Run the jobs that wait for the model, and no others."""
    while waiting := [each for each in bot.jobs if each[1].kind == "riddles"]:
        bot.jobs.remove(waiting[0])
        await bot.parts.handle(waiting[0][1])
    await bot.delivered()


async def ask(bot, model, text, *commands, user="console:me", fault=None, **where):
    """The answers to a message that the model takes for these commands."""
    model.script["understanding"] = fault or {"commands": commands}
    before = len(bot.shown)
    await bot.say(text, user, **where)
    await settle(bot)
    return "\n".join(shown.text for shown in bot.shown[before:])
