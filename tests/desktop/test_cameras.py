"""Cameras, the microphone and the virtual camera, through the real libavdevice and a stand-in for the driver."""

import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from desk import CENTER, near, wait_for

RED = (254, 0, 0)
YUYV_BYTES = 320 * 240 * 2
SMALL = ("--camera-mode", "320x240")


@pytest.fixture
def camera(devices, ffmpeg):
    """/dev/video0, whose MJPEG picture is blue."""
    ffmpeg("-f", "lavfi", "-i", "color=blue:size=1280x720", "-frames:v", 1, "-pix_fmt", "yuvj422p",
           devices.file(0, ".jpg"))
    return devices.plug(0)


def first_color(ffmpeg, path):
    return list(ffmpeg("-i", path, "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")[:3])


def start_logged(reelay, *arguments):
    with open("log", "w") as log:
        return reelay.start(*arguments, stderr=log, stdout=subprocess.DEVNULL)


def logged(text, times=1):
    wait_for(lambda: Path("log").read_text().count(text) >= times, Path("log").read_text)


def test_devices_lists_cameras_and_their_modes(reelay, devices, camera):
    devices.plug(2, "forbidden")
    devices.plug(10, "loopback")
    found = {device["path"]: device for device in reelay.json("devices")["video_devices"]}
    assert found[camera]["modes"] == ["1280x720@30 MJPEG", "1280x720@10 YUYV", "320x240@30 YUYV"]
    assert "permission" in found["/dev/video2"]["trouble"]
    assert found["/dev/video10"]["virtual_camera"]
    assert "  1280x720@30 MJPEG, @10 YUYV\n       320x240@30 YUYV\n" in reelay("devices").stdout


def test_records_in_the_mode_that_reaches_the_rate(reelay, camera, ffmpeg, ffprobe):
    result = reelay("convert", camera, "-o", "out.mkv", "--duration", 0.5, "--camera-mode", "1280x720@30",
                    "-f", "resize=64x36")
    assert "1280x720@30 MJPEG" in result.stderr and "silent" in result.stderr
    assert near(first_color(ffmpeg, "out.mkv"), (0, 0, 255))
    times = [float(packet["pts_time"]) for packet in ffprobe("out.mkv", "-show_packets")["packets"]]
    assert min(times) == 0 and max(times) < 0.5


@pytest.mark.parametrize("words, options, tags", [
    ("camera", [], ("smpte170m", "tv")),
    ("camera bt709", [], ("bt709", "pc")),
    ("camera bt709", ["--input-color", "bt601:limited"], ("smpte170m", "tv")),
])
def test_colours_come_from_the_driver_and_are_else_bt601_even_in_hd(reelay, devices, ffprobe, words, options, tags):
    reelay("convert", devices.plug(0, words), "-o", "out.mkv", "--codec", "ffv1", "--duration", 0.1, "--camera-mode",
           "1280x720@10", *options)
    video = ffprobe("out.mkv")["streams"][0]
    assert (video["color_space"], video["color_range"]) == tags


@pytest.mark.parametrize("words, cause", [("busy", "is busy"), ("forbidden", "no permission"), (None, "unplugged")])
def test_an_unusable_camera_is_refused_with_the_cause(reelay, devices, words, cause):
    if words:
        devices.plug(0, words)
    assert cause in reelay("convert", "/dev/video0", "-o", "out.mp4", status=3).stderr
    assert not os.listdir()


@pytest.mark.parametrize("mode", ["320x240", "1280x720@30"])
def test_bad_frames_are_skipped_and_counted(reelay, devices, camera, mode):
    devices.plug(0, "camera flaky")
    result = reelay("convert", camera, "-o", "out.y4m", "--duration", 2, "--camera-mode", mode,
                    "-f", "resize=32x18", status=4)
    assert "bad packet" in result.stderr and Path("out.y4m").exists()


def test_a_signal_ends_a_recording_as_a_whole_file(reelay, camera, ffmpeg):
    process = start_logged(reelay, "convert", camera, "-o", "out.mp4", *SMALL)
    logged("reading /dev/video0")
    process.send_signal(signal.SIGINT)
    assert process.wait(120) == 130
    assert near(first_color(ffmpeg, "out.mp4"), RED)


