"""A column's name, field and unit."""

import re
from collections.abc import Iterable, Sequence

from bot.language.brief import Column
from bot.language.criteria import Criterion, Order, Period, Preference, Range
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import dimension_of, field_for, field_in_unit, field_label, other_meanings
from bot.language.phrases import plain_words
from bot.language.quantities.amounts import unit_named
from bot.language.requests.topics import Topic

FOUNDING = "founding year"
OWNER_FIELDS = ("company", "seller", "provider", "brand", "publisher", "author", "instructor")
CONTACT_FIELDS = ("phone", "email", "website", "contact")
_OWNED = re.compile(r"(\S+?)(?:['’]s?)?\s+(.+)")


def column_named(name: str, lexicon: Lexicon) -> tuple[Column, bool]:
    """The column for "Area (ha)", and whether the word files know its field."""
    singulars = dict.fromkeys([name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name)])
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


def column_for(criterion: Preference, lexicon: Lexicon) -> Column | None:
    """The column that shows what a limit or an order is on."""
    if not isinstance(criterion, Range | Period | Order) or not (criterion.attribute or criterion.field):
        return None
    if criterion.field and field_for(criterion.attribute, lexicon) != criterion.field:
        return Column(name=field_label(criterion.field), field=criterion.field)
    return column_named(criterion.attribute, lexicon)[0]


def usual_columns(topic: Topic, criteria: Iterable[Preference], lexicon: Lexicon) -> list[Column]:
    columns = {
        field: Column(name=field_label(field), field=field, is_usual=field != "title" and not topic.is_known)
        for field in ("title", *topic.columns)
    }
    for column in filter(None, (column_for(criterion, lexicon) for criterion in criteria)):
        columns.setdefault(column.field, column)
    return [*columns.values(), Column(name="link", field="link")]


def settled(columns: Iterable[Column], criteria: Sequence[Criterion], topic: Topic) -> tuple[Column, ...]:
    """One column a field, in the units of the criteria unless it names its own."""
    limits = {each.field or fold(each.attribute): each for each in criteria if isinstance(each, Range)}
    columns = list(columns)
    unshown = limits.keys() - {column.field for column in columns}
    result: dict[str, Column] = {}
    for column in columns:
        if column.filling != "listed":  # its cells are stored under its field
            result.setdefault(column.field, column)
            continue
        field = "salary" if column.field == "price" and topic.money == "salary" else column.field
        field = "duration" if field == "length" and "duration" in topic.measures else field
        if field not in limits and not column.unit:
            field = next((other for other in other_meanings(field) if other in unshown), field)
        if field in result and fold(result[field].name) != fold(column.name):
            # "City" beside "address". A name that is the field's own keeps it.
            if fold(column.name) == field:
                result = {fold(each.name) if key == field else key: each for key, each in result.items()}
            field = fold(column.name)
        limit = limits.get(field)
        unit, per = (limit.unit, limit.per) if limit and not column.unit else (column.unit, column.per)
        result.setdefault(field, column.model_copy(update={"unit": unit, "per": per}))
    return tuple(column.model_copy(update={"field": field}) for field, column in result.items())
