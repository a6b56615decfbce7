"""Imports the compiled module, or says which system packages it lacks."""

import ctypes
from pathlib import Path

__all__ = ["core"]


def _is_missing(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return True
    return False


def _advice() -> str | None:
    listing = Path(__file__).with_name("libraries.txt")
    rows = [line.split() for line in listing.read_text().splitlines()] if listing.exists() else []
    missing = [row for row in rows if _is_missing(row[0])]
    if not missing:
        return None
    packages = sorted({package for row in missing for package in row[1:]})
    install = f"Run: sudo apt-get install {' '.join(packages)}\n" if packages else ""
    return (f"Reelay needs system libraries that are missing: {', '.join(row[0] for row in missing)}\n{install}"
            "A wheel fits the release of the system that it was built on. On another, install Reelay from its source.")


try:
    from . import _core as core
except ImportError as error:
    if advice := _advice():
        raise ImportError(advice) from error
    raise
