"""Tags and captions are kept where they stay true, and named where they are not."""

import re
import struct
from pathlib import Path

import pytest
from film import FAST, H264, Film, lavfi, numbered

PHONE = {"com.apple.quicktime.model": "Phone 9", "com.apple.quicktime.creationdate": "2020-01-02T03:04:05+0900",
         "com.apple.quicktime.location.ISO6709": "+10.0000+020.0000/", "com.android.capture.fps": "240.000000"}


def metadata(tags):
    return [word for key, value in tags.items() for word in ("-metadata", f"{key}={value}")]


def add_box(path, parents, box):
    """Appends a box to the last of the nested `parents`, in an MP4 whose index is at the end."""
    data = bytearray(Path(path).read_bytes())
    place = data.rindex(b"moov")
    for name in parents:
        place = data.index(name, place)
        (size,) = struct.unpack_from(">I", data, place - 4)
        struct.pack_into(">I", data, place - 4, size + len(box) + 4)
    data[place - 4 + size:place - 4 + size] = struct.pack(">I", len(box) + 4) + box
    Path(path).write_bytes(data)


def sample_entry(name):
    return b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", name


@pytest.mark.parametrize("route", [["out.mov"], ["out.mp4"], ["between.mkv", "out.mp4"]])
def test_what_a_phone_wrote_is_kept(reelay, ffmpeg, route):
    ffmpeg(*numbered(2), *H264, *metadata(PHONE), "-movflags", "use_metadata_tags", "in.mov")
    for source, output in zip(["in.mov", *route], route):
        assert "dropped" not in reelay("convert", source, "-o", output, *FAST).stderr
    assert PHONE.items() <= Film(route[-1]).facts["format"]["tags"].items()


def test_a_tag_without_a_place_is_named(reelay, ffmpeg):
    ffmpeg(*numbered(2), *H264, *metadata({"title": "Tide", "DIRECTOR": "Ann"}), "in.mkv")
    assert "dropped the tag 'DIRECTOR'" in reelay("convert", "in.mkv", "-o", "out.mp4", *FAST).stderr
    assert b"\xa9nam" in Path("out.mp4").read_bytes()
    assert "dropped the tags 'DIRECTOR', 'title'" in reelay("convert", "in.mkv", "-o", "out.y4m").stderr


@pytest.mark.parametrize("output", ["out.mov", "out.mp4", "out.mkv", "out.mxf"])
def test_the_reel_stays_with_the_timecode(reelay, ffmpeg, ffprobe, output):
    ffmpeg(*numbered(2), *H264, "-timecode", "01:00:00:00", "-metadata:s:v", "reel_name=A001", "in.mov")
    assert "dropped" not in reelay("convert", "in.mov", "-o", output).stderr
    facts = ffprobe(output)
    assert "A001" in [value for holder in (facts["format"], *facts["streams"])
                      for key, value in holder.get("tags", {}).items() if key.lower() == "reel_name"]


@pytest.mark.parametrize("output", ["out.mkv", "out.mp4"])
def test_3d_and_360_degrees_survive_scaling_but_no_crop(reelay, ffmpeg, output):
    ffmpeg(*numbered(2, size="128x64"), *H264, "in.mp4")
    add_box("in.mp4", sample_entry(b"avc1"), b"st3d" + bytes(4) + b"\2")
    projection = struct.pack(">I4sI4s16xI4s20x", 60, b"proj", 24, b"prhd", 28, b"equi")
    add_box("in.mp4", sample_entry(b"avc1"), b"sv3d" + struct.pack(">I4s5x", 13, b"svhd") + projection)
    for chain, kept in (("resize=64x", {"Stereo 3D", "Spherical Mapping"}), ("crop=0:0:64:64", set())):
        said = reelay("convert", "in.mp4", "-o", output, "-f", chain, "--overwrite", *FAST).stderr
        assert {entry["side_data_type"] for entry in Film(output).video.get("side_data_list", [])} == kept
        assert ("dropped the 3D tag" in said, "dropped the 360-degree tag" in said) == (not kept, not kept)


