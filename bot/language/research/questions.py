"""A question for research: what it asks, which sites it names, and the branches that it splits into."""

import re
from typing import NamedTuple

from bot.language.brief import Brief
from bot.language.lexicon import Lexicon
from bot.language.requests.sources import open_request
from bot.language.requests.text import ADDRESS
from bot.language.research.prose import ResearchWords, language_of, research_words, tidy

MOST_QUESTION_CHARS = 1000
OVERVIEW = "Overview"
_QUERY_WORDS = 12
_ASPECT_WORDS = 8
_NAMED, _END = "\ue001", "\ue002"  # with ADDRESS, these fence the addresses in a text


class NoQuestion(Exception):
    """The message says what to do."""


class QuestionBranch(NamedTuple):
    """One branch of a question."""

    title: str
    queries: tuple[str, ...]
    cues: str = ""  # words that mark a passage as this branch's


def read_question(text: str, lexicon: Lexicon) -> Brief:
    """A brief whose subject is the question. Raises `NoQuestion`."""
    if len(text) > MOST_QUESTION_CHARS:
        raise NoQuestion(f"A question has up to {MOST_QUESTION_CHARS:,} characters. Shorten it, or ask it in parts.")
    question, addresses, only = without_sites(text, lexicon)
    question = question or "".join(address.split("/")[2] for address in addresses[:1])
    language = language_of(question, lexicon)
    if not research_words(lexicon, language).terms(question):
        raise NoQuestion('I can\'t tell what to research. Try: "research how heat pumps cope with cold winters".')
    return Brief(subject=question, sources=addresses, only_sources=only, language=language)


def widened(request: str, addition: str, lexicon: Lexicon) -> str:
    """A request with the sites, or the further parts, of words such as "also cover noise"."""
    words, addresses, _ = without_sites(addition, lexicon)
    stock = research_words(lexicon, language_of(request, lexicon))
    parts = parts_of(without_opening(words, stock, "add"), stock)
    return "; ".join([request.rstrip(". "), *parts]) + "".join(f", also {address}" for address in addresses)


def without_opening(text: str, stock: ResearchWords, concept: str) -> str:
    return re.sub(rf"^(?:{any_of(stock, concept)}[\s,:]*)+", "", text)


def without_sites(text: str, lexicon: Lexicon) -> tuple[str, tuple[str, ...], bool]:
    """The other words of a text, its addresses, and whether no other site may be read.

    A site that is spoken of, as in "the rivals of example.com", stays among the words.
    """
    request, sites = open_request(tidy(text), lexicon)
    stock, rest = research_words(lexicon, request.language), request.text
    lead_in, joiner = any_of(stock, "source"), rf"(?:,|\s|{any_of(stock, 'and')})+"
    for start, end in reversed([(token.start, token.end) for token in request.tokens if token.word == ADDRESS]):
        rest = f"{rest[:start]}{ADDRESS if '/' in rest[start:end] else _NAMED}{rest[start:end]}{_END}{rest[end:]}"
    one = rf"[{ADDRESS}{_NAMED}][^{_END}]*{_END}"
    opening = rf"(?:(?:{any_of(stock, 'and')} )?(?:{lead_in}:? ){{1,3}}|(?={ADDRESS}))"
    rest = re.sub(rf"[,;:]? ?[(<]?{opening}{one}(?:{joiner}{one})*(?: only)?[)>]?", "", rest)
    rest = re.sub(r"([.?!])[\s.,;]+$", r"\1", tidy(re.sub(f"[{_NAMED}{_END}]", "", rest)))
    return rest.strip(" .,;:"), sites.addresses, sites.only


def split_question(question: str, stock: ResearchWords, most: int) -> list[QuestionBranch]:
    """The parts that it names; if it names none, the angles from which anything can be looked at."""
    topic, aspects = _aspects(question, stock)
    first, *further = _sentences(topic, stock)
    angles = _sides(first, stock) or [QuestionBranch(OVERVIEW, _queries(first, _query(first, "", stock)))]
    named = [angle_on(each, first, stock) for each in (*further, *aspects) if stock.terms(each) - stock.terms(first)]
    if not named:
        stock_angles = stock.lexicon.table("research_angles", stock.language).items()
        named = [
            QuestionBranch(title, _queries(_query(first, cues[0], stock)), " ".join(cues))
            for title, cues in stock_angles
        ]
    elif len(angles) == 1 and len(named) >= most:  # what was asked for comes before the overview
        angles = []
    return list({angle.title: angle for angle in (*angles, *named)}.values())[:most]


