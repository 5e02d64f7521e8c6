"""An experiment, checked and laid out as cases: each variant at each point of the sweep."""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from pydantic import ValidationError

from pgrl_core.arrays import Ints
from pgrl_core.errors import InputError, suggest
from pgrl_core.experiments.measures import MEASURES, Measure
from pgrl_core.experiments.schema import Options, Plan, sweep_values
from pgrl_core.files.problem_schema import MAX_NAME, first_fault
from pgrl_core.learners import ALGORITHMS, change_settings, find_algorithm, resolve_settings
from pgrl_core.numerals import count_of, show_number
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings, Value
from pgrl_core.settings.catalogue import EPISODES, PARAMETERS, RUNS, SEED

MAX_CASES, MAX_RUNS = 2_500, 2_000_000
_KEPT_NUMBERS = 20_000_000  # of all the curves; past this they get fewer points
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Variant(NamedTuple):
    name: str
    options: Options  # the shared ones too
    settings: Settings  # at the sweep's first point
    episodes: int
    runs: int


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    variant: int
    swept: tuple[Value, ...]
    settings: Settings  # of its first run; the others have the seeds that follow
    runs: int
    ends: Ints  # the last episode of each point of its curve
    unscored: int  # the episodes before those that a run's score averages

    @property
    def episodes(self) -> int:
        return int(self.ends[-1])

    def settings_of(self, run: int) -> Settings:
        return replace(self.settings, seed=self.settings.seed + run)


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
    problem: Problem
    plan: Plan
    variants: tuple[Variant, ...]
    sweep: Mapping[str, tuple[Value, ...]]
    cases: tuple[Case, ...]
    subject: int  # the state or the pair that the measure is about
    reference: str = ""  # the name or the path by which its file gave the problem

    def __repr__(self) -> str:
        return f"<Experiment {self.name}: {count_of(len(self.cases), 'case')} on {self.problem.name}>"

    @property
    def title(self) -> str:
        return self.plan.title or self.problem.title

    @property
    def measure(self) -> Measure:
        return MEASURES[self.plan.measure]

    @property
    def measured(self) -> str:
        return self.measure.label.format(state=self.plan.state, action=self.plan.action)

    @cached_property
    def unit(self) -> str:
        """A planner has sweeps for episodes."""
        return " or ".join(sorted({ALGORITHMS[each.settings.algorithm].episode_name for each in self.variants}))

    @cached_property
    def scored(self) -> str:
        """What a run's score is."""
        spans = {(case.unscored + 1, case.episodes) for case in self.cases}
        (first, last), *others = spans
        units = self.unit.replace(" or", "s or") + "s"
        if others:
            return f"{self.measured}, {f'last {self.plan.last:,}' if self.plan.last else 'all'} {units}"
        return f"{self.measured}, " + (f"{self.unit} {last:,}" if first == last else f"{units} {first:,} to {last:,}")

    @cached_property
    def common_settings(self) -> str:
        """The main ones that all cases share."""
        settings = [case.settings for case in self.cases]
        alike = [
            each.name
            for each in ALGORITHMS[settings[0].algorithm].parameters
            if each is not SEED
            and len({getattr(one, each.name) for one in settings}) == 1
            and all(each.name in _in_use(one) for one in settings)
            and (each.main or each.name in self.variants[0].options)
        ]
        return ", ".join(name_setting(key, getattr(settings[0], key)) for key in alike)

    @cached_property
    def total_episodes(self) -> int:
        return sum(case.runs * case.episodes for case in self.cases)


