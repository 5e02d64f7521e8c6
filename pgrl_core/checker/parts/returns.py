"""Faults in summing rewards, which value methods and REINFORCE have alike."""

from pgrl_core.checker.parts import slips
from pgrl_core.checker.parts.memory import Trial, signed
from pgrl_core.engine.driver import sum_returns as sum_sound_returns
from pgrl_core.engine.memory import FOREVER, Run


def reward_at(run: Run, reg: Trial, t: int, last: int) -> float:
    """What the program takes for R_t, in a window that ends at R_last."""
    faults, rewards = reg.faults, run.tape.rewards
    if faults & slips.REWARD_EARLY:
        return rewards[t - 1] if t > 1 else 0.0
    if not faults & slips.OTHER_REWARDS:
        return rewards[t]
    if t < last:
        return rewards[t + 1]
    if faults & slips.REWARD_LATE and t < reg.end:
        return coming_reward(run, reg, t + 1)
    stale = t - signed(reg.episode_n)
    return rewards[stale] if faults & slips.REWARD_LATE_STALE and stale > 0 else 0.0


def coming_reward(run: Run, reg: Trial, t: int) -> float:
    """Known only if the steps were given."""
    return run.tape.rewards[t] if t <= reg.t else 0.0


def window_sum(run: Run, reg: Trial, tau: int, last: int) -> float:
    total, gamma = 0.0, _gamma_between_rewards(reg)
    for t in range(last, tau, -1):
        total = reward_at(run, reg, t, last) + gamma * total
    return _rescaled(reg, total, reward_at(run, reg, tau + 1, last))


def sum_returns(run: Run, reg: Trial) -> None:
    sum_sound_returns(run, reg)
    tape, end = run.tape, signed(reg.end)
    reg.true_return = tape.returns[reg.carried]
    if reg.faults & (
        slips.OTHER_REWARDS | slips.OTHER_REWARD_DISCOUNTS | slips.REWARDS_ONE_MORE | slips.IMMEDIATE_REWARD
    ):
        total, gamma = 0.0, _gamma_between_rewards(reg)
        for t in range(end, 0, -1):
            reward = reward_at(run, reg, t, end)
            total = reward + gamma * total
            tape.returns[t - 1] = _rescaled(reg, total, reward)
    for t in range(end // 2 if reg.faults & slips.REVERSED_RETURNS else 0):
        tape.returns[t], tape.returns[end - 1 - t] = tape.returns[end - 1 - t], tape.returns[t]
    if reg.first_visits:
        latest = reg.faults & (slips.LAST_VISIT | slips.LAST_STATE_VISIT)
        for step in range(end):
            t = step if latest else end - 1 - step
            run.extra.scratch.visit_at[visit_key(run, reg, t)] = t


def visit_key(run: Run, reg: Trial, t: int) -> int:
    return run.model.first_pair[run.tape.states[t]] if reg.faults & slips.BY_STATE else run.tape.pairs[t]


def _gamma_between_rewards(reg: Trial) -> float:
    return (
        0.0 if reg.faults & slips.IMMEDIATE_REWARD else 1.0 if reg.faults & slips.OTHER_REWARD_DISCOUNTS else reg.gamma
    )


def _rescaled(reg: Trial, total: float, first_reward: float) -> float:
    if reg.faults & (slips.REWARDS_ONE_MORE | slips.REWARDS_ALL_ONCE):
        return reg.gamma * total
    if reg.faults & slips.REWARDS_ALL_N_TIMES and reg.episode_n < FOREVER:
        return reg.gamma ** float(reg.episode_n) * total
    return first_reward + reg.gamma * (total - first_reward) if reg.faults & slips.REWARDS_LATER_ONCE else total
