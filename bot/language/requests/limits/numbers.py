"""Limits on numbers as they are worded: "at least 400 beds", "deeper than 200 m", "50-80 m²", "2018 or newer"."""

from dataclasses import dataclass, replace

from bot.language.pages.fields import dimension_of, field_in_unit
from bot.language.quantities.amounts import Quantity, find_quantities
from bot.language.quantities.units import convert, tidy
from bot.language.requests.text import RequestText, TokenSpan

LOWER, UPPER = ("at_least", "more"), ("at_most", "less")
IN_TIME = {"after": "more", "since": "at_least", "before": "less", "until": "at_most"}
_DENIED = {"more": "at_most", "less": "at_least"}
_SCALES = (5, 10, 20, 100)
_MILLION = 1_000_000  # from here on, some languages say "of" before what is counted
_BASES = (100, 1000, 10_000, 100_000, 1_000_000)
_LONGEST_NOUN = 4  # tokens


@dataclass
class Limit:
    start: int
    end: int
    quantity: Quantity
    top: Quantity | None = None  # the other end of "between"
    relation: str = ""  # one of LOWER, UPPER or IN_TIME, "about" or "exactly"
    adjective: TokenSpan | None = None  # "deeper" in "deeper than 200 m"
    noun: TokenSpan | None = None  # what follows the number: "beds", "tall"
    verb: TokenSpan | None = None  # "holds" in "holds 600 guests"
    odd_unit: str = ""  # as written, if it can't be converted: "%", "g/cm3"

    @property
    def is_plain(self) -> bool:
        """A number that may as well be a part of a name, as in "Peugeot 3008"."""
        return not (self.relation or self.top or self.quantity.unit or self.quantity.per or self.odd_unit)

    @property
    def is_year(self) -> bool:
        return not self.odd_unit and all(map(is_year, filter(None, (self.quantity, self.top))))


def is_year(quantity: Quantity) -> bool:
    is_plain = quantity.end - quantity.start == 4 and not (quantity.unit or quantity.per or quantity.value % 1)
    return is_plain and 1000 <= quantity.value <= 2100


def comparison_at(request: RequestText, start: int) -> tuple[str, TokenSpan | None, int]:
    """The relation that is worded here, empty if none, with its adjective and the position after it."""
    denied = request.at(start, "lacking", "negation")
    if denied and (request.before(start, "of") is not None or (denied == start + 1 and request.is_content(start - 1))):
        relation, words, after = comparison_at(request, denied)  # "a height of no more than", "cost no more than"
        return (_DENIED[relation], words, after) if relation in _DENIED else ("", None, start)
    listed = request.grammar.comparisons.at(request.words, start)
    if listed and request.stands_alone(start, listed[1]) and request.before(listed[1], "not_a_comparison") is None:
        return _or_equal(request, listed[0], None, listed[1])
    degree, after = request.cue_at(start, "more", "less")
    adjective = after or start
    is_comparative = bool(degree) or request.has_ending(start, "comparative") or request.adjective_at(start)
    end = request.at(adjective + 1, "than", *(["of"] if degree and "head_first" in request.grammar.traits else []))
    if not (is_comparative and end and request.word(adjective).isalpha() and request.is_free(adjective)):
        return "", None, start
    points_down = (request.adjective_at(adjective) or ("", False))[1] != (degree == "less")
    return _or_equal(request, "less" if points_down else "more", TokenSpan(adjective, adjective + 1), end)


def _or_equal(
    request: RequestText, relation: str, adjective: TokenSpan | None, end: int
) -> tuple[str, TokenSpan | None, int]:
    after = request.at(end, "or_equal")
    return (
        ({"more": "at_least", "less": "at_most"}.get(relation, relation), adjective, after)
        if after
        else (relation, adjective, end)
    )


def afterthought_at(request: RequestText, start: int) -> tuple[str, TokenSpan | None, int]:
    """The same for what follows a number: "or more", "max", "or newer"."""
    listed = request.grammar.afterthoughts.at(request.words, start)
    if listed and request.stands_alone(start, listed[1]):
        # The "max" of "3 beds max 400k" belongs to what follows.
        is_next_ones = comparison_at(request, start)[2] in request.quantities and request.word(start) != "+"
        is_next_ones = is_next_ones or (listed[1] in request.quantities and request.word(start).isalpha())
        is_degree = request.at(start, "most") and request.is_content(listed[1])  # "5 plus grands"
        if not (is_next_ones or is_degree or request.at(listed[1], "than")):
            return listed[0], None, listed[1]
    elif joined := request.at(start, "or", "and"):
        degree, after = request.cue_at(joined, "more", "less")
        adjective = request.adjective_at(position := after or joined)
        is_comparative = degree or request.has_ending(position, "comparative")
        is_own = request.at(position + 1, "than") or (request.at(start, "and") and request.is_content(position + 1))
        if adjective and is_comparative and not is_own:
            return (
                "at_most" if adjective[1] != (degree == "less") else "at_least",
                TokenSpan(position, position + 1),
                position + 1,
            )
    return "", None, start


