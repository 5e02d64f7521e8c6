"""Times PGRL through the window, the command line and the library: python -m benchmarks [PART ...]"""

import argparse
from importlib import import_module

from tabulate import tabulate

PARTS = ("learning", "commands", "window")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument(
        "--baseline",
        metavar="COMMAND",
        help='another learner to compare with; given RUNS and STEPS it prints {"steps_per_second": x}',
    )
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        rows = list(import_module(f"benchmarks.{part}").measure(arguments))
        print(tabulate(rows, [part, "result"], "github"), end="\n\n", flush=True)


main()
