"""What a report may add that does not make a program wrong, by name."""

OTHER_METHODS = {
    "eligibility-traces": "It has eligibility traces. Set λ = 0 to have the rest checked.",
    "replay": "It learns again from stored steps, as Dyna does. Turn that off to have the rest checked.",
    "double-learning": "It learns two tables. Let both names stand for one table to have the rest checked.",
    "alpha-by-step": "Its α falls within episodes. Change α only between them to have the rest checked.",
    "other-expectation": "It is Expected SARSA under a softmax, or with an ε that falls within episodes.",
    "actor-critic": "It moves θ at every step, as an actor-critic does.",
    "optimiser": "It uses Adam, RMSprop or momentum. Take plain gradient steps to have the rest checked.",
    "entropy-bonus": "It has a bonus for entropy. Set its weight to 0 to have the rest checked.",
    "softmax-temperature": "Its softmax has a temperature. Set that to 1 to have the rest checked.",
}

NOTES = {
    **OTHER_METHODS,
    "first-tie-wins": "Ties always go to the same action. Draw among the best, or early learning is lopsided.",
    "never-explores": "Every action was greedy.",
    "never-exploits": "Greedy actions were no commoner than chance.",
    "table-never-changed": "The watched table never changed. Is this the Q that you update?",
    "episodes-set-aside": "Some episodes changed nothing where a change was due, so they were set aside as evaluation.",
    "new-run": "The table was initialised again, which starts a new run.",
    "recording-cut-short": "The recording ends in the middle of a line, and was checked as far as it goes.",
    "not-a-number": "The program put NaN or an infinity into its table.",
    "no-table": "No table was watched. Give it to record() as q= or theta=, or to env.watch().",
    "unseen-actions": "Too many episodes were cut off before an unseen action. Give each a last row with no reward.",
}
