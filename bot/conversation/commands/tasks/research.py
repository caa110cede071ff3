"""Setting a research task."""

from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.plans import creation
from bot.conversation.commands.tasks.briefs import new_task
from bot.conversation.intents import Intent
from bot.conversation.turn import Asked, Refusal, Turn
from bot.language.brief import Brief
from bot.language.plans.research import read_argument
from bot.language.plans.words import words_of
from bot.language.prose import wordstock
from bot.language.questions import NoQuestion, read_question, split_question
from bot.messages import Button, bold
from bot.model.client import may_use_model
from bot.tasks.state import Recipe


def research(turn: Turn, intent: Intent) -> None:
    question = intent.argument.strip()
    if not question:
        turn.ask(Asked.REST, "/research", "What should I research? For example: how heat pumps cope with cold winters.")
        return
    if intent.explicit:  # else the sentence has been read already
        question, when = read_argument(question, turn.local_now, words_of(turn.lexicon))
        if when:
            creation.plan(turn, Intent("plan", argument=f"{when}, research {question}"))
            return
    try:
        _start(turn, question, read_question(question, turn.lexicon))
    except NoQuestion as fault:
        raise Refusal(str(fault)) from None


def _start(turn: Turn, request: str, brief: Brief) -> None:
    settings, task = turn.settings, new_task(turn, request, brief, Recipe.RESEARCH)
    lines = [f"Researching: {brief.subject}"]
    if brief.sources:
        lines.append(f"{'Only on' if brief.only_sources else 'Also reading'}: {', '.join(brief.sources)}")
    ending = f"I'll read up to {settings.research_pages:,} pages, and post a document with numbered sources here."
    if may_use_model(settings, turn.agent):
        lines.append(ending)
    else:
        most = min(settings.research_branches, settings.research_pages)
        angles = split_question(brief.subject, wordstock(turn.lexicon, brief.language), most)
        lines.append(f"Branches: {'; '.join(angle.title for angle in angles)}")
        lines.append(f"{ending} With no model, it will be a digest of the most relevant passages.")
    buttons = [Button("Change focus", f"/criteria {task.id}"), Button("Cancel", f"/cancel {task.id}")]
    if consent := consent_wanted(turn):
        buttons.append(ALLOW)
        lines.append(consent)
    turn.say("Got it. ", bold(f"Task {task.id}"), " has started.\n", "\n".join(lines), buttons=tuple(buttons))
