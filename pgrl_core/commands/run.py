"""pgrl run"""

import math
from argparse import Namespace
from itertools import pairwise

from tqdm import tqdm

from pgrl_core.commands.output import number, print_json, print_table, printable
from pgrl_core.commands.parser import flag, given_settings
from pgrl_core.files.problem_file import load_problem
from pgrl_core.learners import ALGORITHMS, resolve_settings
from pgrl_core.numerals import count_of
from pgrl_core.settings.catalogue import EPISODES, RUNS
from pgrl_core.settings.parameter import show_value
from pgrl_core.timeline.bulk import Results, run_many

_ROWS = 10


def main(arguments: Namespace) -> int:
    problem = load_problem(arguments.problem)
    settings = resolve_settings(problem, arguments.algorithm, given_settings(arguments), flag)
    episodes, runs = int(EPISODES.number(arguments.episodes, flag)), int(RUNS.number(arguments.runs, flag))
    with tqdm(total=episodes * runs, unit=" episodes", unit_scale=True, disable=None, leave=False, delay=0.5) as bar:
        results = run_many(problem, settings, episodes, runs, progress=bar.update)
    algorithm = ALGORITHMS[settings.algorithm]
    used = {each.name: getattr(settings, each.name) for each in algorithm.parameters_in_use(settings)}
    if arguments.json:
        print_json(
            {
                "problem": problem.name,
                "algorithm": settings.algorithm,
                "settings": {name: "inf" if value == math.inf else value for name, value in used.items()},
                "episodes": episodes,
                "runs": runs,
                "steps": results.steps,
                "seconds": results.seconds,
                "cut_off_episodes": results.cut_off_episodes,
                "failed_runs": results.failed_runs,
                "mean_return": results.mean_return.tolist(),
            }
        )
    else:
        print(f"{algorithm.title} on {printable(problem.title)}, {count_of(runs, 'run')}")
        print(", ".join(f"{name} {show_value(value)}" for name, value in used.items()), end="\n\n")
        _print_summary(results)
    return 0


def _print_summary(results: Results) -> None:
    episodes = len(results.mean_return)
    columns = {"mean return": results.mean_return}
    if results.settings.gamma < 1:
        columns["discounted"] = results.mean_discounted_return
    rows = [
        (
            f"{stop:,}" if stop == first + 1 else f"{first + 1:,}-{stop:,}",
            *(c[first:stop].mean() for c in columns.values()),
        )
        for first, stop in pairwise([*range(0, episodes, math.ceil(episodes / _ROWS)), episodes])
    ]
    algorithm = ALGORITHMS[results.settings.algorithm]
    print_table([f"{algorithm.episode_name}s", *columns], rows, numeric=(0, 1, 2))
    steps = count_of(results.steps, "backup" if algorithm.plans else "step")
    print(f"\n{steps} in {number(round(results.seconds, 3))} s.")
    if algorithm.plans:
        print("Each return is that of one trial episode, played by the policy after the sweep.")
    if results.cut_off_episodes:
        limit = results.settings.step_limit
        print(f"The step limit of {limit:,} cut off {count_of(results.cut_off_episodes, 'episode')}.")
    if results.failed_runs:
        print(
            f"{count_of(results.failed_runs, 'run')} stopped early, on a divergence or an undefined baseline. "
            "From then on the means leave such a run out."
        )
