"""Reads a page's forms, whose fields the light tree leaves out."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from bot.extraction.navigation import Box, FormChoice, Option, PageForm

_MOST_FORMS, _MOST_FIELDS, _MOST_OPTIONS, _LABEL_CHARS = 12, 60, 500, 100
_PERSONAL = "input[type=password i], input[type=email i], input[type=tel i], input[type=file i], textarea"
_BUTTONS = "button:not([type=reset i]):not([type=button i]), input[type=submit i]"
_HINTS = ("type", "placeholder", "aria-label", "title", "id")


def forms_in(tree: LexborHTMLParser) -> list[PageForm]:
    """All but those that ask for a person's data. Their actions are as the page writes them."""
    forms = [_form(each) for each in tree.css("form")[:_MOST_FORMS] if not each.css_first(_PERSONAL)]
    if loose := tree.css("select:not(form select)")[:_MOST_FIELDS]:
        forms.append(PageForm("", "script", choices=tuple(map(_select, loose))))
    return forms


def _form(form: LexborNode) -> PageForm:
    fixed: list[tuple[str, str]] = []
    boxes: list[Box] = []
    radios: dict[str, list[LexborNode]] = {}
    for field in form.css("input[name]:not([disabled])")[:_MOST_FIELDS]:
        name, kind = _get(field, "name"), _get(field, "type").lower() or "text"
        if kind == "radio":
            radios.setdefault(name, []).append(field)
        elif kind in ("text", "search"):
            boxes.append(Box(name, " ".join(_get(field, hint)[:_LABEL_CHARS] for hint in _HINTS)))
        elif kind == "hidden" or (kind == "checkbox" and "checked" in field.attributes):
            fixed.append((name, _get(field, "value") if "value" in field.attributes or kind == "hidden" else "on"))
    choices = [_select(field) for field in form.css("select[name]:not([disabled])")[:_MOST_FIELDS]]
    choices += [_radios(name, group) for name, group in radios.items()]
    method, words = _get(form, "method"), ""
    if button := form.css_first(_BUTTONS):
        method, words = _get(button, "formmethod") or method, _text(button) or _get(button, "value")
        fixed += [(_get(button, "name"), _get(button, "value"))] * bool(_get(button, "name"))
    is_get = method.strip().lower() in ("", "get")
    return PageForm(
        _get(form, "action"), "get" if is_get else "post", words, tuple(fixed), tuple(boxes), tuple(choices)
    )


def _select(select: LexborNode) -> FormChoice:
    options: list[Option] = []
    default = None
    for node in select.css("option")[:_MOST_OPTIONS]:
        option = Option(_get(node, "value") if "value" in node.attributes else _text(node), _text(node))
        if "selected" in node.attributes or not (options or "multiple" in select.attributes):
            default = option.value
        if "disabled" not in node.attributes:
            options.append(option)
    return FormChoice(_get(select, "name") or _get(select, "id"), tuple(options), default)


def _radios(name: str, group: list[LexborNode]) -> FormChoice:
    options = tuple(Option(_get(field, "value"), _caption(field)) for field in group)
    return FormChoice(
        name, options, next((_get(field, "value") for field in group if "checked" in field.attributes), None)
    )


def _caption(field: LexborNode) -> str:
    after = field.next
    while after is not None and after.tag == "-text" and not _text(after):
        after = after.next
    return _text(after) if after is not None else _get(field, "value")


def _get(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def _text(node: LexborNode) -> str:
    return " ".join(node.text()[: _LABEL_CHARS * 4].split())[:_LABEL_CHARS]
