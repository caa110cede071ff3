"""Whether a text says that a thing has something. "No parking" denies it, and "near the pool" says nothing."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.criteria.words import Phrase, PhraseHit, WordRules, grammar_of
from bot.extraction.page import Cell
from bot.language.lexicon import Lexicon, fold
from bot.language.terms import BREAK, are_rivals, is_a, words_of

_SENTENCE = re.compile(r"(?:[^.!?;|•·\n]|\.(?=\S)|(?<=\b\w)\.|(?<=\b[A-Z][rtd])\.)+[.!?]?")
_QUOTE_CHARS = 160
_REACH = 6  # words between a denial and what it denies
_SPREAD = 5  # words that may stand between two words of a phrase


class FeatureStatement(NamedTuple):
    holds: bool
    quote: str


def find_feature(name: str, text: str, lexicon: Lexicon, language: str | None = None) -> Cell | None:
    """A yes or a no with the sentence that gives it, under the label `name`. None if the text doesn't tell."""
    phrase = _phrase(name, lexicon, language)
    said = statement(phrase, text, phrase.all)
    return said and flag_cell(name, said)


def flag_cell(label: str, said: FeatureStatement) -> Cell:
    return Cell("yes" if said.holds else "no", said.quote, label=label, kind="flag")


def statement(phrase: Phrase, text: str, bits: int) -> FeatureStatement | None:
    """What a text says of these words of the phrase. None if it says nothing, or both yes and no."""
    if not (phrase.bits(text) & bits or phrase.concepts):
        return None
    sentences = [found[0].strip() for found in _SENTENCE.finditer(text)]
    said: dict[bool, str] = {}
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        holds = _in_sentence(phrase, sentence, bits)
        if holds is not None and sentence.endswith("?"):
            holds, sentence = answer_in(following, phrase.grammar), f"{sentence} {following}"
        if holds is not None:
            said.setdefault(holds, sentence)
    if len(said) != 1:
        return None
    holds, sentence = said.popitem()
    return FeatureStatement(holds, _around(phrase, sentence))


def answer_in(text: str, grammar: WordRules) -> bool | None:
    """The yes or no that a text opens with."""
    words = words_of(text[:40])
    if not words or words[0] in grammar.unknown or " ".join(words[:2]) in grammar.unknown:
        return None
    if words[0] in grammar.no or words[0] in grammar.negations:
        return False
    return True if words[0] in grammar.yes else None


def is_affirmed(phrase: Phrase, text: str, hit: PhraseHit) -> bool | None:
    words, grammar = words_of(text), phrase.grammar
    before = [word for word in reversed(words[max(hit.start - _REACH, 0) : hit.start]) if word not in phrase.words]
    after = [word for word in words[hit.end : hit.end + _REACH] if word not in phrase.words]
    if before[:1] and before[0] in grammar.denying_prefixes and words[hit.start - 1] == before[0]:
        return False
    if _is_opposite_state(phrase, words[: hit.start]):
        return False
    if after[:1] and after[0] in grammar.lacking and f"{words[hit.end - 1]}-{after[0]}" in fold(text):
        return False
    answers = (_looking_back(before, grammar), _looking_on(after, grammar))
    return False if False in answers else None if None in answers else True


def _is_opposite_state(phrase: Phrase, before: Sequence[str]) -> bool:
    """What is "out of service" is not "in service", though what is "made out of oak" is oak."""
    grammar = phrase.grammar
    is_out = any(" ".join(before[-size:]) in grammar.out_of_state for size in (1, 2))
    return is_out and fold(phrase.text).partition(" ")[0] in grammar.in_state


def _is_verbal_tail(phrase: Phrase, sentence: str, hit: PhraseHit) -> bool:
    """What is "long-running" need not be running."""
    if len(phrase.words) != 1 or not phrase.words[0].endswith("ing") or phrase.concepts:
        return False
    words, grammar = words_of(sentence), phrase.grammar
    is_tail = hit.start > 0 and f"{words[hit.start - 1]}-{phrase.words[0]}" in fold(sentence)
    return is_tail and words[hit.start - 1] not in grammar.denying_prefixes | grammar.negations


