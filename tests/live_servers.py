"""Real servers on 127.0.0.1, for the tests and the benchmark of streams. Each can be stopped and started again."""

import os
import socket
import subprocess
import time
from pathlib import Path

import numpy as np

NGINX = Path("/usr/sbin/nginx")
RTMP_MODULE = Path("/usr/lib/nginx/modules/ngx_rtmp_module.so")


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def age_of(row):
    """Seconds since a `Camera` took the frame, from a row of the luma of its upper half."""
    bits = np.asarray(row)[(2 * np.arange(24) + 1) * len(row) // 48] > 128
    return (time.monotonic() * 1000 - int(bits @ (1 << np.arange(24)))) % (1 << 24) / 1000


def y4m_frames(pipe):
    """The luma of each frame of a stream in 4:2:0."""
    width, height = (int(word[1:]) for word in pipe.readline().split()[1:3])
    while pipe.readline():
        yield np.frombuffer(pipe.read(width * height * 3 // 2), np.uint8, width * height).reshape(height, width)


class Server:
    process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        with self.process:
            self.process.kill()


class Camera(Server):
    """stand_in/rtsp_camera.py says what it shows."""

    def __init__(self, size="384x216", rate=25, login=None):
        self.arguments = [size, str(rate), *([login] if login else [])]
        self.port = 0

    def start(self):
        script = Path(__file__).parent / "stand_in/rtsp_camera.py"
        environment = {**os.environ, "LD_PRELOAD": ""}
        self.process = subprocess.Popen(["/usr/bin/python3", script, str(self.port), *self.arguments],
                                        stdout=subprocess.PIPE, env=environment)
        self.port = int(self.process.stdout.readline())

    def url(self, path="cam", login=None):
        return f"rtsp://{login + '@' if login else ''}127.0.0.1:{self.port}/{path}"


class RtmpServer(Server):
    """nginx, which keeps each connection's stream as a file. It refuses whoever sends to `closed`."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.port = free_port()
        self.starts = 0

    def start(self):
        self.starts += 1
        (self.folder / "nginx.conf").write_text(f"""
            load_module {RTMP_MODULE};
            daemon off; master_process off; pid nginx.pid; events {{}}
            rtmp {{ access_log off; server {{
                listen 127.0.0.1:{self.port};
                application live {{ live on; record all; record_path {self.folder}; record_suffix -{self.starts}.flv; }}
                application closed {{ live on; deny publish all; }}
            }} }}""")
        (self.folder / "nginx.pid").unlink(missing_ok=True)
        self.process = subprocess.Popen([NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", self.folder / "log"])
        while not (self.folder / "nginx.pid").exists():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.01)

    def url(self, application="live"):
        return f"rtmp://127.0.0.1:{self.port}/{application}/Key123"

    def recording(self):
        """Since the last start."""
        return self.folder / f"Key123-{self.starts}.flv"
