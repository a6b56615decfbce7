"""HLS as an output: a whole video, a ladder with its master, and a live window."""

import http.server
import os
import queue
import re
import resource
import shutil
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from film import FAST, H264, Film, beep, broadcast, flash, lavfi, numbered


def segments_of(playlist):
    return [(float(seconds), name) for seconds, name in re.findall(r"#EXTINF:(.*),\n(.*)", Path(playlist).read_text())]


def test_a_whole_video_plays_in_step(reelay, ffmpeg):
    ffmpeg(*flash(5, 3), *beep(5, 3), *H264, "in.mkv")
    os.mkdir("site")
    reelay("convert", "in.mkv", "-o", "site/show.m3u8")
    assert segments_of("site/show.m3u8") == [(2, "show-00000.ts"), (2, "show-00001.ts"), (1, "show-00002.ts")]
    assert len(os.listdir("site")) == 4
    assert Path("site/show.m3u8").read_text().endswith("#EXT-X-ENDLIST\n")
    film = Film("site/show.m3u8")
    flashes, beeps = film.flashes_and_beeps()
    assert len(film.times) == 125 and len(flashes) == 1 and beeps == pytest.approx(flashes, abs=0.03)
    assert len(Film("site/show-00001.ts").times) == 50
    assert "already exists" in reelay.refusal("convert", "in.mkv", "-o", "site/show.m3u8")
    reelay("convert", "in.mkv", "-o", "site/show.m3u8", "--overwrite", *FAST)


def test_a_ladder_has_aligned_segments_and_a_true_master(reelay, ffmpeg):
    ffmpeg(*lavfi("testsrc2=s=320x180:r=30000/1001:d=5,noise=alls=40:allf=t"), *beep(5, 1), *H264, "in.mkv")
    reelay("convert", "in.mkv", "-o", "a #1.m3u8", "--ladder", "90:100k,180:400k", "--speed", "veryfast")
    variants = re.findall(r'BANDWIDTH=(\d+),RESOLUTION=(\w+),.*CODECS="avc1\.6400\w\w,mp4a\.40\.2"\n(.*)',
                          Path("a #1.m3u8").read_text())
    assert [variant[1:] for variant in variants] == [("320x180", "a%20%231-180p.m3u8"), ("160x90", "a%20%231-90p.m3u8")]
    starts = []
    for (bandwidth, *_), height, asked in zip(variants, (180, 90), (400e3, 100e3)):
        files = [Path(f"a #1-{height}p-{number:05}.ts") for number in range(3)]
        starts.append([Film(file).times[0] for file in files])
        peak = max(file.stat().st_size * 8 / 2.002 for file in files)
        assert int(bandwidth) == pytest.approx(peak, rel=0.01) and asked / 2 < peak < 1.6 * asked + 200e3
    assert starts[0] == starts[1]


@pytest.mark.release_only
@pytest.mark.skipif(not shutil.which("chromium"), reason="it needs Chromium")
def test_a_browser_plays_a_ladder_to_its_end(reelay, ffmpeg):
    ffmpeg(*flash(5, 3), *beep(5, 3), *H264, "-s", "320x180", "in.mkv")
    reelay("convert", "in.mkv", "-o", "show.m3u8", "--ladder", "180,90")
    Path("index.html").write_text("""<video src=show.m3u8 autoplay muted onerror="fetch('said/' + this.error.message)"
        onended="fetch(`said/ended-${Math.round(this.currentTime)}-` +
                       (this.getVideoPlaybackQuality().totalVideoFrames > 0))">""")
    said = queue.Queue()

    class Site(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            if self.path.startswith("/said/"):
                said.put(self.path)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        only_loopback = "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        with subprocess.Popen(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
                               "--user-data-dir=profile", *only_loopback, f"http://127.0.0.1:{server.server_port}/"],
                              start_new_session=True) as browser:
            try:
                assert said.get(timeout=120) == "/said/ended-5-true"
            finally:
                os.killpg(browser.pid, signal.SIGKILL)
                server.shutdown()


def test_a_live_input_gets_a_sliding_window(reelay, ffmpeg):
    def send():
        with server.accept()[0] as client:
            client.sendall(data)

    data = broadcast(ffmpeg, *numbered(200, rate=5))
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=send, daemon=True).start()
        reelay("convert", f"tcp://127.0.0.1:{server.getsockname()[1]}", "-o", "live.m3u8", "--reconnect", 0)
    assert segments_of("live.m3u8") == [(2, f"live-{number:05}.ts") for number in range(13, 20)]
    assert "#EXT-X-MEDIA-SEQUENCE:13\n" in Path("live.m3u8").read_text()
    assert sorted(os.listdir()) == [*(f"live-{number:05}.ts" for number in range(6, 20)), "live.m3u8"]
    assert Film("live.m3u8").numbers == [number % 50 for number in range(130, 200)]


def test_a_full_disk_leaves_nothing_of_a_whole_video(reelay, ffmpeg):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    ffmpeg(*lavfi("color=gray:s=64x48:d=5,noise=alls=100:allf=t:enable='gt(t,2)'"), "in.y4m")
    assert "too large" in reelay("convert", "in.y4m", "-o", "a.m3u8", status=1, preexec_fn=limit_file_size).stderr
    assert os.listdir() == ["in.y4m"]
