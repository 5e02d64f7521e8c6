"""The folders that hold compiled rules. Each appears whole, with a checksum, and is never changed after that."""

import hashlib
import os
import re
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import platformdirs

# numba notices changes to the driver's own file only. These hold the parts, their constants, and the choice of them.
_SOURCES = (
    *(f"{folder}/*.py" for folder in ("engine", "learners", "checker/parts", "problems")),
    *("checker/rules.py", "timeline/machines.py", "settings/__init__.py"),
)
_CHECKSUM = "checksum"
_OWN_FOLDER = re.compile(r"[\w-]+-[0-9a-f]{16}(\.[0-9a-f]{8})?")
_OWN_FILE = re.compile(rf"{_CHECKSUM}|.+\.nb[ic](\.tmp\.\w+)?")
_KEPT_UNUSED = 14 * 24 * 3600  # seconds


def folder_for(name: str) -> Path:
    root = os.environ.get("PGRL_CACHE_DIR") or platformdirs.user_cache_dir("pgrl", appauthor=False)
    return Path(root).expanduser().absolute() / f"{name}-{_key()}"


def is_sound(folder: Path) -> bool:
    """numba would run damaged machine code without noticing."""
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def note_use(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Gives a private folder to compile into, which then takes this one's place unless another process was faster."""
    draft = folder.with_name(f"{folder.name}.{uuid.uuid4().hex[:8]}")
    _clear_unused(folder.parent)
    try:
        draft.mkdir(parents=True)
    except OSError:  # a read-only cache; another process still needs somewhere to leave its work
        with suppress(OSError):
            draft = Path(mkdtemp(prefix="pgrl-"))
    try:
        yield draft
        with suppress(OSError):  # the rule is compiled all the same
            if any(draft.rglob("*.nbc")) and not is_sound(folder):
                (draft / _CHECKSUM).write_bytes(_checksum(draft))
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.rglob("*.nb[ic]"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest().encode()


def _clear_unused(root: Path) -> None:
    """Those of other versions, and of compilations that were killed. The root may hold the user's own things."""
    with suppress(OSError):
        for folder in root.iterdir():
            if (
                _OWN_FOLDER.fullmatch(folder.name)
                and not folder.name.endswith(_key())
                and folder.stat().st_mtime < time.time() - _KEPT_UNUSED
                and all(each.is_dir() or _OWN_FILE.fullmatch(each.name) for each in folder.rglob("*"))
            ):
                shutil.rmtree(folder, ignore_errors=True)


@cache
def _key() -> str:
    """It covers all that makes numba compile again, since the computers of a classroom may share one home folder."""
    from importlib.metadata import version

    from llvmlite import binding  # type: ignore[import-untyped]

    package = Path(__file__).parent
    processor = binding.get_process_triple(), binding.get_host_cpu_name()
    with suppress(RuntimeError):  # LLVM cannot tell them everywhere
        processor += (binding.get_host_cpu_features().flatten(),)  # type: ignore[assignment]
    versions = sys.implementation.cache_tag, *map(version, ("numba", "llvmlite", "numpy"))
    digest = hashlib.sha256(ascii((str(package), versions, processor)).encode())
    for pattern in _SOURCES:
        for source in sorted(package.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
