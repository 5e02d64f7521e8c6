"""What REINFORCE subtracts from the return."""

from pgrl_core.engine.memory import NO_BASELINE, Registers, Run
from pgrl_core.learners.exact_baseline import evaluate_policy

CONSTANT, MEAN, LEARNED, VALUE, SUPPLIED = range(5)
BASELINES = {
    "none": CONSTANT,
    "mean": MEAN,
    "learned": LEARNED,
    "value": VALUE,
    "weighted": SUPPLIED,
    "optimal": SUPPLIED,
}
STATE_DEPENDENT = ("learned", "value", "weighted", "optimal")


def fill_baselines(run: Run, reg: Registers) -> None:
    """Put b(S_t) on the tape for every step, before anything is learned from this episode."""
    if reg.baseline == VALUE:
        evaluate_policy(run, reg)
    constant = reg.return_total / max(reg.episodes, 1) if reg.baseline == MEAN else reg.baseline_constant
    for t in range(reg.end):
        value = constant
        if reg.baseline in (LEARNED, SUPPLIED):  # the machine supplies those that take a sparse solver
            value = run.learned_values[run.tape.states[t]]
        elif reg.baseline == VALUE:
            value = run.work.exact_values[run.tape.states[t]]
        run.tape.baselines[t] = value
        if value != value:
            reg.halt = NO_BASELINE


def learn_baseline(run: Run, reg: Registers) -> None:
    """b(S_t) += β (G_t − b(S_t)) for each step in turn."""
    if reg.baseline == LEARNED:
        for t in range(reg.end):
            state = run.tape.states[t]
            run.learned_values[state] += reg.baseline_alpha * (run.tape.returns[t] - run.learned_values[state])
