"""The window: picture, playing, editing and saving."""

import json
import os
import shlex
import signal
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from desk import ACCENT, CENTER, PANEL_GREY, STAGE_GREY, TEXT, near

RED, GREEN, BLUE, WHITE = (200, 40, 40), (40, 180, 60), (40, 60, 200), (235, 235, 235)
# A 16:9 picture lies from (0, 90) to (960, 630).
TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT = (300, 200), (660, 200), (300, 450), (660, 450)
FIRST_SLIDER, FIRST_SLIDER_END, FIRST_BYPASS, FIRST_REMOVE = (1061, 144), (1189, 144), (1216, 111), (1250, 111)
FIRST_BROWSE, SECOND_MARK = (1242, 144), (1178, 195)


@pytest.fixture(scope="session")
def quadrants(ffmpeg, tmp_path_factory):
    """Makes a 128x72 clip of red, green, blue and white quarters, in reading order."""
    picture = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(36, 0).repeat(64, 1)

    def make(matrix="bt709", levels="tv", aspect="1", turned=False):
        path = tmp_path_factory.mktemp("clip") / "quadrants.mp4"
        ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "128x72", "-r", 10, "-i", "-", "-vf",
               f"scale=out_color_matrix={matrix}:out_range={levels},format=yuv420p,setsar={aspect}", "-qp", 0,
               "-colorspace", matrix, "-color_range", levels, path, input=picture.tobytes() * 10)
        if turned:
            data = bytearray(path.read_bytes())
            struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, 0, -1 << 16, 0, 1 << 16, 0)
            path.write_bytes(data)
        return path
    return make


@pytest.fixture(scope="session")
def counter(ffmpeg, tmp_path_factory):
    """25 seconds at one frame a second, in which frame N is the grey 10 * N."""
    path = tmp_path_factory.mktemp("clip") / "counter.mkv"
    frames = b"".join(bytes([10 * number]) * (64 * 36) for number in range(25))
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", "64x36", "-r", 1, "-i", "-", "-c:v", "ffv1", "-color_range",
           "pc", path, input=frames)
    return path


def grey(level):
    return (level,) * 3


def is_grey(color):
    return np.ptp(color) <= 2


@pytest.mark.parametrize("matrix, levels", [("bt709", "tv"), ("smpte170m", "pc")])
def test_colours_follow_the_tags(play, quadrants, matrix, levels):
    window = play(quadrants(matrix, levels))
    for place, color in {TOP_LEFT: RED, TOP_RIGHT: GREEN, BOTTOM_LEFT: BLUE, BOTTOM_RIGHT: WHITE}.items():
        window.shows(place, color)
    assert near(window.color((700, 86)), STAGE_GREY) and near(window.color((700, 93)), GREEN)
    assert window.close()["display"] == "host copy"


def test_a_rotated_anamorphic_clip_is_upright_and_in_shape(play, quadrants):
    window = play(quadrants(aspect="2", turned=True))  # Counterclockwise: 72 wide and 256 high, so 178x632 here.
    for place, color in {(400, 200): GREEN, (560, 200): WHITE, (400, 500): RED, (560, 500): BLUE}.items():
        window.shows(place, color)
    assert near(window.color((385, 500)), STAGE_GREY) and near(window.color((575, 500)), STAGE_GREY)


def test_steps_and_seeks(play, counter):
    window = play(counter, "--paused")
    window.shows(CENTER, grey(0))
    for key, frame in [("period", 1), ("Right", 6), ("comma", 5), ("Up", 24), ("Home", 0)]:
        window.press(key)
        window.shows(CENTER, grey(10 * frame))
    window.click((482, 698))  # The middle of the seek bar.
    window.shows(CENTER, grey(120))
    window.press("space")
    window.wait(lambda: window.color(CENTER)[0] >= 130)


def test_a_paused_picture_follows_edits_and_undo(play, quadrants):
    window = play(quadrants(), "--paused", "-f", "blur=0")
    by_the_edge = (450, 200)
    window.shows(by_the_edge, RED)
    window.drag(FIRST_SLIDER, FIRST_SLIDER_END, taken=lambda: True,
                done=lambda: not near(window.color(by_the_edge), RED, 40))
    window.press("ctrl+z")
    window.shows(by_the_edge, RED)
    window.press("ctrl+shift+z")
    window.wait(lambda: not near(window.color(by_the_edge), RED, 40))
    window.click(FIRST_BYPASS)
    window.shows(by_the_edge, RED)
    window.click(FIRST_BYPASS)
    window.wait(lambda: not near(window.color(by_the_edge), RED, 40))
    assert window.close()["chain"] == "blur=20"


