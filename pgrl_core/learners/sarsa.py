"""n-step SARSA. The other value learners are this rule with some of its parts swapped."""

import math

from pgrl_core.engine.build import Rule
from pgrl_core.engine.events import GREEDY_CHANGED, LARGE_ERROR, OF_WATCHED_PAIR
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, choose
from pgrl_core.settings.catalogue import ACTING, ALPHA, GAMMA, N


def learn(run: Run, reg: Registers) -> None:
    """G = R_{τ+1} + γR_{τ+2} + … + γⁿ⁻¹R_{τ+n} + γⁿ Q(S_{τ+n}, A_{τ+n});  Q(S_τ, A_τ) += α (G − Q(S_τ, A_τ))"""
    tau = due(reg)
    last = min(tau + reg.episode_n, reg.end)
    target, discount = discounted_rewards(run, reg, tau, last)
    reg.rewards_part = target
    reg.bootstrapped = bootstraps(reg, tau, last)
    if reg.bootstrapped:
        reg.bootstrap = bootstrap(run, reg, last)
        target += discount * reg.bootstrap
    move(run, reg, slot(run, reg, tau, last), target, discount)
    reg.tau = tau
    reg.updated += 1


def move(run: Run, reg: Registers, pair: int, target: float, discount: float) -> None:
    old = run.table[pair]
    reg.step_size = step_size(run, reg, pair)
    run.table[pair] = new = blend(reg, old, target, discount)
    reg.pair, reg.old, reg.target, reg.new, reg.changed = pair, old, target, new, new != old
    if not abs(new) < DIVERGENCE:
        reg.halt = DIVERGED


def due(reg: Registers) -> int:
    """τ: updates come in the order of the steps."""
    return reg.updated


def discounted_rewards(run: Run, reg: Registers, tau: int, last: int) -> tuple[float, float]:
    """R_{τ+1} + γR_{τ+2} + … up to R_last, and the discount of what follows them."""
    if last == reg.end:
        return run.tape.returns[tau], run.tape.discounts[tau]
    total, discount, t = run.tape.rewards[last], reg.gamma, last - 1
    while t > tau:
        total = run.tape.rewards[t] + reg.gamma * total
        discount *= reg.gamma
        t -= 1
    return total, discount


def bootstraps(reg: Registers, tau: int, last: int) -> bool:
    """Nothing follows a terminal ending, but the problem goes on after a cut-off."""
    return last < reg.end or reg.cut_off


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """Q(S_t, A_t), for the action that is really taken."""
    return run.table[run.tape.pairs[t]]


def slot(run: Run, reg: Registers, tau: int, last: int) -> int:
    return run.tape.pairs[tau]


def step_size(run: Run, reg: Registers, pair: int) -> float:
    return reg.alpha


def blend(reg: Registers, old: float, target: float, discount: float) -> float:
    return old + reg.step_size * (target - old)


def update_events(run: Run, reg: Registers) -> int:
    return events_of(run, reg, run.tape.states[reg.tau], reg.pair, reg.old)


def events_of(run: Run, reg: Registers, state: int, updated: int, old: float) -> int:
    """Of an update that moved one pair of this state from `old` to what the table has."""
    new, rival = run.table[updated], -math.inf
    for pair in range(run.model.first_pair[state], run.model.first_pair[state + 1]):
        if pair != updated:
            rival = max(rival, run.table[pair])
    overtakes = bool((old > rival) != (new > rival) or (old < rival) != (new < rival))
    large = abs(reg.target - reg.old) > reg.error_size
    return GREEDY_CHANGED * overtakes | LARGE_ERROR * large | OF_WATCHED_PAIR * bool(run.watched.pairs[updated])


SARSA = Algorithm(
    title="n-step SARSA",
    summary="Moves Q toward n real rewards plus the value of the action then taken.",
    rule=Rule("sarsa", {"choose": choose, "learn": learn, "update_events": update_events, "looks_ahead": True}),
    own_parameters=(ALPHA, GAMMA, *ACTING, N),
    policy=behaviour,
    bootstrap=Bootstrap("Q(S_{@}, A_{@})", behaviour),
)
