"""Greetings, thanks, and questions about the bot and its words."""

from typing import Literal

from bot.conversation.command import Command, Effect
from bot.conversation.commands.help import REQUEST_EXAMPLE, Help
from bot.conversation.commands.results.counts import ExplainCount
from bot.conversation.commands.tasks.revisions import ReviseByForm
from bot.conversation.turn import Turn
from bot.model.client import may_use_model
from bot.model.pricing import costs_money
from bot.tasks.kinds import task_kind
from bot.tasks.state import Status

_REPLIES = {
    "greeting": f"Hello. Tell me what to look for, and I'll send a spreadsheet. For example: {REQUEST_EXAMPLE}",
    "health": "Fine, thank you. Tell me what to look for, and I'll get to work.",
    "offtopic": "I can't help with that. I find lists of things, research questions, and keep reminders.",
    "picture": "I can't do that: I draw no charts or maps. The spreadsheet has every value in a column of its own, "
    'ready to chart. Say "send the spreadsheet" for it.',
    "leeway": "Yes. At any time you can pause a search, change its criteria or cancel it, and its results are kept.",
    "thanks": "You're welcome.",
    "noted": "All right.",
    "patience": "I'll post here as soon as I have something for you.",
    "farewell": "Goodbye. What you have set goes on, and I'll post here.",
    "identity": "I'm Spadework, a bot. I search the web for lists of anything and send you a spreadsheet. I also "
    "research questions, and keep reminders and schedules.",
    "reach": "Yes, I can search the web for anything that sites list or describe, for as long as it takes. I build a "
    "database of what I find, with each value's page, which you can query here or get as a spreadsheet.\n"
    f"Tell me what to find, where, and which columns you need. For example: {REQUEST_EXAMPLE}",
}
_MEANINGS = {
    "status": "Each row is tested against your criteria. “Matches” means that its page bore out every one. “Doesn't "
    "match” means that it fails one. “Unsure” means that the page doesn't say. “Gone” means that it is no longer "
    'listed. Say "why 2" for the reasons of one row.',
    "source": "“Checked” means that I read a site to its end, and “not checked” that I have yet to. “Forbidden” means "
    "that its robots.txt tells bots to keep out. “Login needed” means that it asks for a sign-in, and “unreadable” "
    "that it is down, blocks me or has nothing usable.",
    "pass": "A task is one long search, and a pass is up to five minutes of work on it. A card is one thing that I "
    "found, and the notebook holds all cards.",
}


class SmallTalk(Command):
    """Answer a greeting, thanks, a complaint, or a question about the bot itself. noted: a remark that asks for
    nothing. offtopic: a request for something that the bot does not do."""

    effect = Effect.TALKS

    topic: Literal[
        "greeting", "health", "thanks", "noted", "patience", "farewell", "complaint", "identity", "price", "reach",
        "languages", "offtopic", "picture", "leeway",
    ]  # fmt: skip

    def run(self, turn: Turn) -> None:
        match self.topic:
            case "complaint":
                _apologise(turn)
            case "price":
                turn.say(_price(turn))
            case "languages":
                turn.say(_languages(turn))
            case "greeting" | "identity" | "reach":
                turn.say(_REPLIES[self.topic], buttons=(Help().button("Help"),))
            case topic:
                turn.say(_REPLIES[topic])


class Glossary(Command):
    """Say what the statuses of rows or of sites mean, or what a pass, a card and the notebook are."""

    effect = Effect.SHOWS
    title = "Explain the statuses"

    term: Literal["status", "source", "pass"]

    def run(self, turn: Turn) -> None:
        turn.say(_MEANINGS[self.term])


def _apologise(turn: Turn) -> None:
    lists = [task for task in turn.own_tasks() if task_kind(task).has_rows and task.status != Status.CANCELLED]
    if not lists:
        turn.say(
            "I'm sorry. Tell me what you are after in other words, and I'll try again.", buttons=(Help().button(),)
        )
        return
    task = lists[-1].id
    turn.say(
        "I'm sorry. Tell me what is off, such as the place or a limit, and I'll mend the search. \"Undo\" takes back "
        "my last change.",
        buttons=(ReviseByForm(task=task).button("Change criteria"), ExplainCount(task=task).button()),
    )


def _price(turn: Turn) -> str:
    if costs_money(turn.settings):
        return "I charge nothing. The services that I use here bill whoever runs me, within caps; /cost shows how much."
    return "Yes. I charge nothing, and use no paid service here."


def _languages(turn: Turn) -> str:
    if may_use_model(turn.settings, turn.agent):
        return "Write to me in any language. I answer in English."
    return "I understand English best, and simple Spanish and German. I answer in English."
