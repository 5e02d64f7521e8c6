"""A full disk, a kill, Ctrl-C, a damaged cache and two copies at once lose nothing."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from support import ROOT

from pgrl_core import InputError, record, rule_cache
from pgrl_core.files.saving import replacing, write_bytes
from pgrl_gui.main import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, or a limit on the size of files")
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))\n"


def python(code, *words, **options):
    command = [sys.executable, "-B", "-c", code, *map(str, words)]
    return subprocess.run(command, cwd=ROOT, text=True, stderr=subprocess.PIPE, **{"stdout": subprocess.PIPE} | options)


@pytest.fixture
def kept(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


SAVING = "import os, sys; from pathlib import Path; from pgrl_core.files.saving import *; path = Path(sys.argv[1])\n"


@posix
def test_a_full_disk_leaves_the_old_file(kept):
    assert "mine.toml: cannot be written" in python(SAVING + FULL_DISK + "write_bytes(path, b'x' * 5_000)", kept).stderr
    assert contents(kept.parent) == {"mine.toml": b"old"}


def test_a_kill_leaves_the_old_file_and_the_next_save_clears_up(kept):
    python(SAVING + "with replacing(path) as draft: draft.write_bytes(b'ha'); os._exit(9)", kept)
    assert sorted(contents(kept.parent).values()) == [b"ha", b"old"]
    write_bytes(kept, b"new")
    assert contents(kept.parent) == {"mine.toml": b"new"}


@posix
def test_two_saves_at_once_both_succeed_and_the_file_is_always_whole(kept):
    def save(letter):
        for _ in range(30):
            write_bytes(kept, letter * 50_000)
            assert kept.read_bytes() in (b"a" * 50_000, b"b" * 50_000)

    with ThreadPoolExecutor() as pool:
        list(pool.map(save, (b"a", b"b")))
    assert list(contents(kept.parent)) == ["mine.toml"]


def test_a_save_does_not_disturb_that_of_another_file(kept):
    with replacing(kept) as draft:
        draft.write_bytes(b"new")
        write_bytes(kept.with_name("other.toml"), b"other")
    assert contents(kept.parent) == {"mine.toml": b"new", "other.toml": b"other"}


def test_a_read_only_file_is_not_replaced(kept, monkeypatch):
    kept.chmod(0o444)
    if os.access(kept, os.W_OK):  # an administrator may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="read-only"):
        write_bytes(kept, b"new")
    assert contents(kept.parent) == {"mine.toml": b"old"}


@pytest.mark.parametrize("command", ["experiment", "export"])
def test_an_output_that_cannot_be_written_is_found_before_the_work(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("pgrl_core.experiments.runner.learning", None)
    (tmp_path / "out.csv").mkdir()
    assert main([command, "figure-6.3", "-o", str(tmp_path / "out.csv")]) == 2
    assert "it is a folder" in capsys.readouterr().err


@posix
def test_standard_output_on_a_full_disk(tmp_path):
    with (tmp_path / "out").open("w") as out:
        code = FULL_DISK + "import sys; from pgrl_gui.main import main; sys.exit(main())"
        ended = python(code, "solve", "cliff-walking", stdout=out)
    assert (ended.returncode, ended.stderr) == (2, "pgrl: the output cannot be written (File too large)\n")


@posix
def test_ctrl_c_stops_a_command_even_where_an_exception_would_be_swallowed():
    code = """
import os, signal, pgrl_core.commands.solve as solve, pgrl_gui.main
class Interrupted:
    def __del__(self): signal.raise_signal(signal.SIGINT)
solve.main = lambda _: print(bool(Interrupted()))
signal.signal(signal.SIGINT, signal.default_int_handler)
pgrl_gui.main.main()
"""
    ended = python(code, "solve", "cliff-walking")
    assert (ended.returncode, ended.stdout, ended.stderr) == (-signal.SIGINT, "", "")


@posix
def test_a_full_disk_ends_the_recording_but_not_the_training(tmp_path):
    code = """
import sys; from pgrl_core import record
env = record(None, sys.argv[1], q=[[0.0]])
for _ in range(2_000): env.report(0, 0, 1, 0)
print("trained"); env.check()
"""
    ended = python(FULL_DISK + code, tmp_path / "run.jsonl")
    assert ended.stdout == "trained\n"
    assert "RuntimeWarning" in ended.stderr
    assert ended.stderr.endswith("so the recording ends early\n")


def test_the_recorder_replaces_only_recordings(kept):
    with pytest.raises(InputError, match="not a recording"):
        record(None, kept)
    assert kept.read_bytes() == b"old"


@posix
def test_two_programs_that_record_to_one_file_do_not_mix(tmp_path):
    path = tmp_path / "run.jsonl"
    env = record(gymnasium.make("CliffWalking-v1"), path, q=np.zeros((48, 4)))
    python("import sys; from pgrl_core import record; record(None, sys.argv[1]).report('x', 0, 1, 'y')", path)
    theirs = path.read_bytes()
    env.reset()
    env.close()
    assert b'"y"' in theirs
    assert path.read_bytes() == theirs


def fill(folder, code=b"machine code"):
    with rule_cache.filling(folder) as draft:
        (draft / "drive.nbc").write_bytes(code)


def test_one_changed_bit_in_the_cache_is_noticed_and_the_first_to_finish_stands(tmp_path, monkeypatch):
    monkeypatch.setenv("PGRL_CACHE_DIR", str(tmp_path))
    folder = rule_cache.folder_for("rule")
    fill(folder)
    (folder / "drive.nbc").write_bytes(b"machine codd")
    assert not rule_cache.is_sound(folder)
    fill(folder, b"first")
    fill(folder, b"second")
    assert rule_cache.is_sound(folder)
    assert [path.read_bytes() for path in tmp_path.rglob("*.nbc")] == [b"first"]


def test_only_the_long_unused_rules_of_other_versions_are_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv("PGRL_CACHE_DIR", str(tmp_path))
    old, recent, users = (tmp_path / f"rule-{digit * 16}" for digit in "123")
    present, killed = rule_cache.folder_for("rule"), rule_cache.folder_for("rule").with_suffix(".0123abcd")
    for folder in (old, recent, users, present, killed):
        folder.mkdir()
        (folder / ("thesis.tex" if folder == users else "drive.nbc")).touch()
        os.utime(folder, (time.time() - 86_400 * (3 if folder == recent else 30),) * 2)
    fill(new := rule_cache.folder_for("new"))
    assert set(tmp_path.iterdir()) == {recent, users, present, new}
