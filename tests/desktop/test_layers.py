"""overlay and fps in the window, and with a camera."""

import subprocess
import time
from pathlib import Path

from desk import CENTER, near, wait_for

RED, BLUE = (254, 0, 0), (0, 0, 255)


def test_a_camera_is_laid_over_a_file_and_its_loss_stalls_nothing(reelay, devices, ffmpeg):
    video = ffmpeg("-f", "lavfi", "-i", "color=blue:s=64x48:d=0.4", "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe", "-")
    ffmpeg("-f", "lavfi", "-i", "color=red:size=1280x720", "-frames:v", 1, "-pix_fmt", "yuvj422p",
           devices.file(0, ".jpg"))
    with open("log", "w") as log:
        process = reelay.start("convert", "-", "-o", "out.y4m", "-f", f"overlay={devices.plug(0)}:size=16x",
                               stdin=subprocess.PIPE, stderr=log)
    process.stdin.write(video)
    process.stdin.flush()
    wait_for(lambda: "reading /dev/video0" in Path("log").read_text())
    devices.unplug(0)
    wait_for(lambda: "unplugged" in Path("log").read_text(), Path("log").read_text)
    process.communicate(video[video.index(b"FRAME"):], timeout=120)
    assert process.returncode == 0
    pixels = ffmpeg("-i", "out.y4m", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    assert len(pixels) == 20 * 64 * 48 * 3
    assert near(list(pixels[-64 * 48 * 3:][:3]), RED) and near(list(pixels[-3:]), BLUE)


def test_a_preset_brings_its_pictures_and_a_missing_one_changes_nothing(play, devices, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=blue:s=128x72:d=1", "in.mkv")
    ffmpeg("-f", "lavfi", "-i", "color=red:size=1280x720", "-frames:v", 1, "-pix_fmt", "yuvj422p",
           devices.file(0, ".jpg"))
    Path("missing.preset").write_text("overlay=absent.png")
    Path("camera.preset").write_text(f"overlay={devices.plug(0)}:size=32x")
    window = play("in.mkv", "--paused")
    window.shows(CENTER, BLUE)
    window.drop(Path("missing.preset").resolve())
    window.says("absent.png")
    window.drop(Path("camera.preset").resolve())
    window.shows((200, 200), RED)
    assert near(window.color(CENTER), BLUE)
    assert window.close()["chain"] == "overlay=/dev/video0:size=32x"


def test_the_frames_of_a_higher_rate_are_shown_one_by_one(play, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=white:s=128x72:r=1:d=4", "in.mkv")
    window = play("in.mkv", "-f", "fps=4,fade=in=4", "--exit-at-end")
    levels = set()
    while window.process.poll() is None:
        levels.add(int(window.color(CENTER)[0]))
        time.sleep(0.02)
    # In bursts, only the last of each four would stay for long enough to be seen.
    assert len(levels) >= 10
    assert window.result()["dropped"]["display"] <= 4
