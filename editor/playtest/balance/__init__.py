"""Judges the pieces and house rules of a pack.

`balance(program, Options(...), workers)` yields a `Report` again and again as the figures narrow.
To cancel, close the generator: the last report holds the results so far.
"""

from wondersmith.editor.playtest.balance.report import (
    Combination,
    Comparison,
    Finding,
    Report,
    Suggestion,
    Verdict,
)
from wondersmith.editor.playtest.balance.study import Options, balance

__all__ = [
    "Combination",
    "Comparison",
    "Finding",
    "Options",
    "Report",
    "Suggestion",
    "Verdict",
    "balance",
]
