"""Lets time pass."""

from pydantic import NonNegativeFloat

from bot.flows.step_kind import Context, Done, Result, StepKind, Wait
from bot.wording import counted

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


class Delay(StepKind):
    """Wait for some time."""

    name = "delay"
    reads = False

    seconds: NonNegativeFloat

    def describe(self) -> str:
        unit, size = next((each for each in _UNITS if self.seconds and not self.seconds % each[1]), ("second", 1))
        return f"Wait {counted(round(self.seconds / size), unit)}"

    def run(self, context: Context) -> Result:
        until = (context.row.started_at or 0) + self.seconds
        return Wait(until) if context.store.now < until else Done()
