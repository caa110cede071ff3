"""The kinds of step. A module here that defines a `StepKind` adds it."""

import pkgutil
from contextlib import suppress
from importlib import import_module

from pydantic import ValidationError

from bot.flows.graph import Step
from bot.flows.step_kind import StepKind

KINDS: dict[str, type[StepKind]] = {
    kind.name: kind
    for module in pkgutil.iter_modules(__path__)
    for kind in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(kind, type) and issubclass(kind, StepKind) and "name" in vars(kind)
}


def kind_of(step: Step) -> StepKind:
    return KINDS[step.kind].model_validate(step.settings)


def description_of(step: Step) -> str:
    """Also of a step that still holds templates, or lacks settings."""
    with suppress(KeyError, ValidationError):
        return kind_of(step).describe()
    # Whatever a description assumes of its settings may be untrue of these.
    with suppress(KeyError, AttributeError, TypeError, ValueError):
        return KINDS[step.kind].model_construct(**step.settings).describe()
    return ", ".join(f"{name}: {value}" for name, value in step.settings.items()) or step.kind
