"""Questions about one row: why it has its status, its link, and where a value came from."""

import re

from bot.conversation.command import Command, Effect
from bot.conversation.commands.results.answers import task_meant
from bot.conversation.commands.results.reasons import explain
from bot.conversation.commands.results.saved_views import SCROLLBACK
from bot.conversation.commands.tasks.choice import TaskCommand
from bot.conversation.options import choice
from bot.conversation.pending import Choose
from bot.conversation.recent_work import recent_buttons
from bot.conversation.situation import Situation
from bot.conversation.slash import HelpTopic, SlashArguments, slash
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems, task_number, without_task_number
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.language.criteria import Mention
from bot.language.lexicon import fold
from bot.language.pages.fields import field_for, field_label
from bot.messages import Span, bold
from bot.notebook.cards import Card, read_cards
from bot.notebook.query.columns import Columns
from bot.notebook.query.lookup import look_up
from bot.notebook.query.views import View
from bot.notebook.stored import evidence_of
from bot.tasks.messages.reports import name_of
from bot.tasks.messages.view_text import shown_cell, title_of
from bot.tasks.state import brief_of
from bot.wording import counted, shorten
from storage.tables import Task

_NUMBER = re.compile(r"(?:the )?(?:(?:row|number|card|result|item|no\.?|nr\.?) ?)?#?([0-9]{1,9})\??", re.IGNORECASE)
_PLACE = re.compile(r"(?:the )?(\w+)(?: \w+)?", re.IGNORECASE)
_LINK = re.compile(r"\w+://\S+")
_KEY = re.compile(r"[ru][0-9a-f]{14}")
_CHOICES, _CANDIDATES, _QUOTE_CHARS, _CELLS_SHOWN = 8, 200, 200, 25
_LONGEST_QUESTION = 10  # words
_HOW = "Name it by its number in the last list, its title, its link, or its key in the spreadsheet."


class RowCommand(TaskCommand, abstract=True):
    effect = Effect.SHOWS

    row: str = ""  # its number or place in the last list, words of its title, its link or its key
    is_listed: bool = False  # the sentence is about a row only if `row` clearly names one

    def fits(self, situation: Situation) -> bool:
        is_clear = _NUMBER.fullmatch(self.row) or _KEY.fullmatch(self.row) or _LINK.fullmatch(self.row)
        return bool(not self.is_listed or is_clear or _place(self.row, situation.lexicon.table("query_ordinals")))

    def run(self, turn: Turn) -> None:
        listed = listed_rows(turn)
        if not self.row and len(listed) != 1:
            self.about_all(turn, listed)
            return
        meant = self._listed(turn, listed) or self
        task = task_meant(turn, meant.task or _holder(turn, meant.row))
        keys = _cards_named(turn, task, meant.row)
        cards = list(read_cards(turn.store, task.agent_id, [task.id], keys[:_CHOICES]))
        if not cards:
            raise Refusal(f"{name_of(task)} has no row “{shorten(self.row, 60)}”. {_HOW}")
        if len(cards) == 1:
            self.show(turn, task, cards[0])
            return
        numbered = list(enumerate(cards, 1))
        choices = (
            choice(f"{place}. {title_of(card)}", self.but(task=task.id, row=card.key)) for place, card in numbered
        )
        lines = (f"\n{place}. {title_of(card)} ({card.status})" for place, card in numbered)
        question = f"{counted(len(keys), 'row')} of task {task.id} fit that. Which one?"
        turn.ask(Choose(choices=tuple(choices)), question, *lines)

    def show(self, turn: Turn, task: Task, card: Card) -> None:
        raise NotImplementedError

    def about_all(self, turn: Turn, listed: dict[int, "Why"]) -> None:
        """No row was named, and the last list has several or none."""
        task_meant(turn, self.task)
        choices = (choice(f"Row {place}", self.but(task=why.task, row=why.row)) for place, why in listed.items())
        turn.ask(Choose(choices=tuple(choices)), f"Which row? {_HOW}")

    def _listed(self, turn: Turn, listed: dict[int, "Why"]) -> "Why | None":
        if number := _NUMBER.fullmatch(self.row):
            if int(number[1]) not in listed:
                raise Refusal(f"The last list here has no row {number[1]}. {_HOW}")
            return listed[int(number[1])]
        place = _place(self.row, turn.lexicon.table("query_ordinals")) if self.row else 1
        rows = list(listed.values())
        return rows[place - 1 if place > 0 else place] if place and abs(place) <= len(rows) else None


class Why(RowCommand):
    """Show one row's verdicts, quotes and history."""

    def show(self, turn: Turn, task: Task, card: Card) -> None:
        explain(turn, task, card.key)


class ShowRow(RowCommand):
    """Show all that is known of one row."""

    def show(self, turn: Turn, task: Task, card: Card) -> None:
        names = {column.field: column.name for column in brief_of(task).columns}
        fields = [field for field in dict.fromkeys([*names, *card.cells]) if field in card.cells]
        lines = [
            f"{names.get(field) or field_label(field)}: {shown_cell(card.cells[field])}"
            for field in fields[:_CELLS_SHOWN]
            if field not in ("title", "link")
        ]
        details = "\n".join([f" in task {task.id}: {card.status}.", *lines, *card.links[:3]])
        turn.say(bold(title_of(card)), details, buttons=(Why(task=task.id, row=card.key).button("Why?"),))


class ShowLink(RowCommand):
    """Give one row's link."""

    def show(self, turn: Turn, task: Task, card: Card) -> None:
        turn.say(bold(title_of(card)), "\n" + "\n".join(filter(None, card.links)) or "It has no link.")


