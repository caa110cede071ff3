"""One ddgs search as a program of its own: a JSON question on standard input, a JSON list of hits out."""

import faulthandler
import json
import sys

from ddgs import DDGS
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException
from ddgs.results import TextResult

REQUEST_SECONDS = 8


def main() -> None:
    question = json.load(sys.stdin)
    # Ends a hang in native code even if the parent is no longer there to do it.
    faulthandler.dump_traceback_later(question["lifetime"], exit=True)
    if question["engine"] not in ENGINES["text"]:
        sys.exit("no such engine")  # ddgs would quietly mix all the others instead
    # ddgs unquotes addresses and writes a space as "+", which names another page and can't be undone afterwards.
    TextResult._normalizers = {**TextResult._normalizers, "href": str}
    try:
        hits = DDGS(timeout=REQUEST_SECONDS).text(
            question["query"],
            region=question["region"],
            page=question["page"],
            backend=question["engine"],
            max_results=None,  # any number cuts the page, and the rest is never seen
        )
    except DDGSException as error:
        if "No results found" not in str(error):
            raise
        hits = []
    json.dump(hits, sys.stdout)


if __name__ == "__main__":
    main()
