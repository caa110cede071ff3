"""Fills in the Jinja2 templates in a step's settings. They are only parsed here; a child process runs them."""

import asyncio
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from bot.flows import templates_child
from bot.flows.templates_child import CPU_SECONDS, MEMORY_BYTES, SANDBOX
from bot.web.processes.children import python_child
from bot.web.processes.usage import limited
from bot.wording import shorten
from storage.tables import Json

MAX_SOURCE_CHARS = 20_000
_WALL_SECONDS = 30  # the real limit is on processor time, which a busy machine doesn't stretch
_OTHER_FILES = (nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)


class TemplateFault(Exception):
    """Its text is for the flow's author."""


def templates_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        if "{{" in value or "{%" in value:
            yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from templates_in(inner)


def braced(expression: str) -> str:
    """An expression may be written with or without its braces."""
    return expression if expression.lstrip().startswith("{{") else f"{{{{ {expression} }}}}"


def is_expression(source: str) -> bool:
    match _parsed(source.strip()).body:
        case [nodes.Output(nodes=[only])]:
            return not isinstance(only, nodes.TemplateData)
    return False


def variables_in(source: str) -> set[str]:
    """The names that a template takes from outside. Raises `TemplateFault` if it can't be right."""
    # Jinja2's own finder compiles the template, and so would compute its constants in this process.
    tree = _parsed(source)
    if any(tree.find_all(_OTHER_FILES)):
        raise _fault(source, "it can't use other files")
    for node in tree.find_all((nodes.Filter, nodes.Test)):
        what, known = ("filter", SANDBOX.filters) if isinstance(node, nodes.Filter) else ("test", SANDBOX.tests)
        if node.name not in known:
            raise _fault(source, f"there is no {what} “{node.name}”")
    names = list(tree.find_all(nodes.Name))
    own = {name.name for name in names if name.ctx != "load"} | {macro.name for macro in tree.find_all(nodes.Macro)}
    own |= {"loop"} if tree.find(nodes.For) else set()
    own |= {"caller", "varargs", "kwargs"} if tree.find(nodes.Macro) else set()
    return {name.name for name in names} - own - set(SANDBOX.globals)


def names_in(source: str) -> set[str]:
    """Also those that the template sets, since it may read one of them first."""
    return {name.name for name in _parsed(source).find_all(nodes.Name)}


async def fill(settings: Json, variables: Json, literal: Collection[str]) -> Json:
    """A string that is one `{{ expression }}` becomes that value. What is filled in is never filled in again."""
    open_settings = {key: value for key, value in settings.items() if key not in literal}
    sources = list(dict.fromkeys(templates_in(open_settings)))
    if not sources:
        return dict(settings)
    filled: Json = _replaced(open_settings, dict(zip(sources, await _run(sources, variables), strict=True)))
    return settings | filled


async def holds(expression: str, variables: Json) -> bool:
    return bool((await _run([braced(expression)], variables))[0])


def _parsed(source: str) -> nodes.Template:
    if len(source) > MAX_SOURCE_CHARS:
        raise _fault(source, f"it is longer than {MAX_SOURCE_CHARS:,} characters")
    try:
        tree = SANDBOX.parse(source)
        list(tree.find_all(nodes.Node))  # a long chain such as a+a+a parses, but can't be walked
        return tree
    except (TemplateSyntaxError, ValueError) as error:
        raise _fault(source, str(error.args[0])) from None
    except RecursionError:
        raise _fault(source, "it is nested too deeply") from None


def _replaced(value: Any, results: Json) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(inner, results) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_replaced(inner, results) for inner in value]
    return results.get(value, value) if isinstance(value, str) else value


async def _run(sources: list[str], variables: Json) -> list[Any]:
    wanted = {name: value for name, value in variables.items() if any(name in source for source in sources)}
    output = b""
    async with (
        python_child(templates_child.__file__) as child,
        limited(child, cpu_seconds=CPU_SECONDS, memory_bytes=MEMORY_BYTES),
    ):
        with suppress(TimeoutError):
            output, _ = await asyncio.wait_for(child.communicate(json.dumps([sources, wanted]).encode()), _WALL_SECONDS)
    answers = [json.loads(line) for line in output.split(b"\n")[:-1]]
    if answers and "fault" in answers[-1]:
        raise _fault(sources[len(answers) - 1], answers[-1]["fault"])
    if len(answers) < len(sources):
        raise _fault(sources[len(answers)], f"it takes more than {CPU_SECONDS} seconds, or too much memory")
    return [answer["value"] for answer in answers]


def _fault(source: str, cause: str) -> TemplateFault:
    return TemplateFault(f"The template “{shorten(source, 60)}” doesn't work: {shorten(cause, 300).rstrip('.')}.")
