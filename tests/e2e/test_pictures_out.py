"""GIF, the colours of stills, and raw RGB."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from film import FAST, H264, Film, lavfi, light, numbered

SUNSET = "gradients=s=96x64:c0=0x203080:c1=0xf0a040:x0=0:y0=0:x1=95:y1=63:seed=1:speed=0.05,trim=end_frame=10"


def rgb(name):
    return np.frombuffer(Film(name).decoded("-pix_fmt", "rgb24"), np.uint8).astype(float)


def psnr(name, original):
    return 10 * np.log10(255 ** 2 / np.mean((rgb(name) - rgb(original)) ** 2))


def delays(name):
    """In hundredths of a second, as the file has them."""
    blocks = re.findall(rb"(?s)\x21\xf9\x04.(..).\x00\x2c", Path(name).read_bytes())
    return [int.from_bytes(block, "little") for block in blocks]


def test_a_gif_is_as_good_as_ffmpegs_two_passes(reelay, ffmpeg):
    # The colours of the second half are not in the first.
    ffmpeg(*lavfi(f"{SUNSET},hue=h='120*gte(n,5)'"), "-c:v", "ffv1", "-pix_fmt", "bgr0", "in.mkv")
    ffmpeg("-i", "in.mkv", "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "peer.gif")
    reelay("convert", "in.mkv", "-o", "out.gif")
    assert psnr("out.gif", "in.mkv") >= psnr("peer.gif", "in.mkv") - 0.1 > 35


@pytest.mark.parametrize("rate, frames, wanted", [
    (25, 3, [4, 4, 4]), (30, 6, [3, 4, 3, 3, 4, 3]), ("1/2", 1, [200]), (60, 12, [2] * 10), (100, 8, [2] * 5)])
def test_a_gif_keeps_time_with_delays_that_browsers_obey(reelay, ffmpeg, rate, frames, wanted):
    ffmpeg(*numbered(frames, rate), *H264, "in.mp4")
    report = reelay.json("convert", "in.mp4", "-o", "out.gif")
    assert delays("out.gif") == wanted and report["frames"] == len(wanted)
    assert ("at most 50 frames" in str(report["notices"])) == (len(wanted) < frames)


def test_a_gif_keeps_its_pauses_and_its_clear_parts(reelay, ffmpeg):
    ffmpeg(*lavfi("color=red:s=16x16:d=0.12,format=rgba,geq=r=200:g=50*N:b=0:a='255*lt(X,8)'"), "-vf",
           "setpts='(N+10*gt(N,1))/25/TB'", "-fps_mode", "passthrough", "in.apng")
    reelay("convert", "in.apng", "-o", "out.gif")
    assert delays("out.gif")[:2] == [4, 44]
    left, right = Film("out.gif").cells(2, layout="rgba")[2]
    assert left == (200, 100, 0, 255) and right[3] == 0


@pytest.mark.release_only
def test_a_long_gif_takes_no_more_memory_than_a_short_one(reelay, ffmpeg):
    def peak_megabytes(frames):
        ffmpeg(*numbered(1, size="320x240"), "-vf", f"loop={frames - 1}:1", *H264, f"{frames}.mp4")
        process = reelay.start("convert", f"{frames}.mp4", "-o", f"{frames}.gif", "--backend", "cpu",
                               stderr=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        assert len(delays(f"{frames}.gif")) == frames
        return usage.ru_maxrss / 1024
    assert peak_megabytes(400) < peak_megabytes(40) + 30  # The further frames have 110 MB.


def test_a_gif_without_room_for_its_frames_says_where(reelay, make_clip):
    said = reelay("convert", make_clip(), "-o", "out.gif", env={**os.environ, "TMPDIR": "gone"}, status=1).stderr
    assert "palette in gone" in said and not list(Path().iterdir())


@pytest.mark.parametrize("output", ["out.png", "out.jpg", "out.tif", "out.webp", "out.gif"])
def test_wide_gamut_becomes_srgb(reelay, ffmpeg, output):
    ffmpeg(*lavfi("color=0xC83232:s=64x48:d=0.04,format=rgb24,scale=out_color_matrix=bt709,format=yuv420p"), "-qp", 0,
           "-colorspace", "bt709", *light("smpte432", "iec61966-2-1"), "in.mov")
    assert "P3 colours are converted" in reelay("convert", "in.mov", "-o", output).stderr
    assert Film(output).cells(1)[0][0] == pytest.approx((218, 24, 40), abs=5)


@pytest.mark.parametrize("output", ["out.png", "out.jpg", "out.gif"])
def test_hdr_is_tone_mapped(reelay, ffmpeg, output):
    ffmpeg(*lavfi("color=s=64x48:d=0.04,format=yuv420p10,geq=500:480:560"), "-c:v", "ffv1", "-colorspace", "bt2020nc",
           *light(), "in.mkv")
    assert "tonemap" not in reelay("convert", "in.mkv", "-o", "asked.png", "-f", "tonemap").stderr
    said = reelay("convert", "in.mkv", "-o", output).stderr
    assert "goes through tonemap" in said and "stays so" not in said
    assert Film(output).cells(1)[0][0] == pytest.approx(Film("asked.png").cells(1)[0][0], abs=3)
    assert not reelay.json("explain", "in.mkv", "-o", "other.png")["output"]["hdr"]


def test_dpx_and_y4m_keep_wide_code_values_and_say_so(reelay, ffmpeg):
    ffmpeg(*numbered(2), *H264, *light("smpte432", "bt709"), "in.mov")
    for output in ("out.dpx", "out.y4m"):
        assert "the pixels stay P3" in reelay("convert", "in.mov", "-o", output).stderr
    assert "P3" not in reelay("convert", "in.mov", "-o", "out.mp4", *FAST).stderr


def test_raw_rgb_tells_its_order(reelay, ffmpeg):
    ffmpeg(*lavfi("color=0x102030:s=2x2:d=0.04,format=gbrp"), "in.png")
    said = reelay("convert", "in.png", "-o", "out.rgb", "-f", "color=format=rgb").stderr
    assert "planar, in the order G, B, R" in said
    assert Path("out.rgb").read_bytes() == bytes([0x20] * 4 + [0x30] * 4 + [0x10] * 4)
