"""Every channel stays on its speaker, and sound survives changes, damage and a late picture."""

import os
import struct
from pathlib import Path

import pytest
from film import FAST, H264, Film, broadcast, lavfi, numbered, tones

APART = [[channel] for channel in range(16)]
FRAGMENTED = "-movflags", "frag_keyframe+empty_moov"


def seconds_of_sound(path):
    return len(Film(path).samples()) / 48000


@pytest.mark.parametrize("layout, output, heard", [
    # The fourth of 6.1, 5.1 and 7.1 is the subwoofer's, which keeps no tone this high.
    ("5.0", "out.webm", APART[:5]), ("5.0(side)", "out.webm", APART[:5]), ("quad", "out.webm", APART[:4]),
    ("6.1", "out.webm", [[0], [1], [2], [], [4], [5], [6]]), ("4.0", "out.webm", [[0], [1], [2], [3], [3]]),
    ("quad", "out.mp4", [[0], [1], [], [2], [3]]), ("5.1(side)", "out.mp4", [[0], [1], [2], [], [4], [5]]),
    ("6.1", "out.mp4", [[0], [1], [2], [], [4], [4], [5], [6]]), ("2.1", "out.mp4", [[0], [1], [], [], [], []])])
def test_each_channel_stays_on_its_speaker(reelay, ffmpeg, layout, output, heard):
    ffmpeg(*numbered(2), *tones(layout), *H264, "-c:a", "flac", "in.mkv")
    options = ("--audio-codec", "aac") if output == "out.mp4" else ()
    assert "mixed down" not in reelay("convert", "in.mkv", "-o", output, *options, *FAST).stderr
    assert Film(output).pitches() == heard


@pytest.mark.parametrize("count, tracks", [
    (3, [APART[:3]]), (4, [APART[:4]]), (7, [APART[:2], APART[2:4], APART[4:6], [[6]]]),
    (16, [APART[first:first + 2] for first in range(0, 16, 2)])])
def test_no_channel_without_a_label_is_taken_for_a_subwoofer(reelay, ffmpeg, count, tracks):
    ffmpeg(*numbered(2), *tones(count), *H264, "-c:a", "pcm_s24le", "in.mkv")
    said = reelay("convert", "in.mkv", "-o", "out.mp4", *FAST).stderr
    film = Film("out.mp4")
    assert [film.pitches(track) for track in range(len(film.tracks("audio")))] == tracks
    assert ("each pair becomes a track" in said) == (len(tracks) > 1)


@pytest.mark.parametrize("layout, codec", [("quad", "flac"), ("3.0", "flac"), ("5.1", "pcm_s16le")])
def test_pcm_with_unusual_speakers_keeps_them_in_matroska(reelay, ffmpeg, layout, codec):
    ffmpeg(*numbered(2), *tones(layout), *H264, "-c:a", "pcm_s16le", "in.avi")
    reelay("convert", "in.avi", "-o", "out.mkv", *FAST)
    (track,) = Film("out.mkv").tracks("audio")
    assert (track["codec_name"], track.get("channel_layout", "5.1")) == (codec, layout)


def test_six_channels_without_labels_are_5_1_aloud(reelay, ffmpeg):
    ffmpeg(*numbered(2), *tones(6), *H264, "-c:a", "pcm_s16le", "in.mkv")
    assert "channel 4 keeps only its bass" in reelay("convert", "in.mkv", "-o", "out.mp4", *FAST).stderr
    assert Film("out.mp4").tracks("audio")[0]["channel_layout"] == "5.1"


@pytest.mark.parametrize("source, codec, channels, heard", [
    ("5.0", "ac3", 2, [[0, 2, 3], [1, 2, 4]]), ("stereo", "aac", 1, [[0, 1]]), ("mono", "aac", 2, [[0], [0]]),
    (8, "pcm_s16le", 2, [[0, 2, 4, 6], [1, 3, 5, 7]])])
