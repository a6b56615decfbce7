"""`convert` and `explain` as a user meets them: names, pipes, statuses, signals and the terminal."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

ENDLESS = ["convert", "demo", "--duration", "100000", "-f", "resize=64x36"]


def test_the_report_describes_the_file(reelay, make_clip, ffprobe):
    chain = "resize=32x24,color=matrix=bt709,blur=1.5,sharpen=0.8"
    report = reelay.json("convert", make_clip(sound=True), "-o", "a.mp4", "-f", chain, "--backend", "cpu")
    expected = {"status": 0, "backend": "cpu", "mode": "stream", "chain": chain, "frames": 10,
                "graph_launches": 0, "captures": 0}
    assert expected.items() <= report.items()
    video, sound = ffprobe("a.mp4")["streams"]
    assert (video["width"], video["height"]) == (report["output"]["width"], report["output"]["height"]) == (32, 24)
    assert (video["nb_read_frames"], video["color_space"], sound["codec_type"]) == ("10", "bt709", "audio")


def test_auto_says_why_it_took_the_cpu_and_cuda_never_falls_back(reelay, make_clip, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    why = reelay.json("devices")["why_no_gpu"]
    result = reelay("convert", make_clip(), "-o", "a.y4m")
    assert result.stdout == "" and result.stderr.count(why) == 1
    assert why in reelay.refusal("convert", make_clip(), "-o", "b.y4m", "--backend", "cuda", status=1)


def test_pipes_carry_video_alone(reelay, make_clip):
    clip = make_clip("clip.y4m")
    reelay("convert", clip, "-o", "a.y4m", "-f", "blur=1")
    piped = reelay("convert", "-", "-o", "-", "-f", "blur=1", "--json", input=clip.read_bytes(), text=False)
    assert piped.stdout == Path("a.y4m").read_bytes()
    assert json.loads(piped.stderr.splitlines()[-1])["frames"] == 10


def test_a_closed_pipe_is_a_failure(reelay):
    process = reelay.start(*ENDLESS, "-o", "-", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert process.stdout.read(9) == b"YUV4MPEG2"
    process.stdout.close()
    assert b"pipe was closed" in process.stderr.read()
    assert process.wait() == 1


def test_a_preset_file_from_windows(reelay, make_clip):
    Path("mine.txt").write_text("# Mine\r\nResize = 32X24\r\n\r\nblur=1\r\n", encoding="utf-16")
    assert reelay.json("convert", make_clip(), "-o", "a.y4m", "--preset", "mine.txt")["chain"] == "resize=32x24,blur=1"
    Path("mine.txt").write_text("")
    assert "holds no filters" in reelay("explain", make_clip(), "--preset", "mine.txt").stderr


def test_an_existing_output_needs_overwrite(reelay, make_clip):
    Path("a.y4m").write_text("mine")
    assert "--overwrite" in reelay.refusal("convert", make_clip(), "-o", "a.y4m")
    assert Path("a.y4m").read_text() == "mine"
    reelay("convert", make_clip(), "-o", "a.y4m", "--overwrite")
    assert Path("a.y4m").read_bytes().startswith(b"YUV4MPEG2")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_input_is_never_the_output(reelay, make_clip, link):
    shutil.copy(make_clip(), "a.mp4")
    link("a.mp4", "b.mp4")
    assert "input" in reelay.refusal("convert", "a.mp4", "-o", "./b.mp4", "--overwrite")
    assert Path("a.mp4").read_bytes() == make_clip().read_bytes()


@pytest.mark.parametrize("stem", ["-f", "--json", "[a,b]", "pipe:1", "100%d", "it's \"$HOME\"", "日本 é", "\udce9"])
def test_names_are_only_names(reelay, make_clip, stem):
    shutil.copy(make_clip(), f"{stem}.mp4")
    assert reelay.json("convert", f"{stem}.mp4", "-o", f"{stem}.y4m")["frames"] == 10
    assert sorted(os.listdir()) == [f"{stem}.mp4", f"{stem}.y4m"]


def test_control_characters_do_not_reach_the_terminal(reelay, make_clip):
    name = "a\x1b[2J\n\x9b.mp4"
    shutil.copy(make_clip(), name)
    for result in (reelay("convert", name, "-o", f"{name}.y4m"), reelay("explain", name),
                   reelay("convert", f"no{name}", "-o", "b.y4m", status=3)):
        assert r"a\x1b[2J\x0a\xc2\x9b.mp4" in result.stdout + result.stderr
        assert not re.search("[\x1b\x9b]", result.stdout + result.stderr)
    assert reelay.json("explain", name)["input"]["name"] == name


def test_unusable_and_damaged_input(reelay, make_clip):
    Path("notes.mp4").write_text("not video\n" * 100)
    assert "notes.mp4" in reelay.refusal("convert", "notes.mp4", "-o", "a.y4m", status=3)
    Path("cut.y4m").write_bytes(make_clip("clip.y4m").read_bytes()[:-100])
    report = reelay.json("convert", "cut.y4m", "-o", "a.y4m", status=4)
    assert (report["status"], report["frames"], report["damage"]["ended_early"]) == (4, 9, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_output(reelay, wait_until, number):
    Path("a.mkv").write_text("mine")
    process = reelay.start(*ENDLESS, "-o", "a.mkv", "--overwrite")
    wait_until(lambda: len(os.listdir()) > 1)
    process.send_signal(number)
    assert process.wait() == 128 + number
    assert os.listdir() == ["a.mkv"] and Path("a.mkv").read_text() == "mine"


def test_a_terminal_gets_a_progress_bar(reelay, wait_until, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    reelay.start(*ENDLESS, "-o", "a.mkv", stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        wait_until(lambda: re.search(rb"\[[#-]+\] +\d+% .* fps, [\d:]+ left", shown.read(4096)))


def test_explain_tells_the_plan_and_writes_nothing(reelay, make_clip):
    arguments = ["explain", make_clip("clip.y4m"), "-f", "resize=x24,blur=1", "-o", "a.mp4"]
    told = reelay.json(*arguments)
    assert (told["input"]["width"], told["filtered"]["width"], told["output"]["codec"]) == (64, 32, "libx264")
    assert "bt601" in " ".join(told["input"]["assumptions"])
    assert "blur" in told["plan"] and told["plan"] in reelay(*arguments).stdout
    assert os.listdir() == []


def test_explain_draws_for_graphviz(reelay, make_clip):
    drawing = reelay("explain", make_clip(), "-f", "resize=x24,blur=1", "--dot").stdout
    laid_out = subprocess.run(["dot", "-Tplain"], input=drawing, text=True, capture_output=True, check=True)
    assert "blur" in laid_out.stdout and "\nedge " in laid_out.stdout


@pytest.mark.parametrize("options", [
    "-o taken.mp4", "-o in.mp4 --overwrite", "-o nowhere/a.mp4", "-o - --ladder 24,12", "-o a.mp4 --mic default",
    "-o a.mp4 --speed warp", "-o a.mov --codec dnxhd", "-o a.webm --audio-codec copy", "-o a.mp4 --backend cuda",
])
def test_explain_refuses_what_convert_would(reelay, make_clip, monkeypatch, options):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    shutil.copy(make_clip(sound=True), "in.mp4")
    Path("taken.mp4").touch()
    refused = reelay("convert", "in.mp4", *options.split(), status=None)
    assert refused.returncode != 0
    line = reelay.refusal("explain", "in.mp4", *options.split(), status=refused.returncode)
    assert line == refused.stderr.splitlines()[-1]


def test_presets_and_filters_join_in_the_order_given(reelay):
    Path("hide.preset").write_text("redact=0:0:8:8\n")
    told = reelay.json("explain", "demo", "--preset", "hide.preset", "-f", "blur=5", "--preset=gray", "-fblur=3")
    assert told["chain"] == "redact=0:0:8:8,blur=5,color=format=gray,blur=3"


def test_a_ladders_bit_rate_falls_with_its_size(reelay, make_clip):
    reelay("convert", make_clip(frames=2), "-o", "a.mp4", "--ladder", "12,48", "--bitrate", "800k")
    for name, kilobits in (("a-48p.mp4", 800), ("a-12p.mp4", 100)):
        assert f" bitrate={kilobits} ".encode() in Path(name).read_bytes()  # x264 writes down its settings.


@pytest.mark.parametrize("preset", ["web-720p", "web-1080p"])
def test_the_web_presets_give_progressive_sdr(reelay, make_clip, ffprobe, preset):
    clip = make_clip("hlg.mp4", "-vf", "setparams=tff:tv:bt2020:arib-std-b67:bt2020nc", "-flags", "+ildct+ilme",
                     frames=3)
    reelay("convert", clip, "-o", "a.mp4", "--preset", preset)
    before, after = (ffprobe(name, "-show_frames")["frames"][0] for name in (clip, "a.mp4"))
    assert (before["interlaced_frame"], before["color_transfer"]) == (1, "arib-std-b67")
    assert (after["interlaced_frame"], after["color_transfer"]) == (0, "bt709")
