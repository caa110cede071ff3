"""/form, which buttons send to open a form."""

from bot.conversation.command import Command
from bot.conversation.commands.admin.secrets import EnterSecret
from bot.conversation.commands.flows.guide import NameDraft
from bot.conversation.commands.tasks.revisions import ReviseByForm
from bot.conversation.slash import NO_SUCH_COMMAND, SlashArguments, slash
from bot.conversation.turn import Refusal


@slash("form")
def _form(line: SlashArguments) -> Command:
    match line.text.split():
        case ["secret", name]:
            return EnterSecret(name=name)
        case ["criteria", number] if number.isdecimal() and len(number) < 10:
            return ReviseByForm(task=int(number))
        case ["draft", "name"]:
            return NameDraft()
    raise Refusal(NO_SUCH_COMMAND)
