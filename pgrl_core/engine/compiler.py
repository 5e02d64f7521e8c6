"""Compiling a rule with numba, once for each version of the source. Run as a module, it does so for another process."""

import pickle
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from pgrl_core import rule_cache
from pgrl_core.engine.build import Drive, Rule, build
from pgrl_core.exact.interruption import checkpoint

# Without reference counting the loop is ten times faster. `_nrt` is private to numba, so a test watches it.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_numbas_settings = threading.Lock()
_compiling = defaultdict[Rule, threading.Lock](threading.Lock)
_ready: dict[Rule, Drive] = {}


def compiled(rule: Rule) -> Drive:
    """Takes seconds the first time on a machine, and a fraction of one the first time in a process."""
    if rule not in _ready:
        with _compiling[rule]:
            if rule not in _ready:
                _ready[rule] = _compile_or_load(rule)
    return _ready[rule]


def compiled_if_ready(rule: Rule) -> Drive | None:
    return _ready.get(rule)


def is_cached(rule: Rule) -> bool:
    return rule_cache.is_sound(cache_folder(rule))


def cache_folder(rule: Rule) -> Path:
    return rule_cache.folder_for(rule.name)


def _compile_or_load(rule: Rule) -> Drive:
    folder = cache_folder(rule)
    if rule_cache.is_sound(folder):
        rule_cache.note_use(folder)
        return _compile(rule, folder)
    if sys.stderr and sys.stderr.isatty():
        print(f"pgrl: compiling {rule.name}, which is needed only once", file=sys.stderr)
    with rule_cache.filling(folder) as draft:
        if threading.current_thread() is not threading.main_thread():
            with suppress(OSError):  # it is then compiled here
                _compile_elsewhere(rule, draft)
        return _compile(rule, draft)


def _compile_elsewhere(rule: Rule, folder: Path) -> None:
    """Compiling holds the interpreter's lock for seconds, which would stall a window. Loading the result does not."""
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[2],  # not the user's folder, whose files could shadow modules
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            assert process.stdin
            with process.stdin:
                pickle.dump((rule, folder), process.stdin)
            while process.poll() is None:
                checkpoint()
                time.sleep(0.02)
        finally:
            process.kill()


def _compile(rule: Rule, folder: Path) -> Drive:
    import numba

    from pgrl_core.engine.machine import example_arguments

    driver = build(rule, numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS))
    dispatcher, config = numba.njit(driver, nogil=True, **_OPTIONS), numba.config
    with _numbas_settings:
        users_choice = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        # Left to itself, numba would pass from an unwritable folder to one that all versions of the parts share.
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
        with suppress(RuntimeError):  # the folder cannot be written
            dispatcher.enable_caching()
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = users_choice
    try:
        dispatcher.compile(tuple(numba.typeof(argument) for argument in (rule.example or example_arguments)()))
    except OSError:  # the disk is full, which numba finds only after compiling
        if not dispatcher.signatures:
            raise
    dispatcher.disable_compile()
    return dispatcher


if __name__ == "__main__":
    _compile(*pickle.load(sys.stdin.buffer))
