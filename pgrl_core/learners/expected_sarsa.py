"""n-step Expected SARSA."""

from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, best_value, softmax_weight
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA, N


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """Σ_a π(a|S_t) Q(S_t, a), which for an ε-greedy π is (1 − ε) max Q + ε mean Q."""
    q, state = run.table, run.tape.states[t]
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    best, shortfall = best_value(q, first, stop), 0.0
    if reg.temperature > 0:
        total = 0.0
        for pair in range(first, stop):
            weight = softmax_weight(reg, q[pair], best)
            shortfall, total = shortfall + weight * (best - q[pair]), total + weight
        return best - shortfall / total
    for pair in range(first, stop):
        shortfall += best - q[pair]
    return best - reg.epsilon * shortfall / (stop - first)


EXPECTED_SARSA = Algorithm(
    title="Expected SARSA",
    summary="As SARSA, but bootstraps from the mean over the policy's actions.",
    rule=SARSA.rule.swap("expected-sarsa", bootstrap=bootstrap, looks_ahead=False),
    own_parameters=(ALPHA, GAMMA, *ACTING, N),
    policy=behaviour,
    bootstrap=Bootstrap("Σ_{a} π(a|S_{@}) Q(S_{@}, a)", behaviour),
    group="Control",
)
