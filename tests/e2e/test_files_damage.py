"""Damaged, hostile and stalled inputs: all that can be read is written, and the status tells the truth."""

import functools
import http.server
import os
import resource
import signal
import struct
import threading
import zlib
from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, lavfi, numbered

NOISY = lavfi("testsrc2=s=96x64:d=1,noise=alls=40:allf=t")


def packet_places(path):
    film = Film(path)
    return [(int(packet["pos"]), int(packet["size"])) for packet in film.items("packet", film.video)]


def overwrite(path, place, data):
    with open(path, "r+b") as file:
        file.seek(place)
        file.write(data)


@pytest.mark.parametrize("name, options", [
    ("in.mp4", (*H264, "-movflags", "+faststart")), ("in.mkv", H264), ("in.ts", H264), ("in.flv", H264),
    ("fragments.mp4", (*H264, "-g", "5", "-movflags", "frag_keyframe+empty_moov")),
    ("live.webm", ("-c:v", "libvpx", "-live", "1")), ("in.avi", ("-c:v", "mjpeg")), ("in.y4m", ())])
def test_a_cut_file_gives_what_it_has_and_status_4(reelay, ffmpeg, name, options):
    ffmpeg(*NOISY, *(() if name.endswith("y4m") else beep(1, 0)), *options, name)
    assert reelay.json("convert", name, "-o", "whole.y4m")["frames"] == 25
    place, size = packet_places(name)[12]
    os.truncate(name, place + size // 2 + 1)
    assert "ends early" in reelay("convert", name, "-o", "out.mp4", *FAST, status=4).stderr
    assert len(Film("out.mp4").times) in (12, 13)
    reelay("convert", "-", "-o", "piped.y4m", input=Path(name).read_bytes(), text=False, status=4)
    reelay("convert", name, "-o", "before-the-cut.y4m", "--duration", "0.2", "--threads", "1")


@pytest.mark.parametrize("name, options",
                         [("in.mp4", (*H264, "-movflags", "+faststart")), ("in.avi", H264), ("in.mkv", H264)])
def test_a_cut_between_two_frames_is_noticed_too(reelay, ffmpeg, name, options):
    ffmpeg(*NOISY, *options, name)
    os.truncate(name, packet_places(name)[12][0])
    assert reelay.json("convert", name, "-o", "out.y4m", status=4)["frames"] == 12


@pytest.mark.parametrize("name, options", [
    ("in.ogv", ("-page_duration", "1")), ("in.gif", ()), ("in.jpg", ("-frames:v", "1")),
    ("in.dv", ("-s", "720x576", "-pix_fmt", "yuv420p", "-frames:v", "3"))])
def test_a_cut_is_noticed_where_ffmpeg_ends_quietly(reelay, ffmpeg, name, options):
    ffmpeg(*NOISY, *options, name)
    reelay("convert", name, "-o", "whole.y4m")
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[:len(data) * 3 // 4 + 1].rstrip(b"\0\n;"))
    reelay("convert", name, "-o", "out.y4m", status=4)


@pytest.mark.parametrize("threads", [1, 4])
def test_a_bad_packet_is_skipped_and_counted(reelay, ffmpeg, threads):
    ffmpeg(*numbered(), *H264, "-g", "1", "in.mp4")
    for number in (0, 12, 24):
        overwrite("in.mp4", packet_places("in.mp4")[number][0], b"\x7f\xff\xff\xff")
    assert "3 bad packets" in reelay("convert", "in.mp4", "-o", "out.mp4", "--threads", threads, *FAST, status=4).stderr
    film = Film("out.mp4")
    assert film.numbers == [*range(1, 12), *range(13, 24)] and film.steps[10] == pytest.approx(0.08)


@pytest.mark.parametrize("codec", [("libx264", "-bf", "3"), ("libx265", "-x265-params", "log-level=none"),
                                   ("mpeg4", "-q:v", "2")])
def test_bit_errors_are_reported_and_no_frame_is_lost(reelay, ffmpeg, codec):
    ffmpeg(*NOISY, "-c:v", *codec, "-threads", "1", "in.mp4")
    for place, size in packet_places("in.mp4")[8:16]:
        overwrite("in.mp4", place + size // 2, b"\xff" * (size // 4))
    assert reelay.json("convert", "in.mp4", "-o", "out.y4m", "--threads", "4", status=4)["frames"] == 25


def test_a_hole_in_the_container_is_passed(reelay, ffmpeg):
    ffmpeg(*NOISY, *H264, "-g", "5", "-cluster_time_limit", "100", "in.mkv")
    place, size = packet_places("in.mkv")[11]
    overwrite("in.mkv", place - 16, bytes(size))
    assert 20 <= reelay.json("convert", "in.mkv", "-o", "out.y4m", status=4)["frames"] < 25


def test_lost_broadcast_packets_are_damage(reelay, ffmpeg):
    ffmpeg(*NOISY, *H264, "in.ts")
    places, data = packet_places("in.ts"), Path("in.ts").read_bytes()
    Path("in.ts").write_bytes(data[:places[10][0]] + data[places[11][0]:])
    assert reelay.json("convert", "in.ts", "-o", "out.y4m", status=4)["frames"] == 24


def test_unusable_input_names_its_cause(reelay, ffmpeg):
    ffmpeg(*NOISY, *beep(1, 0), *H264, "-crf", "1", "index-last.mp4")
    ffmpeg("-i", "index-last.mp4", "-c", "copy", "-movflags", "+faststart", "index-first.mp4")
    last, first = Path("index-last.mp4").read_bytes(), Path("index-first.mp4").read_bytes()
    for data, cause in ((b"", "empty"), (b"Dear reader,\n" * 100, "not a video"), (last[:len(last) // 2], "no index"),
                        (first[:first.index(b"mdat") + 4], "no video frame"),
                        (b"YUV4MPEG2 W64 H48 F25:1\n", "no video frame"),
                        (ffmpeg(*beep(0.1, 0), "-f", "wav", "-"), "no video stream")):
        Path("in.mp4").write_bytes(data)
        assert cause in reelay.refusal("convert", "in.mp4", "-o", "out.mp4", status=3)
    assert b"index is at the end" in reelay("convert", "-", "-o", "out.mp4", input=last, text=False, status=3).stderr


def png_header(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(bytes(100))) + chunk(b"IEND", b""))


@pytest.mark.parametrize("data", [
    b"YUV4MPEG2 W16385 H16 F25:1\nFRAME\n", b"YUV4MPEG2 W100000 H100000 F25:1\nFRAME\n", png_header(30000, 8000),
    png_header(60000, 60000)], ids=["y4m", "huge y4m", "png", "huge png"])
def test_a_declared_size_beyond_the_limit_is_refused(reelay, data):
    Path("in").write_bytes(data)
    assert "16384" in reelay.refusal("convert", "in", "-o", "out.mp4", status=3)


def test_a_size_within_the_sides_limit_is_not_said_to_be_beyond_it(reelay):
    Path("in").write_bytes(b"YUV4MPEG2 W16384 H16384 F25:1\nFRAME\n")
    assert "264 million in all" in reelay.refusal("convert", "in", "-o", "out.mp4", status=3)


@pytest.fixture
def server(tmp_path):
    """Serves the working folder on this machine, and records what is asked for."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

        def log_error(self, *_):
            pass

        def do_GET(self):
            """A query `?chunks` sends the file as one chunk, and `?chunks-cut` then hangs up without the last."""
            name, _, query = self.path.partition("?")
            if not query:
                return super().do_GET()
            data = (tmp_path / name[1:]).read_bytes()
            return self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n%s"
                                    % (len(data), data, b"0\r\n\r\n" if query == "chunks" else b""))

    requests = []
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{httpd.server_port}", requests
        httpd.shutdown()


def test_a_url_is_read_only_when_it_is_typed(reelay, ffmpeg, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url, requests = server
    ffmpeg(*numbered(), *H264, "in.ts")
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    for name, text in (("a.m3u8", playlist.format(f"{url}/in.ts")), ("b.m3u8", playlist.format("in.ts")),
                       ("c.mp4", "ffconcat version 1.0\nfile in.ts\n")):
        Path(name).write_text(text)
        reelay.refusal("convert", name, "-o", "out.y4m", status=3)
    assert not requests
    assert reelay.json("convert", f"{url}/b.m3u8", "-o", "out.y4m")["frames"] == 25
    assert "404" in reelay.refusal("convert", f"{url}/none.ts", "-o", "none.y4m", status=3)


def test_a_download_that_lacks_a_part_is_not_complete(reelay, ffmpeg, server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url, _ = server
    ffmpeg(*numbered(75), *H264, "-g", "25", "-hls_time", "1", "-hls_list_size", "0", "in.m3u8")
    convert = functools.partial(reelay.json, "convert", "-o", "out.y4m", "--overwrite")
    assert convert(f"{url}/in0.ts?chunks")["frames"] == 25
    assert any("hung up" in notice for notice in convert(f"{url}/in0.ts?chunks-cut", status=4)["notices"])
    assert convert(f"{url}/in.m3u8")["frames"] == 75
    Path("in2.ts").unlink()
    assert convert(f"{url}/in.m3u8", status=4)["frames"] == 50


@pytest.mark.parametrize("output", ["out.mp4", "out.y4m"])
def test_a_full_disk_leaves_the_old_output(reelay, output):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    Path(output).write_text("mine")
    result = reelay("convert", "demo", "-o", output, "-f", "resize=320x180", "--duration", "0.5",
                    "--overwrite", status=1,
                    preexec_fn=limit_file_size)
    assert "File too large" in result.stderr
    assert os.listdir() == [output] and Path(output).read_text() == "mine"


def test_named_pipes_are_used_in_place(reelay, make_clip):
    os.mkfifo("in")
    os.mkfifo("out")
    process = reelay.start("convert", "in", "-o", "out")
    clip = make_clip("clip.y4m", frames=2).read_bytes()
    Path("in").write_bytes(clip)
    assert Path("out").read_bytes().split(b"\n", 1)[1] == clip.split(b"\n", 1)[1]
    assert process.wait() == 0 and Path("out").is_fifo()
