"""overlay, fade and fps on real files."""

import http.server
import os
import threading
from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, flash, lavfi, numbered

LOSSLESS = ("-c:v", "ffv1")


def converted(reelay, chain, *options, source="in.mkv"):
    reelay("convert", source, "-o", "out.mkv", "--codec", "ffv1", "--overwrite", "-f", chain, *options)
    return Film("out.mkv")


def lumas(film):
    return list(film.decoded("-vf", "scale=2:2", "-pix_fmt", "yuv420p")[::6])


@pytest.fixture
def ground(reelay, ffmpeg):
    """12 seconds of blue, at 5 frames a second."""
    ffmpeg(*lavfi("color=blue:s=64x48:r=5:d=12"), *LOSSLESS, "in.mkv")


def test_a_still_with_alpha_is_blended(reelay, ffmpeg, ground):
    ffmpeg(*lavfi("color=red@0.5:s=32x24,format=rgba"), "-frames:v", 1, "Bob's logo.png")
    (left, _, _, right), *_ = converted(reelay, "overlay=Bob's logo.png:bottom-right", "--duration", 0.4).cells(2, 2)
    assert left == pytest.approx((0, 0, 255), abs=3) and right == pytest.approx((127, 0, 128), abs=3)


@pytest.mark.parametrize("name, options", [("top.mp4", H264), ("top.mkv", LOSSLESS), ("top.ts", H264)])
def test_a_video_follows_the_clock_and_loops(reelay, ffmpeg, ground, name, options):
    ffmpeg(*numbered(7, 10), *beep(1, 0), *options, name)  # The sound is the longer.
    assert converted(reelay, f"overlay={name}").numbers == [2 * frame % 7 for frame in range(60)]
    assert converted(reelay, f"overlay={name}", "--start", 9).numbers == [2 * frame % 7 for frame in range(45, 60)]
    assert converted(reelay, f"fps=1/4,overlay={name}").numbers == [0, 40 % 7, 80 % 7]


def test_a_picture_that_changes_size_keeps_its_place(reelay, ffmpeg, ground):
    for name, size, start in (("a.ts", "32x24", 0), ("b.ts", "96x72", 1)):
        ffmpeg(*lavfi(f"color=red:s={size}:r=5:d=1"), *H264, "-output_ts_offset", start, name)
    Path("top.ts").write_bytes(Path("a.ts").read_bytes() + Path("b.ts").read_bytes())
    for corner, beside, *_ in converted(reelay, "overlay=top.ts", "--duration", 2).cells(2, 2):
        assert corner == pytest.approx((255, 0, 0), abs=4) and beside == pytest.approx((0, 0, 255), abs=4)


def test_a_stream_that_stalls_does_not_stall_the_job(reelay, ffmpeg, ground):
    video = ffmpeg(*lavfi("color=red:s=64x48:d=1"), "-pix_fmt", "yuv420p", "-f", "yuv4mpegpipe", "-")
    done = threading.Event()

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + video)
            done.wait()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.handle_request).start()
        try:
            said = reelay("convert", "in.mkv", "-o", "out.y4m", "-f",
                          f"overlay='http://127.0.0.1:{server.server_port}/'").stderr
        finally:
            done.set()
    assert "opening the picture http://127.0.0.1" in said and "timed out" not in said
    assert lumas(Film("out.y4m")) == [81] * 60


@pytest.mark.parametrize("command", [("convert", "in.mkv", "-o", "out.mp4"), ("batch", "in.mkv", "-o", "out"),
                                     ("explain", "in.mkv"), ("bench",)])
def test_a_bad_picture_is_named_before_any_work(reelay, ground, command):
    Path("notes.png").write_text("no picture")
    assert "absent.png: No such file" in reelay.refusal(*command, "-f", "overlay=absent.png", status=3)
    assert "notes.png" in reelay.refusal(*command, "-f", "overlay=notes.png", status=3)


def test_a_picture_is_never_replaced_by_the_output(reelay, ground):
    assert "same file" in reelay.refusal("convert", "demo", "-o", "in.mkv", "--overwrite", "-f", "overlay=in.mkv")