def test_filters_are_reordered_and_removed(play, quadrants):
    window = play(quadrants(), "--paused", "-f", "blur=0,color=format=gray")
    window.wait(lambda: is_grey(window.color(TOP_LEFT)) and window.color(TOP_LEFT)[0] > 40)
    window.drag((1080, 111), (1080, 292), taken=lambda: near(window.color((1080, 92)), ACCENT, 30),
                done=lambda: near(window.color((1080, 272)), ACCENT, 30))
    window.wait(lambda: not near(window.color((1080, 272)), ACCENT, 30))
    window.click(FIRST_REMOVE)
    window.shows(TOP_LEFT, RED)
    assert window.close()["chain"] == "blur=0"


def test_a_rectangle_is_drawn_on_the_picture_that_its_filter_gets(play, quadrants):
    window = play(quadrants(), "--paused", "-f", "flip,crop=0:0:64:36,color=format=gray")
    window.wait(lambda: is_grey(window.color(TOP_LEFT)) and window.color(TOP_LEFT)[0] > 40)
    window.click(SECOND_MARK)
    window.shows(TOP_LEFT, GREEN)
    window.drag((870, 570), (540, 390), taken=lambda: near(window.color((480, 360)), TEXT),
                done=lambda: near(window.color(BOTTOM_RIGHT), BLUE))
    window.shows((540, 390), ACCENT)
    window.press("Escape")
    window.wait(lambda: is_grey(window.color(BOTTOM_RIGHT)))
    assert window.close()["chain"] == "flip,crop=72:40:44:24,color=format=gray"


def test_filters_that_look_ahead_show_the_paused_and_the_last_frame(play, counter):
    window = play(counter, "--paused", "-f", "deinterlace=order=tff,denoise=1")
    for key, frame in [("period", 1), ("Up", 24), ("comma", 23), ("comma", 22), ("space", 24)]:
        window.press(key)
        window.shows(CENTER, grey(10 * frame))


def test_hdr_is_tone_mapped(play, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=s=64x36:d=0.1,format=yuv420p10,geq=723:512:512", "-c:v", "ffv1",
           "-vf", "setparams=color_trc=smpte2084", "1000 nits.mkv")
    play("1000 nits.mkv", "--paused").shows(CENTER, grey(255))


def test_wide_gamut_is_shown_and_saved_as_srgb(play, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=0xC83232:s=64x36:d=0.1,format=gbrp", "-c:v", "ffv1", "-vf",
           "setparams=color_primaries=smpte432:color_trc=iec61966-2-1", "p3.mkv")
    window = play("p3.mkv", "--paused")
    window.shows(CENTER, (218, 24, 40))
    window.press("s")
    window.says("saved")
    assert near(tuple(ffmpeg("-i", next(Path().glob("*.png")), "-f", "rawvideo", "-pix_fmt", "rgb24", "-")[:3]),
                (218, 24, 40))


def test_a_sequence_seeks_and_is_exported_at_its_rate(play, counter, ffmpeg, ffprobe):
    ffmpeg("-i", counter, "-start_number", 1001, "shot.%04d.png")
    os.remove("shot.1024.png")
    window = play("shot.####.png", "--paused", "--input-rate", 1)
    for key, frame in [("period", 1), ("Up", 24), ("comma", 22), ("comma", 22), ("comma", 21), ("Down", 0)]:
        window.press(key)
        window.shows(CENTER, grey(10 * frame))
    window.answer_dialog("ctrl+e", Path.cwd() / "whole")
    window.says("exported")
    assert float(ffprobe("whole.mp4")["format"]["duration"]) == 25


