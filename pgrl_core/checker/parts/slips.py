"""One bit for each form that a fault takes. `checker/faults.py` names them."""

from itertools import count

_bits = (1 << place for place in count())

SKIPS_FIRST = next(_bits)
NO_FINAL = next(_bits)
SKIPS_SHORT = next(_bits)
SKIPS_UP_TO_N = next(_bits)
SKIPS_LAST_STEP = next(_bits)
CARRIES_UNFLUSHED = next(_bits)
CARRIES_FLUSHED = next(_bits)
CARRIES_LAST_STEP = next(_bits)

SHORT_BUFFER = next(_bits)
SHORT_BUFFER_TERMINAL_STATE = next(_bits)
SHORT_BUFFER_TERMINAL_PAIR = next(_bits)
SHORT_BUFFER_STATE_ONLY = next(_bits)
WRITES_NEW_STATE = next(_bits)
WRITES_LAST_TAKEN = next(_bits)
WRITES_NEWEST = next(_bits)
WRITES_NEWEST_OR_TERMINAL = next(_bits)

PAST_END_ONCE = next(_bits)
PAST_END_ALWAYS = next(_bits)
PAST_END_FULL_DISCOUNT = next(_bits)
NO_CUT_OFF_BOOTSTRAP = next(_bits)
RESAMPLED = next(_bits)
STALE_LAST = next(_bits)
STALE_FIRST = next(_bits)
WEIGHTS_BY_EPSILON = next(_bits)
WEIGHTS_OTHERS_BY_EPSILON = next(_bits)
FAVOURS_TAKEN = next(_bits)

BOOTSTRAP_ONE_MORE = next(_bits)
BOOTSTRAP_ONE_LESS = next(_bits)
BOOTSTRAP_ONCE = next(_bits)
BOOTSTRAP_UNDISCOUNTED = next(_bits)
REWARDS_ONE_MORE = next(_bits)
REWARDS_UNDISCOUNTED = next(_bits)
REWARDS_ALL_ONCE = next(_bits)
REWARDS_ALL_N_TIMES = next(_bits)
REWARDS_LATER_ONCE = next(_bits)
REWARD_EARLY = next(_bits)
REWARD_LATE = next(_bits)
REWARD_LATE_MISSING = next(_bits)
REWARD_LATE_STALE = next(_bits)

NO_OLD_VALUE = next(_bits)
OVERWRITES_WITH_STEP = next(_bits)
OVERWRITES_WITH_TARGET = next(_bits)
BRACKET_DISCOUNTS_OLD = next(_bits)
BRACKET_DISCOUNTS_OLD_UNLESS_TERMINAL = next(_bits)
BRACKET_DROPPED = next(_bits)
WRONG_SIGN = next(_bits)
INTEGER_TABLE = next(_bits)
ALIASED_ROWS = next(_bits)

LAST_VISIT = next(_bits)
FIRST_STATE_VISIT = next(_bits)
LAST_STATE_VISIT = next(_bits)

NO_INVERSE = next(_bits)
CHOSEN_ONLY = next(_bits)
CHOSEN_ONLY_UNCENTRED = next(_bits)
IMMEDIATE_REWARD = next(_bits)
REVERSED_RETURNS = next(_bits)

INVERTED_EXPLORATION = next(_bits)
UNGUIDED = next(_bits)  # no fault: a fresh draw is some other action, not the one that the evidence suggests

CARRIES = CARRIES_UNFLUSHED | CARRIES_FLUSHED | CARRIES_LAST_STEP
PAST_END = PAST_END_ONCE | PAST_END_ALWAYS | PAST_END_FULL_DISCOUNT
USES_TERMINAL_ACTION = PAST_END | SHORT_BUFFER_TERMINAL_PAIR | WRITES_NEWEST_OR_TERMINAL
USES_NEXT_ACTION = (
    FAVOURS_TAKEN | SHORT_BUFFER | SHORT_BUFFER_TERMINAL_STATE | WRITES_NEWEST | USES_TERMINAL_ACTION & ~PAST_END
)
SKIPS = (
    SKIPS_FIRST | NO_FINAL | SKIPS_SHORT | SKIPS_UP_TO_N | SKIPS_LAST_STEP | INTEGER_TABLE
)  # can leave an episode without effect
BY_STATE = FIRST_STATE_VISIT | LAST_STATE_VISIT
OTHER_REWARDS = REWARD_EARLY | REWARD_LATE | REWARD_LATE_MISSING | REWARD_LATE_STALE
OTHER_REWARD_DISCOUNTS = REWARDS_UNDISCOUNTED | REWARDS_ALL_ONCE | REWARDS_ALL_N_TIMES | REWARDS_LATER_ONCE
