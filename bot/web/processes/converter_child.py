"""One conversion as a program: the file on standard input; what it holds, or why it can't be read, out."""

import faulthandler
import sys

from bot.extraction.documents import UnreadableDocument, document_html
from bot.extraction.documents.uploads import read_sent

UNREADABLE = 65  # an exit status
MAX_MEMORY = 2**30
UPLOAD = "upload"  # in place of a media type


def main(lifetime: str, media_type: str, *limits: str) -> int:
    faulthandler.dump_traceback_later(float(lifetime), exit=True)  # even if the parent is no longer there
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        output, status = _converted(sys.stdin.buffer.read(), media_type, *map(int, limits)), 0
    except UnreadableDocument as reason:
        output, status = str(reason), UNREADABLE
    sys.stdout.buffer.write(output.encode(errors="replace"))
    return status


def _converted(data: bytes, media_type: str, max_rows: int, max_unpacked_bytes: int = 0) -> str:
    if media_type == UPLOAD:
        return "\n".join(read_sent(data, max_rows=max_rows, max_unpacked_bytes=max_unpacked_bytes).packed())
    return document_html(data, media_type, max_rows=max_rows)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
