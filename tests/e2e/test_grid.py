"""Several inputs in one picture."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from film import FAST, H264, Film, beep, flash, lavfi, numbered
from live_servers import Camera, y4m_frames

NO_SIGNAL = 37


def cells_of(frame, columns, rows):
    """The luma near each cell's upper left corner."""
    height, width = frame.shape
    return [int(frame[(8 * row + 2) * height // rows // 8, (8 * column + 2) * width // columns // 8])
            for row in range(rows) for column in range(columns)]


def cells(reelay, columns, rows, *arguments):
    process = reelay.start("convert", *arguments, "-o", "-", stdout=subprocess.PIPE)
    found = [cells_of(frame, columns, rows) for frame in y4m_frames(process.stdout)]
    assert process.wait() == 0
    return found


def test_it_has_the_fastest_rate_and_the_longest_length(reelay, ffmpeg):
    ffmpeg(*numbered(4, 10), "slow.y4m")
    ffmpeg(*numbered(6, 30, "32x24"), "-c:v", "ffv1", "fast.mkv")
    slow, fast = zip(*cells(reelay, 2, 1, "slow.y4m", "fast.mkv", "-f", "grid=256x96"))
    assert slow == tuple(20 + 4 * (n // 3) for n in range(12))
    assert fast == tuple(20 + 4 * n for n in range(6)) + (NO_SIGNAL,) * 6


def test_start_and_duration_hold_for_all(reelay, ffmpeg):
    ffmpeg(*numbered(25), "a.y4m")
    found = cells(reelay, 2, 1, "a.y4m", "a.y4m", "-f", "grid=128x48", "--start", 0.2, "--duration", 0.12)
    assert found == [[40, 40], [44, 44], [48, 48]]


@pytest.mark.parametrize("count, columns, rows", [(3, 0, 2), (10, 0, 3), (64, 0, 8), (23, 11, 3), (12, 1, 12)])
def test_cells_are_filled_row_by_row(reelay, ffmpeg, count, columns, rows):
    names = [f"{n}.y4m" for n in range(count)]
    for n, name in enumerate(names):
        with open(name, "wb") as file:
            file.write(b"YUV4MPEG2 W16 H16 F25:1 A1:1 C420\nFRAME\n" + bytes([40 + 3 * n]) * 256 + b"\x80" * 128)
    across = columns or -(-count // rows)
    (found,) = cells(reelay, across, rows, *names, "-f", f"grid={across * 24}x{rows * 24}:columns={columns}")
    assert found == [40 + 3 * n for n in range(count)] + [16] * (across * rows - count)


def test_filters_before_it_run_on_each_and_those_after_on_the_whole(reelay, make_clip):
    inputs = make_clip("a.y4m"), make_clip("b.y4m", "-vf", "negate,setfield=tff")
    before = "deinterlace,redact=0:0:16:16,denoise"

    def frames(chain, *names):
        process = reelay.start("convert", *names, "-o", "-", "-f", chain, stdout=subprocess.PIPE)
        return np.array(list(y4m_frames(process.stdout)))
    alone = np.concatenate([frames(before, name) for name in inputs], 2)
    assert np.array_equal(frames(before + ",grid=128x48,flip=both", *inputs), alone[:, ::-1, ::-1])


def test_other_shapes_and_colours_are_fitted(reelay, ffmpeg):
    ffmpeg(*lavfi("color=0xc04020:s=64x36:d=0.04,format=yuv420p"), "-c:v", "ffv1", "first.mkv")
    ffmpeg(*lavfi("color=0x2080e0:s=31x57,format=rgb24"), "-frames:v", 1, "upright.png")
    reelay("convert", "first.mkv", "upright.png", "-o", "out.mkv", "--codec", "ffv1", "-f", "grid=256x72")
    (row,) = Film("out.mkv").cells(10)
    assert abs(np.array([row[0], row[5], row[7], row[9]]) - [(192, 64, 32), (0, 0, 0), (32, 128, 224), (0, 0, 0)]
               ).max() <= 4


def test_it_has_the_first_inputs_sound(reelay, ffmpeg):
    ffmpeg(*flash(1, 0.4), *beep(1, 0.4), *H264, "first.mkv")
    ffmpeg(*flash(2, 0.4, 50), *beep(2, 1.5), *H264, "second.mkv")
    reelay("convert", "first.mkv", "second.mkv", "-o", "out.mkv", "-f", "grid=128x48,crop=0:0:64:48", *FAST)
    film = Film("out.mkv")
    flashes, beeps = film.flashes_and_beeps()
    assert len(film.times) == 100 and beeps == pytest.approx([0.4], abs=0.03)
    assert flashes[0] == pytest.approx(0.4, abs=0.03)


def test_labels_are_the_inputs_names(reelay, ffmpeg):
    for name in ("Door.y4m", "Yard.y4m"):
        ffmpeg(*numbered(1, size="160x120"), name)
    process = reelay.start("convert", "Door.y4m", "Yard.y4m", "Door.y4m", "-o", "-", "-f",
                           "grid=480x120:columns=3:labels=on", stdout=subprocess.PIPE)
    door, yard, again = np.split(next(y4m_frames(process.stdout)), 3, 1)
    assert door[100:].max() > 150 and np.array_equal(door, again) and not np.array_equal(door, yard)


def test_a_camera_that_is_away_holds_up_no_other_and_rejoins(reelay):
    def wait_for(signals):
        next(frame for frame in frames if [cell != NO_SIGNAL for cell in cells_of(frame, 2, 1)] == signals)

    with Camera() as steady, Camera() as fitful:
        fitful.stop()
        process = reelay.start("convert", fitful.url("silent"), steady.url("silent"), "-o", "-", "-f", "grid=384x108",
                               "--duration", 100, stdout=subprocess.PIPE)
        frames = y4m_frames(process.stdout)
        for _ in range(2):
            wait_for([False, True])
            fitful.start()
            wait_for([True, True])
            fitful.stop()
        fitful.start()


def test_wrong_inputs_are_refused(reelay, make_clip):
    clip, grid = make_clip(), ["-f", "grid=64x64", "--backend=cpu"]
    assert "grid" in reelay.refusal("convert", clip, clip, "-o", "out.y4m", "--backend=cpu")
    assert "at most 64" in reelay.refusal("convert", *[clip] * 65, "-o", "out.y4m", *grid)
    assert "none.mp4" in reelay.refusal("convert", clip, "none.mp4", "-o", "out.y4m", *grid, status=3)
    assert "same file" in reelay.refusal("convert", "demo", clip, "-o", clip, "--overwrite", *grid)


def test_explain_and_bench_take_several_inputs(reelay, make_clip):
    arguments = make_clip(), make_clip(size="32x32"), "-f", "blur,grid=128x48"
    assert reelay.json("explain", *arguments)["filtered"]["width"] == 128
    assert {"in1.Y", "in2.Y", "picture1"} <= set(reelay("explain", *arguments).stdout.split())
    assert reelay.json("bench", *arguments, "--repeats", 1, "--fuse", "on", "--lanes", 1)["results"]


def test_a_still_stays_and_sets_no_rate(reelay, ffmpeg):
    ffmpeg(*lavfi("color=white:32x24"), "-frames:v", 1, "white.png")
    ffmpeg(*numbered(4, 10), "slow.y4m")
    assert cells(reelay, 2, 1, "slow.y4m", "white.png", "-f", "grid=256x96") == [[20 + 4 * n, 235] for n in range(4)]


def test_filters_that_cannot_serve_each_input_are_refused(reelay, ffmpeg):
    ffmpeg(*numbered(4, 25), "slow.y4m")
    ffmpeg(*numbered(4, 50), "fast.y4m")
    fields = "-o", "out.y4m", "--backend=cpu", "-f", "deinterlace=field:tff,grid=128x48"
    assert "slow" in reelay.refusal("convert", "slow.y4m", "fast.y4m", *fields)
    assert reelay.json("convert", "slow.y4m", "slow.y4m", *fields)["frames"] == 8
    Path("a.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    ffmpeg("-i", "slow.y4m", "-i", "a.srt", "-c:v", "ffv1", "sub.mkv")
    assert "after grid" in reelay.refusal("explain", "sub.mkv", "slow.y4m", "-f", "subtitles=track=1,grid=128x48")
