"""Loading a problem, built in or the user's, from TOML."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import ValidationError

from pgrl_core.arrays import Floats
from pgrl_core.errors import InputError, named
from pgrl_core.files.problem_schema import GridSection, OwnFeaturesSection, ProblemFile, first_fault
from pgrl_core.files.special_problems import from_actor, with_moves
from pgrl_core.files.toml_file import parse_table, read_text, require_file
from pgrl_core.learners import ALGORITHMS, find_algorithm, resolve_settings
from pgrl_core.problems.assemble import OwnFeatures, Transition, assemble, per_feature, per_pair, require_known
from pgrl_core.problems.grid import GridWorld, Letter, read_map
from pgrl_core.problems.mdp import Grid, Problem
from pgrl_core.resources import asset_path
from pgrl_core.settings import Value
from pgrl_core.settings.parameter import normal_name

GYM = "gym:"
SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")  # of transitions, which the editor makes a problem of


def built_in_problems() -> list[str]:
    return sorted(path.stem for path in asset_path("problems").glob("*.toml"))


def is_gym(source: object) -> bool:
    return str(source).casefold().startswith(GYM)


def own_file(problem: Problem) -> Path | None:
    """The user's file that it came from."""
    path = Path(problem.source)
    return path if path.is_absolute() and path.parent != asset_path("problems").resolve() else None


def load_problem(source: str | os.PathLike[str]) -> Problem:
    """A built-in problem by its name, a problem file by its path, or a Gymnasium environment as gym:ID."""
    if is_gym(source):
        from pgrl_core.bridges.gym_source import load_gym

        with named(source):
            return load_gym(str(source)[len(GYM) :])
    if isinstance(source, str) and normal_name(source) in built_in_problems():
        path = asset_path("problems") / f"{normal_name(source)}.toml"
    else:
        path = Path(source)
    with named(source):
        if path.suffix.casefold() in SHEETS:
            raise InputError(
                "a sheet of transitions lacks the start, the terminal states and γ. Open it with File → Open in the "
                "window, add these, and save it as a problem"
            )
        require_file(path, "problem", built_in_problems())
        return replace(parse_problem(read_text(path), path.stem), source=str(path.resolve()))


def parse_problem(text: str, name: str = "problem") -> Problem:
    return problem_of_table(parse_table(text, "problem"), text, name)


def problem_of_table(table: dict[str, Any], text: str, name: str) -> Problem:
    """`text` is the same table as TOML."""
    try:
        return replace(_problem(ProblemFile.model_validate(table), name), text=text)
    except ValidationError as error:
        raise InputError(first_fault(error)) from None


def _problem(file: ProblemFile, name: str) -> Problem:
    problem = (
        from_actor(file, file.actor, name)
        if file.actor
        else _from_grid(file, file.grid, name)
        if file.grid
        else _from_rows(file, name)
    )
    q, theta = file.initial.q, file.initial.theta
    if file.captions and file.positions is None:
        raise InputError("captions: need positions to stand among")
    suggested = dict(_suggestion(problem, algorithm, given) for algorithm, given in file.settings.items())
    if file.step_limit:  # an algorithm that borrows another's suggestions gets it with them
        lenders = [each.like or each.name for each in ALGORITHMS.values()]
        suggested = {
            each: {"step_limit": file.step_limit, **suggested.get(each, {})} for each in (*lenders, *suggested)
        }
    return replace(
        problem,
        title=file.title or name,
        description=file.description,
        initial_q=None if q is None else per_pair(problem, q, "initial.q"),
        initial_theta=None if theta is None else per_feature(problem, theta, "initial.theta"),
        positions=None if file.positions is None else _positions(problem, file.positions),
        algorithm=resolve_settings(problem, file.algorithm).algorithm,
        captions=tuple((caption.text, *caption.at) for caption in file.captions),
        step_limit=file.step_limit,
        suggested=suggested,
    )


def _from_rows(file: ProblemFile, name: str) -> Problem:
    if not file.transitions:
        raise InputError("transitions: is missing or empty; a problem needs transitions or a [grid]")
    if file.start is None:
        raise InputError("start: is missing")
    rows = [
        Transition(row.state, row.action, row.to, row.p, row.reward, row.noise, move=row.move or "")
        for row in file.transitions
    ]
    return with_moves(*_assemble(file, name, rows, file.start, file.terminal))


def _assemble(
    file: ProblemFile, name: str, rows: list[Transition], start: dict[str, float], terminal: list[str]
) -> tuple[Problem, list[Transition]]:
    features = _features(file.features)
    return assemble(name, file.gamma, file.horizon, rows, start, terminal, features, file.states, file.actions)


def _from_grid(file: ProblemFile, grid: GridSection, name: str) -> Problem:
    for key in ("transitions", "start", "terminal", "positions"):
        if key in file.model_fields_set:
            raise InputError(f"{key}: cannot be given beside [grid], whose map says it already")
    letters = {
        letter: Letter(grid.step_reward if cell.reward is None else cell.reward, cell.terminal, cell.restart)
        for letter, cell in grid.cells.items()
    }
    world = GridWorld(read_map(grid.map), letters, grid.step_reward, grid.slip, grid.wind, grid.numbered)
    starts = world.starts()
    start = {world.name(cell): 1 / len(starts) for cell in starts}
    terminal = [world.name(cell) for cell in world.terminals()]
    problem, rows = _assemble(file, name, world.transitions(), start, terminal)
    cells = {world.name(cell): cell for cell, _ in world.cells()}
    drawing = Grid(
        rows=world.rows,
        cells=tuple(cells[state] for state in problem.states),
        landings=tuple(row.landing for row in rows),
        rewards={letter: effect.reward for letter, effect in letters.items()},
        step_reward=grid.step_reward,
        wind=tuple(grid.wind),
        ends=frozenset(letter for letter, effect in letters.items() if effect.terminal),
        labels={letter: cell.label for letter, cell in grid.cells.items() if cell.label},
    )
    return replace(problem, grid=drawing)


def _features(given: object) -> Literal["pair", "action"] | OwnFeatures:
    if not isinstance(given, str):
        return OwnFeaturesSection.model_validate({"features": given}).features
    require_known(normal_name(given), {"pair": None, "action": None}, "features", "kind")
    return "pair" if normal_name(given) == "pair" else "action"


def _positions(problem: Problem, given: dict[str, tuple[float, float]]) -> Floats:
    states = dict.fromkeys(problem.states)
    for state in given:
        require_known(state, states, "positions", "state")
    if missing := [state for state in states if state not in given]:
        raise InputError(f'positions: "{missing[0]}" has none. Give every state a position, or leave them all out')
    if len(set(given.values())) < len(given):
        raise InputError("positions: two states have the same position")
    return np.array([given[state] for state in states])


def _suggestion(problem: Problem, algorithm: str, given: dict[str, Any]) -> tuple[str, dict[str, Value]]:
    name = find_algorithm(algorithm, "settings").name
    options = {normal_name(key).replace("-", "_"): value for key, value in given.items()}
    settings = resolve_settings(problem, name, options, place=lambda key: f"settings.{algorithm}.{key}")
    return name, {key: getattr(settings, key) for key in options}