@pytest.mark.parametrize("profile, compatibility", [(5, 0), (8, 4)])
def test_dolby_vision_without_a_plain_picture_is_said_to_be_wrong(reelay, ffmpeg, profile, compatibility):
    ffmpeg(*numbered(2), "-c:v", "libx265", "-x265-params", "log-level=none", "-tag:v", "hvc1", "in.mp4")
    add_box("in.mp4", sample_entry(b"hvc1"),
            b"dvcC" + bytes([1, 0, profile << 1, 0x0d, compatibility << 4]) + bytes(19))
    assert ("colours will be wrong" in reelay("convert", "in.mp4", "-o", "out.png").stderr) == (profile == 5)


def make_captioned(ffmpeg):
    """H.264 whose 30 frames type HELLO and WORLD, two letters at a time, among the usual padding."""
    def with_parity(byte):
        return byte | (bin(byte).count("1") + 1) % 2 << 7

    pairs = [pair for word in (b"HELLO\0", b"WORLD\0")
             for pair in (b"\x14\x20", b"\x14\x70", word[:2], word[2:4], word[4:], b"\x14\x2f", *[b"\0\0"] * 4,
                          b"\x14\x2c")]
    pairs = iter(pairs + [b"\0\0"] * 8)

    def add(start):
        payload = b"\xb5\0\x31GA94\3\x54\xff\xfc" + bytes(map(with_parity, next(pairs))) + b"\xfa\0\0" * 19 + b"\xff"
        return b"\0\0\1\6\4" + bytes([len(payload)]) + payload + b"\x80" + start[0]

    plain = ffmpeg(*numbered(30, 30), *H264, "-x264-params", "interlaced=1", "-threads", "1", "-f", "h264", "-")
    Path("in.h264").write_bytes(re.sub(b"\0\0\1[\x65\x41]", add, plain))


def words_in(subtitles):
    return re.findall(rb"[A-Z]{2,}", subtitles)


@pytest.mark.parametrize("options", [(), ("-f", "deinterlace=rate=field"), ("-f", "fps=50"), ("-f", "fps=8"),
                                     ("--codec", "libx265", "-f", "fps=12"), ("--codec", "mpeg2video")])
def test_captions_come_out_once_each(reelay, ffmpeg, options):
    make_captioned(ffmpeg)
    assert "caption" not in reelay("convert", "in.h264", "-o", "out.mkv", *options).stderr
    assert words_in(ffmpeg(*lavfi("movie=out.mkv[out0+subcc]"), "-map", "0:s", "-f", "srt", "-")) == [b"HELLO",
                                                                                                      b"WORLD"]


def test_captions_become_subtitles_or_are_named_where_the_codec_has_no_place(reelay, ffmpeg):
    make_captioned(ffmpeg)
    assert "become subtitles" in reelay("convert", "in.h264", "-o", "out.webm", *FAST).stderr
    text = ffmpeg("-i", "out.webm", "-f", "srt", "-")
    assert words_in(text) == [b"HELLO", b"WORLD"] and b"00:00:00,167 --> 00:00:00,333" in text
    for output, options in (("out.y4m", ()), ("out.avi", ("--codec", "mjpeg"))):
        assert "dropped the captions" in reelay("convert", "in.h264", "-o", output, *options).stderr


def blu_ray_subtitle(shown, hidden):
    def segments(seconds, *parts):
        return b"".join(b"PG" + struct.pack(">IIBH", round(seconds * 90000), 0, kind, len(body)) + body
                        for kind, body in (*parts, (0x80, b"")))

    def composition(state, objects):
        return 0x16, struct.pack(">HHBHBBBB", 64, 48, 0x10, 1 - objects, state, 0, 0, objects) + bytes(8 * objects)

    picture = b"\0\0\0\xc0" + (4 + 8).to_bytes(3, "big") + struct.pack(">HH", 2, 2) + b"\1\1\0\0" * 2
    return (segments(shown, composition(0x80, 1), (0x14, b"\0\0\1\xeb\x80\x80\xff"), (0x15, picture))
            + segments(hidden, composition(0, 0)))


