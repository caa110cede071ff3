"""The branches, pages and findings of research."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, delete, func, select, update

from storage.queries.base import Queries
from storage.tables import Task
from storage.tables.research import Article, Branch, Finding, Study


class ResearchQueries(Queries):
    def study(self, task_id: int) -> Study:
        return self._session.get_one(Study, task_id)

    def branch(self, branch_id: int) -> Branch:
        return self._session.get_one(Branch, branch_id)

    def branches(self, task_id: int) -> list[Branch]:
        return list(self._session.scalars(select(Branch).where(Branch.task_id == task_id).order_by(Branch.id)))

    def article(self, article_id: int) -> Article:
        return self._session.get_one(Article, article_id)

    def articles(self, task_id: int, site: str | None = None) -> list[Article]:
        query = select(Article).where(Article.task_id == task_id).order_by(Article.id)
        return list(self._session.scalars(query if site is None else query.where(Article.site == site)))

    def findings(self, task_id: int) -> list[Finding]:
        """Branch by branch, the best first. Of equals the older comes first, as the newer may be its copy."""
        order = (Finding.branch_id, Finding.score.desc(), Article.published == "", Article.published, Finding.key)
        query = select(Finding).join(Article).where(Finding.task_id == task_id)
        return list(self._session.scalars(query.order_by(*order, Article.url)))

    def count(self, task_id: int) -> int:
        return self._count(Finding.task_id == task_id)

    def count_of_agent(self, agent_id: int) -> int:
        return self._count(Finding.task_id.in_(select(Task.id).where(Task.agent_id == agent_id)))

    def count_of_site(self, task_id: int, site: str) -> int:
        return self._count(Finding.article_id.in_(select(Article.id).filter_by(task_id=task_id, site=site)))

    def all_older(self, task_id: int, before: float) -> list[str]:
        """A name for each of a task's findings, unless any page was read since then. They are deleted together."""
        if any((article.read_at or 0) >= before for article in self.articles(task_id)):
            return []
        return [f"finding {finding.id}" for finding in self.findings(task_id)]

    def forget(self, task_id: int) -> int:
        """Delete a task's findings and what was written from them. This and the next two return how many."""
        self._session.execute(update(Branch).where(Branch.task_id == task_id).values(writing=None))
        return self._delete(Finding.task_id == task_id)

    def forget_of_article(self, article_id: int) -> int:
        return self._delete(Finding.article_id == article_id)

    def forget_of_branch(self, branch_id: int) -> int:
        return self._delete(Finding.branch_id == branch_id)

    def found_earlier(self, task: Task, keys: Collection[str]) -> set[str]:
        """Those of these findings that an earlier brief delivered."""
        query = select(Finding.key).where(Finding.key.in_(keys), Finding.task_id.in_(self._earlier_briefs(task)))
        return set(self._session.scalars(query))

    def taken_earlier(self, task: Task, keys: Collection[str]) -> set[str]:
        """Those of these pages that an earlier brief took up."""
        query = select(Article.key).where(Article.key.in_(keys), Article.task_id.in_(self._earlier_briefs(task)))
        return set(self._session.scalars(query))

    def _earlier_briefs(self, task: Task) -> Select[int]:
        schedule = select(Study.schedule_id).where(Study.task_id == task.id).correlate(None).scalar_subquery()
        same = select(Task.id).join(Study).where(Study.schedule_id == schedule, Task.request == task.request)
        return same.where(Task.id < task.id, Task.status == "finished")

    def _count(self, which: ColumnElement[bool]) -> int:
        return self._session.execute(select(func.count(Finding.id)).where(which)).scalar_one()

    def _delete(self, which: ColumnElement[bool]) -> int:
        self._session.flush()
        return self._session.connection().execute(delete(Finding).where(which)).rowcount
