"""pgrl solve"""

from argparse import Namespace

from pgrl_core.commands.output import number, print_json, print_table, printable
from pgrl_core.commands.parser import flag
from pgrl_core.exact.optimal import solve
from pgrl_core.files.problem_file import load_problem
from pgrl_core.settings.catalogue import EPSILON, GAMMA

_MOST_COLUMNS = 8  # of actions; with more, each pair gets a row


def main(arguments: Namespace) -> int:
    problem = load_problem(arguments.problem)
    epsilon = EPSILON.number(arguments.epsilon, flag)
    gamma = problem.gamma if arguments.gamma is None else GAMMA.number(arguments.gamma, flag)
    values = solve(problem, gamma, epsilon)
    v, q, policy = values.v, values.q, values.policy
    if arguments.json:
        given = {"problem": problem.name, "gamma": gamma, "epsilon": epsilon}
        print_json({**given, "start_value": values.start_value, "v": v, "q": q, "policy": policy})
        return 0
    kind = f"best ε-greedy policy for ε = {number(epsilon)}" if epsilon else "best policy"
    horizon = f", with all {problem.horizon:,} steps of the horizon ahead" if problem.horizon else ""
    print(f"{printable(problem.title)}: the {kind}, γ = {number(gamma)}{horizon}")
    print(f"Value of the start: {number(values.start_value)}\n")
    best = {state: [a for a, p in row.items() if p == max(row.values())] for state, row in policy.items()}
    if len(problem.actions) <= _MOST_COLUMNS:
        rows = [[s, v[s], *(q[s].get(a, "") for a in problem.actions), ", ".join(best[s])] for s in q]
        headers = ["state", "v", *(f"q({action})" for action in problem.actions), "greedy"]
        print_table(headers, rows, numeric=range(1, len(headers) - 1))
    else:
        rows = [[s, a, v[s], value, "yes" if a in best[s] else ""] for s in q for a, value in q[s].items()]
        print_table(["state", "action", "v", "q", "greedy"], rows, numeric=(2, 3))
    return 0
