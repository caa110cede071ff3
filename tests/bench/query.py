"""Questions to 50,000 cards, each from its words to the text of its first page, beside the export of those cards."""

import statistics
import time
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

from bot.conversation.commands.results.questions import read_question
from bot.language.lexicon import load_lexicon
from bot.notebook.export.files import CardExport
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.settings import Settings
from bot.tasks.messages.view_text import details
from storage.database import Database, database_url
from storage.queries.agents import FIRST_AGENT
from tests.bench.rig import Figure

QUESTIONS = {
    "Query by price and place": "matches under €200k in Getafe, cheapest first",
    "Query by place": "all results in Getafe",
    "Query by words": "all results mentioning land",
    "Every card ordered per m²": "all results, cheapest per m²",
}
ROUNDS = 3


async def measure(rig):
    home = await rig.notebook()
    with closing(Database(database_url(None, home), time.time)) as database:
        export, cards = await database.read(partial(_export, home, rig.folder() / "export.xlsx"))
        figures = []
        for name, text in QUESTIONS.items():
            rounds = [await database.read(partial(_ask, text)) for _ in range(ROUNDS)]
            seconds, found = statistics.median(each[0] for each in rounds), rounds[0][1]
            detail = f"{seconds:.2f} s for {found:,} of {cards:,} cards; export {export:.1f} s"
            figures.append(Figure(f"{name}, to the export", seconds / export, 0.1 if "Query" in name else None, detail))
    return figures


def _export(home, path, store):
    started = time.process_time()
    export = CardExport(store, Settings(home=home), FIRST_AGENT, [1])
    export.write(path)
    return time.process_time() - started, len(export.keys)


def _ask(text, store):
    started = time.process_time()
    columns = Columns(store, store.tasks.existing(1), load_lexicon())
    question = read_question(text, columns, datetime.now(UTC))
    found = look_up(question.view, columns)
    if question.stray or not details(question.view, found, columns):
        raise SystemExit(f"A wrong result has no speed: {text!r} found nothing.")
    return time.process_time() - started, len(found.hits)
