"""The function behind each intent."""

from collections.abc import Callable

from bot.conversation.commands import abilities, help, profile
from bot.conversation.commands.admin import access, agents, allow_list, budget, erasure, secrets, site_access, tokens
from bot.conversation.commands.flows import saved
from bot.conversation.commands.plans import changes, creation, mail_edits
from bot.conversation.commands.results import deletion, publications, reasons, saved_views, sources, views
from bot.conversation.commands.schedules import management
from bot.conversation.commands.tasks import briefs, cards, columns, control, research, status, watches
from bot.conversation.commands.uploads import imports
from bot.conversation.intents import UNKNOWN, Intent
from bot.conversation.turn import Turn

COMMAND_HANDLERS: dict[str, Callable[[Turn, Intent], None]] = {
    "find": briefs.find,
    "criteria": briefs.criteria,
    "pause": control.pause,
    "continue": control.resume,
    "cancel": control.cancel,
    "status": status.status,
    "tasks": status.tasks,
    "export": status.export,
    "cards": cards.cards,
    "view": views.view,
    "views": saved_views.views,
    "publish": publications.publish,
    "why": reasons.why,
    "sources": sources.registry,
    "prune": deletion.prune,
    "remind": creation.remind,
    "plan": creation.plan,
    "plans": creation.plans,
    "unplan": changes.unplan,
    "move": changes.move,
    "reword": mail_edits.reword,
    "decide": creation.decision,
    "schedules": management.manage,
    "flows": saved.flows,
    "draft": saved.draft,
    "runs": saved.run_details,
    "allow": allow_list.allow,
    "myzone": profile.my_zone,
    "mail": profile.mail,
    "capabilities": abilities.show_capabilities,
    "watch": watches.watch,
    "columns": columns.columns,
    "upload": imports.upload,
    "research": research.research,
    "forgetme": erasure.forget_me,
    "token": tokens.token,
    "cost": budget.cost,
    "credits": budget.credits,
    "access": site_access.access,
    "whoami": access.whoami,
    "pair": access.pair,
    "link": access.link,
    "enable": access.enable,
    "disable": access.disable,
    "admins": access.admins,
    "visitors": access.visitors,
    "agent": agents.agent,
    "timezone": agents.timezone,
    "instructions": agents.instructions,
    "problems": agents.problems,
    "secret": secrets.secret,
    "help": help.show_help,
    "hello": help.hello,
    "thanks": help.thanks,
    "yes": help.unasked,
    "no": help.unasked,
    UNKNOWN: help.unknown,
}
