"""The manual's examples work."""

import doctest
import re
import shlex

import pytest
from support import ROOT

from pgrl_core.checker.faults import FAULTS
from pgrl_core.checker.notes import NOTES
from pgrl_core.files.problem_file import parse_problem
from pgrl_core.lessons.lesson_file import load_lesson
from pgrl_core.lessons.rehearsal import rehearse
from pgrl_gui.main import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def test_the_python_examples_print_what_they_show():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert failed == 0 < tried


@pytest.mark.parametrize("text", blocks("problems.md", "toml"))
def test_the_problem_files_load(text):
    assert parse_problem(text).pair_count > 1


@pytest.mark.parametrize("line", [line for block in blocks("commands.md", "sh") for line in block.splitlines()])
def test_the_commands_run(line, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert main(shlex.split(line)[1:]) in (0, 1)
    assert capsys.readouterr().out


def test_the_worked_example_gets_the_diagnosis_that_is_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("".join(blocks("find-the-bug.md", "python")), names)
    assert main(["check", "run.jsonl"]) == 1
    (shown,) = blocks("find-the-bug.md", "text")
    assert capsys.readouterr().out.startswith(shown)
    assert [shown] == blocks("../README.md", "text")
    with pytest.raises(AssertionError, match="no-final-updates"):
        names["test_my_sarsa"]()


def test_every_fault_and_note_is_in_the_manual():
    page = (ROOT / "docs/checker.md").read_text("utf-8")
    assert [name for name in (*FAULTS, *NOTES) if f"| `{name}` |" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_lesson_plays(tmp_path):
    (tmp_path / "l.toml").write_text(*blocks("lessons.md", "toml"), encoding="utf-8")
    assert rehearse(load_lesson(tmp_path / "l.toml"), 0)[-1].caption == "It goes from 1 to 2.665."


@pytest.mark.parametrize("line", blocks("export.md", "sh")[0].splitlines())
def test_the_exports_are_made(line, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(line)[1:]) == 0
    assert (tmp_path / line.split()[-1]).stat().st_size > 500
