"""Tables and steps as people type and save them."""

import json

import numpy as np
import openpyxl
import pytest
from support import DATA

import pgrl_core
from pgrl_core import InputError
from pgrl_core.checker.claims import Claims
from pgrl_core.files.sheets import Source, read_source
from pgrl_core.files.steps_file import read_steps
from pgrl_core.files.table_file import read_table
from pgrl_core.workbench.exercise import Exercise
from pgrl_core.workbench.marking import mark
from pgrl_gui.main import main

EXERCISE = DATA / "exercise"
CLAIMS = {"algorithm": "sarsa", "n": 2, "alpha": 0.5, "gamma": 0.9}
HANDOUT = (
    "Q(1, a1) = 0, Q(2, a1) = 5, Q(3, a1) = 3, Q(4, a1) = 4, Q(5, a1) = 6 Q(6, a1) = 12, Q(7, a1) = 10,\n"
    "Q(8, a1) = 11, Q(9, a1) = 9, Q(10, a1) = 10 Q(1, a₂) = 1, Q(2, a2) = 1, Q(3, a2) = 3, Q(4, a2) = 2, "
    "Q(5, a2) = 1,Q(6, a2) = 4, Q(7, a2) = 2, Q(8, a2) = 6, Q(9, a2) = 11, Q(10, a1) = 10."
)
BLACKBOARD = (
    "Episode (state, action, reward): (1, a2, 1) (2, a2, 1), (3, a₁, 0) →\n(5, a1, 4) (6, a1, 1) "
    "(8, a2, 1), then the end"
)


def check_texts(tmp_path, steps, before, after, **claims):
    for name, text in (("steps", steps), ("before", before), ("after", after)):
        (tmp_path / name).write_text(text or "", "utf-8")
    return pgrl_core.check(tmp_path / "steps", before and tmp_path / "before", tmp_path / "after", **claims)


@pytest.mark.parametrize("claims", [CLAIMS, {}])
def test_the_exercise(claims):
    right, wrong = (
        pgrl_core.check(EXERCISE / "steps.csv", EXERCISE / "before.csv", EXERCISE / after, **claims)
        for after in ("after.csv", "after-no-final-updates.csv")
    )
    assert (right.verdict, right.faults, right.first_wrong) == ("correct", [], None)
    assert [{key: match[key] for key in CLAIMS} for match in right.matches] == [CLAIMS]
    assert "no-bootstrap-at-cutoff" in right.untested
    assert (wrong.verdict, wrong.faults) == ("wrong", ["no-final-updates"])
    assert wrong.first_wrong == {"episode": 1, "t": 5, "state": "8", "action": "a2", "expected": 3.5, "found": 6}


@pytest.mark.parametrize("other", [{"alpha": 0.4}, {"n": 3}, {"algorithm": "q-learning", "n": 1}])
def test_other_parameters_than_claimed_are_wrong_and_named(other):
    report = pgrl_core.check(EXERCISE / "steps.csv", EXERCISE / "before.csv", EXERCISE / "after.csv", **CLAIMS | other)
    assert (report.verdict, report.faults) == ("wrong", [])
    assert {key: report.matches[0][key] for key in CLAIMS} == CLAIMS


@pytest.mark.parametrize("case", json.loads((DATA / "published.json").read_text()))
def test_published_examples(case, tmp_path):
    steps = "state;action;reward\n" + "\n".join(f"{s};{a};{'' if r is None else r}" for s, a, r in case["steps"])
    before, after = (
        "state,action,value\n" + "\n".join(f'"{s}",{a},{x}' for s, row in case[key].items() for a, x in row.items())
        for key in ("before", "after")
    )
    report = check_texts(tmp_path, steps, before, after, **case["options"])
    assert (report.verdict, report.faults) == (case["verdict"], case.get("faults", []))


def test_the_handout_in_symbols():
    exercise = Exercise(Source("steps", BLACKBOARD), Source("handout", HANDOUT), Claims("sarsa", 2))
    assert [update.error for update in exercise.updates] == [
        "1 + γ + 3γ² − 1",
        "1 + 0γ + 6γ² − 1",
        "0 + 4γ + 12γ² − 3",
        "4 + γ + 6γ² − 6",
        "1 + γ − 12",
        "1 − 6",
    ]
    assert len(exercise.warnings) == 2