def test_the_number_of_channels_can_be_set(reelay, ffmpeg, source, codec, channels, heard):
    ffmpeg(*numbered(2), *tones(source), *H264, "-c:a", codec, "in.mkv")
    reelay("convert", "in.mkv", "-o", "out.mp4", "--audio-channels", channels, *FAST)
    assert Film("out.mp4").pitches() == heard


@pytest.mark.parametrize("output", ["out.mp4", "out.mov"])
def test_pairs_of_mono_tracks_are_joined_on_request(reelay, ffmpeg, output):
    split = "".join(f"[1]pan=mono|c0=c{channel}[{channel}c];" for channel in range(4))[:-1]
    ffmpeg(*numbered(13), *tones("quad"), "-filter_complex", split, "-map", "0",
           *(word for channel in range(4) for word in ("-map", f"[{channel}c]")), "-c:a", "pcm_s24le", "in.mxf")
    assert "--audio-channels 2 joins" in reelay("convert", "in.mxf", "-o", f"apart-{output}", *FAST).stderr
    assert len(Film(f"apart-{output}").tracks("audio")) == 4
    reelay("convert", "in.mxf", "-o", output, "--audio-channels", "2", *FAST)
    film = Film(output)
    assert [film.pitches(track) for track in range(len(film.tracks("audio")))] == [APART[:2], APART[2:4]]


def test_the_bit_rate_can_be_set(reelay, ffmpeg):
    ffmpeg(*numbered(2), *lavfi("anoisesrc=d=1:r=48000:seed=1"), *H264, "-b:a", "128k", "in.mp4")
    reelay("convert", "in.mp4", "-o", "out.mp4", "--audio-bitrate", "48k", *FAST)
    assert int(Film("out.mp4").tracks("audio")[0]["bit_rate"]) == pytest.approx(48000, rel=0.1)


def changing_broadcast(ffmpeg, codec, later, rate=48000):
    """Stereo for longer than FFmpeg studies a stream, and then something else."""
    return (broadcast(ffmpeg, *numbered(30, 5), *tones("stereo", 6), "-c:a", codec)
            + broadcast(ffmpeg, *numbered(10, 5), *tones(later, 2, rate), "-c:a", codec, "-output_ts_offset", 6.02))


@pytest.mark.parametrize("codec, later, rate", [("aac", "5.0", 48000), ("ac3", "5.0", 48000), ("mp2", "stereo", 32000)])
def test_a_file_whose_sound_changes_gets_its_widest(reelay, ffmpeg, codec, later, rate):
    Path("in.ts").write_bytes(changing_broadcast(ffmpeg, codec, later, rate))
    assert "changes its channels or rate" in reelay("convert", "in.ts", "-o", "out.mp4", *FAST).stderr
    film = Film("out.mp4")
    count = film.tracks("audio")[0]["channels"]
    assert count == (5 if later == "5.0" else 2) and seconds_of_sound("out.mp4") == pytest.approx(8, abs=0.1)
    assert film.pitches(at=1) == [[0], [1], [], [], []][:count] and film.pitches(at=7) == APART[:count]
    # A cut has only its own.
    assert "converted" not in reelay("convert", "in.ts", "-o", "cut.mp4", "--start", "6.5", *FAST).stderr
    assert Film("cut.mp4").pitches() == APART[:count]


@pytest.mark.parametrize("later, rate, options, heard", [
    ("3.0", 48000, (), [[0, 2], [1, 2]]), ("stereo", 44100, (), APART[:2]),
    ("3.0", 48000, ("--audio-codec", "aac"), [[0, 2], [1, 2]])])
def test_on_a_pipe_the_rest_becomes_what_the_start_was(reelay, ffmpeg, later, rate, options, heard):
    said = reelay("convert", "-", "-o", "out.mp4", *options, *FAST,
                  input=changing_broadcast(ffmpeg, "aac", later, rate),
                  text=False).stderr
    assert (b"mixed down from 3.0 to stereo" in said) == (later == "3.0") and (b"at 0:06" in said) == (not options)
    assert seconds_of_sound("out.mp4") == pytest.approx(8, abs=0.1) and Film("out.mp4").pitches(at=7) == heard


