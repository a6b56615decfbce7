"""Each frame keeps its own time, sound stays in step, and cuts fall on the exact frame."""

import itertools
import re
from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, flash, lavfi, numbered


def assert_in_step(path, flashes, tolerance=0.004):
    film = Film(path)
    seen, heard = film.flashes_and_beeps()
    assert len(seen) == flashes and heard == pytest.approx(seen, abs=tolerance)
    return film


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"])
def test_variable_rates_and_long_pauses_are_kept(reelay, ffmpeg, output):
    ffmpeg(*numbered(12, 50), "-vf", "setpts='N+4*max(N-4,0)+1500*gte(N,9)'", "-fps_mode", "passthrough",
           *H264, "in.mkv")
    reelay("convert", "in.mkv", "-o", output)
    assert Film(output).times == pytest.approx(Film("in.mkv").times, abs=0.0005)


def test_a_rate_that_matroska_rounds_becomes_exact_again(reelay, ffmpeg):
    ffmpeg(*numbered(30, "30000/1001"), *H264, "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mp4", *FAST)
    assert Film("out.mp4").video["avg_frame_rate"] == "30000/1001"


@pytest.mark.parametrize("name, source", [
    ("late.ts", (*flash(2, 1), *beep(2, 1), "-output_ts_offset", "3600", "-c:a", "aac")),
    ("wraps.ts", (*flash(2, 1), *beep(2, 1), "-output_ts_offset", "95441.7", "-c:a", "mp2")),
    ("picture-late.mkv",
     ("-itsoffset", "0.6", *flash(1.4, 0.4), *beep(2, 1), "-fps_mode", "passthrough", "-c:a", "flac")),
    ("sound-late.mkv", (*flash(2, 1), "-itsoffset", "0.6", *beep(1.4, 0.4), "-c:a", "libvorbis")),
    ("sound-gap.mkv", (*flash(2, 1), *beep(2, 1), "-af", "aselect='not(between(t,0.3,0.7))'", "-c:a", "pcm_s16le"))])
def test_sound_stays_in_step(reelay, ffmpeg, name, source):
    ffmpeg(*source, *H264, name)
    reelay("convert", name, "-o", "out.mp4", *FAST)
    assert assert_in_step("out.mp4", 1).times[-1] == pytest.approx(1.96, abs=0.05)


@pytest.mark.parametrize("name, sound, output", [
    ("in.mp4", "aac", "out.mp4"), ("in.ts", "aac", "out.mp4"), ("in.mkv", "ac3", "out.mp4"),
    ("in.mkv", "pcm_s16le", "out.mov")])
def test_a_gap_in_copied_sound_is_filled(reelay, ffmpeg, name, sound, output):
    ffmpeg(*flash(2, 1), *beep(2, 1), "-af", "aselect='not(between(t,0.3,0.7))'", *H264, "-c:a", sound,
           "-pes_payload_size", "0", name)
    reelay("convert", name, "-o", output, *FAST)
    assert assert_in_step(output, 1, 0.02).tracks("audio")[0]["codec_name"] == sound


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.webm"])
def test_an_edit_list_hides_what_it_cuts(reelay, ffmpeg, output):
    ffmpeg(*flash(2, 1), *beep(2, 1), *H264, "whole.mp4")
    ffmpeg("-ss", "0.6", "-i", "whole.mp4", "-c", "copy", "in.mp4")
    reelay("convert", "in.mp4", "-o", output, *FAST)
    assert len(assert_in_step(output, 1, 0.008).times) == 35


@pytest.mark.parametrize("offsets", [(5, 0), (0, 0), (0, 3600, 20)])
def test_a_clock_that_jumps_is_carried_on(reelay, ffmpeg, offsets):
    parts = [ffmpeg(*flash(1, 0.4), *beep(1, 0.4), *H264, "-c:a", "aac", "-output_ts_offset", offset, "-f", "mpegts",
                    "-")
             for offset in offsets]
    Path("in.ts").write_bytes(b"".join(parts))
    reelay("convert", "in.ts", "-o", "out.mp4", *FAST)
    film = assert_in_step("out.mp4", len(offsets), 0.025)
    assert film.steps == pytest.approx([0.04] * (25 * len(offsets) - 1), abs=0.025)


