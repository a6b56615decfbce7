"""Fixtures for the tests of `reelay batch`."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def add(reelay, make_clip):
    """Puts copies of a clip, or other bytes, at these paths, dated long ago."""
    def place(*names, source=None, content=None):
        for name in map(Path, names):
            name.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                shutil.copy(source or make_clip(), name)
            else:
                name.write_bytes(content)
            os.utime(name, (1e9, 1e9))
    return place


@pytest.fixture(scope="session")
def tree():
    """Every file under an output folder but the batch's own state, by relative name."""
    def files(folder):
        found = {str(path.relative_to(folder)): path for path in Path(folder).rglob("*") if path.is_file()}
        return {name: path for name, path in sorted(found.items()) if not name.startswith(".reelay/")}
    return files


@pytest.fixture
def slow_options():
    """Options under which a small clip takes long enough to be caught in the act."""
    return ["-f", "resize=1280x720,blur=6,resize=64x48", "--backend", "cpu", "--threads", "1"]
