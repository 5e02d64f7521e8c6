import numpy as np
import pytest

from pgrl_core.files.problem_edits import with_inputs, with_opponent
from pgrl_core.timeline.opening import open_source
from pgrl_core.timeline.session import Session

EDITED_INPUTS = [["1, 2", "0.25", "0", "1"], ["1, -3", "0.75", "2", "-1"]]


@pytest.mark.parametrize(
    ("problem", "options", "commands"),
    [
        ("rock-paper-scissors", {}, [("edit_problem", with_opponent, 0, "0.9"), ("play_opponent", "Scissors")]),
        ("single-neuron", {"rule": "naive", "link": "probit"}, [("edit_problem", with_inputs, EDITED_INPUTS)]),
        ("poisson-actor", {}, []),
        ("short-corridor", {"baseline": "optimal", "batch": 3}, [("move_theta", np.array([0.5, -0.25]))]),
    ],
)
def test_a_saved_run_comes_back_whole(tmp_path, problem, options, commands):
    session = Session(open_source(problem, options))
    for name, *arguments in commands:
        getattr(session, name)(*arguments)
    session.timeline.advance(200)
    session.save(str(tmp_path / "lab.pgrl"))
    saved, opened = session.timeline, open_source(tmp_path / "lab.pgrl").timeline
    opened.advance(saved.tick - opened.tick)
    assert opened.machine.save() == saved.machine.save()
    assert np.array_equal(opened.problem.probability, saved.problem.probability)
    assert np.array_equal(opened.problem.reward, saved.problem.reward)
