"""Commands as a model fills them in, where the real ones hold a brief, a view or a step."""

from collections.abc import Sequence
from typing import Literal, cast

from pydantic import BaseModel, ConfigDict, PositiveInt

from bot.conversation.command import Command, Number
from bot.conversation.commands.approvals import AskForYes
from bot.conversation.commands.plans.single_steps import Later, StepParts
from bot.conversation.commands.results import answers, discussion
from bot.conversation.commands.results.saved_views import last_shown, recall
from bot.conversation.commands.tasks.typed_briefs import AmendBrief, Amendment, StartBrief
from bot.conversation.interpretation.conditions import demands_of
from bot.conversation.interpretation.grounds import Grounds, Unfounded
from bot.conversation.turn import Turn
from bot.language.brief import Brief, Column, Synonym
from bot.language.criteria import Criterion, Order
from bot.language.lexicon import Lexicon, fold
from bot.language.requests.columns.names import column_named, settled, usual_columns
from bot.language.requests.limits.currencies import currency_of, in_currency
from bot.language.requests.sources import open_request
from bot.language.requests.topics import ANYTHING, Topic, measured_by, topic_of
from bot.model.prompts.meaning import FlatCondition
from bot.notebook.query.views import View
from bot.tasks.state import brief_of

_SUBJECT_CHARS = 120


class CommandForm(BaseModel):
    """Its name, without "Form", and its docstring are what the model is told."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        """Raises `ValueError` or `Refusal`."""
        raise NotImplementedError


class _BriefForm(CommandForm):
    subject: str = ""
    count: PositiveInt | None = None
    column: tuple[str, ...] = ()
    anywhere: bool = False
    not_site: tuple[str, ...] = ()
    also_web: bool = False

    def _subject(self, grounds: Grounds) -> str:
        if subject := " ".join(self.subject.split())[:_SUBJECT_CHARS]:
            grounds.require_echo(subject)
        return subject

    def _columns(self, grounds: Grounds) -> list[Column]:
        for name in self.column:
            grounds.require_echo(name)
        return [_column(name.strip(), grounds.lexicon) for name in self.column]

    def _sources(self, grounds: Grounds) -> tuple[tuple[str, ...], bool]:
        """Code reads the addresses. The model says only which of them are ruled out, and whether others may be read."""
        named = grounds.sources
        ruled_out = {site for each in self.not_site for site in open_request(each, grounds.lexicon)[1].addresses}
        sites = tuple(each for each in named.addresses if each not in ruled_out)
        return sites, bool(sites) and (named.only or not (self.also_web or named.are_examples))


class FindForm(_BriefForm):
    """Start a new search for a list. subject: the things, with no place or condition: "flats to rent". count: as in
    "top 20". column: only those asked for; end a yes-or-no one with "?", as "parking?". Sites in the message are read,
    and no others unless also_web. language: the message's, as "en". english: the subject in English, if it is not."""

    language: str = ""
    english: str = ""

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        return StartBrief(request=grounds.request, brief=self.brief(conditions, grounds))

    def brief(self, conditions: Sequence[FlatCondition], grounds: Grounds) -> Brief:
        lexicon = grounds.lexicon
        if not (subject := self._subject(grounds)):
            raise Unfounded("no subject")
        bare = Brief(subject=subject, language=self.language if self.language in lexicon.languages else None)
        english = " ".join(self.english.split())[:_SUBJECT_CHARS]
        if english and not bare.language and fold(english) != fold(subject):  # rows are tested with the word files
            bare = Brief(subject=english, synonyms=(Synonym(word=subject, means=english),))
        columns, (sources, only_sources) = self._columns(grounds), self._sources(grounds)
        topic = measured_by(topic_of(bare, lexicon), columns)
        demands = demands_of(conditions, grounds, topic)
        place = demands.take_place()
        currency = currency_of(place, lexicon)
        criteria = cast(tuple[Criterion, ...], tuple(in_currency(each, currency) for each in demands.criteria))
        preferences = tuple(in_currency(each, currency) for each in demands.preferences)
        return Brief(
            subject=bare.subject,
            synonyms=bare.synonyms,
            language=bare.language,
            place=place,
            anywhere=self.anywhere and place is None,
            criteria=criteria,
            preferences=preferences,
            count=self.count,
            columns=settled(columns or usual_columns(topic, [*criteria, *preferences], lexicon), criteria, topic),
            sources=sources,
            only_sources=only_sources,
        )


