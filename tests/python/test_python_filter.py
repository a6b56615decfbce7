"""Filters on arrays in host memory, and whole files."""

from pathlib import Path

import numpy as np
import pytest

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")


def noise(*shape, dtype=np.uint8):
    return np.random.default_rng(1).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
@pytest.mark.parametrize("layout", ["hwc", "chw"])
@pytest.mark.parametrize("source", [np.uint8, np.uint16])
def test_floats_have_the_bits_that_numpy_gives(device, dtype, layout, source):
    pictures = noise(3, 37, 300, 3, dtype=source)
    mean, std = np.float32([0, 0.456, 0.406]), np.float32([3e4, 0.224, 1e-6])
    result = reelay.Filter("flip", dtype=dtype, layout=layout, mean=mean, std=std, device=device)(pictures)
    with np.errstate(over="ignore"):
        expected = ((pictures[:, :, ::-1] / np.float32(np.iinfo(source).max) - mean) / std).astype(dtype)
    assert isinstance(result, np.ndarray) and result.dtype == dtype and result.flags.c_contiguous
    assert np.array_equal(result, expected.transpose(0, 3, 1, 2) if layout == "chw" else expected)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_floats_come_in_from_0_to_1(device, dtype):
    codes = noise(20, 30, 3)
    floats = (codes / 255).astype(dtype)
    floats[0, 0] = [-1, 2, -np.inf]
    codes[0, 0] = [0, 255, 0]
    assert np.array_equal(reelay.Filter(dtype="uint8", device=device)(floats), codes)
    assert reelay.Filter("blur=1", device=device)(floats).dtype == dtype


VIEWS = {
    "region": lambda batch: batch[:, 3:, 5:-2, :3], "steps": lambda batch: batch[::2, ::2, ::3, :3],
    "backwards": lambda batch: batch[::-1, ::-1, ::-1, 2::-1], "upside down": lambda batch: batch[:, ::-1],
    "bgr": lambda batch: batch[..., :3].copy()[..., ::-1], "turned": lambda batch: batch.transpose(0, 2, 1, 3),
    "planes": lambda batch: batch.transpose(0, 3, 1, 2).copy().transpose(0, 2, 3, 1),
    "grey": lambda batch: batch[..., 1:2], "one pixel": lambda batch: batch[:, :1, :1, :3],
    "repeated": lambda batch: np.broadcast_to(batch[:1, :1, :, :1], (2, 9, 50, 3)), "none": lambda batch: batch[:0],
}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_any_strides_give_what_a_copy_does(device, view, dtype):
    pictures = VIEWS[view](noise(4, 30, 50, 4, dtype=dtype))
    chain = "resize=21x17,adjust=saturation=1.3"
    expected = [reelay.Filter(chain)(picture.copy()) for picture in pictures]
    result = reelay.Filter(chain, device=device)(pictures)
    assert result.shape == (len(pictures), 17, 21, pictures.shape[3])
    assert all(map(np.array_equal, result, expected))


def test_out_is_written_in_place_and_nothing_around_it(device):
    picture, canvas = noise(30, 50, 3), np.zeros((40, 60, 4), np.uint8)
    shrink, expected = reelay.Filter("resize=20x10", device=device), canvas.copy()
    expected[5:15, 7:47:2, :3] = shrink(picture)
    out = canvas[5:15, 7:47:2, :3]
    assert shrink(picture, out=out) is out
    assert np.array_equal(canvas, expected)


def test_shapes_and_orders():
    assert reelay.Filter("resize=8x6")(noise(30, 50)).shape == (6, 8)
    assert reelay.Filter("resize=8x6", layout="chw", channels=3)(noise(30, 50)).shape == (3, 6, 8)
    assert reelay.Filter("color=format=gray")([noise(30, 50, 3)] * 2).shape == (2, 30, 50, 1)
    red = reelay.Filter("redact=0:0:8:8:red", order="bgr", mean=(0.5, 0, 0))(noise(8, 8, 3))
    assert red[0, 0].tolist() == [-0.5, 0, 1]
    assert reelay.Filter("resize=224x224,pad=300x300")(np.full((90, 160, 3), 255, np.uint8)).min() == 255


