import csv
import doctest
import json
import math
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, ROOT, problem_text

from pgrl_core import InputError, built_in_problems, experiments
from pgrl_core.experiments.draft import Draft
from pgrl_core.experiments.measures import MEASURES
from pgrl_core.experiments.schema import Plan, sweep_values
from pgrl_core.lab.presets import presets
from pgrl_core.settings.catalogue import ALPHA, BASELINE, N
from pgrl_gui.main import main

SAMPLE = DATA / "formats/experiment-1.toml"
HEAD = 'problem = "cliff-walking"\nruns = 2\nepisodes = 3\n'


def outline(experiment):
    cases = [(case.name, case.settings, case.runs, case.ends.tolist(), case.unscored) for case in experiment.cases]
    return cases, experiment.title, experiment.plan.lines, experiment.measured, experiment.problem.reward.tolist()


def test_the_sample_of_format_1():
    """The errors of (Q(a), Q(b)) after episodes 2 and 3, by hand."""
    errors = [[(1.5, 0.5), (1, 0.25)], [(0.5, 0.5), (0.25, 0.25)], [(0, 0)] * 2, [(0, 0)] * 2]
    results = experiments.run(SAMPLE)
    assert results.scores.ravel() == pytest.approx(np.sqrt(np.mean(np.square(errors), axis=2)).mean(axis=1))
    assert (results.scores.shape, list(results["α = 0.5, n = ∞"].seeds)) == ((1, 2, 2), [7, 8])


@pytest.mark.parametrize("name", [*experiments.built_in_experiments(), SAMPLE], ids=lambda name: str(name)[-20:])
def test_an_experiment_is_the_same_after_the_form_and_a_file(name, tmp_path):
    first = experiments.load(name)
    for each in (first, Draft.of(first).experiment()):
        experiments.save(each, tmp_path / "saved.toml")
        assert outline(experiments.load(tmp_path / "saved.toml")) == outline(first)
    assert experiments.is_experiment(tmp_path / "saved.toml")


def test_a_problem_is_found_from_the_experiments_folder_or_kept_inside_it(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "mine.toml").write_text(problem_text([("a", "go", "end", 5)]))
    (folder / "try.toml").write_bytes(
        b'\xef\xbb\xbfProblem = "mine.toml"\r\nRuns = "1,000"\r\nSettings = { Alpha = "1/2" }'
    )
    linked = experiments.load(folder / "try.toml")
    assert (linked.cases[0].runs, linked.cases[0].settings.alpha) == (1000, 0.5)
    experiments.save(linked, tmp_path / "linked.toml")
    assert 'problem = "course/mine.toml"' in (tmp_path / "linked.toml").read_text()
    experiments.save(
        experiments.define(folder / "mine.toml", runs=2, sweep={"n": np.arange(1, 3)}), tmp_path / "whole.toml"
    )
    shutil.rmtree(folder)
    assert experiments.run(tmp_path / "whole.toml").scores.tolist() == [[5, 5]]


