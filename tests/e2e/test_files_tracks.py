"""The right video is taken, all else is kept or named, and the encoder does as it is told."""

from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, broadcast, lavfi, numbered, tones

CHAPTERS = ";FFMETADATA1\n" + "".join(f"[CHAPTER]\nTIMEBASE=1/10\nSTART={start}\nEND={start + 5}\ntitle={title}\n"
                                      for start, title in ((0, "One"), (5, "Two")))


@pytest.fixture(scope="module")
def many_tracks(ffmpeg, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracks")
    (folder / "words.srt").write_text("1\n00:00:00,200 --> 00:00:00,800\nGrüße\n", encoding="utf-8")
    (folder / "chapters").write_text(CHAPTERS)
    ffmpeg(*beep(1, 0.2), *beep(1, 0.6), *numbered(), "-i", "words.srt", "-i", "chapters", "-map", "0", "-map", "1",
           "-map", "2",
           "-map", "3", "-map_chapters", "4", *H264, "-c:a:0", "aac", "-c:a:1", "ac3", "-ac:a:1", "6", "-c:s", "srt",
           "-metadata:s:a:0", "language=eng", "-metadata:s:a:1", "language=fra", "-metadata:s:s:0", "language=deu",
           "-metadata", "creation_time=2020-02-03T04:05:06Z", "-metadata", "title=Tide", "in.mkv", cwd=folder)
    return folder / "in.mkv"


@pytest.mark.parametrize("output, codecs", [
    ("out.mp4", ["aac", "ac3", "mov_text"]), ("out.mov", ["aac", "ac3", "mov_text"]),
    ("out.mkv", ["aac", "ac3", "subrip"]),
    ("out.webm", ["opus", "opus", "webvtt"])])
def test_tracks_languages_chapters_and_date_are_kept(reelay, ffmpeg, many_tracks, output, codecs):
    assert "dropped" not in reelay("convert", many_tracks, "-o", output, *FAST).stderr
    film = Film(output)
    tracks = film.tracks("audio") + film.tracks("subtitle")
    assert [track["codec_name"] for track in tracks] == codecs
    assert [track["tags"]["language"] for track in tracks] == ["eng", "fra", "ger" if output == "out.mov" else "deu"]
    assert tracks[1]["channels"] == 6
    assert [chapter["tags"]["title"] for chapter in film.facts["chapters"]] == ["One", "Two"]
    tags = film.facts["format"]["tags"]
    assert (tags["title"], tags["creation_time"]) == ("Tide", "2020-02-03T04:05:06.000000Z")
    assert "Grüße" in ffmpeg("-i", output, "-f", "srt", "-").decode()


def test_a_cut_moves_subtitles_and_chapters(reelay, ffmpeg, many_tracks):
    reelay("convert", many_tracks, "-o", "out.mkv", "--start", "0.6", "--audio-codec", "none", *FAST)
    film = Film("out.mkv")
    assert not film.tracks("audio")
    assert [(chapter["tags"]["title"], chapter["start"]) for chapter in film.facts["chapters"]] == [("Two", 0)]
    assert b"00:00:00,000 --> 00:00:00,200" in ffmpeg("-i", "out.mkv", "-f", "srt", "-")


def test_what_is_dropped_is_named(reelay, many_tracks):
    told = reelay("convert", many_tracks, "-o", "out.y4m").stderr
    assert all(words in told for words in ("sound track 0 (aac, eng)", "(ac3, fra)", "subtitle track 3", "chapters"))
    assert "dropped subtitle track 3" in reelay("convert", many_tracks, "-o", "out.ts", *FAST).stderr


def test_sound_is_copied_bit_for_bit(reelay, ffmpeg, make_clip):
    clip = make_clip(sound=True)
    reelay("convert", clip, "-o", "out.mp4", *FAST)
    before, after = (ffmpeg("-i", path, "-vn", "-c", "copy", "-f", "framecrc", "-") for path in (clip, "out.mp4"))
    assert after == before


@pytest.mark.parametrize("name, other", [
    ("smaller.mp4", (*numbered(10, size="32x24"), *H264)),
    ("one-picture.mkv", numbered(1, size="128x96")),
    ("stills.mkv", numbered(2, size="128x96")), ("stills.mp4", numbered(2, size="128x96")),
    ("empty.mkv", lavfi("color=s=128x96:d=0.04,select=0"))])
def test_the_real_video_is_taken(reelay, ffmpeg, name, other):
    ffmpeg(*other[:4], *numbered(10), "-map", "0", "-map", "1", *H264, name)
    report = reelay.json("convert", name, "-o", "out.mp4", *FAST)
    assert (report["frames"], report["output"]["width"]) == (10, 64)
    assert any("dropped video track 0" in notice for notice in report["notices"])


@pytest.fixture(scope="module")
def two_programmes(ffmpeg, tmp_path_factory):
    path = tmp_path_factory.mktemp("programmes") / "in.ts"
    languages = [word for place, code in enumerate(("deu", "fin", "swe"))
                 for word in (f"-metadata:s:a:{place}", f"language={code}")]
    path.write_bytes(broadcast(ffmpeg, *numbered(10, size="32x24"), *beep(0.4, 0), *numbered(10), "-map", "0", "-map",
                               "1",
                               "-map", "2", "-map", "1", "-map", "1", *languages, "-program", "program_num=7:st=0:st=1",
                               "-program", "program_num=9:st=2:st=3:st=4"))
    return path


def width_and_languages(path):
    film = Film(path)
    return film.size[0], *(track["tags"]["language"] for track in film.tracks("audio"))


def test_the_picture_gets_its_own_programmes_sound(reelay, two_programmes):
    assert "dropped programme 7" in reelay("convert", two_programmes, "-o", "out.mkv", *FAST).stderr
    assert width_and_languages("out.mkv") == (64, "fin", "swe")


@pytest.mark.parametrize("options, expected", [
    (("--program", "7"), (32, "deu")), (("--video-track", "0"), (32, "deu")), (("--audio-tracks", "4"), (64, "swe")),
    (("--program", "9", "--audio-tracks", "4,3"), (64, "swe", "fin"))])
def test_tracks_can_be_chosen(reelay, two_programmes, options, expected):
    assert "dropped sound" not in reelay("convert", two_programmes, "-o", "out.mkv", *options, *FAST).stderr
    assert width_and_languages("out.mkv") == expected


@pytest.mark.parametrize("options, words", [
    (("--program", "1"), "it has 7, 9"), (("--video-track", "1"), "it has video track 0 (h264), video track 2"),
    (("--program", "7", "--audio-tracks", "3"), "it has sound track 1 (mp2, deu)"),
    (("--audio-tracks", "3,3"), "twice")])
def test_a_wrong_choice_lists_what_there_is(reelay, two_programmes, options, words):
    assert words in reelay.refusal("convert", two_programmes, "-o", "out.mkv", *options)


def convert_broadcast(reelay, data, piped, **options):
    """To out.mkv. Gives the notices."""
    Path("in.ts").write_bytes(data)
    return reelay("convert", "-" if piped else "in.ts", "-o", "out.mkv", *FAST, input=data, text=False,
                  **options).stderr.decode()


@pytest.mark.parametrize("piped, seconds, change", [
    (False, 1, ()), (True, 1, ()), (True, 6, ()),
    (False, 6, ("-mpegts_service_id", "2", "-mpegts_pmt_start_pid", "99"))])
def test_streams_that_are_renumbered_are_followed(reelay, ffmpeg, piped, seconds, change):
    """To other numbers for a second, and back again."""
    def part(version, start, length, *options):
        return broadcast(ffmpeg, *numbered(10 * length, 10), *beep(length, 0), "-tables_version", version,
                         "-output_ts_offset", start + 1, *options)

    data = (part(0, 0, seconds) + part(1, seconds, 1, "-streamid", "0:512", "-streamid", "1:513", *change)
            + part(2, seconds + 1, 1))
    said = convert_broadcast(reelay, data, piped)
    assert "dropped" not in said and "two frames may be lost" in said
    film = Film("out.mkv")
    places = [round((time - film.times[0]) * 10) for time in film.times]
    assert set(range(10 * seconds + 20)) - set(places) <= {10 * seconds + late for late in (-2, -1, 8, 9)}
    assert len(film.tracks("audio")) == 1 and len(film.samples()) / 48000 == pytest.approx(seconds + 2, abs=0.1)


def test_a_video_that_goes_on_in_another_codec_is_not_complete(reelay, ffmpeg):
    data = broadcast(ffmpeg, *numbered()) + ffmpeg(*numbered(), "-streamid", "0:512", "-tables_version", "1",
                                                   "-output_ts_offset", "1", "-f", "mpegts", "-")
    assert "dropped video track 1 (mpeg2video), which begins midway" in convert_broadcast(reelay, data, False, status=4)


@pytest.mark.parametrize("kind", ["announced", "added", "vob"])
def test_sound_that_begins_late_is_kept_from_a_file_and_named_on_a_pipe(reelay, ffmpeg, kind):
    late = ("-itsoffset", "12", *tones("stereo", 1), "-c:a", "ac3", "-max_interleave_delta", "0")
    if kind == "added":
        data = b"".join(broadcast(ffmpeg, *numbered(frames, 5), *sound, "-output_ts_offset", offset, "-tables_version",
                                  offset)
                        for frames, sound, offset in ((60, (), 1), (5, late[2:], 13), (10, (), 14)))
    else:
        data = ffmpeg(*numbered(350, size="16x16"), *late, "-f", "vob" if kind == "vob" else "mpegts", "-")
    assert "dropped" not in convert_broadcast(reelay, data, False)
    film = Film("out.mkv")
    assert float(film.items("packet", film.tracks("audio")[0])[0]["pts_time"]) == pytest.approx(12, abs=0.02)
    assert len(film.samples()) / 48000 == pytest.approx(1, abs=0.05)
    Path("out.mkv").unlink()
    assert "dropped sound track 1" in convert_broadcast(reelay, data, True)


def test_cover_art_is_no_video(reelay, ffmpeg):
    ffmpeg(*beep(0.2, 0), *numbered(1), "-map", "0", "-map", "1", "-c:v", "mjpeg",
           "-disposition:v", "attached_pic", "song.m4a")
    assert "no video" in reelay.refusal("convert", "song.m4a", "-o", "out.mp4", status=3)


@pytest.mark.parametrize("rate, timecode, start, shifted", [
    (25, "01:00:00:00", 0, "01:00:00:00"), (25, "23:59:59:20", 0.4, "00:00:00:05"),
    ("30000/1001", "00:00:59;25", 0.333, "00:01:00;07")])
def test_the_timecode_follows_the_first_frame(reelay, ffmpeg, rate, timecode, start, shifted):
    ffmpeg(*numbered(15, rate), *H264, "-timecode", timecode, "in.mov")
    reelay("convert", "in.mov", "-o", "out.mp4", "--start", start, *FAST)
    assert Film("out.mp4").video["tags"]["timecode"] == shifted


def test_mp4_has_its_index_first_and_works_on_a_pipe(reelay, make_clip):
    reelay("convert", make_clip(sound=True), "-o", "out.mp4", *FAST)
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    piped = reelay("convert", "-", "-o", "-", "--container", "mp4", *FAST, input=data, text=False).stdout
    Path("piped.mp4").write_bytes(piped)
    film = Film("piped.mp4")
    assert len(film.times) == 10 and film.samples()


@pytest.mark.parametrize("output, codec, profile, expected", [
    ("out.mov", "prores_ks", "proxy", ("Proxy", "yuv422p10le")),
    ("out.mov", "dnxhd", "dnxhr_lb", ("DNXHR LB", "yuv422p")),
    ("out.mxf", "dnxhd", "dnxhr_lb", ("DNXHR LB", "yuv422p"))])
def test_an_editors_proxy(reelay, make_clip, output, codec, profile, expected):
    reelay("convert", make_clip(sound=True), "-o", output, "-f", "resize=256x144", "--codec", codec,
           "--encoder-option", f"profile={profile}", "--audio-codec", "pcm_s16le")
    film = Film(output)
    assert (film.video["profile"], film.video["pix_fmt"]) == expected
    assert len(film.times) == 10 and film.tracks("audio")[0]["codec_name"] == "pcm_s16le"


@pytest.mark.parametrize("options, settings", [
    ((), [b"crf=23.0", b"subme=7"]),
    (("--crf", "31", "--speed", "veryfast", "--encoder-option", "g=7"), [b"crf=31.0", b"subme=2", b"keyint=7"]),
    (("--bitrate", "300k", "--encoder-option", "x264-params=ref=5"), [b"bitrate=300", b"ref=5"]),
    (("--bitrate", "300k", "--crf", "20"), [b"crf=20.0", b"vbv_maxrate=300"])])
def test_settings_reach_the_encoder(reelay, make_clip, options, settings):
    reelay("convert", make_clip(), "-o", "out.mp4", *options)
    assert set(settings) <= set(Path("out.mp4").read_bytes().split())


@pytest.mark.parametrize("codec, option", [("libx264", "x264-params"), ("libx265", "x265-params")])
def test_what_an_encoder_ignores_is_told(reelay, make_clip, codec, option):
    said = reelay("convert", make_clip(), "-o", "out.mp4", "--codec", codec, "--encoder-option", f"{option}=keyintt=3",
                  *FAST)
    assert f"{codec} warns" in said.stderr and "keyintt" in said.stderr


@pytest.mark.parametrize("output", ["out.mp4", "out.webm", "out.mxf", "out.jpg", "out.webp", "out.gif"])
def test_the_defaults_draw_no_warning(reelay, make_clip, output):
    assert "warns" not in reelay("convert", make_clip(sound=True), "-o", output, "--threads", "20").stderr


def test_a_chain_may_ask_a_delivery_codec_for_more_chroma(reelay, make_clip):
    reelay("convert", make_clip(), "-o", "out.mp4", "-f", "color=format=yuv444p", *FAST)
    assert Film("out.mp4").video["pix_fmt"] == "yuv444p"


@pytest.mark.parametrize("arguments, words", [
    (("out.mp5",), "'mp4'"), (("out",), "--container"), (("out.mp3",), "no video"), (("out.mpd",), "not one file"),
    (("out.mp4", "--codec", "libx246"), "'libx264'"), (("out.webm", "--codec", "h264"), "webm cannot hold h264"),
    (("out.mp4", "--speed", "veryfats"), "'veryfast'"), (("out.mp4", "--crf", "52"), "0 to 51"),
    (("out.mov", "--codec", "prores_ks", "--crf", "9"), "no --crf"), (("out.y4m", "--crf", "9"), "not compressed"),
    (("out.mp4", "--encoder-option", "tuen=film"), "'tune'"),
    (("out.mov", "--codec", "prores_ks", "--encoder-option", "profile=proxi"), "'proxy'"),
    (("out.mov", "--codec", "dnxhd"), "256x120"), (("out.webm", "--audio-codec", "copy"), "as it is"),
    (("out.mp4", "--audio-codec", "copy", "--audio-channels", "1"), "converted sound"),
    (("out.mkv", "--audio-codec", "flac", "--audio-bitrate", "96k"), "lossless"),
    (("out.mp4", "--audio-channels", "7"), "no layout of 7"), (("out.y4m", "--audio-channels", "2"), "no sound"),
    (("out.mp4", "--audio-codec", "libx264"), "unknown audio encoder")])
def test_a_wrong_setting_gets_one_line(reelay, make_clip, arguments, words):
    assert words in reelay.refusal("convert", make_clip(sound=True), "-o", *arguments)


def test_without_a_gpu_nvenc_is_refused_and_nvdec_falls_back_aloud(reelay, ffmpeg, make_clip, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "NVENC" in reelay.refusal("convert", make_clip(), "-o", "out.mp4", "--codec", "h264_nvenc", "--crf", "20",
                                     *FAST)
    assert "software instead of NVDEC" in reelay("convert", make_clip(), "-o", "out.y4m", "--decoder", "nvdec").stderr
