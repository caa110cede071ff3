"""Words that say where on a page to look: "the Former members table on example.com"."""

from bot.language.criteria import Value
from bot.language.requests.syntax import words_at
from bot.language.requests.text import RequestText, TokenSpan


def named_section(request: RequestText, span: TokenSpan) -> tuple[Value, int] | None:
    """The section, and the position after its name. "The ferry table" may as well be all that the page has."""
    parts, lists = (request.lexicon.words("request", each, request.language) for each in ("page_part", "page_list"))
    for start in (after for n in range(*span) if request.has_address and (after := request.at(n, "definite"))):
        words = words_at(request, start)
        end = request.before(words.end, "page_part", "page_list") or words.end
        noun = request.word(end)  # it is taken already if it leads to the address
        is_quoted = request.is_quoted(start)
        if end > start and (noun in parts or noun in lists or (is_quoted and not request.is_free(end))):
            is_vague = request.holds(TokenSpan(start, end), "any_part", "ordinals") or request.adjective_at(start)
            if is_quoted or not is_vague:
                return Value(value=request.name(TokenSpan(start, end)), is_hint=noun not in parts), end
    return None
