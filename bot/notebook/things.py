"""Whether two sites tell of one organisation, event or programme: by its domain, its phone, or its name and place.

Unlike two offers, two accounts of one thing may disagree on a number.
"""

from typing import NamedTuple

from rapidfuzz import fuzz

from bot.extraction.page import Record
from bot.extraction.things.contacts import phone_key
from bot.extraction.things.cues import cues_of
from bot.extraction.things.domains import owner_of
from bot.language.gazetteer import key_of, spots_named
from bot.language.lexicon import Lexicon

_CONTACTS = ("website", "phone", "email")
_FACTS = ("town", "founded", "founder", "date", "deadline")  # with an equal name, one of these is enough
_OF_AN_EDITION = ("date", "deadline")
_OF_AN_OFFER = ("price", "salary", "company", "seller", "provider")
_RESPELLED = 92  # how alike, in percent, two spellings of a name are
_MARK_CHARS = 200


class _Identity(NamedTuple):
    name: list[str]
    contacts: dict[str, str]
    facts: dict[str, str]
    years: set[str]


def same_thing(a: Record, b: Record, lexicon: Lexicon) -> bool:
    one, other = _identity(a, lexicon), _identity(b, lexicon)
    if one is None or other is None or (_is_offer(a) and _is_offer(b)):
        return False
    shared, differing = _compare(one.contacts, other.contacts)
    agreeing, conflicting = _compare(one.facts, other.facts)
    if one.years and other.years and one.years.isdisjoint(other.years):
        return False
    if "phone" not in shared and ("town" in conflicting or "website" in differing):  # a branch, or a namesake
        return False
    mine, theirs = set(one.name), set(other.name)
    is_same_name = fuzz.ratio("".join(one.name), "".join(other.name)) >= _RESPELLED
    if shared and (is_same_name or mine <= theirs or theirs <= mine):
        return True
    # A funder's grants and a promoter's events share all their contact details.
    is_undated = all(name not in each.facts for each in (one, other) for name in _OF_AN_EDITION)
    if is_undated and (len(shared) >= 2 or ("website" in shared and one.name[0] == other.name[0])):
        return True
    is_other_date = not conflicting.isdisjoint(_OF_AN_EDITION) and len(agreeing) < 2
    return one.name == other.name and bool(agreeing) and not (is_other_date or _is_offer(a) or _is_offer(b))


def thing_marks(record: Record, lexicon: Lexicon) -> set[str]:
    """Keys of which two records of one thing share at least one."""
    if (identity := _identity(record, lexicon)) is None:
        return set()
    marks = {f"{name}={value}" for name, value in identity.contacts.items()}
    if identity.facts and not _is_offer(record):
        marks.add(f"name={' '.join(identity.name)}")
    return {mark[:_MARK_CHARS] for mark in marks}


def _identity(record: Record, lexicon: Lexicon) -> _Identity | None:
    cells = record.cells
    if "title" not in cells or not any(
        name in cells for name in (_CONTACTS if _is_offer(record) else _CONTACTS + _FACTS)
    ):
        return None
    contacts = {name: _contact(name, record) for name in _CONTACTS if name in cells}
    facts = {name: key_of(str(cells[name].value)) for name in _FACTS if name in cells}
    if spots := spots_named(facts.get("town", "?")):  # "München" is Munich
        facts["town"] = key_of(spots[0].name)
    name = cues_of(lexicon).name_words(str(cells["title"].value)[:_MARK_CHARS])
    years = {word for word in name if len(word) == 4 and word.startswith("20") and word.isdigit()}
    if not years and "date" in cells and cells["date"].kind == "date":
        years = {str(cells["date"].value)[:4]}
    name = [word for word in name if word not in years]
    return _Identity(name, {key: value for key, value in contacts.items() if value}, facts, years) if name else None


def _contact(name: str, record: Record) -> str:
    cell = record.cells[name]
    if name == "website":
        address = cell.link or str(cell.value)
        return owner_of(f"//{address.rpartition('//')[2]}") if "." in address else ""
    return phone_key(str(cell.value)) if name == "phone" else str(cell.value).lower()


def _is_offer(record: Record) -> bool:
    """An offer's phone and website are its seller's."""
    cells = record.cells
    return any(name in cells and cells[name].value != cells["title"].value for name in _OF_AN_OFFER)


def _compare(one: dict[str, str], other: dict[str, str]) -> tuple[set[str], set[str]]:
    """Of what both state, what agrees and what doesn't."""
    both = one.keys() & other.keys()
    agreeing = {name for name in both if one[name] == other[name]}
    return agreeing, both - agreeing
