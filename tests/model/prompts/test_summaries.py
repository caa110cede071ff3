POSTS = {
    "/a": ("The mill gets a new wheel", "Spring came late to the valley this year.", "The wheel cost €9,000 in all."),
    "/b": ("The bakery opens on Sundays", "Many of you have asked us for more.", "We now bake 300 loaves a day."),
    "/c": ("The shop has a new keeper", "It has been a busy month for us all.", "She starts work on Monday morning."),
}
FLOW = """
name: mill
steps:
  - {id: start, kind: start}
  - {id: posts, kind: news, url: "URL/news"}
  - {id: end, kind: end, text: "{{ posts.text }}"}
"""


def summariser(call):
    wheel, bread = POSTS["/a"][2], POSTS["/b"][2]
    said = [("A wheel was bought for €9,000.", wheel), ("They bake 900 loaves.", bread), ("It cost €9,000.", wheel)]
    return {"summaries": [{"post": n, "text": text, "quotes": [quote]} for n, (text, quote) in enumerate(said, 1)]}


async def test_a_post_is_summarised_only_from_its_own_words_and_numbers(new_bot, model, server):
    links = "".join(f'<p><a href="{path}">{title}</a></p>' for path, (title, *_) in POSTS.items())
    server.reply("/news", f'<html lang="en"><main><h1>News</h1>{links}</main></html>')
    for path, (title, *sentences) in POSTS.items():
        server.reply(path, f'<html lang="en"><article><h1>{title}</h1><p>{" ".join(sentences)}</p></article></html>')
    model.script["summarising"] = summariser
    bot = await new_bot(**model.settings)
    await bot.flow(FLOW.replace("URL", server.url))
    await bot.run_flow("mill")
    text = "\n".join(shown.text for shown in bot.shown)
    assert "A wheel was bought for €9,000." in text and "900 loaves" not in text and "It cost" not in text
    assert POSTS["/b"][1] in text and POSTS["/c"][1] in text and "1 model call" in await bot.say("/cost")
