"""The one ordered list of recognisers. The first that makes something of a message has it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from bot.conversation.command import Command, Effect
from bot.conversation.commands.plans import changes, creation
from bot.conversation.commands.results import answers, publications, rows, views
from bot.conversation.commands.results.tokens import speaks_of_results
from bot.conversation.commands.small_talk import SmallTalk
from bot.conversation.commands.tasks import briefs, research, revisions, watches
from bot.conversation.commands.undo import Undo
from bot.conversation.options import Yes, choice
from bot.conversation.pending import open_question
from bot.conversation.recent_work import recent_buttons
from bot.conversation.situation import WorkType
from bot.conversation.turn import Turn
from bot.conversation.understanding import compounds, doubts, frames
from bot.conversation.understanding.asides import without_asides
from bot.conversation.understanding.deferrals import deferred
from bot.conversation.understanding.utterance import Reading, Utterance, reading

Recogniser = Callable[[Turn, Utterance], Reading | None]

_TIE = 0.004  # of rank


def recognise(turn: Turn, said: Utterance) -> Reading:
    """Raises `Refusal`."""
    if found := _first(_OF_THE_VERY_WORDS, turn, said):
        return found
    is_known = any(each.is_exact for each in said.matches)
    if not is_known and (found := _without_its_reasons(turn, said)):
        return found
    wordings, guess, lost = [], None, None
    for wording in [said] if is_known else _wordings(said):
        wordings.append(wording)
        found = _first(RECOGNISERS, turn, wording)
        if found and found.is_lost:
            lost = lost or found
            continue
        if found and not found.is_guess and (guess is None or not found.makes_changes):
            return found if wording is said or wording is said.core else replace(found, is_loose=True)
        guess = guess or found
    last_resorts = (_first(_LAST_RESORTS, turn, wording) for wording in wordings)
    lost = None if said.is_remark and not said.has_digits else lost
    return guess or next(filter(None, last_resorts), None) or lost or doubts.guesses(turn, said.core)


def recognise_alone(said: Utterance) -> Command | None:
    """By those that need no stored work."""
    if said.command:
        return said.command
    if said.is_about_later:
        return creation.MakePlan(request=said.text)
    if ordered := research.ordered(said):
        return ordered
    if change := revisions.change_in(said):
        return revisions.Revise(task=said.task, change=change)
    if said.orders_search or said.is_request:
        return briefs.Find(request=said.text)
    is_question = speaks_of_results(said.text, said.situation.lexicon)
    return views.ShowView(task=said.task, question=said.text) if is_question else None


def answer(turn: Turn, said: Utterance) -> Reading | None:
    """To the question that the bot has open."""
    question = open_question(turn)
    commands = question.answer(turn, said) if question else ()
    return Reading(commands, is_answer=True) if commands else None


def typed_button(turn: Turn, said: Utterance) -> Reading | None:
    """A recent button's label. "Pause" and its like mean the speaker's own work, whoever the button was for."""
    for buttons in recent_buttons(turn):
        for label, command in buttons:
            if said.is_label(label):
                meant = said.command
                is_order = meant and meant.about and meant.effect is Effect.CHANGES and command.about is not None
                is_own = is_order or said.is_only("declining") or isinstance(command, Undo)
                return None if command.opens_form or is_own else reading(command)
    return None


def example(turn: Turn, said: Utterance) -> Reading | None:
    """An example accounts for all of it. Two changes that it fits equally well are a question."""
    if said.command is None:
        return None
    best, *others = (match for match in said.matches if match.is_whole)
    if isinstance(best.command, Yes):  # no question is open, so "great" is praise
        best = next((match for match in others if isinstance(match.command, SmallTalk)), best)
    rivals = [match for match in others if best.rank - match.rank < _TIE and match.command.about != best.command.about]
    tied = [match.command for match in (best, *rivals) if match.is_suitable and match.command.label]
    if len(tied) > 1 and all(command.effect is Effect.CHANGES for command in tied):
        return Reading(choices=tuple(choice(command.label, command) for command in tied))
    if isinstance(best.command, rows.RowCommand) and not best.command.row:  # "#3" is a row here, and no task
        return rows.recognise(turn, said) or reading(best.command)
    if isinstance(best.command, watches.Watch) and best.has_text:  # its slot takes any words
        return None if said.talk.has("column") else watches.recognise(turn, said) or reading(best.command)
    if best.command.effect is not Effect.CHANGES and not (best.is_exact or best.has_text):
        order = frame(turn, said)
        if order and (best.command.effect is Effect.TALKS or order.commands[0].effect is Effect.CHANGES):
            return order
    return reading(best.command)


def frame(turn: Turn, said: Utterance) -> Reading | None:
    return frames.framed(said)


def near_frame(turn: Turn, said: Utterance) -> Reading | None:
    return frames.nearly_framed(said)


def later(turn: Turn, said: Utterance) -> Reading | None:
    return deferred(said, lambda rest: _first((example, frame), turn, rest))


def several(turn: Turn, said: Utterance) -> Reading | None:
    found = compounds.all_parts(said, lambda part: _first(_OF_ONE_REQUEST, turn, part))
    # "Only 12? I thought there'd be more" is one question.
    is_looking = found and isinstance(found.commands[0], views.ShowView) and not found.makes_changes
    return (frame(turn, said) if is_looking else None) or found


def some(turn: Turn, said: Utterance) -> Reading | None:
    return compounds.some_parts(said, lambda part: _first(_OF_ONE_REQUEST, turn, part))


def praise(turn: Turn, said: Utterance) -> Reading | None:
    """A remark with thanks in it asks for nothing: "wow, that was fast"."""
    is_plain = not (said.is_question or said.is_denial or said.has_digits or "?" in said.text or said.has("wishing"))
    has_more = said.has("objecting") or said.has("condition")
    if is_plain and said.has("praising") and said.has("remarking") and not has_more:
        return reading(SmallTalk(topic="thanks"), is_loose=True)
    return None


def _without_its_reasons(turn: Turn, said: Utterance) -> Reading | None:
    """An aside may be a reminder's text, but it is never a filter on rows, nor a search of its own."""
    brief = without_asides(said.core) if said.addressed and said.situation.of(WorkType.TASK) else said.core
    if (
        brief is said.core
        or said.is_about_later
        or frame(turn, said.core)
        or (found := _first(RECOGNISERS, turn, brief)) is None
    ):
        return None
    shows = all(command.effect is Effect.SHOWS for command in found.commands)
    revises = all(isinstance(command, revisions.Revise) for command in found.commands) and said.core.is_request
    is_sure = found.commands and not (found.is_guess or found.is_lost or said.orders_search)
    return replace(found, is_loose=True) if is_sure and (shows or revises) else None


def _wordings(said: Utterance) -> Iterator[Utterance]:
    """Each is made only if those before it were not understood."""
    yield said.core
    if said.core is not said:
        yield said
    respelled = said.core.respelled
    if respelled is not said.core:
        yield respelled
    if said.addressed and (brief := without_asides(respelled)) is not respelled:
        yield brief.core


def _first(recognisers: tuple[Recogniser, ...], turn: Turn, said: Utterance) -> Reading | None:
    return next(filter(None, (recogniser(turn, said) for recogniser in recognisers)), None)


_OF_ONE_REQUEST: tuple[Recogniser, ...] = (
    example,
    publications.recognise,
    watches.recognise,
    creation.recognise,
    later,
    research.recognise,
    revisions.recognise_refocus,
    rows.recognise,
    frame,
    views.recognise,
    revisions.recognise,
    briefs.recognise,
)
_OF_THE_VERY_WORDS: tuple[Recogniser, ...] = (answer, typed_button, answers.recognise_page, views.recognise_saved)
RECOGNISERS: tuple[Recogniser, ...] = (changes.recognise, several, *_OF_ONE_REQUEST)
_LAST_RESORTS: tuple[Recogniser, ...] = (some, near_frame, revisions.recognise_without_task, praise)
