"""An experiment that is being set up in the window. It may be invalid for a while; `experiment` says why."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pgrl_core.experiments.design import Experiment, design, name_variants
from pgrl_core.experiments.measures import MEASURES
from pgrl_core.learners import ALGORITHMS, change_estimator, change_settings, resolve_settings, switch_algorithm
from pgrl_core.numerals import show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import PARAMETERS, SEED
from pgrl_core.settings.parameter import Parameter, show_value

_FIRST_RUNS, _FIRST_VALUES = 30, 7


@dataclass
class Entry:
    """A variant."""

    settings: Settings
    own: dict[str, Any] = field(default_factory=dict)  # its name, episodes and runs, where it has them


@dataclass
class Draft:
    problem: Problem
    entries: list[Entry]
    keys: dict[str, Any]  # those of a file that hold one value, as typed
    sweep: dict[str, str] = field(default_factory=dict)  # as typed
    name: str = "experiment"
    reference: str = ""
    built_in: bool = False  # if so, its words are dropped when they may no longer be true
    edited: bool = False

    @classmethod
    def around(cls, problem: Problem, settings: Settings) -> "Draft":
        """Its first run is the one with these settings."""
        measure = "return" if settings.gamma == 1 else "discounted-return"
        return cls(
            problem,
            [Entry(settings)],
            {"runs": _FIRST_RUNS, "episodes": 500, "points": 100, "seed": settings.seed, "measure": measure},
        )

    @classmethod
    def of(cls, experiment: Experiment, built_in: bool = False) -> "Draft":
        plan = experiment.plan
        entries = [
            Entry(variant.settings, {key: given[key] for key in ("name", "episodes", "runs") if key in given})
            for variant, given in zip(experiment.variants, plan.variants or [{}], strict=True)
        ]
        sweep = {
            key: given if isinstance(given := plan.sweep[key], str) else ", ".join(map(_typed, given))
            for key in plan.sweep
        }
        keys = plan.model_dump(exclude={"variants", "settings", "sweep"}, exclude_none=True)
        return cls(experiment.problem, entries, keys, sweep, experiment.name, experiment.reference, built_in)

    def experiment(self) -> Experiment:
        variants = [entry.own | self._options(entry.settings) for entry in self.entries]
        return design(self.problem, self.keys | {"variants": variants, "sweep": self.sweep}, self.name, self.reference)

    @property
    def names(self) -> list[str]:
        given = [(str(each.own.get("name", "")), each.settings, each.own.get("episodes")) for each in self.entries]
        return name_variants(given, self.sweep)

    @property
    def sweepable(self) -> list[Parameter]:
        """What all the variants use."""
        first, *others = (
            ALGORITHMS[entry.settings.algorithm].parameters_in_use(entry.settings) for entry in self.entries
        )
        return [each for each in first if each is not SEED and all(each in other for other in others)]

    def subjects(self, key: str) -> list[str]:
        """The states, or the state's actions, that the measure could be about."""
        problem, about = self.problem, MEASURES[self.keys["measure"]].about
        if key not in about:
            return []
        if key == "action":
            return [problem.action_name(pair) for pair in problem.pairs_of(problem.states.index(self.keys["state"]))]
        unfit = problem.terminal if "action" in about else problem.start > 0
        return [name for name, left_out in zip(problem.states, unfit, strict=True) if not left_out]

    def set_key(self, key: str, typed: str) -> None:
        if key in ("measure", "state", "action"):
            self._change(of_units=True)
        self.edited = True
        _put(self.keys, key, typed)
        self._fit_subject()

    def set_problem(self, problem: Problem) -> None:
        """The variants keep their algorithms, with the settings that this problem suggests."""
        self._change(of_units=True)
        self.problem, self.reference = problem, ""
        for entry in self.entries:
            algorithm = ALGORITHMS[entry.settings.algorithm]
            entry.settings = resolve_settings(problem, algorithm.name if algorithm.suits(problem) else None)
        self._fit_subject()
        self._fit_sweep()

    def set_own(self, rows: Iterable[int], key: str, typed: str) -> None:
        self.edited = True
        for row in rows:
            _put(self.entries[row].own, key, typed)

    def set_setting(self, rows: Iterable[int], key: str, typed: object) -> None:
        """For those of these variants that have it, or for none if one of them refuses."""
        apply = change_estimator if key == "estimator" else change_settings
        changed = {
            row: apply(self.problem, settings, {key: typed}, lambda key: PARAMETERS[key].label)
            for row in rows
            if PARAMETERS[key] in ALGORITHMS[(settings := self.entries[row].settings).algorithm].parameters
        }
        self._change()
        for row, settings in changed.items():
            self.entries[row].settings = settings

    def set_algorithm(self, row: int, algorithm: str) -> None:
        self.entries[row].settings = switch_algorithm(self.problem, self.entries[row].settings, algorithm)
        self._change()
        self._fit_sweep()

    def add_copy(self, row: int) -> None:
        self._change()
        entry = self.entries[row]
        self.entries.append(replace(entry, own={key: x for key, x in entry.own.items() if key != "name"}))

    def remove(self, rows: Iterable[int]) -> None:
        self._change()
        self.entries = [entry for row, entry in enumerate(self.entries) if row not in rows] or self.entries[:1]

    def set_sweep(self, axis: int, key: str | None, typed: str | None = None) -> None:
        """Of the first or the second setting. Without values, some around the present one are put in."""
        self._change(of_units=key not in self.sweep)
        axes = list(self.sweep.items())
        axes[axis : axis + 1] = [(key, self._nearby(PARAMETERS[key]) if typed is None else typed)] if key else []
        self.sweep = dict(axes)

    def _change(self, of_units: bool = False) -> None:
        dropped = ["range", "lines", "plot"] * (of_units or self.built_in) + ["title", "description"] * self.built_in
        for key in dropped:
            self.keys.pop(key, None)
        if self.built_in:
            self.name = "experiment"
            for entry in self.entries:
                entry.own.pop("name", None)
        self.built_in, self.edited = False, True

    def _fit_subject(self) -> None:
        for key in ("state", "action"):
            if self.keys.get(key) not in (subjects := self.subjects(key)):
                _put(self.keys, key, subjects[0] if subjects else "")

    def _fit_sweep(self) -> None:
        algorithms = [ALGORITHMS[entry.settings.algorithm] for entry in self.entries]
        self.sweep = {
            key: x for key, x in self.sweep.items() if any(PARAMETERS[key] in a.parameters for a in algorithms)
        }

    def _options(self, settings: Settings) -> dict[str, Any]:
        """The main ones, and the others where they are not what the problem suggests."""
        suggested = resolve_settings(self.problem, settings.algorithm)
        kept = [
            each.name
            for each in ALGORITHMS[settings.algorithm].parameters
            if getattr(settings, each.name) != getattr(suggested, each.name) or (each.main and each.matters(settings))
        ]
        kept += ["exploration"] * ("temperature" in kept)  # which would otherwise be taken as softmax
        return {key: getattr(settings, key) for key in ("algorithm", *kept) if key != "seed" and key not in self.sweep}

    def _nearby(self, parameter: Parameter) -> str:
        settings, stops = self.entries[0].settings, parameter.stops
        now, objection = getattr(settings, parameter.name), ALGORITHMS[settings.algorithm].objection
        if not stops:
            if isinstance(now, str):
                tried: dict[str, Any] = {each: {parameter.name: each} for each in parameter.choices}
                return ", ".join(
                    each for each in tried if not objection(self.problem, replace(settings, **tried[each]))
                )
            low, high = parameter.limits or (now, now)
            near = (now // 10 if parameter.whole else now / 10, now, now * 10) if now else (0, 0.1, 1)
            return ", ".join(show_value(each) for each in near if low <= each <= high)
        first = max(0, min(sum(stop < now for stop in stops) - _FIRST_VALUES // 2, len(stops) - _FIRST_VALUES))
        return ", ".join(map(show_value, stops[first : first + _FIRST_VALUES]))


def _typed(value: Any) -> str:
    return value if isinstance(value, str) else show_number(value, 17 if float(f"{value:.15g}") != value else 15)


def _put(keys: dict[str, Any], key: str, typed: str) -> None:
    if typed.strip():
        keys[key] = typed.strip()
    else:
        keys.pop(key, None)