class ShowEvidence(RowCommand):
    """Say where a value came from: the words on the page, and the page's address."""

    column: str = ""

    def show(self, turn: Turn, task: Task, card: Card) -> None:
        turn.say(*self._evidence(turn, card))

    def about_all(self, turn: Turn, listed: dict[int, "Why"]) -> None:
        if not listed:
            super().about_all(turn, listed)
            return
        pieces: list[str | Span] = ["Each value comes from the row's page. These are the rows that I showed last."]
        for place, why in listed.items():
            task = task_meant(turn, why.task)
            for card in read_cards(turn.store, task.agent_id, [task.id], [why.row]):
                pieces += [f"\n\n{place}. ", *self._evidence(turn, card)]
        turn.say(*pieces, buttons=tuple(why.button(f"Why {place}?") for place, why in listed.items()))

    def _evidence(self, turn: Turn, card: Card) -> list[str | Span]:
        field = field_for(self.column, turn.lexicon) or fold(self.column)
        shown = [field] if field in card.cells else [each for each in card.cells if each not in ("title", "link")]
        pieces: list[str | Span] = [bold(title_of(card))]
        for name in shown[:_CHOICES]:
            cell = card.cells[name]
            quote = shorten(evidence_of(cell), _QUOTE_CHARS)
            source = quote if "by" in cell else f"read from “{quote}” on {cell['url']}"
            pieces.append(f"\n{field_label(name)}: {shown_cell(cell)}, {source}")
        return pieces


@slash("why", HelpTopic.RESULTS, "Show a row's verdicts, quotes and history", "row")
def _why(line: SlashArguments) -> Command:
    if _NUMBER.fullmatch(line.text):
        return Why(row=line.text)
    return Why(task=task_number(line.text, line.lexicon), row=without_task_number(line.text, line.lexicon))


def recognise(turn: Turn, said: Utterance) -> Reading | None:
    """Any short question about "the second one" or "number 3" is answered by all that is known of that row."""
    places = "|".join(
        word for words in turn.lexicon.table("query_ordinals").values() for word in words if word != "top"
    )
    named = re.search(
        rf"(?i)\bthe (?:{places})(?: one\b|\W*$)|(?:\bnumber |\bno\. ?|\brow |#)[0-9]{{1,3}}\b", said.text
    )
    is_alone = said.place is not None or said.number is not None
    is_asked = (said.is_question or said.text.endswith("?")) and len(said.text.split()) <= _LONGEST_QUESTION
    if said.addressed and (command := _by_its_parts(said, places)) and listed_rows(turn):
        return reading(command)
    if named and (is_alone or is_asked) and said.addressed and listed_rows(turn):
        return reading(ShowRow(row=named[0].strip(" ?.!")), is_loose=not is_alone)
    return None


def _by_its_parts(said: Utterance, places: str) -> RowCommand | None:
    """One row's place or number, and a word for what is wanted of it, in any order: "give me link of first"."""
    talk = said.talk
    for kind, classes in (
        (ShowLink, ("link",)),
        (ShowEvidence, ("origin", "value")),
        (Why, ("why",)),
        (ShowRow, ("details",)),
    ):
        telling = talk.telling(None, *classes, "row", "send")
        words = [talk.request.word(n) for n in telling if not (talk.request.glued(n) and n - 1 in telling)]  # "2nd"
        words = [
            word for word in words if not stems(word) <= stems(" ".join(each.name for each in said.situation.items))
        ]
        if all(map(talk.has, classes)) and len(words) == 1 and re.fullmatch(rf"{places}|[0-9]{{1,2}}", words[0]):
            return kind(row=words[0])
    return None


def listed_rows(turn: Turn) -> dict[int, Why]:
    """The rows of the last list here, by the numbers that it shows."""
    for buttons in recent_buttons(turn, SCROLLBACK):
        numbered = ((re.search("[0-9]+", label), command) for label, command in buttons)
        if rows := {int(number[0]): command for number, command in numbered if number and isinstance(command, Why)}:
            return rows
    return {}


def _place(row: str, ordinals: dict[str, list[str]]) -> int:
    """2 for "the second one", -1 for "the last", and else 0."""
    said = _PLACE.fullmatch(row)
    return next((int(place) for place, words in ordinals.items() if said and said[1].lower() in words), 0)


def _holder(turn: Turn, row: str) -> int | None:
    """A key from a spreadsheet may be of any task."""
    tasks = reversed([*turn.visible_tasks(), *turn.own_tasks()]) if _KEY.fullmatch(row) else ()
    return next((task.id for task in tasks if turn.store.views.card_of(task, row)), None)


def _cards_named(turn: Turn, task: Task, row: str) -> list[str]:
    if key := turn.store.views.card_of(task, row):
        return [key]
    columns, name = Columns(turn.store, task, turn.lexicon), row.strip('"“”?').removeprefix("the ").removesuffix(" one")
    for field in ("link",) if "://" in row else ("title", "words"):
        if field == "words" or field in columns.headings:
            found = look_up(
                View(status="all", filters=[Mention(field="" if field == "words" else field, words=name)]), columns
            )
            cards = read_cards(turn.store, task.agent_id, [task.id], found.keys[:_CANDIDATES])
            exact = [
                card.key for card in cards if name.casefold() in (title_of(card).casefold(), card.links[0].casefold())
            ]
            if found.hits:
                return exact or found.keys
    return []
