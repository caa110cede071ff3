"""What a research task says when it has finished."""

from bot.language.lexicon import load_lexicon
from bot.messages import Reply, bold, reply, verbatim
from bot.settings import Settings
from bot.tasks.messages.reports import buttons_for, cost_line, name_of, results_line, tell
from bot.tasks.research.report import Report, report_on
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Task

_POINTS_SHOWN, _POINT_CHARS = 3, 280


def summary(store: Store, settings: Settings, task: Task) -> Reply:
    report = report_on(store, settings, load_lexicon(settings.home / "words"), task)
    lines = [f" is finished: {results_line(store, task)}."]
    if report.sections:
        lines += [*_first_points(report), _contents(report)]
    elif report.repeats:
        lines.append("There is nothing new since the last brief.")
    else:
        lines.append(f"{_why_nothing(store, task)} Try other words, or name a site to read.")
    return reply(bold(name_of(task)), verbatim("\n".join([*lines, cost_line(store, task)])), buttons=buttons_for(task))


def post_summary(store: Store, settings: Settings, task: Task) -> None:
    tell(store, task, summary(store, settings, task), with_file=store.research.count(task.id) > 0)


def _why_nothing(store: Store, task: Task) -> str:
    articles = store.research.articles(task.id)
    unread = [f"{each.url} ({each.reason})" for each in articles if not each.read_at]
    if not articles:
        return "The search found no pages."
    read = len(articles) - len(unread)
    told = [f"Nothing in the {counted(read, 'page')} that I read bears on it."] * bool(read)
    told += [f"I could not read {len(unread):,}, such as {'; '.join(unread[:_POINTS_SHOWN])}."] * bool(unread)
    return " ".join(told)


def _first_points(report: Report) -> list[str]:
    lines = []
    for section in report.sections[:_POINTS_SHOWN]:
        point = section.points[0]
        said = point.text or f"“{shorten(point.supports[0].quote, _POINT_CHARS)}”"
        lines.append(f"{section.title}: {said} {''.join(f'[{number}]' for number in report.marks(point))}")
    return lines


def _contents(report: Report) -> str:
    counts = (len(report.references), "source"), (len(report.disputes), "disagreement"), (len(report.gaps), "gap")
    sources, disputes, gaps = (counted(*each) for each in counts)
    return f"The document cites {sources}, and lists {disputes} and {gaps}. {report.method}"
