"""When a program makes its updates, judged from which cells changed after which steps."""

from dataclasses import dataclass

import numpy as np

from pgrl_core.checker.evidence import Evidence

_LOOKED_AT = 3_000  # changes
_LONGEST_LAG = 300


@dataclass(frozen=True)
class Timing:
    prompt: bool = False  # whether it updates during an episode, step by step
    lag: int | None = None  # how many steps before the latest the updated pair was taken, if that is regular
    likely_ns: tuple[int, ...] = ()


def timing_of(evidence: Evidence) -> Timing:
    episodes, pairs = evidence.episodes, evidence.script.steps["pair"]
    episode = np.searchsorted(episodes["stop_step"], evidence.changes["step"])
    during = np.flatnonzero(evidence.changes["step"] < episodes["stop_step"][episode])
    if evidence.reading.of_policy or not len(during):
        return Timing()
    soonest = int((evidence.changes["step"][during] - episodes["first_step"][episode[during]]).min())
    changes = evidence.changes[during[:: len(during) // _LOOKED_AT + 1]]
    lags = np.arange(-1, min(_LONGEST_LAG, soonest + 65))
    hits = pairs[np.maximum(changes["step"][:, None] - 1 - lags, 0)] == changes["cell"][:, None]
    moments = np.flatnonzero(np.diff(changes["step"], prepend=-1))
    shares = np.logical_or.reduceat(hits, moments).mean(axis=0)
    regular = lags[shares >= max(0.9, shares.max() - 0.02)].tolist()[:6]
    ns = {n for lag in regular for n in (lag + 1, lag, lag - 1)} | {soonest, soonest - 1, soonest - 2, 1}
    return Timing(True, regular[0] if regular else None, tuple(sorted(n for n in ns if n >= 1)))
