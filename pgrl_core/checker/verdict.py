"""Judging one run: is it right, what is it, and if it is wrong, why?"""

from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_

import numpy as np

from pgrl_core.checker.bench import passed
from pgrl_core.checker.beyond import other_method
from pgrl_core.checker.claims import Claims
from pgrl_core.checker.evidence import PRECISIONS, Evidence, read
from pgrl_core.checker.faults import names_of
from pgrl_core.checker.first_wrong import FirstWrong, for_playback, locate
from pgrl_core.checker.hypotheses import FREE, METHOD_NAMES, sound_tiers, with_faults
from pgrl_core.checker.matches import Match, matches_of
from pgrl_core.checker.observations import Observations
from pgrl_core.checker.parts import slips
from pgrl_core.checker.readings import readings
from pgrl_core.checker.search import Fit, Search
from pgrl_core.checker.untested import untested
from pgrl_core.engine.memory import FOREVER
from pgrl_core.learners import ALGORITHMS
from pgrl_core.learners.pseudocode import Line

_MOST_PAIRED = 12  # sound trials that are tried with every pair of faults, if numbers must be fitted too
_LONG_SAMPLE = 2_000  # steps, above which only the plainest baselines are tried with faults


@dataclass
class Finding:
    verdict: str
    search: Search
    reference: Fit  # the sound learner that the program is held against
    playback: Evidence
    faults: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    intended: list[Match] = field(default_factory=list)  # what it would be without its faults
    first_wrong: FirstWrong | None = None
    untested: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    alternatives: bool = False  # whether more faults are named than any one explanation needs

    @property
    def reference_pseudocode(self) -> tuple[Line, ...]:
        return ALGORITHMS[METHOD_NAMES[self.reference.trial["method"][0]]].pseudocode


def judge_run(seen: Observations, claims: Claims) -> Finding:
    searches = (Search(read(seen, reading)) for reading in readings(seen, claims))
    tried = [next(searches)]
    if not tried[0].evidence.has_news:
        return _without_news(tried[0], claims)
    while not (fits := _sound_fits(tried[-1], claims)) and (search := next(searches, None)):
        tried.append(search)
    if fits:
        return _correct(tried[-1], fits, claims)
    return _wrong(tried, claims)


def _sound_fits(search: Search, claims: Claims) -> list[Fit]:
    tiers = sound_tiers(search.evidence, claims, search.timing)
    survivors = []
    for tier in tiers:
        if fits := [found for found in search.find(tier) if _is_distinct(found)]:
            return fits
        survivors.append(search.survivors)
    return [found for found in search.find_by_episode(np.concatenate(survivors)) if _is_distinct(found)]


def _is_distinct(found: Fit) -> bool:
    """With ε fitted to 0, Expected SARSA is Q-learning; with γ fitted to 0, a return is the immediate reward."""
    trial = found.trial[0]
    if trial["free"] & FREE["gamma"] and trial["gamma"] < 1e-5 and trial["n"] == FOREVER:
        return False
    return bool(not trial["free"] & FREE["epsilon"] or trial["epsilon"] > 1e-5 or "epsilon" in found.varying)


def _correct(search: Search, fits: list[Fit], claims: Claims) -> Finding:
    fewest = min(found.outcome["set_aside"] for found in fits)
    fits = [found for found in fits if found.outcome["set_aside"] == fewest]
    best = fits[0]
    if fewest:
        faulty = _skipping(best)
        outcomes = search.bench.run(faulty, best.evidence)
        if (explains := passed(outcomes) & (outcomes["set_aside"] == 0)).any():
            return _skipped_by_a_fault(search, best, faulty[explains], claims)
    finding = Finding("correct", search, best, for_playback(search, best), matches=matches_of(search, fits, claims))
    finding.notes += ["episodes-set-aside"] * bool(fewest)
    finding.untested = untested(search, best)
    return finding


