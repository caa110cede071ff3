"""The process in which templates run. Jinja2's sandbox guards what they can reach, but not what they can cost."""

import json
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from jinja2 import StrictUndefined, TemplateError, Undefined, nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

CPU_SECONDS = 2
MEMORY_BYTES = 512 << 20
MAX_CHARS = 1_000_000
_MAX_BITS = 10_000
_TOO_LARGE = f"its result is longer than {MAX_CHARS:,} characters"


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"**"})

    def getattr(self, obj: Any, attribute: str) -> Any:
        """In `news.items` the data's own field is meant, not the method of every dict."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int) and (left.bit_length() - 1) * right > _MAX_BITS:
            raise OverflowError("a number in it is too large")
        return super().call_binop(context, operator, left, right)

    def unsafe_undefined(self, obj: Any, attribute: str) -> Undefined:
        raise SecurityError(f"templates may not use “{attribute}”")


def as_text(value: Any) -> str:
    """How a value reads inside a text: nothing for none, and JSON for all else but text."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_as_data)


def _as_data(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    if isinstance(value, Iterable):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(f"it gives a function ({getattr(value, '__name__', type(value).__name__)}), not a value")


def _shown(value: Any) -> str:
    # `{{ "s" if many }}` gives a plain Undefined, which stands for nothing.
    return "" if type(value) is Undefined else as_text(value)


SANDBOX = _Sandbox(undefined=StrictUndefined, finalize=_shown, optimized=False, trim_blocks=True, lstrip_blocks=True)
SANDBOX.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "default": _as_data}
SANDBOX.globals = {name: SANDBOX.globals[name] for name in ("range", "dict", "namespace")}


def _value_of(source: str, variables: dict[str, Any]) -> Any:
    match SANDBOX.parse(source.strip()).body:
        case [nodes.Output(nodes=[expression])] if not isinstance(expression, nodes.TemplateData):
            kept = nodes.Template([nodes.Assign(nodes.Name("value", "store"), expression, lineno=1)], lineno=1)
            value = vars(SANDBOX.from_string(kept).make_module(variables))["value"]
            return None if type(value) is Undefined else value
    pieces, length = [], 0
    for piece in SANDBOX.from_string(source).generate(variables):
        pieces.append(piece)
        if (length := length + len(piece)) > MAX_CHARS:
            raise OverflowError(_TOO_LARGE)
    return "".join(pieces)


def _answer(source: str, variables: dict[str, Any], room: int) -> str:
    try:
        answer = as_text({"value": _value_of(source, variables)})
        answer.encode()  # half of a surrogate pair could not be stored
        return answer if len(answer) <= room else json.dumps({"fault": _TOO_LARGE})
    except MemoryError:
        fault = "it needs too much memory"
    except RecursionError:
        fault = "it calls itself without end, or is nested too deeply"
    except TemplateError as error:
        fault = str(error).replace("'dict object'", "the value").replace("'None'", "an empty or skipped value")
    except Exception as error:  # a filter may raise anything at the data that it is given
        fault = str(error) or type(error).__name__
    return json.dumps({"fault": fault[:300]})


def _limit_itself() -> None:
    """Where it can't, its parent watches it."""
    with suppress(ImportError, ValueError):  # Windows lacks the module, and macOS the last limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def main() -> None:
    """Answers each template with a line at once, so that it is known which one ran out of time."""
    _limit_itself()
    sources, variables = json.load(sys.stdin.buffer)
    room = MAX_CHARS + len(sources) * len('{"value": ""}')
    for source in sources:
        answer = _answer(source, variables, room)
        room -= len(answer)
        sys.stdout.buffer.write(answer.encode() + b"\n")
        sys.stdout.buffer.flush()
        if answer.startswith('{"fault"'):
            return


if __name__ == "__main__":
    main()
