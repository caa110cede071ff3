"""Chooses between a model's reading and that of the rules, so that a weak model can't spoil a plain message."""

from collections.abc import Iterable, Iterator

from bot.conversation.command import Command, Effect
from bot.conversation.commands.plans.creation import MakePlan, Remind
from bot.conversation.commands.plans.single_steps import Later
from bot.conversation.commands.results.answers import LookUp
from bot.conversation.commands.results.discussion import Discuss
from bot.conversation.commands.results.views import HideRows, ShowView
from bot.conversation.commands.tasks.briefs import Find, FindAtPlace, FindSubject
from bot.conversation.commands.tasks.columns import AddColumns
from bot.conversation.commands.tasks.revisions import FindSame, Revise
from bot.conversation.commands.tasks.typed_briefs import AmendBrief, StartBrief
from bot.conversation.options import AnswerOption, choice
from bot.conversation.understanding.utterance import Reading, Utterance
from bot.language.brief import Brief
from bot.language.criteria import AnyOf, Not, Order, Period, Place, Preference, Range
from bot.language.lexicon import Lexicon
from bot.language.phrases import plain_words
from bot.language.requests.description import describe_criterion
from bot.language.requests.parser import is_within_grammar, narrowed_request
from bot.language.requests.reader import read_criteria, read_fully

_ROOT_LETTERS = 4
# Commands that do the same job, by the one that stands for them.
_FAMILIES: dict[type[Command], tuple[type[Command], ...]] = {
    Find: (FindSubject, FindAtPlace, StartBrief),
    Revise: (AmendBrief, FindSame, AddColumns),
    MakePlan: (Remind, Later),
    ShowView: (LookUp, HideRows),
}


def settle(by_model: tuple[Command, ...], by_rules: Reading, said: Utterance) -> Reading:
    """The model leads, unless the rules account for the whole message and the model falls short of them."""
    if not by_model:
        return by_rules
    ruled = by_rules.commands
    if by_rules.is_loose or by_rules.is_answer or by_rules.left_out or not ruled:
        return Reading(by_model)
    if _families(ruled) <= _families(by_model):
        return Reading(by_model) if all(_improves(each, ruled, said) for each in by_model) else by_rules
    if len(ruled) > 1 or _is_beyond_doubt(ruled[0], by_model, said):
        return by_rules
    changes = [each for each in by_model if each.effect is Effect.CHANGES]
    if not all(map(_is_borne_out, by_model)):
        if not (ruled[0].label and changes[0].label):
            return by_rules
        return Reading(choices=(_offer(ruled[0]), choice(changes[0].label, *by_model)))
    is_passed_over = ruled[0].effect is Effect.CHANGES and ruled[0].label and not changes
    if is_passed_over and not any(isinstance(each, Discuss) for each in by_model):
        return Reading(by_model, (_offer(ruled[0]),), is_guess=True)
    return Reading(by_model)


def falls_short(brief: Brief, request: str, lexicon: Lexicon) -> bool:
    """Whether a model's brief lacks something of a request that the rules read plainly."""
    read = read_fully(request, lexicon)
    if read is None or not (read.is_plain and is_within_grammar(request, lexicon)):
        return False
    ruled = read.brief
    demands = [*brief.criteria, *brief.preferences]
    has_place = brief.place or any(isinstance(leaf, Place) for leaf in _leaves(demands))
    words = " ".join([brief.subject, brief.place or "", *map(describe_criterion, demands)])
    return (
        bool(ruled.place and not (has_place or _roots(ruled.place) & _roots(words)))
        or (read.names_columns and len(brief.columns) < len(ruled.columns))
        or _flags(brief) < _flags(ruled)
        or not set(ruled.sources) <= set(brief.sources)
        or not _roots(ruled.subject) & _roots(words)
        or _lacks([*ruled.criteria, *ruled.preferences], demands, words)
    )


def _improves(command: Command, ruled: tuple[Command, ...], said: Utterance) -> bool:
    """Where both agree on the job, the rules mostly have all that there is to read. The model may find a second."""
    lexicon = said.situation.lexicon
    if not _families([command]) <= _families(ruled):
        return _is_borne_out(command)
    if isinstance(command, StartBrief):
        return len(ruled) > 1 or not falls_short(command.brief, said.text, lexicon)
    if isinstance(command, AmendBrief):
        new, read = command.amendment, read_criteria(said.without_task, lexicon)
        limits = [each for each in read.criteria if isinstance(each, Range)]
        return bool(read.leftover) or not _lacks(limits, [*new.criteria, *new.preferences, *new.dropped], "")
    return False


def _is_borne_out(command: Command) -> bool:
    """Whether it changes nothing, or was checked against the message's words."""
    return command.effect is not Effect.CHANGES or isinstance(command, StartBrief | AmendBrief | Later)


def _is_beyond_doubt(ruled: Command, by_model: tuple[Command, ...], said: Utterance) -> bool:
    """Whether the rules' command holds, though the model took the message for another job."""
    if said.is_question and all(each.effect is not Effect.CHANGES for each in by_model):
        return False
    if any(each.is_whole and not each.has_text and each.command == ruled for each in said.matches):
        return True
    if any(isinstance(each, StartBrief | AmendBrief | LookUp) for each in by_model):
        return isinstance(ruled, MakePlan)
    if isinstance(ruled, Find):
        return narrowed_request(said.text, said.situation.lexicon) is not None and not said.is_remark
    return isinstance(ruled, MakePlan) or (isinstance(ruled, Revise) and said.has_digits)


def _lacks(ruled: Iterable[Preference], given: Iterable[Preference], words: str) -> bool:
    """Whether a number, a date, an order or a word of the rules' criteria has no counterpart."""
    leaves, roots = list(_leaves(given)), _roots(words)
    for leaf in _leaves(ruled):
        if isinstance(leaf, Range):
            is_kept = any(_numbers(leaf) & _numbers(each) or isinstance(each, Period) for each in leaves)
        elif isinstance(leaf, Period | Order):
            is_kept = any(isinstance(each, type(leaf) | Range) for each in leaves)
        else:
            is_kept = bool(_roots(describe_criterion(leaf)) & roots)
        if not is_kept:
            return True
    return False


def _flags(brief: Brief) -> int:
    return sum(bool(column.feature) for column in brief.columns)


def _leaves(demands: Iterable[Preference]) -> Iterator[Preference]:
    for demand in demands:
        if isinstance(demand, AnyOf | Not):
            yield from _leaves(demand.options if isinstance(demand, AnyOf) else [demand.criterion])
        else:
            yield demand


def _numbers(demand: Preference) -> set[float | None]:
    if isinstance(demand, Range):
        return {demand.low, demand.high} - {None}
    return {demand.target} if isinstance(demand, Order) else set()


def _roots(text: str) -> set[str]:
    return {word.removesuffix("s")[:_ROOT_LETTERS] for word in plain_words(text)}


def _families(commands: Iterable[Command]) -> set[type[Command]]:
    return {next((head for head, kinds in _FAMILIES.items() if type(each) in kinds), type(each)) for each in commands}


def _offer(command: Command) -> AnswerOption:
    return choice(command.label, command)
