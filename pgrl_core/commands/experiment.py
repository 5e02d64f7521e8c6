"""pgrl experiment"""

import textwrap
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from pgrl_core.commands.output import number, print_json, print_table, printable
from pgrl_core.commands.parser import flag
from pgrl_core.errors import InputError
from pgrl_core.experiments import Results, load, run, write_csv
from pgrl_core.experiments.schema import THREADS
from pgrl_core.experiments.tables import as_json
from pgrl_core.files.saving import require_writable
from pgrl_core.numerals import count_of
from pgrl_core.settings.catalogue import EPISODES, RUNS, SEED


def main(arguments: Namespace) -> int:
    given = {
        each.name: int(each.number(typed, flag))
        for each in (EPISODES, RUNS, SEED, THREADS)
        if (typed := getattr(arguments, each.name)) is not None
    }
    threads = given.pop("threads", None)
    experiment = load(arguments.source, **given)
    _check_output(arguments)
    total = experiment.total_episodes
    with tqdm(total=total, unit=" episodes", unit_scale=True, disable=None, leave=False, delay=0.5) as bar:
        results = run(experiment, threads, bar.update)
    if arguments.json:
        print_json(as_json(results))
    else:
        _print_summary(results)
    if arguments.output is not None:
        write_csv(results, arguments.output, arguments.rows or "cases")
    return 0


def _check_output(arguments: Namespace) -> None:
    """Before the runs, which may take long."""
    if arguments.output is None:
        if arguments.rows:
            raise InputError("--rows: needs -o FILE.csv")
    elif Path(arguments.output).suffix.casefold() != ".csv":
        raise InputError(f"{arguments.output}: must end in .csv. For a figure, use pgrl export")
    else:
        require_writable(Path(arguments.output))


def _print_summary(results: Results) -> None:
    experiment = results.experiment
    about = [experiment.title, *textwrap.wrap(experiment.plan.description, 110), experiment.common_settings]
    print(printable("\n".join(filter(None, about))))
    print(printable(f"\nA run's score: {experiment.scored}"), end="\n\n")
    print_table(
        ["case", f"{experiment.plan.statistic} score", "95% from", "to", "runs", "diverged", "cut off"],
        [
            (each.name, each.score, each.low, each.high, each.runs, each.diverged_runs, each.cut_off_runs)
            for each in results.outcomes
        ],
        numeric=range(1, 7),
    )
    print(f"\n{count_of(results.runs, 'run')} in {number(round(results.seconds, 2))} s.")
    for remark in filter(None, (results.verdict, results.troubles)):
        print(printable(remark))
