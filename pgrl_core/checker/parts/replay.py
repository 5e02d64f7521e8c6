"""Parts that take the steps from a script, in place of a policy and a problem."""

from pgrl_core.checker.parts import slips
from pgrl_core.checker.parts.memory import ANY_ACTION, SARSA, TERMINAL, Trial, signed
from pgrl_core.engine.driver import finish_episode as finish_sound_episode
from pgrl_core.engine.memory import OUT_OF_STEPS, Run


def start(run: Run, reg: Trial) -> int:
    script = run.extra.script
    episode = script.episodes[reg.cursor]
    if episode.batch:
        open_stretch(run, reg)
        reg.choices_left = reg.option - ANY_ACTION
    reg.first, reg.skipping, reg.choice = episode.first_step, not episode.judged, -1
    if reg.option >= ANY_ACTION:
        count = choices(run, reg, reg.cursor)
        reg.choice, reg.choices_left = reg.choices_left % count, reg.choices_left // count
    if episode.alpha == episode.alpha:
        reg.alpha = episode.alpha
    if episode.epsilon == episode.epsilon:
        reg.epsilon = episode.epsilon
    prepare(run, reg)
    return script.steps[episode.first_step].state


def open_stretch(run: Run, reg: Trial) -> None:
    """For a playback: take up what the program had after the episodes that were found right."""
    script = run.extra.script
    reg.option, earlier = script.episodes[reg.cursor].option, reg.cursor - 1
    while earlier > 0 and not script.episodes[earlier].batch:
        earlier -= 1
    if earlier >= 0 and script.episodes[earlier].trusted:
        for index in range(script.episodes[earlier].first_change, script.episodes[reg.cursor - 1].stop_change):
            run.table[script.changes[index].cell] = script.changes[index].value


def prepare(run: Run, reg: Trial) -> None:
    pass


def choices(run: Run, reg: Trial, index: int) -> int:
    """Among how many actions the program may have chosen, unseen, in this episode's last state."""
    episode = run.extra.script.episodes[index]
    if episode.ending == TERMINAL:
        matters = reg.faults & (slips.USES_TERMINAL_ACTION & ~(0 if reg.method == SARSA else slips.PAST_END))
    else:
        matters = int(episode.last_pair < 0 and (reg.method == SARSA or reg.faults & slips.USES_NEXT_ACTION != 0))
    state = run.extra.script.steps[episode.stop_step - 1].next_state
    count = max(1, signed(run.model.first_pair[state + 1]) - signed(run.model.first_pair[state])) if matters else 1
    draws = min(reg.n, episode.stop_step - episode.first_step, 4) if reg.faults & slips.RESAMPLED else 1
    return count**draws


def step_index(reg: Trial, t: int) -> int:
    return reg.first + signed(t) - reg.carried


def choose(run: Run, reg: Trial, t: int) -> int:
    script = run.extra.script
    episode, index = script.episodes[reg.cursor], step_index(reg, t)
    if index < episode.stop_step:
        return signed(script.steps[index].pair)
    if episode.last_pair >= 0:
        return episode.last_pair
    state = run.tape.states[t]
    first, stop = signed(run.model.first_pair[state]), signed(run.model.first_pair[state + 1])
    best = first
    for pair in range(first, stop if reg.method == SARSA else first):
        if run.table[pair] > run.table[best]:
            best = pair
    return min(best if reg.choice < 0 else first + reg.choice, stop - 1)


def take(run: Run, reg: Trial, t: int) -> tuple[int, float]:
    step = run.extra.script.steps[step_index(reg, t)]
    run.tape.outcomes[t] = step.outcome
    return step.next_state, step.reward


def is_terminal(run: Run, reg: Trial, state: int) -> bool:
    return is_cut_off(run, reg) and run.extra.script.episodes[reg.cursor].ending == TERMINAL


def is_cut_off(run: Run, reg: Trial) -> bool:
    return step_index(reg, reg.t) == run.extra.script.episodes[reg.cursor].stop_step


def coming_reward(run: Run, reg: Trial, t: int) -> float:
    script, index = run.extra.script, step_index(reg, t - 1)
    return script.steps[index].reward if index < script.episodes[reg.cursor].stop_step else 0.0


def recall(run: Run, reg: Trial, wanted: int) -> int:
    tape, first = run.tape, run.extra.script.episodes[reg.cursor].first_step
    count = min(wanted, first)
    for t in range(count):
        step = run.extra.script.steps[first - count + t]
        tape.states[t], tape.pairs[t], tape.rewards[t + 1] = step.state, step.pair, step.reward
    return count


def finish_episode(run: Run, reg: Trial) -> None:
    finish_sound_episode(run, reg)
    reg.cursor += 1
    if reg.cursor == len(run.extra.script.episodes):
        reg.halt = OUT_OF_STEPS


PARTS: dict[str, object] = {
    part.__name__: part
    for part in (start, choose, take, is_terminal, is_cut_off, coming_reward, recall, finish_episode)
}
