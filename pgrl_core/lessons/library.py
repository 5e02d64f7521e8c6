"""Where lessons are, and telling one from another TOML file. This imports nothing heavy."""

import tomllib
from functools import cache
from pathlib import Path

from pgrl_core.files.toml_file import kind_of
from pgrl_core.resources import asset_path
from pgrl_core.settings.parameter import normal_name


@cache
def built_in_lessons() -> dict[str, Path]:
    """In the order of the course, which the files' numbers give."""
    return {path.stem.partition("-")[2]: path for path in sorted(asset_path("lessons").glob("*.toml"))}


def lesson_path(source: str | Path) -> Path:
    return built_in_lessons().get(normal_name(source), Path(source)) if isinstance(source, str) else source


def heading_of(name: str) -> tuple[str, str]:
    """A built-in lesson's title and summary."""
    table = tomllib.loads(built_in_lessons()[name].read_text(encoding="utf-8").partition("[[")[0])
    return table["title"], table["summary"]


def is_lesson(source: str | Path) -> bool:
    return kind_of(lesson_path(source)) == "lesson"
