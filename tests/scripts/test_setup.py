"""The set-up scripts, on a pretend machine whose apt, compilers, toolkits and CMake are small shell scripts."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TOOLS = "bash env awk sed sort grep head realpath dirname mktemp rm mkdir touch flock nproc cat cp".split()

pytestmark = pytest.mark.release_only


class Machine:
    def __init__(self, folder):
        self.folder = folder
        for part in ("scripts", "third_party"):
            shutil.copytree(ROOT / part, folder / "clone" / part)
        with open(folder / "clone/scripts/lib/cuda.sh", "a") as library:
            library.write(f"toolkit_parents=({folder}/opt)\ndriver_file={folder}/driver\n")
        for program in ("g++", "ninja"):
            self.program(f"bin/{program}", "echo building")
        for tool in TOOLS:
            (folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.program("bin/sudo", 'exec "$@"')
        self.program("bin/dpkg-query", '[[ $3 == g++-* || $3 == nvidia* || -e missing-$3 ]] || echo " installed"')
        self.program("bin/apt-cache", 'echo "  Candidate: $(cat offered-$2 || echo "(none)")"')
        self.program("bin/apt-get", 'echo "apt-get $*" >>log; [[ ${!#} != g++-* ]] || cp bin/g++ bin/${!#}')
        self.program("bin/cmake", 'echo "cmake $*" >>log; touch clone/build/build.ninja')
        self.program("clone/build/reelay", 'printf "<%s>" "$@"; cat')

    def program(self, name, body):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/bash\n{body}\n")
        path.chmod(0o755)

    def toolkit(self, version, needs="g++"):
        self.program(f"opt/cuda-{version}/bin/nvcc", f"""
            [[ $1 == --version ]] && echo "Cuda compilation tools, release {version}, V{version}.1" && exit
            [[ $3 == {needs} ]] || {{ echo "error: gcc versions later than 13 are not supported!"; exit 1; }}""")

    def driver(self, cuda, card="8.6"):
        self.program("bin/nvidia-smi", f"""
            [[ $1 == --query-gpu=compute_cap ]] && echo {card} && exit
            echo "| NVIDIA-SMI 535.216.01   Driver Version: 535.216.01   CUDA Version: {cuda}     |" """)

    def run(self, *arguments, **variables):
        """What scripts/run printed, with what it asked of apt and CMake as `log`."""
        (self.folder / "log").write_text("")
        result = subprocess.run(["clone/scripts/run", *arguments], cwd=self.folder, text=True, input="frames",
                                env={"PATH": f"{self.folder}/bin", **variables}, capture_output=True)
        assert result.returncode == 0, result.stderr
        result.log = (self.folder / "log").read_text()
        return result


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_run_says_what_it_installs_and_leaves_the_streams_to_the_program(machine):
    (machine.folder / "missing-libhwy-dev").touch()
    result = machine.run("convert", "a b", "-")
    assert result.stdout == "<convert><a b><->frames"
    assert "Installing with apt: libhwy-dev\n" in result.stderr
    assert "--no-install-recommends libhwy-dev\n" in result.log


def test_no_arguments_run_the_demo(machine):
    assert machine.run(DISPLAY=":0").stdout.startswith("<play>")
    assert machine.run().stdout.startswith("<convert><demo>")


def test_a_toolkit_installed_later_is_noticed_off_the_path(machine):
    assert "-DREELAY_CUDA=OFF" in machine.run().log
    assert machine.run().log == ""
    for version in ("11.8", "12.9", "12.10"):
        machine.toolkit(version)
    log = machine.run().log
    assert "--fresh" in log and f"-DCMAKE_CUDA_COMPILER={machine.folder}/opt/cuda-12.10/bin/nvcc" in log
    assert machine.run().log == ""


def test_a_host_compiler_that_the_toolkit_accepts_is_installed(machine):
    machine.toolkit("12.0", needs="g++-12")
    (machine.folder / "offered-g++-12").write_text("12.3.0")
    assert f"-DCMAKE_CUDA_HOST_COMPILER={machine.folder}/bin/g++-12" in machine.run().log
    assert machine.run().log == ""


@pytest.mark.parametrize("version, needs, cause", [("11.8", "g++", "older than 12"),
                                                   ("12.0", "g++-9", "works with no compiler")])
def test_an_unusable_toolkit_leaves_the_cpu(machine, version, needs, cause):
    machine.toolkit(version, needs)
    result = machine.run()
    assert cause in result.stderr and "-DREELAY_CUDA=OFF" in result.log


@pytest.mark.parametrize("offered, advice", [("12.0.140~12.0.1-4", "apt-get install nvidia-cuda-toolkit"),
                                             ("11.8.89~11.8.0-5", "developer.nvidia.com"),
                                             ("(none)", "developer.nvidia.com")])
def test_a_driver_without_a_toolkit_gets_advice(machine, offered, advice):
    (machine.folder / "driver").touch()
    (machine.folder / "offered-nvidia-cuda-toolkit").write_text(offered)
    result = machine.run()
    assert advice in result.stderr
    assert "-DREELAY_CUDA=OFF" in result.log and "apt-get" not in result.log


@pytest.mark.parametrize("driver, card, chosen", [("13.0", "8.6", "13.0"), ("13.1", "12.0", "13.0"),
                                                  ("12.2", "8.6", "12.9"), ("12.8", "12.0", "12.8")])
def test_the_newest_toolkit_that_the_driver_runs_on_this_card_is_chosen(machine, driver, card, chosen):
    for version in ("12.8", "12.9", "13.0"):
        machine.toolkit(version)
    machine.driver(driver, card)
    assert f"/cuda-{chosen}/bin/nvcc" in machine.run().log


def test_a_toolkit_too_new_for_the_driver_gets_advice_until_the_driver_is_updated(machine):
    machine.toolkit("13.0")
    machine.driver("12.4")
    (machine.folder / "offered-nvidia-cuda-toolkit").write_text("13.0.1-1")
    result = machine.run()
    assert "Get CUDA Toolkit 12.4 from" in result.stderr and "-DREELAY_CUDA=OFF" in result.log
    forced = machine.run(CUDACXX=f"{machine.folder}/opt/cuda-13.0/bin/nvcc")
    assert "cannot run CUDA 13.0" in forced.stderr and "-DREELAY_CUDA=ON" in forced.log
    assert "-DREELAY_CUDA=OFF" in machine.run().log
    machine.driver("13.0")
    assert "-DREELAY_CUDA=ON" in machine.run().log


@pytest.mark.parametrize("release, said", [("470.256.02", "install driver 525 or later"),
                                           ("550.163.01", "Building with CUDA 12.4"),
                                           ("580.65.06", "Building with CUDA 13.0")])
def test_without_nvidia_smi_the_kernel_module_tells_the_driver(machine, release, said):
    for version in ("12.4", "13.0"):
        machine.toolkit(version)
    (machine.folder / "driver").write_text(f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {release}  Tue Apr  8\n"
                                           "GCC version:  gcc version 12.2.0 (Debian 12.2.0-14)\n")
    assert said in machine.run().stderr


@pytest.mark.parametrize("path, header, allowed", [
    ("pipeline/media/read/a.cpp", "<libavutil/frame.h>", True),
    ("pipeline/a.cpp", "<libavutil/frame.h>", False),
    ("ui/a.cpp", '"pipeline/frame.hpp"', True),
    ("filters/a.cpp", '"pipeline/frame.hpp"', False),
    ("app/a.cpp", "<imgui.h>", False),
    ("extra/a.cpp", "<vector>", False),
    ("pipeline/extra/a.cpp", "<vector>", False),
    ("pipeline/media/a.cpp", "<vector>", False),
    ("filters/core/a.cpp", "<vector>", False),
    ("filters/core/extra/a.cpp", "<vector>", False),
    ("filters/new/a.cpp", '"filters/blur/blur.hpp"', True),
    ("filters/core/chain/a.cpp", '"filters/core/picture/a.hpp"', True),
    ("filters/core/chain/a.cpp", '"filters/blur/blur.hpp"', False),
    ("filters/core/passes/a.cpp", '"filters/core/chain/a.hpp"', False),
    ("pipeline/plan/a.cpp", '"pipeline/frame.hpp"', False),
    ("pipeline/a.cpp", '"pipeline/cpu/a.hpp"', False),
    ("pipeline/cuda/a.cpp", '"pipeline/cpu/a.hpp"', False),
    ("pipeline/bench/a.cpp", '"pipeline/media/job/a.hpp"', False),
    ("pipeline/media/camera/a.cpp", '"pipeline/media/write/a.hpp"', True),
    ("pipeline/media/write/a.cpp", '"pipeline/media/camera/a.hpp"', False),
    ("pipeline/media/write/a.cpp", '"pipeline/media/read/a.hpp"', False),
    ("pipeline/media/read/a.cpp", '"../write/a.hpp"', False),
    ("batch/a.cpp", '"ui/model/a.hpp"', False),
    ("ui/model/a.cpp", '"ui/player/a.hpp"', False),
    ("ui/a.cpp", '"ui/panels/panels.hpp"', False),
    ("ui/desktop.cpp", '"ui/panels/panels.hpp"', True),
])
def test_the_layer_check(tmp_path, path, header, allowed):
    os.makedirs((tmp_path / path).parent)
    (tmp_path / path).write_text(f"#include {header}\n")
    result = subprocess.run([ROOT / "scripts/check-layers", path], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, path in result.stderr) == ((0, False) if allowed else (1, True))
