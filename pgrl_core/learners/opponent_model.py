"""Beside REINFORCE in a game: a learner that estimates the opponent from its moves, and climbs that model."""

from typing import NamedTuple

from pgrl_core.arrays import Floats, Ints
from pgrl_core.engine.memory import Registers, Run, Workspace
from pgrl_core.learners.reinforce import learn as reinforce
from pgrl_core.learners.softmax import add_eligibility, fill_policy


class OpponentModel(NamedTuple):
    theta: Floats
    work: Workspace
    counts: Floats  # of each move, starting from one
    move: Ints  # by outcome
    payoff: Floats  # by outcome: the return, if that is how the round goes


def learn(run: Run, reg: Registers) -> None:
    """θ += α Σ_a π(a) q̂(a) ψ(a), with q̂(a) = Σ_move μ̂(move) × payoff"""
    reinforce(run, reg)
    own, problem, state = run.extra, run.model, run.tape.states[0]
    own.counts[own.move[run.tape.outcomes[0]]] += 1
    rounds = 0.0
    for move in range(len(own.counts)):
        rounds += own.counts[move]
    fill_policy(
        Run(problem, run.tape, own.work, run.watched, own, own.theta, run.learned_values, run.episode_log), state
    )
    for pair in range(problem.first_pair[state], problem.first_pair[state + 1]):
        value = 0.0
        for outcome in range(problem.first_outcome[pair], problem.first_outcome[pair + 1]):
            value += own.counts[own.move[outcome]] / rounds * own.payoff[outcome]
        add_eligibility(own.theta, reg.alpha * own.work.policy[pair] * value, problem, own.work.policy, state, pair)
