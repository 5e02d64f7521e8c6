"""pgrl check"""

from argparse import Namespace
from pathlib import Path

from pgrl_core.checker.api import check_files
from pgrl_core.checker.claims import read_claims
from pgrl_core.commands.output import print_json, printable
from pgrl_core.commands.parser import flag, given_settings

_STATUS = {"correct": 0, "wrong": 1, "undetermined": 3}


def main(arguments: Namespace) -> int:
    claims = read_claims({"algorithm": arguments.algorithm, **given_settings(arguments)}, flag)
    report = check_files(Path(arguments.source), arguments.before, arguments.after, claims)
    if arguments.json:
        print_json(report.as_dict())
    else:
        print(printable(str(report)))
    return _STATUS[report.verdict]
