"""The answers that a question offers, and the commands that stand for yes, no and a pressed option."""

from pydantic import BaseModel, ConfigDict

from bot.agents.roles import Role
from bot.conversation.command import ACTION_BYTES, AnyCommand, Command, Effect, key_of
from bot.conversation.slash import SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.messages import Button
from bot.wording import shorten

LABEL_CHARS = 40


class Yes(Command):
    """Agreement, with no question open."""

    effect = Effect.TALKS

    def run(self, turn: Turn) -> None:
        turn.say("All right. I had no question open for you, so nothing has changed.")


class No(Command):
    """Leave things as they are."""

    role = Role.STRANGER
    effect = Effect.TALKS

    def run(self, turn: Turn) -> None:
        turn.say("All right, nothing has changed.")


class Pick(Command):
    """A button whose commands wait with the presser's own open question."""

    role = Role.STRANGER
    effect = Effect.TALKS  # what it picks may do more

    key: str

    def run(self, turn: Turn) -> None:
        commands = turn.question.picked(self.key) if turn.question else ()
        if not commands:
            raise Refusal("That question was not for you, or is no longer open. Tell me again what you want.")
        for command in commands:
            turn.run(command)


@slash("pick")
def _pick(line: SlashArguments) -> Command:
    return Pick(key=line.text)


class AnswerOption(BaseModel):
    model_config = ConfigDict(frozen=True)

    label: str
    commands: tuple[AnyCommand, ...]

    def button(self) -> Button:
        first, *others = self.commands
        is_short = not (others or first.internal) and len(first.as_action()) <= ACTION_BYTES
        return (first if is_short else Pick(key=key_of(self.commands))).button(shorten(self.label, LABEL_CHARS))


def choice(label: str, *commands: Command) -> AnswerOption:
    return AnswerOption(label=label, commands=commands)
