"""`spadework doctor --live`: reads a real page, and posts to a real chat."""

import asyncio
import re
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.delivery.ports import DeadAddress, DeliveryError, Platform, RetryLater, SetupCheck
from bot.messages import Address, Reply, reply
from bot.settings import Settings
from bot.web.browser.driver import Browser
from bot.web.fetcher import FetchCause, Fetched, Fetcher, FetchFailed

_PAGE_ADVICE = {
    FetchCause.DOWN: "Check this machine's connection and DNS. Pages are fetched directly, never through a proxy.",
    FetchCause.PRIVATE: "Or name a public page with --page.",
}
_CHAT_FORM = re.compile(r"(slack):([A-Z0-9]+)|(telegram):(-?[0-9]+)|(discord):([0-9]+)")
_CHAT_ADVICE = (
    "Name it with --chat: your id from /whoami, or a chat's, as in slack:C123, telegram:-100123, discord:123."
)


async def page_checks(settings: Settings, url: str) -> list[SetupCheck]:
    async with Fetcher(settings) as fetcher, Browser(settings, fetcher) as browser:
        plain = await fetcher.fetch(url)
        if isinstance(plain, FetchFailed):
            advice = _PAGE_ADVICE.get(plain.cause, "Name another page with --page.")
            return [SetupCheck("Page", False, f"{url}: {plain.detail}. {advice}")]
        read = SetupCheck("Page", True, f"{plain.url} was read.")
        if missing := browser.missing:
            return [read, SetupCheck("Browser", not settings.browser, missing)]
        rendered = await browser.render(url)
    if isinstance(rendered, Fetched):
        return [read, SetupCheck("Browser", True, f"{rendered.url} was read with its scripts.")]
    return [
        read,
        SetupCheck("Browser", False, f"{rendered.detail.rstrip('.')}. SPADEWORK_BROWSER=false goes without it."),
    ]


async def chat_checks(platforms: list[Platform], chat: str) -> list[SetupCheck]:
    """Takes no events, so a running bot keeps them all."""
    if not chat:
        return [SetupCheck("Chat", True, f"not tried. {_CHAT_ADVICE}")] if platforms else []
    if not _CHAT_FORM.fullmatch(chat):
        return [SetupCheck("Chat", False, f"“{chat}” names no chat. {_CHAT_ADVICE}")]
    name, _, chat_id = chat.partition(":")
    if (platform := next((each for each in platforms if each.platform == name), None)) is None:
        return [SetupCheck("Chat", False, f"{name.title()} has no token. Set it, or name a chat on another platform.")]
    try:
        await platform.connect()
        return await _post(platform, chat_id)
    except DeliveryError as error:
        return [_failed("Chat message", error)]
    finally:
        await platform.close()


async def _post(platform: Platform, chat_id: str) -> list[SetupCheck]:
    to, message_id = await _first_message(platform, chat_id)

    async def edit() -> None:
        await platform.edit(to, message_id, reply("This is a test by `spadework doctor`. It can post and edit here."))

    async def attach() -> None:
        with TemporaryDirectory() as folder:
            file = Path(folder, "spadework-test.csv")
            await asyncio.to_thread(file.write_text, "test,result\nfile,arrived\n")
            await platform.send(to, Reply(files=(file,)), secrets.token_hex(8), again=False)

    checks = [SetupCheck("Chat message", True, f"posted in {to.platform} chat {to.chat}")]
    for name, call, done in (("Chat edit", edit, "the message was edited"), ("Chat file", attach, "a file was sent")):
        await asyncio.sleep(platform.post_gap(to))
        try:
            await call()
            checks.append(SetupCheck(name, True, done))
        except DeliveryError as error:
            checks.append(_failed(name, error))
    return checks


async def _first_message(platform: Platform, chat_id: str) -> tuple[Address, str]:
    """The id may be a user's. Only Slack's ids show that."""
    test, key = reply("This is a test by `spadework doctor`."), secrets.token_hex(8)
    user, to = f"{platform.platform}:{chat_id}", Address(platform.platform, chat_id)
    if chat_id.startswith(("U", "W")):
        to = await platform.direct_address(user)
    try:
        return to, await platform.send(to, test, key, again=False)
    except DeadAddress as refusal:
        try:
            to = await platform.direct_address(user)
            return to, await platform.send(to, test, key, again=False)
        except DeliveryError:
            raise refusal from None


def _failed(name: str, error: DeliveryError) -> SetupCheck:
    advice = ""
    if isinstance(error, DeadAddress):
        advice = " Check the id. Add the bot to that chat and let it post files there, or write to it first."
    elif isinstance(error, RetryLater):
        advice = " Check the network, and try again."
    return SetupCheck(name, False, f"{str(error).rstrip('.')}.{advice}")