def _in_sentence(phrase: Phrase, sentence: str, bits: int) -> bool | None:
    hits = [hit for hit in phrase.hits(sentence) if hit.bits & bits and not _is_verbal_tail(phrase, sentence, hit)]
    answers = set()
    for anchor in hits:
        near = [hit for hit in hits if abs(hit.start - anchor.start) <= _SPREAD + bits.bit_count()]
        found = 0
        for hit in near:
            found |= hit.bits
        if found & bits == bits:
            each = {is_affirmed(phrase, sentence, hit) for hit in (near if bits.bit_count() > 1 else [anchor])}
            answers.add(False if False in each else None if None in each else True)
    answers.discard(None)
    if not answers and any(_rivals(phrase, sentence, bits)):
        return False
    return answers.pop() if len(answers) == 1 else None


def _rivals(phrase: Phrase, sentence: str, bits: int) -> Iterator[str]:
    """Of what a word file puts in a numbered series: "the third floor" rules out "the ground floor"."""
    for concept in (concept for own, concept in phrase.concepts if own & bits == bits and "." in concept):
        words, terms, _ = phrase.grammar.vocabulary.read(sentence)
        for term in terms:
            if term.concept != concept and is_a(concept, term.concept) and not are_rivals(term.concept, concept):
                beside = (*words[max(term.start - 1, 0) : term.start], *words[term.end : term.end + 2])
                if any(word[0] in "123456789" or word in phrase.grammar.ordinals for word in beside):
                    yield term.concept


def _looking_back(words: Sequence[str], grammar: WordRules) -> bool | None:
    """`words` stand before the feature, the nearest first."""
    strangers, is_joined, has_verb = 0, False, False
    for word in words:
        if word in grammar.negations:
            # With no "or", a word between them may be an adjective, or the thing that is really denied.
            return False if not strangers or is_joined else None
        if word in grammar.nearby or word in grammar.doubts:
            return None if not strangers else True
        if word == BREAK and not is_joined:
            break
        if word in grammar.either:
            is_joined = True
        elif word in grammar.light:
            has_verb = True
        elif word in grammar.joiners or (word not in grammar.any_small and word != BREAK and has_verb):
            break
        elif word not in grammar.any_small and word != BREAK:
            strangers += 1
            if strangers > 1 and not is_joined:
                break
        elif word in grammar.yes:  # "no pets, with a lift"
            break
    return True


def _looking_on(words: Sequence[str], grammar: WordRules) -> bool | None:
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        if word in grammar.denials:
            return False
        if word in grammar.negations or word in grammar.no:
            # "Lift: no" and "pets are not allowed", but not "with a lift, no pets".
            is_own = not rest or rest[0] == BREAK or rest[0] in grammar.light or rest[0] in grammar.yes
            return not (is_own and not _goes_on(rest[1:] if rest[:1] != [BREAK] else [], grammar, BREAK in words[:at]))
        if word in grammar.nearby or word in grammar.doubts:
            return None if not _goes_on(rest, grammar) else True
        if not (word in grammar.any_small or word in grammar.light or (word == BREAK and at == 0)):
            break
    return True


def _goes_on(words: Sequence[str], grammar: WordRules, is_possible: bool = True) -> bool:
    """Whether more content follows in the clause, which the last word is then about."""
    for word in words if is_possible else ():
        if word == BREAK or word in grammar.joiners:
            return False
        if word not in grammar.any_small:
            return True
    return False


def _around(phrase: Phrase, sentence: str) -> str:
    """The part of a long sentence that has the phrase."""
    if len(sentence) <= _QUOTE_CHARS:
        return sentence
    words = sentence.split()
    at = next((n for n, word in enumerate(words) if phrase.bits(word)), 0)
    return " ".join(words[max(at - _REACH - 2, 0) : at + 2 * _REACH])


@lru_cache(maxsize=256)
def _phrase(name: str, lexicon: Lexicon, language: str | None) -> Phrase:
    return Phrase(name, grammar_of(lexicon, language))
