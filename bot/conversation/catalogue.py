"""Loads every feature, so that its commands are known. Each platform's menu is made from this."""

import importlib
import pkgutil

from bot.conversation import commands
from bot.conversation.command import FORM_MARK
from bot.conversation.slash import menu

for _module in pkgutil.walk_packages(commands.__path__, f"{commands.__name__}."):
    importlib.import_module(_module.name)

FORM_ACTION = ("/form ", FORM_MARK)  # a press whose action starts so may be answered with a form
COMMANDS = tuple(menu())
BY_NAME = {command.name: command for command in COMMANDS}
