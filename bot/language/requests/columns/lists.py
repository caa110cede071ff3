"""The columns that a request names: "Columns: a, b", "I need the price and a link", "phone numbers of dentists"."""

from itertools import takewhile
from typing import NamedTuple

from bot.language.brief import Column
from bot.language.lexicon import fold
from bot.language.pages.fields import dimension_of, field_for, field_label
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import unit_named
from bot.language.requests.columns.names import column_named
from bot.language.requests.limits.numbers import limit_at
from bot.language.requests.limits.orders import superlative_at
from bot.language.requests.limits.periods import period_at
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.syntax import words_at
from bot.language.requests.text import ADDRESS, LINE_BREAK, RequestText, TokenSpan

_LONGEST_NAME = 14  # tokens
_LONGEST_LEAD = 12  # tokens between "columns" and its colon
_MOST_COLUMNS = 60
_MOST_TAILS = 10
_SEPARATORS = frozenset(",;|•·+&")
_PADDING = ("article", "definite", "column_padding", "courtesy", "also", "filler")
_IN_TAIL = (
    *_PADDING,
    *("copula", "modal", "pronoun", "speaker", "person", "wanting", "only", "as", "in", "relative", "column", "answer"),
    *("enough", "when"),
)
_DEMAND_LEADS = (
    *("negation", "lacking", "except", "only", "relative", "having", "preposition", "in", "place", "wish", "modal"),
    *("outside", "of", "anywhere"),
)
_OTHER_LEADS = (
    *("asking", "wanting", "search", "output", "drop", "person", "speaker", "sort", "aside", "copula", "whose"),
    *("vague", "pro_form"),
)


class _Item(NamedTuple):
    span: TokenSpan  # with the separator and the article before it
    column: Column
    is_value: bool  # it surely names a value: "phone", "opening date", "their size", "whether they deliver"
    is_feature: bool  # it reads as a demand: "a garden", "parking"
    is_last: bool  # "and" stands before it


def take_declared_columns(request: RequestText) -> list[Column]:
    """After "columns:" anything is a column."""
    columns: list[Column] = []
    for cue in request.find("columns"):
        start = request.skip(cue.end, "column_lead")
        ends = (n for n in range(cue.end, cue.end + _LONGEST_LEAD) if request.word(n) == ":" or request.is_stop(n))
        colon = next(ends, start)
        is_declared = request.word(colon) == ":" or (colon == start and request.word(colon) == LINE_BREAK)
        items = _items(request, colon + (request.word(colon) == ":") if is_declared else start, is_declared=is_declared)
        if items and (is_declared or len(items) > 1 or items[0].is_value):
            first = cue.start - (cue.start - 1 in request.quantities and request.is_break(cue.start - 2))  # "2 columns"
            first = request.skip_back(first, "asking", "wanting", "having", "article", "column_lead")
            request.take(first, items[-1].span.end)
            is_again = (
                len(items) > 1 and len(columns) > 1 and not request.holds(TokenSpan(first - 2, cue.start), "also")
            )
            columns = [*([] if is_again else columns), *(item.column for item in items)]
    return columns


def take_listed_columns(request: RequestText, names: TokenSpan) -> list[Column]:
    """For words that are known to name columns."""
    items = _items(request, *names, is_declared=True)
    request.take(*names)
    return [item.column for item in items]


def take_leading_columns(request: RequestText, start: int) -> tuple[list[Column], int]:
    """Also gives where the subject starts."""
    columns, end = leading_columns(request, start)
    request.take(start, end)
    return columns, end


def leading_columns(request: RequestText, start: int) -> tuple[list[Column], int]:
    """Read "the price and area of" before the subject."""
    for end in range(start + 1, min(len(request), start + 3 * _LONGEST_NAME)):
        if request.is_stop(end) or request.at(end, "in", "place", "having", "relative"):
            break
        after = request.at(end, "of", "for")
        if after is None or request.at(end, "deal") or request.is_break(after):
            continue
        items = _items(request, start, end)
        values = sum(item.is_value for item in items)
        is_of_each = request.at(after, "each") is not None
        if not items or items[-1].span.end != end or 2 * values <= (0 if is_of_each else len(items) - (values > 1)):
            continue
        is_column = request.at(request.skip(start, "article"), "always_column")
        if request.at(end, "of"):
            is_of_rows = request.has_address and request.at(after, "definite") and _is_measure(request, items[0])
            is_column = is_column or is_of_each or is_of_rows
        elif items[0].column.field in ("title", "link", "website"):  # "websites for children"
            is_column = is_of_each
        if len(items) > 1 or is_column:
            return [item.column for item in items], after
    return [], start


