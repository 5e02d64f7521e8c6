"""n-step Expected SARSA."""

from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, best_value, epsilon_greedy
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.settings import ALPHA, EPSILON, GAMMA, N


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """Σ_a π(a|S_t) Q(S_t, a), which for an ε-greedy π is (1 − ε) max Q + ε mean Q."""
    q, state = run.table, run.tape.states[t]
    first, stop = run.model.first_pair[state], run.model.first_pair[state + 1]
    best, shortfall = best_value(q, first, stop), 0.0
    for pair in range(first, stop):
        shortfall += best - q[pair]
    return best - reg.epsilon * shortfall / (stop - first)


EXPECTED_SARSA = Algorithm(
    title="Expected SARSA",
    summary="As SARSA, but bootstraps from the mean over the policy's actions.",
    rule=SARSA.rule.swap("expected-sarsa", bootstrap=bootstrap, looks_ahead=False),
    own_parameters=(ALPHA, GAMMA, EPSILON, N),
    policy=behaviour,
    bootstrap=Bootstrap("Σ_{a} π(a|S_{@}) Q(S_{@}, a)", epsilon_greedy),
)
