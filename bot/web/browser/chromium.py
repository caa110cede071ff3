"""The system's Chromium, started with no way to any network."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from bot.settings import Settings

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
_KEPT_VARIABLES = ("PATH", "HOME", "LANG", "TZ", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "LOCALAPPDATA", "USERPROFILE")

# Playwright hands us a page's requests. Whatever it misses, such as sockets, prefetches and Chromium's own calls,
# meets two walls: no name or address resolves, and all must go through a proxy that does not exist.
ARGUMENTS = (
    "--host-resolver-rules=MAP * ^NOTFOUND",
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the same, as the headless shell calls it
    "--no-pings",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=512",
)


def find_chromium(settings: Settings) -> str | None:
    names = [str(Path(settings.chromium).expanduser())] if settings.chromium else _NAMES
    return next(filter(None, map(shutil.which, names)), None)


def why_missing(settings: Settings) -> str | None:
    if not settings.browser:
        return "The browser is switched off. Set SPADEWORK_BROWSER=true to use it."
    if not find_spec("playwright"):
        return "The browser extra is not installed. Install spadework[browser], and Chromium."
    if find_chromium(settings):
        return None
    if settings.chromium:
        return "SPADEWORK_CHROMIUM names no program that can be run. Set it to Chromium's path."
    return "No Chromium was found. Install it, or set SPADEWORK_CHROMIUM to its path."


def environment() -> dict[str, str | float | bool]:
    """Without the bot's keys and tokens."""
    return {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}


def can_be_sandboxed() -> bool:
    """Chromium refuses to run its sandbox as root."""
    return not hasattr(os, "geteuid") or os.geteuid() != 0
