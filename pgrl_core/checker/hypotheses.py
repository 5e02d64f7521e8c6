"""The programs that are tried: every sound one that agrees with the claims, and each of those with faults."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np

from pgrl_core.checker.bench import blank_trials
from pgrl_core.checker.claims import Claims
from pgrl_core.checker.evidence import Evidence
from pgrl_core.checker.faults import FAULTS, OF_ACTING
from pgrl_core.checker.parts import memory
from pgrl_core.checker.timing import Timing
from pgrl_core.engine.memory import FOREVER
from pgrl_core.learners.reinforce import NO_STEP_DISCOUNT, REWARD_TO_GO, TOTAL_RETURN

NUMBERS = ("alpha", "gamma", "epsilon", "baseline_constant", "baseline_alpha", "unseen", "visit_power")
FREE = {name: 1 << place for place, name in enumerate(NUMBERS)}
METHOD_NAMES = ("sarsa", "expected-sarsa", "q-learning", "reinforce")
_ESTIMATORS = {"reward-to-go": REWARD_TO_GO, "no-step-discount": NO_STEP_DISCOUNT, "total-return": TOTAL_RETURN}
_FEW_NS, _MANY_NS = range(1, 9), (*range(1, 33), 40, 50, 64, 100)

Fields = dict[str, Any]


def method_name(trial: np.void) -> str:
    return (
        "monte-carlo"
        if trial["method"] != memory.REINFORCE and trial["n"] == FOREVER
        else METHOD_NAMES[trial["method"]]
    )


def remembers(trials: np.ndarray) -> np.ndarray:
    """Whether an episode's updates depend on more of the past than the table."""
    running = (trials["centring"] >= memory.PAST_MEAN) & (trials["centring"] <= memory.AVERAGE_SO_FAR)
    return trials["by_visits"] | running | (trials["centring"] == memory.STEP_AVERAGE)


def sound_tiers(evidence: Evidence, claims: Claims, timing: Timing, thorough: bool = True) -> list[np.ndarray]:
    """The plainest come first. A later tier is tried only if no earlier one fits."""
    if evidence.reading.of_policy:
        tiers = [_product(_policy_shapes(evidence, claims), tier) for tier in _baselines(evidence, claims)]
    else:
        shapes = list(_value_shapes(evidence, claims, timing, thorough))
        visits = [{"by_visits": True, "alpha": 1.0, "visit_offset": offset} for offset in (0, 1)]
        schedules: list[list[Fields]] = [
            [{}],
            visits,
            [each | {"free": FREE["visit_power"], "visit_power": 0.7} for each in visits],
        ]
        tiers = [_product(shapes, tier) for tier in (schedules if claims.alpha is None else schedules[:1])]
    return [_trials(tier, evidence, claims) for tier in tiers if tier]


def with_faults(trials: np.ndarray, evidence: Evidence, count: int) -> np.ndarray:
    """Each trial with each form of so many faults that its method can have."""
    made = [trials[:0]]
    values = evidence.changes["value"]
    whole = evidence.seen.number_type.startswith(("int", "uint")) or (
        len(values) > 0 and (values == np.trunc(values)).all()
    )
    for name in dict.fromkeys(map(method_name, trials)):
        own = trials[[method_name(trial) == name for trial in trials]]
        faults = [
            f
            for f in FAULTS.values()
            if name in f.methods and f is not OF_ACTING and (whole or f.name != "integer-table")
        ]
        forms = [
            sum(bits) for some in combinations(faults, count) for bits in product(*(fault.forms for fault in some))
        ]
        grid = np.repeat(own, len(forms))
        grid["faults"] = np.tile(forms, len(own))
        made.append(grid[grid["first_visits"] | (grid["faults"] & sum(FAULTS["last-visit"].forms) == 0)])
    return np.concatenate(made)


def _product(first: Iterable[Fields], second: Iterable[Fields]) -> list[Fields]:
    return [one | other | {"free": one.get("free", 0) | other.get("free", 0)} for one, other in product(first, second)]


def _trials(rows: list[Fields], evidence: Evidence, claims: Claims) -> np.ndarray:
    trials = blank_trials(len(rows))
    trials["unseen"] = evidence.unseen
    if np.isnan(evidence.before).any() and (np.isnan(evidence.before).all() or evidence.reading.fills):
        trials["free"] = FREE["unseen"] * (not evidence.reading.of_policy)
    for trial, row in zip(trials, rows, strict=True):
        guesses = {"alpha": 1e-3 if evidence.reading.of_policy else 0.373, "gamma": 0.931}
        guesses |= {"epsilon": 0.13} if row["method"] == memory.EXPECTED_SARSA else {}
        for name, guess in guesses.items():
            stated = getattr(claims, name)
            trial[name] = guess if stated is None else stated
            trial["free"] |= FREE[name] * (stated is None and name not in row)
        for name, value in row.items():
            trial[name] = trial[name] | value if name == "free" else value
    return trials


