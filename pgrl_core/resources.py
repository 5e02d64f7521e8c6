"""Where the shipped files are."""

from pathlib import Path


def asset_path(name: str) -> Path:
    """A wheel keeps the assets inside this package, a checkout beside it."""
    package = Path(__file__).parent
    installed = package / "assets"
    return (installed if installed.is_dir() else package.parent / "assets") / name