@pytest.mark.parametrize("times", ["floor(N/2)*80", "floor(N/3)*120", "0"])
def test_repeated_times_are_spread_out(reelay, ffmpeg, times):
    ffmpeg(*numbered(24), *H264, "even.mkv")
    ffmpeg("-i", "even.mkv", "-c", "copy", "-bsf:v", f"setts=ts={times}", "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mp4", *FAST)
    film = Film("out.mp4")
    assert film.numbers == list(range(24)) and film.steps == pytest.approx([0.04] * 23)


@pytest.mark.parametrize("name, options", [
    ("in.h264", ("-bf", "3")), ("in.hevc", ("-x265-params", "log-level=none")), ("in.m2v", ("-bf", "2")),
    ("in.avi", ("-c:v", "libx264", "-bf", "3"))])
def test_frames_without_times_get_the_streams_rate(reelay, ffmpeg, name, options):
    ffmpeg(*numbered(12, 30), *options, name)
    reelay("convert", name, "-o", "out.mp4", *FAST)
    film = Film("out.mp4")
    assert film.numbers == list(range(12)) and film.steps == pytest.approx([1 / 30] * 11, abs=0.0001)


def test_a_wrong_duration_is_no_damage(reelay, ffmpeg):
    ffmpeg(*numbered(), *H264, "in.mkv")
    data = Path("in.mkv").read_bytes()
    duration = b"\x44\x89\x88\x40\x8f\x40"
    assert duration in data
    for wrong in (b"\x40\x59\x00", b"\x41\x00\x00"):
        Path("in.mkv").write_bytes(data.replace(duration, duration[:3] + wrong))
        assert reelay.json("convert", "in.mkv", "-o", "out.y4m", "--overwrite")["frames"] == 25


@pytest.mark.parametrize("name, options", [
    ("in.mp4", ("-g", "30", "-bf", "3")), ("in.mkv", ("-x264-params", "keyint=30:open-gop=1:b-adapt=0:scenecut=0")),
    ("in.ts", ("-c:v", "libx264", "-g", "30")), ("in.y4m", ()), ("in.h264", ("-g", "30"))])
def test_start_and_duration_cut_on_the_exact_frame(reelay, ffmpeg, name, options):
    ffmpeg(*numbered(400, size="16x16"), *options, name)
    for start, first in (("0.4", 10), ("14.37", 360)):
        reelay("convert", name, "-o", "out.mp4", "--start", start, "--duration", "0.2", "--overwrite", *FAST)
        film = Film("out.mp4")
        assert film.numbers == [number % 50 for number in range(first, first + 5)] and film.times[0] == 0


def test_a_cut_reads_a_pipe_too_and_refuses_to_be_empty(reelay, ffmpeg):
    ffmpeg(*numbered(), *H264, "-g", "5", "in.mkv")
    reelay("convert", "-", "-o", "out.y4m", "--start", "0.88", input=Path("in.mkv").read_bytes(), text=False)
    assert Film("out.y4m").numbers == [22, 23, 24]
    assert "its last is at 0.96 s" in reelay.refusal("convert", "in.mkv", "-o", "none.mp4", "--start", "60", status=3)


@pytest.mark.parametrize("name, sound, output, slack", [
    ("in.mp4", "aac", "out.mp4", 0.025), ("in.mp4", "aac", "out.mkv", 0.025), ("in.mov", "pcm_s16le", "out.mov", 0),
    ("in.mp4", "aac", "out.webm", 0.025)])
def test_a_cut_takes_the_sound_along(reelay, ffmpeg, name, sound, output, slack):
    ffmpeg(*flash(3, 1.4), *beep(3, 1.4), *H264, "-c:a", sound, name)
    reelay("convert", name, "-o", output, "--start", "1", "--duration", "1", *FAST)
    film = assert_in_step(output, 1, 0.008)
    assert len(film.times) == 25 and len(film.samples()) / 48000 == pytest.approx(1, abs=slack)


