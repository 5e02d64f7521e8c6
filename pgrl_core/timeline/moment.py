"""One instant of a run, copied out of the machine so that another thread can draw it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pgrl_core.arrays import Floats
from pgrl_core.engine.events import course
from pgrl_core.engine.machine import Machine
from pgrl_core.engine.memory import DIVERGED, DIVERGENCE, FOREVER, NO_BASELINE, Model, Registers, Tape, Workspace
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.softmax import add_eligibility, preference
from pgrl_core.numerals import show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings

Account = tuple[tuple[str, tuple[str, ...]], ...]  # sentences, each with lines set out under it


@dataclass(frozen=True)
class ValueUpdate:
    """Q(S_τ, A_τ) moved toward the rewards R_{τ+1} … R_last, and then perhaps an estimate."""

    tau: int
    last: int
    pair: int
    old: float
    rewards_part: float
    bootstrap: float | None  # None after a terminal ending
    target: float
    step_size: float
    new: float


@dataclass(frozen=True, eq=False)
class PolicyUpdate:
    steps: range
    old_theta: Floats
    gradient: Floats  # summed over the batch so far
    step_size: float  # over the size of the batch
    batched: int  # episodes that wait in it

    @property
    def applied(self) -> bool:
        return self.batched == 0


class Edit(NamedTuple):
    cell: int
    old: float
    more: bool  # whether other cells were edited with it


@dataclass(frozen=True, eq=False)
class Rival:
    """Another learner's table at the same moment: a faulty one's, or a student's."""

    title: str
    table: Floats  # NaN where it is not known
    first_difference: int  # a tick; 0 for none so far
    account: Account
    fault: str | None = None
    acts: bool = False  # on steps of its own
    tolerance: float = 0.0
    non_greedy: tuple[Floats, Floats] | None = None  # steps, and the share of such actions around each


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
    ending: str  # how the episode ended, if it has
    chosen: int  # how many of its actions have been chosen; SARSA chooses A_t before it is taken
    acted: bool  # in the latest tick
    updated: int
    n: int
    episode_policy: Floats  # what a policy-gradient method drew from, in the states that it visited
    events: int  # of the latest tick
    update: ValueUpdate | PolicyUpdate | None  # made by it
    edit: Edit | None
    halt: int

    trials: Floats | None = None  # of the single neuron's three versions
    modelled: tuple[Floats, Floats] | None = None  # in a game: θ of the learner that models the opponent, and its μ̂

    # Where the steps were given, or another learner runs beside this one.
    rival: Rival | None = None
    backwards: bool = False  # whether an episode is learned from its end
    episodes_before: int = 0
    remark: str = ""  # on how this learner departs from the formula

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.settings.algorithm]

    @property
    def begun(self) -> bool:
        return self.tick > 0 and (self.steps > 0 or self.events > 0)

    @property
    def episode_done(self) -> bool:
        """Whether every update of the episode in view has been made."""
        return self.updated == self.end

    @property
    def episode(self) -> int:
        return self.episodes_before + self.finished_episodes + (not self.episode_done)

    @property
    def state(self) -> int | None:
        """Where the agent is. Before the first tick that is known only if there is one start."""
        if self.begun:
            return int(self.tape.states[self.t])
        return self.problem.likeliest_start if self.problem.start.max() == 1 else None

    @property
    def pending(self) -> range:
        """The steps that were taken, and still wait for their update."""
        return range(self.t - self.updated) if self.backwards else range(self.updated, self.t)

    @property
    def just_updated(self) -> range:
        """The steps that the latest tick learned from."""
        if isinstance(self.update, ValueUpdate):
            return range(self.update.tau, self.update.tau + 1)
        return self.update.steps if self.update else range(0)

    @property
    def window(self) -> range:
        """The steps whose rewards the latest update used."""
        return range(self.update.tau, self.update.last) if isinstance(self.update, ValueUpdate) else self.just_updated

    @cached_property
    def policy(self) -> Floats:
        return self.algorithm.policy(self.problem, self.table, self.settings)

    @property
    def value_update(self) -> ValueUpdate | None:
        return self.update if isinstance(self.update, ValueUpdate) else None

    @cached_property
    def table_before(self) -> Floats:
        """As the latest update read it."""
        if isinstance(self.update, PolicyUpdate):
            return self.update.old_theta if self.update.applied else self.table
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

    def cells_of(self, pair: int) -> list[int]:
        """The entries of the table that make this pair's Q or preference."""
        features = self.problem.features
        own = features.index[features.first[pair] : features.first[pair + 1]].tolist()
        return own if self.algorithm.learns_policy else [pair]

    def value_of(self, pair: int, table: Floats | None = None) -> float:
        """Its Q, or its preference θ·x(s,a)."""
        table = self.table if table is None else table
        return float(preference(self.model, table, pair) if self.algorithm.learns_policy else table[pair])

    def cell_name(self, cell: int) -> str:
        problem = self.problem
        return (
            f"θ[{problem.features.names[cell % len(problem.features.names)]}]"
            if self.algorithm.learns_policy
            else f"Q({problem.pair_name(cell)})"
        )

    def eligibility(self, t: int) -> dict[int, float]:
        """ψ_t by feature, from the function that the learner called."""
        psi: defaultdict[int, float] = defaultdict(float)
        add_eligibility(psi, 1.0, self.model, self.episode_policy, self.tape.states[t], self.tape.pairs[t])
        return {int(feature): float(value) for feature, value in psi.items()}

    @property
    def failure(self) -> str | None:
        """Why the run cannot go on from here."""
        if self.halt == DIVERGED:
            if self.algorithm.memory:
                return f"Learning diverged in episode {self.episode:,}. Go back to see how, or lower α and restart."
            name = "θ" if self.algorithm.learns_policy else "Q"
            return (
                f"Learning diverged in episode {self.episode:,}: {name} passed ±{show_number(DIVERGENCE)}. "
                "Go back to see how, or lower α and restart."
            )
        if self.halt == NO_BASELINE:
            return (
                f"The {self.settings.baseline} baseline is undefined in episode {self.episode:,}, since the policy may "
                "never reach an end. Step back and choose another baseline."
            )
        return None


