"""One instant of a run, copied out of the machine so that another thread can draw it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from pgrl_core.arrays import Floats
from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, FOREVER, NO_BASELINE, Model, Tape
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.softmax import add_eligibility
from pgrl_core.numerals import show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings


@dataclass(frozen=True)
class ValueUpdate:
    """Q(S_τ, A_τ) moved toward the rewards R_{τ+1} … R_last, and then perhaps an estimate."""

    tau: int
    last: int
    pair: int
    old: float
    bootstrap: float | None  # None after a terminal ending
    target: float
    new: float


@dataclass(frozen=True, eq=False)
class PolicyUpdate:
    old_theta: Floats
    gradient: Floats


@dataclass(frozen=True, eq=False)
class Moment:
    problem: Problem
    settings: Settings  # those that the latest tick used
    model: Model
    tick: int
    steps: int
    finished_episodes: int
    cut_offs: int
    return_total: float
    table: Floats
    learned_values: Floats

    # The episode in view. It stays in view after its last update, until the next tick.
    tape: Tape
    t: int
    end: int | None
    acted: bool  # in the latest tick
    cut_off: bool
    updated: int
    n: int
    episode_policy: Floats  # what a policy-gradient method drew from, in the states that it visited
    update: ValueUpdate | PolicyUpdate | None  # made by the latest tick
    halt: int

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.settings.algorithm]

    @property
    def begun(self) -> bool:
        return self.tick > 0

    @property
    def episode_done(self) -> bool:
        """Whether every update of the episode in view has been made."""
        return self.updated == self.end

    @property
    def episode(self) -> int:
        return self.finished_episodes + (not self.episode_done)

    @property
    def state(self) -> int | None:
        """Where the agent is. Before the first tick that is known only if there is one start."""
        if self.begun:
            return int(self.tape.states[self.t])
        return self.problem.likeliest_start if self.problem.start.max() == 1 else None

    @property
    def chosen(self) -> int:
        """How many of the episode's actions have been chosen. SARSA chooses A_t before it is taken."""
        ahead = self.begun and self.algorithm.looks_ahead and (self.end is None or self.cut_off)
        return self.t + ahead

    @property
    def pending(self) -> range:
        """The steps that were taken, and still wait for their update."""
        return range(self.updated, self.t)

    @property
    def just_updated(self) -> range:
        """The steps that the latest tick learned from."""
        if isinstance(self.update, ValueUpdate):
            return range(self.update.tau, self.update.tau + 1)
        return range(self.t if self.update else 0)

    @property
    def window(self) -> range:
        """The steps whose rewards the latest update used."""
        return range(self.update.tau, self.update.last) if isinstance(self.update, ValueUpdate) else self.just_updated

    @cached_property
    def policy(self) -> Floats:
        return self.algorithm.policy(self.problem, self.table, self.settings)

    @property
    def ending(self) -> str:
        """How the episode ended, if it has."""
        if self.end is None:
            return ""
        return "cut off" if self.cut_off else "terminal" if self.problem.terminal[self.tape.states[-1]] else "horizon"

    @property
    def value_update(self) -> ValueUpdate | None:
        return self.update if isinstance(self.update, ValueUpdate) else None

    @cached_property
    def table_before(self) -> Floats:
        """As the latest update read it."""
        if isinstance(self.update, PolicyUpdate):
            return self.update.old_theta
        table = self.table.copy()
        if self.update:
            table[self.update.pair] = self.update.old
        return table

    @cached_property
    def bootstrap_weights(self) -> dict[int, float]:
        """The pairs whose Q ended the latest target, each with its weight."""
        update, bootstrap = self.value_update, self.algorithm.bootstrap
        if update is None or update.bootstrap is None or bootstrap is None:
            return {}
        if self.algorithm.looks_ahead:
            return {int(self.tape.pairs[update.last]): 1.0}
        weights = bootstrap.weights(self.problem, self.table_before, self.settings.epsilon)
        pairs = self.problem.pairs_of(int(self.tape.states[update.last]))
        return {pair: float(weights[pair]) for pair in pairs if weights[pair] > 0}

    def eligibility(self, t: int) -> dict[int, float]:
        """ψ_t by feature, from the function that the learner called."""
        psi: defaultdict[int, float] = defaultdict(float)
        add_eligibility(psi, 1.0, self.model, self.episode_policy, self.tape.states[t], self.tape.pairs[t])
        return {int(feature): float(value) for feature, value in psi.items()}

    @property
    def failure(self) -> str | None:
        """Why the run cannot go on from here."""
        if self.halt == DIVERGED:
            name = "θ" if self.algorithm.learns_policy else "Q"
            return (
                f"Learning diverged in episode {self.episode:,}: {name} passed ±{show_number(DIVERGENCE)}. "
                "Go back to see how, or lower α and restart."
            )
        if self.halt == NO_BASELINE:
            return (
                f"The value baseline is undefined in episode {self.episode:,}: γ = 1 and the policy may never reach an "
                "end. Step back and choose another baseline."
            )
        return None


def capture(machine: Machine) -> Moment:
    reg, work = machine.reg, machine.work
    t, begun = int(reg.t), bool(reg.tick)
    return Moment(
        problem=machine.problem,
        settings=machine.settings,
        model=machine.model,
        tick=int(reg.tick),
        steps=int(reg.steps),
        finished_episodes=int(reg.episodes),
        cut_offs=int(reg.cut_offs),
        return_total=float(reg.return_total),
        table=machine.tables[0].copy(),
        learned_values=machine.learned_values[0].copy(),
        tape=Tape._make(column[: t + 1].copy() for column in machine.tape),
        t=t,
        end=int(reg.end) if begun and reg.end != FOREVER else None,
        acted=bool(reg.acted),
        cut_off=bool(reg.cut_off),
        updated=int(reg.updated),
        n=int(reg.episode_n if begun else reg.n),
        episode_policy=work.policy.copy(),
        update=_latest_update(machine),
        halt=int(reg.halt),
    )


def _latest_update(machine: Machine) -> ValueUpdate | PolicyUpdate | None:
    reg = machine.reg
    if reg.tick == 0 or reg.learned_at != reg.tick or reg.halt == NO_BASELINE:
        return None
    if ALGORITHMS[machine.settings.algorithm].learns_policy:
        return PolicyUpdate(machine.work.old_theta.copy(), machine.work.gradient.copy())
    tau = int(reg.updated) - 1
    last = min(tau + int(reg.episode_n), int(reg.end))
    bootstrap = float(reg.bootstrap) if last < reg.end or reg.cut_off else None
    pair = int(machine.tape.pairs[tau])
    return ValueUpdate(tau, last, pair, float(reg.old), bootstrap, float(reg.target), float(reg.new))
