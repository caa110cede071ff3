"""What a command or a sentence asks for. Pure."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from bot.conversation.catalogue import BY_NAME
from bot.language.fields import dimension_of, field_for
from bot.language.lexicon import Lexicon
from bot.language.phrases import Phrases, plain_words
from bot.language.quantities.amounts import find_quantities
from bot.language.requests.parser import looks_like_request, looks_like_revision, narrowed_request
from bot.language.synonyms import names_synonyms

UNKNOWN = "unknown"
# Of several in one sentence, the first of these is meant.
_PRECEDENCE = "help cancel pause continue export criteria problems cost tasks status cards whoami no yes thanks hello"
_CHANGING = ("pause", "continue", "cancel")
_SMALL_TALK = ("yes", "no", "thanks", "hello")
_IMPLIED = dict.fromkeys(("csv", "xlsx", "docx", "md"), "export")
_IMPLIED |= dict.fromkeys(("sources", "matches", "unsure", "rejected"), "cards")
_ALIASES = {"start": "help", "stop": "pause", "resume": "continue", "progress": "status", "panel": "tasks"}
_ALIASES |= {"schedule": "plan", "flow": "flows", "reminders": "plans", "query": "view", "source": "sources"}
_ALIASES |= {"tokens": "token", "forget": "forgetme"}
_BUTTON_COMMANDS = ("form", "pick", "decide", "reword")
_MOST_STRAY_WORDS = 3

_COMMAND = re.compile(r"/(\w+)(?:\s+(.*))?", re.DOTALL)
_LEADING_NUMBER = re.compile(r"(?:task\s*)?#?([0-9]{1,9})(?:[:,.]?\s+|[:,.]?$)", re.IGNORECASE)
_CODE = re.compile(r"[A-Z2-9]{4}-[A-Z2-9]{4}-[A-Z2-9]{4}")


@dataclass(frozen=True)
class Intent:
    name: str  # a command's name, a kind of small talk, or UNKNOWN
    task: int | None = None
    argument: str = ""
    about: frozenset[str] = frozenset()  # stray words, which may name a task: "pause the boats"
    explicit: bool = False  # a command, or a request that opens with a verb such as "find"


def understand(text: str, lexicon: Lexicon, topic_words: Collection[str] = ()) -> Intent:
    """`topic_words` are the stems that name the speaker's tasks."""
    text = text.strip()
    if command := _COMMAND.fullmatch(text):
        return _command(command[1].lower(), command[2] or "", lexicon)
    if _CODE.fullmatch(text):
        return Intent("pair", argument=text, explicit=True)
    grammar = _grammar(lexicon)
    for pattern, meaning in grammar.sentences:
        if said := pattern.fullmatch(" ".join(text.split()).rstrip(".!? ")):
            name, _, fixed = meaning.partition(" ")
            number = said.groupdict().get("number")
            words = [fixed, *(group for group in said.groups()[bool(number) :])]
            return Intent(name, int(number) if number else None, " ".join(words).strip(), explicit=True)
    return _sentence(text, grammar, lexicon, topic_words)


def task_number(text: str, lexicon: Lexicon) -> int | None:
    """Of "task 3" or "#3", anywhere in a text."""
    numbered = _grammar(lexicon).task_number.search(text)
    return int(numbered[1]) if numbered else None


def stems(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in plain_words(text))


def is_command(text: str) -> bool:
    command = _COMMAND.fullmatch(text.strip())
    return command is not None and command[1].lower() in (*BY_NAME, *_ALIASES, *_BUTTON_COMMANDS)


def is_consent(text: str, lexicon: Lexicon) -> bool:
    """Words that mean yes only after a question, such as "go ahead"."""
    words = " ".join(plain_words(text))
    yes, consent = ("|".join(lexicon.words(*concept)) for concept in (("intents", "yes"), ("answers", "consent")))
    return bool(re.fullmatch(f"(?:(?:{yes}|please) )*(?:{consent})(?: please| thanks)?", words))


def _command(name: str, rest: str, lexicon: Lexicon) -> Intent:
    name = _ALIASES.get(name, name)
    if name not in BY_NAME:
        return Intent(name if name in _BUTTON_COMMANDS else UNKNOWN, argument=rest, explicit=True)
    number = _LEADING_NUMBER.match(rest) if BY_NAME[name].takes_task or BY_NAME[name].numbers else None
    if number and not (name in ("criteria", "view") and _opens_with_an_amount(rest, rest[number.end() :], lexicon)):
        return Intent(name, int(number[1]), rest[number.end() :], explicit=True)
    return Intent(name, argument=rest, explicit=True)


def _opens_with_an_amount(text: str, after_number: str, lexicon: Lexicon) -> bool:
    """Tells "2 ha or more" and "3 bedrooms" from "2 under 500", which names task 2."""
    first = next(iter(find_quantities(text, lexicon)), None)
    if first and first.start == 0 and first.unit and first.unit != "in" and not after_number[:1].isdigit():
        return True
    field = field_for(after_number.partition(" ")[0], lexicon)
    return bool(field and dimension_of(field)) and not any(map(str.isdigit, after_number))


