"""The command line. This imports nothing heavy, so that help is immediate."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from pgrl_core.errors import InputError, suggest
from pgrl_core.settings.catalogue import ALPHA, BASELINE, EPISODES, EPSILON, ESTIMATOR, GAMMA, PARAMETERS, RUNS, N
from pgrl_core.settings.parameter import Parameter

COMMANDS = {
    "list": "show the built-in problems, algorithms, lessons, experiments and faults",
    "run": "learn without a window",
    "experiment": "compare algorithms and settings over many seeds",
    "solve": "the best policy and its exact values",
    "gradient": "the exact gradient at θ, and an estimator's mean and variance",
    "replay": "the updates that some steps should cause",
    "check": "judge a program's updates, and name its bug",
    "export": "a figure, animation, table or worksheet, by the file's ending",
}
_PROBLEM_HELP = "a built-in problem (see pgrl list), a problem file or gym:ID"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)
        self._negative_number_matcher = re.compile(r"-[\d.]")  # so that -1e3 and -1/2 are values, not options

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """`command` is None for the window."""
    command = words[0] if words and words[0] in COMMANDS else None
    parser = _command_parser(command) if command else _window_parser()
    arguments, extra = parser.parse_known_args(words[1:] if command else words)
    if extra and extra[0].startswith("-"):
        typed = extra[0].partition("=")[0]
        flags = [flag(name) for name in vars(arguments) if name not in ("problem", "source")]
        raise InputError(f"{typed}: there is no such option. {suggest(typed, flags)}")
    if extra and not command:
        raise InputError(f'there is no command "{arguments.source}". {suggest(arguments.source, COMMANDS)}')
    if extra:
        parser.error(f'"{extra[0]}" was not expected')
    arguments.command = command
    return arguments


def given_settings(arguments: argparse.Namespace) -> dict[str, str]:
    return {name: typed for name in PARAMETERS if (typed := getattr(arguments, name, None)) is not None}


def _window_parser() -> _Parser:
    commands = "\n".join(f"  pgrl {name:10}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="pgrl",
        usage="pgrl [PROBLEM or FILE] [options]\n       pgrl COMMAND ...",
        description=f"See and debug reinforcement learning, one update at a time.\n\n"
        f"  pgrl {'':10}open the window\n{commands}",
    )
    parser.add_argument(
        "source", nargs="?", metavar="PROBLEM", help=_PROBLEM_HELP + ", a lesson, a recording or a saved run"
    )
    parser.add_argument("--present", action="store_true", help="fill the screen and hide the settings, for a projector")
    parser.add_argument("--screen", metavar="N", help="present on this screen")
    parser.add_argument("--scene", metavar="N", help="begin a lesson at the scene with this number or title")
    parser.add_argument("--version", action="store_true", help="print the version")
    _add_learner(parser)
    return parser


def _command_parser(command: str) -> _Parser:
    parser = _Parser(prog=f"pgrl {command}", description=COMMANDS[command].capitalize() + ".")
    if command in ("run", "solve", "gradient"):
        parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM_HELP)
    if command == "run":
        _add_parameters(parser, [EPISODES, RUNS])
        parser.set_defaults(episodes="500", runs="1")
        _add_learner(parser)
    if command == "experiment":
        _add_experiment(parser)
    if command == "solve":
        parser.add_argument(flag(EPSILON.name), default="0", metavar="X", help="find the best ε-greedy policy")
        _add_parameters(parser, [GAMMA])
    if command == "gradient":
        parser.add_argument("--theta", metavar="FILE", help="a table of θ; 0 by default")
        _add_parameters(parser, [ESTIMATOR, BASELINE, GAMMA])
    if command == "export":
        _add_export(parser)
    if command in ("replay", "check"):
        _add_steps(parser, command == "check")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _add_experiment(parser: _Parser) -> None:
    parser.add_argument("source", metavar="EXPERIMENT", help="a built-in experiment (see pgrl list) or its file")
    for name, meaning in (("runs", "runs of each case"), ("episodes", "episodes of a run"), ("seed", "first seed")):
        parser.add_argument(flag(name), metavar="N", help=f"replaces the file's {meaning}")
    parser.add_argument("--threads", metavar="N", help="one for each core by default; the results are the same")
    parser.add_argument("-o", "--output", metavar="FILE", help="write the results as CSV too")
    parser.add_argument("--rows", choices=("cases", "curves", "runs"), help="what the CSV lists; cases by default")


def _add_steps(parser: _Parser, checks: bool) -> None:
    parser.add_argument(
        "source", metavar="STEPS", help="a recording, or a file of steps" if checks else "a file of steps"
    )
    parser.add_argument("--before", metavar="FILE", help="the table before the steps; zeros by default")
    if checks:
        parser.add_argument("--after", metavar="FILE", help="the table after them")
        group = parser.add_argument_group("claims", "What the program is meant to be. Those left out are inferred.")
    else:
        parser.add_argument("--answers", metavar="FILE", help="your own answers to mark, one on each line")
        group = parser.add_argument_group("settings", "α and γ are kept as symbols if they are left out.")
    group.add_argument(
        "--algorithm", metavar="NAME", help="sarsa, expected-sarsa, q-learning, monte-carlo or reinforce"
    )
    _add_parameters(group, [ALPHA, GAMMA, EPSILON, N, ESTIMATOR, BASELINE])


def _add_export(parser: _Parser) -> None:
    parser.add_argument("source", metavar="SOURCE", help='a problem, lesson, recording or saved run; or "worksheet"')
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="png, svg, pdf, gif, html, csv or tex")
    parser.add_argument("--view", action="append", metavar="NAME", help="this view alone; give it up to three times")
    parser.add_argument("--size", metavar="WxH", help="in pixels: 1920x1080, or 960x540 for a GIF")
    parser.add_argument("--theme", choices=("light", "dark"), default="light")
    parser.add_argument("--progress", action="store_true", help=argparse.SUPPRESS)  # in lines, for the window
    group = parser.add_argument_group("of a lesson")
    group.add_argument("--scene", metavar="N", help="its number or title; the first by default, but HTML takes all")
    group.add_argument("--cue", metavar="N", help='a picture after so many cues, or "last"; 0 by default')
    group = parser.add_argument_group("of a run", "A GIF or HTML file shows the stretch, and any other its end.")
    group.add_argument("--at-episode", metavar="N", help="the stretch begins after so many episodes")
    group.add_argument("--at-step", metavar="N", help="and then so many steps")
    group.add_argument("--steps", metavar="N", help="its length in steps; 30 for a GIF or HTML file by default")
    group.add_argument("--episodes", metavar="N", help="or in episodes")
    _add_learner(parser)


def _add_learner(parser: _Parser) -> None:
    group = parser.add_argument_group("settings", "Those left out are what the problem suggests.")
    group.add_argument("--algorithm", metavar="NAME", help="see pgrl list")
    _add_parameters(group, PARAMETERS.values())


def _add_parameters(parser: "argparse._ActionsContainer", parameters: Iterable[Parameter]) -> None:
    for parameter in parameters:
        choices = f" ({', '.join(parameter.choices)})" if parameter.choices else ""
        metavar = "NAME" if choices else "N" if parameter.whole else "X"
        other_names = ["--lambda"] * (parameter.name == "trace_decay")
        parser.add_argument(flag(parameter.name), *other_names, metavar=metavar, help=parameter.help + choices)
