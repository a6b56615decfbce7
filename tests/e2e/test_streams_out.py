"""Sending to servers, and several outputs at once."""

import contextlib
import json
import select
import signal
import socket
import ssl
import subprocess
import threading
from pathlib import Path

import pytest
from film import H264, Film, beep, flash, lavfi, numbered, tones
from live_servers import RTMP_MODULE, RtmpServer, free_port

SMALL_DEMO = ("demo", "-f", "resize=64x36,fps=10", "--threads", 1)


@pytest.fixture
def rtmp(tmp_path_factory):
    if not RTMP_MODULE.exists():
        pytest.skip("needs nginx with its RTMP module")
    with RtmpServer(tmp_path_factory.mktemp("nginx")) as server:
        yield server


@pytest.fixture
def clip(reelay, ffmpeg):
    ffmpeg(*flash(1.2, 0.4), *beep(1.2, 0.4), *H264, "-c:a", "pcm_s16le", "in.mkv")
    return "in.mkv"


def key_times(film):
    times = [float(packet["pts_time"]) for packet in film.items("packet", film.video) if "K" in packet["flags"]]
    return [time - times[0] for time in times]


def assert_in_step(path):
    flashes, beeps = Film(path).flashes_and_beeps()
    assert len(flashes) == 1 and beeps == pytest.approx(flashes, abs=0.05)


def size_of(path):
    return path.stat().st_size if path.exists() else 0


def test_a_file_is_sent_at_its_own_pace_as_services_want_it(reelay, ffmpeg, rtmp):
    ffmpeg(*lavfi("testsrc2=s=64x48:d=4.2"), *tones("5.1", 4.2, 32000), *tones("mono", 4.2), "-map", 0, "-map", 1,
           "-map", 2, "-c:v", "ffv1", "-pix_fmt", "yuv422p10", "-c:a", "flac", "in.mkv")
    result = reelay("convert", "in.mkv", "-o", rtmp.url(), "--json")
    report = json.loads(result.stdout)
    assert "Key123" not in result.stdout + result.stderr and "one sound track" in result.stderr
    assert report["seconds"] > 4 and report["output"]["dropped"] == 0
    film = Film(rtmp.recording())
    assert (film.video["codec_name"], film.video["pix_fmt"], film.video["has_b_frames"]) == ("h264", "yuv420p", 0)
    assert [(track["codec_name"], track["channels"], track["sample_rate"]) for track in film.tracks("audio")] == [
        ("aac", 2, "48000")]
    assert key_times(film) == pytest.approx([0, 2, 4], abs=0.002)


def test_a_silent_input_gets_silence_and_noise_keeps_to_the_rate(reelay, ffmpeg, rtmp):
    ffmpeg(*lavfi("color=gray:s=320x180:d=2,noise=alls=100:allf=t"), "in.y4m")
    reelay("convert", "in.y4m", "-o", rtmp.url())
    film = Film(rtmp.recording())
    assert len(film.samples()) > 90_000 and not any(film.samples())
    assert size_of(rtmp.recording()) * 8 < 3 * 400_000  # Its two seconds, and one of buffer.


def test_a_server_that_restarts_costs_the_recording_nothing(reelay, rtmp, wait_until):
    with open("log", "w") as log:
        process = reelay.start("convert", *SMALL_DEMO, "--duration", 600, "-o", rtmp.url(), "-o", "copy.mkv", "--json",
                               "--reconnect", "forever", stderr=log, stdout=subprocess.PIPE)
    wait_until(lambda: size_of(rtmp.recording()) > 1000)
    rtmp.stop()
    wait_until(lambda: "trying to connect again" in Path("log").read_text())
    rtmp.start()
    wait_until(lambda: "again after" in Path("log").read_text())
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate()[0])
    assert report["status"] == 130 and report["output"]["interruptions"] == 1
    assert Film(rtmp.recording()).items("frame", Film(rtmp.recording()).video)[0]["key_frame"] == 1
    assert Film("copy.mkv").steps == pytest.approx([0.1] * (len(Film("copy.mkv").times) - 1), abs=0.002)


def test_a_refusal_ends_the_job_and_shows_no_key(reelay, rtmp):
    said = reelay("convert", *SMALL_DEMO, "-o", rtmp.url("closed"), status=1).stderr
    assert said.endswith("/closed/***: the server has hung up\n") and "Key123" not in said


def test_a_server_that_is_not_there_fails_only_once_the_file_is_whole(reelay, clip):
    result = reelay("convert", clip, "-o", "copy.mkv", "-o", f"rtmp://127.0.0.1:{free_port()}/live/Key123", status=1)
    assert "refused" in result.stderr and "Key123" not in result.stderr
    assert len(Film("copy.mkv").times) == 30


@pytest.mark.release_only
def test_a_server_that_never_answers_holds_up_no_recording(reelay, clip, wait_until):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"rtmp://127.0.0.1:{server.getsockname()[1]}/live/a"
        process = reelay.start("convert", clip, "-o", url, "-o", "a.mkv", stderr=subprocess.PIPE)
        wait_until(Path("a.mkv").exists)
        assert b"has not answered for 10 s" in process.communicate()[1] and process.returncode == 1
    assert_in_step("a.mkv")


