"""Help, listings, and what wrong usage is told."""

import re
import shlex

import pytest

COMMANDS = ["convert", "batch", "explain", "filters", "devices", "models"]


def test_version(reelay):
    assert re.fullmatch(r"reelay \d+\.\d+\.\d+ \((no CUDA|CUDA [\d.]+), FFmpeg .+\)\n", reelay("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_examples_with_real_options(reelay, command):
    assert f"\n  {command} " in reelay("--help").stdout
    options, examples = reelay("help", command).stdout.split("Examples:")
    assert f"reelay {command}" in examples
    for example in examples.replace("\\\n", "").strip().splitlines():
        for word in shlex.split(example.split(" | ")[0]):
            assert not word.startswith("--") or word in options


def test_filters_lists_parameters_and_presets(reelay):
    listing = reelay.json("filters")
    blur = next(entry for entry in listing["filters"] if entry["name"] == "blur")
    assert {"name": "sigma", "kind": "number", "min": 0, "max": 200}.items() <= blur["parameters"][0].items()
    assert {entry["name"]: entry["chain"] for entry in listing["presets"]}["gray"] == "color=format=gray"
    text = reelay("filters").stdout
    assert all(f"-f {entry['example']}" in text for entry in listing["filters"])


def test_every_example_that_needs_no_file_is_explained(reelay):
    need_files = {"lut", "overlay", "subtitles", "background", "faces", "follow"}
    for entry in (entry for entry in reelay.json("filters")["filters"] if entry["name"] not in need_files):
        assert "stage 1" in reelay("explain", "demo", "-f", "flip," + entry["example"]).stdout
        assert reelay("explain", "demo", "-f", entry["example"], "--dot").stdout.startswith("digraph")


def test_devices_says_why_there_is_no_gpu(reelay, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    devices = reelay.json("devices")
    assert devices["gpus"] == [] and "thread" in devices["cpu"]
    assert f"none: {devices['why_no_gpu']}" in reelay("devices").stdout


@pytest.mark.parametrize("arguments, cause", [
    ("covert demo", "did you mean 'convert'?"),
    ("--verison", "did you mean '--version'?"),
    ("--backend cpu convert", "options go after the command"),
    ("convert demo", "--output: it is required"),
    ("convert demo -o", "-o needs a value"),
    ("convert demo more -o a.mp4", "unexpected argument 'more'"),
    ("convert demo -o a.mp4 --overwite", "did you mean '--overwrite'?"),
    ("convert demo -o a.mp4 -f blurr=2", "did you mean 'blur'?"),
    ("convert demo -o a.mp4 -f resize=20000x2", "16384"),
    ("convert demo -o a.mp4 --preset prxy", "did you mean 'proxy'?"),
    ("convert demo -o a.mp4 --backend cdua", "did you mean 'cuda'?"),
    ("convert demo -o a.mp4 --lanes 0", "from 1 to 16"),
    ("convert demo -o a.mp4 --start 1:75", "not a time"),
    ("convert demo -o a.mp4 --bitrate 5", "write 5M or 800k"),
    ("convert demo -o a.mp4 --encoder-option tune", "KEY=VALUE"),
    ("convert demo -o a.mp4 --codec libx246", "libx264"),
    ("convert demo -o nowhere/a.mp4", "folder does not exist"),
])
def test_wrong_usage_gets_one_line_and_leaves_nothing(reelay, arguments, cause):
    assert cause in reelay.refusal(*arguments.split())


def test_a_failure_is_json_too(reelay):
    failure = reelay.json("convert", "missing.mp4", "-o", "a.mp4", status=3)
    assert failure["status"] == 3 and "missing.mp4" in failure["error"]


def test_results_that_cannot_be_written_are_a_failure(reelay):
    with open("/dev/full", "w") as full:
        assert "No space left" in reelay("filters", stdout=full, status=1).stderr
