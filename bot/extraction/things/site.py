"""A thing's own site, read a page at a time: what it says so far, and which page to open next."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from urllib.parse import unquote, urlsplit

from bot.extraction.documents import is_document_link
from bot.extraction.page import Cell, PageLink, Record
from bot.extraction.scene import host_of
from bot.extraction.things import addresses
from bot.extraction.things.domains import folder_of, home_of, is_front_page
from bot.extraction.things.names import NameVote, best_name, namings_on
from bot.extraction.things.passage import TextLine, ThingText, Vote, quote
from bot.extraction.things.profile import Profile
from bot.extraction.things.schema import things_among
from bot.extraction.things.specs import DECLARED, SPECS, FieldSpec
from bot.extraction.things.view import PageView
from bot.language.phrases import plain_words

_BY_FEATURE = ("services", "fees", "about", "contact")
_LINK_WORDS, _TEXT_CHARS, _NAMINGS_A_PAGE = 5, 1500, 30
_MAPPED, _NAMED_IN_LINK, _LONG_ADDRESS = 2.5, 1.5, 0.02
_ANY_PAGE = 0.05  # a site with no page for its contact details may have them on any
_MEDIA = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".zip", ".mp4", ".ics", ".doc", ".docx")


class OwnSite:
    def __init__(
        self, front: PageView, specs: Sequence[FieldSpec], *, is_event: bool = False, name: Cell | None = None
    ) -> None:
        """With a `name`, the thing is the subject of this one page and those below it, and not the site's owner."""
        self.url, self._cues, self._lexicon, self._is_event = front.url, front.cues, front.lexicon, is_event
        self._specs, self._given_name = [spec for spec in specs if spec.key != "website"], name
        self.root = front.url.partition("?")[0].rstrip("/") + "/" if name else _root_of(front.url)
        self.title, self.is_whole = front.document.title, name is None
        self._profile = Profile([SPECS["website"], *specs], front.lexicon)
        self._namings: list[NameVote] = []
        self._links: dict[str, tuple[PageLink, set[str]]] = {}
        self._tried: set[str] = set()
        self.passages: list[ThingText] = []
        website = Cell(front.url, front.url)
        if self.is_whole or not is_event:  # an event's page is mostly a calendar's, and not its own
            self._profile.add("website", [Vote(DECLARED, website)], front.url)
        if front.description:
            self._profile.add(
                "description", [Vote(DECLARED, Cell(quote(front.description), quote(front.description)))], front.url
            )
        self.read(front)

    @property
    def name(self) -> Cell | None:
        return self._given_name or best_name(self._namings, self.url, self._lexicon, is_event=self._is_event)

    def read(self, page: PageView) -> None:
        is_front = not self.passages
        self._namings += islice(namings_on(page, is_front=is_front, is_event=self._is_event), _NAMINGS_A_PAGE)
        name = self.name
        # The title and the description often say where it is and since when.
        said = [
            TextLine(text, page.document.nodes[0], 0, False) for text in (page.document.title, page.description) if text
        ]
        lines = [line for line in page.own if not (self._given_name and line.in_frame and self._is_event)]
        passage = ThingText(
            [*said, *lines] if is_front else lines,
            page.url,
            self._lexicon,
            str(name.value) if name else "",
            page.language,
        )
        self._profile.read(passage, things_among(page.entities, events=self._is_event)[:1], is_own_site=True)
        mapped = ((addresses.location_in(query, passage), query) for query in page.mapped[:1])
        self._profile.add(
            "town", [addresses.vote_for(found, text, _MAPPED) for found, text in mapped if found], page.url
        )
        self.passages.append(passage)
        self._tried.add(_page_key(page.url))
        for link in filter(self._is_inside, page.links):
            self._links.setdefault(_page_key(link.url), (link, set()))[1].update(self._topics(link))

    @property
    def towns(self) -> list[str]:
        """Every town that it gives as its own, such as a branch's."""
        return [str(cell.value) for cell in self._profile.values("town")]

    def lacks(self, key: str) -> bool:
        return self._profile.lacks(key)

    def next_page(self, wanted: Collection[str], phrases: Collection[str] = ()) -> str | None:
        """The likeliest unread page for those `wanted` fields that are still open, and for these features."""
        needs = [
            (spec.pages, spec.label) for spec in self._specs if spec.key in wanted and self._profile.lacks(spec.key)
        ]
        needs += [(_BY_FEATURE, phrase) for phrase in phrases]
        return self._likeliest(needs)

    def about_page(self) -> str | None:
        return self._likeliest([(("about", "services"), "")])

    def _likeliest(self, needs: list[tuple[tuple[str, ...], str]]) -> str | None:
        scores = {key: self._score(*self._links[key], needs) for key in self._links if key not in self._tried}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] <= 0:
            return None
        self._tried.add(best)
        return self._links[best][0].url

    def record(self) -> Record:
        cells = self._profile.record().cells
        if name := self.name:
            cells = {"title": Cell(name.value, name.text, url=name.url or self.url)} | cells
        cells["link"] = Cell(self.url, self.url, url=self.url)
        return Record(cells, " ".join(line.text for line in self.passages[0].lines if not line.in_frame)[:_TEXT_CHARS])

    def _is_inside(self, link: PageLink) -> bool:
        path = urlsplit(link.url).path
        is_page = not (is_document_link(link.url) or path.lower().endswith(_MEDIA))
        return is_page and host_of(link.url) == host_of(self.root) and path.startswith(urlsplit(self.root).path)

    def _topics(self, link: PageLink) -> Iterable[str]:
        """A long link that mentions "about" is an article, not the page of that name."""
        steps = unquote(urlsplit(link.url).path).removeprefix(urlsplit(self.root).path).split("/")
        for words in map(plain_words, (link.text, *(step.rpartition(".")[0] or step for step in steps))):
            if len(words) <= _LINK_WORDS:
                yield from (topic for topic, _, _ in self._cues.pages.scan(words))

    def _score(self, link: PageLink, topics: set[str], needs: list[tuple[tuple[str, ...], str]]) -> float:
        if "never" in topics:
            return 0
        said = set(plain_words(f"{link.text} {unquote(urlsplit(link.url).path)}"))
        score = 0.0
        for pages, phrase in needs:
            score += max((1 / place for place, topic in enumerate(pages, 1) if topic in topics), default=0)
            score += _NAMED_IN_LINK * any(
                word in said for word in plain_words(phrase) if word not in self._cues.small_words
            )
            score += _ANY_PAGE * (pages[:1] == ("contact",) and len(link.text.split()) <= _LINK_WORDS)
        return score / (1 + _LONG_ADDRESS * len(link.url.removeprefix(self.root)))


def _root_of(url: str) -> str:
    """A front page that is a folder, and no language's, is that of a site within its host."""
    return url if url == folder_of(url) and not is_front_page(url) else home_of(url)


def _page_key(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.path.removesuffix('index.html').removesuffix('index.php').rstrip('/')}?{parts.query}"