def _value_shapes(evidence: Evidence, claims: Claims, timing: Timing, thorough: bool) -> Iterator[Fields]:
    longest, algorithm = int(evidence.lengths.max()), claims.algorithm
    usual = [n for n in (_MANY_NS if thorough and timing.lag is None else _FEW_NS) if n <= longest]
    ns: list[float] = sorted({*timing.likely_ns, *(usual if thorough or timing.lag is None else ())})
    ns += [math.inf] * (not timing.prompt)
    if claims.n or algorithm == "monte-carlo":
        ns = [claims.n or math.inf]
    if math.inf in ns and algorithm != "q-learning":
        for first_visits, backwards in ((False, False), (True, False), (False, True)):
            yield {"method": memory.SARSA, "first_visits": first_visits, "backwards": backwards}
    for method, name in enumerate(METHOD_NAMES[: memory.REINFORCE]):
        if algorithm in (None, name):
            own = [n for n in ns if n < math.inf or method == memory.EXPECTED_SARSA == int(algorithm == name)]
            for n in ([1] * (claims.n in (None, 1))) if method == memory.Q_LEARNING else own:
                yield {"method": method, "n": min(n, FOREVER)}


def _policy_shapes(evidence: Evidence, claims: Claims) -> Iterator[Fields]:
    estimators: list[Fields] = [
        {"estimator": code} for name, code in _ESTIMATORS.items() if claims.estimator in (None, name)
    ]
    if claims.estimator == "random-stop" or (
        claims.estimator is None and claims.gamma and stops_by_chance(evidence, claims.gamma)
    ):
        estimators.append({"estimator": REWARD_TO_GO, "gamma": 1.0, "survival": claims.gamma or 1.0})
    if claims.estimator == "no-inverse-probability":  # a fault, even if it is meant
        estimators.append({"estimator": REWARD_TO_GO})
    orders: list[Fields] = [{}, {"stepwise": True}, {"stepwise": True, "backwards": True}]
    sums: list[Fields] = [{"averaging": memory.SUMMED}, {"averaging": memory.BY_OWN_STEPS}]
    applications = _product(orders, sums)
    if evidence.episodes["batch"].max() > 1:
        applications = [each | {"pooled": False} for each in applications]
        applications[:0] = [{"averaging": averaging} for averaging in range(5)]
    yield from ({"method": memory.REINFORCE} | each for each in _product(estimators, applications))


def stops_by_chance(evidence: Evidence, gamma: float) -> bool:
    """Whether episodes were abandoned about as often as stopping with probability 1 − γ would have it."""
    ended = evidence.episodes["ending"] == memory.TERMINAL
    chances, stops = evidence.step_count - int(ended.sum()), int((~ended).sum())
    varied = len(np.unique(evidence.lengths[~ended])) > 1 or stops <= 2
    return (
        gamma < 1
        and varied
        and stops > 0
        and abs(stops - chances * (1 - gamma)) <= 1 + 5 * math.sqrt(chances * gamma * (1 - gamma))
    )


def _baselines(evidence: Evidence, claims: Claims) -> list[list[Fields]]:
    constant, rate = FREE["baseline_constant"], FREE["baseline_alpha"]
    sources = [{"source": source} for source in range(3)]
    learning: Fields = {"free": rate, "baseline_alpha": 0.1}
    orders = _product([{"after_own_step": late} for late in (False, True)], [{}, {"backwards": True}])
    recorded: list[Fields] = []
    if not np.isnan(evidence.script.steps["value_before"][0]):
        recorded = [{"centring": memory.V_BEFORE}, {"centring": memory.V_AFTER}]
        recorded += _product([learning | {"centring": memory.V_DURING}], orders)
    means = _product([{"centring": memory.PAST_MEAN}, {"centring": memory.MEAN_SO_FAR}], sources)
    averages = [
        learning | {"centring": kind, "free": rate | constant} for kind in (memory.PAST_AVERAGE, memory.AVERAGE_SO_FAR)
    ]
    averages = _product(averages, sources) + _product([averages[0] | {"centring": memory.STEP_AVERAGE}], orders)
    scopes: list[Fields] = [{"centring": memory.OWN_MEAN}]
    if evidence.episodes["batch"].max() > 1:
        scopes += _product([{"centring": memory.BATCH_MEAN}], sources[::2])
    scaled = [each | {"centring": each["centring"] + 1, "free": constant, "baseline_constant": 1e-8} for each in scopes]
    standard = scopes + _product(
        scaled, [{"bessel": bessel, "raw_if_flat": flat} for bessel in (False, True) for flat in range(3)]
    )
    match claims.baseline:
        case None:
            return [[*recorded, {}], [{"free": constant}, *means, *standard], averages]
        case "none":
            return [[{}]]
        case "mean":
            return [means + scopes, averages]
        case "learned" | "value" | "weighted" | "optimal":
            return [recorded or [{}]]
    return [[{"baseline_constant": claims.baseline}]]
