"""FFmpeg's real NVENC encoders on a stand-in for the driver, and NVDEC where there is a GPU."""

import os
from pathlib import Path

import pytest
from film import H264, Film, lavfi, numbered


@pytest.fixture
def nvenc(reelay, ffmpeg, tmp_path_factory):
    """Converts on the stand-in, and gives the result with what the driver was asked for as `asked`."""
    library = reelay.path.parent / "libstand_in_nvenc.so"
    if not library.exists():
        pytest.skip("the stand-in is built only with FFmpeg's headers for NVENC (libffmpeg-nvenc-dev)")
    folder = tmp_path_factory.mktemp("driver")
    for name in ("libcuda.so.1", "libnvidia-encode.so.1"):
        (folder / name).symlink_to(library)

    def convert(source, output, *options, codec="h264_nvenc", status=0):
        search = f"{folder}:{os.environ.get('LD_LIBRARY_PATH', folder)}"
        result = reelay("convert", source, "-o", output, "--backend", "cpu", "--codec", codec, *options, status=status,
                        env={**os.environ, "LD_LIBRARY_PATH": search})
        result.asked = {key: int(value) for key, value in (word.split("=") for word in result.stdout.split())}
        return result
    return convert


def test_frames_keep_their_times_among_b_frames(nvenc, ffmpeg):
    ffmpeg(*numbered(14, 50), "-vf", "setpts='N+3*max(N-6,0)'", "-fps_mode", "passthrough", *H264, "in.mkv")
    nvenc("in.mkv", "out.mp4")
    listed = Film.run("ffprobe", "-v", "quiet", "-of", "csv=p=0", "-show_entries", "packet=pts_time", "out.mp4")
    times = [float(line.strip(b",")) for line in listed.split()]
    assert times != sorted(times) and sorted(times) == pytest.approx(Film("in.mkv").times)


@pytest.mark.parametrize("options, quality, average", [
    ((), 23, 0), (("--crf", "30"), 30, 0), (("--bitrate", "3M"), 0, 3_000_000),
    (("--encoder-option", "b=1M"), 0, 1_000_000)])
def test_the_default_is_a_quality_and_no_bit_rate(nvenc, make_clip, options, quality, average):
    assert nvenc(make_clip(), "out.mp4", *options).asked == {"gpu": 0, "quality": quality, "average": average}


def test_the_device_is_the_one_that_encodes(nvenc, make_clip):
    assert nvenc(make_clip(), "out.mp4", "--device", "1").asked["gpu"] == 1


def test_ten_bits_stay_in_hevc_and_go_aloud_in_h264(nvenc, ffmpeg):
    ffmpeg(*numbered(2), "-pix_fmt", "yuv420p10le", "-c:v", "ffv1", "in.mkv")
    assert "gets 8 bits of the picture's 10" in nvenc("in.mkv", "out.mp4").stderr
    assert "yuv420p10" in nvenc("in.mkv", "out.hevc", codec="hevc_nvenc").stderr


@pytest.mark.parametrize("chain, cause",
                         [("color=format=yuv420p10", "10 bit"), ("resize=4200x16", "4200 exceeds 4096")])
def test_a_refusal_names_its_real_cause(nvenc, make_clip, chain, cause):
    said = nvenc(make_clip(), "out.mp4", "-f", chain, status=2).stderr
    assert cause in said and "A100" not in said


def test_nvdec_crops_on_every_side(reelay, ffmpeg):
    if reelay("convert", "demo", "-o", "probe.png", "--backend", "cuda", status=None).returncode != 0:
        assert "REELAY_REQUIRE_GPU" not in os.environ
        pytest.skip("there is no GPU")
    ffmpeg(*lavfi("testsrc2=s=320x240:d=0.2"), *H264, "-bsf:v",
           "h264_metadata=crop_left=18:crop_top=6:crop_right=2:crop_bottom=10", "in.mp4")
    for decoder in ("software", "nvdec"):
        said = reelay("convert", "in.mp4", "-o", f"{decoder}.y4m", "--backend", "cuda", "--decoder", decoder).stderr
        assert "instead of NVDEC" not in said
    assert Film("nvdec.y4m").size == (300, 224) and Path("nvdec.y4m").read_bytes() == Path("software.y4m").read_bytes()