def limit_at(request: RequestText, start: int) -> Limit | None:
    """The limit whose comparison, or else whose number, starts here."""
    if not request.is_free(start):
        return None
    relation, adjective, position = comparison_at(request, start)
    between = request.at(start, "between")
    position = max(position, between or start)
    if position > start:
        position = request.skip(position + (request.word(position) in (".", ":")), "hedge")
        position = position if position in request.quantities else request.skip(position, "of", "article", "year_word")
    label = _label_before_number(request, relation, adjective, position)
    position = label.end if label else position
    if position not in request.quantities or not request.is_free(position):
        return None
    quantity, end = request.quantities[position]
    limit = Limit(start, end, quantity, relation=relation, adjective=adjective)
    if "+" in request.words[position:end]:  # "100+ m²"
        limit.relation = "at_least"
    _read_top(request, limit, is_announced=between is not None)
    if between and not (limit.top or relation):
        return None
    _read_scale(request, limit)
    _read_remainder(request, limit)
    _read_odd_unit(request, limit)
    _read_afterthought(request, limit)
    if label:
        limit.noun = label
    else:
        _read_noun(request, limit)
    _read_afterthought(request, limit)
    _read_rate(request, limit)
    _read_base(request, limit)
    _read_afterthought(request, limit)
    return limit


def _label_before_number(
    request: RequestText, relation: str, adjective: TokenSpan | None, position: int
) -> TokenSpan | None:
    """The "magnitude" of "above magnitude 7". Which way an unknown adjective such as "brighter" points is not known."""
    quantity, _ = request.quantities.get(position + 1, (None, 0))
    is_sure = relation in ("more", "less") and (
        adjective is None or (request.adjective_at(adjective.start) or "?")[0] == ""
    )
    is_label = (
        request.is_content(position) and request.written(position).islower() and position not in request.quantities
    )
    return TokenSpan(position, position + 1) if quantity and not quantity.unit and is_sure and is_label else None


def _read_top(request: RequestText, limit: Limit, *, is_announced: bool) -> None:
    link, position = request.cue_at(limit.end + (request.word(limit.end) == "%"), "to", "and", "or")
    position = position if position in request.quantities else request.skip(position, "article")
    if not link or position not in request.quantities:
        return
    low, (top, end) = limit.quantity, request.quantities[position]
    is_next_number = top.value == low.value + 1 and low.unit is None  # "2 or 3 bedrooms"
    if (low.unit and top.unit and low.dimension != top.dimension) or not (
        link == "to" or is_announced or is_next_number
    ):
        return
    if is_announced or (
        (abs(top.value) >= low.value or top.unit not in (None, low.unit))
        and (low.unit or not is_year(low) or is_year(top))
    ):
        shared = replace(
            low, unit=low.unit or top.unit, dimension=low.dimension or top.dimension, per=low.per or top.per
        )
        limit.quantity, limit.relation, limit.end = shared, "", request.at(end, "limit") or end
        limit.top = replace(top, value=abs(top.value), unit=top.unit or low.unit) if low.value >= 0 else top


def _read_scale(request: RequestText, limit: Limit) -> None:
    """The 10 of "8/10" and "8 out of 10" is no limit of its own."""
    start = request.at(limit.end, "out_of") or limit.end + (request.word(limit.end) == "/")
    top, end = request.quantities.get(start, (None, 0))
    is_bare = top and start > limit.end and not (top.unit or limit.quantity.unit)
    if top and is_bare and top.value in _SCALES and top.value >= limit.quantity.value:
        limit.end = end


def _read_remainder(request: RequestText, limit: Limit) -> None:
    """Read the rest of "2 hours 30 minutes" and "6 ft 5"."""
    whole, (part, end) = limit.quantity, request.quantities.get(limit.end, (None, 0))
    if part is None or limit.top or whole.dimension not in ("time", "length"):
        return
    unit = part.unit or ("in" if whole.unit == "ft" else None)
    share = convert(part.value, unit, whole.unit) if unit != whole.unit else None
    if share and share < 1:
        limit.quantity = replace(whole, value=tidy(whole.value + share))
        limit.end = end + (part.unit is None and request.word(end) == "in" and request.closes(end + 1))


