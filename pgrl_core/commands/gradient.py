"""pgrl gradient"""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from pgrl_core import api
from pgrl_core.commands.output import number, print_json, print_table, printable
from pgrl_core.commands.parser import flag, given_settings
from pgrl_core.files.problem_file import load_problem
from pgrl_core.files.theta_file import read_theta
from pgrl_core.settings.catalogue import PARAMETERS
from pgrl_core.settings.parameter import show_value


def main(arguments: Namespace) -> int:
    problem = load_problem(arguments.problem)
    given = {name: PARAMETERS[name].read(typed, flag) for name, typed in given_settings(arguments).items()}
    estimator, baseline, gamma = (
        given.get("estimator", "reward-to-go"),
        given.get("baseline", "none"),
        given.get("gamma", problem.gamma),
    )
    theta = read_theta(Path(arguments.theta), problem) if arguments.theta else {}
    found = api.gradient(problem, theta, str(estimator), baseline, float(gamma))
    if arguments.json:
        print_json(
            {"problem": problem.name, "estimator": estimator, "baseline": baseline, "gamma": gamma, **asdict(found)}
        )
        return 0
    print(f"{printable(problem.title)}: {estimator} with baseline {show_value(baseline)}, γ = {number(float(gamma))}")
    print(f"J {number(found.J)}, variance {number(found.variance)}, bias {number(found.bias)}\n")
    gradient, mean = (
        [x for entry in vector.values() for x in (entry.values() if isinstance(entry, dict) else [entry])]
        for vector in (found.gradient, found.mean)
    )
    print_table(
        ["feature", "gradient", "mean"], zip(problem.features.names, gradient, mean, strict=True), numeric=(1, 2)
    )
    return 0
