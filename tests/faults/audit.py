"""Counts what was lost or repeated, by comparing the bot's rows with what the platforms and the shop have seen."""

import re
from collections import Counter

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from adapters.discord.client import POSTPONED
from adapters.discord.interactions import FAILED
from storage.engines import engines_for
from storage.tables import Outgoing, Run, Schedule, StepRun, Task
from tests.faults.people import STEPS, USER, answer
from tests.harness import csv_rows

_MARK = re.compile(r"mark\d+x(?: one| two)?")
_CLOSED = ("done", "skipped")


class Books:
    """The bot's database, read from outside."""

    def __init__(self, url):
        self._engine, _ = engines_for(url, "audit")

    def rows(self, table, *which):
        with Session(self._engine) as session:
            return session.scalars(select(table).where(*which).order_by(table.id)).all()

    def is_at_rest(self):
        unfinished = ((Task, Task.status == "running"), (Run, Run.status == "active"), (Outgoing, Outgoing.pending))
        with Session(self._engine) as session:
            return not any(session.scalar(select(func.count()).select_from(of).where(it)) for of, it in unfinished)

    def close(self):
        self._engine.dispose()


async def cards(books, people, telegram):
    """Each task's export against the plots that its sites list."""
    counts = Counter({"tasks": len(people.webs), "cards": 0, "cards lost": 0, "cards repeated": 0})
    tasks = books.rows(Task)
    for url, web in people.webs.items():
        theirs = [task for task in tasks if f"{url} " in task.request]
        rows = []
        for task in theirs:
            exported = await answer(telegram, telegram.say(USER, f"/export {task.id} csv"), lambda post: post.files)
            rows += csv_rows(*exported.files.values())
        found = Counter((row["status"] == "matches", frozenset(_links(row))) for row in rows)
        listed = Counter((plot.wanted, frozenset(plot.links)) for plot in web.plots)
        counts["cards"] += listed.total()
        counts["cards lost"] += (listed - found).total()
        counts["cards repeated"] += (found - listed).total()
    return counts


def _links(row):
    return (value for name, value in row.items() if name.startswith("link") and value)


def steps(books, shop):
    """A step is lost if it was not done, and no notice says why."""
    runs, rows = books.rows(Run, Run.status != "skipped"), books.rows(StepRun)
    told = [_text(row) for row in books.rows(Outgoing)]
    counts = Counter({"runs": len(runs), "steps": len(rows), "steps lost": 0, "runs cut short, with a notice": 0})
    for run in runs:
        own = [row for row in rows if row.run_id == run.id]
        undone = sum(row.status not in _CLOSED for row in own)
        if run.status == "done":
            ordered = [shop.orders[run.id, step] for step in STEPS] if run.flow_id else []
            counts["steps lost"] += undone + ordered.count(0)
        elif any(run.note and run.note in text for text in told):
            counts["runs cut short, with a notice"] += 1
        else:
            counts["steps lost"] += undone or 1
    counts["outside effects"] = len(shop.orders)
    counts["outside effects repeated"] = shop.orders.total() - len(shop.orders)
    return counts


def occurrences(books):
    """Every minute from a reminder's first to its last has one run or is recorded as skipped."""
    counts = Counter({"occurrences": 0, "occurrences skipped": 0, "occurrences lost": 0, "occurrences repeated": 0})
    for schedule in books.rows(Schedule):
        runs = books.rows(Run, Run.schedule_id == schedule.id)
        minutes = Counter(int(run.due_at // 60) + later for run in runs for later in range(run.occurrences))
        counts["occurrences"] += len(minutes)
        counts["occurrences skipped"] += sum(run.occurrences for run in runs if run.status == "skipped")
        counts["occurrences repeated"] += minutes.total() - len(minutes)
        if "stretch" in schedule.title:  # the flow's schedule rightly pauses when an order is cut short
            counts["occurrences lost"] += len(set(range(min(minutes), int(schedule.next_at // 60))) - set(minutes))
    return counts


def messages(books, people, fake):
    """Those of one platform."""
    rows = books.rows(Outgoing, Outgoing.platform == fake.platform)
    shown, files = {post.id for post in fake.posts}, sum(bool(post.files) for post in fake.posts)
    lost = sum(row.pending or row.message_id not in shown for row in rows if not row.export)
    lost += max(sum(bool(row.export) for row in rows) - files, 0)

    # From the people's side: each mark is named once when its plan is taken on, and once when it is due.
    asked = [mark for text in people.sent[fake.platform] if "/flows" not in text for mark in _MARK.findall(text)]
    written = Counter(mark for row in rows for mark in set(_MARK.findall(_text(row))))
    seen = Counter(mark for post in fake.posts for mark in set(_MARK.findall(post.text)))
    posts = sum(post.text not in (FAILED, POSTPONED) for post in fake.posts)  # these bypass the outbox
    return Counter(
        {
            "notices due": len(asked),
            "requests lost": sum(not written[mark] for mark in asked),
            "notices lost": lost + sum(min(written[mark], seen[mark]) < 2 for mark in asked),
            "notices written twice": sum(written[mark] > 2 for mark in asked),
            f"messages on {fake.platform}": posts,
            f"messages repeated on {fake.platform}": posts - sum(row.parts_sent for row in rows),
        }
    )


def _text(row):
    return "".join(span[0] for span in row.content["spans"])
