"""What the Slack, Telegram and Discord adapters do alike."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path

import httpx
from pydantic import SecretStr

from bot.delivery.ports import DeliveryError, Rejected, RetryLater, SetupCheck, SetupError
from bot.messages import Span

DOWNLOAD_SECONDS = 120
SILENCE_SECONDS = 30
MAX_REDIRECTS = 3

_USER_IDS = {"slack": "[UW][A-Z0-9]+", "telegram": "[0-9]+", "discord": "[0-9]+"}


def usable_token(secret: SecretStr | None, name: str, fix: str) -> str:
    """A badly pasted token is refused here: an HTTP library would take it for an outage, or quote it."""
    token = secret.get_secret_value().strip() if secret else ""
    if not re.fullmatch(r"[A-Za-z0-9:._-]+", token):
        raise SetupError(f"The {name} is {'malformed' if token else 'missing'}. {fix}")
    return token


async def read_attachment(path: Path) -> bytes:
    try:
        return await asyncio.to_thread(path.read_bytes)
    except OSError as error:
        raise Rejected(f"{path.name} can't be read ({error.strerror})") from None


def failed_check(name: str, error: DeliveryError, url_setting: str) -> SetupCheck:
    if isinstance(error, RetryLater):
        return SetupCheck(name, False, f"{error}. Check the network, and {url_setting} if it is set; then try again.")
    return SetupCheck(name, False, str(error))


def mentioned_id(span: Span, platform: str) -> str:
    """The platform's own id of the user whom the span notifies, or "" if it has no such user."""
    found = re.fullmatch(f"{platform}:({_USER_IDS[platform]})", span.user)
    return found[1] if found else ""


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise Rejected(f"The file is larger than {max_bytes:,} bytes. Send a smaller one.")


@dataclass(frozen=True)
class FileHost:
    """Where a platform keeps what people attach. No request, and so no token, goes anywhere else."""

    platform: str  # as people write it
    origins: tuple[str | None, ...]  # the platform's own, and the API's address if the operator replaced it
    refusal_fix: str = "Attach it again."
    use_proxy: bool = True

    async def download(self, url: str, max_bytes: int, *, token: str = "", may_be_html: bool = True) -> bytes:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            async with (
                asyncio.timeout(DOWNLOAD_SECONDS),
                httpx.AsyncClient(headers=headers, timeout=SILENCE_SECONDS, trust_env=self.use_proxy) as client,
            ):
                return await self._fetch(client, httpx.URL(url), max_bytes, may_be_html)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
            # Only the kind of error is kept: the address may hold a token.
            raise RetryLater(f"The download from {self.platform} failed ({type(error).__name__}). Try again.") from None

    async def _fetch(self, client: httpx.AsyncClient, url: httpx.URL, max_bytes: int, may_be_html: bool) -> bytes:
        if not self._owns(url):
            raise Rejected(f"I can't fetch that file from {self.platform}'s own servers. Upload a copy of it.")
        for _ in range(1 + MAX_REDIRECTS):
            async with client.stream("GET", url) as response:
                status = response.status_code
                if status == 429 or status >= 500:
                    raise RetryLater(f"{self.platform} can't give me the file now (HTTP {status}). Try again.")
                if response.next_request and self._owns(url := response.next_request.url):
                    continue
                is_sign_in_page = not may_be_html and "text/html" in response.headers.get("Content-Type", "")
                if status != 200 or is_sign_in_page:
                    break
                content = bytearray()
                async for chunk in response.aiter_bytes():
                    content += chunk
                    check_size(len(content), max_bytes)
                return bytes(content)
        raise Rejected(f"{self.platform} didn't give me the file. {self.refusal_fix}")

    def _owns(self, url: httpx.URL) -> bool:
        own = (httpx.URL(origin) for origin in self.origins if origin)
        return any((url.scheme, url.netloc) == (each.scheme, each.netloc) for each in own)
