"""Failures, kills and overlapping runs: nothing is lost, and nothing is done twice."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

BATCH = ["batch", "in", "-o", "out"]


def states(reelay, *options, status=0):
    return {Path(row["input"]).stem: row["state"] for row in reelay.json(*BATCH, *options, status=status)["files"]}


def is_writing():
    return any(name.endswith(".reelay-part") for _, _, names in os.walk("out") for name in names)


def worker_of(batch):
    """The first child of a running batch."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(path.read_text().rpartition(")")[2].split()[1]) == batch.pid:
                return int(path.parent.name)
        except OSError:
            continue


def test_a_file_is_redone_when_its_input_settings_or_output_change(reelay, add, make_clip):
    add("in/a.mp4", "in/b.mp4", "in/c.mp4")
    reelay(*BATCH)
    add("in/a.mp4", source=make_clip(frames=5))
    os.remove("out/b.mp4")
    assert states(reelay, "--jobs", "1", "--mode", "stream") == {"a": "converted", "b": "converted", "c": "unchanged"}
    assert set(states(reelay, "--crf", "30").values()) == {"converted"}


def test_a_copied_project_is_still_finished(reelay, add, monkeypatch):
    add("in/a.mp4")
    reelay(*BATCH)
    shutil.copytree("in", "copy/in")
    shutil.copytree("out", "copy/out", copy_function=shutil.copy)
    monkeypatch.chdir("copy")
    assert states(reelay) == {"a": "unchanged"}
    (path,) = Path("out/.reelay/records").rglob("*.json")
    record = json.loads(path.read_text())
    assert (record["version"], record["input"]["name"], record["frames"]) == (1, "../in/a.mp4", 10)
    assert record["outputs"][0]["modified_ns"] == os.stat("out/a.mp4").st_mtime_ns
    path.write_text('{"version": 2}')
    assert "later version" in reelay(*BATCH, "--overwrite", status=2).stdout


