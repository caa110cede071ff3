"""The people whom a thing names, with their roles."""

import re
from collections.abc import Iterator

from bot.extraction.page import Cell
from bot.extraction.things.passage import ThingText, Vote, quote
from bot.extraction.things.weights import ThingPeople

_WORD = r"[^\W\d_a-zß-ÿ][^\W\d_]*(?:['’-][^\W\d_]+)*"
_PARTICLE = r"(?:van|von|der|den|de|del|da|di|la|le|bin|al|[A-Z]\.)"
_PERSON = rf"(?:<honorific>\.? ){{0,3}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{1,2}}"
_PEOPLE = rf"(?P<people>{_PERSON}(?:(?:, |,? <and> | & ){_PERSON}){{0,4}})"
_ALL_ROLES = "founder ceo owner role"
_MOST_PEOPLE = 20


def holders(passage: ThingText, role: str) -> Iterator[Vote]:
    """Who is "founder", "ceo" or "owner". Founders are often several."""
    found = list(_with_role(passage, role))
    if role == "founder":
        found += _founders_in_prose(passage)
        names = tuple(dict.fromkeys(name for name, _, _ in found))[:_MOST_PEOPLE]
        found = (
            [(", ".join(names), "", quote(" … ".join(dict.fromkeys(text for _, _, text in found))))] if names else []
        )
    for name, _, text in found:
        yield Vote(ThingPeople.STATED, Cell(name, text))


def team(passage: ThingText) -> Iterator[Vote]:
    roles = {name: role for name, role, _ in _with_role(passage, _ALL_ROLES)}
    if items := tuple(f"{name} ({role})" for name, role in roles.items())[:_MOST_PEOPLE]:
        yield Vote(ThingPeople.IN_PROSE + len(items), Cell(", ".join(items), quote("; ".join(items)), items=items))


def _with_role(passage: ThingText, roles: str) -> Iterator[tuple[str, str, str]]:
    """Each name with its role as written, and the text that says so."""
    cues = passage.cues
    role = rf"(?P<role><{roles}>)"
    before = cues.pattern(rf"{role}(?: (?:&|<and>) <{_ALL_ROLES}>)?(?:[:,.]| is| [-–])? {_PEOPLE}")
    after = cues.pattern(rf"(?<![\w-])(?P<people>{_PERSON})(?:, | \(| [-–|] | is )(?:[\w&-]+ ){{0,3}}?{role}")
    for above, below in passage.captions():
        is_card = cues.says(roles, below.text) and cues.pattern(_PERSON).fullmatch(above.text)
        if is_card and not _is_elsewhere(below.text, passage):
            yield from ((name, below.text, f"{name}, {below.text}") for name in _names(above.text, passage))
    carded = {f"{below.text}: " for above, below in passage.captions() if cues.pattern(_PERSON).fullmatch(above.text)}
    for sentence in passage.sentences:
        # In a row of cards, one person's role stands above the next one's name.
        if cues.says(roles, sentence) and not sentence.startswith(tuple(carded)):
            for found in (*before.finditer(sentence), *after.finditer(sentence)):
                around = sentence[max(found.start("role") - 12, 0) : found.end("role") + 40]
                if not _is_elsewhere(around, passage) and not cues.says("another", sentence[: found.start()]):
                    text = quote(sentence, found.start())
                    yield from ((name, found["role"], text) for name in _names(found["people"], passage))


def _is_elsewhere(role: str, passage: ThingText) -> bool:
    """Whether it is a deputy's or a former role, or one in another company."""
    cues = passage.cues
    employer = cues.pattern(rf"<{_ALL_ROLES}>(?: of| at| @| bei) (?P<name>[A-Z].*)").search(role)
    is_lesser = cues.pattern(rf"<deputy>[ -]<{_ALL_ROLES}>").search(role)
    return bool(is_lesser or (employer and not passage.names_it(employer["name"])))


def _founders_in_prose(passage: ThingText) -> Iterator[tuple[str, str, str]]:
    cues = passage.cues
    passive = cues.pattern(rf"<founded>[^.;]{{0,40}}? <by> (?:[a-z-]+ ){{0,2}}{_PEOPLE}")
    active = cues.pattern(rf"(?<![\w-]){_PEOPLE} <founded> (?P<what>.{{1,40}})")
    for sentence in passage.sentences:
        if cues.says("founded", sentence) and (found := passive.search(sentence) or active.search(sentence)):
            what = found.groupdict().get("what")
            is_own = what is None or passage.names_it(what) or cues.pattern("<itself>").match(what)
            if is_own and not cues.says("another", sentence[: found.start()]):
                yield from ((name, "", quote(sentence, found.start())) for name in _names(found["people"], passage))


def _names(text: str, passage: ThingText) -> Iterator[str]:
    cues = passage.cues
    for name in cues.pattern(r", |,? <and> | & ").split(text):
        name = re.sub(rf" {_WORD}-based$", "", name)
        words = name.lower().split()
        is_firm = not cues.legal_forms.isdisjoint(words) or cues.name_words(name) == cues.name_words(passage.name)
        is_phrase = cues.says(f"{_ALL_ROLES} page phone address founded", name) or any(cues.pages.scan(words))
        if len(words) > 1 and not (is_firm or is_phrase):
            yield name
