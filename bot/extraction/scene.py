"""One page being read."""

import re
from functools import cached_property, lru_cache
from itertools import accumulate
from urllib.parse import urljoin, urlsplit

from bot.extraction.fields.claims import Basis, FieldClaim
from bot.extraction.html.tree import FRAME, Document, Node
from bot.extraction.vocabulary import PageVocabulary
from bot.language.memo import remembering
from bot.language.pages.dates import is_day_first

CAPTIONS = frozenset({"title", "aria-label", "data-label", "data-title", "data-th", "alt"})
_PLAIN_ADDRESS = re.compile(r"https?://[a-z0-9][a-z0-9.:-]*(?:/|$)")
_DAY_FIRST_COUNTRY = re.compile(r"[-_.](?:gb|uk|au|nz|ie|in|za|sg)\b")
_LONGEST_ADDRESS = 4000
_MOST_SEARCHED = 3000  # pieces of text


class Scene:
    def __init__(
        self, document: Document, url: str, vocabulary: PageVocabulary, language: str | None, heading: Node | None
    ) -> None:
        self.document, self.url, self.vocabulary = document, url, vocabulary
        self.language, self.heading = language, heading
        base = absolute(document.relations.get("base", ""), url) or url
        self.host = host_of(url)
        self.address = remembering(lambda reference: absolute(reference, base))
        self.quantities = vocabulary.quantities_in(language if language in vocabulary.languages else None)
        self.field = vocabulary.field
        # Rival lists and the page's own item overlap, so what each text says by itself is read once.
        self.read_pieces: dict[tuple[int, int | None], tuple[list[FieldClaim], bool]] = {}
        self.ticks: dict[int, bool] | None = None  # see `ticked_pieces`
        self.has_alphabet = False  # then its list is one letter's, and may be very short
        self.has_licences: bool | None = None
        self.read_places: dict[str, tuple[str, Basis] | None] = {}

    @cached_property
    def captioned(self) -> set[int]:
        """The positions of the pieces that a tooltip may describe."""
        nodes = [node for node in self.document.nodes if node.size <= 1 and not CAPTIONS.isdisjoint(node.attributes)]
        return {node.start for node in nodes} | {node.start - 1 for node in nodes if not node.size}

    @cached_property
    def content_before(self) -> list[int]:
        """How many pieces of the page's own content come before each piece, and before its end."""
        return [0, *accumulate([not piece.node.zone for piece in self.document.pieces])]

    @cached_property
    def day_first(self) -> bool:
        """How the page writes "04/01/2019": as its other dates show, or else as its country does."""
        shown = is_day_first(piece.text[:60] for piece in self.document.pieces[:2000] if "/" in piece.text)
        locale = f"{self.document.language} {self.document.meta.get('og:locale', '')}".lower()
        if shown is None and self.language == "en" and not _DAY_FIRST_COUNTRY.search(f"{locale} {self.host}"):
            return "us" not in locale and not any("$" in piece.text for piece in self.document.pieces[:2000])
        return shown is not False

    @cached_property
    def all_text(self) -> str:
        return " ".join([piece.text for piece in self.document.pieces[:_MOST_SEARCHED]])

    def set_aside(self, parts: list[Node]) -> set[Node]:
        """Counts them as the page's frame from now on. Returns them with all that they hold."""
        nodes = {node for part in parts for node in self.document.under(part)}
        for node in nodes:
            node.zone = max(node.zone, FRAME)
        vars(self).pop("content_before", None)
        return nodes

    def target(self, anchor: Node) -> str | None:
        """Where a link leads, unless it stays on this page."""
        address = self.address(anchor.attributes.get("href") or "")
        return None if address == self.url else address


def absolute(reference: str, base: str) -> str | None:
    """An http(s) address with no fragment."""
    reference = reference.strip().partition("#")[0]
    if not reference or len(reference) > _LONGEST_ADDRESS:
        return None
    try:
        if reference[0] == "/" and reference[1:2] != "/" and "/." not in reference and reference.isprintable():
            address = _origin(base) + reference
        elif reference.startswith(("javascript:", "mailto:", "tel:")):
            return None
        elif _PLAIN_ADDRESS.match(reference) and reference.isprintable():
            return reference
        else:
            address = urljoin(base, reference)
            if not urlsplit(address).hostname:
                return None
    except ValueError:
        return None
    return address if address[:8].lower().startswith(("http://", "https://")) else None


def host_of(url: str) -> str:
    return url.partition("//")[2].partition("/")[0].partition("?")[0].lower().removeprefix("www.")


@lru_cache(maxsize=256)
def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"
