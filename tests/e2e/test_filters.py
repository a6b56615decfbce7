"""What the everyday filters need from files, and what they leave in them."""

import subprocess
import sys
import os
from pathlib import Path

import pytest
from film import FAST, H264, Film, lavfi, light, numbered

ROOT = Path(__file__).parent.parent.parent
INVERTING_CUBE = "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"
MASTERING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(20000000,50)"


def make_pq(ffmpeg, metadata):
    """Grey at about 600 nits."""
    ffmpeg(*lavfi("color=s=64x48:d=0.12,format=yuv420p10,geq=674:512:512"), "-c:v", "libx265",
           "-x265-params", f"log-level=none:{metadata}", "-colorspace", "bt2020nc", *light(), "in.mp4")


def make_interlaced(ffmpeg, rate, *options):
    ffmpeg(*numbered(12, rate), "-vf", "tinterlace=interleave_top,setfield=tff", "-c:v", "libx264", "-qp", "0",
           "-flags", "+ildct", *options, "in.mov")


@pytest.mark.parametrize("metadata, peak", [
    (f"{MASTERING}:max-cll=4000,400", 4000), (f"{MASTERING}:max-cll=0,0", 2000), ("max-cll=65535,0", 1000)])
def test_tonemap_takes_the_peak_from_the_file(reelay, ffmpeg, metadata, peak):
    def mapped(chain):
        return reelay("convert", "in.mp4", "-o", "-", "-f", chain, text=False).stdout
    make_pq(ffmpeg, metadata)
    assert mapped("tonemap") == mapped(f"tonemap=peak={peak}") != mapped("tonemap=peak=700")


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"])
def test_tonemap_leaves_nothing_of_hdr_in_the_file(reelay, ffmpeg, output):
    make_pq(ffmpeg, f"{MASTERING}:max-cll=1000,400")
    reelay("convert", "in.mp4", "-o", output, "--preset", "sdr", "--codec", "hevc", *FAST)
    film = Film(output)
    assert {"pix_fmt": "yuv420p", "color_space": "bt709", "color_primaries": "bt709",
            "color_transfer": "bt709"}.items() <= film.video.items()
    assert "max_content" not in str(film.facts) and "max_luminance" not in str(film.facts)


def test_one_line_suggests_the_filter_that_the_input_needs(reelay, ffmpeg):
    make_pq(ffmpeg, "max-cll=1000,400")
    make_interlaced(ffmpeg, 50)
    for source, name in (("in.mp4", "tonemap"), ("in.mov", "deinterlace")):
        for chain, lines in (("resize=x24", 1), (f"{name},resize=x24", 0)):
            assert reelay("convert", source, "-o", "-", "-f", chain, text=False).stderr.count(name.encode()) == lines


@pytest.mark.parametrize("output", [["out.y4m"], ["out.avi", "--codec", "ffv1"], ["out.mp4"]])
def test_a_frame_for_each_field_doubles_the_rate(reelay, ffmpeg, output):
    make_interlaced(ffmpeg, 50)
    reelay("convert", "in.mov", "-o", *output, "-f", "deinterlace=field")
    film = Film(output[0])
    assert film.video["r_frame_rate"] == "50/1"
    assert film.steps == pytest.approx([0.02] * 11, abs=1e-4)
    assert film.numbers == list(range(12))


@pytest.mark.parametrize("rate, before, after", [
    (50, "01:00:00:12", "01:00:00:24"), ("60000/1001", "00:11:00;05", "00:11:00;10")])
def test_the_timecode_keeps_its_moment_at_the_field_rate(reelay, ffmpeg, rate, before, after):
    make_interlaced(ffmpeg, rate, "-timecode", before)
    reelay("convert", "in.mov", "-o", "out.mov", "-f", "deinterlace=field", *FAST)
    assert Film("out.mov").video["tags"]["timecode"] == after


def test_redact_counts_seconds_of_the_input(reelay, ffmpeg):
    ffmpeg(*numbered(10, 10), *H264, "in.ts")
    reelay("convert", "in.ts", "-o", "out.y4m", "--start", "0.1", "-f", "redact=0:0:999:999:start=0.3:end=0.6")
    assert Film("out.y4m").numbers == [1, 2, -1, -1, -1, 6, 7, 8, 9]


def test_a_proxy_is_small_plain_and_progressive_with_the_same_times(reelay, ffmpeg):
    ffmpeg(*numbered(4, size="1440x1080"), *light("bt2020", "arib-std-b67", "setsar=4/3,setfield=tff,"),
           "-pix_fmt", "yuv422p10", *H264, "-flags", "+ildct", "-colorspace", "bt2020nc", "in.mov")
    reelay("convert", "in.mov", "-o", "out.mp4", "--preset", "proxy", *FAST)
    film = Film("out.mp4")
    assert (film.size, film.times) == ((1280, 720), Film("in.mov").times)
    assert {"pix_fmt": "yuv420p", "color_transfer": "bt709", "field_order": "progressive"}.items() <= film.video.items()


@pytest.mark.parametrize("preset, size", [
    ("webcam", (64, 48)), ("portrait-to-wide", (1920, 1080)), ("sd-to-hd", (1920, 1080))])
def test_shipped_presets_run(reelay, make_clip, preset, size):
    reelay("convert", make_clip(frames=2), "-o", "out.y4m", "--preset", preset)
    assert Film("out.y4m").size == size


def test_a_preset_finds_its_lut_beside_itself(reelay, ffmpeg):
    ffmpeg(*numbered(1), "in.y4m")
    Path("looks").mkdir()
    Path("looks/my look.cube").write_text(INVERTING_CUBE)
    Path("looks/negative.preset").write_text("lut='my look.cube'\n")
    reelay("convert", "in.y4m", "-o", "out.y4m", "--preset", "looks/negative.preset")
    assert Film("out.y4m").decoded()[0] == 235 - (20 - 16)


@pytest.mark.release_only
def test_a_lut_costs_no_memory_for_each_line(reelay):
    def peak_megabytes(blank_lines):
        Path("a.cube").write_text("\n" * blank_lines + INVERTING_CUBE)
        process = reelay.start("explain", "demo", "-f", "lut=a.cube")
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    assert peak_megabytes(8_000_000) - peak_megabytes(0) < 50


@pytest.mark.parametrize("command", [("convert", "demo", "-o", "out.mp4"), ("batch", ".", "-o", "out")])
def test_a_bad_lut_is_named_before_any_work(reelay, command):
    Path("bad.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 one 1\n")
    assert "lut 'bad.cube': line 3" in reelay.refusal(*command, "-f", "lut=bad.cube")
    assert "lut 'none.cube': No such file" in reelay.refusal(*command, "-f", "lut=none.cube")


def test_a_batch_is_redone_when_its_lut_changes(reelay, make_clip):
    def state(cube):
        Path("look.cube").write_text(cube)
        return reelay.json("batch", make_clip(), "-o", "out", "-f", "lut=look.cube")["files"][0]["state"]
    assert [state(cube) for cube in (INVERTING_CUBE, INVERTING_CUBE, INVERTING_CUBE.replace("0", "1"))] == [
        "converted", "unchanged", "converted"]


def test_the_filter_reference_is_current(reelay):
    subprocess.run([sys.executable, ROOT / "scripts/document-filters", "--check", "--reelay", reelay.path], check=True)
