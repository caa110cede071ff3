"""What reaches the document, with and without a model."""

import re

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from tests.harness import csv_rows
from tests.tasks.research.library import (
    CHEAP,
    COLD,
    DEAR,
    IN_PDF,
    OUTLINE,
    QUESTION,
    TRIAL,
    UNSEEN,
    claim,
    documents,
    draft,
    honest_selector,
    honest_writer,
    said,
)


def under(heading, following, paragraphs):
    return "\n".join(paragraphs[paragraphs.index(heading) + 1 : paragraphs.index(following)])


async def test_with_no_model_it_is_a_digest_in_which_each_passage_cites_its_page(new_bot, library):
    library.publish_survey()
    bot = await new_bot(library)
    assert "it will be a digest" in await bot.say(f"Research {QUESTION} in depth")
    await bot.work()
    paragraphs, markdown = documents(bot)
    text = "\n".join(paragraphs)

    assert "No model wrote this" in text and "No model wrote this" in said(bot, "is finished").text
    assert len(set(library.queries)) == 7 and len(library.fetched()) == len(set(library.fetched()))
    assert text.count(COLD) == 1, "the blog's copy is left out"
    assert not any(words in text for words in (UNSEEN, "Subscribe", "Harbour Town", "new building"))
    assert TRIAL in under("Evidence", "Benefits", paragraphs)
    assert CHEAP in (disputed := under("Disagreements", "Gaps", paragraphs)) and DEAR in disputed
    assert "/members/heat-pumps (robots.txt forbids it)" in under("Gaps", "Sources", paragraphs)

    addresses = dict(re.findall(r"^\[(\d+)\]\t.*\n(\S+)", text, re.MULTILINE))
    assert list(addresses) == sorted(set(re.findall(r"\[(\d+)\]", text)), key=int)
    await bot.say("/export csv")
    cards = [(row["quote"].replace("[3]", "(its note 3)"), row["link"]) for row in csv_rows(bot.shown[-1].file)]
    for quote, number in re.findall(r"^“(.*)”\xa0\[(\d+)\]$", text, re.MULTILINE):
        assert any(quote in whole and link == addresses[number] for whole, link in cards)
    assert any(IN_PDF in whole and link.endswith(".pdf") for whole, link in cards) and IN_PDF in text
    assert await bot.parts.database.read(lambda store: store.agents.count_cards(1)) == len(cards) + len(library.sites)

    rendered = LexborHTMLParser(MarkdownIt().render(markdown))
    markup = "*cold* winter notes such as <b>too loud</b> & [see here](http://notes.example/x) or =SUM(A1), with `code`"
    assert markup in text and markup in rendered.text()
    assert [link.attrs["href"] for link in rendered.css("a")] == list(addresses.values())


async def test_a_model_s_inventions_do_not_reach_it(new_bot, library, model):
    def liar(call):
        honest = honest_writer(call)
        if call.material["section"] != "Performance in the cold":
            return honest
        trial = honest["claims"][1]["quotes"][0]["passage"]
        return draft(
            *honest["claims"][:2],
            claim("An invented citation shows that living rooms stay warm.", 99, TRIAL),
            claim("An invented quote says that living rooms stay warm.", trial, "heat pumps never fail in any winter"),
            claim("Heat pumps kept 99% of living rooms at their set temperature.", trial, TRIAL),
            claim("The field trial measured each home [17].", trial, "The study measured each home"),
            open_questions=["Why did 812 of them break?"],
        )

    model.script |= {"outlining": OUTLINE, "selecting": honest_selector, "writing": liar}
    bot = await new_bot(library, **model.settings)
    await bot.find(f"/research {QUESTION}")
    paragraphs, markdown = documents(bot)

    for text in ("\n".join(paragraphs), markdown, said(bot, "is finished").text):
        assert "still delivers 2.4 units of heat per unit" in text and "A model wrote the claims" in text
        assert not any(words in text for words in ("invented", "never fail", "99%", "17]", "812"))
    gaps = under("Gaps", "Sources", paragraphs)
    assert "Left out: 3 claims" in gaps and "Insurance: nothing on this in the 7 pages read" in gaps
    assert "Cost, left open: What does a ground-source system cost?" in gaps
    assert under("Disagreements", "Gaps", paragraphs).count(CHEAP) == 1
    assert "heat pump insurance" in library.queries and len(model.calls_for("writing")) == 3
    assert not any(UNSEEN in call.prompt for call in model.calls)


async def test_a_model_selects_passages_that_share_no_word_with_the_question(new_bot, library, model):
    meant = "Our machine kept every room snug through January, when the lake froze over."
    library.publish("blog", "/snug", "Notes from the north", "2026-03-02", meant, "We also repainted the garden fence.")

    def selector(call):
        found = [number for number, text in call.material["passages"].items() if text == meant]
        return {"picks": [{"passage": number, "branch": 1} for number in (*found, *["99"] * len(found))]}

    model.script |= {"outlining": OUTLINE, "selecting": selector, "writing": draft(claim("It stayed warm.", 1, meant))}
    bot = await new_bot(library, **model.settings)
    await bot.find(f"/research {QUESTION}")
    markdown = documents(bot)[1]
    assert "It stayed warm." in markdown and meant in markdown and TRIAL not in markdown


async def test_a_failing_model_leaves_a_digest_and_is_asked_again_when_digging_deeper(new_bot, library, model):
    model.script |= {"outlining": OUTLINE, "selecting": honest_selector, "writing": 503}
    bot = await new_bot(library, **model.settings)
    await bot.find(f"research {QUESTION}")
    assert "The model failed (it answered 503), so this is a digest" in (markdown := documents(bot)[1])
    assert TRIAL in markdown

    model.script["writing"] = honest_writer
    library.publish(
        "blog",
        "/more",
        "Heat pumps in a cold winter",
        "2026-03-02",
        "The noise of our heat pump doubles in a cold winter, when the fan works hardest.",
    )
    bot.advance(2 * 86_400)  # past the search cache
    await bot.press("Dig deeper")
    await bot.work()
    assert "A model wrote the claims" in documents(bot)[1] and "noise of our heat pump" in str(model.calls)
    assert library.fetched().count("/cold-climate") == 1