def test_a_revisited_pair_in_symbols():
    updates = Exercise(Source("", "(s, a, 1) (s, a, 2)"), Source("", "Q(s, a) = 4"), Claims()).updates
    assert [update.error for update in updates] == ["1 + 4γ − 4", "2 − (4 − 3α + 4αγ)"]


@pytest.mark.parametrize(
    ("reward", "typed", "words"),
    [
        (5.33, "3", "Nearly: give more"),
        (0.72, "0", "That is the answer of a program that"),
        (6, "3", "Right"),
        (240.6, "120", "Right"),
    ],
)
def test_a_whole_number_is_right_only_if_it_is_close(reward, typed, words):
    exercise = Exercise(Source("", f"(s, a, {reward})"), None, Claims("sarsa", 1, 0.5, 1))  # Q becomes half the reward
    assert mark(exercise, [typed])[0].words.startswith(words)


def test_marking():
    numbers = Exercise(Source("", BLACKBOARD), Source("", HANDOUT), Claims(**CLAIMS))
    marks = mark(numbers, ["2,67", "5.86", "8.70", "", "12.95", "one"])
    assert [each.right for each in marks] == [True, False, False, None, False, False]
    assert "the target" in marks[1].words
    assert (marks[2].slips, marks[4].slips) == (["bootstrap-discount"], ["no-old-value"])  # 0.9 × 12, and 12 + 0.95
    symbols = Exercise(Source("", BLACKBOARD), Source("", HANDOUT), Claims("sarsa", 2))
    marks = mark(symbols, ["γ(1 + 3γ)", "1 + 6*alpha*gamma**2", "4g^2 + 12g^2 - 3", "__import__('os')", "9**9**9"])
    assert [each.right for each in marks] == [True, True, False, False, False]


@pytest.mark.parametrize(
    "text",
    [
        "state,a1,a2\n1,0.5,-2\n2,2.665,\n",
        "My table, week 3\n\nState;a1;a2\r\n1;0,5;−2\r\n;;\r\n2;2,665;\r\n",
        "\ta1\ta2\n1\t0.5\t-2\n2\t2.665\t-\n",
        ",state,a1,a2\n0,1,5e-1,-2.0\n1,2,2.665,\n",
        "| s | a1 | a2 |\n|---|---|---|\n| 1 | 1/2 | -2 |\n| 2 | 2.665 | |\n",
        "Value,Action,STATE\n0.5,a1,1\n-2,a2,1\n2.665,a1,2",
        "action,1,2\na1,0.5,2.665\na2,-2,\n",
        "a1 a2\n1 0.5 -2\n2 2.665 x\n",
        "$Q(1, a₁) = 0,5$; Q(1, a2) = − 2 and Q[2][a1] = 2,665",
    ],
)
def test_tables_in_other_spellings(text):
    assert read_table(Source("t", text)).values == {("1", "a1"): 0.5, ("1", "a2"): -2, ("2", "a1"): 2.665}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["right\t0.5\nleft\t−1.5\n", "é,1", "s₁ → s₂", "½"])
