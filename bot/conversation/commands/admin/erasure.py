"""Deletes all that is kept about a person, once they or an admin have confirmed it."""

import re
from collections.abc import Collection

from bot.agents.roles import TERMINAL_USER, Role, accounts_of
from bot.conversation.command import Command, Effect
from bot.conversation.options import No
from bot.conversation.pending import confirm
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.flows.execution import runs
from bot.flows.graph import STANDING, RunStatus
from bot.language.brief import Brief
from bot.tasks import lifecycle
from bot.wording import counted
from storage.tables import Run, SavedFlow, Schedule, Task

_USER = re.compile(r"(?:slack|telegram|discord|console|http):\S{1,64}")
_USAGE = "Send /forgetme to have your own data deleted. An admin can add a mention of someone, or their /whoami id."


class ForgetUser(Command):
    """Delete all that is kept about the speaker, once they have confirmed it. An admin may name someone else."""

    role = Role.STRANGER

    user: str = ""

    def run(self, turn: Turn) -> None:
        user = self.user or turn.origin.user
        if not _USER.fullmatch(user):
            raise Refusal(_USAGE)
        users, is_own = _accounts(turn, user), user in turn.person.accounts
        if not (is_own or turn.store.upkeep.knows(user)):
            raise Refusal(f"I keep nothing about {user}. Check the id; they get it with /whoami.")
        turn.ask(
            confirm(EraseUser(user=user), "Yes, delete it all", "No, keep it"),
            f"Delete all that I keep about {'you' if is_own else 'this person'} ({', '.join(sorted(users))})? "
            f"That is {_work(turn, users)}, the cards that nobody else's task has, and all messages and settings, "
            "with every agent. It can't be undone, so export what is still needed first. Say yes or no.",
        )


class EraseUser(Command):
    """Anyone in a chat can press a button, so this comes only from the presser's own question."""

    role = Role.STRANGER
    internal = True

    user: str

    def run(self, turn: Turn) -> None:
        _erase(turn, self.user)


class DescribeData(Command):
    """Say what is kept about the speaker."""

    role = Role.STRANGER
    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        turn.say(
            f"I keep your id and settings, {_work(turn, turn.person.accounts)}, and their cards. I keep what members "
            f"write where I can see it for {counted(turn.settings.history_days, 'day')}, and my own messages for "
            f"{counted(turn.settings.keep_days, 'day')}. The operator can read all that.",
            buttons=(ForgetUser().button("Delete my data"),),
        )


@slash("forgetme forget", HelpTopic.YOU, "Delete all that I keep about you; an admin may name a user", "user")
def _forgetme(line: SlashArguments) -> Command:
    match line.words:
        case [] | ["me" | "yes" | "please" | "confirm" | "all"] | ["yes", _, *_]:
            return ForgetUser()
        case ["about"]:
            return DescribeData()
        case ["no"]:
            return No()
    return ForgetUser(user=line.text)


def _work(turn: Turn, users: Collection[str]) -> str:
    upkeep = turn.store.upkeep
    counts = {
        "task": len(upkeep.work_of(users, Task)),
        "active plan": sum(run.status == RunStatus.ACTIVE for run in upkeep.work_of(users, Run)),
        "schedule": sum(each.status in STANDING for each in upkeep.work_of(users, Schedule)),
        "flow": len(upkeep.work_of(users, SavedFlow)),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count) or "no work"


def _erase(turn: Turn, user: str) -> None:
    users, store = _accounts(turn, user), turn.store
    names = _end_work(turn, users)
    empty_brief = Brief(subject="deleted").model_dump(mode="json")
    store.upkeep.erase(users, store.now, works=names, empty_brief=empty_brief)
    whose = "Your" if user in turn.person.accounts else "Their"
    turn.say(
        f"{whose} data is deleted. My last traces of it, such as my copy of this message, go within two hours. "
        "What was posted in chats stays there, and the operator's backups are not changed."
    )


def _end_work(turn: Turn, users: Collection[str]) -> set[str]:
    """Returns what messages call each piece of that work."""
    store = turn.store
    names = {f"schedule {schedule.id}" for schedule in store.upkeep.work_of(users, Schedule)}
    for run in store.upkeep.work_of(users, Run):
        if run.status == RunStatus.ACTIVE:
            runs.end(store, turn.settings, run, RunStatus.CANCELLED)
        names |= {f"plan {run.id}", f"run {run.id}"}
    for task in store.upkeep.work_of(users, Task):
        lifecycle.cancel(store, task)  # a finished one too, or someone's watch would reopen it
        names.add(f"task {task.id}")
    return names


def _accounts(turn: Turn, user: str) -> frozenset[str]:
    """Those that would be erased. Checked for the question, and again for the answer."""
    if user not in turn.person.accounts and turn.person.role is not Role.ADMIN:
        raise Refusal("Only an admin can have someone else's data deleted. For your own, send /forgetme alone.")
    users, admins = accounts_of(turn.store, user), set(turn.store.people.admins())
    if admins and admins <= users and not turn.settings.owners and turn.origin.user != TERMINAL_USER:
        raise Refusal("You are the last admin. Add another one first, with /admins add USER.")
    return users
