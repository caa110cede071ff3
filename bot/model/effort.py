"""How much one kind of call may think, write and wait."""

from typing import NamedTuple

from bot.settings import Settings

# Thoughts count against the output limit, and some models can't stop thinking. Anthropic's budget for "low" is 2,048.
_ROOM_FOR_THOUGHT, _ROOM_IF_UNASKED = 4000, 2000
_CALL_CHARS, _OLLAMA_CALL_CHARS = 24_000, 6000  # by default, Ollama silently cuts a prompt at 4,096 tokens


class Effort(NamedTuple):
    answer_tokens: int = 3000  # at most 6,000, or 4,000 with thought: many endpoints refuse a limit above 8,192
    thinks: bool = False  # a little. Otherwise as little as the model allows
    is_reading: bool = False  # it goes through pages in bulk, so the operator's cheaper model does it
    seconds: float | None = None  # if it can't wait as long as the settings allow

    @property
    def output_tokens(self) -> int:
        return self.answer_tokens + (_ROOM_FOR_THOUGHT if self.thinks else _ROOM_IF_UNASKED)


def call_chars(settings: Settings) -> int:
    """How much page text goes into one call."""
    is_ollama = (settings.reading_model or settings.model or "").startswith("ollama:")
    return _OLLAMA_CALL_CHARS if is_ollama else _CALL_CHARS
