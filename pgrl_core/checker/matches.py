"""Sound methods that fit, as data and in words."""

import math
from typing import Any

import numpy as np

from pgrl_core.checker.claims import METHODS, Claims
from pgrl_core.checker.hypotheses import FREE, method_name, stops_by_chance
from pgrl_core.checker.parts import memory
from pgrl_core.checker.playback import settings_of
from pgrl_core.checker.search import Fit, Search
from pgrl_core.engine.memory import FOREVER
from pgrl_core.numerals import show_number

Match = dict[str, Any]

_BASELINES = {
    **dict.fromkeys((memory.PAST_MEAN, memory.MEAN_SO_FAR), "mean"),
    **dict.fromkeys((memory.PAST_AVERAGE, memory.AVERAGE_SO_FAR, memory.STEP_AVERAGE), "moving-average"),
    **dict.fromkeys((memory.BATCH_MEAN, memory.OWN_MEAN), "centred"),
    **dict.fromkeys((memory.BATCH_STANDARD, memory.OWN_STANDARD), "standardised"),
    **dict.fromkeys((memory.V_BEFORE, memory.V_AFTER, memory.V_DURING), "learned"),
}
_BASELINE_WORDS = {
    "none": "no baseline",
    "mean": "the running mean as baseline",
    "moving-average": "a moving average as baseline",
    "centred": "returns less their own mean",
    "standardised": "standardised returns",
    "learned": "a learned baseline",
    "by-episode": "a baseline that is one number for each episode",
}
_LOOKS_AT_ITSELF = (
    memory.MEAN_SO_FAR,
    memory.AVERAGE_SO_FAR,
    memory.V_AFTER,
    *range(memory.BATCH_MEAN, memory.V_BEFORE),
)
_AVERAGING = ("sum", "episodes", "steps", "steps", "steps")


def matches_of(search: Search, fits: list[Fit], claims: Claims) -> list[Match]:
    """One for each method. What its fits disagree on, or what could as well be otherwise, is None."""
    groups: dict[tuple[object, ...], list[tuple[Fit, Match]]] = {}
    longest = int(search.evidence.lengths.max())
    plain = any(method_name(found.trial[0]) == "monte-carlo" for found in fits) and claims.algorithm in (
        None,
        "monte-carlo",
    )
    for found in [each for each in fits if not _looks_at_itself(each.trial[0])] or fits:
        match = _match(found, claims)
        if not (plain and match["algorithm"] != "monte-carlo" and found.trial["n"][0] >= longest and not claims.n):
            groups.setdefault((match["algorithm"], match.get("averaged_over")), []).append((found, match))
    matches: list[Match] = []
    for group in groups.values():
        found, match = group[0]
        for key in ("n", "alpha", "gamma", "epsilon", "visits"):
            if key in match and any(not _same(match[key], other.get(key)) for _, other in group):
                match[key] = None
        for name in ("alpha", "gamma", "epsilon"):
            if match.get(name) is not None and found.trial["free"][0] & FREE[name] and search.is_open(found, name):
                match[name] = None
        if not any(
            _same(match["alpha"], other["alpha"]) and other["algorithm"] == match["algorithm"] for other in matches
        ):
            matches.append(match)
    return matches


def in_words(match: Match) -> str:
    name, n = METHODS[match["algorithm"]], match["n"]
    if match["algorithm"] in ("sarsa", "expected-sarsa"):
        name = f"{'n' if n is None else '∞' if n == 'inf' else n}-step {name}"
    elif match.get("visits"):
        name = f"{match['visits']}-visit {name}"
    parts, unknown = [name], ["n"] * (n is None)
    for key, symbol in (("alpha", "α"), ("gamma", "γ"), ("epsilon", "ε")):
        if match.get(f"{key}_schedule"):
            parts.append(f"{symbol} {match[f'{key}_schedule']}")
        elif match.get(key) is not None:
            parts.append(f"{symbol} = {show_number(match[key], 6)}")
        elif key in match:
            unknown.append(symbol)
    clauses = [", ".join(parts)]
    if match["algorithm"] == "reinforce":
        baseline = match["baseline"]
        applied = (
            "applied step by step"
            if match["stepwise"]
            else f"applied once in {match['batch']} episodes"
            if match["batch"] > 1
            else "applied once an episode"
        )
        averaged = "" if match["averaged_over"] == "sum" else f", averaged over {match['averaged_over']}"
        subtracted = (
            _BASELINE_WORDS[baseline] if isinstance(baseline, str) else f"the baseline {show_number(baseline, 6)}"
        )
        clauses += [
            f"{match['estimator']} with {subtracted}",
            applied + averaged,
            "biased" if match["biased"] else "unbiased",
        ]
    clauses += [
        "on-policy" if match["on_policy"] else "off-policy",
        "bootstraps" if match["bootstraps"] else "does not bootstrap",
    ]
    return "; ".join(clauses + [f"the evidence leaves {' and '.join(unknown)} open"] * bool(unknown))


