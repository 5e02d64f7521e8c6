"""One-step Q-learning."""

from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, best_value, epsilon_greedy
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.settings import ALPHA, EPSILON, GAMMA


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """max_a Q(S_t, a)"""
    state = run.tape.states[t]
    return best_value(run.table, run.model.first_pair[state], run.model.first_pair[state + 1])


Q_LEARNING = Algorithm(
    title="Q-learning",
    summary="Moves Q toward one reward plus the best next value, whatever is then taken.",
    rule=SARSA.rule.swap("q-learning", bootstrap=bootstrap, looks_ahead=False),
    own_parameters=(ALPHA, GAMMA, EPSILON),
    policy=behaviour,
    bootstrap=Bootstrap("max_{a} Q(S_{@}, a)", lambda problem, q, _: epsilon_greedy(problem, q, 0), off_policy=True),
)
