"""The columns that a request names: "Columns: a, b", "I need the price and a link", "phone numbers of dentists"."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.language.brief import Column
from bot.language.criteria import Range
from bot.language.fields import dimension_of, field_for, field_in_unit, field_label, other_meanings
from bot.language.lexicon import Lexicon, fold
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import unit_named
from bot.language.requests.text import LINE_BREAK, RequestText, Span
from bot.language.requests.topics import Topic

FOUNDING = "founding year"
YEARS = ("year", FOUNDING)
OWNER_FIELDS = ("company", "seller", "provider", "brand", "publisher", "author", "instructor")
CONTACT_FIELDS = ("phone", "email", "website", "contact")
_OWNED = re.compile(r"(\S+?)(?:['’]s?)?\s+(.+)")
_LONGEST_NAME = 12  # tokens
_MOST_COLUMNS = 60
_MOST_TAILS = 10
_SOMETIMES_NUMBERS = ("frame_size", "fuel_economy", "warranty", "floor")  # the reader keeps them as text
_SEPARATORS = frozenset(",;|•·+&")


class _Item(NamedTuple):
    span: Span  # with its article
    column: Column
    is_known: bool
    is_definite: bool  # "the opening hours" asks for a value; "a garden" is a wish


def take_declared_columns(request: RequestText) -> list[Column]:
    """After "columns:" anything is a column."""
    columns: list[Column] = []
    for cue in request.find("columns"):
        start = request.skip(cue.end, "column_lead")
        colon = next((n for n in range(start, start + 7) if request.word(n) == ":" or request.is_stop(n)), start)
        is_declared = request.word(colon) == ":"
        items = _items(request, colon + 1 if is_declared else start)
        if items and (is_declared or len(items) > 1 or items[0].is_known):
            request.take(request.skip_back(cue.start, "asking", "with", "article", "column_lead"), items[-1].span.end)
            columns += [item.column for item in items]
    return columns


def take_leading_columns(request: RequestText, start: int, noun: Span | None) -> list[Column]:
    """Read "the price and area of" before the subject."""
    for end in range(start + 1, min(len(request), start + 40)):
        if request.is_stop(end) or (noun and end > noun.start) or request.at(end, "place", "with"):
            break
        after = request.at(end, "of", "purpose")
        if after is None or request.at(end, "deal") or request.is_break(after):
            continue
        items = _items(request, start, end)
        known = sum(item.is_known for item in items)
        is_subject = len(items) == 1 and (items[0].column.field == "title" or not request.at(end, "of"))
        if not items or items[-1].span.end != end or 2 * known <= len(items) - (known > 1):
            continue
        if not is_subject or request.at(items[0].span.start, "always_column"):
            request.take(start, after)
            return [item.column for item in items]
    return []


def take_asked_columns(request: RequestText, start: int) -> list[Column]:
    """Lists from here on that ask for values. A list of wishes, "with a pool and a terrace", is left."""
    columns: list[Column] = []
    position = start
    while position < len(request):
        asking = request.skip(position, "asking")
        first = asking if asking > position else request.skip(position, "with")
        opens_list = first > position or request.is_break(position - 1) or request.at(position, "joiner")
        if not opens_list or request.is_break(position):
            position += 1
            continue
        listed = _items(request, first + (request.word(first) == ":"))
        items = _asked(request, listed, is_asked=asking > position, is_announced=first > position)
        for item in items:
            request.take(*item.span)
        if items and items[0] is listed[0]:
            request.take(position, items[0].span.start)
        columns += [item.column for item in items]
        # The tail of a refused list may be a list of its own, but to try every tail of a long one takes seconds.
        tail = listed[-_MOST_TAILS].span.start if len(listed) > _MOST_TAILS else first
        position = max(position + 1, items[-1].span.end if items else tail)
    return columns


def _asked(request: RequestText, items: list[_Item], is_asked: bool, is_announced: bool) -> list[_Item]:
    def is_feature(item: _Item) -> bool:
        start = request.skip(item.span.start, "article", "joiner")
        return request.at(start, "feature") == item.span.end and not item.is_definite

    plain = [item for item in items if item.is_known and not is_feature(item)]
    if is_asked:
        return items if plain or any(item.is_definite for item in items) else []
    if plain and items[0] is plain[0] and 2 * len(plain) >= len(items) and (is_announced or len(plain) > 1):
        return items
    if len(plain) > 1 or (plain and is_announced):
        return plain if is_announced or items[0] is plain[0] else []
    is_lone = len(items) == 1 and not request.at(items[0].span.start, "wish")  # "where" is also a label
    return plain if is_lone else []


def _items(request: RequestText, start: int, limit: int | None = None) -> list[_Item]:
    """The list that starts here, up to the end of its sentence or to something that is no name of a column."""
    items: list[_Item] = []
    position, on_lines = start, request.word(start) == LINE_BREAK
    limit = len(request) if limit is None else limit
    while position < limit and len(items) < _MOST_COLUMNS:
        first = _after_separators(request, position, on_lines)
        end = _name_end(request, first, limit)
        name = request.trimmed(Span(first, end), "article", "definite", "column_padding", "courtesy", "also")
        if name is None and first < end <= first + _LONGEST_NAME and items:
            position = end
            continue
        if name is None or end > first + _LONGEST_NAME or _opens_clause(request, name.start):
            break
        closes_bracket = request.word(name.end) == ")" and "(" in request.words[name.start : name.end]
        is_definite = any(request.at(n, "definite") for n in range(first, name.start))
        for written in _names_run_together(request, Span(name.start, name.end + closes_bracket)):
            items.append(_Item(Span(position, end), *column_named(written, request.lexicon), is_definite))
        position = end
        if _after_separators(request, end, on_lines) == end:
            break
    return items


def _names_run_together(request: RequestText, span: Span) -> list[str]:
    """Split "price area location", typed with no commas. Two labels in a row are one name: "seller phone"."""
    found = list(request.grammar.labels.scan(request.words[span.start : span.end]))
    if (
        len(found) < 3
        or sum(end - start for _, start, end in found) < span.end - span.start
        or _is_known(request, *span)
    ):
        return [request.written(*span)]
    return [request.written(span.start + start, span.start + end) for _, start, end in found]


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
    """A list goes on to the next line after its colon, or if that line is a bullet or a few bare words."""
    if request.word(line_break) != LINE_BREAK:
        return False
    if request.word(line_break - 1) == ":" or request.word(line_break + 1) in ("-", "•"):
        return True
    end = next((n for n in range(line_break + 3, line_break + 7) if request.is_stop(n)), None)
    is_short = request.word(line_break + 2) == LINE_BREAK or (end is not None and request.word(end) in ("", LINE_BREAK))
    return is_short and request.word(line_break + 1) != LINE_BREAK


def _name_end(request: RequestText, start: int, limit: int) -> int:
    in_brackets = False
    for position in range(start, min(limit, start + _LONGEST_NAME + 1)):
        word = request.words[position]
        if word == "(" and position > start and request.is_free(position):
            in_brackets = True
        elif in_brackets and not request.is_stop(position):
            in_brackets = word != ")"
        elif request.is_break(position) or _separates(request, position) or request.at(position, "and"):
            return position
        elif request.at(position, "place", "output") and position > start and _is_known(request, start, position):
            in_unit = unit_named(request.written(position + 1), request.lexicon) if position + 1 < limit else None
            if not in_unit and request.word(position + 1) not in ("square", "sq"):
                return position
    return min(limit, start + _LONGEST_NAME + 1)


def _is_known(request: RequestText, start: int, end: int) -> bool:
    return field_for(request.written(start, end), request.lexicon) is not None


def _opens_clause(request: RequestText, position: int) -> bool:
    if request.grammar.labels.at(request.words, position) or request.word(position + 1) == "of":
        return False
    return request.at(position, "negation", "only", "wish", "place", "asking", "opener", "output", "drop") is not None


def column_named(name: str, lexicon: Lexicon) -> tuple[Column, bool]:
    """The column for "Area (ha)", and whether the word files know its field."""
    singulars = dict.fromkeys([name, name.removesuffix("s"), name.removesuffix("es")])
    field = next(filter(None, (field_for(singular, lexicon) for singular in singulars)), None)
    if field is None and (owned := _OWNED.fullmatch(name)) and (owner := field_for(owned[1], lexicon)) in OWNER_FIELDS:
        # An item has no phone but its agent's, and "the agent's name" is the agent.
        part = field_for(owned[2], lexicon)
        field = part if part in CONTACT_FIELDS else owner if fold(owned[2]) == "name" else None
    if field is None and asks_founding(name, lexicon):
        field = FOUNDING
    if field is None:
        head, _, aside = name.partition("(")
        if head.strip() and (unit := unit_named(aside.rstrip(") "), lexicon)):
            return Column(name=head.strip(), field=fold(head.strip()), unit=unit[0], per=unit[1]), False
        return Column(name=name, field=fold(name)), False
    words = name.replace("(", " ").replace(")", " ").split()
    for cut in range(1, len(words)) if dimension_of(field) and field != "price_per_area" else ():
        if (unit := unit_named(" ".join(words[cut:]), lexicon)) and (head := " ".join(words[:cut])):
            # The export adds the unit to the header.
            head = head.removesuffix(" in").removesuffix(" en")
            if field_for(head, lexicon) == field:
                return Column(name=head, field=field_in_unit(field, unit[0]), unit=unit[0], per=unit[1]), True
    return Column(name=name, field=field), True


def asks_founding(name: str, lexicon: Lexicon) -> bool:
    """As "established" and "the dealer's founding year" do."""
    table, words = lexicon.table("additions"), set(plain_words(name))
    cues, padding = (
        {fold(word) for word in each} for each in (table["founding"], table["founding_padding"] + table["itself"])
    )
    rest = words - cues - padding - {"s"}
    return bool(words & cues) and all(field_for(word, lexicon) in OWNER_FIELDS for word in rest)


def is_own_measure(column: Column, lexicon: Lexicon) -> bool:
    """Whether it may hold numbers, though the word files don't say so."""
    return column.field in _SOMETIMES_NUMBERS or field_for(column.field, lexicon) is None


