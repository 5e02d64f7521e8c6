"""n-step TD prediction of the policy that picks its actions uniformly. It is n-step SARSA's rule with V for Q."""

from pgrl_core.engine.events import LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap, uniform_policy
from pgrl_core.learners.epsilon_greedy import any_of
from pgrl_core.learners.pseudocode import value_pseudocode
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.notation.values import StateNotation
from pgrl_core.settings.catalogue import ALPHA, GAMMA, N


def choose(run: Run, reg: Registers, t: int) -> int:
    state = run.tape.states[t]
    return any_of(reg, run.model.first_pair[state], run.model.first_pair[state + 1])


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """V(S_t)"""
    return run.table[run.tape.states[t]]


def slot(run: Run, reg: Registers, tau: int, last: int) -> int:
    return run.tape.states[tau]


def update_events(run: Run, reg: Registers) -> int:
    """A state's value is watched through any of its pairs."""
    state, found = reg.pair, LARGE_ERROR * bool(abs(reg.target - reg.old) > reg.error_size)
    for pair in range(run.model.first_pair[state], run.model.first_pair[state + 1]):
        found |= OF_WATCHED_PAIR * bool(run.watched.pairs[pair])
    return found


TD = Algorithm(
    title="n-step TD prediction",
    summary="Acts at random, and moves V toward n real rewards plus the value of the state then reached.",
    rule=SARSA.rule.swap(
        "td",
        choose=choose,
        bootstrap=bootstrap,
        slot=slot,
        update_events=update_events,
        looks_ahead=False,
        greedy=False,
    ),
    own_parameters=(ALPHA, GAMMA, N),
    policy=lambda problem, v, settings: uniform_policy(problem),
    bootstrap=Bootstrap("V(S_{@})", lambda problem, v, settings: uniform_policy(problem)),
    learns="V",
    group="Prediction",
    like="sarsa",
    own_pseudocode=value_pseudocode("V(S_{@})", False, "V(S_{τ})", "uniformly at random"),
    notation=StateNotation(),
)
