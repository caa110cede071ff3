"""Steps in plain words, for a flow that is built by buttons: what each asks for, and what it becomes. Pure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bot.flows.editor import edits
from bot.flows.editor.edits import BadEdit
from bot.flows.graph import Flow, Step
from bot.language.lexicon import Lexicon
from bot.language.requests.parser import NoSubject, read_request
from bot.language.requests.sources import open_request
from bot.language.research.questions import NoQuestion, read_question
from bot.language.times import FoundDuration, find_duration
from bot.web.mail import MAX_RECIPIENTS, is_mail_address

RESULT = "[result]"  # in a text, stands for what the last reading step gave
_READING = ("task", "news", "http", "research", "llm")
_TELLING = ("notify", "deliver", "email", "condition", "confirm")
_FAILING_STATUSES = [400, 401, 403, 404, 408, 410, 429, 500, 502, 503, 504]


@dataclass(frozen=True)
class RecipeAnswer:
    text: str
    flow: Flow
    lexicon: Lexicon


@dataclass(frozen=True)
class Prompt:
    setting: str
    question: str  # at most 45 characters, as a form's label
    hint: str
    read: Callable[[RecipeAnswer], Any]  # raises `BadEdit`


@dataclass(frozen=True)
class StepRecipe:
    label: str  # at most 24 characters, as a form's title
    kind: str
    step_id: str
    prompts: tuple[Prompt, ...]


@dataclass(frozen=True)
class OutputCheck:
    """A condition on what a step gave."""

    kinds: tuple[str, ...]
    label: str
    expression: str  # of {step}, and of the user's {words}
    question: str = ""


def _request(answer: RecipeAnswer) -> str:
    try:
        read_request(answer.text, answer.lexicon)
    except NoSubject:
        raise BadEdit("I can't tell what to look for.") from None
    return _plain(answer.text)


def _question(answer: RecipeAnswer) -> str:
    try:
        read_question(answer.text, answer.lexicon)
    except NoQuestion as fault:
        raise BadEdit(str(fault)) from None
    return _plain(answer.text)


def _address(answer: RecipeAnswer) -> str:
    addresses = open_request(answer.text, answer.lexicon)[1].addresses
    if len(addresses) != 1:
        raise BadEdit("I need one web address.")
    return _plain(addresses[0])


def _message(answer: RecipeAnswer) -> str:
    pieces = [_plain(piece) for piece in re.split(re.escape(RESULT), answer.text, flags=re.IGNORECASE)]
    source = last_reading(answer.flow)
    if len(pieces) > 1 and source is None:
        raise BadEdit(f"No earlier step gives a {RESULT}.")
    return (f"{{{{ {source.id}.text }}}}" if source else "").join(pieces)


def _recipients(answer: RecipeAnswer) -> list[str]:
    addresses = [each for each in re.split(r"[\s,;]+", answer.text) if each not in ("", "and")]
    if not 0 < len(addresses) <= MAX_RECIPIENTS or not all(map(is_mail_address, addresses)):
        raise BadEdit(f"I need 1 to {MAX_RECIPIENTS} plain e-mail addresses.")
    return addresses


def _seconds(answer: RecipeAnswer) -> float:
    found = find_duration(f"for {answer.text.removeprefix('for ')}", datetime.now(UTC), answer.lexicon)
    if not isinstance(found, FoundDuration):
        raise BadEdit("I can't tell how long that is.")
    return found.length.total_seconds()


def _plain(text: str) -> str:
    """A saved flow's texts are templates, and a user's braces must not be."""
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", text)


_TEXT_HINT = f"Write {RESULT} for what the step before found."
RECIPES = {
    "search": StepRecipe(
        "Search the web",
        "task",
        "search",
        (Prompt("request", "What should it look for?", "For example: flats for rent in Porto under €900", _request),),
    ),
    "news": StepRecipe(
        "Read a site's news",
        "news",
        "posts",
        (Prompt("url", "Which site or page?", "For example: example.com/blog", _address),),
    ),
    "page": StepRecipe(
        "Fetch a web address",
        "http",
        "page",
        (Prompt("url", "Which address?", "For example: example.com/status", _address),),
    ),
    "research": StepRecipe(
        "Research a question",
        "research",
        "report",
        (Prompt("question", "What should it research?", "For example: how heat pumps cope with cold", _question),),
    ),
    "message": StepRecipe(
        "Post a message", "notify", "message", (Prompt("text", "What should it say?", _TEXT_HINT, _message),)
    ),
    "deliver": StepRecipe(
        "Post to another chat",
        "deliver",
        "post",
        (
            Prompt(
                "to", "To which chat?", "The name that an admin gave it", lambda answer: answer.text.strip("# ").lower()
            ),
            Prompt("text", "What should it say?", _TEXT_HINT, _message),
        ),
    ),
    "email": StepRecipe(
        "Send an e-mail",
        "email",
        "mail",
        (
            Prompt("to", "To whom?", "For example: ana@example.com", _recipients),
            Prompt("subject", "What is its subject?", "One line", _message),
            Prompt("body", "What should it say?", _TEXT_HINT, _message),
        ),
    ),
    "wait": StepRecipe(
        "Wait a while", "delay", "pause", (Prompt("seconds", "How long?", "For example: 2 hours", _seconds),)
    ),
    "model": StepRecipe(
        "Ask a model", "llm", "answer", (Prompt("prompt", "What should it ask?", _TEXT_HINT, _message),)
    ),
}
CHECKS = {
    "found": OutputCheck(("task", "research"), "it found something", "{step}.count > 0"),
    "empty": OutputCheck(("task", "research"), "it found nothing", "{step}.count == 0"),
    "new": OutputCheck(("news",), "there is something new", '{step}["items"] | length > 0'),
    "old": OutputCheck(("news",), "there is nothing new", '{step}["items"] | length == 0'),
    "works": OutputCheck(("http",), "the address works", "{step}.status < 400"),
    "fails": OutputCheck(("http",), "it answers with an error", "{step}.status >= 400"),
    "has": OutputCheck(("news", "http", "llm"), "it mentions", "{words} in ({step}.text | lower)", "Which words?"),
    "lacks": OutputCheck(("http", "llm"), "it doesn't mention", "{words} not in ({step}.text | lower)", "Which words?"),
}


def last_reading(flow: Flow) -> Step | None:
    return next((step for step in reversed(flow.steps) if step.kind in _READING), None)


def settings_of(recipe: StepRecipe, answers: Sequence[str], flow: Flow, lexicon: Lexicon) -> dict[str, Any]:
    """Of the answers so far. Raises `BadEdit`."""
    if not all(map(str.strip, answers)):
        raise BadEdit("That was empty.")
    asked = zip(recipe.prompts, answers, strict=False)
    return {prompt.setting: prompt.read(RecipeAnswer(text.strip(), flow, lexicon)) for prompt, text in asked}


def with_step(flow: Flow, recipe: StepRecipe, settings: dict[str, Any]) -> Flow:
    return _reporting(edits.add(flow, recipe.kind, _free_id(flow, recipe.step_id), settings))


def with_check(flow: Flow, check: OutputCheck, words: str) -> Flow:
    """The steps that are added after it run only if it holds. Raises `BadEdit`."""
    source = last_reading(flow)
    if source is None or source.kind not in check.kinds:
        raise BadEdit("No earlier step gives anything to test that way.")
    if ".status" in check.expression:  # else an error would end the run before the test
        flow = edits.set_setting(flow, source.id, "accept", _FAILING_STATUSES)
    settings = {
        "if": check.expression.format(step=source.id, words=repr(words.lower())),
        "means": f"{check.label} “{_plain(words)}”" if words else check.label,
    }
    return _reporting(edits.add(flow, "condition", _free_id(flow, "check"), settings))


def _reporting(flow: Flow) -> Flow:
    """End reports what was read, unless other steps decide what is told, or the user has given it a text."""
    end = next((step for step in flow.steps if step.kind == "end"), None)
    if end is None or end.settings.get("text"):
        return flow
    is_told = any(step.kind in _TELLING for step in flow.steps)
    parts = [] if is_told else [step.id for step in flow.steps if step.kind in _READING]
    flow = edits.set_setting(flow, end.id, "parts", parts or None)
    return edits.set_setting(flow, end.id, "quiet", True if is_told else None)


def _free_id(flow: Flow, name: str) -> str:
    taken = {step.id for step in flow.steps}
    return next(each for each in (name, *(f"{name}{n}" for n in range(2, len(taken) + 3))) if each not in taken)
