"""What the evidence could not have shown."""

import numpy as np

from pgrl_core.checker.bench import passed
from pgrl_core.checker.faults import FAULTS, OF_ACTING
from pgrl_core.checker.hypotheses import method_name
from pgrl_core.checker.parts import slips
from pgrl_core.checker.search import Fit, Search

_FIRST_LOOK = 5  # stretches


def untested(search: Search, found: Fit, named: list[str] | None = None) -> dict[str, str]:
    """The faults that would have made no difference."""
    method = method_name(found.trial[0])
    faults = [f for f in FAULTS.values() if method in f.methods and f is not OF_ACTING and f.name not in (named or ())]
    forms = [(fault, form) for fault in faults for form in fault.forms]
    trials = np.repeat(found.trial, len(forms) + 1)
    trials["faults"][1:] |= [form | slips.UNGUIDED * (form == slips.RESAMPLED) for _, form in forms]
    trials["first_visits"][1:] |= [fault.name == "last-visit" for fault, _ in forms]
    shown: set[str] = set()
    for evidence in (found.evidence.prefix(_FIRST_LOOK), found.evidence):  # most show early, and need no more
        waiting = [index for index, (fault, _) in enumerate(forms, 1) if fault.name not in shown]
        outcomes = search.bench.run(trials[[0, *waiting]], evidence, thorough=not found.passed)
        base, others = outcomes[0], outcomes[1:]
        if found.passed:
            alike = passed(others) & (others["set_aside"] == base["set_aside"])
        else:
            alike = np.isclose(others["signature"], base["signature"], rtol=1e-12, atol=0)
        shown |= {forms[index - 1][0].name for index, same in zip(waiting, alike, strict=True) if not same}
    reasons = {fault.name: f"It would show with {fault.shown_by}." for fault in faults if fault.name not in shown}
    if count := int(base["unobserved"]) * found.passed:
        reasons["last-steps"] = (
            f"The effect of the last {count:,} steps was not seen. It would show with a later look at the table."
        )
    return reasons
