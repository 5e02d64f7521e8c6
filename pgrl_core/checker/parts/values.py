"""The value rule's parts, each with its faults and its sound variants. With no fault set, each is the learner's own."""

import numpy as np

from pgrl_core.checker.parts import slips
from pgrl_core.checker.parts.memory import (
    EXPECTED_SARSA,
    FRESH_ACTIONS,
    LEAVE_LAST_STEP,
    LEAVE_PENDING,
    LONGEST_CARRY,
    NO_BOOTSTRAP,
    Q_LEARNING,
    Trial,
    signed,
)
from pgrl_core.checker.parts.returns import sum_returns, visit_key, window_sum
from pgrl_core.engine.driver import begin_episode as begin_sound_episode
from pgrl_core.engine.memory import Run
from pgrl_core.learners.epsilon_greedy import best_value
from pgrl_core.learners.epsilon_greedy import choose as choose_soundly
from pgrl_core.learners.expected_sarsa import bootstrap as expected_value
from pgrl_core.learners.q_learning import bootstrap as greatest_value
from pgrl_core.learners.sarsa import blend as sound_blend
from pgrl_core.learners.sarsa import bootstrap as taken_value
from pgrl_core.learners.sarsa import bootstraps as soundly_bootstraps
from pgrl_core.learners.sarsa import discounted_rewards as sound_rewards
from pgrl_core.learners.sarsa import learn as learn_soundly
from pgrl_core.learners.sarsa import update_events

_CHANGES_REWARDS = slips.OTHER_REWARDS | slips.OTHER_REWARD_DISCOUNTS | slips.REWARDS_ONE_MORE | slips.IMMEDIATE_REWARD


def learn(run: Run, reg: Trial) -> None:
    reg.tau = tau = due(reg)
    if skips(run, reg, tau):
        reg.updated += 1
        reg.learned_at = 0
        return
    learn_soundly(run, reg)
    store(run, reg, signed(reg.pair))


def due(reg: Trial) -> int:
    return signed(reg.end) - 1 - signed(reg.updated) if reg.backwards else signed(reg.updated)


def skips(run: Run, reg: Trial, tau: int) -> bool:
    faults, over, after_end = reg.faults, reg.t == reg.end, not reg.acted
    if reg.skipping or (reg.first_visits and run.extra.scratch.visit_at[visit_key(run, reg, tau)] != tau):
        return True
    if reg.cut_off and (reg.option == LEAVE_LAST_STEP or (reg.option == LEAVE_PENDING and after_end)):
        return True
    return bool(
        (faults & slips.SKIPS_FIRST and tau == 0)
        or (faults & (slips.NO_FINAL | slips.CARRIES_UNFLUSHED | slips.CARRIES_LAST_STEP) and after_end)
        or (faults & slips.SKIPS_SHORT and reg.end < reg.episode_n)
        or (faults & slips.SKIPS_UP_TO_N and reg.end <= reg.episode_n)
        or (faults & slips.SKIPS_LAST_STEP and over and not reg.cut_off)
    )


def discounted_rewards(run: Run, reg: Trial, tau: int, last: int) -> tuple[float, float]:
    faults, gamma = reg.faults, reg.gamma
    total, discount = sound_rewards(run, reg, tau, last)
    if faults & _CHANGES_REWARDS and last < reg.end:
        total = window_sum(run, reg, tau, last)
    if faults & slips.PAST_END_FULL_DISCOUNT and not reg.cut_off:
        discount = gamma ** float(reg.episode_n)
    if faults & slips.BOOTSTRAP_ONE_MORE:
        discount *= gamma
    elif faults & slips.BOOTSTRAP_ONE_LESS:
        discount = gamma ** float(last - tau - 1)
    elif faults & (slips.BOOTSTRAP_ONCE | slips.BOOTSTRAP_UNDISCOUNTED):
        discount = gamma if faults & slips.BOOTSTRAP_ONCE else 1.0
    reg.discount = discount
    return total, discount


