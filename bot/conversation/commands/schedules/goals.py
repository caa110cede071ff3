"""What a schedule is to do, from the words of a request or of a change."""

import re
from collections.abc import Sequence

from bot.conversation.commands.plans.management import described
from bot.conversation.commands.plans.steps import Composer
from bot.conversation.turn import Refusal, Turn
from bot.flows.goals import Goal, reported
from bot.flows.graph import Step
from bot.language.lexicon import fold
from bot.language.plans import Act, Clause, read_plan
from bot.language.plans.acts import act_of
from bot.language.plans.briefings import BriefingScope, coverage_of
from bot.language.plans.changes import retimed
from bot.language.plans.research import read_order
from bot.language.plans.words import search, unquoted, whole, words_of
from bot.language.requests.parser import needs_place, read_request
from bot.language.research.questions import read_question, widened
from bot.language.times import Recurrence
from bot.tasks.kinds import task_kind
from bot.wording import shorten

WATCH_DELIVERABLE = "a message with the new, changed and gone rows, and none if nothing has changed"
_TITLE_CHARS = 80
_MOST_SOURCES = 20
_COMPETITOR_BRIEF = "competitor brief"
_DELIVERABLES = {
    Act.NOTIFY: "a message",
    Act.EMAIL: "an e-mail, which I show you for approval each time",
    Act.EXPORT: "the task's file",
    Act.PROGRESS: "a message with the task's numbers",
}


def goal_for(turn: Turn, clause: Clause) -> Goal:
    composer = Composer(turn)
    if clause.act in (Act.DIGEST, Act.RESEARCH):
        return _of_news(turn, clause)
    if clause.act is Act.SEARCH:
        repeated = None if clause.text else composer.task(clause, manage=False)
        if repeated and not task_kind(repeated).has_rows:
            return _research(turn, repeated.request)
        request = composer.request(repeated.request if repeated else clause.text)
        return search_goal(turn, request, only_news=clause.only_news)
    actions = enumerate(composer.actions(clause), 1)
    steps = [Step(id=str(number), kind=kind, settings=settings) for number, (kind, settings) in actions]
    return Goal(
        title=shorten(steps[-1].settings.get("text") or described(turn, steps[-1]), _TITLE_CHARS),
        deliverable=_DELIVERABLES.get(clause.act, "a message"),
        steps=reported(*steps, quiet=clause.act is Act.NOTIFY),
    )


def search_goal(turn: Turn, request: str, *, only_news: bool) -> Goal:
    """With `only_news`, it is searched for once, and then watched."""
    brief = read_request(request, turn.lexicon)
    title = shorten(f"{brief.subject} in {brief.place}" if brief.place else brief.subject, _TITLE_CHARS)
    goal = Goal(title=title, deliverable="a summary and a spreadsheet")
    if needs_place(brief, turn.lexicon):
        goal = goal.model_copy(update={"choice": "place"})
    if only_news:
        deliverable = f"a spreadsheet at the start; then each time {WATCH_DELIVERABLE}"
        return goal.model_copy(update={"title": f"watch {title}", "deliverable": deliverable, "first_search": request})
    return goal.model_copy(update={"steps": reported(Step(id="1", kind="task", settings={"request": request}))})


def watch_steps(task: int) -> tuple[Step, ...]:
    return reported(Step(id="1", kind="watch", settings={"task": task}), quiet=True)


def revised(
    turn: Turn, goal: Goal, recurrence: Recurrence, text: str, *, may_list_names: bool
) -> tuple[Goal, Recurrence] | None:
    """None if the words change nothing. Raises `Query`."""
    now, words = turn.local_now, words_of(turn.lexicon)
    if named := whole(rf"{words('rename')}\s+(.+)", text):
        return goal.model_copy(update={"title": shorten(unquoted(named[1]), _TITLE_CHARS)}), recurrence
    clauses = read_plan(text, now, turn.lexicon)
    timing, rest = retimed(recurrence, text, now, turn.lexicon)
    if clauses and clauses[0].recurrence:
        new = goal_for(turn, clauses[0])
        keeps_sources = new.choice in ("sites", "competitors") and (goal.sites or goal.companies)
        return _digest(new.title, goal.sites, goal.companies) if keeps_sources else new, clauses[0].recurrence
    if (clause := act_of(rest, words)) and clause.act in (*_DELIVERABLES, Act.DIGEST) and not clause.is_loose:
        return goal_for(turn, clause), timing or recurrence
    changed = (
        _with_sources(turn, goal, rest, may_list_names=may_list_names and not timing)
        or _with_question(turn, goal, rest)
        or (_with_place(turn, goal, rest) if not timing else None)
    )
    return (changed or goal, timing or recurrence) if changed or timing else None


