"""Setting a research task."""

from bot.conversation.command import Command
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.plans import creation
from bot.conversation.commands.tasks.briefs import Find, new_task
from bot.conversation.commands.tasks.control import Cancel
from bot.conversation.commands.tasks.revisions import Revise
from bot.conversation.pending import Fill
from bot.conversation.situation import Situation
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.keywords import are_all_known
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.language.brief import Brief
from bot.language.plans.research import is_shopping, read_argument, read_order
from bot.language.plans.words import words_of
from bot.language.requests.lead_ins import bare_request
from bot.language.research.prose import research_words
from bot.language.research.questions import NoQuestion, read_question, split_question
from bot.messages import bold
from bot.model.client import may_use_model
from bot.tasks.state import Recipe


class Research(Command):
    """Research a question on the web, and deliver a cited document."""

    title = "Research a question"
    text_field = "question"

    question: str = ""
    may_name_time: bool = False  # as after /research: "tonight at 2, how heat pumps work"

    def fits(self, situation: Situation) -> bool:
        return not (self.question and are_all_known(self.question, situation.lexicon))  # as "the results" is

    def run(self, turn: Turn) -> None:
        question = self.question.strip()
        if not question:
            asking = Fill(command=Research(may_name_time=True), takes_request=True)
            turn.ask(asking, "What should I research? For example: how heat pumps cope with cold winters.")
            return
        if self.may_name_time:
            question, when = read_argument(question, turn.local_now, words_of(turn.lexicon))
            if when:
                turn.run(creation.MakePlan(request=f"{when}, research {question}"))
                return
        try:
            _start(turn, question, read_question(question, turn.lexicon))
        except NoQuestion as fault:
            raise Refusal(str(fault)) from None


@slash("research", HelpTopic.TASKS, "Research a question in depth, and get a cited document", "question")
def _research(line: SlashArguments) -> Command:
    return Research(question=line.text, may_name_time=True)


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    command = ordered(said) if said.addressed else None
    return reading(command) if command else None


def ordered(said: Utterance) -> Command | None:
    lexicon = said.situation.lexicon
    if (order := read_order(said.text, said.situation.now, words_of(lexicon))) is None:
        return None
    return (
        Find(request=bare_request(order.question, lexicon))
        if is_shopping(order.question, lexicon)
        else Research(question=order.question)
    )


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
        angles = split_question(brief.subject, research_words(turn.lexicon, brief.language), most)
        lines.append(f"Branches: {'; '.join(angle.title for angle in angles)}")
        lines.append(f"{ending} With no model, it will be a digest of the most relevant passages.")
    buttons = [Revise(task=task.id).button("Change focus"), Cancel(task=task.id).button("Cancel")]
    if consent := consent_wanted(turn):
        buttons.append(ALLOW)
        lines.append(consent)
    turn.say("Got it. ", bold(f"Task {task.id}"), " has started.\n", "\n".join(lines), buttons=tuple(buttons))