def test_the_manuals_examples_work_and_it_names_every_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/experiments.md").read_text("utf-8")
    (tmp_path / "mine.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    assert len(experiments.load("mine.toml").cases) == 2 * 5 * 4
    failed, tried = doctest.testfile(str(ROOT / "docs/experiments.md"), module_relative=False, encoding="utf-8")
    assert failed == 0 < tried
    textbook = set(experiments.built_in_experiments()) - set(presets())
    assert [name for name in (*Plan.model_fields, *MEASURES, *textbook) if f"`{name}`" not in page] == []


def test_problems_and_lessons_are_not_experiments(tmp_path):
    (tmp_path / "lesson.toml").write_text("runs = 3\nscenes = []")
    (tmp_path / "state.toml").write_text(problem_text([("a", "runs", "end")]))
    others = [*built_in_problems(), *tmp_path.iterdir(), tmp_path, tmp_path / "none", ROOT / "docs/window.png"]
    assert [each for each in others if experiments.is_experiment(each)] == []
    assert experiments.is_experiment("Figure-6.3")


@pytest.mark.parametrize(
    ("parameter", "typed", "values"),
    [
        (ALPHA, "0.5, 0.1 1", (0.1, 0.5, 1)),
        (ALPHA, "0.1,0.2", (0.1, 0.2)),
        (ALPHA, "0,1; 0,25", (0.1, 0.25)),
        (ALPHA, "0.1, 0.2, ..., 0.5", (0.1, 0.2, 0.3, 0.4, 0.5)),
        (ALPHA, "2^-1 2^-2 2^-3 … 2^-5", (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)),
        (N, "1,2,4,...,32,inf", (1, 2, 4, 8, 16, 32, math.inf)),
        (N, "[1, 1,000]", (1, 1000)),
        (N, [1, 3, "...", 7], (1, 3, 5, 7)),
        (BASELINE, "none, Learned, -5", ("none", "learned", -5)),
    ],
)
def test_the_values_of_a_sweep_as_people_type_them(parameter, typed, values):
    assert sweep_values(parameter, typed, str) == values


@given(
    st.lists(st.sampled_from(["0", "1", "2", "4", "0.5", "1e-300", "inf", "...", "x", "none", "-1"])),
    st.sampled_from([ALPHA, N, BASELINE]),
)
def test_any_values_are_read_or_refused(words, parameter):
    try:
        values = sweep_values(parameter, " ".join(words), str)
    except InputError:
        return
    assert {parameter.read(word) for word in words if word != "..."} <= set(values)


def test_variants_are_named_by_what_sets_them_apart():
    def names(*variants, **keys):
        return [each.name for each in experiments.define("cliff-walking", runs=1, variants=variants, **keys).cases]

    assert names({"n": 1}, {"n": 4}, {"n": 4}) == ["n = 1", "n = 4", "n = 4 (2)"]
    assert names({}, {"algorithm": "q-learning"}, settings={"n": 3}) == ["n-step SARSA, n = 3", "Q-learning"]
    assert names({}, sweep={"alpha": "2^-9 0.5"}) == ["α = 2⁻⁹", "α = 0.5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "format = 2", "this is format 2, from a newer PGRL"),
        (HEAD + "swep = {}", 'Did you mean "sweep"?'),
        (HEAD + "measure = 'retrun'", 'measure: there is no "retrun". Did you mean "return"?'),
        (HEAD + "sweep = { alpah = [1, 2] }", 'sweep.alpah: there is no such setting. Did you mean "alpha"?'),
        (HEAD + "sweep = { epsilon = [0, 2] }", "sweep.epsilon: must be a number from 0 to 1"),
        (HEAD + "sweep = { n = 3 }", "sweep.n: a sweep needs from 2 to 100 values"),
        (HEAD + "sweep = { n = '1, 3, ..., 8' }", "must lead to the one after them"),
        (HEAD + "sweep = { n = '1, 2, ..., 1e9' }", "more than 100 values"),
        (HEAD + "sweep = { n = '1 2', alpha = '1 2', gamma = '0 1' }", "sweep: at most two"),
        (HEAD + "sweep = { n = '1 2 ... 60', alpha = '1 2 ... 60' }", "the limits are 2,500 cases"),
        (HEAD + "sweep = { n = [1, 2] }\nsettings = { algorithm = 'q-learning' }", "sweep.n: Q-learning has no such"),
        (HEAD + "sweep = { n = [1, 2] }\nvariants = [{}, { n = 3 }]", "variants, row 2, n: is both set and swept"),
        (HEAD + "variants = [{ algorithm = 'sarza' }]", 'row 1, algorithm: there is no algorithm "sarza"'),
        (HEAD + "variants = ['sarsa']", "variants, row 1: must be a table"),
        (HEAD + "settings = { batch = 2 }", "settings.batch: n-step SARSA has no such setting"),
        (HEAD + "settings = { seed = 2 }", "settings.seed: belongs at the top"),
        (HEAD + "seed = 4294967295", "seed, of the last run"),
        (HEAD + "measure = 'error'\nsettings = { algorithm = 'reinforce' }", "REINFORCE learns no values"),
        (HEAD + "measure = 'visits'", "state: the measure visits needs one"),
        (HEAD + "measure = 'visits'\nstate = '(3,0)'", "episodes begin in"),
        (HEAD + "measure = 'chance'\nstate = '(3,0)'\naction = 'upp'", 'Did you mean "up"?'),
        (HEAD + "sweep = { epsilon-floor = [0, 0.1] }", "sweep.epsilon_floor: has no effect"),
        ("runs = 2\nproblem = 'gym:this:Env-v0'", "may not name a module"),
        (HEAD + "range = [1, 1]", "range: must be the low end"),
        ("runs = 2\nproblem = 'clif-walking'", 'problem: there is no "clif-walking". Did you mean "cliff-walking"?'),
        ("runs = 2", "problem: must be a built-in"),
        ("problem = 'cliff-walking'", "runs: is missing"),
        (problem_text([("a", "go", "end")]), "this is a problem, not an experiment"),
        ("runs = [", "is not valid TOML"),
        ("runs = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[-28:],
)
def test_a_bad_file_gets_one_message(text, message, tmp_path, capsys):
    (path := tmp_path / "bad.toml").write_text(text)
    assert main(["experiment", str(path)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert err.startswith(f"pgrl: {path}: ")
    assert message in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("figure-6.2", 'Did you mean "figure-'),
        ("figure-6.3 --runs 0", "--runs: must be a whole number"),
        ("figure-6.3 -o figure.svg", "use pgrl export"),
        ("figure-6.3 -o nowhere/a.csv", "there is no such folder"),
        ("figure-6.3 --rows runs", "needs -o"),
    ],
)
def test_bad_options_are_refused_before_the_runs(line, message, capsys):
    assert main(["experiment", *line.split()]) == 2
    assert message in capsys.readouterr().err


def test_the_command_shows_failures_in_its_table_its_json_and_its_csv(tmp_path, capsys):
    (tmp_path / "line.toml").write_text(problem_text([("a", "go", "b", 1), ("b", "go", "end", 2)]))
    (path := tmp_path / "try.toml").write_text(
        'problem = "line.toml"\nruns = 9\nepisodes = 200\npoints = 2\n[variants]\n'
        '"=1+1" = { runs = 5 }\nwild = { alpha = 100 }\nshort = { step-limit = 1 }'
    )

    def call(*words):
        assert main(["experiment", str(path), "--runs", "3", *map(str, words)]) == 0
        return capsys.readouterr().out

    def sheet(*words):
        call("-o", tmp_path / "out.csv", *words)
        return list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))

    table = [line.split() for line in call().splitlines()]
    assert ["wild", "—", "—", "—", "3", "3", "0"] in table
    assert ["short", "1", "1", "1", "3", "0", "3"] in table
    shown = json.loads(call("--json"), parse_constant=pytest.fail)
    assert [(each["score"], each["diverged_runs"], each["cut_off_episodes"]) for each in shown["cases"]] == [
        (3, 0, 0),
        (None, 3, 0),
        (1, 0, 600),
    ]
    assert (shown["best"], shown["cases"][0]["episodes"], shown["cases"][0]["curve"]) == ("=1+1", [100, 200], [3, 3])
    assert sheet()[1:3] == [
        ["'=1+1", "sarsa", *["3.0"] * 3, "3", "0", "0", "0"],
        ["wild", "sarsa", "", "", "", "3", "3", "0", "0"],
    ]
    assert [row[2] for row in sheet("--rows", "runs", "--seed", 4)] == ["seed", *"456" * 3]
    assert sheet("--rows", "curves")[-1] == ["short", "sarsa", "200", "1.0", "1.0", "1.0", "3"]
