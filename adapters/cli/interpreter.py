"""Sets the interpreter up for a long run with hundreds of open sites."""

import gc
import sys
from contextlib import suppress

_OPEN_FILES = 10_240  # the most that macOS grants; its default of 256 is less than a socket for each site
# By default, every 700 new objects start a search for cycles. Larger young generations would stall a reply.
_GENERATIONS = 5000, 1, 200
_SWITCH_SECONDS = 0.001  # a reply needs the interpreter back dozens of times, and by default waits 5 ms for each


def tune_process() -> None:
    gc.set_threshold(*_GENERATIONS)
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES, hard))
