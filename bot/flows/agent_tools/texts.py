"""Text that comes from outside, made fit to keep."""

import html
import json
from base64 import b64encode
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

from pydantic_core import from_json

from bot.language.credentials import HIDDEN


def data_in(text: str) -> Any:
    """What the text says as JSON, or None."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError:
        return None


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Hides each secret in the forms in which services echo one."""
    forms = sorted({form for secret in secrets if secret for form in _forms(secret)}, key=len, reverse=True)

    def hidden(text: str) -> str:
        for form in forms:
            text = text.replace(form, HIDDEN)
        return text

    text = hidden(text)
    if forms and (data := data_in(text)) is not None:  # JSON may escape any character
        plain = json.dumps(data, ensure_ascii=False)
        if (cleaned := hidden(plain)) != plain:
            return cleaned
    return text


def _forms(secret: str) -> list[str]:
    escaped = [json.dumps(secret, ensure_ascii=only_ascii)[1:-1] for only_ascii in (True, False)]
    encoded = b64encode(secret.encode()).decode().rstrip("=")
    return [secret, *escaped, encoded, quote(secret), quote(secret, safe=""), quote_plus(secret), html.escape(secret)]
