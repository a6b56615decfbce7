"""Network streams as inputs: how they begin, keep up, break off and come back."""

import functools
import http.server
import json
import re
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, broadcast, flash, numbered
from live_servers import Camera, age_of, y4m_frames


@pytest.fixture
def serve():
    """Gives a URL whose server sends each of the pieces to one client, closes in order, and then stays away."""
    def send(server, pieces):
        with server:
            for piece in pieces:
                with server.accept()[0] as client:
                    client.sendall(piece)

    def start(*pieces):
        server = socket.create_server(("127.0.0.1", 0))
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        threading.Thread(target=send, args=(server, pieces), daemon=True).start()
        return url
    return start


def start_logged(reelay, *arguments):
    with open("log", "w") as log:
        return reelay.start("convert", *arguments, "--json", stderr=log, stdout=subprocess.PIPE)


def test_it_begins_on_a_key_frame_and_an_orderly_end_is_no_damage(reelay, ffmpeg, serve):
    whole = broadcast(ffmpeg, *numbered(50), *beep(2, 1.2), "-g", 25)
    cut = whole[len(whole) // 188 // 8 * 188:]
    report = reelay.json("convert", serve(cut), "-o", "out.mkv", "--reconnect", 0.3, "--codec", "ffv1")
    assert report["dropped"] == 0
    film = Film("out.mkv")
    assert film.numbers == list(range(25, 50))
    assert film.times[0] < 0.1


def test_an_orderly_end_before_the_duration_is_early(reelay, ffmpeg, serve):
    url = serve(broadcast(ffmpeg, *numbered(25)))
    report = reelay.json("convert", url, "-o", "out.y4m", "--reconnect", 0, "--duration", 60, status=4)
    assert report["frames"] == 25 and report["damage"]["ended_early"]


def test_a_duration_takes_exactly_its_frames(reelay, ffmpeg, serve):
    url = serve(broadcast(ffmpeg, *numbered(50), *beep(2, 1)))
    assert reelay.json("convert", url, "-o", "out.mkv", "--duration", 1, *FAST)["frames"] == 25


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_sound_stays_in_step_across_a_gap(reelay, ffmpeg, serve, name):
    first = broadcast(ffmpeg, *flash(2, 1), *beep(2, 1), "-c:a", "aac")
    second = broadcast(ffmpeg, *beep(2, 1), *flash(2, 1), "-map", 0, "-map", 1, "-c:a", "aac", "-output_ts_offset", 500)
    sound = ["--audio-codec", "aac"] if name == "out.mkv" else []
    report = reelay.json("convert", serve(first, second), "-o", name, "--reconnect", 1, *FAST, *sound, status=4)
    assert (report["frames"], report["damage"]["interruptions"], report["damage"]["ended_early"]) == (100, 1, False)
    flashes, beeps = Film(name).flashes_and_beeps()
    assert len(flashes) == 2 and flashes[1] - flashes[0] > 2.2
    assert beeps == pytest.approx(flashes, abs=0.05)


def test_a_live_playlist_that_ends_is_not_played_again(reelay, ffmpeg, monkeypatch, tmp_path):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            super().do_GET()
            if self.path.endswith("1.ts"):
                Path(tmp_path, "next").write_text(whole)
                Path(tmp_path, "next").rename(tmp_path / "in.m3u8")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    ffmpeg(*numbered(75), *H264, "-g", 25, "-hls_time", 1, "-hls_list_size", 0, "in.m3u8")
    whole = Path("in.m3u8").read_text()
    Path("in.m3u8").write_text(whole[:whole.rindex("#EXTINF")])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        report = reelay.json("convert", f"http://127.0.0.1:{server.server_port}/in.m3u8", "-o", "out.y4m")
        server.shutdown()
    assert report["input"]["duration"] is None and report["frames"] == 75


def test_a_camera_that_restarts_is_recorded_on(reelay, wait_until):
    with Camera() as camera:
        process = start_logged(reelay, camera.url(), "-o", "out.mkv", "--reconnect", "forever", "-f", "resize=96x54")
        wait_until(Path("out.mkv").exists)
        camera.stop()
        wait_until(lambda: "trying to connect again" in Path("log").read_text())
        size = Path("out.mkv").stat().st_size
        camera.start()
        wait_until(lambda: "is back" in Path("log").read_text() and Path("out.mkv").stat().st_size > size + 8000)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate()[0])
    assert report["damage"]["interruptions"] == 1
    gap = float(re.search(r"is back after (\S+) s", Path("log").read_text())[1])
    assert 0.25 <= max(Film("out.mkv").steps) <= gap + 0.5


def test_a_stalled_reader_costs_frames_which_are_counted(reelay):
    with Camera() as camera:
        process = reelay.start("convert", camera.url("silent"), "-o", "-", "--duration", 4, "--json",
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        frames = y4m_frames(process.stdout)
        first = next(frames)[0]
        time.sleep(3.5)
        rows = [first, *(frame[0] for frame in frames)]
        report = json.loads(process.stderr.read().splitlines()[-1])
    assert report["status"] == 0 and report["frames"] == len(rows) < 75
    assert report["frames"] + report["dropped"] == pytest.approx(100, abs=2)
    assert age_of(rows[0]) - age_of(rows[-1]) > 3


def test_a_password_is_checked_and_never_shown(reelay):
    with Camera(login="me:Hunter2") as camera:
        refusal = reelay.refusal("convert", camera.url(login="me:Hunter3"), "-o", "out.y4m", status=3)
        result = reelay("convert", camera.url(login="me:Hunter2"), "-o", "out.y4m", "--duration", 0.2, "--json")
    assert "password is refused" in refusal and "Hunter" not in refusal + result.stdout + result.stderr


def test_lost_packets_are_damage_and_end_nothing(reelay):
    with Camera() as camera:
        report = reelay.json("convert", camera.url("lossy"), "-o", "out.y4m", "--rtsp", "udp", "--duration", 2,
                             status=4)
    assert report["damage"]["interruptions"] == 0 and not report["damage"]["ended_early"]


@pytest.mark.parametrize("option, value", [("--reconnect", "soon"), ("--reconnect", "-1"), ("--rtsp", "http")])
def test_a_wrong_option_is_refused(reelay, option, value):
    assert option in reelay.refusal("convert", "demo", "-o", "out.y4m", f"{option}={value}")
