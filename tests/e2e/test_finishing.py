"""`key`, `deinterlace=rate=film`, a LUT's strength, and rectangles in ffmpeg's order."""

from pathlib import Path

import numpy as np
import pytest
from film import Film, lavfi

WIDTH, HEIGHT = 320, 192
PATCHES = {"skin": (224, 172, 140), "dark skin": (96, 60, 42), "grey": (128, 128, 128), "black": (12, 12, 12),
           "spill": (150, 162, 150)}


def patch_at(name):
    left = 24 + 56 * list(PATCHES).index(name)
    return np.s_[72:120, left + 6:left + 34]


@pytest.fixture
def stage(reelay, ffmpeg):
    """Patches with soft edges before a noisy screen that is three times as bright on the right. Gives the alpha."""
    def make(screen, layout):
        x, y = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
        picture = np.multiply.outer((0.35 + 0.7 * x / WIDTH) * (1 + 0.05 * np.sin(x / 7 + y / 30)), screen)
        picture += np.random.default_rng(1).normal(0, 1.5, picture.shape)
        alpha = np.zeros(x.shape)
        for place, color in enumerate(PATCHES.values()):
            own = np.clip((48 - abs(y - 96)) / 16, 0, 1) * (abs(x - 43.5 - 56 * place) < 20)
            picture += own[..., None] * (color - picture)
            alpha += own
        Path("in.rgb").write_bytes(picture.round().astype(np.uint8).tobytes())
        ffmpeg("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}", "-i", "in.rgb", "-pix_fmt", layout,
               "-sws_flags", "accurate_rnd+full_chroma_int+area", "-c:v", "ffv1", "in.mkv")
        return alpha
    return make


def filtered(reelay, chain):
    reelay("convert", "in.mkv", "-o", "out.png", "--overwrite", "-f", chain)
    return np.frombuffer(Film("out.png").decoded("-pix_fmt", "rgba"), np.uint8).reshape(HEIGHT, WIDTH, 4).astype(int)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv422p10", "bgr0"])
@pytest.mark.parametrize("name, screen", [("green", (70, 180, 90)), ("blue", (40, 70, 190))])
def test_an_uneven_screen_goes_and_the_rest_stays(reelay, stage, layout, name, screen):
    alpha = stage(screen, layout)
    before, after = filtered(reelay, ""), filtered(reelay, f"key={name}:behind=none")
    assert after[:44].max() == 0 and after[148:].max() == 0
    for patch in ("skin", "dark skin", "grey", "black"):
        assert abs(after - before)[patch_at(patch)].max() <= 1
    edge = after[48:64, patch_at("grey")[1].start, 3]
    assert np.count_nonzero((edge > 0) & (edge < 255)) >= 5 and (np.diff(edge) >= 0).all()
    assert abs(edge / 255 - alpha[48:64, patch_at("grey")[1].start]).max() < 0.4


def test_neither_spill_nor_the_screens_light_is_left(reelay, stage):
    stage((70, 180, 90), "yuv420p")
    red, green, blue, _ = np.moveaxis(filtered(reelay, "key"), 2, 0)
    assert (green - np.maximum(red, blue)).max() <= 6
    assert (green - red)[patch_at("spill")].max() <= 2
    # With less softness, the faintest part of an edge counts as opaque, and keeps the screen's light as grey.
    assert filtered(reelay, "key=softness=1")[44:70, patch_at("black")[1], 1].max() < 25
    assert np.diff(filtered(reelay, "key=spill=0")[patch_at("spill")][..., :2]).min() >= 10


def test_a_picture_goes_behind(reelay, ffmpeg, stage):
    stage((70, 180, 90), "yuv420p")
    ffmpeg(*lavfi("color=0xc04020:s=50x90,format=rgb24"), "-frames:v", 1, "wall.png")
    assert abs(filtered(reelay, "key=behind=wall.png")[:40] - (192, 64, 32, 255)).max() <= 3


def test_a_grey_is_no_screen(reelay):
    assert "hue" in reelay.refusal("convert", "demo", "-o", "out.y4m", "-f", "key=white", "--backend=cpu")