def take_asked_columns(
    request: RequestText, start: int, subject: str = "", *, is_declared: bool = False
) -> list[Column]:
    """Lists from here on that ask for values. A list of demands, "with a pool and a terrace", is left.

    If the columns are declared elsewhere, "with an ISBN" is a demand too.
    """
    columns: list[Column] = _take_first_column(request, start)
    for remark in request.find("row_each"):
        request.take(remark.start, words_at(request, remark.end).end)
    position = start
    while position < len(request):
        cue, first = _list_opening(request, position)
        is_owned = request.at(first, "owned") is not None  # "with their name"
        if not cue or (is_declared and not is_owned and cue in ("having", "comma", "site", "site with", "break")):
            position += 1
            continue
        listed = _items(request, first + (request.word(first) == ":"), subject=subject)
        if cue in ("having", "site with"):
            listed = _first_list(request, listed)
        is_own_verb = cue == "asking" and _is_in_relative_clause(request, position)
        items = _asked("having" if is_own_verb else cue, listed)
        for item in items:
            request.take(*item.span)
        if items and items[0] is listed[0]:
            request.take(position, items[0].span.start)
        columns += [item.column for item in items]
        # The tail of a refused list may be a list of its own, but to try every tail of a long one takes seconds.
        tail = listed[-_MOST_TAILS].span.start if len(listed) > _MOST_TAILS else first
        position = max(position + 1, items[-1].span.end if items else tail)
    return columns


def _take_first_column(request: RequestText, start: int) -> list[Column]:
    """Read "put the name first"."""
    for verb in (each for each in request.find("placing") if each.start >= start):
        words = words_at(request, request.skip(verb.end, "definite"))
        end = request.before(words.end, "first")
        is_ranked = any(superlative_at(request, n) for n in range(*words)) or request.holds(words, "pro_form")
        if end and end > words.start and not (is_ranked or request.is_plural(end - 1)):
            column, _ = column_named(request.written(words.start, end), request.lexicon)
            request.take(verb.start, words.end)
            return [column]
    return []


def _list_opening(request: RequestText, position: int) -> tuple[str, int]:
    """What may open a list here, and where its first item would start."""
    if request.is_break(position):
        return "", position
    if lead := _lead_of_sentence(request, position):
        return lead
    each = request.at(position, "for_each")
    is_whole = each is None or request.closes(each) or request.at(each, "article")
    start = each if each is None or is_whole else min(words_at(request, each).end, each + 2)
    first = request.skip(start or position, "asking", "wanting", "column_padding", "also", "courtesy", "only")
    # The "show" of "a TV show" and the "include" of "that include breakfast" ask for nothing.
    is_order = request.is_break(position - 1) and not request.word(position - 1).isalnum()
    is_order = is_order and request.word(position - 1) != ADDRESS
    is_order = is_order or request.before(position, "and", "courtesy", "also", "preamble", "change") is not None
    is_other = request.at(position, "asking") == position + 1 and not is_order
    for cue in () if is_other else ("asking", "wanting"):
        if request.holds(TokenSpan(position, first), cue) and not request.before(position, "negation"):
            return cue, request.skip(first, "having")
    if after := request.at(first, "with", "including"):
        if request.before(after, "starts_with", "ends_with") is not None:
            return "", position
        return "site with" if request.has_address and request.word(position - 1) == "," else "having", after
    is_after_address = request.word(position - 1) == ADDRESS and request.is_stop(position - 2)
    if each and request.word(first) == "," and (lead := _lead_of_sentence(request, first + 1)):
        return lead
    if each or request.word(position - 1) == "?" or is_after_address:
        return "answer", first + (request.word(first) == ",")
    if position == 0 or (request.is_free(position - 1) and request.is_break(position - 1)):
        # After an address, a few bare nouns are the columns wanted of its table.
        is_comma = request.word(position - 1) == ","
        is_of_site = request.word(position - 2) == ADDRESS or (request.has_address and not is_comma)
        return "site" if is_of_site else "comma" if is_comma else "break", first
    is_pair = request.at(position - 2, "both") is not None
    return "comma" if request.at(position, "and") and not (is_pair or request.at(position, "but")) else "", position