def _without_news(search: Search, claims: Claims) -> Finding:
    """No cell was seen to change."""
    evidence = search.evidence
    trials = sound_tiers(evidence, claims, search.timing)[0]
    outcomes = search.bench.run(trials, thorough=True)
    due = (outcomes["due"] > 0) & ~passed(outcomes) if evidence.seen.typed else outcomes["set_aside"] > 0
    if evidence.seen.typed and due.all():
        return _wrong([search], claims)
    best = search.verify(trials[:1] if evidence.seen.typed else trials[[trials["n"].argmin()]])
    notes = ["table-never-changed"] * (not evidence.seen.typed)
    if not evidence.seen.typed and due.all():
        faulty = _skipping(best)
        outcomes = search.bench.run(faulty)
        explains = passed(outcomes) & (outcomes["set_aside"] == 0)
        if (integer := explains & (faulty["faults"] == slips.INTEGER_TABLE)).any() or claims.algorithm is None:
            explains = integer
        if explains.any():
            return replace(_skipped_by_a_fault(search, best, faulty[explains], claims), notes=notes)
    return Finding(
        "undetermined", search, best, for_playback(search, best), untested=untested(search, best), notes=notes
    )


def _skipping(found: Fit) -> np.ndarray:
    fixed = found.trial.copy()
    fixed["free"] = 0
    faulty = with_faults(fixed, found.evidence, 1)
    return faulty[faulty["faults"] & slips.SKIPS != 0]


def _skipped_by_a_fault(search: Search, sound: Fit, faulty: np.ndarray, claims: Claims) -> Finding:
    """Episodes that changed nothing are not set aside, since these faults explain them."""
    playback = for_playback(search, sound)
    first = int((playback.episodes["judged"] != sound.evidence.episodes["judged"]).argmax())
    playback.episodes["judged"], playback.episodes["trusted"][first:] = sound.evidence.episodes["judged"], False
    return Finding(
        "wrong",
        search,
        sound,
        playback,
        faults=names_of(int(np.bitwise_or.reduce(faulty["faults"]))),
        intended=matches_of(search, [sound], claims),
        first_wrong=locate(search, sound, playback, first),
        untested=untested(search, search.verify(faulty[:1], sound.evidence)),
    )


def _wrong(searches: list[Search], claims: Claims) -> Finding:
    closest = [
        each.closest(np.concatenate(sound_tiers(each.evidence, claims, each.timing, False)[:2])) for each in searches
    ]
    search, reference = max(zip(searches, closest, strict=True), key=lambda pair: pair[1].outcome["matched"])
    if reference.passed and reference.outcome["matched"] and _is_distinct(reference):
        return _correct(search, [reference], claims)
    if rounding := _at_single_precision(search, reference, claims):
        return rounding
    for each, found in zip(searches, closest, strict=True):
        each.hard = [int(np.searchsorted(each.evidence.stretches, found.outcome["failed_at"]))] * (not found.passed)
    matches = _unclaimed_matches(searches) if claims != Claims() else []
    search, faults = _explanations(searches, search, reference, claims, bool(matches))
    finding = Finding("wrong", search, reference, reference.evidence, matches=matches)
    if faults:
        _name_faults(finding, faults, claims)
    reference = finding.reference
    finding.playback = for_playback(search, reference)
    if reference.outcome["undecided"] and not faults and not matches:
        return replace(finding, verdict="undetermined", notes=["unseen-actions"])
    if not (faults or matches or reference.passed):
        for each, found in zip(searches, closest, strict=True):
            if other := other_method(each, claims, int(found.outcome["failed_at"])):
                return replace(finding, verdict="undetermined", notes=[other])
    if not reference.passed:
        first = _first_doubtful(finding.playback, reference)
        finding.first_wrong = locate(search, reference, finding.playback, first)
    finding.untested = untested(search, faults[0] if faults else reference, finding.faults)
    return finding


def _unclaimed_matches(searches: list[Search]) -> list[Match]:
    for search in searches:
        if fits := _sound_fits(search, Claims()):
            return matches_of(search, fits, Claims())
    return []


def _explanations(
    searches: list[Search], closest: Search, reference: Fit, claims: Claims, is_sound: bool
) -> tuple[Search, list[Fit]]:
    """Single faults under each reading, and then pairs under the closest, unless the program is sound as it is."""
    singles = [(1, each) for each in sorted(searches, key=lambda each: each is not closest)]
    for count, search in singles + [(2, closest)] * (not is_sound):
        faults = _faulty_fits(search, claims, count, reference if search is closest else None)
        determined = [found for found in faults if not found.trial["faults"][0] & slips.RESAMPLED]
        if determined or is_sound:  # a fresh draw could have been any action, so it is the last explanation to give
            faults = determined
        if faults:
            return search, faults
    return closest, []


