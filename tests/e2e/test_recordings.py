"""What was recorded of a live input is there under its name, however the recording ends."""

import json
import resource
import signal
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from film import FAST, H264, lavfi

FRAMES = 200
SECOND = 25


@pytest.fixture
def live():
    """Gives a URL that sends a file to one client, and then stays open and silent unless `ends`."""
    done = threading.Event()

    def serve(server, data, ends):
        with server, server.accept()[0] as client:
            try:
                client.sendall(data)
            except OSError:
                return
            if not ends:
                done.wait()

    def start(path, ends=False):
        server = socket.create_server(("127.0.0.1", 0))
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        threading.Thread(target=serve, args=(server, Path(path).read_bytes(), ends), daemon=True).start()
        return url
    yield start
    done.set()


@pytest.fixture
def broadcast(make_clip):
    return make_clip("live.ts", *H264, "-c:a", "aac", frames=FRAMES, sound=True)


def frames_in(path):
    count = subprocess.run(["ffprobe", "-v", "quiet", "-select_streams", "v", "-count_packets", "-of", "json",
                            "-show_entries", "stream=nb_read_packets", path], stdout=subprocess.PIPE).stdout
    return sum(int(stream.get("nb_read_packets", 0)) for stream in json.loads(count).get("streams", []))


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name, options", [("a.mp4", []), ("a.mov", ["--codec", "libx265"]), ("a.mkv", []),
                                           ("a.webm", FAST), ("a.ts", []), ("a.y4m", [])])
def test_a_kill_loses_at_most_a_second(reelay, live, broadcast, wait_until, ffmpeg, ffprobe, name, options):
    process = reelay.start("convert", live(broadcast), "-o", name, "--threads", 2, *options)
    wait_until(lambda: frames_in(name) >= FRAMES - SECOND or process.poll() is not None)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert names() == [name]
    video, *sound = ffprobe(name)["streams"]
    assert int(video["nb_read_frames"]) >= FRAMES - SECOND
    if name != "a.y4m":
        assert len(ffmpeg("-i", name, "-ac", 1, "-ar", 1000, "-f", "u8", "-")) >= 1000 * (FRAMES / SECOND - 1)


@pytest.mark.parametrize("name, stop", [("a.mp4", signal.SIGINT), ("a.mkv", signal.SIGTERM)])
def test_a_signal_ends_each_size_as_an_ordinary_file(reelay, live, broadcast, wait_until, ffprobe, name, stop):
    outputs = [name.replace("a.", f"a-{height}p.") for height in (24, 48)]
    process = reelay.start("convert", live(broadcast), "-o", name, "--ladder", "48,24", "--threads", 2, "--json",
                           stdout=subprocess.PIPE)
    wait_until(lambda: all(frames_in(output) >= FRAMES - SECOND for output in outputs))
    process.send_signal(stop)
    frames = json.loads(process.communicate()[0])["frames"]
    assert process.returncode == 128 + stop
    assert names() == outputs
    for output in outputs:
        facts = ffprobe(output)
        assert int(facts["streams"][0]["nb_read_frames"]) == frames
        assert float(facts["format"]["duration"]) == pytest.approx(frames / SECOND, abs=0.1)
        assert b"moof" not in Path(output).read_bytes()


@pytest.mark.parametrize("name, sound", [("a.mp4", "aac"), ("a.mp4", "ac3"), ("a.mov", "pcm_s16le")])
def test_a_finished_recording_is_like_a_converted_file(reelay, live, ffmpeg, ffprobe, name, sound):
    Path("in.srt").write_text("1\n00:00:01,000 --> 00:00:01,500\nOne\n\n2\n00:00:02,000 --> 00:00:02,500\nTwo\n")
    Path("in.txt").write_text(";FFMETADATA1\ntitle=Tide\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=Ebb\n")
    ffmpeg(*lavfi("testsrc=s=64x48:d=3,select='mod(n,7)-3'"), "-itsoffset", 1.5, *lavfi("sine=d=1.5:r=48000"),
           "-i", "in.srt", "-i", "in.txt", "-map_metadata", 3, *H264, "-pix_fmt", "yuv420p", "-c:a", sound,
           "-metadata:s:a", "language=fra", "-metadata", "timecode=01:00:00:00", "in.mkv")
    options = "--encoder-option", "bf=2", "--reconnect", 0
    notices = reelay("convert", live("in.mkv", ends=True), "-o", name, *options).stderr
    assert "fragments" not in notices and "warns" not in notices
    reelay("convert", "in.mkv", "-o", "file-" + name, *options)

    def summary(path):
        facts = ffprobe(path, "-show_chapters", "-show_packets")
        streams = [(stream["codec_tag"], stream.get("nb_read_frames"), stream["tags"]) for stream in facts["streams"]]
        packets = facts.get("packets") or [each for each in facts["packets_and_frames"] if each["type"] == "packet"]
        times = sorted((packet["stream_index"], packet["pts_time"]) for packet in packets)
        return streams, times, facts["chapters"], facts["format"]["tags"], facts["format"]["duration"]
    assert summary(name) == summary("file-" + name)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.y4m"])
def test_a_full_disk_keeps_what_was_recorded(reelay, live, broadcast, ffmpeg, name):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    size = 300_000 if name == "a.y4m" else 50_000
    assert "is kept" in reelay("convert", live(broadcast), "-o", name, status=1, preexec_fn=limit).stderr
    assert names() == [name]
    assert frames_in(name) >= SECOND
    ffmpeg("-xerror", "-i", name, "-f", "null", "-")


def test_a_recording_without_a_frame_replaces_nothing(reelay, live, broadcast):
    Path("a.mp4").write_text("yesterday")
    reelay("convert", live(broadcast, ends=True), "-o", "a.mp4", "--overwrite", "--start", 60, status=3)
    reelay("convert", live(broadcast), "-o", "a.mp4", "--overwrite", "-f", "crop=500:500:64:64", status=2)
    assert names() == ["a.mp4"]
    assert Path("a.mp4").read_text() == "yesterday"


def test_a_recording_that_was_moved_leaves_its_old_name_alone(reelay, live, broadcast, wait_until):
    process = reelay.start("convert", live(broadcast), "-o", "a.mp4", "--threads", 2, stderr=subprocess.PIPE)
    wait_until(lambda: frames_in("a.mp4") >= FRAMES - SECOND)
    Path("a.mp4").rename("b.mp4")
    Path("a.mp4").write_text("another")
    process.terminate()
    assert b"stays in fragments" in process.communicate()[1]
    assert Path("a.mp4").read_text() == "another"
    assert frames_in("b.mp4") >= FRAMES - SECOND
