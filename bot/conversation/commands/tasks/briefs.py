"""Setting a task."""

from bot.agents.roles import Role
from bot.conversation.command import Command
from bot.conversation.commands.admin.budget import ALLOW, consent_wanted
from bot.conversation.commands.help import REQUEST_EXAMPLE
from bot.conversation.commands.tasks.control import Cancel, slots_refusal
from bot.conversation.options import choice
from bot.conversation.pending import Fill
from bot.conversation.situation import WorkType
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.language.brief import Brief
from bot.language.plans.changes import is_a_time
from bot.language.requests.description import describe
from bot.language.requests.lead_ins import bare_request, plain_request
from bot.language.requests.parser import (
    NoSubject,
    is_within_grammar,
    narrowed_request,
    needs_place,
    read_request,
    with_place,
)
from bot.language.requests.reader import read_fully
from bot.language.talk import Talk
from bot.messages import Button, Span, bold, verbatim
from bot.tasks import lifecycle
from bot.tasks.state import Recipe
from storage.tables import Task

_LONGEST_FOREIGN = 2  # words of a subject, in a message whose other words are unknown too


class Find(Command):
    """Start a search that ends in a spreadsheet."""

    title = "Start a search"
    text_field = "request"

    request: str = ""

    def run(self, turn: Turn) -> None:
        try:
            brief = read_request(self.request, turn.lexicon, turn.local_now.date())
        except NoSubject:
            question = Fill(command=FindSubject(request=self.request), takes_request=True)
            turn.ask(question, "What should I look for, and where? For example: land plots in Madrid.")
            return
        if needs_place(brief, turn.lexicon):
            placed = FindAtPlace(request=self.request)
            question = Fill(command=placed, choices=(choice("Anywhere", placed.but(answer="anywhere")),))
            turn.ask(question, f"Where should I look for {brief.subject}? Name a place.")
        else:
            start(turn, self.request, brief)


class FindSubject(Command):
    """The answer to "What?". It starts even with no place, since a task gets one question at most."""

    internal = True
    text_field = "answer"

    request: str
    answer: str = ""

    def run(self, turn: Turn) -> None:
        request, answer = self.request, self.answer
        try:
            brief = read_request(answer, turn.lexicon, turn.local_now.date())
        except NoSubject:
            raise Refusal(f"I still can't tell what to look for. Try a sentence like: {REQUEST_EXAMPLE}") from None
        try:
            brief = (
                read_request(f"{answer.rstrip('. ')}. {request}", turn.lexicon, turn.local_now.date())
                if request
                else brief
            )
        except NoSubject:
            request = ""
        start(turn, f"{request} {answer}".strip(), brief)


class FindAtPlace(Command):
    """The answer to "Where?"."""

    internal = True
    text_field = "answer"

    request: str
    answer: str = ""

    def run(self, turn: Turn) -> None:
        brief = with_place(read_request(self.request, turn.lexicon, turn.local_now.date()), self.answer, turn.lexicon)
        start(turn, f"{self.request} ({self.answer})", brief)


@slash("find", HelpTopic.TASKS, "Start a search that ends in a spreadsheet", "request")
def _find(line: SlashArguments) -> Command:
    return Find(request=line.text)


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """In a thread, people also tell each other what they want, so there only an order counts."""
    lexicon, text = turn.lexicon, bare_request(said.text, turn.lexicon)
    said = said.part(text) if text != said.text else said
    is_ordered = said.orders_search or (said.addressed and said.is_request)
    is_garbled = is_ordered and _is_garbled(said, text)
    if said.addressed and (is_garbled or not is_ordered) and (plain := _plainly(said, text)):
        return reading(Find(request=plain), is_loose=True)
    if said.addressed and not is_ordered and _asks_which(said):
        return reading(Find(request=text), is_loose=True)
    if not is_ordered or (is_garbled and not said.orders_search):
        return None
    if not said.orders_search and said.situation.of(WorkType.TASK) and _is_vague(said):
        return None
    # "What do the plots in Getafe cost?" may be about the results in hand.
    topics = stems(" ".join(item.name for item in said.situation.of(WorkType.TASK))) - {"in", "for", "on"}
    may_be_question = "?" in said.text and not said.orders_search and not topics.isdisjoint(stems(said.text))
    return reading(Find(request=text), is_loose=may_be_question or not is_within_grammar(text, lexicon))


def _plainly(said: Utterance, text: str) -> str | None:
    """Without an order to search, only a thing with a place or a limit makes a request."""
    lexicon = said.situation.lexicon
    plain = plain_request(text, lexicon) if said.task is None and not said.is_denial else None
    read = read_fully(plain, lexicon) if plain and narrowed_request(plain, lexicon) else None
    if not plain or read is None or _is_garbled(said.part(plain), plain):
        return None
    of_tasks = stems(" ".join(item.name for item in said.situation.of(WorkType.TASK)))
    is_thing = read.subject.is_known or read.brief.subject.endswith("s") or said.talk.has("wish", "seek")
    return plain if is_thing and not stems(read.subject.words) <= of_tasks else None