def _match(found: Fit, claims: Claims) -> Match:
    trial = found.trial[0]
    settings, name = settings_of(trial), method_name(trial)
    if name == "monte-carlo" and claims.algorithm in ("sarsa", "expected-sarsa"):
        name = claims.algorithm
    match: Match = {
        "algorithm": name,
        "n": "inf" if trial["n"] == FOREVER else int(trial["n"]),
        "alpha": _tidy(settings.alpha, found),
        "gamma": _tidy(settings.gamma, found),
        "on_policy": name != "q-learning",
        "bootstraps": bool(trial["n"] < FOREVER),
    }
    if trial["method"] == memory.EXPECTED_SARSA:
        match["epsilon"] = _tidy(settings.epsilon, found)
    if name != "reinforce" and trial["n"] == FOREVER:
        match["visits"] = "first" if trial["first_visits"] else "every"
    if trial["by_visits"]:
        power = "" if trial["visit_power"] == 1 else f"^{show_number(trial['visit_power'])}"
        match |= {
            "alpha": None,
            "alpha_schedule": f"= 1/{'(visits + 1)' if trial['visit_offset'] else 'visits'}{power}",
        }
    for key, values in found.schedules.items():
        if key != "baseline_constant":
            match |= {
                key: None,
                f"{key}_schedule": f"by episode, from {show_number(values[0])} to {show_number(values[-1])}",
            }
    return match | _policy_match(found, settings.estimator, claims) if name == "reinforce" else match


def _policy_match(found: Fit, estimator: str, claims: Claims) -> Match:
    trial, evidence = found.trial[0], found.evidence
    constant = (
        "by-episode" if "baseline_constant" in found.varying else _tidy(trial["baseline_constant"], found) or "none"
    )
    batch = int(evidence.episodes["batch"].max()) if trial["pooled"] else 1
    match: Match = {
        "estimator": estimator,
        "baseline": _BASELINES.get(trial["centring"], constant),
        "stepwise": bool(trial["stepwise"]),
        "batch": batch,
        "averaged_over": _AVERAGING[trial["averaging"]],
    }
    undiscounted = math.isclose(trial["gamma"], 1, abs_tol=1e-6)
    cut = evidence.episodes["ending"] != memory.TERMINAL
    irregular = len(np.unique(evidence.lengths[cut])) > 3
    if (
        undiscounted
        and claims.gamma is None
        and irregular
        and stops_by_chance(evidence, 1 - cut.sum() / (evidence.step_count - (~cut).sum()))
    ):
        match |= {"estimator": "random-stop", "gamma": None}
    match["biased"] = bool(
        (estimator == "no-step-discount" and not undiscounted)
        or _looks_at_itself(trial)
        or (match["averaged_over"] == "steps" and np.ptp(evidence.lengths) > 0)
    )
    return match


def _looks_at_itself(trial: np.void) -> bool:
    """Whether its baseline depends on the episode that it is used in."""
    return bool(trial["centring"] in _LOOKS_AT_ITSELF or trial["after_own_step"])


def _tidy(value: float, found: Fit) -> float:
    return float(f"{value:.{9 if found.evidence.script.precision < 1e-9 else 5}g}")


def _same(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-4, abs_tol=1e-12)
    return one == other
