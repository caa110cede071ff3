"""Whether a brief seeks things with pages of their own, and what is to be found out about each. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from bot.criteria.features import find_feature
from bot.extraction.page import Cell
from bot.extraction.things.cues import cues_of
from bot.extraction.things.kinds import SoughtKinds
from bot.extraction.things.specs import SPECS, FieldSpec, labelled_spec, spec_named
from bot.language.brief import Brief, Column
from bot.language.criteria import Feature, FreeText, Period, Place, Range, Test, Value, tests_in
from bot.language.kinds import read_subject
from bot.language.lexicon import Lexicon, fold
from bot.language.pages.fields import field_label
from bot.language.requests.columns.additions import want_of
from bot.language.terms import family_of

NEVER_SOUGHT = ("title", "link", "image")
_OF_AN_ORGANISATION = frozenset({"phone", "email", "website", "hours", "founder", "ceo", "staff"})
_WITH_OWN_SITES = frozenset({"company", "venue", "lodging", "event", "grant"})  # the other kinds are offers


class ColumnNeeds:
    """Columns, each with the way to read it from a thing's pages. A criterion is a column that is not shown."""

    def __init__(self, columns: Iterable[Column], lexicon: Lexicon, language: str | None = None) -> None:
        self.columns, self._lexicon, self._language = list(columns), lexicon, language
        self.features = [column for column in self.columns if column.feature]
        self.spec_of = {column: _spec(column, lexicon) for column in self.columns if not column.feature}

    @property
    def specs(self) -> list[FieldSpec]:
        """Prose has no labels, so each value goes under the user's own words for it."""
        labelled = {spec.key: replace(spec, label=column.name) for column, spec in reversed(self.spec_of.items())}
        return list(labelled.values())

    def key_of(self, column: Column) -> str:
        """Of the cell that answers it, in a record that was read by these specs."""
        return column.field if column.feature else self.spec_of[column].key

    def flags_in(self, text: str, url: str) -> dict[str, Cell]:
        found = ((each, self._flag(each.feature, text)) for each in self.features)
        return {column.field: replace(cell, label=column.feature, url=url) for column, cell in found if cell}

    def _flag(self, feature: str, text: str) -> Cell | None:
        """A site that offers "emergency service" may call it "emergency repairs"."""
        shorter = cues_of(self._lexicon).pattern(" <offering>$").sub("", feature)
        found = (find_feature(each, text, self._lexicon, self._language) for each in dict.fromkeys([feature, shorter]))
        return next(filter(None, found), None)


@lru_cache(maxsize=64)
def sought_in(brief: Brief, lexicon: Lexicon) -> SoughtKinds | None:
    """None if the brief is for offers, such as flats or jobs, or for the rows of one named list."""
    if brief.own_rows or len(brief.sources) == 1:
        return None
    sought, subject = SoughtKinds(brief.subject, lexicon), read_subject(brief.subject, lexicon)
    if subject.deal or "salary" in brief.needed_fields:
        return None
    is_offer = any(family_of(kind) not in _WITH_OWN_SITES for kind in subject.kinds)
    is_priced = "price" in brief.needed_fields
    asks_contact = any(_spec(column, lexicon).key in _OF_AN_ORGANISATION for column in asked_columns(brief))
    if sought.kinds:  # "vacuum cleaners under $200" are no cleaning firms
        has_limit = any(isinstance(each, Range) and each.field == "price" for each in brief.criteria)
        is_goods = is_priced and (is_offer or bool(sought.modifiers)) and (has_limit or not asks_contact)
        return None if is_goods and not sought.has_editions else sought
    # Where no word file knows the noun, only the columns show that its things have sites of their own.
    return sought if asks_contact and sought.noun and not (is_offer or is_priced) else None


def rows_are_things(brief: Brief, lexicon: Lexicon) -> bool:
    """Whether a row is known by its name, as a firm is, and not only by its page, as an offer is."""
    return bool(brief.own_rows or sought_in(brief, lexicon))


def tested_columns(brief: Brief, sought: SoughtKinds, lexicon: Lexicon) -> list[Column]:
    """What the place, the criteria and the subject's other words need to know of a thing."""
    tests = [
        *([Place(name=brief.place)] if brief.place else []),
        *(each for one in brief.criteria for each in tests_in(one)),
    ]
    columns = [column for test in tests for column in _columns_for(test, sought, lexicon)]
    named = filter(None, (spec_named(word, lexicon) for word in sought.modifiers))  # "seed-stage"
    columns += [_column(spec) for spec in named if spec.key == "stage"]
    return list({column.field: column for column in reversed(columns)}.values())


def asked_columns(brief: Brief) -> list[Column]:
    return [each for each in brief.columns if each.filling != "never" and each.field not in NEVER_SOUGHT]


def _columns_for(test: Test, sought: SoughtKinds, lexicon: Lexicon) -> Iterator[Column]:
    match test:
        case Place():
            yield from map(_column, (SPECS["town"], SPECS["country"]))
        case Feature(name=text) | FreeText(text=text):
            yield Column(name=text, field=fold(text), feature=text)
        case Value(attribute=attribute, value=text):
            spec = spec_named(attribute, lexicon)
            yield _column(spec, attribute) if spec else Column(name=text, field=fold(text), feature=text)
        case Range(attribute=attribute, field=field) | Period(attribute=attribute, field=field):
            if spec := spec_named(attribute, lexicon):
                yield _column(spec, attribute)
            elif spec := spec_named(field_label(field), lexicon):
                yield _column(spec)
            elif isinstance(test, Period):
                yield _column(SPECS["date" if sought.is_event else "deadline" if sought.has_editions else "founded"])
            elif name := attribute or field_label(field):
                yield Column(name=name, field=fold(name))


def _column(spec: FieldSpec, name: str = "") -> Column:
    return Column(name=name or spec.label.lower(), field=spec.key)


def _spec(column: Column, lexicon: Lexicon) -> FieldSpec:
    fact = field_label(want_of(column, lexicon).fact)
    return spec_named(column.name, lexicon) or spec_named(fact, lexicon) or labelled_spec(column.name, column.field)
