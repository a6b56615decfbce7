"""The installed tree, the package and the examples, from the build that holds the program under test."""

import os
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.release_only

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("REELAY", ROOT / "build/reelay")).resolve().parent


def run(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed tree that has since been moved."""
    if not (BUILD / "cmake_install.cmake").exists():
        pytest.skip("the program is not in a build folder")
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


def test_the_program_finds_its_presets_through_a_link(prefix, reelay, make_clip, ffprobe):
    Path("link").symlink_to(prefix / "bin/reelay")
    run("./link", "convert", make_clip(size="2560x64", frames=2), "-o", "proxy.mp4", "--preset", "proxy")
    assert ffprobe("proxy.mp4")["streams"][0]["width"] == 1280


def test_nothing_points_back_to_the_checkout_or_needs_a_driver(prefix):
    (library,) = prefix.rglob("libreelay.so")
    for binary in (prefix / "bin/reelay", library):
        assert not re.search(f"libcuda|libnv|{re.escape(str(BUILD))}[]:/]", run("readelf", "--dynamic", binary))
    assert not re.search("GL|glfw|SDL", run("readelf", "--dynamic", library).replace("GLOBAL", ""))
    checkout = re.compile(rf'(?<![\w}}]){re.escape(str(ROOT))}')
    assert not [file for file in prefix.rglob("*.cmake") if checkout.search(file.read_text())]
    assert all(file.resolve().is_relative_to(prefix) for file in prefix.rglob("*"))


def test_the_library_shows_only_what_its_header_declares(prefix):
    (library,) = prefix.rglob("libreelay.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", library).splitlines()
    assert len(symbols) > 10
    public = (r"reelay::v1::((Filter|ImageFilter|Video)::[~\w=]+|convert_file)(\[abi:cxx11\])?\("
              r"|typeinfo (name )?for reelay::Error$")
    assert [symbol for symbol in symbols if not re.match(public, symbol)] == []


def test_another_project_finds_and_links_the_library(prefix, tmp_path):
    run("cmake", "-S", ROOT / "examples", "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_CXX_STANDARD=17", "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON")
    run("cmake", "--build", tmp_path, "--target", "example_picture")
    assert run(tmp_path / "example_picture").startswith("[1280 x 720] of [200, 120, 40, 0]")


def test_a_project_without_opencv_links_the_rest_and_finds_the_presets(prefix, tmp_path):
    (tmp_path / "main.cpp").write_text('#include <reelay/video.hpp>\n'
                                       'int main() { return reelay::Video("demo", "web-720p").shape().height - 720; }')
    (tmp_path / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
        project(own CXX)
        find_package(reelay 0.1 REQUIRED COMPONENTS images)
        add_executable(own main.cpp)
        target_link_libraries(own PRIVATE reelay::images)""")
    run("cmake", "-S", tmp_path, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DOPENCV_INCLUDE_DIR=OFF")
    run("cmake", "--build", tmp_path)
    run(tmp_path / "own")


def test_the_man_page_is_sound_and_has_every_option(prefix, reelay):
    page = prefix / "share/man/man1/reelay.1"
    assert run("groff", "-man", "-ww", "-z", page) == ""
    text = run("groff", "-man", "-Tascii", "-P-cbou", page)
    for command in ("convert", "batch", "bench"):
        assert set(re.findall(r"--[a-z-]+", reelay(command, "--help").stdout)) <= set(re.findall(r"--[a-z-]+", text))
    assert "resize=1280x720:fit=inside" in text


def test_the_desktop_entry_is_valid_and_has_its_icon(prefix, reelay):
    entry = prefix / "share/applications/reelay.desktop"
    if "Not in this build" in reelay("--help").stdout:
        assert not entry.exists()
    else:
        assert run("desktop-file-validate", entry) == ""
        assert (prefix / "share/icons/hicolor/scalable/apps/reelay.svg").is_file()


COMPLETIONS = [
    ("con", "convert"),
    ("convert --over", "--overwrite"),
    ("batch --outp", "--output"),
    ("models g", "get"),
    ("convert --backend cp", "cpu"),
    ("convert --preset prox", "proxy"),
    ("convert -f blur,shar", "blur,sharpen"),
]


@pytest.mark.parametrize("typed, offered", [*COMPLETIONS, ("convert -f blur = 2,shar", "2,sharpen")])
def test_bash_completes(prefix, typed, offered):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _reelay_in_bash "$1"; echo "${COMPREPLY[@]}"'
    file = prefix / "share/bash-completion/completions/reelay"
    assert run("bash", "-c", script, file, prefix / "bin/reelay", *typed.split()) == f"{offered}\n"


@pytest.mark.parametrize("typed, offered", COMPLETIONS)
def test_zsh_completes(prefix, typed, offered):
    script = """fpath=($0); autoload _reelay; compadd() { shift; print -rl -- ${(M)@:#$PREFIX*} }
                words=("$@"); CURRENT=$#; PREFIX=$words[-1]; _reelay"""
    folder = prefix / "share/zsh/site-functions"
    assert run("zsh", "-fc", script, folder, prefix / "bin/reelay", *typed.split()) == f"{offered}\n"


def example(name, *arguments):
    program = BUILD / f"example_{name}"
    if name == "device" and not program.exists():
        pytest.skip("this build has no CUDA")
    return run(program, *arguments)


def test_the_video_example():
    sizes = ["320 x 180"] * 3 + ["160 x 90"] * 3
    assert example("video").splitlines() == [f"[{size}] of {10 * i}" for i, size in enumerate(sizes)]


def test_the_file_example(make_clip, ffprobe, tmp_path):
    assert "wrote 10 frames" in example("file", make_clip(sound=True), tmp_path / "out.mp4", "resize=32x")
    assert [stream.get("width") for stream in ffprobe(tmp_path / "out.mp4")["streams"]] == [32, None]


def test_the_frames_example(make_clip):
    assert example("frames", make_clip()) == f"16 of 10 frames, {16 * 3 * 224 * 224} floats\n"


def test_the_device_example():
    output = example("device")
    if output.startswith("skipped"):
        pytest.skip("no GPU")
    assert output == "[1280 x 720] of [77, 77, 77, 0]\n"