@contextlib.contextmanager
def behind_tls(port):
    """Gives the port of a server for `localhost`, whose certificate is cert.pem."""
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost "
                   "-keyout key.pem -out cert.pem".split(), check=True, stderr=subprocess.DEVNULL)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")

    def relay(client):
        with (contextlib.suppress(OSError), context.wrap_socket(client, server_side=True) as outer,
              socket.create_connection(("127.0.0.1", port)) as inner):
            while data := (source := select.select([outer, inner], [], [])[0][0]).recv(1 << 16):
                (inner if source is outer else outer).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=lambda: [relay(server.accept()[0]) for _ in range(2)], daemon=True).start()
        yield server.getsockname()[1]


def test_rtmps_sends_only_to_a_server_that_is_trusted(reelay, clip, rtmp, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("no_proxy", "localhost")
    with behind_tls(rtmp.port) as port:
        url = f"rtmps://localhost:{port}/live/Key123"
        assert "certificate" in reelay("convert", clip, "-o", url, status=1).stderr
        monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
        reelay("convert", clip, "-o", url)
    assert_in_step(rtmp.recording())


@pytest.mark.parametrize("kind, url, listening", [
    (socket.SOCK_DGRAM, "srt://127.0.0.1:{}?passphrase=Hunter2Hunter2", ["-mode", "listener"]),
    (socket.SOCK_STREAM, "rtsp://127.0.0.1:{}/show", ["-rtsp_flags", "listen"]),
], ids=["srt", "rtsp"])
def test_ffmpeg_receives_it(reelay, clip, wait_until, kind, url, listening):
    port = free_port(kind)
    url = url.format(port)
    sockets = Path("/proc/net/tcp" if kind == socket.SOCK_STREAM else "/proc/net/udp")
    # FFmpeg 7 takes no AAC from RTP for a key frame, and would wait for one.
    command = ["ffmpeg", "-nostdin", "-v", "error", *listening, "-i", url, "-c", "copy", "-copyinkf:a", "got.mkv"]
    with subprocess.Popen(command) as server:
        try:
            wait_until(lambda: f":{port:04X} " in sockets.read_text())
            assert "Hunter2" not in reelay("convert", clip, "-o", url).stderr
            server.wait(60)
        finally:
            server.kill()
    assert_in_step("got.mkv")


def test_udp_has_whole_packets_of_a_transport_stream(reelay, clip):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(0.05)
        process = reelay.start("convert", clip, "-o", f"udp://127.0.0.1:{receiver.getsockname()[1]}")
        datagrams = []
        while process.poll() is None or select.select([receiver], [], [], 0)[0]:
            with contextlib.suppress(TimeoutError):
                datagrams.append(receiver.recv(1 << 16))
    assert process.returncode == 0
    assert {len(datagram) for datagram in datagrams} <= set(range(188, 1317, 188))
    Path("got.ts").write_bytes(b"".join(datagrams))
    assert_in_step("got.ts")


def test_each_of_several_files_gets_all_that_it_can_hold(reelay, clip):
    report = reelay.json("convert", clip, "-o", "a.y4m", "-o", "b.mp4", "-o", "c.mkv")
    assert [output["name"] for output in report["outputs"]] == ["a.y4m", "b.mp4", "c.mkv"]
    assert len(Film("a.y4m").times) == 30
    assert_in_step("b.mp4")
    assert_in_step("c.mkv")


@pytest.mark.parametrize("arguments, cause", [
    ("-o a.mp4 -o ./a.mp4", "more than once"),
    ("-o a.mp4 -o in.mkv --overwrite", "same file"),
    ("-o a.mp4 -o b.png", "only output"),
    ("-o http://127.0.0.1/a.mp4", "begins with rtmp"),
    ("-o rtmp://127.0.0.1/live/a --codec ffv1", "cannot hold"),
    ("-o rtmp://127.0.0.1/live/a --ladder 36,18", "ladder"),
])
def test_unfit_outputs_are_refused(reelay, ffmpeg, arguments, cause):
    ffmpeg(*numbered(2), "in.mkv")
    assert cause in reelay.refusal("convert", "in.mkv", *arguments.split())


def test_explain_calls_no_server(reelay):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"rtmp://127.0.0.1:{server.getsockname()[1]}/live/Key123"
        assert "/live/***: libx264 in flv" in reelay("explain", "demo", "-o", url).stdout
        assert not select.select([server], [], [], 0)[0]


def test_an_encoders_options_pass_over_y4m_beside_it(reelay, make_clip):
    reelay("convert", make_clip(frames=3), "-o", "raw.y4m", "-o", "small.mp4", "--speed", "veryfast", "--crf", 30)
    assert b"crf=30.0" in Path("small.mp4").read_bytes() and Path("raw.y4m").read_bytes().count(b"FRAME\n") == 3
