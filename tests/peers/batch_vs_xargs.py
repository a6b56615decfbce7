#!/usr/bin/env python3
"""Times `reelay batch` against ffmpeg under `xargs -P` on short mixed 1080p clips, with one encoder setting.

It also times the codecs alone (decoding each clip and encoding its filtered frames, in software), and
reads the workers' memory during the batch. Arguments that it does not know go to `reelay batch`.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHAIN = "resize=1280x720,color=matrix=bt601,blur=1.5,sharpen=0.8"
FFMPEG_CHAIN = "zscale=1280:720:f=bicubic,colorspace=iall=bt709:all=smpte170m:fast=1,gblur=sigma=1.5,unsharp=5:5:0.8"
FFMPEG = "ffmpeg -nostdin -v error -y"
ENCODER = "-c:v libx264 -preset veryfast -crf 23 -c:a copy"
# Each kind of clip: its name, its length against the average, and how it is encoded.
KINDS = [
    ("phone.mp4", 1.3, "-c:v libx264 -preset fast -b:v 12M"),
    ("web.mp4", 1, "-c:v libx264 -preset fast -b:v 5M"),
    ("camera.mov", 0.7, "-c:v libx264 -preset veryfast -b:v 20M -g 15"),
    ("drone.mp4", 1, "-c:v libx265 -preset ultrafast -b:v 8M -x265-params log-level=error"),
    ("broadcast.mkv", 1, "-c:v mpeg2video -b:v 15M"),
]


def make_clips(reelay: str, footage: str, count: int, average_frames: int) -> int:
    """Fills in/ with the clips and filtered/ with their filtered frames. Returns the number of frames."""
    def make(kind: tuple[str, float, str]) -> None:
        name, length, options = kind
        frames = round(length * average_frames)
        subprocess.run(f"{FFMPEG} -stream_loop -1 -i footage.y4m -f lavfi -i sine -t {(frames - 0.1) / 30} "
                       "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "
                       f"-c:a aac {options} {name}".split(), check=True, timeout=600)
        subprocess.run([reelay, "convert", name, "-o", f"{name}.y4m", "-f", CHAIN, "--backend", "cpu"],
                       check=True, capture_output=True)

    subprocess.run([*FFMPEG.split(), "-i", footage, "-frames:v", str(2 * average_frames), "-pix_fmt", "yuv420p",
                    "-r", "30", "-vf", "yadif=send_field:deint=interlaced,scale=1920:1080,setpts=N/30/TB",
                    "footage.y4m"], check=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(make, KINDS))
    os.mkdir("in")
    os.mkdir("filtered")
    kinds = [KINDS[number % len(KINDS)] for number in range(count)]
    for number, (name, _, _) in enumerate(kinds):
        shutil.copy(name, f"in/{number}-{name}")
        os.utime(f"in/{number}-{name}", (0, 0))  # Not an input that may still be growing.
        os.link(f"{name}.y4m", f"filtered/{number}-{name}")
    return sum(os.path.getsize(path) // (1280 * 720 * 3 // 2) for path in Path("filtered").iterdir())


def timed(label: str, command: list[str], stdin: str = "") -> tuple[float, str]:
    """Runs a command that fills out/ with one file for each clip. Returns its seconds and its output."""
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    cpu_before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    output = subprocess.run(command, input=stdin, text=True, check=True, stdout=subprocess.PIPE).stdout
    seconds = time.monotonic() - start
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before
    assert len(list(Path("out").glob("*.mp4"))) == len(os.listdir("in"))
    print(f"{label:46} {seconds:6.2f} s {cpu:7.1f} CPU-s", flush=True)
    return seconds, output


def time_xargs(label: str, setting: str, arguments: str) -> float:
    processes, threads = setting.split("x")
    limit = f"-threads {threads}"
    line = f"{FFMPEG} -filter_threads {threads} {limit} -i in/{{}} {arguments} {ENCODER} {limit} out/{{}}.mp4"
    xargs = ["xargs", "-P", processes, "-I{}", *line.split()]
    return timed(f"{label}, xargs -P {processes}, -threads {threads}", xargs, "\n".join(os.listdir("in")))[0]


def watch_memory(samples: dict[str, list[float]], done: threading.Event) -> None:
    """Notes each worker's resident megabytes, a few times a second."""
    while not done.wait(0.25):
        for path in Path("/proc").glob("[0-9]*/status"):
            try:
                status = dict(line.partition(":")[::2] for line in path.read_text().splitlines())
            except OSError:
                continue
            if status["Name"].strip() == "reelay worker" and "VmRSS" in status:
                samples[path.parent.name].append(int(status["VmRSS"].split()[0]) / 1024)


def time_batch(reelay: str, options: list[str], frames: int) -> float:
    samples: dict[str, list[float]] = defaultdict(list)
    done = threading.Event()
    threading.Thread(target=watch_memory, args=(samples, done), daemon=True).start()
    seconds, output = timed(" ".join(["reelay batch", *options]), [
        reelay, "batch", "in", "-o", "out", "-f", CHAIN, "--speed", "veryfast", "--crf", "23", "--json", *options])
    done.set()
    rows = json.loads(output)["files"]
    assert sum(row["frames"] for row in rows) == frames
    print(f"  {len(samples)} workers; files by back end and decoder:",
          dict(Counter(f"{row['backend']}/{row['decoder']}" for row in rows)),
          f"; graph instantiations: {sum(row.get('instantiations', 0) for row in rows)}")
    peaks = [max((max(own[len(own) * part // 4:len(own) * (part + 1) // 4], default=0) for own in samples.values()),
                 default=0) for part in range(4)]
    print("  most MB in one worker, by quarter of its life:", *(f"{peak:.0f}" for peak in peaks))
    return seconds


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reelay", help="the program")
    parser.add_argument("footage", type=os.path.abspath, help="a natural 1080p video to make the clips from")
    parser.add_argument("--clips", type=int, default=200)
    parser.add_argument("--frames", type=int, default=90, help="in a clip, on average")
    parser.add_argument("--xargs", nargs="+", metavar="PROCESSESxTHREADS", help="settings to try; 0 threads is auto",
                        default=[f"{cores}x1", f"{cores}x2", f"{max(cores // 2, 1)}x0"])
    arguments, batch_options = parser.parse_known_args()
    reelay = os.path.abspath(shutil.which(arguments.reelay) or arguments.reelay)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        frames = make_clips(reelay, arguments.footage, arguments.clips, arguments.frames)
        print(f"{arguments.clips} clips, {frames} frames, {cores} cores")
        ours = time_batch(reelay, batch_options, frames)
        theirs, best = min((time_xargs("ffmpeg", each, f"-vf {FFMPEG_CHAIN}"), each) for each in arguments.xargs)
        codecs = time_xargs("codecs alone", best, "-f yuv4mpegpipe -i filtered/{} -map 0:v -f null - -map 1:v -map 0:a")
    print(f"reelay batch is {theirs / ours:.2f} times as fast as ffmpeg at its best; "
          f"ffmpeg with free filters would be {theirs / codecs:.2f} times")


if __name__ == "__main__":
    main()
