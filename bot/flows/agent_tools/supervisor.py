"""Runs one program within limits, and prints how it ended as JSON. Run as a script, with the standard library alone.

Its input stays open while the bot wants the result, so the program's process group dies even if the bot is killed.
"""

import json
import os
import selectors
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

_LOOK_SECONDS = 0.02


def main(seconds: float, most_bytes: int, input_file: Path, command: list[str]) -> None:
    with input_file.open("rb") as given:
        child = subprocess.Popen(
            command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
    assert child.stdout and child.stderr
    streams = {child.stdout.fileno(): bytearray(), child.stderr.fileno(): bytearray()}
    try:
        limit = _watch(child, streams, time.monotonic() + seconds, most_bytes)
    finally:
        _kill_group(child)
    output, errors = (bytes(stream[:most_bytes]).decode(errors="replace") for stream in streams.values())
    json.dump({"code": child.wait(), "limit": limit, "output": output, "errors": errors}, sys.stdout)


def _watch(child: "subprocess.Popen[bytes]", streams: dict[int, bytearray], deadline: float, most_bytes: int) -> str:
    """Returns the limit that it passed, if any."""
    with selectors.DefaultSelector() as selector:
        for descriptor in (sys.stdin.fileno(), *streams):
            selector.register(descriptor, selectors.EVENT_READ)
        while time.monotonic() < deadline:
            has_ended = child.poll() is not None
            if has_ended:  # what it left running would keep its output open
                _kill_group(child)
            ready = [key.fd for key, _ in selector.select(0 if has_ended else _LOOK_SECONDS)]
            if sys.stdin.fileno() in ready:
                sys.exit()
            for descriptor in ready:
                if chunk := os.read(descriptor, 1 << 16):
                    streams[descriptor] += chunk
                else:
                    selector.unregister(descriptor)
            if sum(map(len, streams.values())) > most_bytes:
                return "output"
            if has_ended and not ready:
                return ""
    return "time"


def _kill_group(child: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of dead processes
        os.killpg(child.pid, signal.SIGKILL)


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])