def bootstraps(reg: Trial, tau: int, last: int) -> bool:
    if last == reg.end and reg.cut_off:
        return not (reg.faults & slips.NO_CUT_OFF_BOOTSTRAP or reg.option == NO_BOOTSTRAP)
    if last == reg.end and reg.faults & slips.PAST_END:
        return not reg.faults & slips.PAST_END_ONCE or last - tau == reg.episode_n
    return soundly_bootstraps(reg, tau, last)


def bootstrap(run: Run, reg: Trial, t: int) -> float:
    faults, q, state = reg.faults, run.table, run.tape.states[t]
    first, stop = signed(run.model.first_pair[state]), signed(run.model.first_pair[state + 1])
    if first == stop:
        return 0.0
    if reg.method == Q_LEARNING:
        return greatest_value(run, reg, t)
    if reg.method == EXPECTED_SARSA:
        return _weighted_value(run, reg, t, first, stop)
    if faults & (slips.STALE_LAST | slips.STALE_FIRST):
        return q[same_action(run, t - 1 if faults & slips.STALE_LAST else signed(reg.tau), t)]
    if faults & slips.RESAMPLED or (t == reg.end and reg.option == FRESH_ACTIONS):
        return q[fresh_draw(run, reg, t)]
    return q[terminal_pair(run, reg)] if t == reg.end and not reg.cut_off else taken_value(run, reg, t)


def _weighted_value(run: Run, reg: Trial, t: int, first: int, stop: int) -> float:
    faults, q, epsilon = reg.faults, run.table, reg.epsilon
    if not faults & (slips.WEIGHTS_BY_EPSILON | slips.WEIGHTS_OTHERS_BY_EPSILON | slips.FAVOURS_TAKEN):
        return expected_value(run, reg, t)
    total, best = 0.0, best_value(q, first, stop)
    for pair in range(first, stop):
        total += q[pair]
    if faults & slips.FAVOURS_TAKEN:
        taken = terminal_pair(run, reg) if t == reg.end and not reg.cut_off else signed(run.tape.pairs[t])
        return (1 - epsilon) * q[taken] + epsilon * total / (stop - first)
    return (1 - epsilon) * best + epsilon * (total if faults & slips.WEIGHTS_BY_EPSILON else total - best)


def same_action(run: Run, then: int, now: int) -> int:
    """A_then in the state S_now."""
    first_pair, state = run.model.first_pair, run.tape.states[now]
    place = signed(run.tape.pairs[then]) - signed(first_pair[run.tape.states[then]])
    return min(signed(first_pair[state]) + place, signed(first_pair[state + 1]) - 1)


def terminal_pair(run: Run, reg: Trial) -> int:
    """An action "chosen" in the terminal state, where the program's table has a row for it."""
    first_pair, state = run.model.first_pair, run.tape.states[reg.end]
    return min(signed(first_pair[state]) + max(reg.choice, 0), signed(first_pair[state + 1]) - 1)


def fresh_draw(run: Run, reg: Trial, t: int) -> int:
    explored = run.tape.explored[t]
    pair = signed(choose_soundly(run, reg, t))
    run.tape.explored[t] = explored
    return pair


def slot(run: Run, reg: Trial, tau: int, last: int) -> int:
    faults, pairs = reg.faults, run.tape.pairs
    short_buffer = faults & (slips.SHORT_BUFFER | slips.SHORT_BUFFER_TERMINAL_STATE | slips.SHORT_BUFFER_TERMINAL_PAIR)
    newest = faults & (slips.WRITES_NEWEST | slips.WRITES_NEWEST_OR_TERMINAL)
    state = run.tape.states[last]
    has_row = run.model.first_pair[state] < run.model.first_pair[state + 1]
    if faults & slips.WRITES_NEW_STATE and has_row:
        return same_action(run, last - 1, last)
    if faults & slips.SHORT_BUFFER_STATE_ONLY and has_row and last - tau == reg.episode_n:
        return same_action(run, tau, last)
    if faults & slips.WRITES_LAST_TAKEN:
        return signed(pairs[last - 1])
    if not (newest or (short_buffer and last - tau == reg.episode_n)):
        return signed(pairs[tau])
    if last < reg.end or reg.cut_off:
        return signed(pairs[last])
    if has_row:
        if faults & slips.SHORT_BUFFER_TERMINAL_STATE:
            return same_action(run, tau, last)
        if faults & (slips.SHORT_BUFFER_TERMINAL_PAIR | slips.WRITES_NEWEST_OR_TERMINAL):
            return terminal_pair(run, reg)
    return signed(pairs[last - 1 if newest else tau])