def _of_news(turn: Turn, clause: Clause) -> Goal:
    """A brief on competitors reads their own sites. One on any other subject is research."""
    covered = coverage_of(clause.text, words_of(turn.lexicon))
    if covered.is_of_competitors and (clause.act is Act.DIGEST or _is_only_of_competitors(turn, clause.text, covered)):
        title = f"{_COMPETITOR_BRIEF} on {', '.join(covered.names)}" if covered.names else _COMPETITOR_BRIEF
        goal = _digest(title, covered.sites, covered.names)
        return goal if covered else goal.model_copy(update={"choice": "competitors"})
    if clause.act is Act.RESEARCH or (clause.is_brief and clause.text and not covered.sites):
        return _research(turn, Composer(turn).question(clause.text))
    return _digest(f"digest of {clause.text}" if clause.text else "digest", covered.sites, covered.names)


def _is_only_of_competitors(turn: Turn, question: str, covered: BriefingScope) -> bool:
    """Unlike "how small firms beat their competitors"."""
    return bool(covered) or not search(rf"^{words_of(turn.lexicon)('question', 'asks')}", question)


def _digest(title: str, sites: Sequence[str], companies: Sequence[str]) -> Goal:
    if len(sites) + len(companies) > _MOST_SOURCES:
        raise Refusal(f"A digest reads up to {_MOST_SOURCES} sites. Make it two schedules.")
    sources = [("company_news", {"company": name}) for name in companies] + [("news", {"url": url}) for url in sites]
    steps = (Step(id=str(number), kind=kind, settings=settings) for number, (kind, settings) in enumerate(sources, 1))
    return Goal(
        title=shorten(title, _TITLE_CHARS),
        deliverable="one message with each one's new posts: their dates, first sentences and links",
        steps=reported(*steps),
        choice="" if sources else "sites",
    )


def _research(turn: Turn, question: str) -> Goal:
    return Goal(
        title=shorten(f"brief on {read_question(question, turn.lexicon).subject}", _TITLE_CHARS),
        deliverable="a cited document, as DOCX and Markdown, of what the earlier briefs did not have",
        steps=reported(Step(id="1", kind="research", settings={"question": question})),
    )


def _with_sources(turn: Turn, goal: Goal, text: str, *, may_list_names: bool) -> Goal | None:
    words, is_open = words_of(turn.lexicon), goal.choice in ("sites", "competitors")
    if not (goal.sites or goal.companies or is_open):
        return None
    adds, drops = search(words("also"), text), search(words("drop"), text)
    topic = whole(rf"(?:{words('about', 'topic')}|on):?\s+(.+)", text) if goal.choice == "sites" else None
    if topic and not coverage_of(text, words).sites:
        return _research(turn, Composer(turn).question(topic[1]))
    is_list = may_list_names and bool(is_open or adds or drops)
    said = coverage_of(text, words, is_answer=is_list)
    if not (said.sites or (said.names and is_list)):
        return None
    sites = [each for each in goal.sites if each not in said.sites]
    companies = [each for each in goal.companies if fold(each) not in map(fold, said.names)]
    if not drops:
        sites, companies = (sites, companies) if adds else ([], [])
        sites, companies = [*sites, *said.sites], [*companies, *said.names]
    elif (sites, companies) == (goal.sites, goal.companies):
        return None
    title = _COMPETITOR_BRIEF if goal.title.startswith(_COMPETITOR_BRIEF) else goal.title
    return _digest(title, sites, companies)


def _with_question(turn: Turn, goal: Goal, text: str) -> Goal | None:
    words = words_of(turn.lexicon)
    for question in (step.settings["question"] for step in goal.steps if step.kind == "research"):
        if order := read_order(re.sub(rf"(?i),?\s{words('correction')}\W*$", "", text), turn.local_now, words):
            return _research(turn, Composer(turn).question(order.question))
        if whole(rf"{words('also')}\s.+", text):
            return _research(turn, Composer(turn).question(widened(question, text, turn.lexicon)))
    return None


def _with_place(turn: Turn, goal: Goal, text: str) -> Goal | None:
    if goal.choice != "place" or not text:
        return None
    request = (goal.first_search or goal.steps[0].settings["request"]).rstrip(". ")
    return search_goal(turn, f"{request}, in {text.removeprefix('in ')}", only_news=bool(goal.first_search))
