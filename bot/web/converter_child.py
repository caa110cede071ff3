"""One conversion as a program: the file on standard input; its HTML, or why there is none, out."""

import faulthandler
import sys

from bot.extraction.documents import UnreadableDocument, document_html

UNREADABLE = 65  # an exit status
MAX_MEMORY = 2**30


def main(media_type: str, max_rows: str, lifetime: str) -> int:
    faulthandler.dump_traceback_later(float(lifetime), exit=True)  # even if the parent is no longer there
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        output, status = document_html(sys.stdin.buffer.read(), media_type, max_rows=int(max_rows)), 0
    except UnreadableDocument as reason:
        output, status = str(reason), UNREADABLE
    sys.stdout.buffer.write(output.encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