@pytest.mark.parametrize("start, times", [(2, [0, 1]), (3.2, [])])
def test_a_picture_subtitle_that_is_on_screen_at_the_cut_is_kept(reelay, ffmpeg, start, times):
    Path("in.sup").write_bytes(blu_ray_subtitle(0.2, 3))
    ffmpeg(*numbered(100), "-copyts", "-i", "in.sup", *H264, "-c:s", "copy", "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mkv", "--start", start, *FAST)
    film = Film("out.mkv")
    assert sorted({float(packet["pts_time"]) for packet in film.items("packet", film.tracks("subtitle")[0])}) == times


def test_mp4_says_that_it_turns_subtitles_on(reelay, ffmpeg):
    Path("in.srt").write_text("1\n00:00:00,000 --> 00:00:00,050\nHello\n")
    for disposition in ("0", "default"):
        ffmpeg(*numbered(2), "-i", "in.srt", *H264, "-disposition:s", disposition, "-default_mode", "passthrough",
               "in.mkv")
        said = reelay("convert", "in.mkv", "-o", "out.mp4", "--overwrite", *FAST).stderr
        assert ("on by default" in said) == (disposition == "0")


def test_a_track_that_ffmpeg_cannot_read_is_not_blamed_on_the_container(reelay, ffmpeg):
    Path("in.srt").write_text("1\n00:00:00,000 --> 00:00:00,050\nHello\n")
    ffmpeg(*numbered(2), "-i", "in.srt", *H264, "-c:s", "srt", "-write_crc32", "0", "in.mkv")
    Path("in.mkv").write_bytes(Path("in.mkv").read_bytes().replace(b"S_TEXT/UTF8", b"S_TEXT/RARE"))
    assert "FFmpeg cannot read it" in reelay("convert", "in.mkv", "-o", "out.mkv", *FAST).stderr


@pytest.mark.parametrize("output", ["out.mp4", "out.mov", "out.mkv"])
def test_a_chain_that_hides_drops_place_and_device(reelay, ffmpeg, output):
    tags = PHONE | {"location": "+10.0000+020.0000/", "make": "Phoneworks", "title": "Tide"}
    ffmpeg(*numbered(2), *H264, *metadata(tags), "-metadata:s:v", "handler_name=Phone 9", "-movflags",
           "use_metadata_tags", "in.mov")

    def convert(*options):
        notices = reelay("convert", "in.mov", "-o", output, "--overwrite", *FAST, *options).stderr
        data = Path(output).read_bytes()
        return notices, [word for word in ("+10.0000", "Phone", "Tide", "03:04:05") if word.encode() in data]
    notices, found = convert("-f", "redact=0:0:8:8")
    assert found == ["Tide", "03:04:05"] and "--metadata keep" in notices and "kept" not in notices
    notices, found = convert("-f", "redact=0:0:8:8", "--metadata", "keep")
    assert len(found) == 4 and "--metadata" not in notices
    notices, found = convert()
    assert len(found) == 4 and "kept the location" in notices
    notices, found = convert("--metadata", "none")
    assert found == [] and "--metadata" not in notices


@pytest.mark.parametrize("options, kept", [(["-f", "redact=0:0:8:8"], False), (["--metadata", "none"], False),
                                           (["-f", "redact=0:0:8:8", "--metadata", "keep"], True)])
def test_only_fonts_stay_attached_when_something_is_hidden(reelay, ffmpeg, options, kept):
    Path("way.gpx").write_text("the way home")
    Path("a.ttf").write_text("some letters")
    ffmpeg(*numbered(2), *lavfi("sine=d=0.1"), *H264, "-attach", "way.gpx", "-attach", "a.ttf",
           "-metadata:s:t:0", "mimetype=application/gpx+xml", "-metadata:s:t:1", "mimetype=font/ttf",
           "-metadata:s:a", "GPS_POSITION=the harbour", "-metadata:s:a", "language=fra", "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mkv", *FAST, *options)
    data = Path("out.mkv").read_bytes()
    assert (b"the way home" in data, b"the harbour" in data) == (kept, kept)
    assert b"some letters" in data
    assert Film("out.mkv").facts["streams"][1]["tags"]["language"] == "fra"


def test_no_place_is_said_to_be_kept_where_it_is_not(reelay, ffmpeg):
    ffmpeg(*numbered(2), *H264, "-metadata", "location=+10.0000+020.0000/", "in.mp4")
    assert "kept the location" not in reelay("convert", "in.mp4", "-o", "out.ts", *FAST).stderr
