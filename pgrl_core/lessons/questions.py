"""A question of a lesson, and marking a student's answer to it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pgrl_core.errors import InputError
from pgrl_core.files.sheets import Numbers, is_number
from pgrl_core.lessons.schema import UPDATE, UPDATE_IN_SYMBOLS, Cue
from pgrl_core.lessons.seen import Seen
from pgrl_core.lessons.template import fill, value_of
from pgrl_core.numerals import show_number
from pgrl_core.workbench import marking
from pgrl_core.workbench.symbols import evaluate

LETTERS = "ABCDEF"


class Verdict(NamedTuple):
    right: bool | None  # None if the answer could not be read
    words: str


@dataclass(frozen=True, eq=False)
class Question:
    seen: Seen  # when it is revealed
    solution: str
    kind: str = ""  # UPDATE or UPDATE_IN_SYMBOLS, if it is one
    value: float = math.nan
    slips: tuple[tuple[float, str], ...] = ()
    choices: tuple[tuple[str, bool, str], ...] = ()  # the text, whether it is right, and why

    def mark(self, typed: str) -> Verdict:
        try:
            if self.choices:
                return self._mark_choice(typed.strip())
            typed = typed.rpartition("=")[2].strip()
            if self.kind == UPDATE_IN_SYMBOLS:
                evaluate(typed, 0.5, 0.5)
                return self._by_the_checker(typed)
            return self._mark_number(typed)
        except InputError as cause:
            return Verdict(None, f"{cause}.")

    def _mark_choice(self, typed: str) -> Verdict:
        for letter, (text, right, why) in zip(LETTERS, self.choices, strict=False):
            if typed.casefold() in (letter.casefold(), text.casefold()):
                return Verdict(right, f"{'Right.' if right else 'No.'} {why}".strip())
        raise InputError(f"Answer with a letter from A to {LETTERS[len(self.choices) - 1]}")

    def _mark_number(self, typed: str) -> Verdict:
        settings, numbers = self.seen.moment.settings, Numbers("Your answer", decimal_comma=True)
        rounded = is_number(typed) and not {*"/^"} & {*typed}
        given = numbers.read(typed, "the number") if rounded else evaluate(typed, settings.alpha, settings.gamma)
        unit = (0.01 if typed.endswith("%") else numbers.unit) * rounded

        def gives(value: float, roughest: float = marking.ROUGHEST) -> bool:
            return abs(given - value) <= min(unit / 2, roughest * abs(value)) + 1e-8 * (1 + abs(value))

        if gives(self.value):
            return Verdict(True, "Right.")
        if why := next((why for value, why in self.slips if gives(value)), ""):
            return Verdict(False, why)
        if self.kind == UPDATE:
            explained = self._by_the_checker(f"{given:.2f}" if unit > 0.01 else typed)
            if explained.right is False and explained.words != "Wrong.":
                return explained
        return Verdict(False, "Nearly: give more digits." if self.value and gives(self.value, 0.25) else "No.")

    def _by_the_checker(self, typed: str) -> Verdict:
        exercise = self.seen.in_symbols if self.kind == UPDATE_IN_SYMBOLS else self.seen.in_numbers
        marked = marking.mark(exercise, [""] * self.seen.update.tau + [typed])[-1]
        return Verdict(marked.right, marked.words)


def question_of(cue: Cue, seen: Seen) -> Question:
    if cue.answer is None:
        choices = tuple((fill(each.text, seen), each.right, fill(each.why, seen)) for each in cue.choices)
        return Question(seen, next(text for text, right, _ in choices if right), choices=choices)
    question = Question(seen, "", slips=tuple((_number(each.answer, seen), fill(each.why, seen)) for each in cue.slips))
    if cue.answer == UPDATE_IN_SYMBOLS:
        return replace(question, solution=seen.in_symbols.updates[seen.update.tau].error, kind=cue.answer)
    if cue.answer == UPDATE:
        new, tau = seen.update.new, seen.update.tau
        replays = seen.moment.settings.algorithm in ("sarsa", "expected-sarsa", "q-learning") and math.isclose(
            seen.in_numbers.updates[tau].new,  # type: ignore[arg-type]
            new,
        )
        return replace(question, solution=show_number(new, 5), kind=UPDATE * replays, value=new)
    return replace(question, solution=fill(cue.answer, seen), value=_number(cue.answer, seen))


def _number(template: str, seen: Seen) -> float:
    value = value_of(template, seen)
    if isinstance(value, str) or np.size(value) != 1:
        raise InputError(f'the answer "{template}" must be one number')
    return float(np.ravel(value)[0])