def test_a_lut_is_picked_in_a_dialog(play, quadrants, tmp_path):
    (tmp_path / "negative.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    window = play(quadrants(), "--paused", "-f", "lut=''")
    window.point(FIRST_BROWSE)
    window.shows(TOP_LEFT, RED)
    window.click(FIRST_BROWSE)
    window.type(tmp_path / "negative.cube")
    window.shows(TOP_LEFT, [255 - level for level in RED])


def test_the_divider_splits_before_from_after(play, quadrants):
    window = play(quadrants(), "--paused", "-f", "color=format=gray")
    window.press("c")
    window.shows(TOP_LEFT, RED)
    assert is_grey(window.color(TOP_RIGHT))
    window.drag((490, 250), (800, 250), taken=lambda: near(window.color((490, 250)), grey(237)),
                done=lambda: near(window.color(TOP_RIGHT), GREEN))
    assert is_grey(window.color((880, 200)))


def test_zoom_and_full_screen(play, quadrants):
    window = play(quadrants(), "--paused")
    window.shows(TOP_LEFT, RED)
    window.press("1")
    window.shows(TOP_LEFT, STAGE_GREY)
    window.shows((420, 330), RED)
    window.press("z", "f")
    window.shows((1270, 10), GREEN)
    window.press("Escape")
    window.shows((1270, 600), PANEL_GREY)


def test_the_scopes_show_the_picture(play, counter):
    window = play(counter, "--paused")
    window.press("h", "Up")  # The grey 240, which is a line near the top of the waveform.
    window.wait(lambda: window.pixels()[540:552, 700, 1].max() > 150)
    assert window.pixels()[560:660, 700, 1].max() < 60


def test_a_bad_drop_leaves_the_video_alone_and_a_good_one_plays(play, quadrants, counter, tmp_path):
    window = play(quadrants(), "--paused")
    window.shows(TOP_LEFT, RED)
    (tmp_path / "notes 100%.mp4").write_text("no video")
    window.drop(tmp_path / "notes 100%.mp4")
    window.says("notes 100%.mp4")
    assert near(window.color(TOP_LEFT), RED)
    window.drop(counter)
    window.wait(lambda: is_grey(window.color(TOP_LEFT)))


def test_with_no_input_the_demo_runs_and_a_file_can_be_opened(play, quadrants):
    window = play()
    window.wait(lambda: not near(window.color(CENTER), STAGE_GREY))
    first = window.pixels()[150:500, :960].copy()
    window.wait(lambda: (window.pixels()[150:500, :960] != first).any())
    window.press("space")
    window.answer_dialog("ctrl+o", quadrants())
    window.shows(TOP_LEFT, RED)
    assert window.close()["chain"] == "", "the demo's filters go with the demo"


def test_the_demo_plays_the_stretch_that_convert_writes(play, reelay):
    stretch = ("--start", 2, "--duration", 0.03)
    reelay("play", "demo", *stretch, "-o", "played.y4m", "--backend", "cpu", "--exit-at-end")
    reelay("convert", "demo", *stretch, "-o", "converted.y4m")
    assert Path("played.y4m").read_bytes() == Path("converted.y4m").read_bytes()


def test_the_dialog_opens_a_file_whose_name_cannot_be_typed(play, quadrants, counter, tmp_path):
    (tmp_path / os.fsdecode("🌊 ".encode() + b"caf\xe9.mp4")).write_bytes(quadrants().read_bytes())
    (tmp_path / "z.mkv").write_bytes(counter.read_bytes())
    window = play("z.mkv", "--paused")
    window.press("ctrl+o")
    window.wait(window.field_with_keys)
    window.click((500, 248))  # The second row.
    window.shows((930, 587), ACCENT, 30)  # Open, now that there is a name.
    window.wait(window.field_with_keys)
    window.press("Return")
    window.shows(TOP_LEFT, RED)


def test_still_export_preset_and_copied_line_give_the_same_picture(play, reelay, quadrants, ffmpeg, ffprobe):
    clip = quadrants()
    window = play(clip, "--paused", "-f", "resize=64x36,color=format=gray")
    window.press("s", "ctrl+c")
    window.says("saved")
    window.answer_dialog("ctrl+e", Path.cwd() / "whole")
    window.says("exported")
    window.answer_dialog("ctrl+s", "mine")
    window.says("mine.preset")
    window.close()

    line = shlex.split(window.said().partition("copied: ")[2].splitlines()[0])
    reelay(*line[1:])
    reelay("convert", clip, "-o", "preset.mp4", "--preset", "mine")
    pictures = [np.frombuffer(ffmpeg("-i", name, "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "gray", "-"), np.uint8)
                for name in [next(Path().glob("*.png")), "whole.mp4", "quadrants-filtered.mp4", "preset.mp4"]]
    assert all(picture.size == 64 * 36 and near(picture, pictures[0].astype(int), 12) for picture in pictures)
    assert ffprobe("whole.mp4")["streams"][0]["nb_read_frames"] == "10"


def test_the_copied_line_encodes_as_the_window_would(play, reelay, quadrants, ffprobe):
    window = play(quadrants(), "--paused", "--codec", "ffv1", "--encoder-option", "level=3", "--overwrite")
    window.press("ctrl+c")
    window.says("copied")
    line = shlex.split(window.said().partition("copied: ")[2].splitlines()[0])
    assert line[3:] == ["-o", "quadrants-filtered.mkv", "--codec", "ffv1", "--encoder-option", "level=3"]
    reelay(*line[1:])
    assert ffprobe("quadrants-filtered.mkv")["streams"][0]["codec_name"] == "ffv1"


def test_a_microphone_meant_for_a_camera_does_not_stop_the_export_of_a_file(play, quadrants):
    window = play(quadrants(), "--paused", "--mic", "default")
    window.press("ctrl+c")
    window.says("copied")
    window.answer_dialog("ctrl+e", Path.cwd() / "whole")
    window.says("exported")
    assert "--mic" not in window.said()


def test_closing_or_a_signal_ends_a_recording_as_a_whole_file(play, ffprobe, counter):
    window = play(counter, "--paused")
    window.shows(CENTER, grey(0))
    window.press("r")
    window.says("recording to")
    for frame in (1, 2):
        window.press("period")
        window.shows(CENTER, grey(10 * frame))
    window.process.send_signal(signal.SIGINT)
    window.result(status=130)
    assert ffprobe(next(Path().glob("*.mp4")))["streams"][0]["nb_read_frames"] in ("2", "3")


def test_a_killed_window_leaves_its_recording(play, ffprobe, wait_until):
    window = play("demo", "-f", "resize=64x48", "-o", "kept.mp4")
    wait_until(Path("kept.mp4").exists)
    window.process.kill()
    window.process.wait()
    assert int(ffprobe("kept.mp4")["streams"][0]["nb_read_frames"]) > 0


def test_sound_reaches_the_device(play, make_clip, monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard"))
    report = play(make_clip(frames=20, rate=10, sound=True), "--exit-at-end").result()
    assert report["frames"] + report["dropped"]["decoder"] + report["dropped"]["pipeline"] == 20
    left = np.fromfile(tmp_path / "heard", np.float32)[::2]
    assert abs(np.abs(np.fft.rfft(left)).argmax() * 48000 / left.size - 440) < 5


def test_a_paused_window_draws_nothing(play, counter):
    window = play(counter, "--paused")
    window.shows(CENTER, grey(0))
    time.sleep(2)
    assert window.close()["draws"] < 20


@pytest.mark.release_only
@pytest.mark.parametrize("load, dragged", [("--busy", "blur=1.5,"), ("--call", "background,")])
def test_the_script_that_measures_the_window_finds_its_slider(play, reelay, models, monkeypatch, load, dragged):
    monkeypatch.setenv("REELAY", str(reelay.path))
    script = Path(__file__).parents[2] / "scripts/measure-play"
    output = subprocess.check_output([script, "320x180", "5", "4", load, "--backend", "cpu"], timeout=120)
    assert dragged not in json.loads(output)["chain"]


def test_without_a_gpu_the_ab_view_has_no_figures(play, counter):
    window = play(counter, "--paused", "--ab")
    window.press("g")
    window.says("graphs need an NVIDIA GPU")
    report = window.close()
    assert (report["ab"], report["mode"], report["graph_launches"]) == (None, "stream", 0)


def test_the_layout_is_remembered_and_damaged_settings_are_survived(play, counter):
    settings = Path(os.environ["HOME"]) / ".local/state/reelay/window.json"
    settings.parent.mkdir(parents=True)
    settings.write_bytes(b'{"version": 1, "wi\xff\0')
    window = play(counter, "--paused")
    window.says("damaged")
    window.shows((1100, 400), PANEL_GREY)
    window.press("p")
    window.shows((1100, 400), grey(0))
    window.press("q")
    window.result()
    assert json.loads(settings.read_text())["recent_files"] == [str(counter)]
    play(counter, "--paused").shows((1100, 400), grey(0))


def test_a_url_is_remembered_without_its_secrets_which_are_asked_for_again(play, guarded_url, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=blue:size=64x48:duration=0.2", "blue.mkv")
    url = guarded_url("blue.mkv")
    masked = url.replace("me:Hunter2", "***").replace("token=Key123", "***")
    window = play(url)
    window.shows(CENTER, (0, 0, 255))
    assert window.x_window()[1].get_wm_name() == f"{masked} - Reelay"
    window.press("ctrl+c")
    window.says(f"copied: reelay convert '{masked}'")
    window.close()
    settings = Path(os.environ["HOME"]) / ".local/state/reelay/window.json"
    assert json.loads(settings.read_text())["recent_files"] == [masked]

    window = play()
    window.shows((340, 640), (0x34, 0x36, 0x3B))
    window.click((400, 626))
    window.type(url)
    window.shows(CENTER, (0, 0, 255))


def test_what_cannot_start_says_why(play, reelay, counter, monkeypatch):
    assert "missing.mp4" in reelay("play", "missing.mp4", status=3).stderr
    assert "v4l2loopback" in reelay("play", counter, "-o", "/dev/video9", status=2).stderr
    assert "same file" in reelay("play", counter, "-o", counter, "--overwrite", status=2).stderr
    monkeypatch.delenv("DISPLAY")
    assert "reelay convert" in reelay("play", counter, status=1).stderr
