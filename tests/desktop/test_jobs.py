"""Whole jobs in the window, each checked by the file or stream that comes out."""

import json
import os
import shlex
import socket
import time
from pathlib import Path

import numpy as np
import pytest

from desk import ACCENT, AMBER, CENTER, STAGE_GREY, TEXT, near
from live_servers import RTMP_MODULE, RtmpServer

RED, GREEN, BLUE, BLACK = (254, 0, 0), (40, 180, 60), (0, 0, 255), (0, 0, 0)
WELCOME_CAMERA, FIELD_GREY = (340, 630), (0x34, 0x36, 0x3B)
FIRST_MARK, FIRST_BYPASS = (1178, 111), (1216, 111)


def settings():
    return Path(os.environ["HOME"], ".local/state/reelay/window.json")


def leave(**fields):
    """As an earlier window would."""
    settings().parent.mkdir(parents=True, exist_ok=True)
    settings().write_text(json.dumps({"version": 1, **fields}))


def pictures(ffmpeg, path, width, height):
    return np.frombuffer(ffmpeg("-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"),
                         np.uint8).reshape(-1, height, width, 3)


def sound(ffmpeg, path):
    return np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-ac", 1, "-ar", 48000, "-"), np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * 48000 / samples.size


def level_shows(window):
    return (np.abs(window.pixels()[698, 100:500].astype(int) - ACCENT).max(axis=1) < 10).sum() > 40


def pull(window, handle, goal, done):
    window.drag(handle, goal, taken=lambda: near(window.color(handle), TEXT), done=done)


def pull_to(window, handle, goal):
    pull(window, handle, goal, lambda: near(window.color(goal), TEXT))
    window.shows(goal, ACCENT)


@pytest.fixture
def numbered(ffmpeg):
    """Four seconds at 25 frames a second: frame N is the grey 2 * N, and second S sounds at 400 * (S + 1) Hz."""
    frames = b"".join(bytes([2 * number]) * (64 * 36) for number in range(100))
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "64x36", "-r", 25, "-i", "-", "-f", "lavfi", "-i",
           "aevalsrc='sin(2*PI*400*(floor(t)+1)*t)/2':s=48000:d=4", "-c:v", "ffv1", "-color_range", "pc",
           "-c:a", "flac", "numbered.mkv", input=frames)
    return Path("numbered.mkv").resolve()


@pytest.mark.release_only
def test_a_call_is_set_up_by_keys_and_reopens_as_it_was_left_without_sending(play, models, sound_server, devices,
                                                                             ffmpeg):
    ffmpeg("-i", Path(__file__).parent.parent / "support/astronaut.ppm", "-f", "lavfi", "-i",
           "color=s=1280x720,geq='128+80*sin(X/2)':128:128", "-filter_complex",
           "[0]scale=-2:720[person];[1][person]overlay=(W-w)/2", "-frames:v", 1, "-pix_fmt", "yuvj422p",
           devices.file(0, ".jpg"))
    devices.plug(0)
    devices.plug(10, "loopback")

    def check_what_is_sent(window):
        devices.file(10, ".frames").write_bytes(b"")
        window.press("v", "Return")
        window.wait(lambda: len(devices.sent(10, 1280 * 720 * 2)) > 0)
        window.press("v", "Return")
        luma = devices.sent(10, 1280 * 720 * 2)[0, ::2].reshape(720, 1280)
        assert luma[100:600, :150].std() < 5, "the striped wall is blurred"
        assert np.abs(np.diff(luma[150:400, 560:720].astype(int))).max() > 8, "the person is sharp"
        assert (luma[660:700, 20:100] > 220).mean() > 0.1 and luma[660:700, 130:200].max() < 200, "the name is there"

    window = play(command=())
    window.shows(WELCOME_CAMERA, FIELD_GREY)
    window.press("d", "s", "t", "Return")  # Stand-in camera.
    window.says("reading /dev/video0")
    window.wait(lambda: not near(window.color(WELCOME_CAMERA), FIELD_GREY))
    window.press("n", "f", "f", "f", "Return")  # Flip, after Faces and Fade.
    window.press("Tab", "Return", "n", "b", "Return", "n", "t", "Return")  # Bypass it; Background; Text.
    window.type("Eileen")
    window.press("k", "s", "Return")  # Studio.
    window.wait(lambda: level_shows(window))
    check_what_is_sent(window)
    chain = window.close()["chain"]
    assert chain == "background,text=Eileen:x=24:y=24"

    devices.file(10, ".formats").unlink()
    window = play(command=())
    window.wait(lambda: level_shows(window))
    window.shows((1209, 111), (0xA0, 0xA4, 0xAB))  # The switch of Flip is off.
    assert not devices.file(10, ".formats").exists() and not list(Path().glob("*.mp4"))
    check_what_is_sent(window)
    assert window.close()["chain"] == chain

    left = settings().read_text()
    assert play().close()["chain"] == "blur=0.5,sharpen=1.2"
    assert settings().read_text() == left, "the demo forgets nothing"


