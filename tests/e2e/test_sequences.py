"""Image sequences as inputs and outputs."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from film import BARS, FAST, H264, Film, bars, lavfi, light, numbered

LOSSLESS = ("--codec", "ffv1", "-f", "color=format=yuv420p")


def make_sequence(ffmpeg, name, frames=6, first=1):
    ffmpeg(*numbered(frames), "-start_number", first, name)


def names(pattern="*"):
    return sorted(path.name for path in Path().glob(pattern))


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def samples(ffmpeg, name, layout, kind):
    return np.frombuffer(ffmpeg("-i", name, "-pix_fmt", layout, "-f", "rawvideo", "-"), kind)


def write_pictures(ffmpeg, name, planes, layout, *options):
    """`planes` is frames of G, B, R and perhaps A."""
    ffmpeg("-f", "rawvideo", "-s", f"{planes.shape[-1]}x{planes.shape[-2]}", "-pix_fmt", layout, "-i", "-", *options,
           name, input=planes.tobytes())


@pytest.mark.parametrize("name, typed, first", [
    ("shot.%04d.png", "shot.%04d.png", 1001), ("shot.%04d.dpx", "shot.####.dpx", 86400), ("%d.tif", "%d.tif", 8),
    ("take #2 é_%03d.JPG", "take #2 é_###.JPG", 0)])
def test_a_sequence_is_read_in_order_from_any_number(reelay, ffmpeg, name, typed, first):
    make_sequence(ffmpeg, name, first=first)
    report = reelay.json("convert", typed, "-o", "out.mkv", "--codec", "ffv1", "-f", "color=range=limited")
    assert Film("out.mkv").numbers == list(range(6))
    assert {"container": "sequence", "frame_rate": "25/1", "duration": 0.24}.items() <= report["input"].items()


def test_the_rate_sets_the_times_and_a_cut_follows_them(reelay, ffmpeg):
    make_sequence(ffmpeg, "%02d.png", 12, first=20)
    reelay("convert", "##.png", "-o", "film.mov", "--input-rate", "23.976", *FAST)
    assert Film("film.mov").video["r_frame_rate"] == "24000/1001"
    reelay("convert", "##.png", "-o", "cut.mkv", "--input-rate", 2, "--start", 1.2, "--duration", 2, *LOSSLESS)
    assert (Film("cut.mkv").numbers, Film("cut.mkv").times) == ([3, 4, 5, 6], [0, 0.5, 1, 1.5])
    assert "its last is at 0.44 s" in reelay.refusal("convert", "##.png", "-o", "a.mp4", "--start", 1, status=3)
    assert "taken as 25 a second" in reelay("explain", "##.png").stdout
    assert "image sequence" in reelay.refusal("convert", "film.mov", "-o", "a.mp4", "--input-rate", 24)


def test_a_file_of_that_name_wins(reelay, ffmpeg):
    make_sequence(ffmpeg, "a%d.png")
    os.rename("a3.png", "a%d.png")
    assert reelay.json("convert", "a%d.png", "-o", "out.y4m")["frames"] == 1


def test_a_name_that_fits_no_file_gets_the_right_one_suggested(reelay, ffmpeg):
    make_sequence(ffmpeg, "shot.%04d.png")
    assert "'shot.%04d.png'?" in reelay.refusal("convert", "shot.###.png", "-o", "out.mp4", status=3)
    assert "No such file" in reelay.refusal("convert", "gone/%d.png", "-o", "out.mp4", status=3)
    os.rename("shot.0006.png", "shot.20261231.png")
    assert "leap from 5 to 20261231" in reelay.refusal("convert", "shot.####.png", "-o", "out.mp4", status=3)


def test_missing_and_unreadable_frames_are_named_and_keep_the_timing(reelay, ffmpeg):
    make_sequence(ffmpeg, "%d.png", 9, first=0)
    for number in (2, 4, 5):
        os.remove(f"{number}.png")
    Path("0.png").write_bytes(b"")
    Path("8.png").write_text("no picture")
    report = reelay.json("convert", "%d.png", "-o", "out.mkv", *LOSSLESS, status=4)
    assert Film("out.mkv").numbers == [1, 1, 1, 3, 3, 3, 6, 7, 7]
    assert {"missing_frames": 3, "damaged_frames": 2}.items() <= report["damage"].items()
    for words in ("0.png is empty", "2.png is missing", "4.png to 5.png are missing", "8.png is not"):
        assert sum(words in line for line in report["notices"]) == 1
    reelay("convert", "%d.png", "-o", "whole.mkv", "--start", 0.24, "--duration", 0.08, *LOSSLESS)
    said = reelay("convert", "%d.png", "-o", "gap.mkv", "--start", 0.2, *LOSSLESS, status=4).stderr
    assert "5.png is missing" in said
    assert Film("gap.mkv").numbers == [3, 6, 7, 7]


@pytest.mark.parametrize("extension", ["png", "jpg", "tif", "dpx", "exr"])
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_frame_that_was_cut_short_is_named(reelay, ffmpeg, extension, share):
    ffmpeg(*lavfi("testsrc2=s=128x96,trim=end_frame=3"), f"%d.{extension}")
    reelay("convert", f"%d.{extension}", "-o", "whole.y4m")
    os.truncate(f"2.{extension}", int(os.path.getsize(f"2.{extension}") * share))
    report = reelay.json("convert", f"%d.{extension}", "-o", "out.y4m", status=4)
    assert report["frames"] == 3 and f"2.{extension}" in str(report["notices"])


def test_a_sequence_without_a_readable_frame_is_refused(reelay):
    for number in (1, 2):
        Path(f"{number}.png").write_text("no picture")
    assert "no frame of %d.png can be read" in reelay.refusal("convert", "%d.png", "-o", "out.mp4", status=3)


def test_a_sequence_loops_as_an_overlay(reelay, ffmpeg):
    make_sequence(ffmpeg, "%d.png", 3)
    ffmpeg(*numbered(7), *H264, "in.mp4")
    reelay("convert", "in.mp4", "-o", "out.mkv", "--codec", "ffv1", "-f", "overlay=%d.png")
    assert Film("out.mkv").numbers == [0, 1, 2, 0, 1, 2, 0]


@pytest.mark.parametrize("extension, layout, stored, most_error", [
    ("png", "gbrp16le", "rgb48be", 0), ("tif", "gbrp16le", "rgb48le", 0), ("dpx", "gbrp16le", "rgb48be", 0),
    ("dpx", "gbrp10le", "gbrp10be", 0), ("dpx", "gbrp12le", "gbrp12le", 0), ("exr", "gbrp16le", None, 1)])
def test_every_bit_goes_in_and_out(reelay, ffmpeg, extension, layout, stored, most_error):
    planes = np.random.default_rng(1).integers(0, 1 << int(layout[4:6]), (2, 3, 21, 34), np.uint16)
    if stored:
        write_pictures(ffmpeg, f"in%d.{extension}", planes, layout, "-pix_fmt", stored)
    else:
        write_pictures(ffmpeg, "in.mkv", planes, layout, "-c:v", "ffv1")
        reelay("convert", "in.mkv", "-o", f"in%d.{extension}", "--sequence")
    reelay("convert", f"in%d.{extension}", "-o", f"out%d.{extension}", "--sequence")
    reelay("convert", f"out%d.{extension}", "-o", "out.mkv", "--codec", "ffv1")
    assert abs(samples(ffmpeg, "out.mkv", layout, np.uint16).astype(int) - planes.ravel()).max() <= most_error


def test_dpx_becomes_prores_with_its_colours_and_depth(reelay, ffmpeg):
    ffmpeg(*bars("gbrp10le", size="1280x32"), "shot.%04d.dpx")
    reelay("convert", "shot.%04d.dpx", "-o", "out.mov", "--codec", "prores_ks")
    film = Film("out.mov")
    assert {"profile": "4444", "color_space": "bt709", "color_primaries": "bt709",
            "color_transfer": "bt709"}.items() <= film.video.items()
    assert film.bars_error() <= 2
    ramp = np.broadcast_to(np.arange(400, 528, dtype=np.uint16), (1, 3, 16, 128))
    write_pictures(ffmpeg, "ramp%d.dpx", ramp, "gbrp10le")
    reelay("convert", "ramp%d.dpx", "-o", "ramp.mov", "--codec", "prores_ks")
    luma = samples(ffmpeg, "ramp.mov", "yuv444p12le", np.uint16)[:128] / 4
    assert abs(luma - (64 + ramp[0, 0, 0] / 1023 * 876)).max() < 1.5


@pytest.mark.parametrize("extension", ["png", "jpg", "tif", "dpx"])
def test_video_becomes_pictures_in_its_colours(reelay, ffmpeg, extension):
    ffmpeg(*bars("yuv420p", "bt709"), "-colorspace", "bt709", "-c:v", "ffv1", "in.mkv")
    reelay("convert", "in.mkv", "-o", f"f.###.{extension}", "--sequence", "--first-number", 999)
    assert names("f.*") == [f"f.{number}.{extension}" for number in (1000, 1001, 999)]
    picture = Film(f"f.1001.{extension}")
    assert picture.bars_error() <= 3
    assert picture.video.get("color_transfer") != "linear"


@pytest.mark.parametrize("precision", ["half", "float"])
def test_linear_light_looks_right_in_a_video(reelay, ffmpeg, precision):
    light = np.repeat(np.array([-1, 0.001, 0.18, 0.5, 1, 9], np.float32), 16)
    write_pictures(ffmpeg, "%d.exr", np.broadcast_to(light, (2, 3, 16, 96)), "gbrpf32le", "-format", precision)
    reelay("convert", "%d.exr", "-o", "out.mov", "--codec", "prores_ks")
    assert [cell[1] for cell in Film("out.mov").cells(6)[1]] == pytest.approx([0, 3, 118, 188, 255, 255], abs=1.5)


def test_video_becomes_linear_light(reelay, ffmpeg):
    ffmpeg(*bars("yuv444p10le", "bt709"), "-colorspace", "bt709", "-c:v", "ffv1", "in.mkv")
    reelay("convert", "in.mkv", "-o", "%d.exr", "--sequence")
    green, blue, red = samples(ffmpeg, "3.exr", "gbrpf32le", np.float32).reshape(3, 32, 128)[:, 16, 8::16]
    signal = np.array(BARS) / 255
    wanted = np.where(signal > 0.04045, ((signal + 0.055) / 1.055) ** 2.4, signal / 12.92)
    assert np.stack([red, green, blue], 1) == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("transfer, code", [("smpte2084", 723), ("arib-std-b67", 940)])
def test_hdr_keeps_its_highlights_in_exr(reelay, ffmpeg, transfer, code):
    ffmpeg(*lavfi(f"color=s=16x16:d=0.04,format=yuv420p10,geq={code}:512:512"), "-c:v", "ffv1",
           *light(transfer=transfer), "1000 nits.mkv")
    reelay("convert", "1000 nits.mkv", "-o", "out.exr")
    assert samples(ffmpeg, "out.exr", "gbrpf32le", np.float32) == pytest.approx(1000 / 203, rel=0.01)


def test_exr_is_premultiplied_and_a_glow_stays_visible(reelay, ffmpeg):
    planes = np.empty((1, 4, 2, 2), np.float32)
    planes[0, :3], planes[0, 3] = [0.09, 0.18], [0.5, 0]
    write_pictures(ffmpeg, "in.exr", planes, "gbrapf32le")
    reelay("convert", "in.exr", "-o", "out.png")
    half_clear, glow = samples(ffmpeg, "out.png", "rgba64le", np.uint16).reshape(4, 4)[:2] / 257
    assert half_clear == pytest.approx([118, 118, 118, 127.5], abs=1)
    assert glow == pytest.approx([255, 255, 255, 118], abs=1)
    reelay("convert", "in.exr", "-o", "out.exr")
    assert samples(ffmpeg, "out.exr", "gbrapf32le", np.float32)[::4] == pytest.approx([0.09] * 3 + [0.5], abs=1e-4)


def test_a_slow_rate_gives_thumbnails_beside_a_video(reelay, ffmpeg):
    ffmpeg(*numbered(30, rate=1), *lavfi("sine=d=30:r=8000"), *H264, "in.mp4")
    said = reelay("convert", "in.mp4", "-o", "%02d.png", "-o", "out.mp4", "--sequence", "-f", "fps=1/10").stderr
    assert [Film(name).numbers[0] for name in names("*.png")] == Film("out.mp4").numbers
    assert names("*.png") == ["01.png", "02.png", "03.png"] and "png cannot hold it" in said
    assert Film("out.mp4").tracks("audio")


def test_without_the_option_a_name_is_only_a_name(reelay, make_clip):
    assert "--sequence writes them all" in reelay("convert", make_clip(), "-o", "%04d.png").stderr
    assert names() == ["%04d.png"]


@pytest.mark.parametrize("arguments, words", [
    (("a.png", "--sequence"), "no place for a number"), (("%d.mp4", "--sequence"), "output of pictures"),
    (("%d.png", "--first-number", 5), "needs --sequence"), (("gone/%d.png", "--sequence"), "folder does not exist")])
@pytest.mark.parametrize("command", ["convert", "explain"])
def test_a_wrong_sequence_output_is_refused(reelay, make_clip, command, arguments, words):
    assert words in reelay.refusal(command, make_clip(), "-o", *arguments)


def test_existing_frames_need_overwrite(reelay, make_clip):
    for name in ("7.png", "12.png"):
        Path(name).write_text("mine")
    command = ("convert", make_clip(), "-o", "%d.png", "--sequence")
    assert "7.png already exists" in reelay(*command, status=2).stderr
    assert contents() == {"7.png": b"mine", "12.png": b"mine"}
    assert "12.png and any later frames were there before" in reelay(*command, "--overwrite").stderr
    assert len(names()) == 11 and Film("7.png").size == (64, 48)


def test_the_input_is_never_replaced(reelay, ffmpeg):
    make_sequence(ffmpeg, "a%02d.png")
    os.link("a03.png", "b9.png")
    before = contents()
    for arguments in (("a%02d.png", "-o", "./a##.png", "--sequence"), ("a%02d.png", "-o", "b%d.png", "--sequence"),
                      ("a%02d.png", "-o", "a04.png"), ("a01.png", "-o", "a%02d.png", "--sequence"),
                      ("demo", "-f", "overlay=a%02d.png", "-o", "a%02d.png", "--sequence")):
        assert "same file" in reelay.refusal("convert", *arguments, "--overwrite")
    assert contents() == before


def test_an_interrupted_run_changes_nothing(reelay, make_clip, wait_until):
    Path("1.png").write_text("mine")
    process = reelay.start("convert", "-", "-o", "%d.png", "--sequence", "--overwrite", "--threads", 1,
                           stdin=subprocess.PIPE)
    process.stdin.write(make_clip("long.y4m", frames=40).read_bytes())
    process.stdin.flush()
    wait_until(lambda: names(".*/2.png"))
    process.send_signal(signal.SIGINT)
    assert process.wait() == 128 + signal.SIGINT
    assert contents() == {"1.png": b"mine"}


def test_a_batch_says_that_it_passes_over_a_sequence(reelay, ffmpeg):
    os.mkdir("in")
    make_sequence(ffmpeg, "in/shot.%04d.dpx")
    assert "sequence in/shot.%04d.dpx (6 frames)" in reelay("batch", "in", "-o", "out").stderr
    assert reelay.json("batch", "in", "-o", "out")["sequences_passed_over"] == [
        {"name": "in/shot.%04d.dpx", "frames": 6}]
    assert "not image sequences" in reelay("batch", "in/shot.####.dpx", "-o", "out", status=3).stdout
    assert "reelay convert" in reelay.refusal("batch", "in", "-o", "out", "--sequence")


def test_a_batch_redoes_its_files_when_a_frame_of_an_overlay_changes(reelay, ffmpeg, make_clip):
    make_sequence(ffmpeg, "%d.png", 3)
    command = ("batch", make_clip(), "-o", "out", "-f", "overlay=%d.png", "--settle", 0, *FAST)
    assert [reelay.json(*command)["converted"] for _ in range(2)] == [1, 0]
    Path("3.png").write_bytes(Path("1.png").read_bytes())
    assert reelay.json(*command)["converted"] == 1


@pytest.mark.parametrize("start, timecode", [(0, "10:20:30:01"), (0.08, "10:20:30:03")])
def test_the_timecode_of_dpx_is_kept_and_can_be_drawn(reelay, ffmpeg, start, timecode):
    ffmpeg(*lavfi("color=s=320x180"), "-frames:v", 4, "-pix_fmt", "rgb24", "a.%d.dpx")
    for number in range(1, 5):
        file = Path(f"a.{number}.dpx")
        order = "big" if file.read_bytes().startswith(b"SDPX") else "little"
        header = bytearray(file.read_bytes()[:1664] + bytes(384))
        header[4:8] = (2048).to_bytes(4, order)
        header[1920:1924] = (0x10203000 + number).to_bytes(4, order)
        file.write_bytes(header + file.read_bytes()[1664:])
    reelay("convert", "a.%d.dpx", "-o", "out.mov", "--start", start)
    assert Film("out.mov").video["tags"]["timecode"] == timecode
    for name, text in (("field.png", "{timecode}"), ("typed.png", timecode)):
        reelay("convert", "a.%d.dpx", "-o", name, "--start", start, "-f", f"text='{text}'")
    assert Path("field.png").read_bytes() == Path("typed.png").read_bytes()
