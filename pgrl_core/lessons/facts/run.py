"""Facts about the run, its latest update and the exact values."""

from dataclasses import replace

import numpy as np

from pgrl_core.analysis import measures
from pgrl_core.errors import InputError
from pgrl_core.lab.presets import Preset
from pgrl_core.lessons.seen import Seen, find, place_in
from pgrl_core.numerals import show_number
from pgrl_core.settings.catalogue import EPSILON, N
from pgrl_core.timeline.marks import MARKED_EPISODES
from pgrl_core.workbench.symbols import show


def episodes(seen: Seen) -> float:
    return seen.moment.finished_episodes


def length(seen: Seen) -> float:
    return seen.moment.t


def state(seen: Seen, t: str) -> str:
    return seen.problem.states[seen.moment.tape.states[place_in(t, seen.moment.t + 1)]]


def action(seen: Seen, t: str) -> str:
    return seen.problem.action_name(seen.moment.tape.pairs[place_in(t, seen.moment.chosen)])


def reward(seen: Seen, t: str) -> float:
    return float(seen.moment.tape.rewards[place_in(t, seen.moment.t, first=1)])


def total_reward(seen: Seen) -> float:
    return float(seen.moment.tape.rewards[1:].sum())


def mean_return(seen: Seen, first: str, last: str) -> float:
    marks = seen.snapshot.marks
    ends = place_in(first, marks[-1].episode, first=1) - 1, place_in(last, marks[-1].episode, first=1)
    before, after = (marks[int(np.searchsorted(MARKED_EPISODES, end))] for end in ends)
    if (before.episode, after.episode) != ends or ends[0] >= ends[1]:
        raise InputError(f"the nearest range that is kept is {before.episode + 1} to {after.episode}")
    return (after.return_total - before.return_total) / (after.episode - before.episode)


def cell(seen: Seen) -> str:
    return seen.moment.algorithm.notation.name(seen.moment, seen.update.pair)


def old(seen: Seen) -> float:
    return seen.update.old


def rewards(seen: Seen) -> float:
    return seen.update.rewards_part


def bootstrap(seen: Seen) -> float:
    return seen.update.bootstrap or 0.0


def target(seen: Seen) -> float:
    return seen.update.target


def new(seen: Seen) -> float:
    return seen.update.new


def symbols(seen: Seen, t: str) -> str:
    updates = seen.in_symbols.updates
    return updates[place_in(t, len(updates))].error


def new_in_symbols(seen: Seen, t: str) -> str:
    updates = seen.in_symbols.updates
    return show(updates[place_in(t, len(updates))].new)


def q(seen: Seen, *pair: str) -> float:
    return seen.moment.value_of(seen.pair(*pair))


def other_q(seen: Seen, *pair: str) -> float:
    if seen.moment.rival is None:
        raise InputError("this needs a scene with a fault")
    return seen.moment.value_of(seen.pair(*pair), seen.moment.rival.table)


def changed_cells(seen: Seen) -> float:
    first = seen.snapshot.marks[0].table
    return int(np.count_nonzero(seen.moment.table != first))


def differing_cells(seen: Seen) -> float:
    return int(np.count_nonzero(seen.moment.table != seen.moment.rival.table)) if seen.moment.rival else 0


def pi(seen: Seen, *pair: str) -> float:
    return float(seen.moment.policy[seen.pair(*pair)])


def likeliest(seen: Seen, *state: str) -> str:
    pairs = seen.problem.pairs_of(seen.state(*state))
    return seen.problem.action_name(max(pairs, key=seen.moment.policy.__getitem__)) if pairs else "none"


def best_q(seen: Seen, *pair: str) -> float:
    return float(
        measures.best_values(_known(seen).problem, seen.snapshot.settings.gamma, 0.0).q_by_pair[seen.pair(*pair)]
    )


def best_return(seen: Seen, epsilon: str = "0") -> float:
    chance = seen.snapshot.settings.epsilon if epsilon == "epsilon" else EPSILON.number(epsilon)
    return measures.best_values(_known(seen).problem, seen.snapshot.settings.gamma, chance).start_value


def exact_q(seen: Seen, *pair: str) -> float:
    values = measures.policy_values(_known(seen).problem, seen.moment, seen.snapshot.settings)
    return float(values.q_by_pair[seen.pair(*pair)])


def policy_return(seen: Seen) -> float:
    return measures.policy_values(_known(seen).problem, seen.moment, seen.snapshot.settings).start_value


def greedy_return(seen: Seen) -> float:
    greedy = replace(seen.snapshot.settings, epsilon=0.0)
    return measures.policy_values(_known(seen).problem, seen.moment, greedy).start_value


def target_bias(seen: Seen, n: str) -> float:
    errors = _target_errors(seen, N.number(n))
    return float(errors.bias[errors.ns.index(N.number(n))])


def target_variance(seen: Seen, n: str) -> float:
    errors = _target_errors(seen, N.number(n))
    return float(errors.variance[errors.ns.index(N.number(n))])


def best_n(seen: Seen) -> float:
    errors = _target_errors(seen, seen.snapshot.settings.n)
    return errors.ns[int(np.argmin(errors.bias**2 + errors.variance))]


def opponent(seen: Seen, move: str) -> float:
    if not seen.problem.moves:
        raise InputError("this needs a game")
    return seen.problem.move_chances[find(move, seen.problem.moves, "move")]


def believed(seen: Seen, move: str) -> float:
    if seen.moment.modelled is None:
        raise InputError("this needs REINFORCE in a game")
    return float(seen.moment.modelled[1][find(move, seen.problem.moves, "move")])


def late_return(seen: Seen, *variant: str) -> float:
    outcomes = _preset(seen).results.outcomes
    return outcomes[find(", ".join(variant), tuple(each.name for each in outcomes), "variant")].score


def runs(seen: Seen) -> float:
    return _preset(seen).experiment.plan.runs


def _preset(seen: Seen) -> Preset:
    if seen.staging.preset is None:
        raise InputError("this needs a scene with a preset")
    return seen.staging.preset


def _known(seen: Seen) -> Seen:
    if not seen.problem.known:
        raise InputError("this needs a problem, not only some of its steps")
    return seen


def _target_errors(seen: Seen, n: float) -> measures.TargetErrors:
    moment, chosen = _known(seen).moment, seen.staging.selection
    if chosen is None or chosen.pair is None or not moment.algorithm.bootstrap:
        raise InputError("this needs a value method, and a selected state and action")
    errors = measures.target_errors(seen.problem, moment, replace(seen.snapshot.settings, n=n), chosen.pair)
    if n not in errors.ns:
        raise InputError(f"n = {show_number(n)} is too large")
    return errors