def on_asked_sum(
    criteria: Sequence[Range], columns: Sequence[Column], topic: Topic, lexicon: Lexicon
) -> tuple[Range, ...]:
    """The money of a grant or a tender goes by many names, so a limit on it follows the user's column."""
    names = set(map(fold, lexicon.words("request", "sum")))
    field = next((column.field for column in columns if fold(column.name) in names), None)
    if field is None or topic.money != "funding" or any(column.field == "funding" for column in columns):
        return tuple(criteria)
    return tuple(each.model_copy(update={"field": field}) if each.field == "funding" else each for each in criteria)


def usual_columns(topic: Topic, criteria: Iterable[Range]) -> list[Column]:
    fields = dict.fromkeys(["title", *topic.columns, *(criterion.field for criterion in criteria), "link"])
    return [Column(name=field_label(field), field=field) for field in fields]


def settled(columns: Iterable[Column], criteria: Sequence[Range], topic: Topic) -> tuple[Column, ...]:
    """One column a field, in the units of the criteria unless it names its own."""
    by_field = {criterion.field: criterion for criterion in criteria}
    columns = list(columns)
    unshown = by_field.keys() - {column.field for column in columns}
    result: dict[str, Column] = {}
    for column in columns:
        if column.filling != "listed":  # its cells are stored under its field
            result.setdefault(column.field, column)
            continue
        field = "salary" if column.field == "price" and topic.money == "salary" else column.field
        field = "duration" if field == "length" and "duration" in topic.measures else field
        if field not in by_field and not column.unit:
            field = next((other for other in other_meanings(field) if other in unshown), field)
        if field in result and fold(result[field].name) != fold(column.name):
            field = fold(column.name)  # "city" beside "address"
        criterion = by_field.get(field)
        unit, per = (criterion.unit, criterion.per) if criterion and not column.unit else (column.unit, column.per)
        result.setdefault(field, Column(name=column.name, field=field, unit=unit, per=per))
    return tuple(result.values())
