"""What a schedule was asked to do. Goals are stored, so this shape is a file format."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from bot.flows.graph import Flow, Step
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.requests.parser import read_request
from bot.language.terms import stem, vocabulary_of
from storage.store import Store


class Goal(BaseModel):
    model_config = ConfigDict(frozen=True)

    title: str
    deliverable: str
    steps: tuple[Step, ...] = ()
    flow_id: int | None = None  # a saved flow, in place of steps of its own
    choice: Literal["", "sites", "competitors", "place"] = ""  # what only the user can say, and has not yet
    first_search: str = ""  # a request whose task starts with the schedule, which then watches it
    replaces_plan: int | None = None  # which is cancelled when this starts

    def flow(self, store: Store) -> Flow | None:
        """None if its saved flow is gone."""
        if self.flow_id is None:
            return Flow(name=self.title, steps=self.steps)
        saved = store.runs.flow(self.flow_id)
        return Flow.model_validate(saved.flow) if saved else None

    @property
    def sites(self) -> list[str]:
        return [step.settings["url"] for step in self.steps if step.kind == "news"]

    @property
    def companies(self) -> list[str]:
        return [step.settings["company"] for step in self.steps if step.kind == "company_news"]

    def essence(self, lexicon: Lexicon) -> object:
        """Equal for two wordings of one goal."""
        if self.first_search:
            return self.choice, _essence(Step(id="1", kind="task", settings={"request": self.first_search}), lexicon)
        return (
            self.flow_id,
            self.choice,
            sorted(repr(_essence(step, lexicon)) for step in self.steps if step.kind != "end"),
        )


def reported(*steps: Step, quiet: bool = False) -> tuple[Step, ...]:
    """These steps, and then the check of what they deliver."""
    ids = tuple(step.id for step in steps)
    return *steps, Step(id="end", kind="end", after=ids, settings={"parts": ids, "quiet": quiet})


def _essence(step: Step, lexicon: Lexicon) -> object:
    settings = {name: value for name, value in step.settings.items() if name != "called"}
    if step.kind == "task":
        brief = read_request(settings["request"], lexicon)
        fields = sorted(column.field for column in brief.columns)
        return (
            _gist(f"{brief.subject} {brief.place or ''}", lexicon),
            brief.criteria,
            brief.preferences,
            brief.count,
            fields,
            brief.sources,
        )
    if step.kind == "research":
        settings["question"] = _gist(settings["question"], lexicon)
    if step.kind == "notify":
        settings["text"] = _gist(settings["text"], lexicon)
    return step.kind, sorted(
        (name, list(value) if isinstance(value, tuple) else value) for name, value in settings.items()
    )


def _gist(text: str, lexicon: Lexicon) -> list[str]:
    vocabulary = vocabulary_of(lexicon)
    padding = (vocabulary.marked("articles") | {"my", "our", "please"}) - vocabulary.negations
    return [stem(word) for word in plain_words(text) if word not in padding]
