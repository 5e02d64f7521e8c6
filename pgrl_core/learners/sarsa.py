"""n-step SARSA. Expected SARSA and Q-learning are this rule with another `bootstrap`."""

from pgrl_core.engine.build import Rule
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, Registers, Run
from pgrl_core.learners.algorithm import Algorithm, Bootstrap
from pgrl_core.learners.epsilon_greedy import behaviour, choose, epsilon_greedy
from pgrl_core.settings import ALPHA, EPSILON, GAMMA, N


def learn(run: Run, reg: Registers) -> None:
    """G = R_{τ+1} + γR_{τ+2} + … + γⁿ⁻¹R_{τ+n} + γⁿ Q(S_{τ+n}, A_{τ+n});  Q(S_τ, A_τ) += α (G − Q(S_τ, A_τ))"""
    q, tau = run.table, reg.updated
    last = min(tau + reg.episode_n, reg.end)
    target, discount = discounted_rewards(run, reg, tau, last)
    if last < reg.end or reg.cut_off:
        reg.bootstrap = bootstrap(run, reg, last)
        target += discount * reg.bootstrap
    pair = run.tape.pairs[tau]
    old = q[pair]
    q[pair] = new = old + reg.alpha * (target - old)

    reg.old, reg.target, reg.new, reg.changed = old, target, new, new != old
    reg.updated += 1
    if not abs(new) < DIVERGENCE:
        reg.halt = DIVERGED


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


def bootstrap(run: Run, reg: Registers, t: int) -> float:
    """Q(S_t, A_t), for the action that is really taken."""
    return run.table[run.tape.pairs[t]]


SARSA = Algorithm(
    title="n-step SARSA",
    summary="Moves Q toward n real rewards plus the value of the action then taken.",
    rule=Rule("sarsa", {"choose": choose, "learn": learn, "looks_ahead": True}),
    own_parameters=(ALPHA, GAMMA, EPSILON, N),
    policy=behaviour,
    bootstrap=Bootstrap("Q(S_{@}, A_{@})", epsilon_greedy),
)