def frames_of(name):
    return np.frombuffer(Film(name).decoded(), np.uint8).reshape(-1, 160 * 120 * 3 // 2)


def film_numbers(reelay, *options):
    """Which frame of the film each one is, bit for bit; None for another."""
    reelay("convert", "in.mkv", "-o", "out.mkv", "--codec", "ffv1", "-f", "deinterlace=rate=film", *options)
    known = {frame.tobytes(): number for number, frame in enumerate(frames_of("film.mkv"))}
    return [known.get(frame.tobytes()) for frame in frames_of("out.mkv")]


@pytest.fixture
def telecine(reelay, ffmpeg):
    def make(graph):
        ffmpeg(*lavfi("testsrc2=160x120:r=24000/1001,trim=end_frame=48,scroll=0.02,gblur"), "-c:v", "ffv1", "film.mkv")
        ffmpeg("-i", "film.mkv", "-vf", graph + ",setpts=N*1001/30000/TB", "-r", "30000/1001", "-c:v", "ffv1", "in.mkv")
    return make


@pytest.mark.parametrize("graph", ["telecine,setfield=tff", "telecine=bottom,setfield=bff",
                                   "telecine=bottom,setfield=prog"])
def test_pull_down_is_undone_bit_for_bit(reelay, telecine, graph):
    telecine(graph)
    assert film_numbers(reelay) == list(range(48))
    assert Film("out.mkv").video["r_frame_rate"] == "24000/1001"


@pytest.mark.parametrize("first, count", [(20, 1), (21, 3), (22, 2), (22, 6), (23, 4), (24, 7)])
def test_a_cut_in_the_cadence_leaves_no_comb(reelay, telecine, first, count):
    telecine(f"telecine,select='not(between(n,{first},{first + count - 1}))',setfield=tff")
    numbers = film_numbers(reelay)
    assert numbers[:16] == list(range(16))
    later = numbers[24:36]
    assert later == list(range(later[0], later[0] + 12))
    assert numbers.count(None) <= 1
    luma = frames_of("out.mkv")[:, :160 * 120].reshape(-1, 120, 160).astype(int)
    teeth = abs(2 * luma[:, 1:-1] - luma[:, :-2] - luma[:, 2:]).mean((1, 2))
    assert teeth.max() < 1.5 * np.median(teeth)


def test_thin_combs_without_a_partner_are_interpolated(reelay, ffmpeg):
    bar = "color=s=320x120:r=60000/1001,trim=end_frame=20,geq=lum='16+200*between(X-4*N,40,100)':cb=128:cr=128"
    ffmpeg(*lavfi(bar + ",tinterlace=interleave_top,setfield=tff"), "-c:v", "ffv1", "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.y4m", "-f", "deinterlace=rate=film")
    luma = np.frombuffer(Film("out.y4m").decoded("-vf", "extractplanes=y"), np.uint8).reshape(-1, 120, 320)
    assert len(luma) == 8 and (luma[1:-1, 1:] == luma[1:-1, :-1]).all()


def test_film_that_is_film_already_keeps_its_frames(reelay, telecine):
    telecine("null")
    Path("in.mkv").write_bytes(Path("film.mkv").read_bytes())
    assert film_numbers(reelay) == list(range(48))


def test_a_lut_has_a_strength(reelay, stage):
    stage((70, 180, 90), "bgr0")
    Path("negative.cube").write_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    before = filtered(reelay, "")[..., :3]
    assert abs(filtered(reelay, "lut=negative.cube:strength=0.25")[..., :3] - (before / 2 + 63.75)).max() <= 0.5


@pytest.mark.parametrize("chain, meant", [("crop=640:360:0:0", "crop=0:0:640:360"), ("redact=200:100", "X:Y:200:100"),
                                          ("crop=1280:540:10:90", "is 10:90:1280:540 here")])
def test_a_rectangle_in_ffmpegs_order_is_refused_with_the_right_one(reelay, chain, meant):
    assert meant in reelay.refusal("convert", "demo", "-o", "out.y4m", "-f", chain, "--backend=cpu")


def test_a_speck_far_inside_gets_a_hint_and_an_ordinary_rectangle_none(reelay):
    assert "is 20:10:1200:700 here" in reelay("explain", "demo", "-f", "redact=1200:700:20:10").stdout
    assert "ffmpeg" not in reelay("explain", "demo", "-f", "redact=1000:600:200:100").stdout
