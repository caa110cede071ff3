from datetime import date
from urllib.parse import unquote_plus

from bot.language.lexicon import load_lexicon
from bot.language.requests.parser import read_request
from bot.model.prompts.advice import Preparation, advice_inquiry
from tests.model.foreign_sites import LABELS, LAYOUTS, ForeignSite, figures
from tests.pages import listing, only_on, plot, serve_pages
from tests.scripted_model import advice


async def test_its_vocabulary_lets_the_built_in_reader_do_the_rest(new_bot, server, model):
    site = ForeignSite(server, LAYOUTS[1], units=True, heading="Myytävät tontit Madrid", kind="Tontti")
    labels = {field: [label] for field, label in LABELS.items()}
    model.script["advice"] = advice(words={"land plots": ["tontti", "tontit", "casa"]}, labels=labels)
    bot = await new_bot(**model.settings)
    request = "Find land plots for sale in Madrid. I need the price, the area and a link"
    assert "12 matches" in (await bot.find(only_on(server, request=request))).text
    assert figures(await bot.rows()) == site.plots and not model.calls_for("binding")


async def test_it_cannot_make_houses_count_as_plots(new_bot, server, model):
    serve_pages(server, lambda page: listing(plot(n, title=f"Casa {n}") for n in range(3)))
    model.script["advice"] = advice(words={"land plots": ["casa"]})
    bot = await new_bot(**model.settings)
    assert "0 matches" in (await bot.find(only_on(server))).text


def test_the_questions_own_words_are_no_vocabulary():
    lexicon = load_lexicon()
    brief = read_request("Find kilns in Stoke. Columns: firing time, glaze", lexicon, date(2027, 1, 12))
    echoes = ["Stoke", "firing time", "glaze"]
    answer = advice(
        words={"kilns": [*echoes, "Brennofen"]}, labels={"glaze": echoes[:2]}, next_page=[*echoes, "weiter"]
    )
    kept = advice_inquiry(brief, lexicon, "").check(Preparation.model_validate(answer))
    assert ([each.word for each in kept.synonyms], kept.next_page) == (["Brennofen"], ("weiter",))


async def test_its_queries_are_asked_and_it_is_asked_once_a_task(new_bot, model):
    model.script["advice"] = advice(["tontit myynnissä Madrid", "x" * 500])
    bot = await new_bot(**model.settings, dry_queries=4)
    await bot.find()
    await bot.find("/continue 1")
    asked = unquote_plus(str(bot.web.requests))
    assert "tontit myynnissä Madrid" in asked and "xxx" not in asked and len(model.calls_for("advice")) == 1
