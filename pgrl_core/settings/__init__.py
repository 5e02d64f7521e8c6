"""What can be set about a run."""

from dataclasses import dataclass

Value = str | float


@dataclass(frozen=True)
class Settings:
    """A run is its problem, these, and the later changes to these."""

    algorithm: str = "sarsa"
    alpha: float = 0.1
    gamma: float = 1.0
    epsilon: float = 0.1
    n: float = 1
    estimator: str = "reward-to-go"
    baseline: Value = "none"
    baseline_alpha: float = 0.1
    batch: int = 1
    schedule: str = "constant"
    schedule_scale: int = 100
    rule: str = "log-likelihood"
    link: str = "logistic"
    beside: str = "rules"
    subtracted: float = 0.0
    seed: int = 0
    step_limit: int = 10_000
    initial: Value = "problem"
    exploration: str = "epsilon-greedy"
    temperature: float = 1.0
    epsilon_decay: float = 1.0
    epsilon_floor: float = 0.0
    step_rule: str = "constant"
    trace_decay: float = 0.8
    traces: str = "replacing"
    planning: int = 5
    critic_alpha: float = 0.1
    sweep: str = "in-place"
    tolerance: float = 0.001
    evaluation_sweeps: float = 20

    @property
    def is_epsilon_greedy(self) -> bool:
        return self.exploration == "epsilon-greedy"

    @property
    def epsilon_decays(self) -> bool:
        return self.is_epsilon_greedy and self.epsilon_decay < 1

    @property
    def final_epsilon(self) -> float:
        return min(self.epsilon, self.epsilon_floor) if self.epsilon_decays else self.epsilon
