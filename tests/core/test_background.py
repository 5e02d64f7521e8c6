"""The threads and the process that keep slow work away from the window."""

import queue
import threading
from pathlib import Path

import pytest

from pgrl_core.analysis.analyst import Analyst
from pgrl_core.engine.background import BackgroundCompiler, compile_in_parallel
from pgrl_core.engine.compiler import cache_folder, compiled, compiled_if_ready, is_cached
from pgrl_core.errors import UndefinedError
from pgrl_core.exact.interruption import checkpoint
from pgrl_core.learners import ALGORITHMS


@pytest.fixture
def analyst():
    made = Analyst()
    made.start()
    yield made
    made.close()


def answer(analyst, *question):
    while not (found := analyst.latest("test", *question)).current:
        threading.Event().wait(0.002)
    return found


def test_a_newer_question_replaces_one_that_never_ends(analyst):
    begun = threading.Event()

    def endless(_):
        while True:
            begun.set()
            checkpoint()

    assert analyst.latest("test", endless, 0).value is None
    begun.wait()
    assert answer(analyst, abs, -2).value == 2


def test_an_undefined_answer_comes_with_its_reason(analyst):
    def undefined(_):
        raise UndefinedError("undefined, because")

    assert answer(analyst, undefined, 0)[:2] == (None, "undefined, because")


def test_another_process_compiles_and_a_damaged_cache_is_rebuilt():
    rule, done = ALGORITHMS["q-learning"].rule.swap("in-the-background"), queue.Queue()
    compiler = BackgroundCompiler(done.put)
    compiler.start()
    compiler.request(rule)
    assert done.get(timeout=150) is None
    compiler.close()
    assert is_cached(rule)
    assert compiled_if_ready(rule)
    for file in cache_folder(rule).rglob("*.nb?"):
        file.write_bytes(b"damaged")
    assert compiled(rule.swap(rule.name)).signatures


def test_a_thread_has_another_process_compile_even_if_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PGRL_CACHE_DIR", str(tmp_path / "file"))
    compile_in_parallel([rule := ALGORITHMS["sarsa"].rule.swap("never-kept")])
    statistics = compiled_if_ready(rule).stats
    assert (statistics.cache_hits.total(), statistics.cache_misses.total()) == (1, 0)
    assert not is_cached(rule)
    assert not Path(statistics.cache_path).exists()


def test_closing_stops_a_compilation():
    rule = ALGORITHMS["sarsa"].rule.swap("never-finished")
    compiler = BackgroundCompiler(print)
    compiler.start()
    compiler.request(rule)
    compiler.close()
    assert not compiled_if_ready(rule)
