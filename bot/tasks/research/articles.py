"""The pages of a research task: how each is taken up, and what is stored of it. Sources are counted from them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from bot.language.research.prose import tidy
from bot.notebook.statuses import SourceStatus
from bot.settings import Settings
from bot.tasks import sources
from bot.tasks.coverage import unread_status
from bot.tasks.research.passages import PickedPassage
from bot.tasks.research.texts import TITLE_CHARS, Text
from bot.web.addresses import clean_url, site_of, url_key
from bot.web.fetcher import FetchCause, FetchFailed
from bot.wording import counted, shorten
from storage.store import Store
from storage.tables import Source, Task
from storage.tables.research import Article, Finding

DUE, READ = SourceStatus.NOT_CHECKED, SourceStatus.CHECKED
_FEWEST_SITES = 6  # that the pages are spread over, where there are so many
_PAGES_A_SITE = 3  # however few pages there are in all
_LONGEST_WAIT = 600


def take_up(
    store: Store, settings: Settings, task: Task, links: Iterable[tuple[str, str]], most: int, *, spread: bool = True
) -> list[Article]:
    """Queue up to `most` new pages, each given with its title. Those that no earlier brief had come first."""
    held, study = store.research.articles(task.id), store.research.study(task.id)
    keys, of_site = {article.key for article in held}, Counter(article.site for article in held)
    a_site = max(study.pages // _FEWEST_SITES, _PAGES_A_SITE) if spread else study.pages
    offered = {_key(url_key(url)): (url, title) for link, title in links if (url := clean_url(link))}
    stale, banned = store.research.taken_earlier(task, offered), store.sources.barred(task)
    taken: list[Article] = []
    for key in sorted(offered, key=lambda key: key in stale):
        url, title = offered[key]
        has_room = len(taken) < min(most, study.pages - len(held)) and of_site[site_of(url)] < a_site
        if has_room and key not in keys and site_of(url) not in banned:
            taken.append(_add(store, settings, task, url, title, is_given=False))
            of_site[site_of(url)] += 1
    return taken


def adopt_visits(store: Store, settings: Settings, task: Task) -> None:
    """An address that a user gave, or a source to be tried again, comes as a visit, as it does for a list."""
    for source in store.sources.of_task(task.id):
        if source.status == DUE:
            held = {article.key: article for article in store.research.articles(task.id, source.site)}
            while visit := store.sources.next_visit(source.id):
                store.sources.close_visit(visit.id)
                if _key(url_key(visit.url)) not in held:
                    _add(store, settings, task, visit.url, "", is_given=True)
                queue_again(store, task, [article for article in held.values() if article.status != READ])
            store.sources.forget_visits(source.id)
            _settle(store, task, source.site)


def due_times(store: Store, task: Task) -> list[float]:
    """Of the pages still to be read. A source that a user has added meanwhile is due at once."""
    due = [article for article in store.research.articles(task.id) if article.status == DUE]
    return [article.not_before for article in due] or [*store.sources.due_times(task.id, DUE).values()]


def queue_again(store: Store, task: Task, articles: Sequence[Article]) -> None:
    for article in articles:
        article.status, article.reason, article.tries, article.not_before = DUE, "", 0, 0
    for site in {article.site for article in articles}:
        _settle(store, task, site)


def save_reading(
    store: Store, settings: Settings, task: Task, article: Article, text: Text, picks: Sequence[PickedPassage]
) -> None:
    """Raises `NotebookFull`."""
    by_key = {_key(pick.quote): pick for pick in picks}
    known = store.research.found_earlier(task, by_key)
    replaced = store.research.forget_of_article(article.id)
    for key, pick in by_key.items():
        if key not in known:
            store.add(Finding(task_id=task.id, article_id=article.id, key=key, **vars(pick)))
    sources.count_cards(store, settings, task, len(by_key) - len(known) - replaced)
    for branch in store.research.branches(task.id):
        if replaced or any(pick.branch_id == branch.id for pick in picks):
            branch.writing = None
    article.status, article.reason, article.read_at, article.repeats = READ, "", store.now, len(known)
    article.title, article.language, article.published = text.title or article.title, text.language, text.published
    _settle(store, task, article.site)


def save_failure(store: Store, settings: Settings, task: Task, article: Article, failed: FetchFailed) -> None:
    """Leave the page for a later try, or give it up. A site that has never answered is given up whole."""
    article.tries += failed.cause is not FetchCause.LATER
    is_passing = (
        failed.cause in (FetchCause.DOWN, FetchCause.THROTTLED, FetchCause.LATER)
        and failed.retry_after <= _LONGEST_WAIT
    )
    if is_passing and article.tries < settings.site_tries:
        article.not_before = store.now + max(failed.retry_after, settings.retry_pause * article.tries)
        return
    of_site = store.research.articles(task.id, article.site)
    has_answered = any(each.read_at for each in of_site)
    is_dead = failed.cause is FetchCause.DOWN and not has_answered and all(each.tries for each in of_site[:2])
    for each in [each for each in of_site if each.status == DUE and (is_dead or each.id == article.id)]:
        each.status = unread_status(failed.cause)
        each.reason = shorten(tidy(failed.detail).rstrip("."), 200)
    _settle(store, task, article.site)


def _add(store: Store, settings: Settings, task: Task, url: str, title: str, *, is_given: bool) -> Article:
    site, title = site_of(url), shorten(tidy(title), TITLE_CHARS)
    if store.sources.find(task.id, site) is None:
        source = Source(task_id=task.id, site=site, url=url, hops=sources.FOUND, status=DUE)
        sources.count_cards(store, settings, task, store.sources.add_all([source], task.agent_id))
    key = _key(url_key(url))
    store.add(
        article := Article(task_id=task.id, key=key, url=url, site=site, title=title, is_given=is_given, status=DUE)
    )
    _settle(store, task, site)
    return article


def _settle(store: Store, task: Task, site: str) -> None:
    if not ((source := store.sources.find(task.id, site)) and (articles := store.research.articles(task.id, site))):
        return
    counts = Counter(article.status for article in articles)
    source.pages_read, source.pages_failed = counts[READ], len(articles) - counts[READ] - counts[DUE]
    source.items_read = store.research.count_of_site(task.id, site)
    if counts[DUE]:
        source.status, source.reason = DUE, ""
        return
    store.sources.note_visit(task.id, site, store.now)
    if counts[READ]:
        source.status = READ
        source.reason = f"{counted(source.items_read, 'finding')} in {counted(counts[READ], 'page')}"
    else:
        source.status, source.reason = articles[0].status, articles[0].reason


def _key(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
