"""When a thing was founded, how many it employs, and the sums that it raised, earns or gives."""

import re
from collections.abc import Iterator

from bot.extraction.page import Cell
from bot.extraction.things.passage import ThingText, Vote, quote
from bot.extraction.things.weights import ThingHistory
from bot.language.quantities.amounts import Quantity, find_quantities

YEAR = re.compile(r"(?<![\w.,$£€-])(?:1[0-9]|20)\d\d(?![\w%]|[.,]\d)")
_COUNT = r"(?P<count>\d{1,3}(?:[,. ]\d{3})+|\d{1,6})(?![\d%]|[.,]\d)"
_STAGE = re.compile(r"(?<![\w-])(?:(?i:pre-?\s?seed|seed)|(?i:series?) [A-H])(?!\w)")
_TAGLINE_WORDS, _YEAR_CHARS, _BEFORE_CHARS, _AFTER_CHARS = 9, 70, 45, 25


def founding_years(passage: ThingText) -> Iterator[Vote]:
    cues = passage.cues
    pattern = cues.pattern(
        r"(?P<founded><founded>|<abbreviated>(?=\W{0,3}\d{4}))|(?P<opened><opened>)|(?P<since><since>)"
    )
    for sentence in filter(YEAR.search, passage.sentences):
        for cue in pattern.finditer(sentence):
            reach = _YEAR_CHARS if cue["founded"] else _AFTER_CHARS if cue["opened"] else 12
            year = YEAR.search(sentence, cue.end())
            if year is None or year.start() - cue.end() > reach:  # "In 1982 we opened", "1982 gegründet"
                earlier = list(YEAR.finditer(sentence[: cue.start()])) if not cue["since"] else []
                year = earlier[-1] if earlier and cue.start() - earlier[-1].end() <= _YEAR_CHARS else None
            if year and (weight := _founding_weight(sentence, cue, year, passage)):
                yield Vote(weight, Cell(float(year[0]), quote(sentence, year.start())))
    for figure, caption in passage.captions():
        if YEAR.fullmatch(figure.text) and cues.is_all("founded abbreviated since", caption.text):
            yield Vote(ThingHistory.FOUNDED, Cell(float(figure.text), f"{figure.text} {caption.text}"))


def _founding_weight(sentence: str, cue: re.Match[str], year: re.Match[str], passage: ThingText) -> float:
    """Nothing, unless it is the thing itself that began then."""
    cues, before = passage.cues, sentence[: cue.start()].rpartition(": ")[2]
    whole = sentence[: max(cue.end(), year.end())]
    rest = sentence[len(whole) :]
    if cues.says("another", whole) or (not before and cues.says("another", " ".join(rest.split()[:3]))):
        return 0
    is_own = passage.names_it(whole) or cues.says("itself", whole)
    is_tagline = len(sentence.rpartition(": ")[2].split()) <= _TAGLINE_WORDS
    if cue["founded"]:
        if not before.strip(" (*·•|-–"):  # "Founded in 1950, Acme makes pumps."
            return (
                ThingHistory.FOUNDED
                if not rest.startswith(",") or passage.names_it(rest) or cues.says("itself", rest)
                else 0
            )
        is_badge = is_tagline and year.start() - cue.end() <= 2
        is_common = not any(word[0].isupper() for word in before.split()[1:]) and 1 < len(before.split()) <= 5
        return (
            ThingHistory.FOUNDED
            if is_own or is_badge
            else ThingHistory.SINCE
            if is_common and not cues.says("person", before)
            else 0
        )
    if cues.says("person", sentence):
        return 0
    if cue["opened"]:
        # "We opened a second shop in 2015" tells of something else.
        between = sentence[cue.end() : year.start()] if year.start() > cue.end() else " ".join(rest.split()[:2])
        return ThingHistory.OPENED if is_own and not re.search(r"\b(?:an?|new|second|another)\b", between) else 0
    is_own = is_own or passage.names_it(sentence) or cues.says("itself", sentence)
    return ThingHistory.SINCE if is_tagline or is_own or cues.says("trading", sentence) else 0


def staff_counts(passage: ThingText) -> Iterator[Vote]:
    cues = passage.cues
    patterns = (
        rf"<staff> ?: (?:<about>\.? )?{_COUNT}(?! ?[-–] ?\d)",
        rf"<employs> (?:<about>\.? )?{_COUNT}",
        rf"(?<![\w.,–-]){_COUNT}\+? (?:[a-zäöü-]+ )?<staff>(?!:)",
    )
    texts = [sentence for sentence in passage.sentences if any(map(str.isdigit, sentence))]
    texts += [f"{one.text} {other.text}" for one, other in passage.captions() if one.text[0].isdigit()]
    for text in texts:
        found = next(filter(None, (cues.pattern(pattern).search(text) for pattern in patterns)), None)
        if found and not cues.says("another", text[: found.start()]):
            yield Vote(ThingHistory.STATED, Cell(float(re.sub(r"\D", "", found["count"])), quote(text, found.start())))


def sums(passage: ThingText, concept: str) -> Iterator[Vote]:
    """Those beside the words of "funding" or "revenue". Of a range, the upper end."""
    cues = passage.cues
    for sentence in passage.sentences:
        if not (any(map(str.isdigit, sentence)) and cues.says(concept, sentence)):
            continue
        money = [
            each for each in find_quantities(sentence, passage.lexicon, passage.language) if each.dimension == "money"
        ]
        for amount, following in zip(money, [*money[1:], None], strict=False):
            if following and _is_range(amount, following, sentence):
                continue
            before = sentence[max(amount.start - _BEFORE_CHARS, 0) : amount.start]
            after = sentence[amount.end : amount.end + _AFTER_CHARS]
            is_other = concept == "funding" and cues.says("not_funding", before[-_AFTER_CHARS:])
            if not is_other and cues.says(concept, f"{before} {after}"):
                cell = Cell(amount.value, quote(sentence, amount.start), amount.unit, amount.per)
                yield Vote(ThingHistory.STATED + passage.names_it(sentence), cell)


def _is_range(low: Quantity, high: Quantity, text: str) -> bool:
    return (
        low.value < high.value
        and len(text[low.end : high.start].strip()) <= 3
        and "," not in text[low.end : high.start]
    )


def stages(passage: ThingText) -> Iterator[Vote]:
    """A company's latest round of funding."""
    for sentence in passage.sentences:
        for found in _STAGE.finditer(sentence):
            if passage.cues.says("funding", sentence) or "stage" in sentence.lower():
                name = found[0].title()
                lateness = ord(name[-1]) - ord("A") + 2 if name.startswith("Serie") else name == "Seed"
                yield Vote(ThingHistory.STATED + lateness, Cell(name, quote(sentence, found.start())))