def _read_base(request: RequestText, limit: Limit) -> None:
    """The "per 1,000 people" of a rate is a part of what is counted, and no limit of its own."""
    start = request.at(limit.end, "rate_link")
    base, end = request.quantities.get(start or -1, (None, 0))
    if base and not base.unit and base.value in _BASES:
        limit.end = end + _goes_on(request, end, is_first=True)
        limit.noun = limit.noun and TokenSpan(limit.noun.start, limit.end)


def _read_odd_unit(request: RequestText, limit: Limit) -> None:
    last = limit.top or limit.quantity
    base, base_end = request.quantities.get(limit.end + 1, (None, 0))
    is_rate = request.word(limit.end) == "/" or request.at(limit.end, "rate_link")
    if is_rate and base and base.unit and base.value in _BASES and last.unit and last.dimension != "money":
        amount = request.text[last.start : last.end].lstrip("0123456789.,- ")  # "kWh per 100 km"
        limit.odd_unit, limit.end = f"{amount}/{request.written(limit.end + 1, base_end)}", base_end
    elif last.per and last.unit and last.dimension not in ("money", "time"):
        limit.odd_unit = request.text[last.start : last.end].lstrip("0123456789.,- ")
    elif last.unit is None and (end := request.at(limit.end, "odd_unit", "percent")):
        limit.odd_unit, limit.end = "%" if request.at(limit.end, "percent") else request.written(limit.end, end), end


def _read_afterthought(request: RequestText, limit: Limit) -> None:
    relation, adjective, end = afterthought_at(request, limit.end)
    if relation and not limit.top and limit.relation in ("", "about", relation, "at_least"):
        limit.relation, limit.adjective, limit.end = relation, adjective or limit.adjective, end


def _read_noun(request: RequestText, limit: Limit) -> None:
    """Read the "parking spaces" of "500 parking spaces", the "tall" of "120 m tall" and "of ascent"."""
    start = limit.end
    if request.word(start) == "-" and request.glued(start) and request.glued(start + 1):  # "4-star"
        noun = TokenSpan(start + 1, start + 2) if request.word(start + 1).isalpha() else None
    elif total := request.at(start, "total"):
        noun = TokenSpan(total - 1, total)
    elif comparison_at(request, start)[1]:  # "Route 66 longer than 100 m"
        noun = None
    elif limit.quantity.unit or limit.quantity.per or limit.odd_unit:
        noun = _measured_noun(request, limit)
    else:
        noun = _counted_noun(request, limit)
    if noun and noun.end > noun.start:
        is_idle = not limit.quantity.unit and request.adjective_at(noun.end) and request.closes(noun.end + 1)
        limit.noun, limit.end = noun, noun.end + bool(is_idle)  # "40 storeys high"


def _counted_noun(request: RequestText, limit: Limit) -> TokenSpan | None:
    start = (request.at(limit.end, "of") if limit.quantity.value >= _MILLION else None) or limit.end
    if request.at(start, "most", "least") or request.is_superlative(start):  # "the 5 largest"
        return None
    end = _words_end(request, start)
    is_short_sum = request.plain[(limit.top or limit.quantity).end - 1] in "kK"
    if label_end := _label_end(request, limit, start):
        end = max(end, label_end)
    elif _is_other_name(request, limit, start, end):
        return None
    elif is_short_sum and "head_first" not in request.grammar.traits and not request.is_plural(end - 1):
        return None  # "under 200k sea view"
    if end > start and request.is_participle(end) and not request.has_ending(end, "gerund"):
        # "300 students enrolled", but not "300 branches founded before 1950".
        is_named_group = request.is_proper_name(start) and not comparison_at(request, end + 1)[0]
        end += request.is_break(end + 1) or is_named_group
    return (
        None
        if limit.is_year and (limit.relation in IN_TIME or not request.is_plural(end - 1))
        else TokenSpan(start, end)
    )


