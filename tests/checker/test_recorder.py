import copy
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

import pgrl_core
from pgrl_core import InputError, record

TRAIN = """
import gymnasium, numpy as np
from pgrl_core import record

def train(env, Q, episodes, alpha=0.5, slip=0):
    rng = np.random.default_rng(0)
    for _ in range(episodes):
        s, _ = env.reset()
        over = False
        while not over:
            a = rng.integers(4) if rng.random() < 0.2 else Q[s].argmax()
            s2, r, ended, cut, _ = env.step(a)
            Q[s, a] += alpha * (r + 0.9 * Q[s2].max() * (not ended) - Q[s, a] * (1 - slip))
            s, over = s2, ended or cut

Q = np.zeros((48, 4))
cliff = gymnasium.make("CliffWalking-v1", max_episode_steps=60)
"""


@pytest.fixture
def student(tmp_path):
    names = {"path": tmp_path / "run.jsonl"}
    exec(TRAIN, names)
    return type(
        "Student",
        (),
        {key: staticmethod(value) if key == "train" else value for key, value in names.items() if key[0] != "_"},
    )


def test_it_behaves_as_the_environment_does(student):
    env = record(student.cliff, student.path, q=student.Q)
    assert isinstance(env, gymnasium.Env)
    assert (env.action_space.n, env.unwrapped) == (4, student.cliff.unwrapped)
    planner = copy.deepcopy(env)
    student.train(gymnasium.wrappers.RecordEpisodeStatistics(env), student.Q, 3)
    student.train(planner, student.Q.copy(), 1)
    assert (env.check().verdict, env.check().episodes) == ("correct", 3)


def test_importing_it_loads_neither_qt_nor_numba():
    code = "import sys; from pgrl_core import record; print({'numba', 'PySide6', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_program_that_dies_between_a_step_and_its_update_is_not_wrong(student):
    ending = "env = record(cliff, 'run.jsonl', q=Q); train(env, Q, 2); env.reset(); env.step(0); 1 / 0"
    assert (
        subprocess.run([sys.executable, "-c", TRAIN + ending], cwd=student.path.parent, capture_output=True).returncode
        == 1
    )
    report = pgrl_core.check(student.path)
    assert (report.verdict, report.steps) == ("correct", 121)
    assert "last-steps" in report.untested


def test_a_recording_cut_in_mid_line_is_checked_as_far_as_it_goes(student):
    with record(student.cliff, student.path, q=student.Q) as env:
        student.train(env, student.Q, 5)
    lines = student.path.read_text().splitlines(keepends=True)
    (cut := student.path.with_name("cut.jsonl")).write_text("".join(lines[:200]) + lines[200][:11])
    report = pgrl_core.check(cut)
    assert (report.verdict, report.steps) == ("correct", sum(line.startswith('["step"') for line in lines[:200]))
    assert "recording-cut-short" in report.notes
    cut.write_text("".join(lines[:100]) + "?\n" + "".join(lines[100:]))
    with pytest.raises(InputError, match="line 101"):
        pgrl_core.check(cut)
    cut.write_text(lines[0].replace('"format":1', '"format":2'))
    with pytest.raises(InputError, match="format 2, from a newer PGRL"):
        pgrl_core.check(cut)


def test_the_wrong_table_is_never_correct(student):
    env = record(student.cliff, student.path, q=np.zeros((48, 4)))
    student.train(env, student.Q, 3)
    for claims in ({}, {"algorithm": "q-learning", "alpha": 0.5, "gamma": 0.9}):
        assert env.check(**claims).verdict == "undetermined"
        assert "Is this the Q that you update?" in " ".join(str(env.check(**claims)).split())


@pytest.mark.parametrize(
    ("shape", "message"), [((4, 48), "state 36 is not a row"), ((48, 3), "must hold the 4 actions")]
)
def test_a_wrong_shape_is_named(student, shape, message):
    env = record(student.cliff, student.path, q=np.zeros(shape))
    student.train(env, student.Q, 1)
    with pytest.raises(InputError, match=rf"run.jsonl: line \d+: .*{message}"):
        env.check()


def test_training_twice_is_two_runs_and_recording_again_replaces_the_wrapper(student):
    old = record(student.cliff, student.path, q=student.Q)
    env = record(old, student.path, q=student.Q)
    student.train(env, student.Q, 3)
    student.Q[:] = 0
    student.train(env, student.Q, 3, alpha=0.25)
    del old
    report = env.check()
    assert (report.verdict, report.episodes, [match["alpha"] for match in report.matches]) == (
        "correct",
        6,
        [0.5, 0.25],
    )
    assert env.check(alpha=0.5).first_wrong["episode"] == 4


def test_the_pytest_helper_fails_with_the_diagnosis(student):
    env = record(student.cliff, q=student.Q)
    student.train(env, student.Q, 3, slip=1)
    with pytest.raises(AssertionError, match="Wrong: no-old-value"):
        pgrl_core.assert_correct(env, algorithm="q-learning")


def test_names_stay_text_in_a_notebook():
    table = {"<script>": {"a": 0.0}}
    log = record(None, q=table)
    log.report("<script>", "a", 1, "end", terminated=True)
    table["<script>"]["a"] = 7.0
    page = log.check(alpha=0.5)._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page


def test_in_a_live_jupyter_kernel(tmp_path):
    manager, client = start_new_kernel(cwd=tmp_path)
    shown = []
    try:
        for cell in (
            TRAIN + "env = record(cliff, 'run.jsonl', q=Q)\ntrain(env, Q, 3, slip=1)\nenv.check(alpha=0.5, gamma=0.9)",
            "Q = np.zeros((48, 4))\nenv = record(env, 'run.jsonl')\nenv.watch(Q)\ntrain(env, Q, 3)\nenv.check()",
            "import sys; 'PySide6' in sys.modules",
        ):
            client.execute_interactive(
                cell, timeout=150, output_hook=lambda message: shown.append(message["content"].get("data"))
            )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    wrong, right, qt = filter(None, shown)
    assert "Wrong: no-old-value" in wrong["text/html"]
    assert "This is Q-learning, α = 0.5, γ = 0.9; off-policy" in right["text/html"]
    assert qt["text/plain"] == "False"
