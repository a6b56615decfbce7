"""scripts/tidy skips only what has passed as it is now. Its clang-tidy is a stand-in that objects to one word."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

TIDY = Path(__file__).parents[2] / "scripts/tidy"
STAND_IN = """#!/bin/bash
[[ $1 == --version ]] && exec cat ../version
echo "${!#}" >>../log
[[ -e ../meanwhile ]] && source ../meanwhile
! grep wrong a.hpp
"""

pytestmark = pytest.mark.release_only


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "a clone"
        (self.root / "build").mkdir(parents=True)
        (folder / "clang++-19").symlink_to(shutil.which("g++"))
        self.write("../clang-tidy-19", STAND_IN).chmod(0o755)
        for name in ("../version", ".clang-tidy", "a.hpp"):
            self.write(name, "// first")
        self.configure()

    def write(self, name, text):
        (self.root / name).write_text(text + "\n")
        return self.root / name

    def configure(self, *flags):
        source = str(self.write("build/unity.cxx", f'#include "{self.root}/a.hpp"'))
        command = shlex.join(["c++", f"-I{self.root}", *flags, "-o", "unity.o", "-c", source])
        self.write("build/compile_commands.json",
                   json.dumps([{"directory": str(self.root / "build"), "command": command, "file": source}]))

    def tidy(self):
        """The exit status, and whether clang-tidy ran."""
        log = self.write("../log", "")
        variables = {"PATH": f"{self.folder}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(self.folder / "cache")}
        result = subprocess.run([TIDY, "build", "1"], cwd=self.root, env=variables, capture_output=True, text=True)
        assert result.stderr == ""
        return result.returncode, "unity.cxx" in log.read_text()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_pass_holds_in_another_folder_until_an_input_changes(project):
    assert project.tidy() == (0, True)
    project.root = project.root.rename(project.folder / "another")
    project.configure()
    assert project.tidy() == (0, False)
    for name in ("a.hpp", ".clang-tidy", "../version"):
        project.write(name, "// second")
        assert project.tidy() == (0, True)
    project.configure("-DMORE")
    assert [project.tidy(), project.tidy()] == [(0, True), (0, False)]


@pytest.mark.parametrize("trouble", ["echo // wrong >a.hpp", "kill -KILL $$", "echo a warning; exit 0"])
def test_a_finding_or_a_crash_is_never_kept_as_a_pass(project, trouble):
    project.write("../meanwhile", trouble)
    assert [project.tidy(), project.tidy(), project.tidy()] == [(1, True)] * 3


def test_a_file_that_is_mended_during_the_check_has_not_passed_as_it_was(project):
    project.write("a.hpp", "// wrong")
    meanwhile = project.write("../meanwhile", "echo >a.hpp")
    assert project.tidy() == (0, True)
    meanwhile.unlink()
    project.write("a.hpp", "// wrong")
    assert project.tidy() == (1, True)