def test_sound_that_outlasts_the_picture_is_kept_whole(reelay, ffmpeg):
    # More than the reader queues before it has the writer take it.
    ffmpeg(*numbered(2), *lavfi("anullsrc=r=192000:cl=7.1,atrim=end=12"), *H264, "-c:a", "pcm_s16le", "in.mov")
    reelay("convert", "in.mov", "-o", "out.mov", *FAST)
    assert Film("out.mov").tracks("audio")[0]["duration"] == "12.000000"


@pytest.mark.parametrize("output", ["out.mxf", "out.avi"])
def test_uneven_frames_keep_their_moments_at_a_fixed_rate(reelay, ffmpeg, output):
    # Milliseconds: 25 frames a second, a pause, a burst of four, and 25 a second again.
    ffmpeg(*numbered(18), "-vf", "settb=1/1000,setpts='if(lt(N,10),40*N,if(lt(N,14),500+10*N,40*N+80))'",
           "-fps_mode", "passthrough", "-enc_time_base", "1:1000", *H264, "in.mkv")
    assert "repeated or dropped" in reelay("convert", "in.mkv", "-o", output).stderr
    assert Film(output).numbers == [*range(9), *[9] * 6, 10, 12, 15, 16, 17]
    assert reelay.json("convert", "in.mkv", "-o", "out.y4m")["frames"] == len(Film("out.y4m").times) == 18


def test_mxf_gets_the_nearest_rate_that_it_knows(reelay, ffmpeg):
    ffmpeg(*numbered(17, 17), *H264, "in.mp4")
    reelay("convert", "in.mp4", "-o", "out.mxf")
    film = Film("out.mxf")
    assert (film.video["r_frame_rate"], len(film.times), set(film.numbers)) == ("24000/1001", 24, set(range(17)))


@pytest.mark.parametrize("name, phase", [("in.vob", 0), ("in.ts", 1), ("in.mkv", 2), ("in.m2v", 1)])
def test_soft_telecine_gives_the_films_even_frames(reelay, ffmpeg, name, phase):
    data = bytearray(ffmpeg(*numbered(24, "24000/1001"), "-bf", "0", "-q:v", "1", "-f", "mpeg2video", "-"))
    flags = itertools.islice(itertools.cycle((0x82, 0, 2, 0x80)), phase, None)  # Top field first, and repeat it.
    for header in re.finditer(b"\0\0\1[\xb3\xb5]", bytes(data)):
        at = header.end()
        if data[at - 1] == 0xb3:
            data[at + 3] = data[at + 3] & 0xf0 | 4  # 29.97 frames a second.
        elif data[at] >> 4 == 1:
            data[at + 1] &= ~8  # The sequence has fields.
        elif data[at] >> 4 == 8:
            data[at + 3] = data[at + 3] & 0x7d | next(flags)
    Path("in.m2v").write_bytes(data)
    if name != "in.m2v":
        ffmpeg("-fflags", "+genpts", "-i", "in.m2v", "-c", "copy", name)
    reelay("convert", name, "-o", "out.mp4", *FAST)
    film = Film("out.mp4")
    # The last time in the input is a wrong guess of ffmpeg's.
    assert film.numbers == list(range(24)) and film.steps[:-1] == pytest.approx([1001 / 24000] * 22, abs=0.001)
    assert "uneven" not in reelay("convert", name, "-o", "out.y4m").stderr
    assert Film("out.y4m").video["r_frame_rate"] == "24000/1001"


@pytest.mark.parametrize("codec, options", [
    (("-c:v", "libaom-av1", "-cpu-used", "8"), ()),
    (("-bf", "2"), ("-movflags", "frag_keyframe+delay_moov", "-use_editlist", "1"))])
def test_an_edit_list_hides_frames_with_any_decoder_and_in_fragments(reelay, ffmpeg, codec, options):
    ffmpeg(*numbered(15), *beep(0.6, 0), *codec, "whole.mp4")
    ffmpeg("-ss", "0.2", "-i", "whole.mp4", "-c", "copy", *options, "in.mp4")
    reelay("convert", "in.mp4", "-o", "out.mp4", *FAST)
    film = Film("out.mp4")
    assert film.numbers == list(range(5, 15)) and film.times[0] == 0
    assert len(film.samples()) / 48000 == pytest.approx(0.4, abs=0.03)