def test_what_was_left_and_is_gone_gives_its_cause_and_loses_no_filter(play, devices):
    session = {"inputs": [devices.plug(0)], "camera_mode": "320x240", "filters": "overlay=/gone.png\nflip\n"}
    leave(session=session)
    window = play(command=())
    window.says("overlay is bypassed")
    window.says("as 320x240@30")
    assert window.close()["chain"] == "flip"
    session["filters"] = "# bypassed: overlay=/gone.png\nflip\n"
    assert json.loads(settings().read_text())["session"] == session

    session["inputs"] = ["/gone.mp4"]
    leave(session=session)
    window = play(command=())
    window.says("/gone.mp4")
    assert window.close()["chain"] == "flip"
    assert json.loads(settings().read_text())["session"] == session


def test_a_room_stays_hidden_when_the_picture_that_replaced_it_is_gone(play, models, numbered):
    leave(session={"inputs": [str(numbered)], "filters": "background=/gone.png\nflip\n"})
    window = play(command=())
    window.says("background is bypassed")
    assert window.close()["chain"] == "background,flip"
    assert json.loads(settings().read_text())["session"]["filters"].startswith("# bypassed: background=/gone.png\n")


def test_a_left_stream_that_does_not_answer_holds_no_window_back(play):
    with socket.create_server(("127.0.0.1", 0)) as server:
        leave(session={"inputs": [f"rtsp://127.0.0.1:{server.getsockname()[1]}/cam"], "filters": "flip\n"})
        window = play(command=())
        assert "/cam" not in window.said()
    window.says("/cam")
    assert window.close()["chain"] == "flip"