def angle_on(aspect: str, question: str, stock: ResearchWords) -> QuestionBranch:
    """The branch for a part of a question, or for a further question."""
    topic = topic_of(question, stock)
    own = [word for word in stock.key_words(aspect) if not stock.terms(word) <= stock.terms(topic)]
    terms, tables = stock.terms(" ".join(own)), ("research_angles", "research_kin")
    groups = (" ".join(words) for table in tables for words in stock.lexicon.table(table, stock.language).values())
    kin = [group for group in groups if terms & stock.terms(group)]
    title = re.sub(r"(?i)^(?:the|its|their) ", "", aspect)
    return QuestionBranch(
        title[:1].upper() + title[1:], _queries(_query(topic, " ".join(own), stock)), " ".join([*own, *kin])
    )


def topic_of(question: str, stock: ResearchWords) -> str:
    """What all parts of a question are about."""
    return _sentences(_aspects(question, stock)[0], stock)[0]


def any_of(stock: ResearchWords, *concepts: str) -> str:
    """A pattern for these concepts' phrases."""
    lexicon, languages = stock.lexicon, {"en", stock.language}
    phrases = {phrase for each in concepts for code in languages for phrase in lexicon.words("research", each, code)}
    return rf"(?<!\w)(?i:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})(?![\w-])"


def parts_of(text: str, stock: ResearchWords) -> list[str]:
    """The items of "cost, noise and lifespan". A whole question is one."""
    items = [item.strip(" .?") for item in re.split(rf"[,;] |{any_of(stock, 'and')}", text)]
    is_list = all(len(item.split()) <= _ASPECT_WORDS for item in items)
    return [item for item in (items if is_list else [text.strip(" .")]) if stock.terms(item)]


def _sentences(topic: str, stock: ResearchWords) -> list[str]:
    sentences = (each.strip(" .") for part in topic.split(";") for each in stock.sentences(part))
    return list(filter(stock.terms, sentences)) or [topic]


def _aspects(question: str, stock: ResearchWords) -> tuple[str, list[str]]:
    covering, joiner = any_of(stock, "covering"), any_of(stock, "and")
    item = r"[^\s,]+(?: [^\s,]+)?"
    forms = (
        rf"(?P<topic>.+?)(?:: |[,.?;] \(?{covering}:? | \({covering} )(?P<parts>.+?)\)?",
        rf"(?P<topic>.+?) {covering} (?P<parts>.+(?:,| {joiner}) .+)",
        rf"(?P<parts>(?i:the )?(?:{item}, ){{0,8}}{item},? {joiner} {item}) {any_of(stock, 'of')} (?P<topic>.+)",
    )
    for form in forms:
        if (said := re.fullmatch(form, question)) and stock.terms(said["topic"]):
            parts = said["parts"]
            questions = stock.sentences(parts)
            return said["topic"], questions if len(questions) > 1 else parts_of(parts, stock)
    return question, []


def _sides(question: str, stock: ResearchWords) -> list[QuestionBranch]:
    """A comparison, and each thing in it."""
    opened = re.fullmatch(rf"{any_of(stock, 'compare')} (.+)", question)
    between = any_of(stock, "versus", *("and", "with") * bool(opened))
    *sides, last = re.split(rf" {between} ", opened[1] if opened else question.rstrip("?"), maxsplit=3)
    last, *setting = re.split(rf" {any_of(stock, 'for')} ", last, maxsplit=1)
    if not sides or not all(0 < len(stock.key_words(side)) <= _ASPECT_WORDS for side in (*sides, last)):
        return []
    each_side = (
        QuestionBranch(side[:1].upper() + side[1:], _queries(_query(side, "".join(setting), stock)), side)
        for side in (*sides, last)
    )
    return [QuestionBranch("Comparison", _queries(question, _query(question, "", stock))), *each_side]


def _query(topic: str, more: str, stock: ResearchWords) -> str:
    return " ".join([*stock.key_words(topic)[:_QUERY_WORDS], *stock.key_words(more)[:_QUERY_WORDS]])


def _queries(*texts: str) -> tuple[str, ...]:
    return tuple({text.casefold(): text for text in texts if 0 < len(text.split()) <= 2 * _QUERY_WORDS}.values())
