"""Experiments as TOML files, built in or the user's."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from pgrl_core.errors import InputError, named, suggest
from pgrl_core.experiments.design import Experiment, design
from pgrl_core.experiments.schema import Plan
from pgrl_core.files.problem_edits import from_table, table_of, with_changes
from pgrl_core.files.problem_file import built_in_problems, is_gym, load_problem, parse_problem
from pgrl_core.files.saving import write_bytes
from pgrl_core.files.toml_file import FORMATS, kind_of, parse_table, read_text, require_file
from pgrl_core.problems.mdp import Problem
from pgrl_core.resources import asset_path
from pgrl_core.settings.parameter import normal_name

Source = str | os.PathLike[str]
_OF_THE_PROBLEM = ("problem", "changes")


def built_in_experiments() -> list[str]:
    names = (path.stem for path in asset_path("experiments").glob("*.toml"))
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(3), name))


def path_of(source: Source) -> Path:
    built_in = isinstance(source, str) and normal_name(source) in built_in_experiments()
    return asset_path("experiments") / f"{normal_name(str(source))}.toml" if built_in else Path(source)


def is_experiment(source: Source) -> bool:
    """Whether this is an experiment's file, or the name of a built-in one that is not a problem's name too."""
    if isinstance(source, str) and normal_name(source) in built_in_problems():
        return False
    return kind_of(path_of(source)) == "experiment"


def read_keys(source: Source) -> dict[str, Any]:
    """The file's table, unchecked."""
    path = path_of(source)
    with named(source):
        require_file(path, "experiment", built_in_experiments())
        table = parse_table(read_text(path), "experiment")
        if len(keys := {key.casefold(): value for key, value in table.items()}) < len(table):
            raise InputError("a key is given twice, in different letter case")
    return keys


def load(source: Source, **changed: object) -> Experiment:
    """A built-in experiment by its name, or a file by its path. Keywords replace its keys, in the variants too."""
    path, keys = path_of(source), read_keys(source)
    with named(source):
        known = (*_OF_THE_PROBLEM, *Plan.model_fields)
        if unknown := [key for key in keys if key not in known]:
            raise InputError(f'there is no key "{unknown[0]}". {suggest(unknown[0], known)}')
        problem, reference = _problem(keys.pop("problem", None), keys.pop("changes", None), path)
        experiment = design(problem, keys, path.stem, reference)
        if not changed:
            return experiment
        variants = [{key: x for key, x in each.items() if key not in changed} for each in experiment.plan.variants]
        return design(problem, keys | {"variants": variants} | changed, path.stem, reference)


def define(problem: Problem | Source, **keys: object) -> Experiment:
    """An experiment with the keys that a file would have."""
    return design(problem if isinstance(problem, Problem) else load_problem(problem), keys)


def save(experiment: Experiment, path: Source) -> None:
    """The problem goes into the file, unless it is built in or was given by a path."""
    keys = _plain(experiment.plan.model_dump(exclude_defaults=True))
    if experiment.sweep:
        keys["sweep"] = {key: list(values) for key, values in experiment.sweep.items()}
    problem = _mention_of(experiment, Path(path).resolve().parent)
    head = {"format": FORMATS["experiment"]} | {key: keys.pop(key) for key in ("title", "description") if key in keys}
    table = head | {"problem": problem} | keys if isinstance(problem, str) else head | keys | {"problem": problem}
    write_bytes(Path(path), tomli_w.dumps(table, multiline_strings=True).encode())


def _problem(given: object, changes: object, path: Path) -> tuple[Problem, str]:
    """A path counts from the experiment's folder."""
    key, reference = "problem", ""
    try:
        if isinstance(given, dict):
            problem = replace(parse_problem(tomli_w.dumps(given), path.stem), source=path.stem)
        elif isinstance(given, str):
            nearby = path.resolve().parent / given
            by_name = normal_name(given) in built_in_problems() or is_gym(given)
            if is_gym(given) and given.partition(",")[0].count(":") > 1:
                raise InputError("a file may not name a module to import. Save the experiment from the window instead")
            if not (by_name or nearby.suffix or os.path.exists(nearby)):
                raise InputError(f'there is no "{given}". {suggest(given, built_in_problems())}')
            reference = given if by_name else os.path.normpath(nearby)
            problem = load_problem(reference)
        else:
            raise InputError("must be a built-in problem's name, the path of a problem file, or a problem as a table")
        if changes is None:
            return problem, reference
        key = "changes"
        if not isinstance(changes, dict):
            raise InputError("must be a table of a problem's keys")
        return replace(from_table(problem, with_changes(table_of(problem), changes)), source=path.stem), ""
    except InputError as cause:
        raise InputError(f"{key}: {cause}") from None


def _mention_of(experiment: Experiment, folder: Path) -> str | dict[str, Any]:
    problem, reference = experiment.problem, experiment.reference
    if os.path.isabs(reference):
        try:
            relative = Path(os.path.relpath(reference, folder)).as_posix()
        except ValueError:  # on another drive
            return reference
        return f"./{relative}" if normal_name(relative) in built_in_problems() else relative
    if reference:
        return reference
    if problem.name in built_in_problems() and load_problem(problem.name).text == problem.text:
        return problem.name
    return {"title": problem.title} | table_of(problem)


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value
