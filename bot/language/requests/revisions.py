"""Apply a message such as "from 5,000 m², not 10,000" to a brief."""

from bot.language.brief import Brief, Column
from bot.language.criteria import Range
from bot.language.fields import dimension_of, field_for, field_label
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.requests.columns import FOUNDING, column_named, settled, take_asked_columns, take_declared_columns
from bot.language.requests.limit_changes import LimitChanges
from bot.language.requests.limits import LOWER, UPPER
from bot.language.requests.place import place_at, take_name, take_place
from bot.language.requests.sources import open_request
from bot.language.requests.subject import take_subject, take_wishes
from bot.language.requests.text import ADDRESS, RequestText, Span
from bot.language.requests.topics import find_topic, topic_of

_LEAD = ("courtesy", "preamble", "change", "set", "raise", "lower", "opener", "also", "only", "joiner")


class Revision:
    """Reads one message. With no brief, it only finds out whether the message names a change."""

    def __init__(self, brief: Brief | None, text: str, lexicon: Lexicon) -> None:
        self.brief = brief or Brief(subject="")
        self.request, self.sources = open_request(text, lexicon)
        self.topic = topic_of(self.brief, lexicon)
        self.criteria, self.columns = list(self.brief.ranges), list(self.brief.columns)
        self.names_change = bool(self.sources.addresses)
        self.is_addition = self.request.has("also")
        self.is_marked = self.is_addition or self.request.has("change", "set", "raise", "lower", "drop")
        self.is_chat = False  # it opens with words that name no change: "I live in Madrid"
        self._has_brief = brief is not None
        self._is_about_the_bot = self.request.has("about_the_bot")

    def apply(self) -> Brief:
        request = self.request
        self._revise_sources()
        self._drop_named()
        declared = take_declared_columns(request)
        limits = LimitChanges(request, self.criteria, self.topic)
        self.criteria = self._on_founding(limits.apply())
        self.names_change = self.names_change or limits.names_change
        self._revise_columns(declared)
        self._revise_place()
        self._revise_deal()
        start = request.skip_lead(*_LEAD, "speaker", "article")
        self.is_chat = request.is_content(start) and not (self.is_marked or self._is_required(start))
        self._revise_subject()
        self._add_wishes()
        old_units = {(c.field, c.unit, c.per) for c in self.brief.ranges}
        columns = [
            column.model_copy(update={"unit": None, "per": None})
            if (column.field, column.unit, column.per) in old_units and self._criterion(column.field)
            else column
            for column in self.columns
        ]
        self._change(criteria=tuple(self.criteria), columns=settled(columns, self.criteria, self.topic))
        return self.brief

    def _change(self, **changes: object) -> None:
        self.brief = self.brief.model_copy(update=changes)

    def _on_founding(self, criteria: list[Range]) -> list[Range]:
        """Where the only year is that of founding, "after 1985" limits it, in place of any earlier limit."""
        fields = {column.field for column in self.columns}
        if FOUNDING not in fields or "year" in fields or any(each.field == "year" for each in self.brief.ranges):
            return criteria
        moved = (each.model_copy(update={"field": FOUNDING}) if each.field == "year" else each for each in criteria)
        return list({each.field: each for each in moved}.values())

    def _criterion(self, field: str | None) -> Range | None:
        return next((criterion for criterion in self.criteria if criterion.field == field), None)

    def _revise_sources(self) -> None:
        addresses, only = self.sources
        if only:
            self._change(sources=addresses, only_sources=True)
        elif addresses:
            self._change(sources=tuple(dict.fromkeys([*self.brief.sources, *addresses])))
        if self.request.take_all("whole_web"):
            self._change(only_sources=False)
            self.names_change = True

    def _drop_named(self) -> None:
        """Read "drop the price limit", "any size", "the phone isn't needed" and "forget the road access"."""
        request = self.request
        for cue in list(request.find("drop", "negation", "any")):
            end = next(n for n in range(cue.end, len(request) + 1) if request.is_break(n) or n > cue.end + 12)
            is_verb = request.at(cue.start, "drop") is not None
            start = cue.end
            for position in range(cue.end, end + 1):
                if position == end or request.at(position, "and"):
                    if not self._drop(Span(start, position), is_verb, is_any=bool(request.at(cue.start, "any"))):
                        break
                    request.take(cue.start, position)
                    start = position + 1
        for cue in list(request.find("unimportant")):
            start = next(n for n in range(cue.start, -1, -1) if request.is_break(n - 1) or n < cue.start - 12)
            if self._drop(Span(start, cue.start), is_verb=True, is_any=False):
                request.take(start, cue.end)

    def _drop(self, span: Span, is_verb: bool, is_any: bool) -> bool:
        request = self.request
        inside = range(*span)
        if any(request.word(n)[:1].isdigit() or request.word(n) == ADDRESS for n in inside):
            return False
        sides = {found[0] for n in inside if (found := request.grammar.comparisons.at(request.words, n))}
        of_limit = bool(sides) or any(request.at(n, "limit", "budget") for n in inside)
        of_column = any(request.at(n, "column") for n in inside)
        padding = ("article", "definite", "limit", "column", "courtesy", "change", "of", "filler", "extreme", "also")
        name = request.trimmed(span, *padding)
        label = request.written(*name) if name else ""
        field = field_for(label, request.lexicon) or fold(label)
        field = self.topic.money if field == "price" else field
        if is_verb and name and self._drop_wish(label):
            self.names_change = True
            return True
        if of_column or (is_verb and not of_limit and not self._criterion(field)):
            kept = [column for column in self.columns if column.field != field and fold(column.name) != fold(label)]
            is_plausible = not (self._has_brief or request.has("about_the_bot", "vague"))
            named = bool(label) and (of_column or kept != self.columns or is_plausible)
            self.columns = kept
        elif (is_verb or of_limit or is_any) and (dimension_of(field) or (of_limit and not label)):
            named = self._drop_bounds(field, sides)
        else:
            return False
        self.names_change = self.names_change or named
        return named

    def _drop_wish(self, label: str) -> bool:
        words = set(plain_words(label))
        kept = tuple(wish for wish in self.brief.untested if not words <= set(plain_words(wish)))
        dropped = kept != self.brief.untested
        self._change(untested=kept)
        return dropped

    def _drop_bounds(self, field: str, sides: set[str]) -> bool:
        side = "low" if sides & set(LOWER) else "high" if sides & set(UPPER) else None
        meant = [c for c in self.criteria if (c.field == field or not field) and (not side or getattr(c, side))]
        if not field and len(meant) > 1 and not self.request.has("all"):
            return False
        opened = [c if c not in meant else c.model_copy(update={side: None}) if side else None for c in self.criteria]
        self.criteria = [c for c in opened if c and (c.low is not None or c.high is not None)]
        return True

    def _revise_place(self) -> None:
        request = self.request
        if old := self._replaced(self.brief.place or ""):
            request.take(*old)
        place = take_place(request, self.topic)
        start = request.skip(request.skip_lead(*_LEAD, "article"), "place_word", "linker", "to")
        is_named = request.before(request.skip_back(start, "linker", "to"), "place_word") is not None
        if place is None and (is_named or old or (self.is_marked and request.is_name(start))):
            is_other = request.subject_at(start) or request.at(start, "quality", "feature", "not_a_subject", "vague")
            name = None if is_other or request.grammar.labels.at(request.words, start) else place_at(request, start)
            if name and (is_named or old or start or request.at(name.end, "change", "also")):
                place = take_name(request, name)
                request.take(0, name.start)
        if place:
            both = self.is_addition and self.brief.place and fold(place) not in fold(self.brief.place)
            self._change(place=f"{self.brief.place} or {place}" if both else place, anywhere=False)
        is_anywhere = request.take_all("anywhere")
        if is_anywhere and not place:
            self._change(place=None, anywhere=True)
        self.names_change = self.names_change or bool(place) or is_anywhere

    def _replaced(self, old: str) -> Span | None:
        """Where the message says "not Madrid" or "instead of flats" of the brief's own words."""
        request, words = self.request, set(plain_words(old))
        for cue in request.find("former"):
            start = end = request.skip(cue.end, "inside", "article")
            while request.word(end) in words:
                end += 1
            if end > start:
                return Span(cue.start, end)
        return None

    def _revise_columns(self, declared: list[Column]) -> None:
        request = self.request
        is_whole = (bool(declared) or request.has("only")) and not self.is_addition
        asked = declared + take_asked_columns(request, request.skip_lead("courtesy", "change", "only"))
        is_plain = self._has_brief or self.is_marked or any(field_for(c.name, request.lexicon) for c in asked)
        asked = asked if is_plain and not self._is_about_the_bot else []
        if not asked and self.is_addition and not self.names_change:
            asked = self._added_column()
        if asked:
            known = {column.field for column in self.columns}
            self.columns = asked if is_whole else self.columns + [c for c in asked if c.field not in known or c.unit]
            for column in [c for c in asked if c.unit and c.field in known and not is_whole]:
                self.columns.remove(column)
                self.columns = [column if old.field == column.field else old for old in self.columns]
            self.names_change = True
        for criterion in self.criteria:
            had = {column.field for column in self.columns} | {old.field for old in self.brief.ranges}
            if self.brief.columns and criterion.field not in had:
                self.columns.append(Column(name=field_label(criterion.field), field=criterion.field))

    def _added_column(self) -> list[Column]:
        """Read a name that the word files don't know: "add zoning", "add a column for road access"."""
        request = self.request
        start = request.skip_lead("courtesy", "preamble")
        end = next(n for n in range(start, len(request) + 1) if request.is_break(n))
        padding = ("also", "article", "column", "column_lead", "purpose", "with", "courtesy")
        name = request.trimmed(Span(start, end), *padding)
        if name is None or not request.has("add", "column") or request.has("about_the_bot", "vague"):
            return []
        is_other = request.subject_at(name.end - 1) or request.is_proper_name(name.start)
        if is_other and not request.has("column"):
            return []
        request.take(0, end)
        return [column_named(request.written(*name), request.lexicon)[0]]

    def _revise_deal(self) -> None:
        """Read "for rent instead"."""
        request = self.request
        start = request.skip_lead(*(concept for concept in _LEAD if concept != "preamble"))
        if end := request.at(start, "deal"):
            subject = RequestText(self.brief.subject, request.lexicon, language=self.brief.language)
            subject.take_all("deal")
            kept = [subject.written(*clause) for clause in subject.clauses()]
            self._change(subject=" ".join([*kept, request.written(start, end)]))
            self.names_change = True
            request.take(0, end)
            for cue in list(request.find("former")):
                request.take(cue.start, request.at(cue.end, "deal") or cue.start)

    def _revise_subject(self) -> None:
        request = self.request
        old = self._replaced(self.brief.subject)
        if old:
            request.take(*old)
        start = request.skip_lead(*_LEAD, "article")
        topic, noun = find_topic(request, start)
        if not (noun or old) or not request.is_content(start) or request.at(start, "negation", "drop"):
            return
        if noun and not old and set(request.words[start : noun.end]) <= set(plain_words(self.brief.subject)):
            request.take(start, noun.end)  # "plots under 200k" only repeats it
        elif (old or self.is_marked or self.names_change) and (found := take_subject(request, start, topic, noun)):
            subject = f"{self.brief.subject} and {found[0]}" if self.is_addition else found[0]
            self._change(subject=subject, language=request.language, untested=(*self.brief.untested, *found[1]))
            self.topic, self.names_change = topic, True

    def _is_required(self, start: int) -> bool:
        """Whether the message opens as a wish does: "no auctions", "only diesel"."""
        return bool(self.request.at(start, "requirement")) or self.request.before(start, "requirement") is not None

    def _add_wishes(self) -> None:
        request = self.request
        start = request.skip_lead(*_LEAD, "speaker", "article")
        wished = request.skip(start, "requirement", "article")
        is_wish = self._is_required(start) and request.is_content(wished) and not request.at(wished, "vague")
        if not (self.names_change or is_wish) or self._is_about_the_bot:
            return
        request.take(0, start)
        request.take_all("change", "set", "raise", "lower", "limit", "extreme")
        wishes = take_wishes(request)
        self._change(untested=tuple(dict.fromkeys([*self.brief.untested, *wishes])))
        self.names_change = self.names_change or bool(wishes)
