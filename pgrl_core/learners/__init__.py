"""The algorithms, one file each, and the settings that they accept."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pgrl_core.errors import InputError, suggest
from pgrl_core.learners.actor_critic import ACTOR_CRITIC
from pgrl_core.learners.algorithm import Algorithm
from pgrl_core.learners.double_q import DOUBLE_Q
from pgrl_core.learners.dyna_q import DYNA_Q
from pgrl_core.learners.expected_sarsa import EXPECTED_SARSA
from pgrl_core.learners.monte_carlo import MONTE_CARLO
from pgrl_core.learners.neuron import NEURON
from pgrl_core.learners.policy_iteration import POLICY_ITERATION
from pgrl_core.learners.q_lambda import Q_LAMBDA
from pgrl_core.learners.q_learning import Q_LEARNING
from pgrl_core.learners.reinforce import REINFORCE
from pgrl_core.learners.sarsa import SARSA
from pgrl_core.learners.sarsa_lambda import SARSA_LAMBDA
from pgrl_core.learners.td import TD
from pgrl_core.learners.value_iteration import VALUE_ITERATION
from pgrl_core.problems.mdp import Problem
from pgrl_core.settings import Settings
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import Place, normal_name

_IN_ORDER = (  # of the picker, so those of one group stand together
    *(SARSA, REINFORCE),
    *(EXPECTED_SARSA, Q_LEARNING, DOUBLE_Q, MONTE_CARLO),
    *(SARSA_LAMBDA, Q_LAMBDA),
    TD,
    *(ACTOR_CRITIC, NEURON),
    *(DYNA_Q, VALUE_ITERATION, POLICY_ITERATION),
)
ALGORITHMS = {algorithm.name: algorithm for algorithm in _IN_ORDER}


def find_algorithm(typed: str, place: str) -> Algorithm:
    if (name := normal_name(typed)) not in ALGORITHMS:
        raise InputError(f'{place}: there is no algorithm "{typed}". {suggest(name, ALGORITHMS)}')
    return ALGORITHMS[name]


def resolve_settings(
    problem: Problem, algorithm: str | None = None, options: Mapping[str, object] = {}, place: Place = str
) -> Settings:
    """The defaults, overridden by what the problem suggests for this algorithm, overridden by `options`."""
    found = find_algorithm(algorithm or problem.algorithm, place("algorithm"))
    accepted = {parameter.name for parameter in found.parameters}
    borrowed = {key: value for key, value in problem.suggested.get(found.like, {}).items() if key in accepted}
    suggested: dict[str, Any] = {"gamma": problem.gamma, **problem.suggested.get(found.name, borrowed)}
    settings = Settings(algorithm=found.name, **suggested)
    if "temperature" in options and "exploration" not in options:  # or it would have no effect
        options = {**options, "exploration": "softmax"}
    if "estimator" in options and "baseline" not in options:
        return change_estimator(problem, settings, options, place)
    return change_settings(problem, settings, options, place)


def switch_algorithm(problem: Problem, settings: Settings, algorithm: str) -> Settings:
    """What the problem suggests for the new algorithm, except where the user has chosen otherwise."""
    old, new = ALGORITHMS[settings.algorithm], ALGORITHMS[algorithm]
    suggested = resolve_settings(problem, old.name)
    shared = {parameter.name for parameter in old.parameters_in_use(settings) if parameter in new.parameters}
    if (old.learns_policy, old.is_softmax) != (new.learns_policy, new.is_softmax):
        shared.discard("alpha")  # it steps in other units
    if new.learns_policy and new.waits and not isinstance(settings.initial, str):
        shared.discard("initial")
    chosen = {name: getattr(settings, name) for name in shared if getattr(settings, name) != getattr(suggested, name)}
    return resolve_settings(problem, algorithm, chosen)


def change_estimator(problem: Problem, settings: Settings, options: Mapping[str, object], place: Place) -> Settings:
    """As `change_settings`, but a baseline that the new estimator refuses is dropped."""
    changed = change_settings(problem, replace(settings, baseline="none"), options, place)
    kept = replace(changed, baseline=settings.baseline)
    return changed if ALGORITHMS[settings.algorithm].objection(problem, kept) else kept


def change_settings(
    problem: Problem, settings: Settings, options: Mapping[str, object], place: Place = str
) -> Settings:
    algorithm = ALGORITHMS[settings.algorithm]
    accepted = [parameter.name for parameter in algorithm.parameters]
    parsed: dict[str, Any] = {}
    for key, typed in options.items():
        if key not in PARAMETERS:
            raise InputError(f"{place(key)}: there is no such setting. {suggest(key, accepted)}")
        parsed[key] = PARAMETERS[key].read(typed, place)
        its_own_n = key == "n" and parsed[key] == (math.inf if algorithm.waits else 1) and algorithm.learns == "Q"
        if key not in accepted and not its_own_n:
            raise InputError(f"{place(key)}: {algorithm.title} has no such setting. It takes {', '.join(accepted)}")
    changed = replace(settings, **parsed)
    if objection := algorithm.objection(problem, changed):
        raise InputError(f"{place(objection[0])}: {objection[1]}")
    return changed
