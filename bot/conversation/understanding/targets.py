"""The work that a command is aimed at, and how well that suits the speaker's situation."""

from dataclasses import dataclass

from bot.conversation.command import Command, Effect
from bot.conversation.situation import Situation, WorkItem, WorkType
from bot.conversation.understanding.references import WorkReference

# Added to a match's score, to rank those that are about as good.
_SUITABLE_WORK = 0.02
_ANY_TASK = 0.006
_IN_FOCUS = 0.04
_NAMED_WORK = 0.06
_EXPECTED = 0.12
_NO_SUCH_WORK = -0.15


@dataclass(frozen=True)
class CommandTarget:
    reference: WorkReference
    situation: Situation
    is_pointed_at: bool  # by "it" or "that", or by a reply to its message

    def aim(self, command: Command) -> Command:
        if command.about is None or command.work_number is not None:
            return command
        meant = None if self.reference.is_named or _is_for_all(command) else self._implied(command)
        return command.but(**{command.about.value: meant.number if meant else self.reference.number})

    def is_clear(self, command: Command) -> bool:
        """A bare "cancel it" never reaches back to a plan or a schedule that the chat has not just been about."""
        is_told = self.reference.is_named or self.reference.has_noun or _is_for_all(command)
        is_harmless = command.effect is not Effect.CHANGES or command.about in (None, WorkType.TASK)
        return is_harmless or is_told or command.work_number is not None

    def bonus(self, command: Command) -> float:
        """Below zero if the speaker has no work that it could be about."""
        situation, reference = self.situation, self.reference
        if command.is_expected(situation):
            return _EXPECTED
        if command.about is None:
            return 0
        is_task = command.about is WorkType.TASK
        known = [*situation.of(command.about), *(situation.focus if situation.is_reply else ())]
        is_known = any((item.work, item.number) == (command.about, command.work_number) for item in known)
        if reference.number is not None and not (is_known or reference.has_noun):
            return _SUITABLE_WORK if is_task else _NO_SUCH_WORK  # "pause 7", which may be someone else's
        if reference.is_named or (is_known and situation.is_reply):
            return _NAMED_WORK + (_SUITABLE_WORK if is_task and reference.number else 0)
        suitable = [item for item in situation.of(command.about) if command.is_suited_to(item.status)]
        if not suitable:
            return _NO_SUCH_WORK
        # A schedule posts unasked, so a bare "stop" after its message may well be for a running task.
        counts = self.is_pointed_at or command.about is not WorkType.SCHEDULE
        place = next((place for place, item in enumerate(situation.focus, 1) if counts and item in suitable), None)
        return _SUITABLE_WORK + (_IN_FOCUS / place if place else _ANY_TASK if is_task else 0)

    def _implied(self, command: Command) -> WorkItem | None:
        """The work that "it" means. With no such word, a task is chosen by its status when the command runs."""
        focus = self.situation.focus
        if command.about is WorkType.TASK:
            focus = focus[:1] if self.is_pointed_at else ()
        elif command.effect is Effect.CHANGES and not (self.reference.has_noun or self.is_pointed_at):
            focus = focus[:1]
        latest = next((item for item in focus if item.work is command.about), None)
        is_suitable = latest and latest in self.situation.items and command.is_suited_to(latest.status)
        return latest if is_suitable or self.situation.is_reply else None


def _is_for_all(command: Command) -> bool:
    return bool(getattr(command, "all", False))
