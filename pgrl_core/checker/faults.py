"""The catalogue. Each fault is a few slips, which `parts` turns into small departures from the one rule."""

from dataclasses import dataclass

from pgrl_core.checker.parts import slips
from pgrl_core.errors import InputError, suggest
from pgrl_core.settings import Settings
from pgrl_core.settings.parameter import normal_name

_TD = ("sarsa", "expected-sarsa", "q-learning")
_N_STEP = ("sarsa", "expected-sarsa")
_VALUES = (*_TD, "monte-carlo")
_ALL = (*_VALUES, "reinforce")


@dataclass(frozen=True)
class Fault:
    name: str
    forms: tuple[int, ...]  # the window runs the first that suits the method
    methods: tuple[str, ...]
    line: str  # of the pseudocode
    what: str  # follows "The program"
    fix: str
    shown_by: str  # follows "It would show with"


_CATALOGUE = (
    Fault(
        "skips-first-update",
        (slips.SKIPS_FIRST,),
        _ALL,
        "due",
        "never updates an episode's first pair",
        "Test τ ≥ 0, not τ > 0.",
        "an episode whose first update changes its cell",
    ),
    Fault(
        "short-buffer",
        (
            slips.SHORT_BUFFER,
            slips.SHORT_BUFFER_TERMINAL_STATE,
            slips.SHORT_BUFFER_TERMINAL_PAIR,
            slips.SHORT_BUFFER_STATE_ONLY,
        ),
        _N_STEP,
        "take",
        "keeps n slots, so the newest pair overwrites the one that is due",
        "Keep n + 1 slots, and index them modulo n + 1.",
        "an episode longer than n steps",
    ),
    Fault(
        "no-final-updates",
        (slips.NO_FINAL,),
        _N_STEP,
        "loop",
        "drops the updates still pending when the episode ends",
        "After the last step, go on updating until τ = T − 1.",
        "n above 1, and an episode that ends in a terminal state",
    ),
    Fault(
        "skips-short-episodes",
        (slips.SKIPS_SHORT, slips.SKIPS_UP_TO_N),
        _N_STEP,
        "loop",
        "makes no update in an episode shorter than n",
        "At the end, update every stored step, even if the buffer never filled.",
        "an episode shorter than n steps",
    ),
    Fault(
        "skips-last-step",
        (slips.SKIPS_LAST_STEP,),
        _TD,
        "terminal",
        "leaves the loop on the terminal step, before updating",
        "Update first, and only then break out of the loop.",
        "an episode that ends in a terminal state",
    ),
    Fault(
        "carries-over",
        (slips.CARRIES_UNFLUSHED, slips.CARRIES_FLUSHED, slips.CARRIES_LAST_STEP),
        _TD,
        "episode",
        "keeps pending steps from one episode into the next",
        "Finish the pending updates, and start each episode with an empty buffer.",
        "a second episode",
    ),
    Fault(
        "bootstraps-past-end",
        (slips.PAST_END_ALWAYS, slips.PAST_END_ONCE, slips.PAST_END_FULL_DISCOUNT),
        _TD,
        "bootstraps",
        "reads the terminal state's row",
        "Add the Q term only if τ + n < T: a terminal state is worth 0, whatever its row holds.",
        "a table whose terminal row is not zero",
    ),
    Fault(
        "no-bootstrap-at-cutoff",
        (slips.NO_CUT_OFF_BOOTSTRAP,),
        _TD,
        "bootstraps",
        "treats a step limit as terminal",
        "Drop the Q term only if terminated; if truncated, bootstrap from the last state.",
        "an episode that is cut off in a state whose values are not zero",
    ),
    Fault(
        "resampled-action",
        (slips.RESAMPLED,),
        ("sarsa",),
        "choose next",
        "bootstraps from a fresh draw, not from the action then taken",
        "Choose the next action once, bootstrap from it, and then take that same action.",
        "more steps, in states whose actions differ in value",
    ),
    Fault(
        "stale-action",
        (slips.STALE_LAST, slips.STALE_FIRST),
        ("sarsa",),
        "bootstrap",
        "bootstraps from the old action in the new state",
        "Use Q(S′, A′), with the action chosen in the new state.",
        "a change of action, into a state whose actions differ in value",
    ),
    Fault(
        "bootstrap-discount",
        (slips.BOOTSTRAP_ONE_MORE, slips.BOOTSTRAP_ONE_LESS, slips.BOOTSTRAP_ONCE, slips.BOOTSTRAP_UNDISCOUNTED),
        _TD,
        "bootstrap",
        "puts a wrong power of γ on the Q term",
        "After n rewards, the Q term has γⁿ.",
        "γ below 1, and a bootstrap from a value that is not zero",
    ),
    Fault(
        "reward-discount",
        (
            slips.REWARDS_ONE_MORE,
            slips.REWARDS_UNDISCOUNTED,
            slips.REWARDS_ALL_ONCE,
            slips.REWARDS_ALL_N_TIMES,
            slips.REWARDS_LATER_ONCE,
        ),
        _ALL,
        "rewards",
        "discounts the rewards once too often, all alike, or not at all",
        "The first reward is not discounted, the second has γ, the third γ², and so on.",
        "γ below 1, and rewards that are not zero",
    ),
    Fault(
        "reward-shift",
        (slips.REWARD_EARLY, slips.REWARD_LATE, slips.REWARD_LATE_MISSING, slips.REWARD_LATE_STALE),
        _ALL,
        "rewards",
        "takes each reward from one step too early or too late",
        "The reward for A_t is R_{t+1}: store it and read it under the same index.",
        "rewards that differ from step to step",
    ),
    Fault(
        "wrong-cell",
        (slips.WRITES_NEWEST, slips.WRITES_NEW_STATE, slips.WRITES_LAST_TAKEN, slips.WRITES_NEWEST_OR_TERMINAL),
        _TD,
        "update",
        "writes to the newest pair, not to the one that is due",
        "Update the pair that was stored at time τ.",
        "an episode that visits more than one pair",
    ),
    Fault(
        "no-old-value",
        (slips.NO_OLD_VALUE,),
        _VALUES,
        "update",
        "adds α × target, without subtracting the old value",
        "Write Q += α * (target − Q).",
        "an update of a cell that is not zero",
    ),
    Fault(
        "overwrites",
        (slips.OVERWRITES_WITH_STEP, slips.OVERWRITES_WITH_TARGET),
        _VALUES,
        "update",
        "overwrites the cell, with α × (target − Q) or with the target",
        "Add to the cell: Q += α * (target − Q).",
        "α below 1, and an update of a cell that is not zero",
    ),
    Fault(
        "misplaced-bracket",
        (slips.BRACKET_DROPPED, slips.BRACKET_DISCOUNTS_OLD, slips.BRACKET_DISCOUNTS_OLD_UNLESS_TERMINAL),
        _VALUES,
        "update",
        "has a bracket in the wrong place, so the old value is discounted, or escapes α",
        "Write Q += α * (R + γ * Q′ − Q), with nothing else in brackets.",
        "an update of a cell that is not zero",
    ),
    Fault(
        "wrong-sign",
        (slips.WRONG_SIGN,),
        _ALL,
        "update",
        "moves away from the target, or down the gradient",
        "Add the step: α × (target − Q) for values, α × ĝ for a policy.",
        "any update that changes a value",
    ),
    Fault(
        "integer-table",
        (slips.INTEGER_TABLE,),
        _ALL,
        "update",
        "stores its table as integers",
        "Make it a table of floats: np.zeros(shape), or np.full(shape, 0.0).",
        "an update whose result is not a whole number",
    ),
    Fault(
        "aliased-rows",
        (slips.ALIASED_ROWS,),
        _VALUES,
        "update",
        "has one row object shared by all states",
        "Make a row for each state: [[0.0] * actions for _ in range(states)].",
        "a table of several states, and an update that changes a value",
    ),
    Fault(
        "expectation-weights",
        (slips.WEIGHTS_BY_EPSILON, slips.WEIGHTS_OTHERS_BY_EPSILON, slips.FAVOURS_TAKEN),
        ("expected-sarsa",),
        "bootstrap",
        "weights the actions by ε in place of ε / actions, or favours the action taken over the greedy one",
        "Every action has ε / actions, and the greedy one has 1 − ε more.",
        "ε above 0, and a bootstrap from a state whose values are not zero",
    ),
    Fault(
        "last-visit",
        (slips.LAST_VISIT, slips.FIRST_STATE_VISIT, slips.LAST_STATE_VISIT),
        ("monte-carlo",),
        "due",
        "means first-visit Monte Carlo, but updates the last visit, or tests the state and not the pair",
        "Update at t only if the pair (S_t, A_t) does not occur before t.",
        "an episode that comes back to a state",
    ),
    Fault(
        "no-inverse-probability",
        (slips.NO_INVERSE,),
        ("reinforce",),
        "eligibility",
        "uses ∇π for ∇log π",
        "Divide by π(A|S): for a softmax, ψ = x(S, A) − Σ π(b|S) x(S, b).",
        "any update that changes θ",
    ),
    Fault(
        "chosen-only",
        (slips.CHOSEN_ONLY, slips.CHOSEN_ONLY_UNCENTRED),
        ("reinforce",),
        "eligibility",
        "changes only the chosen action's preference",
        "Move every action b of the state, by [b is chosen] − π(b|S).",
        "any update that changes θ",
    ),
    Fault(
        "immediate-reward",
        (slips.IMMEDIATE_REWARD,),
        ("reinforce", "monte-carlo"),
        "rewards",
        "uses each step's own reward in place of its return",
        "Use G_t, the discounted sum of all the rewards after step t.",
        "an episode with a reward after its first step",
    ),
    Fault(
        "reversed-returns",
        (slips.REVERSED_RETURNS,),
        ("reinforce", "monte-carlo"),
        "rewards",
        "pairs the returns with the steps in reverse order",
        "Returns that were summed from the end must be reversed before use.",
        "an episode whose steps have different returns",
    ),
    Fault(
        "not-epsilon-greedy",
        (slips.INVERTED_EXPLORATION,),
        _VALUES,
        "choose",
        "does not act ε-greedily with the stated ε",
        "Explore if random() < ε, and start the search for the best value from the first action's, not from 0.",
        "a stated ε, and enough steps in states whose actions differ in value",
    ),
)
FAULTS = {fault.name: fault for fault in _CATALOGUE}
OF_ACTING = FAULTS["not-epsilon-greedy"]

NO_FAULTS = "Faulty learners exist only for REINFORCE, and for ε-greedy SARSA, Expected SARSA and Q-learning."


def find_fault(typed: str) -> Fault:
    if (name := normal_name(typed)) not in FAULTS:
        raise InputError(f'there is no fault "{typed}". {suggest(name, FAULTS)}')
    return FAULTS[name]


def faults_for(settings: Settings) -> list[Fault]:
    """Those that this learner can have. The checker's "monte-carlo" is SARSA with n = ∞, not that learner."""
    if settings.algorithm == "monte-carlo" or not settings.is_epsilon_greedy:
        return []
    methods = {settings.algorithm, "monte-carlo" * (settings.algorithm == "sarsa" and settings.n == float("inf"))}
    return [fault for fault in FAULTS.values() if methods & {*fault.methods}]


def names_of(bits: int) -> list[str]:
    return [fault.name for fault in _CATALOGUE if bits & sum(fault.forms)]
