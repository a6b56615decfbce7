"""Usage: rtsp_camera.py PORT WxH RATE [USER:PASSWORD]

A network camera on GStreamer's RTSP server, at 127.0.0.1. It prints its port once it listens.

The upper half of each frame tells when it was taken, in 24 bars: the milliseconds of the monotonic clock. For the first
fifth of each second the lower half is white, and a beep sounds. The paths are /cam, with H.264 and AAC, /silent, and
/lossy, which loses a packet now and then.
"""

import itertools
import math
import sys
import time

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

PORT = sys.argv[1]
WIDTH, HEIGHT = map(int, sys.argv[2].split("x"))
RATE = int(sys.argv[3])
SOUND_RATE = 48000
BLOCKS_A_SECOND = 50
VIDEO = (f"appsrc name=video is-live=1 format=time caps=video/x-raw,format=I420,width={WIDTH},height={HEIGHT},"
         f"framerate={RATE}/1 ! openh264enc gop-size={RATE} complexity=low rate-control=off scene-change-detection=0 "
         "! rtph264pay name=pay0 pt=96 config-interval=-1")
SOUND = ("appsrc name=sound is-live=1 format=time caps=audio/x-raw,format=S16LE,channels=1,layout=interleaved,"
         f"rate={SOUND_RATE} ! voaacenc ! rtpmp4gpay name=pay1 pt=97")


def picture(number):
    planes = np.full((HEIGHT * 3 // 2, WIDTH), 128, np.uint8)
    planes[:HEIGHT // 2] = 16 + 219 * (number * 1000 // RATE >> np.arange(WIDTH) * 24 // WIDTH & 1)
    planes[HEIGHT // 2:HEIGHT] = 235 if number % RATE < RATE / 5 else 16
    return planes.tobytes()


def sound(number):
    loudness = 16000 * (number % BLOCKS_A_SECOND < BLOCKS_A_SECOND / 5)
    wave = np.sin(np.arange(SOUND_RATE // BLOCKS_A_SECOND) * 2000 * np.pi / SOUND_RATE)
    return (loudness * wave).astype("<i2").tobytes()


def feed(source, rate, make):
    """Gives the source each piece at its time."""
    number = None

    def push(*_):
        nonlocal number
        number = math.ceil(time.monotonic() * rate) if number is None else number + 1
        time.sleep(max(number / rate - time.monotonic(), 0))
        buffer = Gst.Buffer.new_wrapped(make(number))
        buffer.pts = number * Gst.SECOND // rate - source.get_base_time()
        buffer.duration = Gst.SECOND // rate
        source.emit("push-buffer", buffer)
    source.connect("need-data", push)


def configure(_, media, path):
    parts = media.get_element()
    feed(parts.get_by_name("video"), RATE, picture)
    if path == "/cam":
        feed(parts.get_by_name("sound"), BLOCKS_A_SECOND, sound)
    if path == "/lossy":
        fates = itertools.cycle([Gst.PadProbeReturn.OK] * 18 + [Gst.PadProbeReturn.DROP])
        parts.get_by_name("pay0").get_static_pad("src").add_probe(
            Gst.PadProbeType.BUFFER | Gst.PadProbeType.BUFFER_LIST, lambda *_: next(fates))


def require_login(server, login):
    token = GstRtspServer.RTSPToken()
    token.set_string("media.factory.role", "viewer")
    auth = GstRtspServer.RTSPAuth()
    auth.add_basic(GstRtspServer.RTSPAuth.make_basic(*login.split(":")), token)
    server.set_auth(auth)


def main():
    Gst.init(None)
    server = GstRtspServer.RTSPServer(address="127.0.0.1", service=PORT)
    if len(sys.argv) > 4:
        require_login(server, sys.argv[4])
    for path in ("/cam", "/silent", "/lossy"):
        factory = GstRtspServer.RTSPMediaFactory()
        factory.set_launch(f"( {VIDEO} {SOUND if path == '/cam' else ''} )")
        factory.add_role_from_structure(
            Gst.Structure.from_string("viewer,media.factory.access=true,media.factory.construct=true")[0])
        addresses = GstRtspServer.RTSPAddressPool()
        addresses.add_range("127.0.0.1", "127.0.0.1", 20000, 30000, 0)
        factory.set_address_pool(addresses)
        factory.connect("media-configure", configure, path)
        server.get_mount_points().add_factory(path, factory)
    if server.attach(None) == 0:
        sys.exit(f"port {PORT} is taken")
    print(server.get_bound_port(), flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