def _asks_which(said: Utterance) -> bool:
    """With no results that it could be about, "what grants are open for hedge planting" asks for a list."""
    read = None if said.situation.of(WorkType.TASK) else read_fully(said.text, said.situation.lexicon)
    is_of_things = read is not None and read.subject.is_known and read.subject.words.endswith("s")
    is_of_the_bot = said.talk.has("self", "recurring", "remind") or said.talk.request.has("about_the_bot")
    return bool(read and is_of_things and "question" in read.opening.cues and not is_of_the_bot)


def _is_garbled(said: Utterance, text: str) -> bool:
    """Whether the grammar took for a subject what names no thing: a verb, a measure, a day, or a foreign sentence."""
    lexicon = said.situation.lexicon
    read = read_fully(text, lexicon)
    if read is None or read.brief.sources:
        return False
    subject, talk = Talk(read.subject.words, lexicon), said.talk
    words = subject.telling(
        None, "rows", "file", "measure", "budget", "cap", "floor", "limit", "wish", "seek", "rent", "buy"
    )
    words = [n for n in words if not subject.request.at(n, "least", "most")]
    if not words or is_a_time(read.subject.words, "", said.situation.now, lexicon):
        return not read.subject.is_known
    if not (read.opening.asks or said.orders_search) and _is_a_sentence(said, subject):
        return True
    if read.subject.is_known or said.orders_search:
        return False
    is_one_fact = said.is_question and not any(map(subject.request.is_plural, words))
    is_foreign = not (read.opening.asks or talk.is_familiar()) and len(subject.request) > _LONGEST_FOREIGN
    is_placed = bool(read.brief.place) or narrowed_request(text, lexicon) is not None
    is_no_list = not (is_placed or any(map(subject.request.is_plural, words)) or "output_of" in read.opening.cues)
    return (
        is_one_fact
        or is_foreign
        or (is_no_list and not read.opening.cues & {"search"})
        or (talk.has("story") and said.is_remark and not talk.has("wish", "seek"))
    )


def _is_a_sentence(said: Utterance, subject: Talk) -> bool:
    """With no word that asks, only a bare name of things is a request, and "the neighbour sold his" is none."""
    talk = said.talk
    has_verb = subject.has("state") or (
        subject.has("story", "limit", "people") and not subject.request.is_plural(subject.whole.end - 1)
    )
    return has_verb or (said.is_remark and talk.has("story") and not talk.has("wish", "seek"))


def _is_vague(said: Utterance) -> bool:
    """With a task in hand, a limit beside a word that names no known thing is more likely about that task."""
    read = read_fully(said.text, said.situation.lexicon)
    if read is None:
        return True
    if said.talk.request.at(said.talk.request.skip_lead("courtesy", "and"), "only", "lacking", "except"):
        return not read.opening.asks
    if not (read.opening.asks or read.subject.is_known) and said.talk.request.has("about_the_bot"):
        return True
    brief = read.brief
    words = Talk(brief.subject, said.situation.lexicon).request
    is_many = any(map(words.is_plural, range(len(words))))
    is_asked_for = said.has("wishing") or (read.opening.asks and is_many and not (brief.criteria or brief.count))
    is_named = " " in brief.subject and (is_many or (read.opening.asks and bool(brief.criteria)))
    return not (is_asked_for or read.subject.is_known or brief.place or brief.sources or is_named)


def new_task(turn: Turn, request: str, brief: Brief, recipe: Recipe = Recipe.LIST, *, can_undo: bool = True) -> Task:
    try:
        task = lifecycle.start(
            turn.store,
            turn.settings,
            turn.lexicon,
            agent_id=turn.agent.id,
            author=turn.origin.user,
            address=turn.origin.address,
            request=request,
            brief=brief,
            may_sign_in=turn.person.role >= Role.MEMBER,
            recipe=recipe,
        )
    except lifecycle.NoSlot as refused:
        raise Refusal(f"I can't start that now. {slots_refusal(turn, refused)}") from None
    task.has_own_words = True
    if can_undo:
        turn.undoable(f"the start of task {task.id}", Cancel(task=task.id))
    return task


def start(turn: Turn, request: str, brief: Brief) -> Task:
    task = new_task(turn, request, brief)
    buttons = [Button("Change criteria", f"/form criteria {task.id}"), Cancel(task=task.id).button("Cancel")]
    ending = "\nI'll post the spreadsheet here when I'm done."
    if consent := consent_wanted(turn):
        buttons.append(ALLOW)
        ending += f" {consent}"
    turn.say("Got it. ", bold(f"Task {task.id}"), " has started.", *lines_of(brief), ending, buttons=tuple(buttons))
    return task


def start_like(turn: Turn, other: Task, change: str, brief: Brief) -> None:
    """With another task's brief, changed."""
    task = start(turn, f"{other.request} ({change})", brief.model_copy(update={"advice": None}))
    task.has_own_words = other.has_own_words and turn.person.owns(other)


def lines_of(brief: Brief) -> list[str | Span]:
    return [verbatim(f"\n{label}: {text}") for label, text in describe(brief)]