def test_short_texts_keep_their_letters(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read_source(tmp_path / "t.csv").text == text


def test_a_file_cut_within_a_letter_is_refused(tmp_path):
    (tmp_path / "t.csv").write_bytes("a,1".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="not a text file"):
        read_source(tmp_path / "t.csv")


def test_tables_in_other_files(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Título"], [], [None, "state", 0, 1], [None, 0, 0.1 + 0.2, -2], [None, 1, 4, 5]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    np.save(tmp_path / "t.npy", np.array([[0.3, -2], [4, 5]]))
    np.savetxt(tmp_path / "t.txt", np.array([[0.3, -2], [4, 5]]))
    for encoding in ("utf-16", "cp1252", "utf-8-sig"):
        (tmp_path / f"{encoding}.csv").write_text("état,0,1\n0,0.3,-2\n1,4,5", encoding)
    for path in tmp_path.iterdir():
        assert read_table(read_source(path)).values == {
            ("0", "0"): 0.3,
            ("0", "1"): -2,
            ("1", "0"): 4,
            ("1", "1"): 5,
        }, path


@pytest.mark.parametrize(
    "text",
    [
        "state,action,reward\n(0,1),up,0.5\n(1,1),up,\n(0,1),up,-1\n",
        "Run 1\nEpisode;State;Action;Reward\n1;(0,1);up;0,5\n1;(1,1);up;\n\n2;(0,1);up;−1\n",
        ',s,a,r,s\',next_action,terminated,truncated\n0,"(0,1)",up,0.5,"(1,1)",up,False,True\n1,"(0,1)",up,-1,,,True,False',
        "((0,1), up, 0.5) ((1,1), up)\n\n((0,1), up, -1)",
    ],
)
def test_steps_in_other_spellings(text):
    (first,), (second,) = read_steps(Source("s", text)).episodes
    assert (first.state, first.reward, first.next_state, first.next_action, first.cut_off) == (
        "(0,1)",
        0.5,
        "(1,1)",
        "up",
        True,
    )
    assert (second.reward, second.cut_off) == (-1, False)


@pytest.mark.parametrize(
    ("steps", "before", "message"),
    [
        ("state,action,rewrad\n1,a,0", "Q(1,a)=0", 'no column "rewrad". Did you mean "reward"'),
        ("state,action,reward\n1,a,0\n7,a,0", "Q(1,a)=0", 'line 3: state "7" is not in'),
        ("state,action,reward\n1,a,nan", "Q(1,a)=0", "line 2, reward"),
        ("state,action,reward\n1,a,0", "state,a,b\n1,nan,0", r"line 2: .* gives nan for \(1, a\)"),
        ("state,action,reward\n1,a,0", "state,a\n1,0,5", "line 2: has 3 cells"),
        ("state,action,reward\n1,a,0", "Q(1,a)=0 Q(1,a)=1", "given twice, as 0 and 1"),
        ("state,action,reward\n1,a,0", 'state,a\n1,"1,234"', "could mean 1.234 or 1234"),
        ("state,action,reward,truncated\n1,a,0,true", "Q(1,a)=0", "line 2: the episode does not end here"),
        ("(1, a, 0) (1, a, 0", "Q(1,a)=0", "not closed"),
    ],
)
def test_bad_input_names_its_place(steps, before, message, tmp_path):
    with pytest.raises(InputError, match=message):
        check_texts(tmp_path, steps, before, "Q(1,a)=0")


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ("Q(s,a) = 0.3", "correct"),
        ("Q(s,a) = 0.33", "correct"),
        ("Q(s,a) = 0.3, Q(s,b) = 0.00", "wrong"),
        ("Q(s,b) = 0", "undetermined"),
    ],
)
def test_an_answer_is_right_to_the_finest_place_typed(after, verdict, tmp_path):
    assert (
        check_texts(tmp_path, "(s, a, 1)", None, after, algorithm="sarsa", n=1, alpha="1/3", gamma=1).verdict == verdict
    )


def test_any_action_may_be_bootstrapped_from_at_each_cut_off(tmp_path):
    steps = "state,action,reward,next_state,truncated\ns,a,0,u,1\ns,b,0,u,1"
    before, claims = "state,a,b\ns,0,0\nu,2,4", {"algorithm": "sarsa", "n": 1, "alpha": 0.5, "gamma": 1}
    assert check_texts(tmp_path, steps, before, "state,a,b\ns,2.0,1.0", **claims).verdict == "correct"
    assert check_texts(tmp_path, steps, before, "state,a,b\ns,2.0,1.5", **claims).verdict == "wrong"


def test_the_commands(capsys):
    given = [str(EXERCISE / "steps.csv"), "--before", str(EXERCISE / "before.csv"), "--json"]
    assert main(["replay", *given, "--algorithm", "sarsa", "--n", "2", "--alpha", "0.5", "--gamma", "0.9"]) == 0
    third = json.loads(capsys.readouterr().out)["updates"][2]
    assert [third[key] for key in ("episode", "t", "state", "action")] == [1, 2, "3", "a1"]
    assert [third[key] for key in ("target", "old", "new")] == pytest.approx([13.32, 3, 8.16])
    statuses = [
        main(["check", *given, "--after", str(EXERCISE / name)])
        for name in ("after.csv", "after-no-final-updates.csv", "no.csv")
    ]
    assert statuses == [0, 1, 2]
    assert {"verdict", "first_wrong", "faults", "matches", "untested", "notes"} <= set(
        json.loads(capsys.readouterr().out.splitlines()[0])
    )
