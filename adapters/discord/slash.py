"""The engine's commands as slash commands, and back."""

from typing import Any

from discord import AppCommandOptionType, app_commands

from bot.conversation.catalogue import COMMANDS
from bot.conversation.slash import SlashCommand

TASK_OPTION = "task"
MAX_CHOICES = 25
MAX_CHOICE_NAME = 100

_IN_SERVERS_AND_DIRECT_MESSAGES = [0, 1]
_INSTALLED_IN_A_SERVER = [0]  # installed on a user's account, the bot would be called where it can't post


def declarations() -> list[Any]:
    return [
        {
            "name": command.name,
            "description": command.summary,
            "type": 1,
            "options": _options(command),
            "contexts": _IN_SERVERS_AND_DIRECT_MESSAGES,
            "integration_types": _INSTALLED_IN_A_SERVER,
        }
        for command in COMMANDS
    ]


def command_line(data: dict[str, Any]) -> str:
    """A used command as it would be typed: "/criteria 3 under 90,000"."""
    options = sorted(data.get("options", ()), key=lambda option: option["name"] != TASK_OPTION)
    return " ".join([f"/{data['name']}", *(str(option["value"]) for option in options)])


def matching_tasks(data: dict[str, Any], tasks: list[tuple[int, str]]) -> list[app_commands.Choice[int]]:
    typed = next((str(option["value"]) for option in data.get("options", ()) if option.get("focused")), "")
    labels = ((number, f"{number}: {name}") for number, name in tasks)
    return [
        app_commands.Choice(name=label[:MAX_CHOICE_NAME], value=number)
        for number, label in labels
        if typed.strip().casefold() in label.casefold()
    ][:MAX_CHOICES]


def _options(command: SlashCommand) -> list[dict[str, Any]]:
    options: list[dict[str, Any]] = []
    if command.takes_task:
        options.append(
            {
                "name": TASK_OPTION,
                "description": "The task's number",
                "type": AppCommandOptionType.integer.value,
                "min_value": 1,
                "autocomplete": True,
            }
        )
    if command.argument:
        options.append(
            {"name": command.argument, "description": command.summary, "type": AppCommandOptionType.string.value}
        )
    return options
