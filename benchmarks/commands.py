"""Whole commands, from the start of the process to its end."""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import Rows, best_seconds, pgrl, write_maze


def measure(arguments: Namespace) -> Rows:
    with TemporaryDirectory() as folder:
        medium, large = write_maze(Path(folder), 22), write_maze(Path(folder), 140)
        for words in (
            ("--help",),
            ("list",),
            ("run", "cliff-walking"),
            ("run", large),
            ("solve", "cliff-walking"),
            ("solve", medium),
            ("solve", large),
        ):
            shown = " ".join(word.name if isinstance(word, Path) else word for word in words)
            yield f"`pgrl {shown}`", f"{best_seconds(lambda words=words: pgrl(*words)):.2f} s"
