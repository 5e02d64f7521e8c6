"""Marking a student's own answers, and naming the likely slip."""

import re
from functools import lru_cache
from typing import NamedTuple

from pgrl_core.checker.faults import FAULTS, OF_ACTING
from pgrl_core.checker.parts import slips
from pgrl_core.errors import InputError
from pgrl_core.files.sheets import Numbers, Source, is_number
from pgrl_core.workbench.exercise import Exercise, Update
from pgrl_core.workbench.symbols import evaluate

MOST_STEPS = 2_000  # for naming slips
ROUGHEST = 0.025  # the share of an answer that rounding may take
_POINTS = ((0.37, 0.83), (0.61, 0.47))  # at which two formulas are compared
_NO_SLIP_BY_HAND = (
    slips.RESAMPLED | slips.INTEGER_TABLE | slips.ALIASED_ROWS | slips.CARRIES | slips.LAST_VISIT | slips.BY_STATE
)


class Mark(NamedTuple):
    answer: str
    right: bool | None  # None if there is no answer
    slips: list[str]
    words: str


def mark_all(exercise: Exercise, answers: Source) -> list[Mark]:
    """One answer on each line, in the order of the updates. Whatever comes before an = is its label."""
    lines = [line.rpartition("=")[2].strip() for line in answers.text.splitlines() if line.strip()]
    if len(lines) > len(exercise.updates):
        raise InputError(f"{answers.name}: has {len(lines)} answers, but there are {len(exercise.updates)} updates")
    return mark(exercise, lines + [""] * (len(exercise.updates) - len(lines)), answers.name)


def mark(exercise: Exercise, answers: list[str], name: str = "Your answers") -> list[Mark]:
    """With symbols, an answer is ΔQ / α or the new value; otherwise the new value."""
    numbers = Numbers(name, decimal_comma=True)
    for number, typed in enumerate(answers, 1):
        if is_number(typed) and not exercise.symbols:
            numbers.read(typed, f"answer {number}")
    return [
        _mark(exercise, index, typed, numbers.unit) if typed.strip() else Mark("", None, [], "")
        for index, typed in enumerate(answers)
    ]


def _mark(exercise: Exercise, index: int, typed: str, unit: float) -> Mark:
    settings = exercise.settings
    points = [
        (
            alpha if "alpha" in exercise.symbols else settings.alpha,
            gamma if "gamma" in exercise.symbols else settings.gamma,
        )
        for alpha, gamma in _POINTS[: 2 if exercise.symbols else 1]
    ]
    try:
        given = [evaluate(typed, *point) for point in points]
    except InputError as cause:
        return Mark(typed, False, [], f"{cause}.")
    rounded = not exercise.symbols and re.fullmatch(r"\W?[\d.,]+", typed.strip())

    def gives(faults: int, quantity: str, units: float, roughly: bool = False) -> bool:
        for point, value in zip(points, given, strict=True):
            update = _update_like(exercise, exercise.updates[index], faults, point)
            old, new = (update.old, update.new) if update else (_updates(exercise, 0, point)[index].old,) * 2
            assert isinstance(old, float)
            assert isinstance(new, float)
            wanted = {
                "new": new,
                "change": new - old,
                "error": (new - old) / (point[0] or 1),
                "target": update and update.target,
            }[quantity]
            if not isinstance(wanted, float):
                return False
            allowed = units * unit * bool(rounded)
            if unit == 1 and not roughly:  # no decimal place was typed, so "0" may mean that nothing changed
                allowed = min(allowed, ROUGHEST * abs(wanted))
            if abs(value - wanted) > allowed + 1e-9 * (1 + abs(wanted)):
                return False
        return True

    asked = ("error", "new") if exercise.symbols else ("new",)
    if any(gives(0, quantity, 0.5) for quantity in asked):
        return Mark(typed, True, [], "Right.")
    for quantity, words in (("target", "the target"), ("error", "the TD error"), ("change", "the change in the value")):
        if not exercise.of_policy and gives(0, quantity, 0.5):
            return Mark(typed, False, [], f"That is {words}, not {'ΔQ / α' if exercise.symbols else 'the new value'}.")
    if any(given) and gives(0, "new", 0.5, roughly=True):
        return Mark(typed, False, [], "Nearly: give more digits.")
    if gives(0, "new", 1):
        return Mark(typed, False, [], "Nearly: keep more digits as you go, and round only at the end.")
    method = exercise.claims.algorithm or settings.algorithm
    possible = [fault for fault in FAULTS.values() if method in fault.methods and fault is not OF_ACTING]
    named = [
        fault
        for fault in possible
        if exercise.evidence.step_count <= MOST_STEPS
        and any(gives(form, quantity, 1) for form in fault.forms if not form & _NO_SLIP_BY_HAND for quantity in asked)
    ]
    reasons = " Or one that ".join(f"{fault.what} ({fault.name})." for fault in named[:3])
    return Mark(
        typed,
        False,
        [fault.name for fault in named],
        f"That is the answer of a program that {reasons}" if named else "Wrong.",
    )


def _update_like(exercise: Exercise, sound: Update, faults: int, point: tuple[float, float]) -> Update | None:
    """The faulty learner's update of the same cell for the same step, if it makes one."""
    return _by_place(exercise, faults, point).get((sound.episode, sound.t, sound.state, sound.action))


@lru_cache(maxsize=256)
def _by_place(exercise: Exercise, faults: int, point: tuple[float, float]) -> dict[tuple[int, int, str, str], Update]:
    return {(each.episode, each.t, each.state, each.action): each for each in _updates(exercise, faults, point)}


@lru_cache(maxsize=256)
def _updates(exercise: Exercise, faults: int, point: tuple[float, float]) -> list[Update]:
    return exercise.updates_with(faults, *point)