class ReviseForm(_BriefForm):
    """Change what a list task seeks. Give only what is new. drop: the number of a criterion that goes or is replaced.
    A new place replaces the old. as_new: start another task so, and keep this one."""

    task: Number | None = None
    drop: tuple[PositiveInt, ...] = ()
    drop_column: tuple[str, ...] = ()
    as_new: bool = False

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        task = answers.task_meant(turn, self.task)
        old = brief_of(task)
        numbered = [*old.criteria, *old.preferences]
        if any(number > len(numbered) for number in self.drop):
            raise Unfounded("no such criterion")
        demands = demands_of(conditions, grounds, _topic(turn, old))
        place, (sources, only_sources) = demands.take_place(), self._sources(grounds)
        amendment = Amendment(
            subject="" if self.subject == old.subject else self._subject(grounds),
            place=place,
            anywhere=self.anywhere,
            count=self.count,
            criteria=tuple(demands.criteria),
            preferences=tuple(demands.preferences),
            dropped=tuple(numbered[number - 1] for number in self.drop),
            columns=tuple(self._columns(grounds)),
            dropped_columns=self.drop_column,
            sources=sources,
            only_sources=only_sources,
        )
        if amendment == Amendment():
            raise Unfounded("no change")
        number = task.id if self.drop or self.as_new else self.task
        return AmendBrief(task=number, amendment=amendment, words=grounds.request, as_new=self.as_new)


class _ViewForm(CommandForm):
    task: Number | None = None
    status: Literal["matches", "unsure", "rejected", "gone", "all"] = "matches"
    limit: PositiveInt | None = None

    def _view(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> View:
        """Only what was said is set."""
        said = self.model_dump(include=set(View.model_fields), exclude_unset=True)
        topic = _topic(turn, brief_of(answers.task_meant(turn, self.task))) if conditions else ANYTHING
        demands = demands_of(conditions, grounds, topic)
        if order := next((each for each in demands.preferences if isinstance(each, Order)), None):
            said |= {"field": order.field or order.attribute, "highest_first": order.best == "highest"}
        if said.get("field") == "price_per_area":
            said |= {"field": "price", "per": "area"}
        filters = [each for each in (*demands.criteria, *demands.preferences) if not isinstance(each, Order)]
        return View.model_validate(said | ({"filters": filters} if filters else {}))


class LookUpForm(_ViewForm):
    """Show, order, count or sum up the rows that a task has found, and change nothing. field: what to sum up. per:
    what to divide it, or the order's field, by. of_last: narrow or reorder the rows just shown."""

    show: Literal["list", "count", "sum", "average", "median"] = "list"
    field: str | None = None
    per: str | None = None
    group_by: str | None = None
    of_last: bool = False

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        view = self._view(conditions, grounds, turn)
        if not (self.of_last and (shown := last_shown(turn))):
            return answers.LookUp(task=self.task, view=view)
        task, last = recall(turn, shown)
        changes = {name: getattr(view, name) for name in view.model_fields_set}
        changes |= {"filters": [*last.filters, *view.filters]} | ({"per": view.per} if view.field else {})
        return answers.LookUp(task=task.id, view=last.model_copy(update=changes))


class AnswerForm(_ViewForm):
    """Reply in prose, and change nothing: to compare, recommend, summarise, explain a word, answer a question about
    the bot, or meet a remark. The writer sees a task's rows, narrowed by any conditions. Give `task` if it is about
    one. mail: draft an e-mail, which goes only on Send. to: its address, if the message has one."""

    mail: bool = False
    to: str = ""

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        view = self._view(conditions, grounds, turn)
        return discussion.Discuss(
            task=self.task,
            question=grounds.request,
            view=view if view.model_fields_set else None,
            is_mail=self.mail,
            to=self.to if "@" in self.to else "",
        )


class LaterForm(CommandForm, StepParts):
    """Do one thing at a time, or on a rhythm. text: what to remind of; an e-mail's words, copied exactly; or what to
    search for, research or digest. who: an e-mail's addresses, or whom to remind if not the user. An e-mail with no
    `when` is for now."""

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        grounds.require_recipient(self.who)
        if self.text and self.act == "email":  # it may go with no further yes
            grounds.require_quote(self.text)
        if self.subject:
            grounds.require_echo(self.subject)
        if not (self.when or self.text or self.act == "email"):
            raise Unfounded("nothing to do later")
        return Later(**self.model_dump())


class YesForm(CommandForm):
    """Agree to what the bot has just asked."""

    def command(self, conditions: Sequence[FlatCondition], grounds: Grounds, turn: Turn) -> Command:
        return AskForYes()


def _column(name: str, lexicon: Lexicon) -> Column:
    if (words := name.strip("¿?？ ")) != name:
        return Column(name=words, field=fold(words), feature=words)
    return column_named(name, lexicon)[0]


def _topic(turn: Turn, brief: Brief) -> Topic:
    return measured_by(topic_of(brief, turn.lexicon), brief.columns)