@pytest.mark.filterwarnings("ignore::reelay.Notice")
def test_every_filter_works(models, portrait, device, request):
    filters = request.getfixturevalue("reelay").json("filters")["filters"]
    Path("same.cube").write_text("LUT_3D_SIZE 2\n" + "".join(f"{i & 1} {i >> 1 & 1} {i >> 2}\n" for i in range(8)))
    Path("hello.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    own = {"lut": "lut=same.cube", "subtitles": "subtitles=hello.srt", "overlay": f"overlay={portrait}:size=64x",
           "crop": "crop=0:0:64:64", "redact": "redact=0:0:64:64", "fade": "fade=in=1", "grid": "grid=320x180",
           "background": "background", "follow": "follow=128x128", "key": "key"}
    picture = reelay.Video(portrait)[0]
    assert len(filters) >= 24
    for chain in (own.get(entry["name"], entry["example"]) for entry in filters):
        result = reelay.Filter(chain, device=device)(np.stack([picture] * 2))
        assert np.array_equal(result[1], reelay.Filter(chain)(picture)), chain
        assert next(iter(reelay.Video(portrait, chain, device=device))).shape[2] == 3, chain
    for chain in ("faces", "background"):
        assert np.abs(reelay.Filter(chain, device=device)(picture) - picture.astype(int)).mean() > 0.5


def test_a_missing_model_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("REELAY_MODELS", str(tmp_path))
    with pytest.raises(reelay.InputError, match="python -m reelay models get"):
        reelay.Filter("faces")(noise(64, 64, 3))


@pytest.mark.parametrize("pictures, cause", [
    (np.zeros((8, 8, 3)), "float32"), (noise(8, 8, 2), "2 channels"), (noise(8), "1 dimensions"),
    (noise(2, 3, 32, 32), "channels must come last"), (noise(0, 8, 3), "empty"), (noise(1, 20000), "16384"),
    ("picture.png", "must be an array"), (None, "must be an array"), (noise(8, 8).astype(">u2"), "must be an array"),
    ([noise(8, 8), noise(9, 9)], "one array")])
def test_wrong_pictures_are_value_errors(pictures, cause):
    with pytest.raises(reelay.UsageError, match=cause):
        reelay.Filter("blur=1")(pictures)


def test_a_wrong_out_is_refused():
    picture = noise(8, 8, 3)
    for out, cause in ((picture, "overlap"), (noise(8, 9, 3), "shape"), (np.zeros((8, 8, 3), np.float32), "uint8"),
                       (np.broadcast_to(picture.copy(), (8, 8, 3)), "read-only"), ([], "must be an array")):
        with pytest.raises(reelay.UsageError, match=cause):
            reelay.Filter("blur=1")(picture, out=out)


def test_convert_takes_the_commands_options(make_clip, ffprobe, tmp_path):
    source, output = make_clip(frames=25, sound=True), tmp_path / "out.mkv"
    assert reelay.convert(source, output, "resize=32x24", crf=20) == reelay.Conversion(25, "")
    assert [stream["codec_type"] for stream in ffprobe(output)["streams"]] == ["video", "audio"]
    with pytest.raises(ValueError, match="exists"):
        reelay.convert(source, output, overwrite=False)
    with pytest.raises(ValueError, match="did you mean 'crf'"):
        reelay.convert(source, output, crff=20)
    with pytest.warns(reelay.Notice, match="dropped"):
        reelay.convert(source, tmp_path / "out.y4m")
    reelay.convert(source, output, "crisp", overwrite=True, audio_codec="none", start=0.6, encoder_option={"g": 1})
    assert [(stream["nb_read_frames"], stream["has_b_frames"]) for stream in ffprobe(output)["streams"]] == [("10", 0)]


def test_what_progress_raises_cancels_a_conversion(tmp_path):
    def give_up(frames, share):
        raise ZeroDivisionError(frames, share)

    with pytest.raises(ZeroDivisionError):
        reelay.convert("demo", tmp_path / "out.mp4", duration=600, progress=give_up)
    assert not list(tmp_path.iterdir())
