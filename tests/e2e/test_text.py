"""`text` and `subtitles`. Letters differ with the fonts, so a text is compared with another that should equal it."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from film import Film, lavfi, light, numbered

SRT = "1\n00:00:00,200 --> 00:00:00,400\nCafé\n\n2\n00:00:00,600 --> 00:00:00,680\nTwo\n"
VTT = "WEBVTT\n\n00:00.200 --> 00:00.400\nCafé\n\n00:00.600 --> 00:00.680\nTwo\n"
ASS = """[Script Info]
ScriptType: v4.00+
PlayResX: 320
PlayResY: 180

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, Alignment
Style: Top,sans-serif,40,&H00FFFFFF,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:00.20,0:00:00.40,Top,,0,0,0,,Café
"""
SHOWN = [5, 6, 7, 8, 9, 15, 16]


@pytest.fixture
def black(ffmpeg, reelay):
    def make(name="in.mkv", *options, size="320x180", rate=25, frames=20):
        ffmpeg(*lavfi(f"color=s={size}:r={rate},trim=end_frame={frames}"), "-c:v", "ffv1", *options, name)
        return name
    return make


@pytest.fixture
def lumas(reelay):
    def run(source, chain, *options):
        raw = reelay("convert", source, "-o", "-", "-f", chain + ",color=format=gray", *options, text=False).stdout
        header, _, frames = raw.partition(b"\n")
        width, height = (int(word[1:]) for word in header.split()[1:3])
        return np.frombuffer(frames, np.uint8).reshape(-1, 6 + width * height)[:, 6:].reshape(-1, height, width)
    return run


def bounds(frame):
    rows, columns = np.nonzero(frame > 100)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def lit(frames):
    return [number for number, frame in enumerate(frames) if frame.max() > 100]


def test_fields_are_those_of_the_input_whatever_the_start(black, lumas):
    black("Take 1.mov", "-timecode", "01:00:59;28", rate="30000/1001")
    late = lumas("Take 1.mov", "text='{name} {frame} {timecode} {time}':size=14", "--start", 0.06)
    assert np.array_equal(late[0], lumas("Take 1.mov", "text='Take 1 2 01:01:00;02 00:00:00.067':size=14")[0])
    assert not np.array_equal(late[0], late[1])


@pytest.mark.parametrize("sound", [[], [*lavfi("sine=d=2"), "-c:a", "mp2"]])
def test_frames_before_the_first_key_frame_are_counted(ffmpeg, lumas, sound):
    # As in a camera's AVCHD, the second part shows two frames before the one that it starts with.
    ffmpeg(*lavfi("color=s=128x64:r=25:d=2"), *sound, "-c:v", "libx265", "-x265-params",
           "log-level=error:keyint=10:min-keyint=10:scenecut=0:open-gop=0:radl=2", "-f", "segment",
           "-segment_frames", 8, "part%d.ts")
    counted = lumas("part1.ts", "text={frame}:size=30")
    for number in range(4):
        assert np.array_equal(counted[number], lumas("part1.ts", f"text={number}:size=30")[0])
    late = lumas("part1.ts", "text={frame}:size=30", "--start", 1)
    assert np.array_equal(late, counted[-len(late):])


def test_frames_are_counted_at_the_rate_that_they_have_there(black, lumas):
    assert np.array_equal(lumas(black(), "fps=5,text={frame}")[3], lumas("in.mkv", "text=3")[0])


@pytest.mark.parametrize("text", ["{frame}", "{time}", "{timecode}:end=4"])
def test_spare_cores_change_no_text(black, lumas, text):
    black(rate="30000/1001", frames=200)
    alone = lumas("in.mkv", "text=" + text, "--backend", "cpu", "--threads", 1)
    assert len({frame.tobytes() for frame in alone}) > 100
    assert np.array_equal(lumas("in.mkv", "text=" + text), alone)


@pytest.mark.parametrize("name", [r"{\alpha&HFF&}x", r"a\Nb", r"a\hb", "{frame}"])
def test_neither_a_text_nor_a_name_is_markup(black, lumas, name):
    shutil.copy(black(frames=1), name + ".mkv")
    shown = lumas(name + ".mkv", "text={name}:size=30:font=monospace:at=top-left")[0]
    assert np.array_equal(shown, lumas("in.mkv", f"text={name.replace('{', '{{')}:size=30:font=monospace:at=top-left"
                                       )[0])
    plain = lumas("in.mkv", f"text={'x' * len(name)}:size=30:font=monospace:at=top-left")[0]
    assert bounds(shown)[2] == pytest.approx(bounds(plain)[2], abs=5) and bounds(shown)[3] < 32


def test_a_box_lies_at_its_anchor(black, lumas):
    black(frames=1)
    left, top, right, bottom = bounds(lumas("in.mkv", "text=Hi:size=32:box=white:color=black:x=10:y=6")[0])
    assert (left, bottom) == (10, 174)
    box = bounds(lumas("in.mkv", "text=Hi:size=32:box=white:color=black:at=top-right")[0])
    assert box == pytest.approx((320 - right + left, 0, 320, bottom - top), abs=1)


def test_a_long_text_is_wrapped_and_a_line_break_is_one(black, lumas):
    black(frames=1)
    assert bounds(lumas("in.mkv", f"text={'word ' * 12}:size=30:at=top")[0])[3] > 60
    assert bounds(lumas("in.mkv", "text='a\nb':size=30:at=top")[0])[3] in range(45, 61)


def test_letters_keep_their_shape_on_wide_pixels(black, lumas):
    square = bounds(lumas(black(frames=1), "text=OOO:size=80")[0])
    wide = bounds(lumas(black("wide.mkv", "-vf", "setsar=2", frames=1), "text=OOO:size=80")[0])
    assert wide[2] - wide[0] == pytest.approx((square[2] - square[0]) / 2, abs=2)


def test_white_is_203_nits_in_hdr(reelay, black):
    black("pq.mkv", "-pix_fmt", "yuv420p10", *light(), "-colorspace", "bt2020nc", frames=1)
    reelay("convert", "pq.mkv", "-o", "out.mkv", "--codec", "ffv1", "-f", "text=H:size=100")
    assert np.frombuffer(Film("out.mkv").decoded(), "<u2")[:320 * 180].max() == pytest.approx(573, abs=1)


def test_text_over_nothing_keeps_its_colour_at_soft_edges(reelay, ffmpeg):
    ffmpeg(*lavfi("color=blue@0:s=96x64,format=rgba"), "-frames:v", 1, "clear.png")
    reelay("convert", "clear.png", "-o", "out.png", "-f", "text=O:size=60:color=#400000")
    pixels = np.frombuffer(Film("out.png").decoded("-pix_fmt", "rgba"), np.uint8).reshape(-1, 4).astype(int)
    soft = pixels[(pixels[:, 3] > 20) & (pixels[:, 3] < 235)]
    assert len(soft) > 20 and abs(soft[:, :3] - (64, 0, 0)).max() <= 1


def test_text_has_a_start_and_an_end(black, lumas):
    assert lit(lumas(black(), "text=Hi:size=40:start=0.2:end=0.4")) == [5, 6, 7, 8, 9]


def test_mistakes_in_a_text_are_named(reelay, black):
    assert "did you mean 'timecode'" in reelay.refusal("convert", black(), "-o", "a.y4m", "-f", "text={timcode}")
    Path("a.preset").write_text("text=Take #3\ntext='Take' # A remark.\ntext=a:font=Nonesuch # Another.\n")
    said = reelay("convert", "in.mkv", "-o", "a.y4m", "--preset", "a.preset").stderr
    assert said.count("is a comment") == 1 and "'#3' is a comment" in said and "no font is called 'Nonesuch'" in said


@pytest.mark.parametrize("content", [SRT.encode(), SRT.replace("\n", "\r\n").encode("utf-8-sig"), SRT.encode("utf-16"),
                                     ("\n\n" + SRT.rstrip()).encode(), VTT.encode()])
def test_subtitles_show_at_their_times(black, lumas, content):
    Path("plain.srt").write_text(SRT)
    Path("saved.txt").write_bytes(content)
    frames = lumas(black(), "subtitles=saved.txt")
    assert lit(frames) == SHOWN and bounds(frames[5])[1] > 140
    assert np.array_equal(frames[8:], lumas("in.mkv", "subtitles=plain.srt", "--start", 0.32))


def test_ass_keeps_its_style(black, lumas):
    Path("a.ass").write_text(ASS)
    _, top, _, bottom = bounds(lumas(black(), "subtitles=a.ass")[5])
    assert top < 15 and bottom - top > 20


def test_a_cue_that_fades_is_drawn_anew(black, lumas):
    Path("a.ass").write_text(ASS.replace(",Café", ",{\\fad(200,0)}Café"))
    peaks = lumas(black(), "subtitles=a.ass").max((1, 2))[5:10].astype(int)
    assert (np.diff(peaks) > 0).all()


def test_another_encoding_is_refused_until_it_is_named(reelay, black, lumas):
    Path("plain.srt").write_text(SRT)
    Path("old.srt").write_bytes(SRT.encode("cp1252"))
    refusal = reelay.refusal("convert", black(), "-o", "a.y4m", "-f", "subtitles=old.srt", "--backend=cpu", status=3)
    assert "not UTF-8" in refusal and "encoding=windows-1252" in refusal
    assert np.array_equal(lumas("in.mkv", "subtitles=old.srt:encoding=windows-1252"),
                          lumas("in.mkv", "subtitles=plain.srt"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_with_its_mark_may_have_any_script(black, lumas, encoding):
    text = SRT.replace("Two", "Два مرحبا")
    Path("plain.srt").write_text(text)
    Path("wide.srt").write_bytes(("\ufeff" + text).encode(encoding))
    assert np.array_equal(lumas(black(), "subtitles=wide.srt"), lumas("in.mkv", "subtitles=plain.srt"))


def test_a_wrongly_named_encoding_is_blamed(reelay):
    Path("a.srt").write_text(SRT.replace("Two", "ف"))
    assert "in windows-1252" in reelay.refusal("explain", "demo", "-f", "subtitles=a.srt:encoding=windows-1252")


def test_subtitles_are_as_large_on_an_upright_picture(black, lumas):
    Path("a.srt").write_text(SRT)
    wide, upright = (bounds(lumas(black(size=size), "subtitles=a.srt")[5]) for size in ("640x360", "360x640"))
    assert upright[2] - upright[0] == pytest.approx(wide[2] - wide[0], abs=2)


@pytest.mark.parametrize("name, codec", [("own.mkv", "srt"), ("own.mkv", "ass"), ("own.mov", "mov_text")])
def test_a_track_of_the_input_is_burned_in(reelay, ffmpeg, black, lumas, name, codec):
    Path("a.srt").write_text(SRT)
    ffmpeg("-i", black(), "-i", "a.srt", "-c:v", "copy", "-c:s", codec, name)
    assert lit(lumas(name, "subtitles=track=1")) == SHOWN
    assert "subtitle track 1" in reelay.refusal("convert", name, "-o", "a.y4m", "-f", "subtitles=track=0",
                                                "--backend=cpu")


@pytest.fixture
def with_bar(ffmpeg, black):
    """A clip whose track shows 40x4 pixels at 300,320 of a canvas of 640x360, from 0.2 to 0.4 s."""
    def segment(seconds, kind, *words):
        body = bytes.fromhex("".join(words))
        return b"PG" + round(90000 * seconds).to_bytes(4, "big") + bytes([0, 0, 0, 0, kind, 0, len(body)]) + body

    def make(palette, row, size="320x180"):
        rows = (row + "0000") * 4
        Path("a.sup").write_bytes(b"".join([
            segment(0.2, 0x16, "0280016810", "00008000", "0001", "00000000012c0140"),
            segment(0.2, 0x14, "0000", palette),
            segment(0.2, 0x15, f"000000c0{4 + len(rows) // 2:06x}", "00280004", rows), segment(0.2, 0x80),
            segment(0.4, 0x16, "0280016810", "00010000", "0000"), segment(0.4, 0x80)]))
        ffmpeg("-copyts", "-i", black(size=size), "-i", "a.sup", "-c", "copy", "-map", 0, "-map", 1, "own.mkv")
        return "own.mkv"
    return make


def test_a_track_of_pictures_is_scaled_with_the_video(with_bar, lumas):
    frames = lumas(with_bar(palette="01eb8080ff", row="00a801"), "subtitles=track=1")
    assert lit(frames) == [5, 6, 7, 8, 9] and bounds(frames[5]) == (150, 160, 170, 162)


@pytest.mark.parametrize("width, height, luma", [(640, 360, [81, 16]), (320, 180, [48.5, 48.5])])
def test_a_picture_subtitle_is_averaged_by_its_opacity(reelay, with_bar, width, height, luma):
    # Columns of opaque red take turns with clear blue, which must tint nothing.
    clip = with_bar(palette="0151f05aff" "02296ef000", row="0102" * 20, size=f"{width}x{height}")
    reelay("convert", clip, "-o", "out.yuv", "-f", "subtitles=track=1", "--start", 0.2, "--duration", 0.04)
    codes = np.fromfile("out.yuv", np.uint8)
    x, y = width // 2, height * 320 // 360
    assert codes[:width * height].reshape(height, width)[y, x:x + 2] == pytest.approx(luma, abs=1)
    chroma = codes[width * height:].reshape(2, height // 2, width // 2)[:, y // 2, x // 2]
    assert chroma == pytest.approx([(90 + 128) / 2, (240 + 128) / 2], abs=1)


def test_a_file_that_holds_no_subtitles_is_named(reelay, ffmpeg):
    ffmpeg(*numbered(2), "in.y4m")
    for name, status in (("in.y4m", 3), ("none.srt", 2)):
        assert name in reelay.refusal("convert", "demo", "-o", "a.y4m", "-f", f"subtitles={name}", "--backend=cpu",
                                      status=status)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_webvtt_cues_are_found_between_other_blocks(black, lumas, line_end):
    Path("plain.srt").write_text(SRT.replace("Two", "\"Two\"\nit's"))
    blocks = VTT.replace("Two", "&quot;Two&quot;\nit&#39;s").split("\n\n")
    text = "\n\n".join([blocks[0], "STYLE\n::cue { color: yellow }", "first\n" + blocks[1], "stray", blocks[2]])
    Path("a.vtt").write_bytes(text.replace("\n", line_end).encode())
    drawn = lumas(black(), "subtitles=a.vtt")
    assert lit(drawn) == SHOWN and (drawn == lumas("in.mkv", "subtitles=plain.srt")).all()


def test_a_burned_track_is_not_kept_as_well(reelay, ffmpeg, black):
    Path("a.srt").write_text(SRT)
    ffmpeg("-i", black(), "-i", "a.srt", "-map", 0, "-map", 1, "-map", 1, "-c", "copy", "two.mkv")
    assert "burned in" in reelay("convert", "two.mkv", "-o", "out.mkv", "-f", "subtitles=track=1").stderr
    assert len(Film("out.mkv").tracks("subtitle")) == 1


def test_a_track_can_have_another_encoding(ffmpeg, black, lumas):
    Path("a.srt").write_text(SRT)
    Path("old.srt").write_bytes(SRT.encode("windows-1252"))
    ffmpeg("-i", black(), "-i", "old.srt", "-c", "copy", "old.mkv")
    assert (lumas("old.mkv", "subtitles=track=1:encoding=windows-1252") == lumas("in.mkv", "subtitles=a.srt")).all()


def test_a_letter_without_a_font_is_named(reelay):
    unassigned = "\U000efffd"
    Path("a.srt").write_text(SRT.replace("Two", unassigned))
    for chain, is_named in (("text=" + unassigned, True), ("subtitles=a.srt", True), ("text=Café", False)):
        assert ("no installed font has" in reelay("explain", "demo", "-f", chain).stdout) == is_named


@pytest.mark.parametrize("chain", ["text=Hello, world", "text=Scene 1: Take 2", "text=E=mc2"])
def test_a_text_that_needs_quotes_is_told_so(reelay, chain):
    assert "single quotes" in reelay.refusal("explain", "demo", "-f", chain)
