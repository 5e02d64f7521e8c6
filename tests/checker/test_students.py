"""Programs that share no code with the product, each judged with and without what its author meant it to be."""

import runpy
import sys
import tomllib

import pytest
from support import ROOT

import pgrl_core

FOLDER = ROOT / "tests/students"
EXPECTED = tomllib.loads((FOLDER / "expected.toml").read_text("utf-8"))


def test_every_program_has_a_label_and_every_fault_a_program():
    from pgrl_core.checker.faults import FAULTS

    assert set(EXPECTED) == {path.stem for path in FOLDER.glob("*.py")}
    assert {name for label in EXPECTED.values() for name in label["faults"]} == set(FAULTS)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", EXPECTED)
def test_the_verdict(name, tmp_path, monkeypatch):
    label, path = EXPECTED[name], tmp_path / "run.jsonl"
    monkeypatch.setattr(sys, "argv", [name, str(path)])
    runpy.run_path(FOLDER / f"{name}.py", run_name="__main__")
    faults = {*label["faults"], *label.get("inseparable", ())}

    claimed = pgrl_core.check(path, **label["claims"])
    assert (claimed.verdict, set(claimed.faults)) == (label["verdict"], faults), claimed
    assert (claimed.first_wrong or {}).get("episode") == label.get("first_wrong_episode")
    assert set(label.get("notes", ())) <= set(claimed.notes)

    inferred = pgrl_core.check(path)
    wanted = ("correct", set()) if label.get("needs_claims") else (label["verdict"], faults)
    assert (inferred.verdict, set(inferred.faults)) == wanted, inferred
    if label["verdict"] == "correct":
        claims = {
            key: value for key, value in label["claims"].items() if key not in ("epsilon", *label.get("left_open", ()))
        }
        assert any(all(agrees(match, *claim) for claim in claims.items()) for match in inferred.matches), inferred
    elif "episode_7" in name or "seven" in name:
        assert inferred.first_wrong["episode"] == 7


def agrees(match, key, value):
    if key == "gamma" and match.get("estimator") == "random-stop":
        return match[key] is None
    return match[key] == (value if isinstance(value, str) else pytest.approx(value, rel=1e-4))
