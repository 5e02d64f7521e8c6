"""What these parts keep, beside the driver's own memory."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from pgrl_core.arrays import Bools, Floats, Ints
from pgrl_core.engine.memory import Registers, record_type

signed = cast("Callable[[int], int]", np.int64)  # the driver's indices are unsigned, and would wrap below 0

SARSA, EXPECTED_SARSA, Q_LEARNING, REINFORCE = range(4)
LONGEST_CARRY = 64  # steps that a faulty learner takes into the next episode

# How an episode ended.
TERMINAL, CUT_OFF = range(2)

# What a program may soundly do at a cut-off. From ANY_ACTION on, the number picks the actions to bootstrap from.
FLUSH, LEAVE_PENDING, LEAVE_LAST_STEP, NO_BOOTSTRAP, STOP_EARLY, FRESH_ACTIONS, ANY_ACTION = range(7)

# What REINFORCE subtracts.
CONSTANT, PAST_MEAN, MEAN_SO_FAR, PAST_AVERAGE, AVERAGE_SO_FAR, BATCH_MEAN, BATCH_STANDARD = range(7)
OWN_MEAN, OWN_STANDARD, V_BEFORE, V_AFTER, V_DURING, STEP_AVERAGE = range(7, 13)
OF_FIRST_RETURNS, OF_TOTALS, OF_ALL_RETURNS = range(3)
SUMMED, BY_EPISODES, BY_BATCH_STEPS, BY_OWN_STEPS, BY_OWN_STEPS_AND_EPISODES = range(5)


class Trial(Registers):
    """One hypothesis about a program, and how it fared."""

    # The hypothesis.
    faults: int
    method: int
    first_visits: bool
    backwards: bool
    by_visits: bool  # α / (visits + offset) ^ power
    visit_offset: float
    visit_power: float
    unseen: float  # the value of a cell that a dict does not hold yet
    stepwise: bool
    pooled: bool  # whether a batch makes one update
    averaging: int
    centring: int
    source: int
    bessel: bool  # whether the standard deviation divides by one less
    raw_if_flat: int  # 1 if a lone return is left as it is, 2 if any equal returns are
    after_own_step: bool  # whether a baseline learns from a step before that step uses it
    free: int  # which numbers are fitted, as bits

    # Replaying.
    cursor: int  # the episode of the script
    first: int  # the script's step for t = 0
    carried: int
    follows: bool  # another learner's steps
    leaders_end: int
    leader_cut_off: bool
    option: int
    choices_left: int
    choice: int
    discount: float  # of the latest bootstrap
    skipping: bool  # this whole episode
    true_return: float
    centre: float
    spread: float
    divisor: float
    running: float
    running_count: float
    differed_at: int

    # Judging.
    thorough: bool  # whether to go on after a failure
    touched: int
    stop_change: int
    waiting: int  # observed changes that no update has explained yet
    writes: int
    scale: float
    stray: float  # the sum of the changes that the program did not make
    misfit: int  # 2 if a changed cell was never written, 1 if an unchanged one was changed; no number mends the first
    worst_misfit: int
    failed_at: int  # an episode; −1 for none
    matched: int
    set_aside: int
    due: int  # changes that the evidence could show
    unobserved: int  # updates
    undecided: bool  # there were too many ways to end the episodes to try them all
    error: float  # squared
    signature: float


TRIAL = record_type(Trial)
EPISODE = np.dtype(
    [
        *((name, np.int64) for name in ("number", "first_step", "stop_step", "first_change", "stop_change")),
        *((name, np.int64) for name in ("first_preset", "stop_preset", "slot")),
        ("batch", np.int64),  # how many episodes are judged together, on the first of them; 0 on the others
        ("ending", np.int64),
        ("last_pair", np.int64),  # to bootstrap from at a cut-off; −1 if it was not seen
        ("option", np.int64),
        *((name, np.float64) for name in ("alpha", "epsilon", "baseline_constant")),  # NaN for the trial's own
        ("judged", bool),
        ("unfinished", bool),  # whether the program may not have had its turn to learn
        ("shortened", bool),  # by the checker, to make a quick sample
        ("trusted", bool),  # found right, so that a playback may take up the program's own rounding
    ],
    align=True,
)
STEP = np.dtype(
    [
        *((name, np.uint32) for name in ("state", "pair", "next_state", "outcome")),
        *((name, np.float64) for name in ("reward", "value_before", "value_after")),
    ]
)
# `step` is how many steps had been taken when it was seen, and `next` the same cell's next change.
CHANGE = np.dtype([("cell", np.int64), ("value", np.float64), ("step", np.int64), ("next", np.int64)])


class Script(NamedTuple):
    episodes: Any
    steps: Any
    changes: Any
    preset_cells: Ints
    preset_values: Floats
    tolerance: float
    precision: float
    complete: bool  # whether a cell with no change listed is known to be unchanged
    one_value: bool  # whether the recorded baseline is the same for all states


class Scratch(NamedTuple):
    """By cell."""

    visit_at: Ints  # the t whose visit counts
    visits: Floats
    visits_before: Floats
    seen: Floats  # the program's table
    awaited: Ints  # its next change that is not explained yet
    writes: Ints
    is_touched: Bools
    is_listed: Ints  # 1 if among the changes, 2 if it really changed
    touched: Ints  # not by cell: a list


class Extra(NamedTuple):
    scratch: Scratch
    script: Any
    rival: Any = ()


def blank_scratch(cells: int) -> Scratch:
    kinds = {"visits": float, "visits_before": float, "seen": float, "is_touched": bool}
    scratch = Scratch._make(np.zeros(cells, kinds.get(name, np.int64)) for name in Scratch._fields)
    scratch.awaited[:] = -1
    return scratch
