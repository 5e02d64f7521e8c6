"""One-step Q-learning."""

from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, best_value, greedy_policy
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """max_a Q(S_t, a)"""
    state = run.tape.states[t]
    return best_value(run.table, run.model.first_pair[state], run.model.first_pair[state + 1])


Q_LEARNING = Algorithm(
    title="Q-learning",
    summary="Moves Q toward one reward plus the best next value, whatever is then taken.",
    rule=SARSA.rule.swap("q-learning", bootstrap=bootstrap, looks_ahead=False),
    own_parameters=(ALPHA, GAMMA, *ACTING),
    policy=behaviour,
    bootstrap=Bootstrap("max_{a} Q(S_{@}, a)", greedy_policy, off_policy=True),
    group="Control",
)
