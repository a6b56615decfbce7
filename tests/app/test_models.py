"""`reelay models`, with a mirror on loopback in place of the makers' servers."""

import hashlib
import http.server
import os
import pty
import signal
import threading
from pathlib import Path

import pytest

PERSON, FACES = "selfie_segmenter_landscape.tflite", "face_detection_yunet_2023mar.onnx"


class Mirror(http.server.BaseHTTPRequestHandler):
    """Each file is redirected once, as the makers' are. The server's `answers` are bytes, or methods of this class."""

    def do_GET(self):
        name = Path(self.path).name
        if self.path.startswith("/models/"):
            self.server.asked.append(name)
            self.redirect(f"/store/{name}")
        elif callable(answer := self.server.answers.get(name, Mirror.not_found)):
            answer(self)
        else:
            self.send(answer, len(answer))

    def send(self, body, length):
        self.send_response(200)
        self.send_header("Content-Length", length)
        self.end_headers()
        self.wfile.write(body)

    def redirect(self, place):
        self.send_response(302)
        self.send_header("Location", place)
        self.end_headers()

    def not_found(self):
        self.send_error(404)

    def cut_short(self):
        self.send(bytes(1000), 2000)

    def stall_half_way(self):
        self.send(bytes(125_100), 250_177)
        self.server.closing.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(reelay, monkeypatch):
    """The server that the program downloads from. It has no files yet, and the user no models."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.answers, server.asked, server.closing = {}, [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("REELAY_MODELS_MIRROR", f"http://me:Hunter2@127.0.0.1:{server.server_port}/models")
        monkeypatch.delenv("REELAY_MODELS", raising=False)
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def full_mirror(models, mirror, monkeypatch):
    mirror.answers = {name: (models / name).read_bytes() for name in (PERSON, FACES)}
    monkeypatch.delenv("REELAY_MODELS", raising=False)
    return mirror


def folder():
    return Path.home() / ".local/share/reelay/models"


def stored():
    return {file.name: file.read_bytes() for file in folder().glob("*")}


def states(listing):
    return {model["name"]: model["state"] for model in listing["models"]}


def test_listing_downloads_nothing_and_says_how_to(reelay, mirror):
    listing = reelay.json("models")
    assert listing["folder"] == str(folder())
    assert states(listing) == {"person": "missing", "faces": "missing"}
    text = reelay("models", "list").stdout
    assert all(model[field] in text for model in listing["models"] for field in ("title", "maker", "licence"))
    assert "reelay models get" in text
    assert mirror.asked == [] and not folder().exists()


def test_without_a_mirror_the_makers_are_listed(reelay, monkeypatch):
    monkeypatch.delenv("REELAY_MODELS_MIRROR", raising=False)
    for model in reelay.json("models")["models"]:
        assert model["url"].startswith("https://") and model["url"].endswith("/" + Path(model["path"]).name)


def test_get_stores_both_and_asks_again_only_for_a_damaged_one(reelay, full_mirror):
    assert states(reelay.json("models", "get")) == {"person": "ready", "faces": "ready"}
    assert stored() == full_mirror.answers
    assert hashlib.sha256(stored()[FACES]).hexdigest() == reelay.json("models")["models"][1]["sha256"]

    (folder() / FACES).write_bytes(stored()[FACES][:-1])
    assert states(reelay.json("models")) == {"person": "ready", "faces": "damaged"}
    assert "reelay models get" not in reelay("models", "get").stdout
    assert full_mirror.asked == [PERSON, FACES, FACES]
    assert stored() == full_mirror.answers


@pytest.mark.parametrize("variable, place", [("REELAY_MODELS", "my models"),
                                             ("XDG_DATA_HOME", "my models/reelay/models")])
def test_the_folder_can_be_named(reelay, full_mirror, monkeypatch, variable, place):
    monkeypatch.setenv(variable, str(Path("my models").absolute()))
    reelay("models", "get")
    assert sorted(os.listdir(place)) == [FACES, PERSON]


def test_one_failure_does_not_hold_up_the_other_model(reelay, full_mirror):
    del full_mirror.answers[PERSON]
    assert PERSON in reelay.json("models", "get", status=1)["error"]
    assert list(stored()) == [FACES]


@pytest.mark.parametrize("answer, cause", [
    (Mirror.not_found, "404"),
    (b"<html>Please sign in to this network</html>", "SHA-256"),
    (b"", "SHA-256"),
    (Mirror.cut_short, "1000 bytes"),
    (bytes(2 << 20), "more than 1048576 bytes"),
    (lambda request: request.redirect(request.path), "redirects"),
    (lambda request: request.redirect(Path("absent").absolute().as_uri()), '"file"'),
], ids=["absent", "portal", "empty", "cut", "huge", "loop", "to a file"])
def test_a_bad_download_is_named_and_replaces_nothing(reelay, mirror, answer, cause):
    mirror.answers = {PERSON: answer, FACES: answer}
    folder().mkdir(parents=True)
    (folder() / PERSON).write_bytes(b"old")
    result = reelay("models", "get", status=1)
    assert all(part in result.stderr.splitlines()[-1] for part in (PERSON, FACES, cause, str(folder())))
    assert "Hunter2" not in result.stderr and result.stdout == ""
    assert stored() == {PERSON: b"old"}


def test_a_folder_that_cannot_be_made_is_named(reelay, full_mirror, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("REELAY_MODELS", "file/models")
    assert f"cannot write 'file/models/{PERSON}'" in reelay("models", "get", status=1).stderr


def test_a_terminal_shows_progress_and_a_signal_ends_a_stalled_download(reelay, mirror, wait_until, monkeypatch):
    mirror.answers[PERSON] = Mirror.stall_half_way
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    process = reelay.start("models", "get", stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        wait_until(lambda: b" 50%  person" in shown.read(4096))
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=20) == 130
    assert mirror.asked == [PERSON] and stored() == {}


def test_a_mistyped_action_downloads_nothing(reelay, mirror):
    assert "did you mean 'get'?" in reelay.refusal("models", "gett")
    assert mirror.asked == []
