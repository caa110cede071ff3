"""Steps that only bring in or shape data."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind
from storage.tables import Json


class Start(StepKind):
    """Begin the flow. Its output is `inputs`, the defaults, overlaid by what the run was given, such as its `text`."""

    name = "start"
    reads = False

    inputs: dict[str, Any] = Field(default_factory=dict)

    def describe(self) -> str:
        return "Start"

    def run(self, context: Context) -> Result:
        given = {name: value for name, value in context.run.inputs.items() if value != ""}
        return Done({"text": ""} | self.inputs | given)


class TextInput(StepKind):
    """Give a fixed `text`. With `ask`, give the text that the run was started with, and `text` only failing that."""

    name = "input"
    reads = False

    text: str = ""
    ask: bool = False

    @model_validator(mode="after")
    def _has_a_source(self) -> Self:
        if not self.ask and "text" not in self.model_fields_set:
            raise ValueError("It needs the setting “text”, or “ask: true”")
        return self

    def describe(self) -> str:
        return "Take the text given with the run" if self.ask else f"Text: {self.text}"

    def run(self, context: Context) -> Result:
        if not self.ask:
            return Done(self.text)
        if text := context.run.inputs.get("text") or self.text:
            return Done(text)
        return StepFailed(
            f"It needs a text. Start it again with one: /flows {context.run.flow_id or 'NAME'} run YOUR TEXT"
        )

    @classmethod
    def unschedulable(cls, settings: Json) -> str:
        lacks_text = not settings.get("text") and settings.get("ask")
        return "A schedule gives it no text. Set its “text” to fall back on." if lacks_text else ""


class Template(StepKind):
    """Give `text` with its templates filled in. If it is one `{{ expression }}`, give that value itself."""

    name = "template"
    reads = False

    text: Any

    def describe(self) -> str:
        return f"Fill in: {self.text}"

    def run(self, context: Context) -> Result:
        return Done(self.text)


class Aggregate(StepKind):
    """Join branches: give the `first` output `of` these steps that is not empty, or a `list` of all that are not."""

    name = "aggregate"
    reads = False
    references = ("of",)

    of: tuple[str, ...] = Field(min_length=1)
    mode: Literal["first", "list"] = "first"

    def describe(self) -> str:
        names = self.of if isinstance(self.of, str) else ", ".join(map(str, self.of))
        return f"{'List' if self.mode == 'list' else 'Take the first of'} {names}"

    def run(self, context: Context) -> Result:
        outputs = (context.variables.get(name) for name in self.of)
        found = [output for output in outputs if output not in (None, "", [], {})]
        return Done(found if self.mode == "list" else next(iter(found), None))
