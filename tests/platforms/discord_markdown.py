"""Discord's markdown as a client shows it, for the fake."""

import re

TOKEN = re.compile(
    r"""\\(?P<escaped>[^0-9A-Za-z\s])
    | <(?P<bracketed>https?://[^\s>]+)>
    | (?P<link>https?://[^\s<]+)
    | (?P<bold>\*\*)
    | <@(?P<user>\d+)>
    | <(?P<command>/[a-z]+):\d+>
    | (?P<mention><@[!&]\d+>|@everyone|@here)
    | (?P<markup>[*_~`|\[]|<[\#:ta/]|^[^\S\n]*(?:\#+|-\#|>+|[-+]|\d+\.)[ ])
    | (?P<plain>.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def read(content):
    """The visible text, its bold parts, and any markup other than bold that would take effect."""
    parts, stray = [""], []  # parts at odd places are bold
    for token in TOKEN.finditer(content):
        if token["bold"]:
            parts.append("")
            continue
        parts[-1] += f"@User {token['user']}" if token["user"] else token[token.lastgroup]
        if token.lastgroup in ("markup", "mention"):
            stray.append(token[0])
    if len(parts) % 2 == 0 or not all(parts[1::2]):
        stray.append("**")
    return "".join(parts), parts[1::2], stray
