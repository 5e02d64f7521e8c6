"""Logs of the product's own learners, sound and faulty, on random problems."""

import math
import random

import numpy as np
import pytest
from support import random_problem

import pgrl_core
from pgrl_core.checker.faults import FAULTS, OF_ACTING, faults_for
from pgrl_core.checker.rival import RivalMachine
from pgrl_core.learners import resolve_settings
from pgrl_core.timeline.timeline import Timeline


def random_claims(rng, method):
    claims = {"algorithm": method, "alpha": rng.choice([0.05, 0.3, 0.5]), "gamma": rng.choice([0.5, 0.9, 1])}
    if method != "reinforce":
        claims["epsilon"] = rng.choice([0.1, 0.4])
    return claims | ({"n": rng.choice([1, 2, 3, 5])} if "sarsa" in method else {})


def record_both(seed, fault, folder):
    """The sound learner's log and the faulty one's, on the same steps; and whether their tables ever differed."""
    rng = random.Random(f"{fault.name} {seed}")
    claims = random_claims(rng, rng.choice(fault.methods))
    problems = (random_problem(rng.randrange(10**6), features="pair") for _ in range(99))
    problem = next(each for each in problems if each.action_counts[each.likeliest_start] > 1)
    options = {key: value for key, value in claims.items() if key != "algorithm"} | {
        "seed": seed,
        "step_limit": rng.choice([4, 50]),
    }
    by_returns = claims["algorithm"] == "monte-carlo"
    settings = resolve_settings(
        problem, "sarsa" if by_returns else claims["algorithm"], options | ({"n": math.inf} if by_returns else {})
    )
    assert fault in faults_for(settings)
    timeline = Timeline(RivalMachine(problem, settings, fault.name))
    tables = timeline.machine.tables
    keyword = "theta" if settings.algorithm == "reinforce" else "q"
    shown = np.zeros(tables.shape)
    logs = [
        pgrl_core.record(None, folder / f"{run}.jsonl", **{keyword: lambda run=run: problem.named_pairs(shown[run])})
        for run in (0, 1)
    ]
    while timeline.episodes < 25:
        timeline.advance(1)
        moment = timeline.moment()
        if moment.acted:
            t, tape, names = moment.t, moment.tape, problem.states
            step = (
                names[tape.states[t - 1]],
                problem.action_name(tape.pairs[t - 1]),
                tape.rewards[t],
                names[tape.states[t]],
            )
            for log in logs:
                log.report(*step, moment.ending == "terminal", moment.ending == "cut off")
        shown[:] = tables
    return logs, claims, bool(moment.rival.first_difference)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "fault", [each for each in FAULTS.values() if each is not OF_ACTING], ids=lambda each: each.name
)
def test_the_sound_log_is_correct_and_the_faulty_one_named_or_untested(fault, seed, tmp_path):
    (sound, faulty), claims, differed = record_both(seed, fault, tmp_path)
    report = sound.check(**claims)
    assert report.verdict == "correct", report
    assert sound.check().verdict == "correct"
    if differed:
        assert fault.name not in report.untested
    found = faulty.check(**claims)
    if found.verdict == "wrong":
        assert fault.name in found.faults, found
    else:
        assert not differed or (fault.name, found.verdict) in EXCUSED, found


# These differ from the sound learner, but only as first-visit Monte Carlo does, or by never changing at all.
EXCUSED = {("last-visit", "correct"), ("integer-table", "undetermined")}
