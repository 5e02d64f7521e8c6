"""Whatever is done to a good file, it is read or refused with a message. PGRL_FUZZ=5000 tries that many of each."""

import copy
import io
import json
import math
import os
import tomllib
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import DATA, ROOT

from pgrl_core import experiments
from pgrl_core.checker.api import check_recording
from pgrl_core.checker.claims import Claims
from pgrl_core.checker.typed import observe
from pgrl_core.editing.document import Document
from pgrl_core.editing.pasting import pasted
from pgrl_core.editing.reading import read_draft
from pgrl_core.editing.table_draft import new_table
from pgrl_core.errors import InputError, PgrlError
from pgrl_core.experiments.schema import sweep_values
from pgrl_core.files.problem_file import load_problem, parse_problem
from pgrl_core.files.run_file import parse_run
from pgrl_core.files.sheets import Source, read_source
from pgrl_core.files.theta_file import read_theta
from pgrl_core.files.toml_file import kind_of, read_text
from pgrl_core.lessons.facts import FACTS
from pgrl_core.lessons.lesson_file import Lesson, load_lesson, read_scene
from pgrl_core.lessons.moves import read_move
from pgrl_core.lessons.rehearsal import rehearse
from pgrl_core.lessons.typesetting import typeset
from pgrl_core.numerals import parse_number, show_number
from pgrl_core.problems.assemble import per_feature
from pgrl_core.settings.catalogue import ALPHA, N
from pgrl_core.timeline.opening import open_run
from pgrl_core.workbench.exercise import Exercise
from pgrl_core.workbench.marking import mark
from pgrl_core.workbench.symbols import evaluate

fuzz = settings(max_examples=int(os.environ.get("PGRL_FUZZ", 25)), suppress_health_check=list(HealthCheck))
TOKENS = [*"0129.,;:=-−+*/^%()[]{}<>\"'\\#|$&_ \t\r\n\0²₁½⁻“”γé", "nan", "inf", "1e999", "9" * 30, "Q(", "...", '"""']
VALUES = [
    *(0, 1, -1, 2, 7, 0.5, 1e-320, 1e300, 2**70, math.inf, math.nan, True, "", " ", "x", "1/0", "inf", "end", "\0"),
    *([], [[]], [0], [-1, 9], ["x"], [[99, 1]], [[0, 99]], [{}], {}, {"x": 1}, {"x": {}}, {"1": {"a1": "x"}}),
]
STEPS, BEFORE = (Source(name, (DATA / f"exercise/{name}.csv").read_text("utf-8")) for name in ("steps", "before"))
SHEETS = [
    STEPS.text,
    BEFORE.text,
    "episode;s;a;r;s';done\n1;1;a2;0,5;2;false\n1;2;a1;1;3;false\n2;3;a1;-1;;true\n",
    "(1, a2, 1) (2, a2, 1)\n\n(3, a1, 0) (5, a1)",
    "Q(1, a1) = 0, Q(1, a2) = 2.5\nQ[2][a1] = 1 + 1 = 2",
    ",state,action,value\n0,1,a1,0\n1,1,a2,2.5\n",
    "from\taction\tto\tp\treward\nhome\tgo\tend\t1/2\t5\nhome\tgo\thome\t0,5\t-1\n",
]
PROBLEMS = [
    DATA / "formats/problem-1.toml",
    *(ROOT / f"assets/problems/{name}.toml" for name in ("slippery-grid", "rock-paper-scissors", "poisson-actor")),
]


@st.composite
def mistyped(draw, *texts):
    text, random = draw(st.sampled_from(texts)), draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 4)):
        place, elsewhere = (random.randint(0, len(text)) for _ in range(2))
        put = random.choice(["", random.choice(TOKENS), random.choice(TOKENS), text[elsewhere : elsewhere + 12]])
        text = text[:place] + put + text[place + random.choice([0, 0, 1, 1, 5, 30]) :]
    return text


@st.composite
def rearranged(draw, *trees):
    """One or two values are dropped, or replaced by a strange one or by another from the same tree."""
    tree, random = copy.deepcopy(draw(st.sampled_from(trees))), draw(st.randoms(use_true_random=True))

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
            yield node, key
            yield from places(node[key])

    for _ in range(random.randint(1, 2)):
        (node, key), (other, other_key) = random.choices([*places(tree)], k=2)
        node[key] = copy.deepcopy(other[other_key] if random.random() < 0.2 else random.choice(VALUES))
        if random.random() < 0.15:
            del node[key]
    return tree