def _lead_of_sentence(request: RequestText, start: int) -> tuple[str, int] | None:
    """The words before a list that no set phrase covers: "Each row should show", "Record the", "Put"."""
    is_joined = request.before(start, "and", "courtesy") is not None
    if not (request.is_stop(start - 1) or request.word(start - 1) in (";", ",") or is_joined):
        return None
    if answer := request.at(request.skip(start, "article", "definite"), "answer"):
        verb = request.skip(answer, "modal", "to")
        first = request.skip(verb, "having", "asking", "contain")
        if first > verb or request.word(answer) == ":":
            return "asking", first
    if wants := request.at(request.skip(start, "pronoun"), "needs") if request.at(start, "pronoun") else None:
        return ("wanting", wants) if request.at(wants, "definite") else None
    if (intro := request.at(start, "column_intro")) and request.has_address:
        return "wanting", intro
    polite = request.skip(start, "preamble", "courtesy")
    if polite > start and request.before(polite, "person") is not None and (asks := request.at(polite, "receiving")):
        return "wanting", asks  # "could I get"
    verb = request.at(start, "column_verb") or 0
    if verb and request.is_content(request.skip(verb, "article", "definite")) and request.has_address:
        return "wanting", verb
    is_verb = request.is_content(start) and not request.is_participle(start) and request.at(start + 1, "definite")
    return ("wanting", start + 1) if is_verb and request.has_address and not request.at(start, "asking") else None


def _is_in_relative_clause(request: RequestText, position: int) -> bool:
    """Then the verb of "camps that last a week and include lunch" is theirs, and no order."""
    is_one_word = request.at(position, "asking") == position + 1 and request.before(position, "and") is not None
    start = request.clause_start(position, _LONGEST_NAME)
    return is_one_word and request.holds(TokenSpan(max(start, 1), position), "relative")


def _first_list(request: RequestText, items: list[_Item]) -> list[_Item]:
    """In "with water and power, price and link", the first "and" ends what "with" governs. So does a semicolon."""
    items = list(takewhile(lambda item: request.word(item.span.start) != ";", items))
    last = next((index for index, item in enumerate(items) if item.is_last), len(items))
    return items if any(item.is_value for item in items[: last + 1]) else items[: last + 1]


def _asked(cue: str, items: list[_Item]) -> list[_Item]:
    values = [item for item in items if item.is_value]
    has_features = any(item.is_feature for item in items)
    if cue == "asking":
        return items
    if cue in ("wanting", "answer", "site", "site with"):
        is_named = bool(values) and plain_words(items[0].column.name)[-1:] == ["name"]
        return items if is_named or len(values) > has_features or (len(items) > 1 and not has_features) else values
    if cue == "comma" and len(items) == 2 and items[1].is_last and items[1].is_value and not has_features:
        return items
    if cue == "comma":
        return items if values and items[0].is_value and 2 * len(values) >= len(items) else []
    return items if values and (not has_features or (len(values) > 1 and items[0].is_value)) else values


def _items(
    request: RequestText, start: int, limit: int | None = None, *, subject: str = "", is_declared: bool = False
) -> list[_Item]:
    """The list that starts here, up to the end of its sentence or to something that is no name of a column."""
    items: list[_Item] = []
    position, on_lines = start, request.word(start) == LINE_BREAK
    limit = len(request) if limit is None else limit
    while position < limit and len(items) < _MOST_COLUMNS:
        first = _after_separators(request, position, on_lines)
        end = _name_end(request, first, limit, is_declared)
        is_share = items and first < end and request.words[end - 1] == "%" and end - first <= 2  # "%", "yes %"
        name = TokenSpan(first, end) if is_share else _bare_name(request, TokenSpan(first, end), is_first=not items)
        if name and name.start > first and request.word(name.start - 1) in ("%", "#"):  # "% change"
            name = TokenSpan(name.start - 1, name.end)
        if name is None and first < end <= first + _LONGEST_NAME and items:
            position = end
            continue
        if name is None or end > first + _LONGEST_NAME:
            break
        if _is_no_name(request, name, is_declared=is_declared, is_first=not items):
            break
        if request.at(name.start, "relative", "whose") and not (
            items or request.before(start, "asking") or request.at(start, "and")
        ):
            break
        closes_bracket = "(" in request.words[name.start : name.end] and ")" in request.words[name.end : end]
        name = TokenSpan(name.start, request.words.index(")", name.end) + 1) if closes_bracket else name
        is_last = request.holds(TokenSpan(position, first), "and")
        for part in _names_run_together(request, name):
            items.append(_Item(TokenSpan(position, end), *_read_name(request, first, part, subject), is_last))
        if end < limit and (each := request.at(end, "for_each", "of_each")):
            items[-1] = items[-1]._replace(span=TokenSpan(position, end := max(each, words_at(request, each).end)))
        position = end
        if _after_separators(request, end, on_lines) == end:
            break
    return items


def _is_measure(request: RequestText, item: _Item) -> bool:
    return bool(dimension_of(item.column.field)) or request.holds(item.span, "value_noun")