def test_a_batch_redoes_its_files_when_the_picture_changes(reelay, ffmpeg, ground):
    def state():
        report = reelay.json("batch", "in.mkv", "-o", "out", "-f", "overlay=logo.png,fps=1,fade=in=1:out=1", *FAST)
        return report["files"][0]["state"]
    os.utime("in.mkv", (1e9, 1e9))
    for color in ("red", "green"):
        ffmpeg(*lavfi(f"color={color}:s=8x8"), "-frames:v", 1, "logo.png")
        assert [state(), state()] == ["converted", "unchanged"]


@pytest.mark.parametrize("name, options", [("in.mp4", H264), ("in.mkv", LOSSLESS), ("in.ts", H264),
                                           ("opus.mkv", (*LOSSLESS, "-c:a", "libopus"))])
def test_fade_meets_the_ends_of_the_output(reelay, ffmpeg, name, options):
    ffmpeg(*lavfi("color=s=64x48:r=5:d=2,format=yuv420p,geq=216:128:128"), *beep(3, 0), *options, name)
    whole = [16, 116, 216, 216, 216, 216, 166, 116, 66, 16]
    assert lumas(converted(reelay, "fade=in=0.4:out=0.8", source=name)) == pytest.approx(whole, abs=1)
    part = converted(reelay, "fade=in=0.4:out=0.2", "--start", 0.5, "--duration", 1.1, source=name)
    assert lumas(part)[:3] == pytest.approx([16, 116, 216], abs=1) and lumas(part)[-1] == 16


def test_fade_out_needs_a_length(reelay, ffmpeg):
    video = ffmpeg(*numbered(10), "-f", "yuv4mpegpipe", "-")
    refused = reelay("convert", "-", "-o", "out.y4m", "-f", "fade=out=1", input=video, text=False, status=2)
    assert b"--duration" in refused.stderr
    reelay("convert", "-", "-o", "out.y4m", "-f", "fade=out=0.2", "--duration", 0.4, input=video, text=False)
    assert lumas(Film("out.y4m"))[-1] == 16


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.avi"])
@pytest.mark.parametrize("rate, exact, frames", [("29.97", "30000/1001", 60), ("10", "10/1", 20)])
def test_fps_keeps_the_length_and_the_sound_in_step(reelay, ffmpeg, output, rate, exact, frames):
    ffmpeg(*flash(2, 1), *beep(2, 1), *H264, "-c:a", "pcm_s16le", "in.mov")
    reelay("convert", "in.mov", "-o", output, "-f", f"fps={rate}", "--codec", "mpeg4")
    film = Film(output)
    assert (film.video["r_frame_rate"], len(film.times)) == (exact, frames)
    assert film.steps == pytest.approx([1 / float(rate)] * (frames - 1), abs=0.0011)
    (seen,), (heard,) = film.flashes_and_beeps()
    assert seen == pytest.approx(heard, abs=0.03)


@pytest.mark.parametrize("rate, given, chain, expected", [
    (25, "10:00:00:10", "fps=50", "10:00:00:20"), ("30000/1001", "01:00:00;00", "fps=25", "01:00:00:00")])
def test_fps_keeps_the_timecode(reelay, ffmpeg, rate, given, chain, expected):
    ffmpeg(*numbered(5, rate), *H264, "-timecode", given, "in.mov")
    reelay("convert", "in.mov", "-o", "out.mov", "-f", chain, *FAST)
    assert Film("out.mov").video["tags"]["timecode"] == expected


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv"])
def test_fps_ends_where_the_video_does(reelay, ffmpeg, name):
    ffmpeg(*numbered(50), "-vf", "select='lt(t,0.19)+gt(t,1.79)'", "-fps_mode", "passthrough", *H264, name)
    assert converted(reelay, "fps=10", "--duration", 1, source=name).numbers == [0, 2] + [4] * 8
    reelay("convert", name, "-o", "slow.mp4", "-f", "fps=1/10", *FAST)
    assert float(Film("slow.mp4").facts["format"]["duration"]) == pytest.approx(2, abs=0.05)


def test_new_primaries_are_tagged(reelay, ffmpeg, ground):
    assert converted(reelay, "color=primaries=p3", "--duration", 0.2).video["color_primaries"] == "smpte432"
