"""Telling sound methods that the checker cannot judge from bugs that it cannot name."""

import numpy as np

from pgrl_core.checker.beyond import policy, values
from pgrl_core.checker.beyond.looks import Sample
from pgrl_core.checker.claims import Claims
from pgrl_core.checker.search import Search


def other_method(search: Search, claims: Claims, failed_at: int) -> str | None:
    """The note for the method whose mark the recording bears, up to and in the episode that no known one fits."""
    evidence = search.evidence
    if evidence.seen.typed or not np.isfinite(evidence.changes["value"]).all():
        return None
    sample = Sample(evidence, search.timing, claims)
    if evidence.episodes["first_change"][failed_at] >= len(sample.changes) or not any(sample):
        return None
    marks = policy.MARKS if evidence.reading.of_policy else values.MARKS
    with np.errstate(all="ignore"):
        return next((note for note, bears in marks.items() if bears(sample)), None)