def test_the_microphone_is_recorded(reelay, camera, ffmpeg):
    tone = Path(os.environ["HOME"]) / "tone"
    tone.write_bytes(np.full(48000 * 2 * 120, 8000, np.int16).tobytes())
    tone.with_name(".asoundrc").write_text(f'pcm.tone {{ type file; slave.pcm null; file /dev/null; infile "{tone}" }}')
    reelay("convert", camera, "-o", "out.mkv", "--duration", 1, "--mic", "alsa:tone", *SMALL)
    samples = np.frombuffer(ffmpeg("-i", "out.mkv", "-f", "s16le", "-ac", 1, "-"), np.int16)
    assert np.median(samples) == 8000 and samples.size < 48000 * 1.3
    assert "microphone" in reelay("convert", camera, "-o", "no.mkv", "--mic", "alsa:absent", status=3).stderr


def test_a_file_goes_to_the_virtual_camera_at_its_own_pace(reelay, devices, make_clip):
    clip = make_clip(frames=10, rate=10)
    started = time.monotonic()
    assert reelay.json("convert", clip, "-o", devices.plug(10, "loopback"))["frames"] == 10
    assert time.monotonic() - started >= 0.9
    assert devices.file(10, ".formats").read_text() == "64x48 YUYV\n"
    assert len(np.unique(devices.sent(10, 64 * 48 * 2), axis=0)) == 10


@pytest.mark.parametrize("words", ["loopback", "loopback recent"])
def test_the_virtual_camera_takes_one_sender_after_another(reelay, devices, make_clip, words):
    output = devices.plug(10, words)
    for _ in range(3):
        reelay("convert", make_clip(frames=1), "-o", output)
    assert devices.file(10, ".formats").read_text() == "64x48 YUYV\n" * 3


def test_the_virtual_camera_announces_a_frame_for_each_field(reelay, devices, make_clip):
    reelay("convert", make_clip(frames=3, rate=10), "-o", devices.plug(10, "loopback"), "-f", "deinterlace=field:tff")
    assert devices.file(10, ".rate").read_text() == "20"
    assert len(devices.sent(10, 64 * 48 * 2)) == 6


def test_a_virtual_camera_that_is_bound_to_a_format_gets_that(reelay, devices, camera):
    reelay("convert", camera, "-o", devices.plug(10, "loopback bound"), "--duration", 0.2, *SMALL)
    frame = devices.sent(10, 96 * 64 * 3 // 2)[0]
    luma = frame[:96 * 64].reshape(64, 96)
    assert (luma[32, 0], luma[32, 48], frame[-48 * 16 - 24]) == (16, 81, 240)


def test_without_a_virtual_camera_it_says_how_to_make_one(reelay, camera):
    for output in ("/dev/video10", camera):
        assert "exclusive_caps=1" in reelay("convert", "demo", "-o", output, status=2).stderr


def test_convert_feeds_the_virtual_camera_through_unplugging(reelay, devices, camera):
    process = start_logged(reelay, "convert", camera, "-o", devices.plug(10, "loopback"), *SMALL)
    logged("reading /dev/video0")
    devices.unplug(0)
    logged("unplugged")
    so_far = len(devices.sent(10, YUYV_BYTES))
    wait_for(lambda: len(devices.sent(10, YUYV_BYTES)) >= so_far + 4)
    devices.plug(0)
    logged("reading /dev/video0", times=2)
    process.send_signal(signal.SIGINT)
    assert process.wait(120) == 130
    logged("1 interruption")


def test_the_window_outlives_a_busy_or_unplugged_camera(play, devices):
    window = play(devices.plug(0, "busy"), *SMALL)
    window.says("is busy")
    devices.plug(0)
    window.shows(CENTER, RED)
    devices.unplug(0)
    window.says("unplugged")
    window.wait(lambda: not near(window.color(CENTER), RED))  # The message lies over the last picture.
    devices.plug(0)
    window.shows(CENTER, RED)
    window.close()


def test_the_first_window_offers_the_camera(play, camera):
    window = play()
    window.shows((340, 630), (0x34, 0x36, 0x3B))
    window.click((400, 626))
    window.shows(CENTER, (0, 0, 255))


def test_the_virtual_camera_holds_its_format_through_edits_and_inputs(play, devices, camera, tmp_path, make_clip):
    window = play(camera, "-o", devices.plug(10, "loopback"), *SMALL)
    window.shows(CENTER, RED)

    def last_row():
        return devices.sent(10, YUYV_BYTES)[-1].reshape(240, -1)[120]

    window.wait(lambda: len(devices.sent(10, YUYV_BYTES)) > 0)
    (tmp_path / "narrow.preset").write_text("resize=100x240:fit=cover")
    window.drop(tmp_path / "narrow.preset")
    window.wait(lambda: last_row()[0] == 16)
    assert last_row()[320] == 81
    window.drop(make_clip())
    window.wait(lambda: len(set(last_row()[230:410:2])) > 3)
    window.close()
    assert devices.file(10, ".formats").read_text() == "320x240 YUYV\n"
