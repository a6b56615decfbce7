"""Test pictures and sounds as ffmpeg graphs, and a view of a finished file through ffmpeg and ffprobe."""

import array
import json
import math
import subprocess
from functools import cached_property

H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-crf", "12")
FAST = ("--speed", "ultrafast")
CHANNELS = {"mono": 1, "stereo": 2, "2.1": 3, "3.0": 3, "quad": 4, "4.0": 4, "5.0": 5, "5.0(side)": 5, "5.1": 6,
            "5.1(side)": 6, "6.1": 7, "7.1": 8}
BARS = [(0, 0, 0), (16, 16, 16), (191, 0, 0), (0, 191, 0), (0, 0, 191), (128, 128, 128), (235, 235, 235),
        (255, 255, 255)]


def lavfi(graph):
    return "-f", "lavfi", "-i", graph


def light(primaries="bt2020", transfer="smpte2084", before=""):
    """Tags the frames. From FFmpeg 7 on, the encoder's own options for that lose to what the frames say."""
    return "-vf", f"{before}setparams=color_primaries={primaries}:color_trc={transfer}"


def numbered(frames=25, rate=25, size="64x48"):
    """Flat frames whose luma tells their number; see `Film.numbers`."""
    return lavfi(f"color=s={size}:r={rate},trim=end_frame={frames},format=yuv420p,geq='20+4*mod(N,50)':128:128")


def bars(pixel_format, matrix="bt601", levels="tv", size="128x32"):
    """Three frames of `BARS`."""
    def levels_of(plane):
        return "+".join(f"{colour[plane]}*eq(floor(8*X/W),{place})" for place, colour in enumerate(BARS))
    return lavfi(f"color=s=128x32:d=0.04,format=gbrp,geq=r='{levels_of(0)}':g='{levels_of(1)}':b='{levels_of(2)}',"
                 f"scale=s={size}:out_color_matrix={matrix}:out_range={levels}"
                 ":flags=neighbor+accurate_rnd+full_chroma_int,"
                 f"format={pixel_format},loop=2:1,setpts=N/25/TB")


def flash(seconds, at, rate=25):
    return lavfi(f"color=black:d={seconds}:s=64x48:r={rate},"
                 f"drawbox=c=white:t=fill:enable='between(t,{at}-.001,{at}+.199)'")


def beep(seconds, at):
    return lavfi(f"aevalsrc='sin(2*PI*1000*t)/2*between(t,{at},{at}+.2)':d={seconds}:s=48000")


def tones(layout, seconds=0.5, rate=48000):
    """Each channel has a pitch of its own; see `Film.pitches`. `layout` is a name, or a number of channels."""
    count = layout if isinstance(layout, int) else CHANNELS[layout]
    waves = "|".join(f"0.1*sin(2*PI*{pitch(channel)}*t)" for channel in range(count))
    return lavfi(f"aevalsrc='{waves}':d={seconds}:s={rate}" + ("" if count == layout else f":c={layout}"))


def pitch(channel):
    return 500 + 200 * channel


def broadcast(ffmpeg, *arguments):
    """A piece of a transport stream. Pieces can be joined."""
    return ffmpeg(*arguments, *H264, "-f", "mpegts", "-")


class Film:
    def __init__(self, path):
        self.url = f"file:{path}"
        self.facts = json.loads(self.run("ffprobe", "-of", "json", "-show_format", "-show_streams", "-show_chapters",
                                         "-show_frames", "-show_packets", self.url))
        self.video = self.tracks("video")[0]

    @staticmethod
    def run(program, *arguments):
        return subprocess.run([program, "-v", "error", *arguments], check=True, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE).stdout

    def tracks(self, kind):
        return [stream for stream in self.facts["streams"] if stream["codec_type"] == kind]

    def items(self, kind, track):
        return [item for item in self.facts["packets_and_frames"]
                if item["type"] == kind and item.get("stream_index") == track["index"]]

    @property
    def size(self):
        return self.video["width"], self.video["height"]

    @cached_property
    def times(self):
        return [float(frame["best_effort_timestamp_time"]) for frame in self.items("frame", self.video)]

    @property
    def steps(self):
        return [later - earlier for earlier, later in zip(self.times, self.times[1:])]

    def decoded(self, *options, before=()):
        return self.run("ffmpeg", *before, "-i", self.url, "-map", "0:v:0", "-fps_mode", "passthrough", *options,
                        "-f", "rawvideo", "-")

    def cells(self, columns, rows=1, layout="rgb24", before=()):
        """For every frame, the colour in the middle of each cell of a grid."""
        depth = len(layout.rstrip("24"))
        raw = self.decoded("-vf", f"scale=flags=accurate_rnd+full_chroma_int,format={layout},"
                           f"scale={columns * 5}:{rows * 5}:flags=area", "-pix_fmt", layout, before=before)
        places = [((row * 5 + 2) * columns * 5 + column * 5 + 2) * depth for row in range(rows)
                  for column in range(columns)]
        return [[tuple(raw[start + at:start + at + depth]) for at in places]
                for start in range(0, len(raw), columns * rows * 25 * depth)]

    @cached_property
    def numbers(self):
        raw = self.decoded("-vf", "scale=2:2", "-pix_fmt", "yuv420p")
        return [round((luma - 20) / 4) for luma in raw[::6]]

    def bars_error(self):
        return max(abs(got - want) for frame in self.cells(8) for cell, bar in zip(frame, BARS)
                   for got, want in zip(cell, bar))

    def samples(self):
        """The first sound track, in mono at 48 kHz."""
        return array.array("h", self.run("ffmpeg", "-i", self.url, "-map", "0:a:0", "-ac", "1", "-ar", "48000",
                                         "-f", "s16le", "-"))

    def pitches(self, track=0, at=0.2):
        """For each channel of a sound track, which channels of `tones` are heard in it at that time."""
        count = self.tracks("audio")[track]["channels"]
        samples = array.array("h", self.run("ffmpeg", "-i", self.url, "-map", f"0:a:{track}", "-ar", "12000",
                                            "-f", "s16le", "-"))[int(at * 12000) * count:][:600 * count]
        assert len(samples) == 600 * count

        def is_heard(wave, source):
            angle = 2 * math.pi * pitch(source) / 12000
            return math.hypot(*(sum(sample * part(angle * place) for place, sample in enumerate(wave))
                                for part in (math.sin, math.cos))) / 300 > 600
        return [[source for source in range(16) if is_heard(samples[channel::count], source)]
                for channel in range(count)]

    def flashes_and_beeps(self):
        """When each begins. Sound is played without gaps, as a player that ignores its later times would."""
        lit = [frame[0][0] > 128 for frame in self.cells(1)]
        flashes = [time for time, now, before in zip(self.times, lit, [False, *lit]) if now and not before]
        start = float(self.items("frame", self.tracks("audio")[0])[0]["best_effort_timestamp_time"])
        loud = [place for place, sample in enumerate(self.samples()) if sample > 6000]
        beeps = [start + now / 48000 for now, before in zip(loud, [-9999, *loud]) if now - before > 4800]
        return flashes, beeps
