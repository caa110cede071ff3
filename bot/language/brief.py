"""What a task seeks, its criteria, and the columns wanted. Briefs are stored, so this shape is a file format."""

from typing import Literal

from bot.language.criteria import Criterion, Order, Period, Preference, Range, Stored, tests_in


class Column(Stored):
    name: str  # as the user wrote it: the header of the export
    field: str  # the key of a record's cell: a known field such as "price", else the folded name
    unit: str | None = None  # the unit or currency that the request uses for it
    per: str | None = None  # "month" if the request speaks of euros a month
    # "sought" is looked for row by row, since a user asked for it of rows that were there. "never" is the user's alone.
    filling: Literal["listed", "sought", "never"] = "listed"
    is_usual: bool = False  # a guess at what an unknown subject has, which is not shown if no row has it
    feature: str = ""  # makes it a yes/no column: "take cards" in "whether they take cards"


class Correction(Stored):
    """A binding that a user set: "deadline is the Closes column"."""

    phrase: str
    label: str


class Synonym(Stored):
    word: str
    means: str  # words of the subject, or else the key of a field
    is_label: bool = False  # of that field


class Advice(Stored):
    """What a model wrote, once, for a brief's subject, place and fields."""

    queries: tuple[str, ...] = ()
    synonyms: tuple[Synonym, ...] = ()
    next_page: tuple[str, ...] = ()  # what pagers say


class Brief(Stored):
    subject: str  # "land plots"
    place: str | None = None
    criteria: tuple[Criterion, ...] = ()
    preferences: tuple[Preference, ...] = ()  # these order the rows, and reject none
    count: int | None = None  # only the best so many match
    bindings: tuple[Correction, ...] = ()
    columns: tuple[Column, ...] = ()
    sources: tuple[str, ...] = ()  # absolute addresses given in the request
    only_sources: bool = False
    language: str | None = None  # of the request: "en"
    anywhere: bool = False  # the user said that the place does not matter
    synonyms: tuple[Synonym, ...] = ()  # the user's own
    advice: Advice | None = None
    own_rows: str = ""  # the name of the user's file that the rows come from. No further rows are sought
    row_sites: tuple[str, ...] = ()  # with own rows, the only sites on which values are looked for

    @property
    def all_synonyms(self) -> tuple[Synonym, ...]:
        return self.synonyms + (self.advice.synonyms if self.advice else ())

    @property
    def lookup_sites(self) -> tuple[str, ...]:
        """The only sites on which a row's values may be looked for. Empty if any will do."""
        if self.own_rows:
            return self.row_sites
        return self.sources if self.only_sources else ()

    @property
    def may_search_for_values(self) -> bool:
        """`only_sources` also bars this, except where the rows were given and no source is read."""
        return not self.only_sources or bool(self.own_rows)

    @property
    def needed_fields(self) -> tuple[str, ...]:
        """The fields that a record needs, to fill the columns and to be judged."""
        fields = [column.field for column in self.columns if column.filling != "never"]
        tests = [test for criterion in self.criteria for test in tests_in(criterion)]
        fields += [each.field for each in (*tests, *self.preferences) if isinstance(each, Range | Period | Order)]
        return tuple(dict.fromkeys(filter(None, [*fields, "location" if self.place else ""])))
