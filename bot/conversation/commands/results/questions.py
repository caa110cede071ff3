"""Reads "matches under €200k in Getafe, cheapest first" into a view. Every word is accounted for, or handed back."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from bot.conversation.commands.results.conditions import Conditions
from bot.conversation.commands.results.tokens import QuestionTokens
from bot.conversation.understanding.references import stems
from bot.language.lexicon import fold
from bot.language.pages.fields import dimension_of, field_for
from bot.language.requests.columns.names import FOUNDING
from bot.language.requests.topics import TOPICS, measured_by, topic_of
from bot.language.talk import Talk, is_everyday
from bot.notebook.query.columns import Columns
from bot.notebook.query.views import STATUSES, View
from bot.tasks.messages.view_text import merit_of

_OPENINGS = (*STATUSES, "rows", "those", "asking", "count")
_LEAD = ("showing", "listing", "filler")
_SINGULARS = ("row", "match", "result")  # before a stray word they name a thing: "row houses", "match tickets"
_SUMMARIES = ("count", "average", "median", "sum")


@dataclass(frozen=True)
class ViewQuestion:
    view: View  # its `model_fields_set` tells what was said from what is a default
    cues: frozenset[str]  # the kinds of word that it has: "rows", "those", "csv", "superlative", "subject"...
    page: int
    stray: list[str]  # stretches that mean nothing here
    opening: str | None  # the cue of its first telling word, if that speaks of results or asks about them

    @property
    def format(self) -> str | None:
        return next((format for format in ("csv", "xlsx") if format in self.cues), None)


def read_question(text: str, columns: Columns, now: datetime) -> ViewQuestion:
    return _QuestionReader(text, columns).read(now)


class _QuestionReader:
    def __init__(self, text: str, columns: Columns) -> None:
        self._wording = QuestionTokens(text, columns)
        self._text, self._columns = self._wording.text, columns
        self._topic = measured_by(topic_of(columns.brief, columns.lexicon), columns.brief.columns)
        self._said: dict[str, Any] = {}

    def read(self, now: datetime) -> ViewQuestion:
        wording, said, start = self._wording, self._said, 0
        while not (opening := wording.cue_at(start, *_OPENINGS)) and (end := wording.at(start, *_LEAD)):
            start = end
        wording.heard.update(cue for cue, _ in wording.find("changing"))
        wording.heard.update(cue for cue, _ in wording.find("only"))
        conditions = Conditions(wording, self._columns)
        conditions.take_quoted()
        conditions.take_exceptions()
        self._take_number("task")
        page = self._take_number("page") or 1
        self._text.today = now.date()
        if wording.take_all("reversed"):
            said["highest_first"] = True
        if (end := wording.at(0, "any")) and not wording.column_at(end):  # "any over 5 ha", unlike "any size"
            wording.heard.add("asking")
        self._take_summary()
        self._take_superlatives()
        self._take_asked_column(start)
        if statuses := set(wording.take_all(*STATUSES)):
            said["status"] = statuses.pop() if len(statuses) == 1 else "all"
        self._take_order(is_verbal=True)
        wording.take_all("those", "rows", "csv", "xlsx", "asking")
        self._take_verbs_of_limits()
        conditions.take_budget(self._topic)
        conditions.take_limits(self._topic, start)
        self._take_order()
        if limit := self._take_number("top"):
            said["limit"] = limit
            if "field" in said and "highest_first" not in said:  # "the top 3 by size"
                said["highest_first"] = said["field"] not in ("price", "deadline", "date")
        conditions.take_columns()
        conditions.take_places()
        conditions.take_words()
        self._take_subject()
        wording.take_all("showing", "listing", "seeking", "filler")
        self._pass_over_talk()
        if conditions.filters:
            said["filters"] = conditions.filters
        stray = [self._text.written(*span) for span in self._text.clauses()]
        stray = [words for words in stray if any(map(str.isalnum, words))]
        if opening and self._text.word(opening[1] - 1) in _SINGULARS and self._text.is_content(opening[1]):
            opening = None
        return ViewQuestion(
            View.model_validate(said), frozenset(wording.heard), page, stray, opening[0] if opening else None
        )

    def _pass_over_talk(self) -> None:
        """Everyday words, and the name of a column that every row shows anyway: "how big is the cheapest"."""
        text, wording = self._text, self._wording
        talk = Talk(text.plain, text.lexicon)
        telling = set(talk.telling()) - (talk.verbs() - talk.covered("exclude", "end", "errand", "halt", "add"))
        for position in range(len(text)):
            named = wording.column_at(position) if "field" in self._said else None
            is_asked = text.word(position - 1) == "how" and text.adjective_at(position)
            if (
                text.is_free(position)
                and text.word(position).isalpha()
                and (named or is_asked or position not in telling)
            ):
                text.take(position, named[1] if named else position + 1)
                wording.heard.add("talk")

    def _take_verbs_of_limits(self) -> None:
        """The "go" of "do any go over 5 ha" names no column."""
        text = self._text
        for _, start, _ in text.grammar.comparisons.scan(text.words):
            if start and text.is_free(start - 1) and is_everyday(text.word(start - 1), text.lexicon):
                text.take(start - 1, start)

    def _take_number(self, cue: str) -> int | None:
        for _, span in self._wording.find(cue):
            if number := self._wording.count_at(span.end):
                self._text.take(span.start, span.end + 1)
                return number
        return None

    def _take_summary(self) -> None:
        wording, text = self._wording, self._text
        for show, span in wording.find(*_SUMMARIES):
            named = None if show == "count" else wording.column_at(span.end, or_any=True)
            if show != "count" and not named and (before := wording.column_before(span.start)):  # "precio medio"
                span, named = span._replace(start=before[0]), (before[1], span.end)
            if named or show == "count":
                text.take(span.start, named[1] if named else span.end)
                wording.heard.add("summary")
                self._said["show"] = show
                self._measure(named[0] if named else None)
                break
        for _, span in wording.find("group") if "show" in self._said else ():
            if not wording.at(span.start, "per_area") and (named := wording.column_at(span.end)):
                text.take(span.start, named[1])
                self._said["group_by"] = named[0]

    def _take_superlatives(self) -> None:
        wording, text = self._wording, self._text
        for meaning, (start, end) in chain(wording.graded_adjectives(), wording.superlatives()):
            kind, side = meaning.split()
            if "superlative" in wording.heard and text.word(start - 1) == "to":  # "from biggest to smallest"
                text.take(start, end)
                continue
            if named := wording.column_at(end, or_any=kind == "any"):
                is_meant = kind == "any" or dimension_of(named[0]) or named[0] in ("date", "deadline")
                kind, end = named if is_meant else (kind, end)
            self._said["highest_first"] = side == "high"
            if kind == "merit":
                self._said |= merit_of(self._columns)[0]
            elif kind != "any":
                self._measure(self._field_for(kind))
            # "The 3 cheapest" and "the cheapest 3", but not "cheapest 3 bedroom flats" or "under 300 cheapest".
            is_limit = text.grammar.comparisons.before(text.words, start - 1) or text.word(end) == "first"
            if not is_limit and (count := wording.count_at(start - 1)):
                self._said["limit"], start = count, start - 1 - (text.word(start - 2) == "top")
            elif (count := wording.count_at(end)) and self._is_bare_number(end):
                self._said["limit"], end = count, end + 1
            text.take(start, end + (text.word(end) == "first"))
            wording.heard.add("superlative")

    def _take_asked_column(self, start: int) -> None:
        """The rows are counted by town for "which towns", and only ordered for "which company pays the most"."""
        wording, text = self._wording, self._text
        if text.word(start) != "which" or not text.is_free(start + 1):
            return
        singular = re.sub("ies$", "y", text.word(start + 1)).removesuffix("s")
        field, end = wording.column_at(start + 1) or (field_for(singular, text.lexicon), start + 2)
        heading = self._columns.headings.get(field or "")
        if heading and heading.shape.is_text and field != "title":
            text.take(start + 1, end)
            if not self._said.keys() & {"field", "show"}:
                self._said |= {"show": "count", "group_by": field}
                wording.heard.add("summary")

    def _is_bare_number(self, position: int) -> bool:
        text, after = self._text, position + 1
        is_noun = text.subject_at(after) or self._wording.at(after, "rows", "asking", *STATUSES)
        return bool(is_noun) or not (text.is_content(after) or (text.glued(after) and not text.is_break(after)))

    def _take_order(self, *, is_verbal: bool = False) -> None:
        """A verb such as "rank them by" is read before its words can be taken for others, and a bare "by" after."""
        wording, text, said = self._wording, self._text, self._said
        for _, span in wording.find("order"):
            if is_verbal and span.end - span.start == 1:
                continue
            if named := wording.column_at(span.end, or_any=span.end - span.start > 1):
                self._measure(named[0])
                text.take(span.start, named[1])
                wording.heard.add("order")
        if is_verbal:
            return
        for side, span in list(wording.find("ascending", "descending")):
            start, field = wording.column_before(span.start) or (span.start, None)
            if field:
                self._measure(field)
            said["highest_first"] = side == "descending"
            text.take(start, span.end)
            wording.heard.add("order")
        if wording.take_all("per_area"):
            self._measure("price_per_area")

    def _field_for(self, kind: str) -> str:
        """The column that "largest" or "newest" means in this task."""
        headings, topic = self._columns.headings, self._topic
        usual = {
            "money": (topic.money, "price", "salary"),
            "value": ("price_per_area",) if "area" in headings else (topic.money,),
            "size": ("area", "length", "screen_size", "employees", "capacity", "volume", *topic.measures),
            "time": (*["year"] * (topic.is_dated and "price" in headings), "date", "deadline", "year", FOUNDING),
            "length": ("length", "duration"),
        }.get(kind, (kind,))
        return next((field for field in usual if field in headings), "found" if kind == "time" else usual[0])

    def _measure(self, field: str | None) -> None:
        is_rate = field == "price_per_area" and {"price", "area"} <= self._columns.headings.keys()
        self._said |= {"field": "price", "per": "area"} if is_rate else {"field": field, "per": None}

    def _take_subject(self) -> None:
        text, brief = self._text, self._columns.brief
        own = stems(brief.subject)
        # In "which parcel is the cheapest", any noun that the cards lack stands for the rows.
        selecting = set(map(fold, text.lexicon.words("query", "selecting"))) if "field" in self._said else ()
        noun = next((at + 1 for at in range(len(text)) if text.word(at) in selecting), -1)
        if text.is_content(noun) and not (text.is_content(noun + 1) or self._columns.are_in_matches(text.word(noun))):
            text.take(noun, noun + 1)
        for position in range(len(text)):
            foreign = text.subject_at(position) if text.language != brief.language else None
            is_translated = foreign is not None and TOPICS.get(foreign[0]) == topic_of(brief, text.lexicon)
            if text.is_content(position) and (is_translated or stems(text.word(position)) <= own):
                self._wording.heard.add("subject")
                if text.word(position - 1) in ("the", "my", "our"):
                    self._wording.heard.add("definite")
                text.take(position, position + 1)
