"""background, faces and follow on real files, made of one portrait."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from film import Film, lavfi

pytestmark = pytest.mark.release_only

PORTRAIT = Path(__file__).parents[1] / "support/astronaut.ppm"
# As shares of its sides: left, top, right and bottom.
FACE, SUIT, WALL = (0.37, 0.22, 0.52, 0.42), (0.22, 0.78, 0.5, 0.95), (0.66, 0.02, 0.98, 0.5)
NOSE = (0.41, 0.26, 0.48, 0.38)
HDR = "zscale=tin=709:pin=709:min=gbr:t=smpte2084:p=2020:m=2020_ncl:r=tv:npl=203,format=yuv420p10"


@pytest.fixture
def shoot(models, ffmpeg):
    """Makes in.mkv of the portrait, at 25 frames a second."""
    def make(graph="scale=384:288,format=yuv420p", frames=3):
        ffmpeg("-loop", 1, "-i", PORTRAIT, "-filter_complex", graph, "-frames:v", frames, "-c:v", "ffv1", "in.mkv")
    return make


def pixels_of(name, layout="rgb24"):
    film = Film(name)
    width, height = film.size
    return np.frombuffer(film.decoded("-pix_fmt", layout), "u1").reshape(-1, height, width, len(layout.rstrip("24")))


def filtered(reelay, chain, layout="rgb24"):
    reelay("convert", "in.mkv", "-o", "out.mkv", "--codec", "ffv1", "--overwrite", "-f", chain)
    return pixels_of("out.mkv", layout).astype(int)


def painted(video):
    return np.minimum(video[..., 0], video[..., 2]) - video[..., 1] > 100


def part(video, shares):
    (height, width), (left, top, right, bottom) = video.shape[1:3], shares
    return video[:, int(top * height):int(bottom * height), int(left * width):int(right * width)]


@pytest.mark.parametrize("graph", ["scale=384:288,format=yuv420p", "scale=383:287,format=yuv422p10",
                                   "scale=385:289,format=gbrp", "scale=384:288,format=yuva420p",
                                   "scale=288:288,setsar=4/3,format=yuv420p", f"scale=384:288,format=gbrp,{HDR}"])
def test_any_format_keeps_the_person_and_hides_the_face(reelay, shoot, graph):
    shoot(graph)
    room = painted(filtered(reelay, "background=magenta,tonemap"))
    assert part(room, WALL).all() and not part(room, NOSE).any() and not part(room, SUIT).any()
    hidden = painted(filtered(reelay, "faces=magenta,tonemap"))
    assert part(hidden, FACE).all() and hidden.mean() < 0.15


def test_an_upright_grey_picture_works_too(reelay, shoot):
    shoot("crop=81:144:44:0,scale=243:432,format=gray")
    assert (part(filtered(reelay, "faces=white"), (0.35, 0.22, 0.65, 0.42)) == 255).all()
    kept = filtered(reelay, "background=white") == pixels_of("in.mkv")
    assert part(kept, (0.35, 0.22, 0.65, 0.42)).all() and not part(kept, (0.9, 0, 1, 0.3)).any()


def test_the_blur_has_none_of_the_persons_colours(reelay, shoot):
    shoot("scale=384:288,format=yuv444p")
    room = painted(filtered(reelay, "background=magenta"))[0]
    video = filtered(reelay, "background=blur:strength=1")[0]
    # Right of her orange shoulder, where the wall is grey.
    beside = video[150:175, 215:265][room[150:175, 215:265]]
    assert len(beside) > 200 and np.percentile(beside[:, 0] - beside[:, 2], 90) < 30
    steps, steps_before = (abs(np.diff(part(each, WALL), axis=2)) for each in (video[None], pixels_of("in.mkv") * 1.0))
    assert steps.max() < steps_before.max() / 5


def test_none_gives_alpha_with_nothing_under_it(reelay, shoot):
    shoot()
    video = filtered(reelay, "background=none", "rgba")
    assert (part(video, WALL) == 0).all() and (part(video, NOSE)[..., 3] == 255).all()


def test_a_picture_covers_the_frame_and_a_word_wins_over_a_file(reelay, ffmpeg, shoot):
    shoot()
    ffmpeg(*lavfi("color=magenta:s=40x100"), "-frames:v", 1, "beach.png")
    shutil.copy("beach.png", "blur")
    for name, is_picture in (("beach.png", True), ("./blur", True), ("Blur", False)):
        assert part(painted(filtered(reelay, f"background={name}")), WALL).all() == is_picture
    assert "lost.png" in reelay.refusal("convert", "in.mkv", "-o", "no.mkv", "-f", "background=lost.png", status=3)


def test_nothing_shows_before_anybody_comes_or_after_they_have_left(reelay, shoot):
    shoot("testsrc2=s=192x144[room];[room][0]overlay=enable='between(n,3,6)',format=yuv420p", frames=58)
    shown = 1 - painted(filtered(reelay, "background=magenta")).mean((1, 2))
    assert not shown[:3].any() and shown[6] > 0.2 and not shown[56:].any()


def test_somebody_whose_face_is_no_longer_seen_stays(reelay, shoot):
    shoot("drawbox=64:18:42:46:0x806030:fill:enable='gt(n,2)',format=yuv420p", frames=70)
    assert part(painted(filtered(reelay, "background=magenta")), SUIT).mean((1, 2)).max() < 0.1


def test_a_face_is_hidden_from_before_it_is_found_until_after(reelay, shoot):
    shoot("color=gray:s=192x144[room];[room][0]overlay=enable='eq(n,8)',format=yuv420p", frames=16)
    hidden = part(painted(filtered(reelay, "faces=magenta:hold=0.19:detail=192")), FACE).all((1, 2))
    assert list(np.flatnonzero(hidden)) == list(range(2, 13))
    report = reelay.json("convert", "in.mkv", "-o", "again.mkv", "-f", "faces=detail=192")
    assert report["frames_with_faces"] == 1 and "faces were found in 1 of 16 frames" in report["notices"]


@pytest.mark.parametrize("columns, rows, detail", [(8, 6, 640), (30, 24, 1920)])
def test_a_crowd_is_hidden_however_large(reelay, shoot, columns, rows, detail):
    shoot(f"crop=72:72:48:6,scale=64:64,tile={columns}x{rows},format=yuv420p", frames=1)
    hidden = painted(filtered(reelay, f"faces=magenta:detail={detail}"))[0]
    assert hidden.reshape(rows, 64, columns, 64)[:, 24:48, :, 22:44].all()


@pytest.mark.parametrize("detail", [640, 1920])
def test_a_face_that_fills_the_frame_is_hidden(reelay, shoot, detail):
    shoot("crop=48:48:61:20,scale=480:480:bicubic,format=yuv420p", frames=1)
    assert part(painted(filtered(reelay, f"faces=magenta:detail={detail}")), (0.2, 0.2, 0.8, 0.9)).all()


def test_a_mosaic_has_sixteen_cells_and_a_blur_no_edge(reelay, shoot):
    shoot("scale=384:288,format=gbrp", frames=1)
    assert 4 <= len(np.unique(part(filtered(reelay, "faces"), FACE).reshape(-1, 3), axis=0)) <= 16
    assert abs(np.diff(part(filtered(reelay, "faces=blur"), FACE), axis=2)).max() <= 8


def test_a_batch_says_on_every_run_that_nothing_was_hidden(reelay, ffmpeg, models):
    Path("in").mkdir()
    ffmpeg(*lavfi("color=gray:s=64x48:d=0.2"), "in/wall.mkv")
    for _ in range(2):
        result = reelay("batch", "in", "-o", "out", "--preset", "anonymous", "--settle", 0)
        assert "faces hides nothing" in result.stdout + result.stderr


def test_follow_frames_the_face_and_is_still_while_it_is(reelay, shoot):
    shoot("scale=384:288,pad=1024:288:600:0:gray,format=yuv420p", frames=5)
    video = filtered(reelay, "faces=magenta:margin=0,follow=135x240")
    assert video.shape[1:3] == (240, 135) and (video == video[0]).all()
    rows, columns = np.nonzero(painted(video)[0])
    assert columns.mean() == pytest.approx(67, abs=3) and 60 < rows.mean() < 120


@pytest.mark.parametrize("size", ["384x288", "500x375", "256x192", "48x36"])
def test_with_nobody_there_follow_is_a_resize(reelay, ffmpeg, models, size):
    ffmpeg(*lavfi("smptebars=s=384x288:d=0.04,gblur=2"), "-pix_fmt", "yuv420p", "-c:v", "ffv1", "in.mkv")
    difference = abs(filtered(reelay, f"follow={size}") - filtered(reelay, f"resize={size}"))
    assert difference.max() <= (9 if size == "48x36" else 3)  # That small, it shrinks in two steps.


@pytest.mark.parametrize("chain", ["background", "faces", "follow=90x160"])
def test_without_its_model_a_filter_stops_the_job_before_any_work(reelay, monkeypatch, chain):
    monkeypatch.delenv("REELAY_MODELS", raising=False)
    assert "reelay models get" in reelay.refusal("convert", "demo", "-o", "out.mkv", "-f", chain, status=3)


def test_the_place_of_shooting_is_dropped(reelay, ffmpeg, shoot):
    shoot()
    ffmpeg("-i", "in.mkv", "-c", "copy", "-metadata", "location=+48.1+011.5/", "placed.mkv")
    reelay("convert", "placed.mkv", "-o", "out.mkv", "--preset", "call", "--speed", "ultrafast")
    assert b"+48.1" not in Path("out.mkv").read_bytes()
