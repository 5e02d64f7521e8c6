"""REINFORCE with a softmax policy: play an episode with θ fixed, form one estimate ĝ, and set θ += αĝ."""

from pgrl_core.engine.build import Rule
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, NO_BASELINE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.baselines import STATE_DEPENDENT, fill_baselines, learn_baseline
from pgrl_core.learners.exact_baseline import MAX_STATES
from pgrl_core.learners.softmax import add_eligibility, choose, softmax
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import ALPHA, BASELINE, BASELINE_ALPHA, ESTIMATOR, GAMMA, Settings

REWARD_TO_GO, TOTAL_RETURN = range(2)
ESTIMATORS = {"reward-to-go": REWARD_TO_GO, "total-return": TOTAL_RETURN}
ONE_NUMBER_ONLY = (
    "total-return has one weight for the whole episode, so its baseline must be one number for all states "
    "(none, mean or a constant)"
)


def learn(run: Run, reg: Registers) -> None:
    fill_baselines(run, reg)
    if reg.halt != NO_BASELINE:
        estimate_gradient(run, reg)
        ascend(run, reg)
        reg.updated = reg.end
    for t in range(reg.end):
        run.work.policy_known[run.tape.states[t]] = False


def estimate_gradient(run: Run, reg: Registers) -> None:
    """reward-to-go: ĝ = Σ_t γᵗ (G_t − b(S_t)) ψ_t;  total-return: ĝ = Σ_t (G₀ − b) ψ_t"""
    tape, gradient = run.tape, run.work.gradient
    for feature in range(len(gradient)):
        gradient[feature] = 0.0
    discount = 1.0
    for t in range(reg.end):
        if reg.estimator == TOTAL_RETURN:
            tape.weights[t] = tape.returns[0] - tape.baselines[t]
        else:
            tape.weights[t] = discount * (tape.returns[t] - tape.baselines[t])
        add_eligibility(gradient, tape.weights[t], run.model, run.work.policy, tape.states[t], tape.pairs[t])
        discount *= reg.gamma


def ascend(run: Run, reg: Registers) -> None:
    """θ += αĝ"""
    theta, alpha = run.table, reg.alpha
    changed, bounded = False, True
    for feature in range(len(theta)):
        run.work.old_theta[feature] = old = theta[feature]
        theta[feature] = new = old + alpha * run.work.gradient[feature]
        changed |= new != old
        bounded &= abs(new) < DIVERGENCE
    learn_baseline(run, reg)
    reg.changed = changed
    if not bounded:
        reg.halt = DIVERGED


def objection(problem: Problem, settings: Settings) -> tuple[str, str] | None:
    if settings.estimator == "total-return" and settings.baseline in STATE_DEPENDENT:
        return "baseline", ONE_NUMBER_ONLY
    if settings.baseline == "value" and len(problem.states) > MAX_STATES:
        return "baseline", f"value solves the problem after every episode, so it is limited to {MAX_STATES:,} states"
    return None


REINFORCE = Algorithm(
    title="REINFORCE",
    summary="After each episode, makes its actions likelier in proportion to their returns.",
    rule=Rule("reinforce", {"choose": choose, "learn": learn, "looks_ahead": False}),
    own_parameters=(ALPHA, GAMMA, ESTIMATOR, BASELINE, BASELINE_ALPHA),
    policy=lambda problem, theta, _: softmax(problem, theta),
    objection=objection,
)


def tally(run: Run, reg: Registers) -> None:
    """In place of `ascend`: leave θ alone, and add up ĝ and, in the last place, ‖ĝ‖²."""
    gradient, sums = run.work.gradient, run.work.gradient_sum
    for feature in range(len(gradient)):
        sums[feature] += gradient[feature]
        sums[len(gradient)] += gradient[feature] * gradient[feature]


SAMPLER = REINFORCE.rule.swap("reinforce-sampler", ascend=tally)