def design(problem: Problem, keys: Mapping[str, object], name: str = "experiment", reference: str = "") -> Experiment:
    """`keys` are those of a file, without the problem."""
    try:
        plan = Plan.model_validate(keys)
    except ValidationError as error:
        raise InputError(first_fault(error)) from None
    if not problem.known:
        raise InputError("problem: an experiment needs a whole problem, not given steps")
    sweep = {key: _swept(key, given) for key, given in plan.sweep.items()}
    points = list(product(*sweep.values()))
    variants = [_variant(problem, plan, index, sweep) for index in range(len(plan.variants) or 1)]
    names = name_variants([(each.name, each.settings, f"{each.episodes:,}") for each in variants], sweep)
    variants = [each._replace(name=name) for each, name in zip(variants, names, strict=True)]
    for key in plan.settings:
        if not any(key in _accepted(variant.settings.algorithm) for variant in variants) and key != "algorithm":
            resolve_settings(problem, variants[0].settings.algorithm, {key: plan.settings[key]}, "settings.{}".format)
    total_runs = len(points) * sum(variant.runs for variant in variants)
    if len(points) * len(variants) > MAX_CASES or total_runs > MAX_RUNS:
        raise InputError(f"runs: the limits are {MAX_CASES:,} cases, and {MAX_RUNS:,} runs of them all together")
    SEED.read(plan.seed + max(variant.runs for variant in variants) - 1, lambda _: "seed, of the last run")

    cases = []
    for index, variant in enumerate(variants):
        unscored = max(0, variant.episodes - (plan.last or variant.episodes))
        width = math.ceil(variant.episodes / min(plan.points, _KEPT_NUMBERS // total_runs))
        ends = np.union1d(np.arange(0, variant.episodes, width), [unscored, variant.episodes])[1:]
        for point in points:
            swept = dict(zip(sweep, point, strict=True))
            settings = change_settings(
                problem, variant.settings, swept | {"seed": plan.seed}, lambda key: "sweep" + f".{key}" * (key in sweep)
            )
            names = [variant.name] * (len(variants) > 1 or not sweep) + [name_setting(*each) for each in swept.items()]
            cases.append(Case(", ".join(names), index, point, settings, variant.runs, ends, unscored))
        for key in sweep:
            if not any(PARAMETERS[key].matters(case.settings) for case in cases[-len(points) :]):
                raise InputError(f"sweep.{key}: has no effect beside the other settings of {variant.name}")
    subject = _subject(problem, plan, variants)
    return Experiment(name, problem, plan, tuple(variants), sweep, tuple(cases), subject, reference)


def name_value(value: Value, typable: bool = False) -> str:
    """A small power of two is shown as one."""
    if isinstance(value, str):
        return value
    mantissa, exponent = math.frexp(value)
    if mantissa == 0.5 and exponent < -3:
        return f"2^{exponent - 1}" if typable else "2" + str(exponent - 1).translate(_SUPERSCRIPTS)
    return show_number(value, 15 if typable else 6)


def name_setting(key: str, value: Value) -> str:
    parameter = PARAMETERS[key]
    if isinstance(value, str) or not parameter.symbol:
        return f"{parameter.label.lower()} {name_value(value)}"
    return f"{parameter.symbol} = {name_value(value)}"


def name_variants(given: Sequence[tuple[str, Settings, object]], swept: Container[str]) -> list[str]:
    """From each one's name, settings and episodes. One without a name is called by what sets it apart."""
    everyone = [settings for _, settings, _ in given]

    def differs(key: str) -> bool:
        holders = [each for each in everyone if key in _in_use(each)]
        return len({getattr(each, key) for each in [*holders, *[Settings()] * (len(holders) < len(everyone))]}) > 1

    def differences(settings: Settings, episodes: object) -> str:
        keys = [key for key in _in_use(settings) if key not in swept and key != "seed" and differs(key)]
        words = [name_setting(key, getattr(settings, key)) for key in keys]
        words += [f"{episodes} episodes"] * (episodes is not None and len({each[2] for each in given}) > 1)
        titled = not words or len({each.algorithm for each in everyone}) > 1
        return ", ".join([ALGORITHMS[settings.algorithm].title] * titled + words)

    names, seen = [], Counter[str]()
    for name, settings, episodes in given:
        name = name or differences(settings, episodes)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _accepted(algorithm: str) -> list[str]:
    return [parameter.name for parameter in ALGORITHMS[algorithm].parameters]


def _in_use(settings: Settings) -> list[str]:
    return [parameter.name for parameter in ALGORITHMS[settings.algorithm].parameters_in_use(settings)]


def _swept(key: str, given: object) -> tuple[Value, ...]:
    if key in ("algorithm", "seed"):
        raise InputError(f"sweep.{key}: cannot be swept. Algorithms are compared as variants, and seeds as runs")
    if key not in PARAMETERS:
        raise InputError(f"sweep.{key}: there is no such setting. {suggest(key, PARAMETERS)}")
    return sweep_values(PARAMETERS[key], given, "sweep.{}".format)


def _variant(problem: Problem, plan: Plan, index: int, sweep: Mapping[str, tuple[Value, ...]]) -> Variant:
    """A shared setting goes to each variant whose algorithm has it."""
    own = dict(plan.variants[index]) if plan.variants else {}

    def place(key: str) -> str:
        given_here = plan.variants and key in plan.variants[index]
        return f"variants, row {index + 1}, {key}" if given_here else f"{'sweep' if key in sweep else 'settings'}.{key}"

    name = str(own.pop("name", "")).strip()
    if len(name) > MAX_NAME:
        raise InputError(f"{place('name')}: must have at most {MAX_NAME} characters")
    episodes, runs = (
        int(each.number(own.pop(each.name, getattr(plan, each.name)), place)) for each in (EPISODES, RUNS)
    )
    typed = own.pop("algorithm", plan.settings.get("algorithm", problem.algorithm))
    algorithm = find_algorithm(str(typed), place("algorithm")).name
    for key in plan.settings | own:
        if key in sweep:
            raise InputError(f"{place(key)}: is both set and swept")
        if key == "seed":
            raise InputError(f"{place(key)}: belongs at the top, since all variants have the same seeds")
    options = {key: value for key, value in plan.settings.items() if key in _accepted(algorithm)} | own
    first_point = {key: values[0] for key, values in sweep.items()}
    return Variant(name, options, resolve_settings(problem, algorithm, options | first_point, place), episodes, runs)


def _subject(problem: Problem, plan: Plan, variants: Sequence[Variant]) -> int:
    about = MEASURES[plan.measure].about
    for key in ("state", "action"):
        if (getattr(plan, key) is None) == (key in about):
            raise InputError(f"{key}: the measure {plan.measure} {'needs one' if key in about else 'takes none'}")
    for variant in variants:
        if objection := MEASURES[plan.measure].objection(ALGORITHMS[variant.settings.algorithm]):
            raise InputError(f"measure: {objection}")
    if plan.state is None:
        return 0
    if plan.state not in problem.states:
        raise InputError(f'state: there is no state "{plan.state}". {suggest(plan.state, problem.states)}')
    state = problem.states.index(plan.state)
    if plan.action is None:
        if problem.start[state]:
            raise InputError(f'state: episodes begin in "{plan.state}", so count the visits to another')
        return state
    pairs = {problem.action_name(pair): pair for pair in problem.pairs_of(state)}
    if plan.action not in pairs:
        hint = suggest(plan.action, pairs) if pairs else "It is terminal."
        raise InputError(f'action: state "{plan.state}" has no action "{plan.action}". {hint}')
    return pairs[plan.action]
