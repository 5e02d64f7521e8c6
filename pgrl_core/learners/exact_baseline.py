"""v_π for the `value` baseline.

It is needed after every episode, inside the compiled loop, where the sparse solver of `exact` cannot be called.
"""

import math

from pgrl_core.engine.memory import FOREVER, Registers, Run
from pgrl_core.learners.softmax import fill_policy

MAX_STATES = 2_000  # the equations are dense


def evaluate_policy(run: Run, reg: Registers) -> None:
    """Put v_π into the workspace: NaN for a state from which γ = 1 sums without end."""
    for state in range(len(run.work.exact_values)):
        fill_policy(run, state)
        run.work.exact_values[state] = 0.0
    if reg.horizon == FOREVER:
        _write_equations(run, reg)
        _eliminate_states(run)
    else:
        for _ in range(reg.horizon):
            if not _look_one_step_further(run, reg):
                break


def _write_equations(run: Run, reg: Registers) -> None:
    """A row holds γP(s′|s) for each s′, then the chance of stopping, then the mean reward."""
    model, rows = run.model, run.work.equations
    count = len(rows)
    for state in range(count):
        for column in range(count + 2):
            rows[state, column] = 0.0
        terminal = model.first_pair[state] == model.first_pair[state + 1]
        rows[state, count] = 1.0 if terminal else 1 - reg.gamma * reg.survival
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
                chance = run.work.policy[pair] * model.probability[outcome]
                rows[state, model.successor[outcome]] += reg.gamma * reg.survival * chance
                rows[state, count + 1] += chance * model.reward[outcome]


def _eliminate_states(run: Run) -> None:
    """Gaussian elimination. A pivot is the summed chance of leaving, never 1 − staying, so no digits cancel."""
    rows, values = run.work.equations, run.work.exact_values
    count = len(rows)
    for state in range(count):
        leaving = 0.0
        for column in range(state + 1, count + 1):
            leaving += rows[state, column]
        if leaving == 0:
            leaving, rows[state, count], rows[state, count + 1] = 1.0, 1.0, math.nan
        for column in range(state + 1, count + 2):
            rows[state, column] /= leaving
        for later in range(state + 1, count):
            if rows[later, state] != 0:
                for column in range(state + 1, count + 2):
                    rows[later, column] += rows[later, state] * rows[state, column]
    for state in range(count - 1, -1, -1):
        values[state] = rows[state, count + 1]
        for later in range(state + 1, count):
            if rows[state, later] != 0:
                values[state] += rows[state, later] * values[later]


def _look_one_step_further(run: Run, reg: Registers) -> bool:
    """v ← E[r + γv′]; whether that changed anything."""
    model, values, before = run.model, run.work.exact_values, run.work.equations[0]
    for state in range(len(values)):
        before[state] = values[state]
    changed = False
    for state in range(len(values)):
        values[state] = 0.0
        for pair in range(model.first_pair[state], model.first_pair[state + 1]):
            for outcome in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
                to_go = model.reward[outcome] + reg.gamma * reg.survival * before[model.successor[outcome]]
                values[state] += run.work.policy[pair] * model.probability[outcome] * to_go
        changed |= values[state] != before[state]
    return changed
