"""Columns that are asked of rows which are already there, and what each of them is about."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.language.brief import Column
from bot.language.lexicon import LEXICONS_KEPT, Lexicon, fold
from bot.language.pages.fields import field_for
from bot.language.phrases import Phrases, plain_words
from bot.language.requests.columns.lists import take_declared_columns
from bot.language.requests.columns.names import (
    CONTACT_FIELDS,
    FOUNDING,
    OWNER_FIELDS,
    asks_founding,
    column_named,
)
from bot.language.requests.sources import open_request

_OF_ORGANISATIONS = (FOUNDING, "employees", "revenue", "industry", *CONTACT_FIELDS)
_SENTENCE_END = re.compile(r"[.?!;](?:\s|$)")


@dataclass(frozen=True)
class WantedColumn:
    field: str  # under which the value is stored
    fact: str  # the field that states it on a page about its subject
    owners: tuple[str, ...] = ()  # the row's cells that may name that subject, as "company" does for a job


class AdditionWords:
    def __init__(self, lexicon: Lexicon) -> None:
        table = lexicon.table("additions")

        def either(concept: str) -> str:
            return "|".join(map(re.escape, sorted(table[concept], key=len, reverse=True)))

        self.sets = {concept: frozenset(map(fold, words)) for concept, words in table.items()}
        self.lead = re.compile(rf"(?<!\w)(?:{either('lead')})(?!\w)", re.IGNORECASE)
        self.trail = re.compile(rf"(?:^|\s)(?:{either('trail')})\s+(?:{either('rows')})\b[^,:]*", re.IGNORECASE)
        self.padding = re.compile(rf"^(?:(?:{either('padding')})\s+)+", re.IGNORECASE)
        self.private = Phrases((plain_words(word), "private") for word in table["private"])


addition_words = lru_cache(maxsize=LEXICONS_KEPT)(AdditionWords)


def read_additions(text: str, lexicon: Lexicon, *, is_list: bool) -> tuple[list[Column], tuple[str, ...]]:
    """The columns in "please add their phone and website, only on x.com", and the sites that it is limited to.

    Unless the text `is_list` beyond doubt, it needs a verb or a known name: "my customers" asks for nothing.
    """
    words, sources = addition_words(lexicon), open_request(text, lexicon)[1]
    lead = words.lead.search(text)
    rest = words.trail.sub("", _SENTENCE_END.split(text[lead.end() if lead else 0 :])[0]).strip(" :,")
    declared = take_declared_columns(open_request(f"columns: {words.padding.sub('', rest)}", lexicon)[0])
    columns = [each for each in declared if fold(each.name) not in words.sets["gaps"]]
    if not (
        lead or is_list or any(column_named(each.name, lexicon)[1] and each.field != "company" for each in columns)
    ):
        columns = []
    return [as_added(column, lexicon) for column in columns], sources.addresses


def asks_for_gaps(text: str, lexicon: Lexicon) -> bool:
    """As "the empty cells" does."""
    return not addition_words(lexicon).sets["gaps"].isdisjoint(plain_words(text))


def as_added(column: Column, lexicon: Lexicon) -> Column:
    if any(addition_words(lexicon).private.scan(plain_words(column.name))):
        return Column(name=column.name, field=fold(column.name), filling="never")
    # A car's year is not the year in which its dealer was founded.
    field = FOUNDING if asks_founding(column.name, lexicon) else column.field
    return column.model_copy(update={"field": field, "filling": "sought"})


def want_of(column: Column, lexicon: Lexicon) -> WantedColumn:
    first, *rest = [word for word in plain_words(column.name) if word != "s"] or [""]
    owner = field_for(first, lexicon) if rest else None
    is_owned = owner in OWNER_FIELDS and column.field not in OWNER_FIELDS
    fact = column_named(" ".join(rest), lexicon)[0].field if is_owned else column.field
    fact = FOUNDING if asks_founding(column.name, lexicon) else fact
    if owner and is_owned:
        return WantedColumn(column.field, fact, (owner,))
    return WantedColumn(column.field, fact, OWNER_FIELDS[:3] if fact in _OF_ORGANISATIONS else ())
