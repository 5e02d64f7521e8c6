"""A table, some steps and a method, and the updates that they should cause."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pgrl_core.checker.claims import Claims
from pgrl_core.checker.evidence import Reading, read
from pgrl_core.checker.parts import memory
from pgrl_core.checker.playback import PlaybackMachine, trial_of
from pgrl_core.checker.typed import observe
from pgrl_core.engine.memory import Tape
from pgrl_core.errors import InputError
from pgrl_core.files.sheets import Source
from pgrl_core.numerals import MINUS
from pgrl_core.settings import Settings
from pgrl_core.settings.parameter import Place
from pgrl_core.workbench import symbols
from pgrl_core.workbench.symbols import Polynomial, show

Quantity = Polynomial | float
_STAND_INS = {"alpha": 0.5, "gamma": 0.9}  # for symbols, wherever numbers are needed


@dataclass(frozen=True)
class Update:
    episode: int
    t: int
    state: str
    action: str
    target: Quantity  # for REINFORCE, what multiplies ψ_t
    old: Quantity
    new: Quantity

    def as_dict(self) -> dict[str, object]:
        """Symbols are given as text."""
        fields = {key: str(x) if isinstance(x, Polynomial) else x for key, x in vars(self).items()}
        return fields | {"error": self.error}

    @property
    def error(self) -> str:
        """ΔQ / α, with its terms left as they come."""
        old = show(self.old)
        return f"{show(self.target)} {MINUS} {f'({old})' if ' ' in old or old[0] == MINUS else old}"


class Exercise:
    def __init__(self, steps: Source, before: Source | None, claims: Claims, place: Place = str) -> None:
        self.sources, self.claims = (steps, before), claims
        algorithm = claims.algorithm or ("reinforce" if claims.of_policy else "sarsa")
        self.of_policy = algorithm == "reinforce"
        self.symbols = [name for name in _STAND_INS if getattr(claims, name) is None]
        if self.of_policy and self.symbols:
            raise InputError(f"{place(self.symbols[0])}: REINFORCE needs it as a number")
        if algorithm == "expected-sarsa" and claims.epsilon is None:
            raise InputError(f"{place('epsilon')}: Expected SARSA needs it")
        stated = {"epsilon": 0.0, **_STAND_INS} | {
            key: value for key, value in vars(claims).items() if value is not None
        }
        self.settings = Settings(
            **stated
            | ({"algorithm": "sarsa", "n": math.inf} if algorithm == "monte-carlo" else {"algorithm": algorithm})
        )
        seen, self.warnings = observe(steps, before, None)
        self.evidence = read(seen, Reading(self.of_policy))
        episodes = self.evidence.episodes
        episodes["batch"], episodes["option"] = 1, memory.NO_BOOTSTRAP * (algorithm == "monte-carlo")
        unseen = (episodes["ending"] == memory.CUT_OFF) & (episodes["last_pair"] < 0)
        if algorithm == "sarsa" and unseen.any():
            self.warnings.append(
                f"Episode {episodes['number'][unseen][0]} is cut off with no next action, so the greedy one is used."
            )

    @cached_property
    def updates(self) -> list[Update]:
        machine = self.machine()
        if not self.symbols:
            return list(self._updates(machine))
        machine.tables = machine.tables.astype(object)
        machine.tape = Tape._make(column.astype(object) if column.dtype == float else column for column in machine.tape)
        return list(self._updates(machine, **{name: getattr(symbols, name.upper()) for name in self.symbols}))

    @property
    def heads(self) -> list[str]:
        if self.of_policy:
            return ["episode", "t", "θ of", "weight of ψ", "old", "new"]
        return ["episode", "t", "cell", *(["ΔQ / α"] if self.symbols else ["target", "old"]), "new"]

    def row(self, update: Update) -> list[str]:
        middle = [update.error] if self.symbols else [show(update.target), show(update.old)]
        return [f"{update.episode:,}", f"{update.t:,}", f"({update.state}, {update.action})", *middle, show(update.new)]

    def machine(self) -> PlaybackMachine:
        steps, before = self.sources
        origin: dict[str, object] = {
            "steps": steps.text,
            "before": before and before.text,
            "name": self.evidence.problem.title,
        }
        origin |= {"claims": {"algorithm": "monte-carlo"} if self.claims.algorithm == "monte-carlo" else {}}
        return PlaybackMachine(self.evidence, self.settings, origin=origin)

    def updates_with(self, faults: int, alpha: float, gamma: float) -> list[Update]:
        """In numbers, as a faulty learner would make them."""
        settings = replace(self.settings, alpha=alpha, gamma=gamma)
        trial = trial_of(settings)
        trial["faults"] = faults
        return list(self._updates(PlaybackMachine(self.evidence, settings, trial)))

    def _updates(self, machine: PlaybackMachine, **registers: object) -> Iterator[Update]:
        problem, table, numbers = machine.problem, machine.tables[0], self.evidence.episodes["number"]
        for reg in machine.ticks(**registers):
            if reg.learned_at != reg.tick:
                continue
            episode = int(numbers[reg.cursor - (reg.updated == reg.end)])
            if self.of_policy:
                states = machine.tape.states[: reg.end]
                for t in np.sort(np.unique(states, return_index=True)[1]).tolist():
                    for pair in problem.pairs_of(states[t]):
                        figures = machine.tape.weights[t], machine.work.old_theta[pair], table[pair]
                        yield Update(
                            episode, t, problem.states[states[t]], problem.action_name(pair), *map(float, figures)
                        )
            else:
                last = min(reg.tau + reg.episode_n, reg.end) - reg.tau - (not reg.bootstrapped)
                table[reg.pair] = new = _plain(reg.new)
                target = reg.target.up_to(last) if isinstance(reg.target, Polynomial) else float(reg.target)
                state = problem.states[problem.pair_state[reg.pair]]
                yield Update(episode, int(reg.tau), state, problem.action_name(reg.pair), target, _plain(reg.old), new)


def _plain(value: Quantity) -> Quantity:
    return value.simplified() if isinstance(value, Polynomial) else float(value)
