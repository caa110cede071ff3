"""Reads what is said of a subject, phrase by phrase, into criteria and preferences."""

from dataclasses import replace
from functools import partial

from bot.language.criteria import Feature, Period, Value
from bot.language.pages.fields import dimension_of
from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import field_named, is_sum
from bot.language.requests.phrases.findings import PhraseFindings
from bot.language.requests.phrases.frames import Frame, frame_at
from bot.language.requests.phrases.measures import (
    add_limit,
    read_distance,
    read_limit,
    read_numbered,
    read_numbered_label,
    read_signed,
)
from bot.language.requests.phrases.predicates import read_predicate
from bot.language.requests.phrases.prepositions import is_placed, read_bare_place, read_preposition
from bot.language.requests.phrases.ranks import read_rank
from bot.language.requests.phrases.sections import named_section
from bot.language.requests.phrases.times import read_part_of_day
from bot.language.requests.phrases.values import (
    read_agent,
    read_free_text,
    read_labelled,
    read_list,
    read_named,
    read_objects,
    read_role,
    read_spelling,
)
from bot.language.requests.syntax import is_feature, is_verb, may_be_verb, with_qualifier, words_at
from bot.language.requests.text import TokenSpan

_NEGATION_REACH = 4  # tokens: "can't really go above"