def _measured_noun(request: RequestText, limit: Limit) -> TokenSpan | None:
    quantity, (link, start) = limit.quantity, request.cue_at(limit.end, "of", "measure_link")
    start = request.skip(start, "article") if link and limit.odd_unit == "%" else start or limit.end
    end = _label_end(request, limit, start)
    if end and not _starts_own_limit(request, end, quantity):
        return TokenSpan(start, request.at(end, "money_noun") or end)  # "prize money"
    if quantity.dimension == "money":
        return (
            TokenSpan(start, start + 1) if link and request.at(start, "money_noun") else None
        )  # "$1 billion in assets"
    if (adjective := request.adjective_at(start)) and not adjective[0] and not request.is_superlative(start):
        return TokenSpan(start, start + 1)  # "100 m high"
    # Only "900 m of ascent" and "with a 200 m² garden" have a noun that no word file knows.
    is_framed = link == "of" or (not link and request.before(limit.start, "having", "article") is not None)
    is_other = request.is_name(start) or (request.is_participle(start) and not link)
    if limit.odd_unit == "%" and request.is_content(start) and request.written(start).isupper() and not request.shouts:
        return TokenSpan(start, start + 1)  # "5% APR"
    return TokenSpan(start, _words_end(request, start)) if is_framed and not is_other else None


def _label_end(request: RequestText, limit: Limit, start: int) -> int | None:
    """The end of a label or an adjective that the word files know, if the number can be of it."""
    label = request.grammar.labels.at(request.words, start) if request.is_free(start) else None
    field, end = label or ((request.adjective_at(start) or ("", False))[0], start + 1)
    return end if field and fits(field, limit) else None


def _words_end(request: RequestText, start: int) -> int:
    ends = range(start, start + _LONGEST_NOUN)
    return next((end for end in ends if not _goes_on(request, end, is_first=end == start)), ends.stop)


def _is_other_name(request: RequestText, limit: Limit, start: int, end: int) -> bool:
    """The name in "over 500 Americans" is what is counted, and that in "under 5k Leeds" is not."""
    is_counted = end > start and request.is_plural(end - 1) and not limit.is_plain and limit.quantity.value % 1 == 0
    is_counted = is_counted or (request.is_free(start) and request.written(start).isupper() and not limit.is_plain)
    return request.is_proper_name(start) and not (is_counted and request.plain[limit.quantity.end - 1] not in "kK")


def _goes_on(request: RequestText, position: int, *, is_first: bool) -> bool:
    if not request.is_content(position) or position in request.quantities or position in request.dates:
        return request.word(position) in ("-", "'") and request.glued(position) and not is_first
    if comparison_at(request, position)[0] or afterthought_at(request, position)[0] or request.at(position, "between"):
        return False
    if (request.at(position, "rate_link") or -1) in request.quantities:
        return False
    is_past_noun = request.is_plural(position - 1) and "head_first" not in request.grammar.traits
    is_verb = request.is_participle(position) and not (is_first and request.is_content(position + 1))
    is_verb = is_verb or ("capital_nouns" in request.grammar.traits and request.is_name(position - 1) and not is_first)
    return not (is_verb or (is_past_noun and not is_first))


def _starts_own_limit(request: RequestText, position: int, earlier: Quantity) -> bool:
    """Whether the label before this position is the next number's, as "deposit" is in "€900 deposit under €500"."""
    following, _ = request.quantities.get(comparison_at(request, position)[2], (None, 0))
    return following is not None and following.dimension in (None, earlier.dimension)


def fits(field: str, limit: Limit) -> bool:
    """Whether a number in this unit can be a value of the field."""
    quantity = limit.quantity
    dimension = dimension_of(field_in_unit(field, quantity.unit))
    if field == "year":
        return limit.is_year or quantity.dimension == "time"  # "5 years old"
    if limit.odd_unit or quantity.unit is None:
        return dimension is not None
    return dimension == quantity.dimension or (dimension == "money" and quantity.unit in ("lb", "m"))


def _read_rate(request: RequestText, limit: Limit) -> None:
    """Read the "a year" of "70k or more a year", and the "le kilo" of "18 € le kilo"."""
    quantity, start = limit.quantity, limit.end
    if quantity.per or not request.is_free(start):
        return
    first = (request.at(start, "per") if quantity.dimension in ("money", None) else None) or start
    end = min(first + 3, len(request))
    if first >= end:
        return
    lead = "1 € /" if first > start else "1 € "
    probe = lead + request.plain[request.tokens[first].start : request.tokens[end - 1].end]
    found = find_quantities(probe, request.lexicon, request.language)
    if found and found[0].per:
        reach = request.tokens[first].start + found[0].end - len(lead)
        is_pounds = request.plain[quantity.start : quantity.end].lower().endswith("pounds")
        is_price = (is_pounds or quantity.dimension in ("money", None)) and not limit.noun  # not "passengers a year"
        limit.quantity = replace(quantity, per=found[0].per if is_price else None)
        limit.end = first + sum(token.end <= reach for token in request.tokens[first:end])