def test_a_clip_is_cut_graded_and_exported_as_its_command_line_does(play, sound_server, reelay, numbered, ffmpeg,
                                                                    ffprobe):
    Path("negative.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    window = play(numbered, "--paused", "--start", 0.88)
    for keys, frame, point in [(["period"] * 3, 25, "i"), (["period"] * 9, 34, "o")]:
        window.press(*keys, point)
        window.shows(CENTER, (2 * frame,) * 3, 1)
    window.drop(Path("negative.cube"))
    window.shows(CENTER, (255 - 68,) * 3)
    window.press("ctrl+e")
    window.type("part", then="Tab")
    window.press("Tab", "Tab", "Right", "Tab", "Left", "Tab", "Right", "Tab", "Return")  # Best, fast, stereo; copy.
    window.says("copied")
    window.press("Tab", "Tab", "Return")
    window.says("exported")
    window.close()

    assert near(pictures(ffmpeg, "part.mp4", 64, 36)[:, 18, 32, 1], [255 - 2 * frame for frame in range(25, 35)], 2)
    assert abs(pitch(sound(ffmpeg, "part.mp4")) - 800) < 5 and ffprobe("part.mp4")["streams"][1]["channels"] == 2
    line = shlex.split(window.said().partition("copied: ")[2].splitlines()[0])
    assert line[7:] == "--start 1 --duration 0.4 --crf 18 --speed veryfast --audio-channels 2".split()
    exported = Path("part.mp4").read_bytes()
    reelay(*line[1:], "--overwrite", "--backend", "cpu")
    assert Path("part.mp4").read_bytes() == exported


@pytest.mark.release_only
@pytest.mark.parametrize("number, name, codec", [
    (1, "out.mp4", "hevc"), (2, "out.webm", "vp9"), (3, "out.mov", "prores"), (4, "out.mkv", "ffv1"),
    (5, "out.gif", "gif")])
def test_each_format_is_exported(play, make_clip, ffprobe, number, name, codec):
    leave(export_format=number, export_quality=0, export_speed=0, export_sound=1)
    window = play(make_clip(sound=True), "--paused")
    window.answer_dialog("ctrl+e", Path.cwd() / "out")
    window.says("exported")
    assert ffprobe(name)["streams"][0]["codec_name"] == codec


def test_a_warning_about_one_file_does_not_allow_replacing_that_of_another_format(play, numbered):
    def warns():
        return (np.abs(window.pixels()[545:580, 340:600].astype(int) - AMBER).max(axis=2) < 40).any()

    for name in ("mine.mp4", "mine.webm"):
        Path(name).write_text("mine")
    window = play(numbered, "--paused")
    window.press("ctrl+e")
    window.wait(window.field_with_keys)
    window.press(*"mine", "Return")
    window.wait(lambda: warns() and window.field_with_keys())
    window.press("Tab")
    window.wait(lambda: not window.field_with_keys())
    window.press("Tab", "Return", "w", "Return")  # WebM.
    window.wait(lambda: not warns())
    window.press(*["Tab"] * 6, "Return")
    window.wait(lambda: warns() or "exported" in window.said())
    assert Path("mine.webm").read_text() == "mine"


def test_dropped_files_are_queued_and_one_that_fails_or_is_cancelled_stops_no_other(play, numbered, ffmpeg):
    os.mkfifo("endless.mkv")
    Path("notes.mp4").write_text("no video")
    Path("numbered-filtered.mp4").write_text("mine")
    Path("talk.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello there\n")
    window = play(numbered, "--paused", "-f", "resize=256x144")
    window.drop(Path("endless.mkv"), Path("talk.srt"), Path("notes.mp4"), numbered)
    window.type(Path.cwd())
    window.ask_to_close()
    window.shows((800, 396), ACCENT)  # It asks first.
    window.press("Escape")
    window.shows((640, 300), BLACK, 1)
    window.click((683, 583))  # The cross of the first row.
    window.says("endless-filtered.mp4 was cancelled")
    window.says("cannot export")
    window.says("exported")
    window.close()
    frames = pictures(ffmpeg, "numbered-filtered-2.mp4", 256, 144)
    assert len(frames) == 100 and frames[0, 110:].max() > 200 and frames[30, 110:].max() < 70
    assert Path("numbered-filtered.mp4").read_text() == "mine"
    assert len(list(Path().glob("*filtered*"))) == 2


def test_a_redaction_and_a_crop_by_mouse_hide_the_same_thing_in_the_export(play, ffmpeg):
    """A pixel of the clip is three of the window, whose picture begins at row 90."""
    ffmpeg("-f", "lavfi", "-i", "color=blue:s=320x180:d=0.2,drawbox=40:40:40:30:red:fill",
           "-c:v", "ffv1", "secret.mkv")
    window = play("secret.mkv", "--paused", "-f", "crop=0:0:320:180,redact=100:100:40:40")
    window.shows((360, 450), BLACK)
    window.drag((360, 450), (168, 258), taken=lambda: near(window.color((300, 390)), TEXT),
                done=lambda: near(window.color((108, 198)), TEXT))
    window.shows((228, 318), ACCENT)
    pull_to(window, (228, 318), (252, 312))
    window.shows((235, 290), BLACK)
    window.click(FIRST_MARK)
    window.shows((235, 290), RED)  # As the crop gets it.
    window.click((318, 22))  # 1:1
    window.shows((210, 360), ACCENT)
    pull_to(window, (750, 630), (690, 570))
    window.drag((450, 330), (300, 390), taken=lambda: near(window.color((690, 570)), TEXT),
                done=lambda: near(window.color((540, 630)), TEXT))
    window.says("the redaction has moved")
    window.press("Escape", "c")
    window.shows((270, 160), RED)  # Before, where after is black.
    window.press("c")
    window.shows((270, 160), BLACK)
    window.answer_dialog("ctrl+e", "hidden")
    window.says("exported")
    assert window.close()["chain"] == "crop=20:20:160:160,redact=16:16:48:38"
    frame = pictures(ffmpeg, "hidden.mp4", 160, 160)[0]
    assert frame[..., 0].max() < 60 and near(frame[30, 30], BLACK, 8) and near(frame[80, 80], BLUE, 8)


def test_an_overlay_a_text_and_a_key_are_set_on_the_picture_even_under_the_statistics(play, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=0x28B43C:s=320x180:d=0.2,format=gbrp", "-c:v", "ffv1", "green.mkv")
    ffmpeg("-f", "lavfi", "-i", "color=red:s=40x20", "-frames:v", 1, "logo.png")
    window = play("green.mkv", "--paused", "-f", "key=red:behind=blue,overlay=logo.png,text=HH:size=20:x=20:y=20")
    window.shows(CENTER, GREEN)
    window.click((1067, 144))  # The dropper.
    window.shows((20, 22), ACCENT)
    window.shows((30, 96), GREEN)  # It picks from the picture before the filters, once that has come.
    window.click(CENTER)
    window.shows(CENTER, BLUE)
    window.wait(lambda: not near(window.color((30, 96)), RED, 100))  # The statistics are back.
    window.drag((30, 96), (330, 246), taken=lambda: near(window.color((120, 150)), TEXT),
                done=lambda: near(window.color((420, 300)), TEXT))
    window.shows((420, 300), ACCENT)
    pull_to(window, (420, 300), (540, 360))
    window.drag((90, 540), (690, 540), taken=lambda: not near(window.color((540, 360)), ACCENT),
                done=lambda: window.pixels()[520:560, 660:740].min(axis=2).max() > 200)
    window.press("Up", "Escape", "t", "s")
    window.shows((30, 70), STAGE_GREY, 1)
    window.says("saved")
    assert window.close()["chain"] == (
        "key='#28b43c':behind=blue,overlay=logo.png:x=100:y=50:size=80x,text=HH:x=220:y=22:size=20")
    still = pictures(ffmpeg, next(Path().glob("reelay-*.png")), 320, 180)[0]
    assert near(still[52, 102], RED) and near(still[88, 178], RED) and near(still[92, 182], BLUE)
    assert still[140:160, 220:245].min(axis=2).max() > 200


def test_an_undo_that_brings_another_filter_puts_the_dropper_away(play, numbered):
    Path("key.preset").write_text("key")
    window = play(numbered, "--paused", "-f", "flip")
    window.drop(Path("key.preset"))
    window.shows((978, 260), (0x22, 0x23, 0x26))  # Its card is the longer one.
    window.click((1067, 144))
    window.shows((30, 10), ACCENT)  # Done.
    window.press("ctrl+z")
    window.wait(lambda: not near(window.color((30, 10)), ACCENT))


def test_a_recording_has_what_is_heard_through_a_pause_and_a_seek(play, sound_server, numbered, ffmpeg, ffprobe):
    window = play(numbered, "--paused")
    window.shows(CENTER, BLACK, 1)
    window.press("r")
    window.says("recording to")
    window.press("space")
    window.wait(lambda: window.color(CENTER)[0] > 60)
    window.press("space", "Home")
    window.shows(CENTER, BLACK, 1)
    window.press("space")
    window.shows(CENTER, (198,) * 3, 1)
    window.press("r")
    window.says("saved")
    assert "without sound" not in window.said()

    (path,) = Path().glob("*.mp4")
    packets = ffprobe(path, "-show_packets", "-select_streams", "v")["packets"]
    times = sorted(float(packet["pts_time"]) for packet in packets)
    numbers = np.round(pictures(ffmpeg, path, 64, 36)[:, 18, 32, 1] / 2)
    samples = sound(ffmpeg, path)
    assert (np.diff(numbers) < -20).sum() == 1 and abs(samples.size / 48000 - times[-1]) < 0.15
    wrong = [number for seconds, number in zip(times, numbers) if number % 25 not in (0, 24) and
             pitch(samples[round(seconds * 48000):][:960]) != 400 * (number // 25 + 1)]
    assert len(wrong) <= 1, "but for the frame before the seek, each has its own sound"


@pytest.mark.skipif(not RTMP_MODULE.exists(), reason="needs nginx with its RTMP module")
def test_the_screen_with_a_camera_and_a_microphone_is_recorded_and_goes_live(play, sound_server, devices, ffmpeg,
                                                                             ffprobe, tmp_path_factory):
    ffmpeg("-f", "lavfi", "-i", "color=red:size=1280x720", "-frames:v", 1, "-pix_fmt", "yuvj422p",
           devices.file(0, ".jpg"))
    devices.plug(0)
    devices.plug(2, "busy")
    window = play()
    window.shows(WELCOME_CAMERA, FIELD_GREY)
    window.answer_dialog("ctrl+o", "screen:320x180+960+500")  # An empty part of the filter panel.
    window.says("reading the screen")
    window.shows(CENTER, (0x18, 0x19, 0x1B))
    window.press("d", "l", "Return", "k", "s", "Return")  # Lay over; Studio.
    window.shows((830, 550), RED)
    window.wait(lambda: level_shows(window))
    window.press("r")

    with RtmpServer(tmp_path_factory.mktemp("rtmp")) as server:
        def has_sent(seconds):
            began = time.monotonic()
            window.wait(lambda: server.recording().exists() and server.recording().stat().st_size > 20_000 and
                        time.monotonic() > began + seconds)

        window.press("b")
        window.type(server.url().removesuffix("/Key123"), then="Tab")
        window.type("Key123")
        has_sent(2)
        server.stop()
        window.says("trying to connect again")
        for name, cause in [("/dev/video2", "is busy"), (f"rtsp://127.0.0.1:{server.port}/none", "/none")]:
            window.answer_dialog("ctrl+o", name)
            window.says(cause)
        server.start()
        window.says("again after")
        has_sent(1)
        window.press("q", "Return", "q")  # Keep running, and then not.
        assert "saved" not in window.said()
        window.press("Tab", "Return")
        figures = window.result()["stream"]

    assert figures["reconnections"] == 1 and figures["bits_per_second"] > 50_000
    for path in (server.recording(), next(Path().glob("*.mp4"))):
        frame = pictures(ffmpeg, path, 320, 180)[-1]
        assert near(frame[155, 276], RED, 12) and near(frame[60, 100], (0x18, 0x19, 0x1B), 8)
        assert abs(pitch(sound(ffmpeg, path)) - 660) < 5
    assert (np.abs(sound(ffmpeg, path)) < 0.01).mean() < 0.15, "a sine passes 0, but has no gaps"
    picture, voice = (float(stream["duration"]) for stream in ffprobe(path)["streams"])
    assert abs(picture - voice) < 0.2 and picture > 3
    assert "Key123" not in window.said() + settings().read_text()
    assert json.loads(settings().read_text())["stream_url"] == server.url().replace("Key123", "***")


def test_with_a_microphone_a_pause_is_recorded_as_a_frozen_picture(play, sound_server, devices, ffmpeg, ffprobe):
    window = play(devices.plug(0), "--camera-mode", "320x240", "--paused", "--mic", "room.monitor", "-o", "take.mp4")
    window.wait(lambda: Path("take.mp4").exists() and level_shows(window))
    time.sleep(2)
    window.press("r")
    window.says("saved")
    assert float(ffprobe("take.mp4")["streams"][0]["duration"]) > 1
    assert abs(pitch(sound(ffmpeg, "take.mp4")) - 660) < 5


def test_a_recording_goes_on_with_another_input_but_not_one_that_the_filters_do_not_fit(play, ffmpeg):
    for color, size in [("red", "128x72"), ("green", "32x18"), ("blue", "256x144")]:
        ffmpeg("-f", "lavfi", "-i", f"color={color}:s={size}:d=0.4", f"{color}.mkv")
    window = play("red.mkv", "-f", "crop=64:0:64:36", "-o", "both.mp4")
    window.shows(CENTER, RED)
    window.drop(Path("green.mkv"))
    window.says("the filters do not fit green.mkv")
    window.drop(Path("blue.mkv"))
    window.shows(CENTER, BLUE)
    window.press("Home", "r")
    window.says("saved")
    frames = pictures(ffmpeg, "both.mp4", 64, 36)
    assert near(frames[0, 18, 32], RED) and near(frames[-1, 18, 32], BLUE)


def test_a_still_has_the_shape_that_the_window_shows(play, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=blue:s=96x72:d=0.1,setsar=4/3", "wide.mkv")
    window = play("wide.mkv", "--paused")
    window.press("s")
    window.says("saved")
    assert near(pictures(ffmpeg, next(Path().glob("*.png")), 128, 72)[0], BLUE)