@pytest.mark.parametrize("options, settings", [
    ("--crf 20.50", "filters= crf=20.5"),
    ("-f blur=1.5,lut=a.cube --start 0:00.04 --duration 0.2 --input-color full:bt601 --decoder software "
     "--codec libx264 --bitrate 0.5M --speed veryfast --encoder-option g=5 --encoder-option bf=0 --audio-codec none "
     "--container mp4 --ladder 48p,24 --mode stream --fuse off --lanes 2 --threads 1 --overwrite",
     "filters=blur=1.5,lut=a.cube filter-file=904bd7fbc5542a5e8d53b5095a5ec61f start=0.04 duration=0.2 "
     "input-matrix=bt601 input-range=full codec=libx264 bitrate=500000 speed=veryfast encoder-option=g=5 "
     "encoder-option=bf=0 audio-codec=none ladder=48 ladder=24"),
], ids=["one option", "every option"])
def test_a_released_record_still_counts_as_done(reelay, add, options, settings):
    """The record's name and its settings are as version 0.1.0 wrote them."""
    names = ["a-48p.mp4", "a-24p.mp4"] if "--ladder" in options else ["a.mp4"]
    add("in/a.mp4", *(f"out/{name}" for name in names), content=b"video")
    add("a.cube", content=b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    stamp = {"modified_ns": 10**18, "size": 5}
    record = {"cause": "", "earlier": [], "frames": 5, "input": {"name": "../in/a.mp4", **stamp},
              "outputs": [{"name": name, "xxh128": "0" * 32, **stamp} for name in names],
              "settings": settings, "status": 0, "version": 1}
    add("out/.reelay/records/73/7336b8612668d426c8374b756ceb8548.json", content=json.dumps(record).encode())
    assert states(reelay, *options.split()) == {"a": "unchanged"}
    assert states(reelay, *options.split(), "--duration", "1", "--dry-run") == {"a": "pending"}


def edit_record(**fields):
    (path,) = Path("out/.reelay/records").rglob("*.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_released_redaction_is_redone_once(reelay, add):
    add("in/a.mp4")
    options = ["-f", "blur=3,redact=0:0:8:8"]
    reelay(*BATCH, *options)
    edit_record(settings="filters=blur=3,redact=0:0:8:8")
    assert [states(reelay, *options)["a"] for _ in range(2)] == ["converted", "unchanged"]


def test_every_run_says_that_a_redact_hid_nothing(reelay, add, make_clip):
    add("in/small.mp4")
    add("in/large.mp4", source=make_clip(size="128x96"))
    batch = [*BATCH, "-f", "redact=100:60:8:8"]
    for extra in ([], [], ["--dry-run"]):
        result = reelay(*batch, *extra)
        assert "in/small.mp4: redact hides nothing" in result.stderr and "large.mp4: redact" not in result.stderr
        assert "in 1, a redact hides nothing" in result.stdout
    large, small = reelay.json(*batch)["files"]
    assert "notices" not in large and small["notices"][0].startswith("redact hides nothing")


@pytest.mark.parametrize("cause, state", [("cannot open in/a.mp4: Permission denied", "converted"),
                                          ("cannot open in/a.mp4: Stale file handle", "converted"),
                                          ("in/a.mp4 has no video stream", "failed")])
def test_an_input_that_could_not_be_opened_is_tried_again(reelay, add, cause, state):
    add("in/a.mp4")
    reelay(*BATCH)
    os.remove("out/a.mp4")
    edit_record(status=3, cause=cause, outputs=[])
    assert states(reelay, status=None) == {"a": state}


def test_other_peoples_files_need_overwrite(reelay, add, make_clip):
    add("in/a.mp4", "in/b.mp4", "in/c.mp4")
    add("out/a.mp4", content=b"mine")
    assert states(reelay, status=2) == {"a": "failed", "b": "converted", "c": "converted"}
    add("out/b.mp4", content=b"edited")
    assert states(reelay, "--crf", "30", status=2) == {"a": "failed", "b": "failed", "c": "converted"}
    assert (Path("out/a.mp4").read_bytes(), Path("out/b.mp4").read_bytes()) == (b"mine", b"edited")
    assert states(reelay, "--crf", "30", "--overwrite") == {"a": "converted", "b": "converted", "c": "unchanged"}
    add("card/c.mp4", source=make_clip(frames=5))
    assert "made from another input, in/c.mp4" in reelay("batch", "card", "-o", "out", status=2).stdout


def test_bad_files_cost_themselves_and_are_tried_once(reelay, add, make_clip, tree):
    add("in/good.mp4")
    add("in/bad.mp4", content=b"not video\n" * 100)
    add("in/cut.y4m", content=make_clip("clip.y4m").read_bytes()[:-100])
    summary = reelay(*BATCH, "missing.mp4", status=3).stdout
    assert "failed: in/bad.mp4: " in summary and "damaged: in/cut.y4m: " in summary
    assert "failed: missing.mp4: No such file" in summary and "4 videos: 2 converted, 2 failed" in summary
    assert set(tree("out")) == {"good.mp4", "cut.mp4"}
    for options, from_record in (([], True), (["--retry-failed"], False)):
        bad = reelay.json(*BATCH, *options, status=3)["files"][0]
        assert (bad["state"], bad["from_record"]) == ("failed", from_record) and bad["error"] in summary
    add("in/bad.mp4")
    assert states(reelay, status=4) == {"bad": "converted", "cut": "unchanged", "good": "unchanged"}


def test_a_growing_input_is_left_for_the_next_run(reelay, make_clip):
    os.mkdir("in")
    shutil.copy(make_clip(), "in/a.mp4")
    batch = reelay.start(*BATCH, "--settle", "1", stdout=subprocess.PIPE, text=True)
    while batch.poll() is None:
        os.utime("in/a.mp4")
        time.sleep(0.01)
    assert batch.returncode == 0 and "1 still growing" in batch.stdout.read()
    assert states(reelay, "--settle", "0") == {"a": "converted"}


@pytest.mark.release_only
@pytest.mark.parametrize("number, cause", [(signal.SIGKILL, "signal 9"), (signal.SIGSTOP, "no frame for 5 s")])
def test_a_crash_or_a_hang_costs_one_file(reelay, add, make_clip, wait_until, slow_options, tree, number, cause):
    add("in/long.mp4", source=make_clip(frames=1000))
    add("in/short.mp4", source=make_clip(frames=1))
    batch = reelay.start(*BATCH, *slow_options, "--jobs", "1", "--stall-timeout", "5", "--json", stdout=subprocess.PIPE)
    wait_until(is_writing)
    os.kill(worker_of(batch), number)
    long, short = json.load(batch.stdout)["files"]
    assert batch.wait() == 1 and cause in long["error"] and short["state"] == "converted"
    assert set(tree("out")) == {"short.mp4"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_temporary_files_go_even_if_their_input_has_gone(reelay, add, make_clip, wait_until, slow_options, number):
    add("in/long.mp4", source=make_clip(frames=1000))
    batch = reelay.start(*BATCH, *slow_options, start_new_session=True)
    wait_until(is_writing)
    os.killpg(batch.pid, number)
    assert batch.wait() == (130 if number == signal.SIGINT else -9)
    assert is_writing() == (number == signal.SIGKILL)
    os.remove("in/long.mp4")
    reelay(*BATCH)
    assert os.listdir("out") == [".reelay"] and os.listdir("out/.reelay/claims") == []


def test_overlapping_runs_and_shards_do_each_file_once(reelay, add):
    names = [f"in/{number}.mp4" for number in range(20)]
    add(*names)
    runs = [reelay.start(*BATCH, "--json", "--jobs", "1", *share, stdout=subprocess.PIPE)
            for share in ([], [], ["--shard", "0/2"], ["--shard", "1/2"])]
    rows = [row for run in runs for row in json.load(run.stdout)["files"]]
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(row["input"] for row in rows if row["state"] == "converted") == sorted(names)
    assert set(states(reelay).values()) == {"unchanged"}


@pytest.mark.release_only
def test_random_kills_end_in_the_undisturbed_result(reelay, add, make_clip, wait_until, tree):
    def finished():
        return {str(path): (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path("out").glob("[0-3]/*.mp4")}

    for number in range(40):
        add(f"in/{number % 4}/{number}.mp4", source=make_clip(frames=5 + number % 3))
    # With AVX-512, x264's macroblock tree reads memory that it has not set, so its bytes depend on the files before.
    options = ["--ladder", "36,24", "--jobs", "2", "--encoder-option", "mbtree=0"]
    reelay("batch", "in", "-o", "calm", *options)
    chance = random.Random(1)
    seen, kills = {}, 0
    while True:
        batch = reelay.start(*BATCH, *options, start_new_session=True)
        wait_until(lambda: batch.poll() is not None or len(finished()) > len(seen))
        time.sleep(chance.uniform(0, 0.03))
        if batch.poll() is None:
            chance.choice([os.kill, os.killpg])(batch.pid, signal.SIGKILL)
        status = batch.wait()
        assert seen.items() <= finished().items(), "a finished file was made again"
        seen = finished()
        if status != -signal.SIGKILL:
            break
        kills += 1
    assert status == 0 and kills >= 2
    assert {name: path.read_bytes() for name, path in tree("out").items()} == {
        name: path.read_bytes() for name, path in tree("calm").items()}
    assert [path.name for path in Path("out").rglob(".reelay*")] == [".reelay"]
    assert {path.suffix for path in Path("out/.reelay").rglob("*") if path.is_file()} == {".json"}