class _Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        self.phrases = Phrases(
            (plain_words(phrase), (table, concept))
            for table in ("intents", "choices", "talk")
            for concept, phrases in lexicon.table(table).items()
            for phrase in phrases
            if concept != "task"
        )
        task_words = "|".join(map(re.escape, lexicon.words("talk", "task")))
        self.task_number = re.compile(
            rf"(?:\b(?:for|of|in|on) )?(?:\b(?:{task_words}) ?(?:number |no\.? ?)?#?|(?<!\S)#)([0-9]{{1,9}})\b[:,]?",
            re.IGNORECASE,
        )
        self.sentences = [
            (_pattern(said), meaning) for meaning, sentences in lexicon.table("sentences").items() for said in sentences
        ]


def _pattern(sentence: str) -> re.Pattern[str]:
    pattern = re.escape(sentence).replace(r"\#", "#?(?P<number>[0-9]{1,9})").replace("'", "['’]?")
    pattern = pattern.replace(r"\{site\}", r"([^\s.]+\.\S+)").replace(r"\{key\}", "([ru][0-9a-f]{14})")
    pattern = pattern.replace(r"\ \{\}", r":?\ (.+)").replace(r"\{\}", r"(\S+)")
    return re.compile(f"(?:(?:can|could|would|will) you )?(?:please,? )?{pattern}(?:,? please)?", re.IGNORECASE)


_grammar = cache(_Grammar)


def _sentence(text: str, grammar: _Grammar, lexicon: Lexicon, topic_words: Collection[str]) -> Intent:
    task = task_number(text, lexicon)
    rest = grammar.task_number.sub(" task ", text, count=1)
    change = grammar.task_number.sub("", text, count=1).strip()
    said = _Said(plain_words(rest), grammar)
    if said.asks_how:
        command = next((name for name in BY_NAME if stems(name) <= stems(text) - {"task"}), "")
        return Intent("help", argument=command, explicit=True)
    if not said.seeks and names_synonyms(change, lexicon):
        return Intent("criteria", task, change, stems(change))
    name, argument = said.intent(), " ".join(said.found["choices"])
    if len(said.stray) == 1 and re.fullmatch("[0-9]{1,9}", said.stray[0]) and task is None:
        return Intent(name, int(said.stray[0]), argument)
    if not said.stray and (name != UNKNOWN or not said.seeks):
        return Intent(name, task, argument)
    if said.seeks and task is None:
        return Intent("find", argument=text, explicit=True)
    about = stems(" ".join(said.stray))
    is_control = name not in (UNKNOWN, "criteria", *_SMALL_TALK)
    if is_control and about <= set(topic_words):
        return Intent(name, task, argument, about)
    if name == "cards" and (rule := _rule_on_results(change, lexicon)):
        return Intent("criteria", task, rule, about)
    if name == "cards" and task is None and said.has_compound and narrowed_request(text, lexicon):
        return Intent("find", argument=text)
    if name == "criteria" or looks_like_revision(change, lexicon) or (task is not None and not is_control):
        return Intent("criteria", task, change, about)
    if task is None and looks_like_request(text, lexicon):
        return Intent("find", argument=text)
    if is_control and len(said.stray) <= _MOST_STRAY_WORDS:
        return Intent(name, task, argument, about)
    return Intent(UNKNOWN, task, about=about)


def _rule_on_results(text: str, lexicon: Lexicon) -> str | None:
    """The "under 150k" of "matches must be under 150k"."""
    results, must = ("|".join(lexicon.words("query", concept)) for concept in ("ruled", "must"))
    said = re.fullmatch(rf"(?i)(?:all |the |my )*(?:{results}) (?:{must}) (?:be )?(?!not |never )(.+)", text)
    return f"only {said[1]}" if said else None


class _Said:
    """A sentence's known phrases by table, and the words that none accounts for."""

    def __init__(self, words: list[str], grammar: _Grammar) -> None:
        self.found: dict[str, list[str]] = {"intents": [], "choices": [], "talk": []}
        self.stray: list[str] = []
        self.seeks = False
        self.has_compound = False  # "graphics cards", "football matches"
        self.asks_how = False  # "how do I add a column?", but not "help desk jobs"
        position = 0
        for (table, concept), start, end in grammar.phrases.scan(words):
            self.stray += words[position:start]
            self.has_compound |= position < start and concept in ("cards", "matches") and end == start + 1
            self.asks_how |= concept == "help" and start == 0 and end > 1
            position = end
            opening = not self.stray and all(name in _SMALL_TALK for name in self.found["intents"])
            self.seeks |= concept == "seek" and opening
            self.found[table].append(concept)
        self.stray += words[position:]

    def intent(self) -> str:
        named = {*self.found["intents"], *(_IMPLIED.get(choice) for choice in self.found["choices"])}
        name = next((name for name in _PRECEDENCE.split() if name in named), UNKNOWN)
        if name in _CHANGING and ("negation" in self.found["talk"] or ("no" in named and name == "cancel")):
            return "no"
        return "status" if name in _CHANGING and "asking" in self.found["talk"] else name
