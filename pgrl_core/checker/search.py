"""Finding the trials that reproduce every number.

They are fitted on a short sample. The few that survive are run on everything, and wherever one fails, that stretch
joins the sample.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.checker.bench import Bench, blank_trials, passed
from pgrl_core.checker.evidence import Evidence
from pgrl_core.checker.fitting import fit, fit_by_episode, fit_persistently, with_round_numbers
from pgrl_core.checker.hypotheses import FREE, remembers
from pgrl_core.checker.parts import memory, slips
from pgrl_core.checker.timing import Timing, timing_of

_ROUNDS = 8
_SHORT = 60  # steps of an episode that a sample keeps, if the program updates as it goes
_EARLY = 300  # changed stretches among which the first sample is chosen
_FIRST_LOOK = 12  # changed stretches on which a step size by episode is tried first
_MOST_SCHEDULES = 24  # trials that get that try


@dataclass(frozen=True, eq=False)
class Fit:
    """A trial, and the evidence with any numbers that it has by episode."""

    trial: np.ndarray  # of length one
    evidence: Evidence
    outcome: np.void
    varying: tuple[str, ...] = ()
    schedules: Mapping[str, Floats] = field(default_factory=dict)  # their values, where the evidence shows them

    @property
    def passed(self) -> bool:
        return bool(self.outcome["failed_at"] < 0)


class Search:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.bench = Bench(evidence)
        self.timing: Timing = timing_of(evidence)
        self.hard: list[int] = []  # stretches that have failed many trials
        self.survivors = blank_trials(0)  # of the latest search's first sample

    @cached_property
    def telling(self) -> list[int]:
        """The stretches that changed the table and hold only finite numbers, up to the first that does not."""
        evidence = self.evidence
        finite = np.isfinite(evidence.changes["value"])
        stop = len(finite) if finite.all() else int(finite.argmin())
        usable = evidence.episodes["judged"][evidence.stretches] & (
            evidence.episodes["stop_change"][evidence.lasts] <= stop
        )
        return np.flatnonzero((evidence.change_counts > 0) & usable).tolist() or [0]

    def verify(self, trial: np.ndarray, evidence: Evidence | None = None, varying: tuple[str, ...] = ()) -> Fit:
        return Fit(trial.copy(), evidence or self.evidence, self.bench.run(trial, evidence)[0], varying)

    def find(self, trials: np.ndarray) -> list[Fit]:
        if self._has_too_many_changes:
            trials = trials[trials["faults"] & slips.ALIASED_ROWS != 0]
        fits, survivors = [], [trials[:0]]
        for recalls in (False, True):
            if len(some := trials[remembers(trials) == recalls]):
                found, first_survivors = self._find(some, recalls, _SHORT if self.timing.prompt else None)
                if (
                    not found
                    and not some["faults"].any()
                    and self.timing.prompt
                    and self.evidence.lengths.max() > _SHORT
                ):
                    found = self._find(some, recalls, None)[0]  # the updates may lag too far for a shortened sample
                fits += found
                survivors.append(first_survivors)
        self.survivors = np.concatenate(survivors)
        return fits

    def find_by_episode(self, survivors: np.ndarray) -> list[Fit]:
        """With α, ε or the baseline changing from one episode to the next."""
        scheduled = map(self._by_episode, _one_by_one(survivors[: _MOST_SCHEDULES * (not self.evidence.seen.typed)]))
        return [each for each in scheduled if each and each.passed]

    def closest(self, trials: np.ndarray) -> Fit:
        """The trial that is right for longest. Its numbers come from the earliest updates, which may be unspoilt."""
        first, fitted = self.telling[0], [trials]
        samples = [self.evidence.prefix(first + 1, longest) for longest in (1, 12) if self.timing.prompt]
        samples += [
            self.evidence.prefix(self.telling[count] + 1, _SHORT if self.timing.prompt else None)
            for count in (0, 1, 3)
            if count < len(self.telling)
        ]
        for sample in samples if trials["free"].any() else ():
            fitted.append(fit(self.bench, fitted[-1], sample)[0])
        tries = np.concatenate(fitted[1:] or fitted)
        tries = np.concatenate([with_round_numbers(tries, 2, FREE), tries])
        outcomes = self.bench.run(tries, self.evidence.prefix(self.telling[:_EARLY][-1] + 1))
        order = np.lexsort(
            (np.arange(len(tries)), -outcomes["matched"], -np.where(passed(outcomes), np.inf, outcomes["failed_at"]))
        )
        best = max(
            (self.verify(tries[index : index + 1]) for index in order[: 1 + 7 * passed(outcomes).any()]), key=_progress
        )
        candidates = [best]
        if trials["free"].any() and not self.evidence.seen.typed:
            sample = self.evidence.excerpt([self._best_stretch], _SHORT if self.timing.prompt else None)
            refitted, fits = fit(self.bench, trials[~remembers(trials)], sample)
            for trial in _one_by_one(refitted[fits][:4]):
                candidates += [self.verify(trial), *filter(None, [self._by_episode(trial)])]
        return max(candidates, key=_progress)

    def is_open(self, found: Fit, name: str) -> bool:
        """Whether the evidence would do as well with another value of this number."""
        trial = found.trial.copy()
        value = float(trial[name][0])
        trial["free"] &= ~FREE[name]
        others = [0.8 * value if abs(value) > 1e-3 or name == "alpha" else 0.2]
        others += [min(1.0, 1.2 * value)] * (value < 0.9 and self.evidence.seen.typed)
        tries = np.repeat(trial, len(others))
        tries[name] = others
        if found.varying:
            return bool(passed(self.bench.run(tries, found.evidence)).any())
        return bool(self.find(tries))

    @cached_property
    def _has_too_many_changes(self) -> bool:
        """For one update of one cell a step. Only a shared row could do that, so the rest need not be fitted."""
        evidence = self.evidence
        if evidence.reading.of_policy or evidence.seen.typed:
            return False
        spare = memory.LONGEST_CARRY + np.isnan(evidence.before).sum()  # a dict's new cells count as changes
        most = np.add.reduceat(evidence.lengths, evidence.stretches) + spare
        over = (evidence.change_counts > most) & evidence.episodes["judged"][evidence.stretches]
        return bool(over.any())

    @cached_property
    def _best_stretch(self) -> int:
        """Short, with several different results, and not the very first, whose table may be all zeros."""
        evidence, early = self.evidence, np.array(self.telling[:_EARLY])
        firsts, lasts = evidence.episodes[evidence.stretches[early]], evidence.episodes[evidence.lasts[early]]
        length = lasts["stop_step"] - firsts["first_step"]
        largest = (
            np.abs(evidence.changes["value"][np.maximum(lasts["stop_change"] - 1, 0)]) if len(evidence.changes) else 0
        )
        spans = zip(firsts["first_change"].tolist(), lasts["stop_change"].tolist(), strict=True)
        numbers = [
            len({*dict(evidence.changes[["cell", "value"]][first:stop][:200].tolist()).values()})
            for first, stop in spans
        ]
        score = np.minimum(numbers, 10) + 2.0 * (early > early[0]) - 20 * (largest > 1e9)
        score -= (np.minimum(length, _SHORT) if self.timing.prompt else length) / 40 + 5 * lasts["unfinished"]
        return int(early[score.argmax()])

    def _find(self, trials: np.ndarray, recalls: bool, longest: int | None) -> tuple[list[Fit], np.ndarray]:
        """Trials that change just the right cells go first, since that needs no fitting to tell."""
        evidence = self.evidence
        enough = int(np.searchsorted(np.cumsum(np.minimum(evidence.change_counts[self.telling[:6]], 4)), 12))
        chosen = self.telling[min(enough, len(self.telling[:6]) - 1)] if recalls else self._best_stretch
        sample = evidence.prefix(chosen + 1, longest) if recalls else evidence.excerpt([chosen], longest)
        misfit = self.bench.run(trials, sample, thorough=True)["worst_misfit"] * (not evidence.reading.of_policy)
        misfit[trials["faults"] & (slips.INTEGER_TABLE | slips.RESAMPLED) != 0] = (
            0  # their pattern depends on the numbers
        )
        survivors = [trials[:0]]
        for level in (0, 1):
            if len(some := trials[misfit == level]):
                fitted, alive = (fit if level else fit_persistently)(self.bench, some, sample)
                survivors.append(fitted[alive])
                if fits := self._widen(survivors[-1], some[alive], [] if longest else [chosen], chosen, recalls):
                    return fits, survivors[-1]
        return [], np.concatenate(survivors)

    def _widen(self, trials: np.ndarray, starts: np.ndarray, whole: list[int], first: int, recalls: bool) -> list[Fit]:
        """`whole` are the stretches that the trials have been fitted to, unshortened."""
        evidence, fits = self.evidence, list[Fit]()
        waiting = [stretch for stretch in self.hard if stretch not in whole]
        for _ in range(_ROUNDS):
            if not waiting:
                outcomes = self.bench.run(trials)
                fits += [Fit(trials[i : i + 1], evidence, outcomes[i]) for i in np.flatnonzero(passed(outcomes))]
                failed_in = np.searchsorted(evidence.stretches, outcomes["failed_at"])
                again = ~passed(outcomes) & (trials["free"] != 0) & ~np.isin(failed_in, whole)
                trials, starts, waiting = trials[again], starts[again], np.unique(failed_in[again])[:3].tolist()
            if not len(trials):
                break
            whole, waiting = sorted({*whole, *waiting, first}), []
            sample = evidence.prefix(whole[-1] + 1) if recalls else evidence.excerpt(whole)
            trials, alive = fit(self.bench, trials, sample)
            if (lost := ~alive & (trials["free"] != 0)).any():  # numbers from too short a sample can be a bad start
                trials[lost], alive[lost] = fit_persistently(self.bench, starts[lost], sample)
            trials, starts = trials[alive], starts[alive]
        return fits

    def _by_episode(self, trial: np.ndarray) -> Fit | None:
        """With numbers that change from episode to episode, where that is believable."""
        free = int(trial["free"][0])
        options = [
            names
            for names in (("epsilon",), ("alpha",), ("alpha", "epsilon"))
            if all(free & FREE[name] for name in names)
        ]
        if free & FREE["baseline_constant"] and trial["centring"][0] == memory.CONSTANT:
            options.append(("baseline_constant",))
        found = []
        for names in options if not trial["by_visits"][0] else ():
            if self.hard and trial["faults"][0] and not remembers(trial)[0]:
                hardest = fit_by_episode(self.bench, trial, self.evidence.excerpt(self.hard), names)[0]
                if not self.verify(trial, hardest).passed:
                    continue
            first_look = self.evidence.prefix(self.telling[:_FIRST_LOOK][-1] + 1)
            for evidence in (first_look, self.evidence):
                scheduled, strength = fit_by_episode(self.bench, trial, evidence, names)
                attempt = self.verify(trial, scheduled, names)
                if not attempt.passed:
                    break
            if len(scheduled.episodes) < len(self.evidence.episodes):
                episodes = np.concatenate([scheduled.episodes, self.evidence.episodes[len(scheduled.episodes) :]])
                attempt = self.verify(trial, self.evidence.with_script(episodes=episodes), names)
            schedules = {
                name: _telling_values(attempt, name, column) for name, column in zip(names, strength.T, strict=True)
            }
            if _believable(attempt := replace(attempt, schedules=schedules)):
                if attempt.passed:
                    return attempt
                found.append(attempt)
        return max(found, key=_progress, default=None)


def _telling_values(found: Fit, name: str, strength: Floats) -> Floats:
    """A number's values in the stretches, before any failure, that really depend on it."""
    evidence = found.evidence
    firsts = evidence.stretches[: len(strength)]
    scale = np.abs(
        evidence.changes["value"][np.maximum(evidence.episodes["stop_change"][evidence.lasts[: len(strength)]] - 1, 0)]
    )
    values = evidence.episodes[name][firsts]
    firm = strength * np.maximum(np.abs(values), 1e-3 * (name != "alpha")) > 1e4 * evidence.script.precision * scale
    return values[
        firm & (evidence.change_counts[: len(strength)] > 0) & (found.passed | (firsts < found.outcome["failed_at"]))
    ]


