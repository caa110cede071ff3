import pytest

from tests.pages import listing, only_on, plot, serve_pages

PLOTS = [
    ("100,000 €", "21,000 m²", "Getafe, Madrid", "Olive land plot with a well", "2027-01-10"),
    ("90,000 €", "3 ha", "Getafe, Madrid", "Land plot by the river", "20 November 2026"),
    ("50,000 €", "10,000 m²", "Pinto, Madrid", "Small land plot", "03/04/2026"),
    ("$1,000", "50,000 m²", "Pinto, Madrid", "Land plot priced in dollars", "2027-12-01"),
    ("", "41,000 m²", "Getafe, Madrid", "Land plot with no sum", ""),
    ("250,000 €", "125,000 m²", "Alcalá de Henares, Madrid", "Vast land plot with olives", "2027-03-01"),
    ("199,999 €", "12,000 m²", "Getafe, Madrid", "Land plot near the station", "2027-02-01"),
    ("200,000 €", "15,000 m²", "Getafe, Madrid", "Flat land plot", "2027-02-02"),
    ("30,000 €", "4,000 m²", "Getafe, Madrid", "Tiny land plot", "2027-02-03"),
]


def items(plots=PLOTS):
    return [
        plot(number, price, area, title, town).replace("</ul>", f"<li>Deadline: {day}</li></ul>" if day else "</ul>")
        for number, (price, area, town, title, day) in enumerate(plots)
    ]


@pytest.fixture
async def bot(new_bot, server):
    """With a finished task of 8 matches and 1 rejected plot."""
    serve_pages(server, lambda page: listing(items()))
    bot = await new_bot()
    await bot.find(only_on(server))
    return bot
