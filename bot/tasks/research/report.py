"""What a research document says, in no format. It is put together from stored cards whenever it is asked for."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from bot.clock import local_time
from bot.language.lexicon import Lexicon
from bot.language.research.prose import research_words
from bot.language.research.questions import topic_of
from bot.model.prompts.claims import CitedStatement, Support, Writing
from bot.settings import Settings
from bot.tasks.research.articles import DUE, READ
from bot.tasks.research.branches import queries_left
from bot.tasks.research.comparison import clashes, distinct
from bot.tasks.state import Status, brief_of
from bot.wording import counted
from storage.store import Store
from storage.tables import Task
from storage.tables.research import Article, Branch, Finding

_DIGEST_PASSAGES = 5  # of a section
_COMPARED_PASSAGES = 25  # of a section
_UNREAD_SHOWN = 20


@dataclass(frozen=True)
class Section:
    title: str
    points: list[CitedStatement]  # in a digest each has no text, and one quote
    is_digest: bool


@dataclass(frozen=True)
class ReportReference:
    number: int
    title: str
    url: str
    dates: str


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    method: str
    in_short: list[CitedStatement]
    sections: list[Section]
    disputes: list[tuple[CitedStatement, CitedStatement]]
    gaps: list[str]
    references: dict[int, ReportReference]  # by article, in the order of citation
    repeats: int  # the passages left out since an earlier brief had them

    def marks(self, point: CitedStatement) -> list[int]:
        return sorted({self.references[support.article_id].number for support in point.supports})


def report_on(store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> Report:
    return _Compiler(store, settings, lexicon, task).report()


class _Compiler:
    def __init__(self, store: Store, settings: Settings, lexicon: Lexicon, task: Task) -> None:
        self._task, self._brief, self._now = task, brief_of(task), store.now
        self._zone = store.agents.get(task.agent_id).timezone or settings.timezone
        self._stock = research_words(lexicon, self._brief.language)
        self._articles = {article.id: article for article in store.research.articles(task.id)}
        self._read = [article for article in self._articles.values() if article.read_at]
        self._repeats = sum(article.repeats for article in self._read)
        self._branches = store.research.branches(task.id)
        self._findings: dict[int, list[Finding]] = {branch.id: [] for branch in self._branches}
        for finding in store.research.findings(task.id):
            self._findings[finding.branch_id].append(finding)
        had_findings = any(source.items_read for source in store.sources.of_task(task.id))
        self._is_emptied = had_findings and not any(self._findings.values())
        self._writings = {branch.id: Writing.model_validate(branch.writing or {}) for branch in self._branches}

    def report(self) -> Report:
        sections, disputes = self._sections(), self._disputes()
        written = [section for section in sections if not section.is_digest]
        in_short = [section.points[0] for section in written] if len(written) > 1 else []
        points = [*in_short, *(each for section in sections for each in section.points)]
        points += [side for pair in disputes for side in pair]
        cited = dict.fromkeys(support.article_id for point in points for support in point.supports)
        references = {key: self._reference(number, self._articles[key]) for number, key in enumerate(cited, 1)}
        sites = len({article.site for article in self._read})
        byline = (
            f"{self._day(self._now)} · {counted(len(self._read), 'page')} read on {counted(sites, 'site')}, "
            f"{len(references):,} cited · Spadework, task {self._task.id}"
        )
        question, method = self._brief.subject, " ".join(self._method(sections))
        title = question[0].upper() + question[1:] if question.split()[0].islower() else question
        return Report(
            title, byline, method, in_short, sections, disputes, list(self._gaps()), references, self._repeats
        )

    def _sections(self) -> list[Section]:
        sections, shown = [], list[str]()
        for branch in self._branches:
            if statements := self._writings[branch.id].statements:
                sections.append(Section(branch.title, statements, is_digest=False))
            elif best := distinct(self._findings[branch.id], self._articles, self._stock, _DIGEST_PASSAGES, shown):
                shown += [finding.quote for finding in best]
                points = [_bare(Support(article_id=each.article_id, quote=each.quote)) for each in best]
                sections.append(Section(branch.title, points, is_digest=True))
        return sections

    def _disputes(self) -> list[tuple[CitedStatement, CitedStatement]]:
        """The model's, and those that rules find, also across branches."""
        disputes = [pair for writing in self._writings.values() for pair in writing.disputes]
        quoted = " ".join(support.quote for pair in disputes for side in pair for support in side.supports)
        compared = [each for findings in self._findings.values() for each in findings[:_COMPARED_PASSAGES]]
        topic = self._stock.terms(topic_of(self._brief.subject, self._stock))
        found = clashes(compared, self._articles, topic, self._stock)
        return disputes + [(_bare(a), _bare(b)) for a, b in found if a.quote not in quoted and b.quote not in quoted]

    def _method(self, sections: list[Section]) -> Iterator[str]:
        if self._task.status != Status.FINISHED:
            yield f"This research is unfinished: the task is {self._task.status}. {self._task.stop_reason}".strip()
        faults = [writing.fault for writing in self._writings.values() if writing.fault]
        if not sections:
            yield "There are no findings to show. The gaps below say why."
        elif all(section.is_digest for section in sections):
            why = f"The model failed ({faults[0]}), so this" if faults else "No model wrote this: it"
            yield f"{why} is a digest of the most relevant passages, in their own words. It draws no conclusions."
        else:
            yield (
                "A model wrote the claims. Code checked that each quote is on its page and that each claim's numbers "
                "are in its quotes; whether the quotes prove the claim is yours to judge."
            )
            if digests := [section.title for section in sections if section.is_digest]:
                yield f"Where it gave no usable claim, the section is a digest of passages: {'; '.join(digests)}."
        if self._repeats:
            yield f"It leaves out {counted(self._repeats, 'passage')} that earlier briefs found."

    def _gaps(self) -> Iterator[str]:
        if self._is_emptied:
            yield "The findings were deleted. Continue the task to have its pages read again."
            return
        if not self._branches:
            yield "The search has not begun."
        for branch in self._branches:
            if gap := self._gap_in(branch):
                yield f"{branch.title}: {gap}"
            yield from (f"{branch.title}, left open: {each}" for each in self._writings[branch.id].open_questions)
        quotes = [each.quote for findings in self._findings.values() for each in findings]
        if quotes and not self._repeats and all(each.language == self._stock.language for each in self._read):
            found = self._stock.terms(" ".join(quotes))
            words = self._stock.key_words(topic_of(self._brief.subject, self._stock))
            if absent := [word for word in words if word[:1].isupper() and not self._stock.terms(word) & found]:
                yield f"No passage mentions {' or '.join(f'“{word}”' for word in dict.fromkeys(absent))}."
        if dropped := sum(writing.dropped for writing in self._writings.values()):
            yield f"Left out: {counted(dropped, 'claim')} of the model's that the quotes did not bear out."
        yield from self._unread()

    def _gap_in(self, branch: Branch) -> str:
        sites = Counter(self._articles[each.article_id].site for each in self._findings[branch.id])
        if queries_left(self._task, branch):
            return "its search has not been done, so there may be more."
        if len(sites) == 1 and not self._brief.only_sources:
            return f"all that was found comes from one site, {next(iter(sites))}."
        if sites:
            return ""
        if not self._articles:
            return "the search found no pages."
        if not self._read:
            return "no page has been read."
        return f"nothing{' new' * bool(self._repeats)} on this in the {counted(len(self._read), 'page')} read."

    def _unread(self) -> Iterator[str]:
        unread = [each for each in self._articles.values() if not each.read_at]
        if due := sum(each.status == DUE for each in unread):
            yield f"Still to be read: {counted(due, 'page')}."
        failed = sorted((each for each in unread if each.status not in (DUE, READ)), key=lambda each: each.url)
        yield from (f"Not read: {each.url} ({each.reason})." for each in failed[:_UNREAD_SHOWN])
        if len(failed) > _UNREAD_SHOWN:
            yield f"Not read either: {counted(len(failed) - _UNREAD_SHOWN, 'more page')}."

    def _reference(self, number: int, article: Article) -> ReportReference:
        published = f"Dated {article.published}; read" if article.published else "Read"
        dates = f"{published} {self._day(article.read_at or self._now)}."
        return ReportReference(number, article.title or article.site, article.url, dates)

    def _day(self, at: float) -> str:
        return f"{local_time(at, self._zone):%Y-%m-%d}"


def _bare(support: Support) -> CitedStatement:
    return CitedStatement(text="", supports=[support])
