"""Geometry and colour come out as the viewer of the input sees them."""

import re
import struct
from pathlib import Path

import pytest
from film import FAST, H264, Film, bars, lavfi, light, numbered

CORNERS = lavfi("color=white:s=64x32:d=0.08,drawbox=0:0:32:16:red:t=fill,drawbox=32:0:32:16:lime:t=fill,"
                "drawbox=0:16:32:16:blue:t=fill")


def corner_letters(film):
    names = {(True, False, False): "r", (False, True, False): "g", (False, False, True): "b", (True, True, True): "w"}
    return "".join(names[tuple(level > 128 for level in cell)] for cell in film.cells(2, 2)[0])


@pytest.mark.parametrize("matrix, corners", [
    ((1, 0, 0, 1), "rgbw"), ((-1, 0, 0, 1), "grwb"), ((1, 0, 0, -1), "bwrg"), ((-1, 0, 0, -1), "wbgr"),
    ((0, 1, -1, 0), "brwg"), ((0, -1, 1, 0), "gwrb"), ((0, 1, 1, 0), "rbgw"), ((0, -1, -1, 0), "wgbr")])
def test_each_orientation_is_applied_once(reelay, ffmpeg, matrix, corners):
    ffmpeg(*CORNERS, *H264, "in.mp4")
    data = bytearray(Path("in.mp4").read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    Path("in.mp4").write_bytes(data)
    reelay("convert", "in.mp4", "-o", "out.mp4", *FAST)
    film = Film("out.mp4")
    assert corner_letters(film) == corners
    assert film.size == ((64, 32) if a else (32, 64)) and "side_data_list" not in film.video


def test_a_photograph_is_turned_by_its_exif_tag_and_what_follows_it_is_ignored(reelay, ffmpeg):
    jpeg = ffmpeg(*CORNERS, "-frames:v", "1", "-f", "mjpeg", "-")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    Path("in.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:] + jpeg)
    reelay("convert", "in.jpg", "-o", "out.mkv", *FAST)
    film = Film("out.mkv")
    assert (corner_letters(film), len(film.times)) == ("brwg", 1)


def test_the_containers_pixel_shape_wins(reelay, ffmpeg):
    ffmpeg(*numbered(2), "-vf", "setsar=1/2", *H264, "stream.mp4")
    ffmpeg("-i", "stream.mp4", "-c", "copy", "-aspect", "8:3", "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mp4", *FAST)
    assert Film("out.mp4").video["sample_aspect_ratio"] == "2:1"


@pytest.mark.parametrize("size, even",
                         [((1, 1), (2, 2)), ((5, 3), (6, 4)), ((65, 49), (66, 50)), ((601, 16), (602, 16))])
def test_odd_sizes_are_rounded_aloud_and_keep_shape_and_edges(reelay, ffmpeg, size, even):
    ffmpeg(*lavfi(f"color=0xc00000:d=0.08,scale={size[0]}:{size[1]},setsar=1"), "-c:v", "ffv1", "in.mkv")
    assert f"rounded to {even[0]}x{even[1]}" in reelay("convert", "in.mkv", "-o", "out.mp4", *FAST).stderr
    film = Film("out.mp4")
    across, down = map(int, film.video["display_aspect_ratio"].split(":"))
    assert film.size == even and across / down == pytest.approx(size[0] / size[1], rel=0.01)
    assert list(film.decoded("-pix_fmt", "rgb24")[-3:]) == pytest.approx([192, 0, 0], abs=8)


def test_size_depth_and_matrix_may_change_midway(reelay, ffmpeg):
    parts = [(*bars("yuv420p"), "-colorspace", "smpte170m"),
             (*bars("yuv444p10le", "bt709", size="256x64"), "-colorspace", "bt709"),
             (*bars("yuv420p", "bt709", "pc", "192x48"), "-colorspace", "bt709", "-color_range", "pc")]
    Path("in.ts").write_bytes(b"".join(ffmpeg(*part, *H264, "-output_ts_offset", 0.12 * place, "-f", "mpegts", "-")
                                       for place, part in enumerate(parts)))
    reelay("convert", "in.ts", "-o", "out.mp4", *FAST, "--crf", "8")
    film = Film("out.mp4")
    assert {(frame["width"], frame["pix_fmt"]) for frame in film.items("frame", film.video)} == {(128, "yuv420p")}
    assert len(film.times) == 9 and film.bars_error() <= 5


@pytest.mark.parametrize("name, source, matrix", [
    ("tagged.mp4", (*bars("yuv420p", "bt709"), *H264, "-colorspace", "bt709"), "bt709"),
    ("untagged-wide.mp4", (*bars("yuv420p", "bt709", size="1280x32"), *H264), "bt709"),
    ("full.mp4", (*bars("yuv420p", levels="pc"), *H264, "-color_range", "pc", "-vf", "setparams=colorspace=unknown"),
     "smpte170m"),
    ("camera.avi", (*bars("yuvj422p", levels="pc"), "-c:v", "mjpeg", "-q:v", "1"), "bt470bg"),
    ("camera-411.avi", (*bars("yuv411p"), "-c:v", "ffv1"), "smpte170m"),
    ("yuyv.avi", (*bars("yuyv422"), "-c:v", "rawvideo"), "smpte170m"),
    ("nv21.nut", (*bars("nv21"), "-c:v", "rawvideo"), "smpte170m"),
    ("upside-down.avi", (*bars("bgr24"), "-c:v", "rawvideo"), "smpte170m"),
    ("planar-rgb.mkv", (*bars("gbrp10le"), "-c:v", "ffv1"), "smpte170m"),
    ("deep.png", (*bars("rgb48be"), "-frames:v", "1"), "smpte170m"),
    ("palette.png",
     (*bars("rgb24"), "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse", "-frames:v", "1"), "smpte170m")])
def test_colours_stay_and_are_tagged(reelay, ffmpeg, name, source, matrix):
    ffmpeg(*source, name)
    result = reelay("convert", name, "-o", "out.mp4", "-f", "resize=128x32", *FAST, "--crf", "8")
    film = Film("out.mp4")
    assert film.bars_error() <= 5 and "alpha" not in result.stderr
    assert film.video["color_space"] == matrix and film.video["color_range"] in ("tv", "pc")
    assert "420" in film.video["pix_fmt"]


def test_colour_tags_in_the_container_alone_count(reelay, ffmpeg):
    ffmpeg(*bars("yuv420p", "bt709"), "-c:v", "libx265", "-x265-params", "log-level=none", "-crf", "8", "bare.mp4")
    ffmpeg("-i", "bare.mp4", "-c", "copy", "-colorspace", "bt709", "in.mkv")
    assert reelay.json("convert", "in.mkv", "-o", "out.mp4", *FAST)["frames"] == 3
    assert Film("out.mp4").video["color_space"] == "bt709"


@pytest.mark.parametrize("output, options", [
    ("out.jpg", ()), ("out.png", ()), ("out.webm", ("--codec", "libvpx", "--bitrate", "2M")),
    ("out.avi", ("--codec", "mpeg4")),
    ("out.mov", ("--codec", "prores_ks"))])
def test_an_output_without_tags_gets_the_colours_that_its_players_assume(reelay, ffmpeg, output, options):
    ffmpeg(*bars("yuv420p", "bt709", "pc"), *H264, "-colorspace", "bt709", "-color_range", "pc", "in.mp4")
    reelay("convert", "in.mp4", "-o", output, *options)
    assert Film(output).bars_error() <= 6


@pytest.mark.parametrize("name, layout", [
    ("a.png", "rgb24"), ("a.png", "rgba"), ("a.png", "rgb48be"), ("a.png", "gray"), ("a.png", "ya8"),
    ("a.png", "ya16be"), ("a.tga", "bgr24"), ("a.tga", "bgra"), ("a.tga", "gray"),
    ("a.y4m", "yuv422p10le"), ("a.y4m", "gray"), ("a.y4m", "yuv420p"), ("a.mkv", "yuva444p10le"),
    ("a.mkv", "gbrp12le")])
def test_lossless_outputs_keep_every_bit(reelay, ffmpeg, name, layout):
    lossless = ("--codec", "ffv1") if name.endswith("mkv") else ()
    ffmpeg(*lavfi("testsrc2=s=64x48:alpha=100,format=rgba,scale=34:21"), "-frames:v", "1", "-pix_fmt", layout,
           "-strict", "-1",
           *(("-c:v", "ffv1") if lossless else ()), name)
    reelay("convert", name, "-o", f"out-{name}", *lossless)
    before, after = Film(name), Film(f"out-{name}")
    assert (after.video["pix_fmt"], after.size) == (layout, (34, 21))
    assert after.decoded() == before.decoded()


def test_a_tga_picture_needs_both_its_name_and_its_header(reelay, ffmpeg):
    ffmpeg(*CORNERS, "-frames:v", "1", "-rle", "0", "plain.TGA")
    assert reelay.json("convert", "plain.TGA", "-o", "out.png")["frames"] == 1
    assert corner_letters(Film("out.png")) == "rgbw"
    ffmpeg(*CORNERS, *H264, "-f", "mp4", "film.tga")
    assert reelay.json("convert", "film.tga", "-o", "out.y4m")["frames"] == 2
    Path("text.tga").write_text("This is no picture.")
    assert "not a video" in reelay.refusal("convert", "text.tga", "-o", "text.png", status=3)


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv"])
def test_hdr_keeps_depth_tags_and_mastering_data(reelay, ffmpeg, output):
    mastering = "max-cll=1000,400:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)"
    ffmpeg(*numbered(3), "-pix_fmt", "yuv420p10le", "-c:v", "libx265", "-x265-params", f"log-level=none:{mastering}",
           "-colorspace", "bt2020nc", *light(), "in.mp4")
    reelay("convert", "in.mp4", "-o", output, "-f", "blur=1", *FAST)
    film = Film(output)
    assert {"codec_name": "hevc", "pix_fmt": "yuv420p10le", "color_space": "bt2020nc", "color_primaries": "bt2020",
            "color_transfer": "smpte2084"}.items() <= film.video.items()
    for holder in (film.video, film.items("frame", film.video)[0]):
        data = {key: value for entry in holder["side_data_list"] for key, value in entry.items()}
        red, whole = map(int, data["red_x"].split("/"))
        assert (data["max_content"], data["max_average"], round(red / whole, 3)) == (1000, 400, 0.68)


def test_hdr10_plus_is_dropped_aloud_and_once(reelay, ffmpeg):
    plain = ffmpeg(*numbered(3), "-pix_fmt", "yuv420p10le", "-c:v", "libx265", "-x265-params",
                   "log-level=none:keyint=1", "-color_trc", "smpte2084", "-f", "hevc", "-")
    # SMPTE ST 2094-40: one window, a display of 400 nits, four levels, and none of the optional parts.
    bits = f"01{400:027b}0" + f"{21845:017b}" * 4 + "0000" + f"{341:010b}" + "000"
    payload = bytes.fromhex("b5003c00010401") + int(bits.ljust(120, "0"), 2).to_bytes(15, "big")
    message = b"\0\0\1\x4e\x01\x04" + bytes([len(payload)]) + payload + b"\x80"
    marked, pictures = re.subn(b"\0\0\1[\x26\x28\x2a]\x01", lambda start: message + start[0], plain)
    assert pictures == 3
    for stream, notices in ((plain, 0), (marked, 1)):
        Path("in.hevc").write_bytes(stream)
        said = reelay("convert", "in.hevc", "-o", "out.mp4", "--overwrite", *FAST).stderr
        assert said.count("dropped the HDR10+ data") == notices


def test_alpha_is_kept_where_it_can_be_and_flattened_aloud_elsewhere(reelay, ffmpeg):
    half_clear = lavfi("color=white:s=64x48:d=0.08,format=yuva420p,geq=235:128:128:'255*gte(X,W/2)'")
    ffmpeg(*half_clear, "-c:v", "libvpx-vp9", "in.webm")
    for output, options, decoder in (("out.webm", FAST, ("-c:v", "libvpx-vp9")),
                                     ("out.mov", ("--codec", "prores_ks"), ())):
        reelay("convert", "in.webm", "-o", output, *options)
        assert [cell[3]
                for cell in Film(output).cells(2, layout="rgba", before=decoder)[0]] == pytest.approx([0, 255], abs=2)
    assert "alpha" in reelay("convert", "in.webm", "-o", "out.mp4", *FAST).stderr
    assert [cell[0] for cell in Film("out.mp4").cells(2)[0]] == pytest.approx([0, 255], abs=3)


@pytest.mark.parametrize("top_first", [0, 1])
def test_fields_are_kept_apart_or_blended_aloud(reelay, ffmpeg, top_first):
    ffmpeg(*numbered(4), "-c:v", "mpeg2video", "-flags", "+ildct+ilme", "-top", top_first, "in.ts")
    assert "blends" not in reelay("convert", "in.ts", "-o", "kept.mp4", *FAST).stderr
    film = Film("kept.mp4")
    assert {(frame["interlaced_frame"], frame["top_field_first"])
            for frame in film.items("frame", film.video)} == {(1, top_first)}
    assert "blends" in reelay("convert", "in.ts", "-o", "blurred.mp4", "-f", "blur=2", *FAST).stderr


@pytest.mark.parametrize("name", ["in.png", "in.jpg", "in.bmp", "in.tif", "in.webp", "in.ppm"])
def test_a_picture_on_a_pipe_is_read_as_its_file_is(reelay, ffmpeg, name):
    ffmpeg(*lavfi("testsrc2=s=160x120,noise=alls=40"), "-frames:v", "1", name)
    reelay("convert", name, "-o", "file.png")
    piped = reelay("convert", "-", "-o", "-", "--container", "png", input=Path(name).read_bytes(), text=False).stdout
    assert piped == Path("file.png").read_bytes()


def test_a_stream_of_pictures_on_a_pipe_is_a_video(reelay, ffmpeg):
    reelay("convert", "-", "-o", "out.y4m", input=ffmpeg(*numbered(5), "-c:v", "png", "-f", "image2pipe", "-"),
           text=False)
    assert Film("out.y4m").numbers == list(range(5))
