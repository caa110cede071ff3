"""What the browser does on a page before it is read, and what that showed."""

from dataclasses import dataclass

from bot.web.outcomes import Fetched


@dataclass(frozen=True, slots=True)
class Actions:
    """Nothing in a form is chosen, and no form is submitted."""

    choices: tuple[tuple[str, str], ...] = ()  # the name or id of a select, and the value to choose
    apply_labels: tuple[str, ...] = ()  # in lower case: the button with one of them is then pressed once
    more_label: str = ""  # of the control that is then pressed for as long as it brings something


@dataclass(frozen=True, slots=True)
class BrowserViews:
    pages: list[Fetched]  # several if a press replaced what was shown
    is_exhausted: bool = False  # the control worked, and then had no more