def toml_files(*paths):
    texts = [path.read_text("utf-8") for path in paths]
    return mistyped(*texts) | rearranged(*map(tomllib.loads, texts)).map(tomli_w.dumps)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzing")

    def save(content, name="file.toml"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder / name

    return save


@fuzz
@given(st.lists(st.sampled_from(TOKENS), max_size=8).map("".join))
def test_numerals(text):
    with suppress(ValueError):
        number = parse_number(text)
        assert parse_number(show_number(number, 15)) == pytest.approx(number, rel=1e-14)


@fuzz
@given(st.floats(-1e11, 1e11).map(lambda number: round(number, 2)), st.sampled_from([",.", ".,", " ,", "\u202f."]))
def test_a_number_with_both_separators_is_read_as_it_was_meant(number, signs):
    assert parse_number(f"{number:,.2f}".translate(str.maketrans(",.-", signs + "−"))) == number


@fuzz
@given(mistyped(*SHEETS))
def test_steps_tables_and_transitions(text):
    source = Source("typed", text)
    for sources in ((source, None, None), (source, BEFORE, None), (STEPS, source, None), (STEPS, BEFORE, source)):
        with suppress(InputError):
            seen, _ = observe(*sources)
            assert np.isfinite([*seen.before, *seen.steps.reward]).all()
    with suppress(InputError):
        draft = pasted(new_table(), text)
        parse_problem(draft.text)


@fuzz
@given(mistyped("feature,value\nright,0.5\nleft,-1\n", "right;left\n0,5;-1\n", BEFORE.text), st.booleans())
def test_theta(saved, text, by_pair):
    problem = load_problem("ten-states" if by_pair else "short-corridor")
    with suppress(InputError):
        assert np.isfinite(per_feature(problem, read_theta(saved(text, "theta.csv"), problem), "θ")).all()


@fuzz
@given(st.data())
def test_workbooks(saved, data):
    """The parts inside the archive are damaged, or else the archive itself."""
    book, random = openpyxl.Workbook(), data.draw(st.randoms(use_true_random=True))
    for row in (["state", "a"], ["s", 1.5]):
        book.active.append(row)
    book.save(good := io.BytesIO())
    with zipfile.ZipFile(good) as old, zipfile.ZipFile(damaged := io.BytesIO(), "w") as new:
        chosen = random.choice([name for name in old.namelist() if name.startswith("xl/") and "theme" not in name])
        for name in old.namelist():
            new.writestr(name, data.draw(mistyped(old.read(name).decode())) if name == chosen else old.read(name))
    with suppress(InputError):
        assert read_source(saved(damaged.getvalue()[: random.choice([None, None, -30])], "table.xlsx")).text


@fuzz
@given(st.data())
def test_arrays(saved, data):
    np.save(good := io.BytesIO(), np.arange(6.0).reshape(3, 2))
    damaged = data.draw(mistyped(good.getvalue().decode("latin-1"))).encode("latin-1", "replace")
    with suppress(InputError), np.errstate(invalid="ignore"):
        assert read_source(saved(damaged, "table.npy")).text.startswith("state\t0")


@fuzz
@given(mistyped("1 + γ + 3γ² − 1", "2,405", "(1+g*2)^2/alpha", "1e9 - 1e9"), st.sampled_from([None, 0.5]))
def test_answers(text, alpha):
    with suppress(InputError):
        if mark(Exercise(STEPS, BEFORE, Claims("sarsa", 2, alpha, alpha)), [text])[0].right:
            assert math.isfinite(evaluate(text, 0.5, 0.5))


@fuzz
@given(toml_files(*PROBLEMS))
def test_problems(saved, text):
    path = saved(text)
    kind_of(path)
    with suppress(InputError):
        problem = load_problem(path)
        assert np.add.reduceat(problem.probability, problem.first_outcome[:-1]) == pytest.approx(1)
        assert np.isfinite(problem.reward).all()
        assert kind_of(path) in ("problem", None)
    with suppress(InputError):
        read_draft(read_draft(read_text(path)).text)


@fuzz
@given(toml_files(DATA / "formats/lesson-1.toml"))
def test_lessons(saved, text):
    with suppress(InputError):
        lesson = load_lesson(saved(text.replace("play to episode", "step")))
        for index, scene in enumerate(lesson.scenes):
            if all(max(read_move(each).arguments, default=0) in range(50) for cue in scene.all_cues for each in cue.do):
                assert len(rehearse(lesson, index)) == len(scene.all_cues)


WORDS = st.lists(
    st.sampled_from(["1", "0", "-1", "a1", "a2", "end", "0.5", "inf", "1e9", "x", "value", ""]), max_size=3
)
CALLS = st.builds(lambda name, words: f"{name}({', '.join(words)})", st.sampled_from(sorted(FACTS)), WORDS)


@fuzz
@given(
    CALLS.map("{{{}}}".format) | mistyped("{q(1, a2) + gamma * 2^2:3} {{", "0 < {J:%} = {gradient}"),
    st.sampled_from(["sarsa", "reinforce", "td"]),
    st.sampled_from(["step 0", "step 3", "next episode"]),
)
def test_templates(text, algorithm, move):
    with suppress(InputError):
        table = {"problem": "ten-states", "settings": {"algorithm": algorithm}, "do": move}
        scene = read_scene(table | {"caption": text, "claims": [f"{text} = {text}"[:200]]})
        assert isinstance(rehearse(Lesson("", (scene,)), 0)[0].caption, str)


@fuzz
@given(mistyped("go to episode 1,000", "to line update", "step 12"))
def test_moves(text):
    try:
        move = read_move(text)
    except ValueError as error:
        assert "there is no move" in str(error)  # noqa: PT017
    else:
        assert read_move(move.phrase) == move


@fuzz
@given(mistyped(r"\sum_{t=0}^{T} \left( \frac{\gamma^t}{2} \right) \text{ if } \hat{q}"))
def test_formulas(text):
    with suppress(InputError):
        assert 0 <= typeset(text).width < 1e5


@fuzz
@given(toml_files(DATA / "formats/experiment-1.toml", ROOT / "assets/experiments/example-6.7.toml"))
def test_experiments(saved, text):
    with suppress(InputError):
        experiment = experiments.load(saved(text))
        experiments.save(experiment, again := saved("", "again.toml"))
        assert [case.settings for case in experiments.load(again).cases] == [case.settings for case in experiment.cases]


@fuzz
@given(mistyped("0.1, 0.2, ..., 1", "1, 2, 4, …, 64", "0,1; 0,5"), st.sampled_from([ALPHA, N]))
def test_sweeps(text, parameter):
    with suppress(InputError):
        values = sweep_values(parameter, text, str)
        assert all(parameter.limits[0] <= each <= parameter.limits[1] for each in values)


RECORDING = (DATA / "formats/recording-1.jsonl").read_text("utf-8")


@fuzz
@given(
    mistyped(RECORDING)
    | rearranged([*map(json.loads, RECORDING.splitlines())]).map(lambda lines: "\n".join(map(json.dumps, lines)))
)
def test_recordings(text):
    with suppress(InputError):
        report = check_recording(io.BytesIO(text.encode()), "run.jsonl", Claims("sarsa", 2, 0.5, 0.9))
        assert str(report)
        assert report.verdict in ("correct", "wrong", "undetermined")


RUN, UNSAVED = ((DATA / "formats" / name).read_text("utf-8") for name in ("run-1.pgrl", "unsaved-1.json"))


@fuzz
@given(mistyped(RUN) | rearranged(json.loads(RUN)).map(json.dumps))
def test_saved_runs(text):
    with suppress(PgrlError):
        timeline = open_run(parse_run(text.encode())).timeline
        timeline.advance(60)
        assert timeline.moment().tick <= 60


@fuzz
@given(mistyped(UNSAVED) | rearranged(json.loads(UNSAVED)).map(json.dumps))
def test_unsaved_edits(text):
    with suppress(InputError):
        document = Document.from_unsaved(text.encode())
        document.changed_elsewhere()
        assert Document.from_unsaved(document.as_unsaved()).draft.text == document.draft.text


@fuzz
@given(mistyped("=[SF,HG],is_slippery=false", "=[SG],success_rate=3/4,reward_schedule=(1,-1,0),max_episode_steps=9"))
def test_options_of_an_environment(text):
    with suppress(InputError):
        problem = load_problem(f"gym:FrozenLake-v1,desc{text}")
        assert np.add.reduceat(problem.probability, problem.first_outcome[:-1]) == pytest.approx(1)