def _believable(found: Fit) -> bool:
    """A free number for each episode can explain anything, unless it only falls or each episode has more to explain."""
    evidence, spare = found.evidence, []
    for stretch in np.flatnonzero(evidence.change_counts)[:50].tolist():
        first, last = evidence.episodes[evidence.stretches[stretch]], evidence.episodes[evidence.lasts[stretch]]
        pairs = len(np.unique(evidence.script.steps["pair"][first["first_step"] : last["stop_step"]]))
        spare.append(min(pairs, evidence.change_counts[stretch] - evidence.reading.of_policy) > len(found.varying))
    for name, values in found.schedules.items():
        if len(values) < 2 or (name == "epsilon" and values.max() < 1e-6):
            return False
        moves = np.diff(values) / np.maximum(np.abs(values[1:]), 1e-3 * (name != "alpha"))
        if np.mean(spare) < 0.5 and (name == "baseline_constant" or (moves > 1e-2).any()):
            return False
    return True


def _progress(found: Fit) -> tuple[float, float]:
    failed_at = np.inf if found.passed else float(found.outcome["failed_at"])
    return failed_at - 1.5 * bool(found.varying), float(found.outcome["matched"])


def _one_by_one(trials: np.ndarray) -> Iterator[np.ndarray]:
    return (trials[index : index + 1] for index in range(len(trials)))
