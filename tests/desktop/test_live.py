"""The screen as an input, and streams in the window."""

import contextlib
import socket

import numpy as np
import pytest
from Xlib.display import Display

from desk import AMBER, CENTER, near
from live_servers import Camera


def test_a_part_of_the_screen_is_recorded(reelay, screen, ffmpeg, ffprobe, monkeypatch):
    monkeypatch.setenv("DISPLAY", screen[0])
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with contextlib.closing(Display(screen[0])) as display:
        display.screen().root.create_window(100, 200, 64, 48, 0, 0, background_pixel=0x2060C0).map()
        display.sync()
        report = reelay.json("convert", "screen:64x48+100+200", "-o", "out.mkv", "--duration", 0.5,
                             "--camera-mode", "@10", "--codec", "ffv1")
    assert report["input"]["frame_rate"] == "10/1" and 1 <= report["frames"] <= 6
    assert near(np.frombuffer(ffmpeg("-i", "out.mkv", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"), np.uint8)
                .reshape(-1, 3), (0x20, 0x60, 0xC0))
    assert "outside the screen" in reelay.refusal("convert", "screen:640x480+1000+0", "-o", "a.mkv", status=3)


@pytest.mark.parametrize("name, wayland, status, cause", [
    ("screen", "wayland-0", 3, "under Wayland"), ("screen", "", 3, "DISPLAY is not set"),
    ("screen:640", "", 2, "screen:1280x720+0+40"), ("screen:64x48+1", "", 2, "screen:1280x720+0+40")])
def test_a_screen_that_cannot_be_read_says_why(reelay, monkeypatch, name, wayland, status, cause):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("WAYLAND_DISPLAY", wayland)
    assert cause in reelay.refusal("convert", name, "-o", "out.mkv", status=status)


def test_the_window_waits_for_a_lost_camera_and_says_so(play):
    def warns():
        return (np.abs(window.pixels()[300:420, 260:320].astype(int) - AMBER).max(axis=2) < 30).any()

    with Camera(login="me:Hunter2") as camera:
        window = play(camera.url(login="me:Hunter2"))
        window.shows((480, 500), (255, 255, 255))
        camera.stop()
        window.says("trying to connect again")
        window.wait(warns)
        camera.start()
        window.says("is back")
        window.wait(lambda: not warns())
        window.shows((480, 500), (0, 0, 0))
        window.shows((480, 500), (255, 255, 255))
        window.close()
    assert "Hunter2" not in window.said()


def test_a_stream_key_that_was_typed_into_the_url_is_not_offered_again(play):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"rtmp://127.0.0.1:{unused.getsockname()[1]}/live"
        window = play("demo", "-f", "resize=64x36")
        window.press("b")
        window.type(address + "/Key123")
        window.says("cannot send")
        window.press("b")
        window.wait(window.field_with_keys)
        window.press("shift+Tab")
        assert window.copy_field() == address


def test_a_card_shows_the_url_of_its_picture_without_the_secrets_which_it_keeps(play, guarded_url, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=blue:size=64x36:duration=0.2", "blue.mkv")
    url = guarded_url("blue.mkv")
    window = play("demo", "--paused", "-f", f"overlay='{url}':size=1280x720")
    window.shows(CENTER, (0, 0, 255))
    window.click((1100, 144))
    assert window.copy_field() == url.replace("me:Hunter2", "***").replace("token=Key123", "***")
    window.type("x://***@host")
    window.says("in place of ***")
    assert near(window.color(CENTER), (0, 0, 255))