def _bare_name(request: RequestText, words: TokenSpan, *, is_first: bool) -> TokenSpan | None:
    """Without what only asks for it: "what their seats are", "the town it is in", "and year would be perfect"."""
    start, end = words
    asks_what = request.at(start, "question") and request.at(start + 1, "definite")
    if is_first and (verb := request.at(start, "column_verb")) and request.before(start, "columns") is None:
        start = verb if request.word(start - 1) == "," and request.is_content(verb) else start
    tail = position = end
    while position > start + 1 and (earlier := request.before(position, *_IN_TAIL)) is not None:
        position = earlier
        is_opening = request.at(position, "copula", "modal", "pronoun", "speaker", "only", "as", "in")
        is_whole = request.at(position, "as", "in") != end  # "built in" and "known as" are names
        tail = position if is_opening and is_whole and position > start else tail
    asks_what = asks_what or (request.at(start, "question") and tail < end and request.is_content(start + 1))
    if is_first and not (asks_what or request.at(tail, "pronoun", "speaker")):
        tail = end  # "parking is fine" is no list
    return request.trimmed(TokenSpan(start + bool(asks_what), tail), *_PADDING)


def _read_name(request: RequestText, first: int, name: TokenSpan, subject: str) -> tuple[Column, bool, bool]:
    written = request.written(*name)
    if after := request.at(name.start, "whether"):
        said = request.trimmed(TokenSpan(after, name.end), "pronoun", "copula", "having", "article", "or_not") or name
        return Column(name=written, field=fold(written), feature=request.name(said)), True, False
    if _asks_price(request, name):
        return Column(name=field_label("price"), field="price"), True, False
    column, is_known = column_named(written, request.lexicon)
    lead = TokenSpan(first, name.start)
    is_definite = request.holds(lead, "definite", "question")
    if request.at(name.start, "feature") == name.end and not is_definite:
        return column, False, True
    head = name.start if "head_first" in request.grammar.traits else name.end - 1
    names_a_value = request.at(head, "value_noun") or request.at(name.start, "value_lead")
    is_subject = any(word.startswith(column.field[:-1]) for word in plain_words(subject)[-1:] if len(column.field) > 3)
    is_value = bool(is_known or is_definite or names_a_value or is_subject)
    return column, is_value, not is_value and request.holds(lead, "article")


def _asks_price(request: RequestText, name: TokenSpan) -> bool:
    """As "how much is a ticket" and "what they charge" do, and "how much RAM" does not."""
    after = request.at(name.start, "how_much")
    if after is None or not (after == name.end or request.at(after, "copula", "modal", "pronoun")):
        return False
    last = TokenSpan(name.end - 1, name.end)
    is_bare = after == name.end or request.at(after, "copula") or request.at(last.start, "copula")
    return field_named(request, last) == "price" or bool(is_bare and not request.at(name.start, "question"))


def _is_no_name(request: RequestText, name: TokenSpan, *, is_declared: bool, is_first: bool) -> bool:
    """Once a list is under way, only what is plainly a demand ends it."""
    if request.at(name.start, "whether", "value_lead"):
        return not is_declared and request.holds(name, "speaker", "person")
    is_denial = (
        request.at(name.start, "lacking")
        and not request.at(name.start + 1, "of")
        and request.word(name.start + 1) != "."
    )
    if request.word(name.start + 1) == "." and name.end <= name.start + 2 and not request.is_stop(name.start + 1):
        return False  # "No."
    if _is_known(request, *name) and not (request.at(name.start, "whose") or (is_denial and not is_declared)):
        return False
    if is_declared:
        return request.at(name.start, "only", "person", "output") is not None
    if request.is_plural(name.end - 1) and request.at(name.end - 1, "pro_form"):  # "the closed ones"
        return True
    is_one_word = name.end == name.start + 1 or request.at(name.start, "state") == name.end
    if is_one_word and (not is_first or (request.word(name.end) == "," and not request.at(name.start, *_DEMAND_LEADS))):
        return (
            request.at(name.start, "anywhere", "wish", "cheap") is not None or limit_at(request, name.start) is not None
        )
    if request.at(name.start, *_DEMAND_LEADS, *_OTHER_LEADS) or request.before(name.end, "first") is not None:
        return True
    if (rank := request.at(name.start, "ranking")) and (is_first or rank in request.quantities):  # not "top speed"
        return True
    return any(_is_demanding(request, name, position, is_first=is_first) for position in range(*name))


