"""A guess at what a message is about, from the commands whose examples use its words."""

from collections import Counter

from bot.conversation.command import Command
from bot.conversation.situation import Situation
from bot.conversation.understanding.examples import Example, ExampleIndex, indexes
from bot.conversation.understanding.references import refer
from bot.conversation.understanding.terms import CONTENT, SentenceTerm
from bot.language.lexicon import Lexicon

_VAGUE = 0.5  # what a word such as "how" counts for


def likely(text: str, situation: Situation) -> list[tuple[Command, float]]:
    """Each with the share of the message's telling words that speak for it, likeliest first."""
    guesses = (guess for index in indexes(situation.lexicon) for guess in _in_language(text, index, situation))
    best: dict[str, tuple[Command, float]] = {}
    for command, share in sorted(guesses, key=lambda guess: -guess[1]):
        best.setdefault(repr(command), (command, share))
    return list(best.values())


def _in_language(text: str, index: ExampleIndex, situation: Situation) -> list[tuple[Command, float]]:
    dialect = index.dialect
    terms = dialect.terms(text, mend=True)
    telling = [term for term in terms if term.weight == CONTENT]
    vague = dialect.keys("asking") | dialect.keys("vague") | dialect.keys("negation")
    votes: dict[str, dict[SentenceTerm, float]] = {}
    examples: dict[str, Example] = {}
    for term in telling:
        using = [example for example in index.using(term.key) if _has_work(example, situation)]
        examples |= {example.meaning: example for example in using}
        counts = Counter(example.meaning for example in using)
        for meaning, count in counts.items():
            votes.setdefault(meaning, {})[term] = count / max(counts.values()) * (_VAGUE if term.key in vague else 1)
    guesses = []
    for meaning, voted in votes.items():
        example = examples[meaning]
        if len(voted) > 1 or not {term.key for term in voted} <= vague:
            work = example.kind.about
            naming = refer(terms, work, dialect, situation, frozenset()).terms if work else frozenset()
            counted = [term for term in telling if term in voted or term not in naming]
            share = sum(voted.values()) / sum(_VAGUE if term.key in vague else 1 for term in counted)
            guesses.append((example.kind.model_validate(example.fields), share))
    return [(command, share) for command, share in guesses if command.fits(situation)]


def _has_work(example: Example, situation: Situation) -> bool:
    return example.kind.about is None or bool(situation.of(example.kind.about))


def are_all_known(text: str, lexicon: Lexicon) -> bool:
    """Whether it has only words that the bot is spoken to with, and so names nothing to look for."""
    index = indexes(lexicon)[0]
    return all(term.weight < CONTENT or index.using(term.key) for term in index.dialect.terms(text))
