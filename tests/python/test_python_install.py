"""What a user is told when system packages are missing. scripts/check-wheel tries pip itself."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")

ROOT = Path(__file__).parents[2]


def test_an_import_names_the_package_of_a_missing_library(tmp_path):
    package = shutil.copytree(Path(reelay.__file__).parent, tmp_path / "reelay")
    for file in (*package.glob("_core.*.so"), package / "libraries.txt"):
        file.write_bytes(file.read_bytes().replace(b"libass.so", b"libzzz.so"))
    result = subprocess.run([sys.executable, "-c", "import reelay"], cwd=tmp_path, capture_output=True, text=True)
    assert re.search(r"ImportError: .* missing: libzzz\.so\.\d+\nRun: sudo apt-get install libass\d+\n", result.stderr)


def test_a_build_names_all_missing_packages_and_they_are_those_of_the_scripts(tmp_path):
    """CMake is made to look in an empty folder."""
    root = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}/none",
            *(f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "PROGRAM"))]
    result = subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, "-DSKBUILD=2", *root], capture_output=True, text=True)
    named = set(re.search("sudo apt-get install (.*)", result.stderr)[1].split())
    assert result.returncode != 0
    assert {"libavcodec-dev", "protobuf-compiler", "python3-dev"} <= named
    assert named <= set(re.split(r"[\s()]+", (ROOT / "third_party/packages.sh").read_text()))


def test_the_models_are_fetched_by_the_packages_command(models, tmp_path, monkeypatch):
    monkeypatch.setenv("REELAY_MODELS_MIRROR", models.as_uri())
    monkeypatch.setenv("REELAY_MODELS", str(tmp_path / "own"))
    result = subprocess.run([sys.executable, "-m", "reelay", "models", "get"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"The models are in {tmp_path / 'own'}\n", "")
    assert len(list((tmp_path / "own").iterdir())) == 2
