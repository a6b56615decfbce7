"""Puts the package of the build under test on the path. Without one, these tests are skipped."""

import os
import sys
from pathlib import Path

import pytest

PACKAGE = Path(os.environ.get("REELAY", Path(__file__).parents[2] / "build/reelay")).resolve().parent / "python"
sys.path.insert(0, str(PACKAGE))


@pytest.fixture(autouse=True)
def for_other_processes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE), prepend=os.pathsep)


@pytest.fixture(scope="session")
def gpu():
    """Skips the test without one, unless REELAY_REQUIRE_GPU is set."""
    import reelay
    if reelay.Video("demo", device="auto").device == "cpu" and "REELAY_REQUIRE_GPU" not in os.environ:
        pytest.skip("no GPU")
    return "cuda"


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return request.getfixturevalue("gpu") if request.param == "cuda" else "cpu"


@pytest.fixture(scope="session")
def portrait(ffmpeg, tmp_path_factory):
    """A short clip of a person, who drifts to one side."""
    path = tmp_path_factory.mktemp("portrait") / "portrait.mp4"
    ffmpeg("-loop", "1", "-i", Path(__file__).parents[1] / "support/astronaut.ppm",
           "-vf", "scale=288:288,crop=256:256:2*n:0,format=yuv420p", "-frames:v", "12", "-g", "4", path)
    return path