def _name_faults(finding: Finding, faults: list[Fit], claims: Claims) -> None:
    """And hold the program against what it would be without them."""
    search, first = finding.search, faults[0]
    sound, needed = first.trial.copy(), int(first.trial["faults"][0]).bit_count()
    sound["faults"] = 0
    meant = search.verify(sound, first.evidence.with_script(tolerance=search.evidence.script.tolerance), first.varying)
    finding.reference = finding.reference if meant.passed else meant
    finding.faults = names = names_of(reduce(or_, (int(found.trial["faults"][0]) for found in faults)))
    if "carries-over" in names and {"no-final-updates", "skips-last-step"} & {*names} and len(names) > needed:
        names.remove("carries-over")  # it drops the same updates, and nothing shows the carrying
    finding.alternatives = len(names) > needed
    finding.intended = matches_of(search, faults, claims)[:1]


def _first_doubtful(playback: Evidence, reference: Fit) -> int:
    """Where it failed; or an earlier episode that was set aside, but explored and so was no evaluation."""
    episodes, problem = playback.episodes, playback.problem
    aside = np.flatnonzero(episodes["judged"] != reference.evidence.episodes["judged"])
    for index in aside[:20].tolist() if not playback.reading.of_policy else ():
        q = np.nan_to_num(playback.table_after(episodes["first_change"][index]))
        steps = playback.script.steps[episodes["first_step"][index] : episodes["stop_step"][index]]
        if (q[steps["pair"]] < problem.max_by_state(q)[steps["state"]]).any():
            episodes["judged"][index], episodes["trusted"][index:] = True, False
            return int(index)
    return int(reference.outcome["failed_at"])


def _at_single_precision(search: Search, reference: Fit, claims: Claims) -> Finding | None:
    """A float64 table can still be updated with float32 numbers."""
    evidence = search.evidence
    if evidence.script.precision >= PRECISIONS["float32"] or evidence.script.tolerance > 1e-5:
        return None
    coarse = Search(
        replace(evidence.with_script(precision=PRECISIONS["float32"]), reading=evidence.reading._replace(coarse=True))
    )
    coarse.bench = search.bench.on(coarse.evidence)
    settled = not reference.trial["free"][0] or (reference.outcome["matched"] > 100 and not reference.varying)
    if settled and coarse.verify(reference.trial).outcome["matched"] <= reference.outcome["matched"]:
        return None
    fits = _sound_fits(coarse, claims)
    return _correct(coarse, fits, claims) if fits else None


def _faulty_fits(search: Search, claims: Claims, count: int, reference: Fit | None) -> list[Fit]:
    evidence = search.evidence
    tiers = sound_tiers(evidence, claims, search.timing, thorough=False)[:2]
    if count == 2 or (evidence.reading.of_policy and np.median(evidence.lengths) > _LONG_SAMPLE):
        tiers = tiers[:1]
    for tier in tiers:
        if count == 2 and tier["free"].any():
            tier = tier[np.argsort(~(tier["n"] == reference.trial["n"][0]) if reference else tier["n"], kind="stable")][
                :_MOST_PAIRED
            ]
        trials = with_faults(tier, evidence, count)
        fits = search.find(trials) or search.find_by_episode(search.survivors[: None if count == 1 else 0])
        if not fits and evidence.seen.typed:  # people round as they go
            lenient = Search(evidence.with_script(tolerance=2 * evidence.script.tolerance))
            lenient.bench = search.bench.on(lenient.evidence)
            fits = [] if lenient.find(tier) else lenient.find(trials)
        numbers = int((evidence.changes["value"] != evidence.before[evidence.changes["cell"]]).sum())
        fits = [found for found in fits if _is_distinct(found) and numbers >= _cost(found) + count - 1]
        if fits:
            fewest = min(found.outcome["set_aside"] for found in fits)
            return [found for found in fits if found.outcome["set_aside"] == fewest]
    return []


def _cost(found: Fit) -> int:
    """How many changed numbers it takes before this fit is more than a coincidence."""
    fitted = int(found.trial["free"][0]).bit_count()
    return fitted + 1 if fitted else 0
