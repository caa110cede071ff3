"""A message about the future, read into clauses: what to do, when, and on what condition."""

from bot.language.plans.clause import Act, Ambiguous, Clause, Cue
from bot.language.plans.reader import read_plan
from bot.language.plans.timing import with_answer

__all__ = ["Act", "Ambiguous", "Clause", "Cue", "read_plan", "with_answer"]
