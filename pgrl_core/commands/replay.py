"""pgrl replay"""

import sys
from argparse import Namespace
from pathlib import Path

from pgrl_core.checker.claims import read_claims
from pgrl_core.commands.output import print_json, print_table, printable
from pgrl_core.commands.parser import flag, given_settings
from pgrl_core.files.sheets import read_source
from pgrl_core.workbench.exercise import Exercise
from pgrl_core.workbench.marking import mark_all


def main(arguments: Namespace) -> int:
    claims = read_claims({"algorithm": arguments.algorithm, **given_settings(arguments)}, flag)
    before = read_source(Path(arguments.before)) if arguments.before else None
    exercise = Exercise(read_source(Path(arguments.source)), before, claims, flag)
    marks = mark_all(exercise, read_source(Path(arguments.answers))) if arguments.answers else []
    if arguments.json:
        marked = {"marks": [mark._asdict() for mark in marks]} if marks else {}
        print_json(
            {"updates": [update.as_dict() for update in exercise.updates], "warnings": exercise.warnings, **marked}
        )
    else:
        for warning in exercise.warnings:
            print(f"pgrl: warning: {printable(warning)}", file=sys.stderr)
        rows = [exercise.row(update) for update in exercise.updates]
        if marks:
            print_table(
                [*exercise.heads, "yours", ""],
                [[*row, mark.answer, mark.words] for row, mark in zip(rows, marks, strict=True)],
            )
        else:
            print_table(exercise.heads, rows)
    return int(any(mark.right is False for mark in marks))
