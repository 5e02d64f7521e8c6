"""Where a program first parts from a sound learner."""

from dataclasses import dataclass, replace

import numpy as np

from pgrl_core.checker.evidence import Evidence
from pgrl_core.checker.playback import PlaybackMachine, settings_of
from pgrl_core.checker.search import Fit, Search
from pgrl_core.engine.compiler import compiled
from pgrl_core.engine.memory import RUNNING
from pgrl_core.timeline.moment import Moment, capture

_PLAIN_TICKS = 30_000  # up to here, playing back is quicker than loading the compiled rule


@dataclass(frozen=True, eq=False)
class FirstWrong:
    episode: int
    t: int
    state: str
    action: str
    cell: int
    expected: float
    found: float
    moment: Moment  # of the sound learner, just after that update

    @property
    def stray(self) -> bool:
        """Whether the program changed a cell that no update was due for."""
        update = self.moment.value_update
        return not self.moment.algorithm.learns_policy and (update is None or update.pair != self.cell)


def for_playback(search: Search, found: Fit) -> Evidence:
    """The evidence, marked with how the program ended each episode and which ones were right or set aside."""
    evidence = found.evidence.with_script(episodes=found.evidence.episodes.copy())
    episodes, failed_at = evidence.episodes, int(found.outcome["failed_at"])
    search.bench.run(found.trial, evidence, thorough=True)
    aside = np.repeat(episodes["option"][evidence.stretches] < 0, episodes["batch"][evidence.stretches])
    episodes["trusted"] = np.arange(len(episodes)) < (len(episodes) if failed_at < 0 else failed_at)
    episodes["judged"] &= ~aside | ~episodes["trusted"]
    episodes["option"] = np.where(
        episodes["trusted"] | (np.arange(len(episodes)) == failed_at), np.maximum(episodes["option"], 0), 0
    )
    return evidence


def locate(search: Search, found: Fit, evidence: Evidence, first: int) -> FirstWrong:
    """In the stretch that begins with episode `first`."""
    machine = PlaybackMachine(evidence, settings_of(found.trial[0]), found.trial)
    if evidence.episodes["first_step"][first] > _PLAIN_TICKS:
        compiled(machine.rule)
    while machine.reg.episodes < first:
        machine.reg.stop_episode = first
        machine.drive(2**62)
        machine.reg.halt = RUNNING
    machine.reg.stop_episode, start = 0, machine.save()
    cell, tick, expected, seen = _first_mismatch(search, machine, first)
    machine.restore(start)
    for reg in (ticks := machine.ticks()):
        if reg.tick >= tick:
            break
    ticks.close()
    moment = machine.annotate(capture(machine))
    problem, t, pair = moment.problem, moment.just_updated[0] if moment.update else max(moment.t - 1, 0), cell
    if moment.algorithm.learns_policy:
        own = (
            t
            for t in range(moment.t)
            if any(cell in moment.cells_of(p) for p in problem.pairs_of(moment.tape.states[t]))
        )
        t = next(own, 0)
        pair = cell if problem.features.kind == "pair" else int(moment.tape.pairs[t])
    state, action = problem.states[problem.pair_state[pair]], problem.action_name(pair)
    return FirstWrong(moment.episode, t, state, action, cell, expected, seen, replace(moment, halt=RUNNING))


def _first_mismatch(search: Search, machine: PlaybackMachine, first: int) -> tuple[int, int, float, float]:
    """The cell, the tick that last wrote it, and the two values. The tables are compared whenever they should agree."""
    evidence, table = machine.evidence, machine.tables[0]
    script, stop = evidence.script, first + int(evidence.episodes["batch"][first])
    episode, last = evidence.episodes[first], evidence.episodes[stop - 1]
    seen = evidence.table_after(episode["first_change"])
    seen[np.isnan(seen)] = machine.reg.unseen
    changes = iter(evidence.changes[episode["first_change"] : last["stop_change"]][["cell", "value", "step"]].tolist())
    coming, timing = next(changes, None), search.timing
    delay = max(0, timing.lag + 1 - int(machine.reg.n)) if timing.lag is not None else 0
    written: dict[int, int] = {}
    doubted: set[int] = set()
    scale, count, worst = 0.0, 0, (0.0, (0, 0, 0.0, 0.0))
    for reg in (ticks := machine.ticks()):
        if reg.learned_at == reg.tick:
            cells = np.flatnonzero(table != seen).tolist() if evidence.reading.of_policy else [int(reg.pair)]
            written |= {cell: reg.tick for cell in cells if cell not in written or not evidence.reading.of_policy}
            doubted.update(cells if script.complete else ())
            count += 1
            scale = max(
                [
                    scale,
                    reg.scale,
                    abs(reg.step_size * reg.target),
                    *(abs(x[cell]) for cell in cells for x in (table, seen)),
                ]
            )
        over = reg.episodes == stop
        now = last["stop_step"] if over else reg.steps + delay
        ending_soon = not over and now >= evidence.episodes["stop_step"][min(reg.cursor, stop - 1)]
        news = coming is not None and coming[2] <= now
        if not over and (ending_soon or reg.updated == reg.end or not (news or timing.lag is not None)):
            continue
        while coming and coming[2] <= now:
            seen[coming[0]] = coming[1]
            doubted.add(coming[0])
            coming = next(changes, None)
        slack = script.tolerance + script.precision * (8 + 4 * count**0.5) * (scale if np.isfinite(scale) else 0)
        misses = {cell: np.nan_to_num(abs(table[cell] - seen[cell]), nan=np.inf) for cell in doubted}
        if misses:
            cell = max(misses, key=misses.__getitem__)
            worst = max(
                worst, (misses[cell], (cell, written.get(cell, reg.tick), float(table[cell]), float(seen[cell])))
            )
        if wrong := [cell for cell, miss in misses.items() if miss > slack]:
            cell = min(wrong, key=lambda cell: (written.get(cell, np.inf), _visit_order(machine, cell), cell))
            worst = np.inf, (cell, written.get(cell, reg.tick), float(table[cell]), float(seen[cell]))
        if wrong or over:
            break
        doubted.clear()
        written.clear()
    ticks.close()
    return worst[1]


def _visit_order(machine: PlaybackMachine, cell: int) -> int:
    """REINFORCE writes all its cells at once; the one that the episode came to first is reported."""
    problem = machine.problem
    if problem.features.kind != "pair" or not machine.evidence.reading.of_policy:
        return 0
    return int((machine.tape.states == problem.pair_state[cell]).argmax())
