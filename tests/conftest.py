"""Fixtures for the end-to-end tests, which drive the built program on clips that they generate.

The environment variable REELAY names the program; the default is build/reelay.
"""

import base64
import functools
import http.server
import json
import os
import subprocess
import threading
import time
from fractions import Fraction
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("REELAY", Path(__file__).parent.parent / "build/reelay")).resolve()
# Found now, since each test gets an empty home.
MODELS = Path(os.environ.get("REELAY_MODELS") or
              Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "reelay/models")).resolve()
# Only a hang takes this long, even under a sanitizer on a busy machine.
TIMEOUT = 120
os.environ.setdefault("LSAN_OPTIONS", f"print_suppressions=0:suppressions={Path(__file__).parent}/known_leaks.supp")


def words(arguments):
    return [word if isinstance(word, bytes) else str(word) for word in arguments]


@pytest.fixture(scope="session")
def wait_until():
    """Polls a function until it returns something true, and returns that."""
    def wait(condition):
        deadline = time.monotonic() + TIMEOUT
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)
        return result
    return wait


class Reelay:
    """Runs the program."""

    def __init__(self):
        self.path = PROGRAM
        self.started = []

    def __call__(self, *arguments, status=0, text=True, **options):
        """Runs it to its end and checks the exit status, unless that is None. Options go to subprocess."""
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("stderr", subprocess.PIPE)
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(words([PROGRAM, *arguments]), text=text, timeout=TIMEOUT, **options)
        assert status is None or result.returncode == status, f"status {result.returncode}: {result.stderr}"
        return result

    def json(self, *arguments, **options):
        """The object that it prints with --json."""
        return json.loads(self(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, status=2, **options):
        """Its one line of complaint, having checked that it printed and left nothing else."""
        before = sorted(Path().rglob("*"))
        result = self(*arguments, status=status, **options)
        assert result.stdout == ""
        assert sorted(Path().rglob("*")) == before
        (line,) = result.stderr.splitlines()
        return line

    def start(self, *arguments, **options):
        """A running process, which is killed after the test if it is still there."""
        options.setdefault("stdin", subprocess.DEVNULL)
        self.started.append(subprocess.Popen(words([PROGRAM, *arguments]), **options))
        return self.started[-1]


@pytest.fixture
def reelay(tmp_path, tmp_path_factory, monkeypatch):
    """The program, with `tmp_path` as the working folder and an empty home."""
    assert PROGRAM.is_file(), f"{PROGRAM} is not built; set REELAY to the program"
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    runner = Reelay()
    yield runner
    for process in runner.started:
        with process:
            process.kill()


@pytest.fixture
def models(reelay, monkeypatch):
    """The folder of the real models, which the program now uses. Skips the test without them."""
    monkeypatch.setenv("REELAY_MODELS", str(MODELS))
    if any(model["state"] != "ready" for model in reelay.json("models")["models"]):
        pytest.skip("the models are missing; `reelay models get` downloads them")
    return MODELS


@pytest.fixture(scope="session")
def ffmpeg():
    """Runs ffmpeg and returns its standard output as bytes."""
    def run(*arguments, **options):
        command = words(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments])
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=TIMEOUT, **options).stdout
    return run


@pytest.fixture(scope="session")
def ffprobe():
    """What ffprobe says of a file: `format`, `streams` with `nb_read_frames`, and whatever else is asked."""
    def run(path, *arguments):
        command = words(["ffprobe", "-v", "error", "-of", "json", "-show_format", "-show_streams",
                         "-count_frames", *arguments, f"file:{path}"])
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=TIMEOUT).stdout)
    return run


@pytest.fixture(scope="session")
def make_clip(ffmpeg, tmp_path_factory):
    """Makes a small moving clip, once a session for each set of arguments: copy it before changing it.

    The name's extension picks the container, and further arguments are ffmpeg's output options.
    """
    made = {}

    def make(name="clip.mp4", *options, size="64x48", frames=10, rate=25, sound=False):
        key = (name, options, size, frames, rate, sound)
        if key not in made:
            path = tmp_path_factory.mktemp("clip") / name
            picture = ["-f", "lavfi", "-i", f"testsrc=size={size}:rate={rate},trim=end_frame={frames}"]
            tone = ["-f", "lavfi", "-i", f"sine=sample_rate=48000:duration={float(frames / Fraction(rate))}"]
            ffmpeg(*picture, *(tone if sound else []), "-pix_fmt", "yuv420p", *options, f"file:{path}")
            made[key] = path
        return made[key]
    return make


@pytest.fixture
def guarded_url(tmp_path, monkeypatch):
    """Gives the URL of a file in `tmp_path`, on a server that wants the password `Hunter2` and the token `Key123`."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] != "Basic " + base64.b64encode(b"me:Hunter2").decode():
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="test"')
                self.end_headers()
            elif self.path.endswith("/gone?token=Key123"):
                self.send_error(404, "No stream Key123")
            elif self.path.endswith("?token=Key123"):
                super().do_GET()
            else:
                self.send_error(403)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield lambda name: f"http://me:Hunter2@127.0.0.1:{server.server_port}/{name}?token=Key123"
        server.shutdown()
