"""The real window on a virtual screen, and stand-ins for cameras and the sound card."""

import os
import shutil
import struct
import subprocess

import numpy as np
import pytest

from desk import Window, wait_for


@pytest.fixture(scope="session")
def screen(tmp_path_factory):
    """A 1280x720 X server: its name, and a function that gives its pixels as rows of RGB."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    folder = tmp_path_factory.mktemp("screen")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset",
               "-nocursor"]
    with subprocess.Popen([*command, "-fbdir", folder], stdout=subprocess.PIPE, text=True) as server:
        name = ":" + server.stdout.readline().strip()

        def pixels():
            dump = (folder / "Xvfb_screen0").read_bytes()
            height, row_bytes = struct.unpack(">I", dump[20:24])[0], struct.unpack(">I", dump[48:52])[0]
            return np.frombuffer(dump[-height * row_bytes:], np.uint8).reshape(height, -1, 4)[..., 2::-1]

        yield name, pixels
        server.terminate()


class VideoDevices:
    """The /dev/videoN that the program sees. tests/stand_in/v4l2.cpp lists the words that describe one."""

    def __init__(self, folder):
        self.folder = folder

    def plug(self, number, words="camera"):
        (self.folder / "new").write_text(words)
        (self.folder / "new").rename(self.file(number))
        return f"/dev/video{number}"

    def unplug(self, number):
        self.file(number).unlink()

    def file(self, number, extension=""):
        return self.folder / f"video{number}{extension}"

    def sent(self, number, frame_bytes):
        """The whole frames that a loopback device has been given."""
        data = np.fromfile(self.file(number, ".frames"), np.uint8)
        return data[:len(data) // frame_bytes * frame_bytes].reshape(-1, frame_bytes)


@pytest.fixture
def devices(reelay, tmp_path_factory, monkeypatch):
    library = reelay.path.parent / "libstand_in_v4l2.so"
    assert library.is_file(), f"{library} is not built"
    folder = tmp_path_factory.mktemp("devices")
    monkeypatch.setenv("STAND_IN_V4L2", str(folder))
    monkeypatch.setenv("LD_PRELOAD", str(library))
    monkeypatch.setenv("ASAN_OPTIONS", os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0")
    return VideoDevices(folder)


@pytest.fixture
def play(reelay, screen, devices, tmp_path_factory, monkeypatch):
    """Starts `reelay play` with the arguments, and returns its window once that is up."""
    if "no window" in reelay("--help").stdout:
        pytest.skip("this build has no window")
    monkeypatch.setenv("DISPLAY", screen[0])
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shaders"))
    # Mesa and fontconfig keep memory to the end.
    monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":detect_leaks=0")
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path_factory.getbasetemp()}/no-sound-server")

    def start(*arguments, command=("play",)):
        return Window(reelay, screen[1], tmp_path_factory.mktemp("log") / "stderr", (*command, *arguments))

    return start


@pytest.fixture
def sound_server(play, tmp_path_factory, monkeypatch):
    """PulseAudio, with speakers, and a microphone called Studio that hears 660 Hz."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio")
    folder = tmp_path_factory.mktemp("pulse")
    modules = ["null-sink sink_name=speakers norewinds=1", "null-sink sink_name=room norewinds=1",
               "sine sink=room frequency=660",  # Unlike the module sine-source, this keeps a short latency.
               "remap-source master=room.monitor source_properties=device.description=Studio",
               f"native-protocol-unix socket={folder}/socket auth-anonymous=1"]
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"-Lmodule-{m}" for m in modules)]
    environment = {**os.environ, "LD_PRELOAD": "", "XDG_RUNTIME_DIR": str(folder), "DISPLAY": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        wait_for((folder / "socket").exists)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        monkeypatch.setenv("SDL_AUDIODRIVER", "pulseaudio")
        yield
        server.kill()