def step_size(run: Run, reg: Trial, pair: int) -> float:
    if not reg.by_visits:
        return reg.alpha
    run.extra.scratch.visits[pair] += 1
    return reg.alpha / (run.extra.scratch.visits[pair] + reg.visit_offset) ** reg.visit_power


def blend(reg: Trial, old: float, target: float, discount: float) -> float:
    faults, alpha = reg.faults, reg.step_size
    if faults & slips.NO_OLD_VALUE:
        new = old + alpha * target
    elif faults & slips.OVERWRITES_WITH_STEP:
        new = alpha * (target - old)
    elif faults & slips.OVERWRITES_WITH_TARGET:
        new = target
    elif faults & slips.BRACKET_DROPPED:
        new = old + (alpha * target - old)
    elif faults & slips.BRACKET_DISCOUNTS_OLD or (
        faults & slips.BRACKET_DISCOUNTS_OLD_UNLESS_TERMINAL and reg.bootstrapped
    ):
        new = old + alpha * (target - discount * old)
    else:
        new = sound_blend(reg, old, target, discount)
    if faults & slips.WRONG_SIGN:
        new = old - (new - old)
    return np.trunc(new * (1 + 1e-15)) if faults & slips.INTEGER_TABLE else new


def store(run: Run, reg: Trial, pair: int) -> None:
    """The rule has written this pair. With one row for all states, that is every state's."""
    first_pair, place = run.model.first_pair, 0
    states = len(first_pair) - 1 if reg.faults & slips.ALIASED_ROWS else 0
    for state in range(states):
        if first_pair[state] <= pair < first_pair[state + 1]:
            place = pair - signed(first_pair[state])
    for state in range(states):
        twin = signed(first_pair[state]) + place
        if twin < first_pair[state + 1] and twin != pair:
            run.table[twin] = run.table[pair]
            written(run, reg, twin)
    written(run, reg, pair)


def written(run: Run, reg: Trial, cell: int) -> None:
    pass


def begin_episode(run: Run, reg: Trial) -> None:
    """Steps that are carried over go on the tape ahead of the new episode's."""
    tape, wanted = run.tape, 0
    if reg.faults & slips.CARRIES and reg.n < LONGEST_CARRY:
        wanted = reg.n if reg.faults & slips.CARRIES_LAST_STEP else reg.n - 1
    count = recall(run, reg, wanted)
    state, pair, reg.carried = tape.states[0], tape.pairs[0], 0
    begin_sound_episode(run, reg)
    if count:
        tape.states[count], tape.pairs[count] = tape.states[0], tape.pairs[0]
        tape.states[0], tape.pairs[0] = state, pair
        reg.t = reg.carried = count


def recall(run: Run, reg: Trial, wanted: int) -> int:
    """Put so many of the latest steps at the tape's start, if there are so many."""
    tape, end = run.tape, signed(reg.end)
    count = min(wanted, end)
    for t in range(count):
        source = end - count + t
        tape.states[t], tape.pairs[t] = tape.states[source], tape.pairs[source]
        tape.rewards[t + 1] = tape.rewards[source + 1]
    return count


def elapsed(reg: Trial) -> int:
    return signed(reg.t) - reg.carried


def choose_faultily(run: Run, reg: Trial, t: int) -> int:
    epsilon = reg.epsilon
    if reg.faults & slips.INVERTED_EXPLORATION:
        reg.epsilon = 1 - epsilon
    pair = choose_soundly(run, reg, t)
    reg.epsilon = epsilon
    return pair


PARTS: dict[str, object] = {
    part.__name__: part
    for part in (
        learn,
        due,
        discounted_rewards,
        bootstraps,
        bootstrap,
        slot,
        step_size,
        blend,
        begin_episode,
        elapsed,
        sum_returns,
        update_events,
    )
}
