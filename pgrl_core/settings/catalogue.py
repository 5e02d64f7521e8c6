"""Every setting. The panel, the command line and the help are built from these declarations."""

import math

from pgrl_core.settings.parameter import Parameter


def _one_two_five(first_power: int) -> tuple[float, ...]:
    return tuple(float(f"{digit}e{power}") for power in range(first_power, -1) for digit in (1, 2, 5))


_TENTHS = tuple(tenth / 10 for tenth in range(1, 11))

ALPHA = Parameter(
    "alpha",
    "Step size",
    "How far each update moves.",
    symbol="α",
    limits=(0, 1_000_000),
    stops=(1e-8, 1e-7, 1e-6, 1e-5, *_one_two_five(-4), *_TENTHS),
    matters=lambda settings: settings.step_rule == "constant",
)
GAMMA = Parameter(
    "gamma",
    "Discount",
    "What a reward is worth for each step of waiting.",
    symbol="γ",
    limits=(0, 1),
    stops=(*(step / 20 for step in range(20)), 0.99, 1.0),
)
EPSILON = Parameter(
    "epsilon",
    "Exploration",
    "The chance of drawing the action uniformly from all of the state's actions.",
    symbol="ε",
    limits=(0, 1),
    stops=(0.0, 0.01, 0.02, 0.05, *_TENTHS),
    matters=lambda settings: settings.is_epsilon_greedy,
)
EXPLORATION = Parameter(
    "exploration",
    "Acting",
    "How actions are drawn from Q.",
    choices={
        "epsilon-greedy": "Any action with probability ε, and otherwise a best one.",
        "softmax": "π(a|s) ∝ exp(Q(s,a) / temperature)",
    },
    applies="restart",
    main=False,
)
TEMPERATURE = Parameter(
    "temperature",
    "Temperature",
    "For softmax exploration: an action that is worse by this much is e times less likely.",
    limits=(1e-9, 10**9),
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100),
    matters=lambda settings: not settings.is_epsilon_greedy,
)
EPSILON_DECAY = Parameter(
    "epsilon_decay",
    "Decay of ε",
    "ε is multiplied by this for each episode that has been played; 1 keeps it constant.",
    limits=(0, 1),
    stops=(0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 0.9999, 1.0),
    main=False,
    matters=lambda settings: settings.is_epsilon_greedy,
)
EPSILON_FLOOR = Parameter(
    "epsilon_floor",
    "Least ε",
    "A decaying ε stops falling here.",
    limits=(0, 1),
    main=False,
    matters=lambda settings: settings.epsilon_decays,
)
ACTING = (EPSILON, EXPLORATION, TEMPERATURE, EPSILON_DECAY, EPSILON_FLOOR)  # of a learner that acts on Q
N = Parameter(
    "n",
    "Steps in the target",
    "How many real rewards the target holds before it bootstraps; inf is Monte Carlo.",
    symbol="n",
    limits=(1, math.inf),
    whole=True,
    stops=(1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32, 64, math.inf),
    applies="next episode",
)
STEP_RULE = Parameter(
    "step_rule",
    "Step rule",
    "How far Monte Carlo moves toward each return.",
    choices={"constant": "By α.", "average": "By 1/N at a pair's Nth return, which makes Q the mean of its returns."},
    applies="restart",
)
TRACE_DECAY = Parameter(
    "trace_decay",
    "Trace decay",
    "Lambda: with γ, how much of each eligibility trace is left after a step. 0 is the one-step method.",
    symbol="λ",
    limits=(0, 1),
    stops=(0.0, *_TENTHS[:-1], 0.95, 0.99, 1.0),
)
TRACES = Parameter(
    "traces",
    "Traces",
    "What taking a pair does to its eligibility trace.",
    choices={"replacing": "It becomes 1.", "accumulating": "It grows by 1, which can diverge at a large α."},
    main=False,
)
PLANNING = Parameter(
    "planning",
    "Planning updates",
    "How many remembered steps are learned from again after each real one.",
    symbol="n",
    limits=(0, 100_000),
    whole=True,
    stops=(0, 1, 2, 3, 5, 10, 20, 50, 100),
)
CRITIC_ALPHA = Parameter(
    "critic_alpha",
    "Critic's step size",
    "How far the critic's V moves toward each target.",
    symbol="β",
    limits=(0, 1),
    stops=(*_one_two_five(-3), *_TENTHS),
)
SWEEP = Parameter(
    "sweep",
    "Sweep",
    "Which values of the next states a backup reads.",
    choices={"in-place": "The latest, even from this sweep.", "synchronous": "Those from before this sweep."},
    applies="restart",
)
TOLERANCE = Parameter(
    "tolerance",
    "Tolerance",
    "V counts as settled after a sweep that changes no value by this much.",
    symbol="θ",
    limits=(1e-15, 10**12),
    stops=(1e-9, 1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1.0),
)
EVALUATION_SWEEPS = Parameter(
    "evaluation_sweeps",
    "Most sweeps",
    "The policy is improved after this many sweeps of evaluation, even if V has not settled; inf always waits.",
    symbol="m",
    limits=(1, math.inf),
    whole=True,
    stops=(1, 2, 3, 5, 10, 20, 50, 100, 1_000, math.inf),
)
ESTIMATOR = Parameter(
    "estimator",
    "Estimator",
    "Which rewards weigh each step's eligibility vector.",
    choices={
        "reward-to-go": "Each step is weighed by the rewards that came after it.",
        "total-return": "Every step is weighed by the return of the whole episode.",
        "random-stop": "The episode stops with probability 1 − γ after each step, and nothing is discounted.",
        "no-step-discount": "Reward-to-go without the factor γᵗ, as most code is written. Biased if γ < 1.",
        "no-inverse-probability": "Reward-to-go with ∇π in place of ∇log π. Biased.",
    },
)
BASELINE = Parameter(
    "baseline",
    "Baseline",
    "What is subtracted from the return. A number is a constant baseline.",
    symbol="b",
    choices={
        "none": "Nothing is subtracted.",
        "mean": "The mean return of the earlier episodes.",
        "learned": "A value for each state, learned from the earlier episodes.",
        "value": "The exact value of the state under the present policy.",
        "weighted": "The state's mean return, weighted by ‖ψ‖²: the best baseline for one step alone.",
        "optimal": "The baseline that makes the variance least.",
    },
    limits=(-(10**12), 10**12),
)
BASELINE_ALPHA = Parameter(
    "baseline_alpha",
    "Baseline step size",
    "How far the learned baseline moves toward each return.",
    symbol="β",
    limits=(0, 1),
    stops=(*_one_two_five(-3), *_TENTHS),
    main=False,
)
BATCH = Parameter(
    "batch",
    "Batch",
    "How many episodes are averaged for one update.",
    limits=(1, 100_000),
    whole=True,
    stops=(1, 2, 4, 8, 16, 32, 64, 128),
    main=False,
)
SCHEDULE = Parameter(
    "schedule",
    "Schedule",
    "How the step size falls with the number k of updates made.",
    choices={"constant": "It stays α.", "inverse": "α / (1 + k/K)", "inverse-root": "α / √(1 + k/K)"},
    main=False,
)
SCHEDULE_SCALE = Parameter(
    "schedule_scale",
    "Schedule scale",
    "The number of updates after which an inverse schedule has halved the step size.",
    symbol="K",
    limits=(1, 10**9),
    whole=True,
    main=False,
)
RULE = Parameter(
    "rule",
    "Rule",
    "The neuron's rule that the map and the return follow.",
    choices={
        "log-likelihood": "Δw = α (R − b) ∇log p(Y), from one trial.",
        "naive": "Δw = α (R − b) (2Y − 1) g′ x: the batch rule with its sums dropped. Biased.",
        "batch": "The exact gradient, summed over all inputs and answers.",
    },
    applies="restart",
)
LINK = Parameter(
    "link",
    "Chance of firing",
    "How the chance ρ that the neuron answers 1 depends on w·x.",
    choices={
        "logistic": "ρ = 1 / (1 + exp(−w·x))",
        "probit": "ρ = Φ(w·x)",
        "direct": "ρ = θ, which is ½ + w·x, kept between 0 and 1",
    },
    applies="restart",
)
BESIDE = Parameter(
    "beside",
    "Side by side",
    "What the three neurons differ in.",
    choices={"rules": "The three rules, with one link.", "links": "The three links, with one rule."},
    applies="restart",
)
SUBTRACTED = Parameter(
    "subtracted", "Baseline", "What the neuron subtracts from the reward.", symbol="b", limits=(-(10**12), 10**12)
)
SEED = Parameter(
    "seed",
    "Seed",
    "The same seed and settings give the same run.",
    limits=(0, 2**32 - 1),
    whole=True,
    applies="restart",
)
STEP_LIMIT = Parameter(
    "step_limit",
    "Step limit",
    "An episode is cut off after this many steps.",
    limits=(1, 1_000_000),
    whole=True,
    applies="restart",
    main=False,
)
INITIAL = Parameter(
    "initial",
    "Starting table",
    "What Q, V or θ starts from. A number is the start of every Q or V; a high one is optimistic.",
    choices={"problem": "The problem's own starting values, if it has any.", "zero": "All zeros."},
    limits=(-(10**12), 10**12),
    applies="restart",
    main=False,
)

EPISODES = Parameter("episodes", "Episodes", "Episodes in each run (500).", limits=(1, 20_000_000), whole=True)
RUNS = Parameter("runs", "Runs", "Independent runs to average over (1).", limits=(1, 1_000_000), whole=True)

COMMON = (SEED, STEP_LIMIT, INITIAL)
PARAMETERS = {
    each.name: each
    for each in (
        ALPHA,
        GAMMA,
        *ACTING,
        N,
        STEP_RULE,
        TRACE_DECAY,
        TRACES,
        PLANNING,
        CRITIC_ALPHA,
        SWEEP,
        TOLERANCE,
        EVALUATION_SWEEPS,
        ESTIMATOR,
        BASELINE,
        BASELINE_ALPHA,
        BATCH,
        SCHEDULE,
        SCHEDULE_SCALE,
        RULE,
        LINK,
        BESIDE,
        SUBTRACTED,
        *COMMON,
    )
}
