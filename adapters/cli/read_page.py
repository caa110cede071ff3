"""`spadework read PAGE`: opens one file or address for the reader."""

import asyncio
from pathlib import Path

from rich.console import Console
from w3lib.encoding import html_to_unicode

from adapters.cli.read import show_page
from adapters.configuration import StartError
from bot.extraction.reader import read_page
from bot.language.lexicon import fold, load_lexicon
from bot.language.pages.fields import field_for
from bot.settings import Settings
from bot.web.fetcher import Fetched, Fetcher, FetchFailed


def read_one(settings: Settings, page: str, fields: str, console: Console) -> None:
    if not page:
        raise StartError("Name an HTML file or an address: spadework read page.html --fields price,area")
    lexicon = load_lexicon(settings.home / "words")
    names = [name.strip() for name in fields.replace(";", ",").split(",") if name.strip()]
    asked = [field_for(name, lexicon) or fold(name) for name in names]
    is_address = page.lower().startswith(("http://", "https://"))
    fetched = asyncio.run(_fetch(settings, page)) if is_address else _open(settings, Path(page))
    show_page(read_page(fetched.text, fetched.url, lexicon), asked, console)


async def _fetch(settings: Settings, url: str) -> Fetched:
    async with Fetcher(settings) as fetcher:
        fetched = await fetcher.fetch(url)
    if isinstance(fetched, FetchFailed):
        raise StartError(f"Can't read that address: {fetched.detail}. You can save the page and read the file.")
    return fetched


def _open(settings: Settings, path: Path) -> Fetched:
    try:
        with path.open("rb") as file:
            content = file.read(settings.max_page_bytes + 1)
    except OSError as error:
        raise StartError(
            f"Can't open {path}: {error.strerror}. Name an HTML file, or an address with https://."
        ) from None
    if len(content) > settings.max_page_bytes:
        raise StartError(
            f"{path} is over {settings.max_page_bytes:,} bytes. Raise SPADEWORK_MAX_PAGE_BYTES to read it."
        )
    # A saved page has lost its address, and its links need one to count as links.
    return Fetched("http://saved.invalid/", html_to_unicode(None, content)[1])
