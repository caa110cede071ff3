"""The parsers of what users type."""

from contextlib import suppress
from datetime import datetime
from math import isfinite
from zoneinfo import ZoneInfo

from bot.conversation.commands.results.questions import read_question as read_query
from bot.conversation.router import read_alone
from bot.conversation.turn import Refusal
from bot.criteria.checks import Compiler
from bot.criteria.labels import Labels
from bot.criteria.words import grammar_of
from bot.language.brief import Brief
from bot.language.lexicon import load_lexicon
from bot.language.plans import Ambiguous, read_plan
from bot.language.plans.changes import is_a_time, retimed
from bot.language.quantities.amounts import find_quantities
from bot.language.quantities.forms import QuantityForms
from bot.language.requests import parser
from bot.language.requests.columns.additions import read_additions
from bot.language.research.prose import research_words
from bot.language.research.questions import NoQuestion, read_question, split_question
from bot.language.times import FoundMoment, FoundRecurrence, find_duration, find_moment, find_recurrence
from bot.language.times.description import describe_recurrence
from bot.notebook.export.layout import lay_out
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import BadView
from bot.settings import Settings
from tests.fuzz.cases import Parser

LEXICON = load_lexicon()
NOW = datetime(2027, 3, 27, 23, 30, tzinfo=ZoneInfo("Europe/Madrid"))  # the clocks change that night
LONGEST = Settings.model_fields["max_message_chars"].default
REQUESTS = [
    "Find land plots for sale in Madrid, from 10,000 m². I need the price, the area, the location and a link.",
    "Find all Python jobs within 20 km of Berlin or Potsdam with a salary of at least €70k. Columns: salary, company",
    "list used diesel cars between 5 and 9.5 thousand euros, newer than 2018, not red, only on https://cars.example/a?b=1",
    "Busca pisos de alquiler en Valencia por menos de 900 € al mes, con 2 o más habitaciones",
    "Suche Grundstücke bei München bis 1,2 Mio. € und mindestens zweitausend qm (ohne Erbpacht)",
    "make it under 200k instead, add the phone and drop the area; also called terreno, parcela",
]
TIMES = [
    "tomorrow at half past nine in the evening, Tokyo time",
    "on the last Friday of every second month at 8:30am UTC+2 until 31 December 2028",
    "every 15 minutes between 9 and 17 on weekdays except Mondays, 10 times, starting next week",
    "in 2 hours and 30 minutes, for three days, on 29/02/2028 at 02:30 or 2027-03-28T02:30",
    "cron */5 1-3 1,15 * mon-fri",
    "cada dos semanas los lunes a las 9 y cuarto hasta el 3 de mayo",
    "jeden ersten Montag im Monat um halb acht, übermorgen für 2 Stunden",
]
PLANS = [
    "Remind me tomorrow at 9 to call the notary, then 2 days later email ana@mail.example the results",
    'Find plots in Madrid. When it is done, send me the file; if I have not replied by Friday, say "well?"',
    "every Monday at 8 research heat pumps and post it here, wait 3 hours, then ask me whether to go on",
    "no, make that Tuesday at 10",
]
QUESTIONS = [
    "Research whether heat pumps pay off in old houses: cost, noise and lifespan. Only use energy.example",
    "What are the risks of daily aspirin, and how does it compare with ibuprofen?",
]
QUERIES = [
    'show the 3 cheapest matches under €200k in Getafe or within 20 km of Toledo, without "auction", page 2',
    "average price per m² by location of those with a date before 3 May 2027, as csv",
    "how many rejected rows of task 2 have no seller, where area is between 1 and 2 ha, sorted by price descending",
]
TIME_SCRAPS = [" 0 ", " 31 ", " 9999 ", " 99999999 ", " years ", " ago ", " every ", " 24:00 ", " February ", " and "]
AMOUNTS = ["1.250.000,50 € or $1.2M a month", "5 ft 6 in, 2½ acres, 10 1/2 miles", "zweihunderttausend bis 1,2 Mio. €"]
AMOUNTS += ["between fifty and 70k EUR/m2", "118, 99 €", "half a million dollars and 50 cents", "12 900,00 Kč", "12 ha"]


def briefs():
    known = parser.read_request(REQUESTS[0], LEXICON)

    def read(text):
        parser.looks_like_request(text, LEXICON)
        read_additions(text, LEXICON, is_list=False)
        found = [parser.revise(known, text, LEXICON), parser.with_place(known, text, LEXICON)]
        with suppress(parser.NoSubject):
            found.append(parser.read_request(text, LEXICON))
        for brief in filter(None, found):
            parser.describe(Brief.model_validate(brief.model_dump()))

    return Parser(read, REQUESTS, LONGEST, weight=3)


def times():
    def read(text):
        find_duration(text, NOW, LEXICON)
        if isinstance(found := find_moment(text, NOW, LEXICON), FoundMoment):
            assert found.at.timestamp() >= NOW.timestamp()
        if isinstance(found := find_recurrence(text, NOW, LEXICON), FoundRecurrence):
            assert describe_recurrence(found.recurrence) and found.recurrence.upcoming(NOW, 3)

    return Parser(read, TIMES, LONGEST, TIME_SCRAPS)


def plans():
    weekly = find_recurrence("every Monday at 8", NOW, LEXICON).recurrence

    def read(text):
        for parse in (
            read_plan,
            lambda text, *more: is_a_time(text, "", *more),
            lambda *words: retimed(weekly, *words),
        ):
            with suppress(Ambiguous):
                parse(text, NOW, LEXICON)

    return Parser(read, PLANS, LONGEST, [*TIME_SCRAPS, *TIMES], weight=2)


def questions():
    def read(text):
        split_question(read_question(text, LEXICON).subject, research_words(LEXICON, "en"), 6)

    return Parser(read, QUESTIONS, LONGEST, refusals=(NoQuestion,))


def intents():
    samples = ["how is the search for plots going?", "/export 3 csv", "please stop task #2, thanks", *REQUESTS[:2]]

    def read(text):
        with suppress(Refusal):
            read_alone(text, LEXICON, NOW)

    return Parser(read, samples, LONGEST, [*PLANS, *QUESTIONS])


class AskedColumns(Columns):
    """Of a task that has no cards yet, so that no database is needed."""

    def __init__(self, brief):
        self.brief, self.lexicon = brief, LEXICON
        grammar = grammar_of(LEXICON, brief.language)
        self.compiler = Compiler(grammar, Labels(grammar, brief.subject), NOW.date())
        self.headings = self._headings([])

    def _some_cards(self, having=None):
        return []

    def _headings(self, keys):
        return {heading.field: heading for heading in lay_out(self.brief.columns, iter(())).asked}


def queries():
    columns = AskedColumns(parser.read_request(REQUESTS[0] + " Also the date and the seller.", LEXICON))
    return Parser(lambda text: read_query(text, columns, NOW), QUERIES, LONGEST, TIME_SCRAPS, (BadView,), weight=2)


def quantities():
    forms = {language: QuantityForms(LEXICON, language) for language in (None, "de")}

    def read(text):
        for language, by_form in forms.items():
            found = find_quantities(text, LEXICON, language)
            assert all(isfinite(each.value) and 0 <= each.start < each.end <= len(text) for each in found)
            assert len(text) > 100 or by_form.find(text) == found

    return Parser(read, AMOUNTS, 4 * LONGEST)
