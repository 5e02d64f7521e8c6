"""REINFORCE's parts, each with its faults. With no fault set, each is the learner's own."""

import numpy as np

from pgrl_core.arrays import Floats
from pgrl_core.checker.parts import slips
from pgrl_core.checker.parts.memory import Trial
from pgrl_core.checker.parts.returns import sum_returns
from pgrl_core.engine.memory import Run
from pgrl_core.learners.reinforce import add_step as add_sound_step
from pgrl_core.learners.reinforce import ascend as ascend_soundly


def add_step(total: Floats, amount: float, run: Run, reg: Trial, t: int) -> None:
    faults, model, pair = reg.faults, run.model, run.tape.pairs[t]
    chance = run.work.policy[pair]
    if faults & slips.WRONG_SIGN:
        amount = -amount
    if faults & slips.NO_INVERSE:
        amount *= chance
    if faults & slips.SKIPS_FIRST and t == 0:
        return
    if not faults & (slips.CHOSEN_ONLY | slips.CHOSEN_ONLY_UNCENTRED):
        add_sound_step(total, amount, run, reg, t)
        return
    for entry in range(model.first_feature[pair], model.first_feature[pair + 1]):
        share = 1 - chance if faults & slips.CHOSEN_ONLY else 1.0
        total[model.feature_index[entry]] += amount * share * model.feature_value[entry]


def ascend(run: Run, reg: Trial) -> None:
    ascend_soundly(run, reg)
    for feature in range(len(run.table) if reg.faults & slips.INTEGER_TABLE else 0):
        run.table[feature] = np.trunc(run.table[feature])


PARTS: dict[str, object] = {part.__name__: part for part in (add_step, ascend, sum_returns)}
