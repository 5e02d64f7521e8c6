"""What the user says that the program is. Whatever is left out is inferred."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pgrl_core.errors import InputError, suggest
from pgrl_core.settings import Value
from pgrl_core.settings.catalogue import ALPHA, BASELINE, EPSILON, ESTIMATOR, GAMMA, N
from pgrl_core.settings.parameter import Place, normal_name

METHODS = {
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "q-learning": "Q-learning",
    "monte-carlo": "Monte Carlo",
    "reinforce": "REINFORCE",
}
CLAIMABLE = (ALPHA, GAMMA, EPSILON, N, ESTIMATOR, BASELINE)


@dataclass(frozen=True)
class Claims:
    algorithm: str | None = None
    n: float | None = None
    alpha: float | None = None
    gamma: float | None = None
    epsilon: float | None = None
    estimator: str | None = None
    baseline: Value | None = None

    @property
    def of_policy(self) -> bool | None:
        if self.algorithm:
            return self.algorithm == "reinforce"
        return True if self.estimator or self.baseline is not None else False if self.n else None


def read_claims(given: Mapping[str, object], place: Place = str) -> Claims:
    parameters = {parameter.name: parameter for parameter in CLAIMABLE}
    read: dict[str, Any] = {}
    for key, typed in given.items():
        if key != "algorithm" and key not in parameters:
            raise InputError(f"{place(key)}: there is no such claim. {suggest(key, ['algorithm', *parameters])}")
        if typed is not None:
            read[key] = normal_name(str(typed)) if key == "algorithm" else parameters[key].read(typed, place)
    claims = Claims(**read)
    if claims.algorithm not in (None, *METHODS):
        from pgrl_core.learners import ALGORITHMS

        if known := ALGORITHMS.get(read["algorithm"]):
            raise InputError(
                f"{place('algorithm')}: {known.title} can be run, but not checked or replayed on given steps. "
                f"Those that can are {', '.join(METHODS)}"
            )
        raise InputError(
            f'{place("algorithm")}: there is no algorithm "{given["algorithm"]}". {suggest(read["algorithm"], METHODS)}'
        )
    fixed_n = {"q-learning": 1, "monte-carlo": float("inf"), "reinforce": float("inf")}.get(claims.algorithm or "")
    foreign = ["n"] * (fixed_n is not None and claims.n not in (None, fixed_n))
    if claims.algorithm:
        foreign += [key for key in (("epsilon",) if claims.of_policy else ("estimator", "baseline")) if key in read]
    if foreign:
        raise InputError(f"{place(foreign[0])}: {METHODS[str(claims.algorithm)]} has no such setting")
    return claims