class DemandReader(PhraseFindings):
    def read(self, span: TokenSpan, *, is_predicate: bool = False) -> None:
        """`is_predicate` says that a verb comes first, as after "which rivers"."""
        request, position = self.request, span.start
        self.is_wishing = self.is_relative = False
        previous = Frame(position, position)
        while position < span.end:
            if request.is_break(position):
                if request.is_free(position) and request.before(position, "wish") is None:
                    self.is_wishing = self.is_relative = False
                    previous = Frame(position, position)
                position += 1
            elif end := self._closing_wish_end(position):
                self._wish_for_last()
                request.take(position, end)
                position = end
            else:
                frame = previous = self._in_scope(self._frame_at(position), previous)
                if is_predicate and not request.at(frame.end, "in", "place", "preposition", "of"):
                    frame, is_predicate = replace(frame, cues=frame.cues | {"relative"}), False
                self.is_wishing |= frame.has("wish")
                self.is_relative |= frame.has("relative", "whose")
                position = max(self._read_phrase(frame), position + 1)

    def read_background(self, span: TokenSpan) -> None:
        """Of what people tell beside a request, only what they can spend and where to look on the page are demands."""
        request = self.request
        for position in range(*span):
            limit, end = limit_at(request, position), request.skip_back(position, "copula", "of")
            label = TokenSpan(end - 1, end)
            words = label if limit and dimension_of(field_named(request, label)) == "money" else None
            is_money = limit and (words or limit.quantity.dimension == "money" or is_sum(request, limit))
            if limit and is_money and (limit.relation or limit.top or request.at(label.start, "budget")):
                before = TokenSpan(max(span.start, position - _NEGATION_REACH), position)
                add_limit(self, Frame(span.start, position, is_negated=request.holds(before, "negation")), limit, words)
                return
        if section := named_section(request, span):
            self.add(Frame(span.start, span.start), [section[0]], section[1])
        self.chatter.append(span)

    def _frame_at(self, position: int) -> Frame:
        """A frame runs on over a colon, "must have: a lift", and over the subject: "no flats without a lift"."""
        request = self.request
        frame = frame_at(request, position)
        dropped = request.at(frame.end, "dropping")
        if dropped and request.before(request.clause_end(dropped), "pro_form") is not None:  # "drop the red ones"
            return replace(frame, cues=frame.cues | {"except"}, is_negated=True).joined(frame_at(request, dropped))
        words = words_at(request, frame.end)
        if request.word(frame.end) == ":" and frame.is_marked:
            return frame.joined(frame_at(request, frame.end + 1))
        if self.is_subject(words) and not (request.is_break(words.end) or frame.has("having", "whose")):
            return replace(frame, cues=frame.cues - {"lacking"} | {"only"}).joined(frame_at(request, words.end))
        return frame

    def _in_scope(self, frame: Frame, previous: Frame) -> Frame:
        """Deny what an earlier "except" or "not" still governs, and the "closed ones" of "all but the closed ones"."""
        request, words = self.request, words_at(self.request, frame.end)
        is_bare = not frame.has("negation", "lacking", "except", "only", "copula", "modal", "wish")
        is_listed = frame.has("or") and not frame.has("having")
        is_listed = is_listed or (
            previous.has("except") and frame.has("pro_form") and not request.at(frame.start, "but")
        )
        if previous.is_negated and is_bare and is_listed:
            return replace(frame, cues=frame.cues - {"or"} | previous.cues & {"except"}, is_negated=True)
        is_kind = frame.has("pro_form") or (
            words.end > words.start and self.is_subject(TokenSpan(words.end - 1, words.end))
        )
        if is_bare and is_kind and request.at(frame.start, "but") and not frame.has("wanting", "person"):
            return replace(frame, cues=frame.cues | {"except"}, is_negated=True)
        return frame

    def _read_phrase(self, frame: Frame) -> int:
        start = frame.end
        if self.request.is_break(start):
            return start
        return (
            self._read_talk(frame)
            or self._read_set_phrase(frame)
            or read_part_of_day(self, frame)
            or read_rank(self, frame)
            or read_spelling(self, frame)
            or read_signed(self, frame)
            or read_numbered_label(self, frame)
            or read_distance(self, frame)
            or read_limit(self, frame, start)
            or read_preposition(self, frame, start)
            or self._read_words(frame)
        )

    def _read_talk(self, frame: Frame) -> int | None:
        """Pass over "for my thesis" and "we are moving soon"."""
        request, start = self.request, frame.end
        if end := self._widening_end(frame):
            return end
        if any(request.at(position, "needless") for position in range(frame.start, start + 1)):
            end = request.clause_end(start)
            self.chatter.append(TokenSpan(frame.start, end))
            return end
        aside = request.at(start, "aside")
        is_story = frame.has("person") or (request.at(start, "speaker") and not period_at(request, start))
        if aside and (request.at(start, "wish_after") or 0) > aside:
            return None
        last = self.just_before(frame)
        is_gloss = request.word(frame.start - 1) == "(" and last is not None and isinstance(last.criterion, Period)
        if is_gloss and request.at(frame.start, "inclusive"):  # "from 2019 to 2024 (including 2024)"
            return request.clause_end(start)
        if not (aside or (is_story and not frame.has("wanting", "wish", "only", "whose"))):
            return None
        is_short = aside and not request.at(start, "reason")
        end = words_at(request, aside).end if aside and is_short else request.clause_end(start)
        self.read_background(TokenSpan(frame.start, end))
        return end

    def _widening_end(self, frame: Frame) -> int | None:
        """Words that only say what is welcome: "closed ones too", "from any year"."""
        request, start = self.request, frame.end
        end = request.clause_end(start)
        also = request.before(end, "also")
        is_kind = also and (request.before(also, "pro_form") or request.at(start, "past", "upcoming"))
        if is_kind and request.is_break(frame.start - 1) and not frame.is_marked:
            return end
        linked = request.at(start, "preposition", "in", "of")
        is_any = linked and request.at(linked, "any") == end - 1 and not frame.is_negated
        return end if is_any else None

    def _read_set_phrase(self, frame: Frame) -> int | None:
        request = self.request
        cue, end = request.cue_at(frame.end, "anywhere", "deal", "wish_after", "still_open", "upcoming", "opinion")
        if (verb := request.at(frame.end, "gratis")) and request.is_content(verb) and request.closes(verb + 1):
            return self.add(frame, [Value(value=request.written(frame.end))], verb + 1)
        if cue == "anywhere":
            self.anywhere = True
        elif cue == "deal":
            while (joined := request.at(end, "or")) and (more := request.at(joined, "deal")):
                end = more
            self.deal = self.deal if frame.is_negated else request.name(TokenSpan(frame.end, end))
        elif cue == "wish_after":
            self._wish_for_last()
        elif cue == "still_open" and self.topic.is_local:  # a shop has no deadline
            self.add(frame, [Feature(name=request.name(TokenSpan(frame.end, end)))], end)
        elif cue == "still_open":
            self.add(frame, [Period(attribute="deadline", field="deadline", first=0)], end)
        elif cue and request.closes(end) and not (request.at(frame.end, "fitting") and request.at(end, "with")):
            self.add(frame, [Period(field="date", first=0)] if cue == "upcoming" else [], end)
        else:
            return None
        return end

    def _wish_for_last(self) -> None:
        start = self.demands[-1].span.start if self.demands else None
        wishes = (each._replace(is_wish=True, is_bare=False) for each in self.demands if each.span.start == start)
        self.demands = [*(each for each in self.demands if each.span.start != start), *wishes]

    def _closing_wish_end(self, position: int) -> int | None:
        """The wish of "with a lift ideally, under 900" is for what came before it."""
        end = self.request.at(position, "wish")
        follows = bool(self.demands) and self.demands[-1].span.end == position
        return end if end and follows and self.request.is_break(end) and self.request.word(end) != ":" else None

    def _read_words(self, frame: Frame) -> int:
        request = self.request
        is_noun = frame.is_possessive and not is_verb(request, TokenSpan(frame.end, frame.end + 1))
        words = words_at(request, frame.end, is_noun=is_noun)
        words = with_qualifier(request, words) if frame.has("whose") else words
        if words.end == words.start:
            return read_free_text(self, frame)
        if frame.has("whose") and request.at(words.end, "having"):
            return read_predicate(self, frame, words) or read_free_text(self, frame)
        return (
            read_objects(self, frame, words)
            or (request.at(words.start, "called") and read_named(self, frame, words))
            or read_predicate(self, frame, words)
            or (may_be_verb(request, words) and read_part_of_day(self, frame, words))
            or read_agent(self, frame, words)
            or read_bare_place(self, frame, words)
            or read_numbered(self, frame, words)
            or read_limit(self, frame, words.end, words)
            or read_role(self, frame, words)
            or read_labelled(self, frame, words)
            or (self._is_acting(frame, words) and read_preposition(self, frame, words.end, words))
            or read_named(self, frame, words)
            or read_list(self, frame, words, partial(is_placed, self))
        )

    def _is_acting(self, frame: Frame, words: TokenSpan) -> bool:
        """Whether the words are the verb of the preposition after them: "made in Spain", but not "diesel in Spain"."""
        request = self.request
        if is_feature(request, words) and not (request.at(words.start, "allowed") and not is_placed(self, words.end)):
            return False
        if (
            frame.has("copula") and request.is_plural(words.end - 1) and not is_verb(request, words)
        ):  # "are Democrats from Ohio"
            return False
        is_said_of_it = frame.has("relative", "copula") or not is_placed(self, words.end)
        return is_verb(request, words) or (may_be_verb(request, words) and is_said_of_it and not frame.is_possessive)
