"""Rewrites the markup on which an HTML parser's time or memory grows with the square of the page. Text is kept."""

import re
from collections import Counter

MAX_TAGS = 400_000
MAX_ATTRIBUTES = 200
_FEW_TAGS = 1500  # too few to do harm in any arrangement
_SHALLOW_TAGS = 6000  # too few to do harm by their depth
_PARSER_DEPTH = 500
_MOST_COPIES = 1_000_000

_NAME = rb"[a-zA-Z][^\s/>]*+"
_ATTRIBUTE = rb"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+)"""
_USUAL_TAG = rb"""/?[a-z][a-z0-9]*+(?: [a-z-]++="[^"]*+"){0,%d}+>""" % MAX_ATTRIBUTES  # only for speed
_ANY_TAG = rb"/?%b%b{0,%d}+" % (_NAME, _ATTRIBUTE, MAX_ATTRIBUTES)
_RAW_TEXT = rb"(?i:%b)[\s>](?:[^<]*+<(?!/(?i:%b)))*+[^<]*+"
_NO_MARKUP = rb"!--(?:-?>|.*?(?:--!?>|\Z))|%b|%b" % (
    _RAW_TEXT % (b"script", b"script"),
    _RAW_TEXT % (b"style", b"style"),
)
_UP_TO_SURPLUS = re.compile(
    rb"(?:[^<]*+<(?:(?!s[ct])%b|%b|%b[\s/]*+>|(?!/?[a-zA-Z])))*+[^<]*+(?:<%b)?"
    % (_USUAL_TAG, _NO_MARKUP, _ANY_TAG, _ANY_TAG),
    re.DOTALL,
)
_SURPLUS = re.compile(_ATTRIBUTE + rb"*+")
_TAG = re.compile(rb"<(?:%b|(/?)(%b)%b*+([\s/]*+)>?)" % (_NO_MARKUP, _NAME, _ATTRIBUTE), re.DOTALL)
# A formatting element that is left open is copied into every later paragraph.
_MAY_STAY_OPEN = re.compile(
    rb"<(?=[biusetcfn])(b|i|u|s|em|tt|big|code|font|nobr|small|strike|strong)(?=([\s/>]))"
    rb"""(?!(?:\s++[\w:-]++(?:="[^"<>]*+"|='[^'<>]*+')?+)*+\s*+>[^<]*+</\1>)""",
    re.IGNORECASE,
)
_EMPTY = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_ENDED_BY_THE_NEXT = frozenset(b"a p li dt dd tr td th option".split())
_ONCE_A_PAGE = frozenset(b"html body".split())  # a second one adds its attributes to the first
_FOREIGN = (b"svg", b"math")  # in these, "/>" closes a tag and nothing else does
_END_ALL_INSIDE = frozenset(
    b"div ul ol dl section article main nav aside header footer table svg select button".split()
)
_WALLS = (b"table", b"object", b"marquee", b"applet", b"template")  # no end tag reaches past these


def tamed(html: bytes) -> bytes:
    tags = len(html) - len(html.replace(b"<", b""))  # several times quicker than `count`
    html = _without_surplus_attributes(html)
    if tags >= _SHALLOW_TAGS:
        html = _flattened(html)
    return _without_copied_formatting(html, min(tags, MAX_TAGS)) if tags >= _FEW_TAGS else html


def _without_surplus_attributes(html: bytes) -> bytes:
    kept, position = [], 0
    while position < len(html) and (sound := _UP_TO_SURPLUS.match(html, position)):
        kept.append(sound[0])
        surplus = _SURPLUS.match(html, sound.end())
        position = surplus.end() if surplus else len(html)
    return b"".join(kept)


def _without_copied_formatting(html: bytes, tags: int) -> bytes:
    """Turns the commonest of such elements into spans."""
    opened = Counter((name.lower(), after == b">") for name, after in _MAY_STAY_OPEN.findall(html))
    copied: Counter[bytes] = Counter()
    for (name, is_bare), count in opened.items():
        copied[name] += min(count, 3) if is_bare else count  # of those that are just alike, three are kept
    for name, _ in copied.most_common():
        if copied.total() * tags > _MOST_COPIES:
            html = re.sub(rb"(?i)(</?)%b(?=[\s/>])" % name, rb"\1span", html)
            del copied[name]
    return html


def _flattened(html: bytes) -> bytes:
    """Turns absurdly deep tags into line breaks, and drops what lies past the last tag that is read."""
    kept: list[bytes] = []
    position, nest = 0, _Nest()
    for number, tag in enumerate(_TAG.finditer(html)):
        if number == MAX_TAGS:
            return b"".join([*kept, html[position : tag.start()]])
        is_end, name, ending = tag.groups()
        if name is None or (name := name.lower()) in _EMPTY:
            continue
        if not (nest.close(name) if is_end else nest.open(name, is_closed=ending.endswith(b"/"))):
            kept += html[position : tag.start()], b"<br>"
            position = tag.end()
    return b"".join([*kept, html[position:]])


class _Nest:
    """The elements that may still be open. In doubt, one is. Both methods say whether the tag may stay."""

    def __init__(self) -> None:
        self._names: list[bytes] = []
        self._places: dict[bytes, list[int]] = {name: [] for name in (*_FOREIGN, *_WALLS)}
        self._met: set[bytes] = set()

    def open(self, name: bytes, *, is_closed: bool) -> bool:
        is_foreign = bool(self._places[b"svg"] or self._places[b"math"])
        if name in _ONCE_A_PAGE:
            is_first = name not in self._met
            self._met.add(name)
            return is_first
        if (is_closed and (is_foreign or name in _FOREIGN)) or (name in _ENDED_BY_THE_NEXT and not is_foreign):
            return True
        self._places.setdefault(name, []).append(len(self._names))
        self._names.append(name)
        return len(self._names) <= _PARSER_DEPTH

    def close(self, name: bytes) -> bool:
        names = self._names
        if names and names[-1] == name:
            place = len(names) - 1
        elif name in _END_ALL_INSIDE and (places := self._places.get(name)):
            place = places[-1]
            if any(self._places[wall][-1:] > [place] for wall in _WALLS):
                return True
        else:
            return True
        while len(names) > place:
            self._places[names.pop()].pop()
        return place < _PARSER_DEPTH
