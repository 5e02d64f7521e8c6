"""What REINFORCE subtracts from the return."""

from pgrl_core.engine.memory import NO_BASELINE, Registers, Run
from pgrl_core.learners.exact_baseline import evaluate_policy

CONSTANT, MEAN, LEARNED, VALUE = range(4)
BASELINES = {"none": CONSTANT, "mean": MEAN, "learned": LEARNED, "value": VALUE}
STATE_DEPENDENT = ("learned", "value")


def fill_baselines(run: Run, reg: Registers) -> None:
    """Put b(S_t) on the tape for every step, before anything is learned from this episode."""
    if reg.baseline == VALUE:
        evaluate_policy(run, reg)
    constant = reg.return_total / max(reg.episodes, 1) if reg.baseline == MEAN else reg.baseline_constant
    for t in range(reg.end):
        if reg.baseline == LEARNED:
            run.tape.baselines[t] = run.learned_values[run.tape.states[t]]
        elif reg.baseline == VALUE:
            run.tape.baselines[t] = value = run.work.exact_values[run.tape.states[t]]
            if value != value:
                reg.halt = NO_BASELINE
        else:
            run.tape.baselines[t] = constant


def learn_baseline(run: Run, reg: Registers) -> None:
    """b(S_t) += β (G_t − b(S_t)) for each step in turn."""
    if reg.baseline == LEARNED:
        for t in range(reg.end):
            state = run.tape.states[t]
            run.learned_values[state] += reg.baseline_alpha * (run.tape.returns[t] - run.learned_values[state])