def _is_demanding(request: RequestText, name: TokenSpan, position: int, *, is_first: bool) -> bool:
    limit, is_inside = limit_at(request, position), position > name.start
    if "(" in request.words[name.start : position] and not any(map(str.isdigit, request.words[position : name.end])):
        return False  # "revenue (USD billions)"
    is_part = request.is_proper_name(position - 1) or request.glued(position)  # "Group 1", "CO2"
    if limit and not (limit.is_plain and (limit.is_year or is_part or not (is_first or limit.noun))):
        return True
    dated = period_at(request, position)
    if is_inside and dated and not limit and (is_first or dated.has_direction):
        return True
    if is_inside and request.at(position, "person", "speaker", "wanting", "with", "negation"):
        return True
    if not is_first:
        return False
    is_value = request.is_proper_name(position) and is_inside and not request.written(position).isupper()
    is_ranked = superlative_at(request, position) and not request.at(name.end - 1, "value_noun")
    is_said = request.at(position, "copula", "allowed") and not request.holds(name, "relative")
    return bool(is_ranked or is_said or (is_value and request.written(name.start).islower()))


def _names_run_together(request: RequestText, span: TokenSpan) -> list[TokenSpan]:
    """Split "price area location", typed with no commas. Two labels in a row are one name: "seller phone"."""
    slashes = [position for position in range(*span) if request.words[position] == "/"]
    if len(slashes) > 1 and "(" not in request.words[span.start : span.end]:  # "title/author/year"
        parts = map(TokenSpan, [span.start, *(slash + 1 for slash in slashes)], [*slashes, span.end])
        return [part for part in parts if part.start < part.end]
    found = list(request.grammar.labels.scan(request.words[span.start : span.end]))
    is_all_labels = sum(end - start for _, start, end in found) == span.end - span.start
    if len(found) < 3 or not is_all_labels or _is_known(request, *span) or request.word(span.start - 1) == ",":
        return [span]
    return [TokenSpan(span.start + start, span.start + end) for _, start, end in found]


def _after_separators(request: RequestText, position: int, on_lines: bool) -> int:
    for _ in range(6):
        word = request.word(position)
        if not request.is_free(position):
            break
        if on_lines and word.isdigit() and request.word(position + 1) in (".", ")"):
            position += 2
        elif _separates(request, position) or word == "-" or (on_lines and _line_is_listed(request, position)):
            position += 1
        else:
            position = request.at(position, "and") or position
    return position


def _separates(request: RequestText, position: int) -> bool:
    word = request.word(position)
    return word in _SEPARATORS or (word == "/" and not request.glued(position))


def _line_is_listed(request: RequestText, line_break: int) -> bool:
    """A list goes on to the next line after its colon, or if that line is a bullet or a few words with no stop."""
    if request.word(line_break) != LINE_BREAK:
        return False
    following = request.word(line_break + 1)
    if request.word(line_break - 1) == ":" or following in ("-", "•") or following.isdigit():
        return True
    if request.before(line_break, "columns", "column_lead") is not None:
        return True
    ends = (
        n for n in range(line_break + 2, line_break + _LONGEST_NAME) if request.is_stop(n) or request.word(n) == ":"
    )
    return following != LINE_BREAK and request.word(next(ends, line_break + 1)) in ("", LINE_BREAK)


def _name_end(request: RequestText, start: int, limit: int, is_declared: bool) -> int:
    in_brackets = False
    for position in range(start, min(limit, start + _LONGEST_NAME + 1)):
        word = request.words[position]
        if word == "(" and position > start and request.is_free(position):
            in_brackets = True
        elif in_brackets and request.word(position) != LINE_BREAK:
            in_brackets = word != ")"
        elif (
            request.is_break(position)
            or _separates(request, position)
            or request.at(position, "and")
            or (position > start and request.at(position, "output", "aside", "sort", "for_each", "of_each"))
            or (position > start and not is_declared and _ends_a_label(request, start, position))
        ):
            return position
    return min(limit, start + _LONGEST_NAME + 1)


def _ends_a_label(request: RequestText, start: int, position: int) -> bool:
    """As the "in" of "their phone in Leeds" does, and that of "area in acres" does not."""
    if request.is_participle(position - 1) or period_at(request, position):
        return False
    if not (request.at(position, "in", "place", "anywhere") and _is_known(request, start, position)):
        return False
    unit = (
        request.written(position + 1, max(request.clause_end(position), position + 2))
        if request.is_free(position + 1)
        else ""
    )
    return not any(unit_named(" ".join(unit.split()[:size]), request.lexicon) for size in (1, 2))


def _is_known(request: RequestText, start: int, end: int) -> bool:
    return field_for(request.written(start, end), request.lexicon) is not None
