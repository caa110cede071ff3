"""A message about the future, read into clauses: what to do, when, and on what condition."""

from bot.language.plans.clause import Act, Clause, Cue, Query
from bot.language.plans.reader import read_plan
from bot.language.plans.timing import with_answer

__all__ = ["Act", "Clause", "Cue", "Query", "read_plan", "with_answer"]