def capture(machine: Machine) -> Moment:
    reg, work = machine.reg, machine.work
    t, begun, edited = int(reg.t), bool(reg.steps), bool(reg.tick and reg.edited_at == reg.tick)
    end = int(reg.end) if begun and reg.end != FOREVER else None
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
        end=end,
        ending="" if end is None else _ending(machine),
        chosen=t + (begun and machine.algorithm.looks_ahead and (end is None or bool(reg.cut_off))),
        acted=bool(reg.acted),
        updated=int(reg.updated),
        n=int(reg.episode_n if begun else reg.n),
        episode_policy=work.policy.copy(),
        events=course(reg) if begun and not edited else 0,
        update=latest_update(reg, work),
        edit=Edit(int(reg.pair), float(reg.old), bool(reg.changed)) if edited else None,
        halt=int(reg.halt),
        trials=machine.extra.trials.copy() if machine.algorithm.memory else None,
    )


def latest_update(reg: Registers, work: Workspace) -> ValueUpdate | PolicyUpdate | None:
    if reg.tick == 0 or reg.learned_at != reg.tick or reg.halt == NO_BASELINE:
        return None
    if len(work.policy):
        steps = range(int(reg.end))
        return PolicyUpdate(steps, work.old_theta.copy(), work.gradient.copy(), float(reg.step_size), int(reg.batched))
    last = min(int(reg.tau) + int(reg.episode_n), int(reg.end))
    return ValueUpdate(
        tau=int(reg.tau),
        last=last,
        pair=int(reg.pair),
        old=float(reg.old),
        rewards_part=float(reg.rewards_part),
        bootstrap=float(reg.bootstrap) if reg.bootstrapped else None,
        target=float(reg.target),
        step_size=float(reg.step_size),
        new=float(reg.new),
    )


def _ending(machine: Machine) -> str:
    reg, problem = machine.reg, machine.problem
    if reg.cut_off:
        return "cut off"
    if problem.terminal[machine.tape.states[reg.t]] or not problem.known:
        return "terminal"
    return "horizon" if reg.t == problem.horizon else "random stop"
