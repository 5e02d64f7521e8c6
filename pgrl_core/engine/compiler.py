"""Compiling a rule with numba, once for each version of the source."""

import hashlib
import os
import shutil
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from pgrl_core.engine.build import Drive, Rule, build

# Without reference counting the loop is ten times faster. `_nrt` is private to numba, so a test watches it.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_compiling = threading.Lock()
_ready: dict[Rule, Drive] = {}


def compiled(rule: Rule) -> Drive:
    """Takes seconds the first time on a machine, and a fraction of one the first time in a process."""
    if rule not in _ready:
        with _compiling:
            if rule not in _ready:
                if not is_cached(rule) and sys.stderr and sys.stderr.isatty():
                    print(f"pgrl: compiling {rule.name}, which is needed only once", file=sys.stderr)
                _ready[rule] = _compile_or_load(rule)
    return _ready[rule]


def compiled_if_ready(rule: Rule) -> Drive | None:
    return _ready.get(rule)


def is_cached(rule: Rule) -> bool:
    return any(cache_folder(rule).rglob("*.nbc"))


def cache_folder(rule: Rule) -> Path:
    root = os.environ.get("PGRL_CACHE_DIR") or platformdirs.user_cache_dir("pgrl", appauthor=False)
    return Path(root) / f"{rule.name}-{_source_key()}"


@cache
def _source_key() -> str:
    """numba notices changes to the driver's own file only, so the folder's name covers every file with parts in it."""
    from importlib.metadata import version

    package = Path(__file__).parent.parent
    digest = hashlib.sha256(os.fsencode(package) + version("numba").encode())
    for folder in ("engine", "learners", "checker/parts", "problems"):
        for source in sorted((package / folder).glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _compile_or_load(rule: Rule) -> Drive:
    folder = cache_folder(rule)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return _compile(rule, folder if os.access(folder, os.W_OK) else None)
    except Exception:  # a damaged cache can raise anything; a fault in the rule is raised again below
        shutil.rmtree(folder, ignore_errors=True)
        return _compile(rule, None)


def _compile(rule: Rule, folder: Path | None) -> Drive:
    import numba

    from pgrl_core.engine.machine import example_arguments

    driver = build(rule, numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS))
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)  # read when a function is decorated
    try:
        dispatcher = numba.njit(driver, nogil=True, cache=folder is not None, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = users_folder
    dispatcher.compile(tuple(numba.typeof(argument) for argument in (rule.example or example_arguments)()))
    dispatcher.disable_compile()
    return dispatcher
