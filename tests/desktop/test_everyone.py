"""The window by keyboard alone, with poor fonts on a small screen, and under Wayland."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from desk import ACCENT, CENTER, PANEL_GREY, TEXT, near, wait_for

BLUE = (0, 0, 255)
OPEN_BUTTON = (880, 587)  # Green while there is a name.


@pytest.fixture
def clip(ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=blue:s=320x180:d=1", "-f", "lavfi", "-i", "sine=d=1", "in.mkv")
    return "in.mkv"


def test_filters_are_added_tuned_moved_and_saved_by_keys(play, reelay, clip):
    window = play(clip, "--paused")
    window.shows(CENTER, BLUE)
    window.press("n", "c", "c", "Return", "shift+Left", "shift+Left", "shift+Up", "Right", "Escape")  # Crop.
    window.press("n", "f", "f", "f", "Return", "Up", "Tab", "Tab", "Tab", "Right")  # Flip, first and vertical.
    window.press("n", "b", "b", "Return", "Tab", "Return", "Tab", "Tab", "shift+Right", "Tab")  # Blur, bypassed.
    window.type("fifty")
    window.says("'fifty'")
    window.answer_dialog("ctrl+s", "mine")
    window.says("mine.preset")
    assert window.close()["chain"] == "flip=direction=vertical,crop=2:0:316:178"
    preset = Path(os.environ["HOME"], ".config/reelay/presets/mine.preset")
    assert preset.read_text().endswith("# bypassed: blur=4\n")

    window = play(clip, "--paused")
    window.press("ctrl+o")
    window.wait(window.field_with_keys)
    window.xdotool("type", preset.parent)
    window.shows(OPEN_BUTTON, ACCENT, 30)
    window.press("Return")
    window.shows(OPEN_BUTTON, (0x34, 0x36, 0x3B))
    window.wait(window.field_with_keys)
    window.press("Down")
    window.shows(OPEN_BUTTON, ACCENT, 30)
    window.wait(window.field_with_keys)
    window.press("Return")
    window.shows((1209, 375), (0xA0, 0xA4, 0xAB))  # The switch of Blur is off.


def test_the_picture_is_panned_compared_and_picked_from_by_keys(play, ffmpeg):
    green = (40, 180, 60)
    ffmpeg("-f", "lavfi", "-i", "color=0x28B43C:s=320x180:d=0.2,format=gbrp,pad=640:180:0:0:blue", "-c:v", "ffv1",
           "halves.mkv")
    window = play("halves.mkv", "--paused")
    window.shows((400, 360), green)
    window.press("plus", "shift+Right")
    window.shows((400, 360), BLUE)
    window.press("z", "n", "k", "Return", "Tab", "Tab", "Tab", "Return")  # Key, and its dropper.
    window.wait(lambda: near(window.color((480, 351)), TEXT, 30))
    window.press("shift+Right", "Return")
    window.shows((700, 360), (0, 0, 0))
    window.press("Escape", "c")
    window.shows((480, 300), TEXT)
    window.press(*["Tab"] * 13, "shift+Right", "shift+Right", "shift+Right")  # Past the top bar.
    window.shows((700, 360), BLUE)
    assert window.close()["chain"] == "key='#0000ff'"


def test_a_card_shows_what_its_filter_costs(play, clip):
    window = play(clip, "--paused", "-f", "blur=3")
    window.wait(lambda: window.pixels()[104:118, 1130:1195].max() > 120)


@pytest.mark.release_only
@pytest.mark.parametrize("fonts", ["none", "DejaVu"])
def test_a_small_window_with_a_fallback_font_cuts_no_text(play, reelay, clip, devices, tmp_path, monkeypatch, fonts):
    folder = "/usr/share/fonts/truetype/dejavu" if fonts == "DejaVu" else tmp_path / "none"
    Path("fonts.conf").write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path}/cache</cachedir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    state = Path(os.environ["HOME"], ".local/state/reelay/window.json")
    state.parent.mkdir(parents=True)
    filters = "".join(f"# bypassed: {entry['example']}\n" for entry in reelay.json("filters")["filters"])
    state.write_text(json.dumps({"version": 1, "window_width": 800, "window_height": 500, "show_scopes": True,
                                 "recent_files": [str(tmp_path / clip)],
                                 "session": {"inputs": [str(tmp_path / clip)], "filters": filters}}))
    devices.plug(0)
    devices.plug(10, "loopback")
    window = play(command=())
    for key in ("question", "d", "v", "n", "b", "ctrl+e", "a"):
        window.press(key, "Escape")
    window.press("i", "o", "n", "c", "c", "Return", "Escape", "r", "q", "Escape", "r")
    window.says("saved")
    window.press("d", "s", "t", "Return")
    window.says("reading /dev/video0")
    window.press("k", "Escape", "q")
    assert window.result()["cut_texts"] == []


def test_a_name_that_is_too_long_is_reported_as_cut(play, clip):
    name = "long" * 30 + ".mkv"
    os.rename(clip, name)
    window = play(name, "--paused")
    window.shows(CENTER, BLUE)
    assert window.close()["cut_texts"] == [name]


@pytest.mark.release_only
@pytest.mark.skipif(not (shutil.which("weston") and shutil.which("Xwayland")), reason="needs weston and xwayland")
def test_the_window_opens_under_wayland(play, reelay, screen, clip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wayland")
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(folder), "LD_PRELOAD": ""}
    command = ["weston", "--backend=x11-backend.so", "--use-pixman", "--xwayland", "--socket=desk", "--no-config",
               "--width=1280", "--height=720", f"--log={folder}/log"]

    def count(color):
        return (np.abs(screen[1]().astype(np.int16) - color).max(axis=2) < 5).sum()

    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as weston:
        try:
            display = wait_for(lambda: (folder / "log").exists() and
                               re.search(r"listening on display (:\d+)", (folder / "log").read_text()))[1]
            process = reelay.start(clip, "--paused", "--backend", "cpu",
                                   env={**environment, "WAYLAND_DISPLAY": "desk", "DISPLAY": display})
            wait_for(lambda: count(BLUE) > 200_000 and count(PANEL_GREY) > 50_000)
            process.terminate()
            assert process.wait(120) == 143
        finally:
            weston.terminate()
    assert wait_for(lambda: near(screen[1]()[CENTER[::-1]], 0))