@pytest.mark.parametrize("name, codec", [("in.ts", "aac"), ("in.ts", "eac3"), ("in.mov", "aac")])
def test_a_damaged_packet_of_sound_costs_only_itself(reelay, ffmpeg, name, codec):
    ffmpeg(*numbered(), *lavfi("anoisesrc=d=1:r=48000:seed=1"), *H264, "-c:a", codec, "-pes_payload_size", "0", name)
    film, data = Film(name), bytearray(Path(name).read_bytes())
    places = [int(packet["pos"]) for packet in film.items("packet", film.tracks("audio")[0])]
    if name == "in.ts":
        start = data.index(b"\xff\xf1" if codec == "aac" else b"\x0b\x77", places[15])
        data[start:start + 2] = b"\x12\x34"
    else:
        data[places[0]:places[0] + 4] = b"\xff" * 4  # The muxer takes that for a header, and refuses it.
    Path(name).write_bytes(data)
    assert "bad packet" in reelay("convert", name, "-o", "out.mp4", *FAST, status=4).stderr
    assert len(Film("out.mp4").times) == 25 and seconds_of_sound("out.mp4") == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("width, options", [(16, ()), (24, ()), (32, ()), (16, FRAGMENTED), (24, FRAGMENTED)])
def test_pcm_in_mp4_is_right_or_dropped_aloud(reelay, ffmpeg, width, options):
    ffmpeg(*numbered(), *tones("mono", 1), *H264, "-c:a", f"pcm_s{width}be", *options, "in.mov")
    data = bytearray(Path("in.mov").read_bytes())
    # ISO's description in place of QuickTime's. Its old field always says 16 bits, and a box has the truth.
    entry = data.index(b"stsd", data.index(b"smhd")) + 12
    (size,) = struct.unpack_from(">I", data, entry)
    body = b"ipcm" + struct.pack(">6xH8xHH4xHH", 1, 1, 16, 48000, 0) + struct.pack(">I4s5xB", 14, b"pcmC", width)
    data[entry + 4:entry + size] = (body + struct.pack(">I4s", size - 4 - len(body), b"free")).ljust(size - 4, b"\0")
    Path("in.mp4").write_bytes(data)
    said = reelay("convert", "in.mp4", "-o", "out.mkv", *FAST).stderr
    film = Film("out.mkv")
    if width == 16 or film.tracks("audio"):
        assert film.pitches() == [[0]]
    else:
        assert "dropped sound track 1" in said and "cannot read it" in said


@pytest.mark.parametrize("output, options",
                         [("out.mov", ()), ("out.mkv", ("--codec", "libvpx-vp9", "--ladder", "48,24"))])
def test_sound_before_the_picture_waits_outside_memory(reelay, ffmpeg, tmp_path, output, options):
    def peak_megabytes(seconds):
        ffmpeg("-itsoffset", seconds, *numbered(2), *lavfi(f"anullsrc=r=192000:cl=7.1,atrim=end={seconds}"), *H264,
               "-fps_mode", "passthrough", "-c:a", "pcm_s16le", "in.mkv")
        # A sanitizer would keep what is freed.
        process = reelay.start("convert", "in.mkv", "-o", output, "--overwrite", *options, *FAST, env={
            **os.environ, "TMPDIR": tmp_path, "ASAN_OPTIONS": "quarantine_size_mb=1"})
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss / 1024

    for_less = peak_megabytes(15)
    assert peak_megabytes(45) - for_less < 30  # The second has 92 MB more.
    for path in Path().glob("out*"):
        assert len(ffmpeg("-i", path, "-vn", "-c", "copy", "-f", "s16le", "-")) == 45 * 192000 * 16
    assert not list(Path().glob("reelay-*"))
