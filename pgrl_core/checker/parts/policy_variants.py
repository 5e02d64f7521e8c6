"""The sound ways in which programs apply REINFORCE: batches, step by step, and their baselines."""

import math

from pgrl_core.checker.parts import memory
from pgrl_core.checker.parts.memory import Trial, signed
from pgrl_core.checker.parts.policy import add_step, ascend
from pgrl_core.checker.parts.replay import step_index
from pgrl_core.checker.parts.values import due
from pgrl_core.engine.memory import Run
from pgrl_core.learners.reinforce import learn as learn_at_once
from pgrl_core.learners.reinforce import update_events
from pgrl_core.learners.reinforce import weight as sound_weight
from pgrl_core.learners.softmax import fill_policy


def choose(run: Run, reg: Trial, t: int) -> int:
    state = run.tape.states[t]
    if not run.work.policy_known[state]:
        fill_policy(run, state)
        run.work.policy_known[state] = True
    return run.extra.script.steps[step_index(reg, t)].pair


def learn(run: Run, reg: Trial) -> None:
    if not (reg.stepwise or reg.skipping):
        learn_at_once(run, reg)
        return
    reg.tau = t = due(reg)
    if reg.skipping:
        reg.learned_at = 0
    else:
        if reg.updated == 0:
            fill_baselines(run, reg)
        fill_policy(run, run.tape.states[t])
        run.tape.weights[t], reg.step_size = weight(run, reg, t, reg.gamma ** float(t)), step_size(reg)
        apply_step(run, reg, t)
    run.work.policy_known[run.tape.states[t]] = False
    reg.updated += 1


def apply_step(run: Run, reg: Trial, t: int) -> None:
    for feature in range(len(run.table)):
        run.work.gradient[feature] = 0.0
    add_step(run.work.gradient, run.tape.weights[t], run, reg, t)
    ascend(run, reg)


def weight(run: Run, reg: Trial, t: int, discount: float) -> float:
    own_steps = reg.averaging in (memory.BY_OWN_STEPS, memory.BY_OWN_STEPS_AND_EPISODES)
    amount = sound_weight(run, reg, t, discount) / (reg.spread * reg.end if own_steps else reg.spread)
    reg.scale += abs(step_size(reg) * amount)
    return amount


def step_size(reg: Trial) -> float:
    return reg.alpha / reg.divisor


def prepare(run: Run, reg: Trial) -> None:
    """At the start of a batch: its size, and a baseline that is one number for all of it."""
    episodes, steps = run.extra.script.episodes, run.extra.script.steps
    first = episodes[reg.cursor]
    if reg.skipping or (reg.pooled and not first.batch):
        return
    reg.batch, reg.batched = first.batch if reg.pooled else 1, 0
    count, mean, squares, length = 0, 0.0, 0.0, 0
    for index in range(reg.cursor, reg.cursor + reg.batch):
        episode, to_go = episodes[index], 0.0
        length += episode.stop_step - episode.first_step
        for step in range(episode.stop_step - 1, episode.first_step - 1, -1):
            to_go = steps[step].reward + (to_go if reg.source == memory.OF_TOTALS else reg.gamma * to_go)
            if reg.source == memory.OF_ALL_RETURNS or step == episode.first_step:
                count, mean, squares = _with_sample(count, mean, squares, to_go)
    by_episodes = reg.averaging in (memory.BY_EPISODES, memory.BY_OWN_STEPS_AND_EPISODES)
    reg.divisor = reg.batch if by_episodes else length if reg.averaging == memory.BY_BATCH_STEPS else 1
    reg.centre, reg.spread = reg.baseline_constant, 1.0
    if first.baseline_constant == first.baseline_constant:
        reg.centre = first.baseline_constant
    elif reg.centring in (memory.BATCH_MEAN, memory.BATCH_STANDARD):
        _standardise(reg, count, mean, squares, reg.centring == memory.BATCH_STANDARD)
    elif memory.PAST_MEAN <= reg.centring <= memory.AVERAGE_SO_FAR:
        averaged = reg.centring >= memory.PAST_AVERAGE
        before = reg.running if reg.running_count else reg.baseline_constant
        reg.running_count += count
        reg.running = before + (reg.baseline_alpha if averaged else count / reg.running_count) * (mean - before)
        reg.centre = before if reg.centring in (memory.PAST_MEAN, memory.PAST_AVERAGE) else reg.running


def fill_baselines(run: Run, reg: Trial) -> None:
    tape, script, end = run.tape, run.extra.script, signed(reg.end)
    if reg.centring in (memory.OWN_MEAN, memory.OWN_STANDARD):
        count, mean, squares = 0, 0.0, 0.0
        for t in range(end):
            count, mean, squares = _with_sample(count, mean, squares, tape.returns[t])
        _standardise(reg, count, mean, squares, reg.centring == memory.OWN_STANDARD)
    for t in range(end):
        step = script.steps[step_index(reg, t)]
        recorded = step.value_after if reg.centring == memory.V_AFTER else step.value_before
        tape.baselines[t] = recorded if reg.centring >= memory.V_BEFORE else reg.centre
        run.learned_values[0 if script.one_value else step.state] = recorded
    if reg.centring >= memory.V_DURING:
        _learn_while_subtracting(run, reg, end)


def _learn_while_subtracting(run: Run, reg: Trial, end: int) -> None:
    tape, values, unrecorded = run.tape, run.learned_values, reg.centring == memory.STEP_AVERAGE
    if unrecorded:
        values[0] = reg.running if reg.running_count else reg.baseline_constant
    for step in range(end):
        t = end - 1 - step if reg.backwards else step
        place = 0 if unrecorded or run.extra.script.one_value else signed(tape.states[t])
        before = values[place]
        values[place] += reg.baseline_alpha * (tape.returns[t] - before)
        tape.baselines[t] = values[place] if reg.after_own_step else before
    reg.running, reg.running_count = values[0], 1


def _with_sample(count: int, mean: float, squares: float, sample: float) -> tuple[int, float, float]:
    """Welford's update."""
    moved = mean + (sample - mean) / (count + 1)
    return count + 1, moved, squares + (sample - mean) * (sample - moved)


def _standardise(reg: Trial, count: int, mean: float, squares: float, scales: bool) -> None:
    """The baseline's constant is then what the program adds to the standard deviation."""
    reg.centre, reg.spread = mean, 1.0
    if scales and squares > 0:
        reg.spread = math.sqrt(squares / (count - int(reg.bessel))) + reg.baseline_constant
    elif scales and (reg.raw_if_flat > 1 or (reg.raw_if_flat and count == 1)):
        reg.centre = 0.0


def learn_baseline(run: Run, reg: Trial) -> None:
    pass


PARTS: dict[str, object] = {
    part.__name__: part
    for part in (choose, learn, weight, step_size, prepare, fill_baselines, learn_baseline, update_events)
}
