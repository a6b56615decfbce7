"""Threads, workers, signals and memory."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

reelay = pytest.importorskip("reelay", reason="the Python package is not in this build")

SLOW_CHAIN = "resize=2000x2000,blur=20,resize=8x8,denoise"


@pytest.fixture
def python(tmp_path_factory):
    """Runs code that must end well and say nothing on standard error, and gives what it prints."""
    def run(code, *arguments, **options):
        script = tmp_path_factory.mktemp("script") / "script.py"
        script.write_text("import os, sys, threading, numpy as np, reelay\n" + code)
        result = subprocess.run([sys.executable, "-W", "ignore::DeprecationWarning", script, *arguments], text=True,
                                capture_output=True, timeout=120, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout
    return run


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_get_a_video_and_a_filter_that_are_in_use(python, make_clip, method):
    code = """
import multiprocessing
def work(video, blur, expected):
    assert np.array_equal(blur(video[::-1])[::-1], expected) and np.array_equal(blur(list(video)), expected)
    video.close()

if __name__ == "__main__":
    video, blur = reelay.Video(sys.argv[1], threads=2), reelay.Filter("resize=640x480,blur=2", threads=2)
    expected = blur(video[:])
    loop = iter(video)
    next(loop)
    workers = [multiprocessing.get_context(sys.argv[2]).Process(target=work, args=(video, blur, expected))
               for _ in range(2)]
    for worker in workers: worker.start()
    for worker in workers: worker.join()
    print([worker.exitcode for worker in workers], len(list(loop)))
"""
    assert python(code, make_clip(frames=30), method) == "[0, 0] 29\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_data_loaders_workers_share_a_video(make_clip, method):
    torch = pytest.importorskip("torch")
    video = reelay.Video(make_clip(frames=30), "resize=32x32", dtype=torch.float16, layout="chw")
    expected = video[:]
    loader = torch.utils.data.DataLoader(video, batch_size=4, num_workers=2, multiprocessing_context=method)
    assert np.array_equal(torch.cat(list(loader)).numpy(), expected)


def test_an_error_can_leave_a_worker():
    with pytest.raises(reelay.Error) as caught:
        reelay.Filter("blurr")
    assert repr(pickle.loads(pickle.dumps(caught.value))) == repr(caught.value)


def test_threads_may_share_both(make_clip):
    video, blur = reelay.Video(make_clip(frames=30)), reelay.Filter("blur=2")
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(lambda number: blur(video[number]), range(30))), blur(video[:]))


def test_other_threads_run_while_it_waits_for_a_pipe(make_clip, tmp_path):
    """The writer is a thread of the same process, and writes far more than the pipe holds."""
    os.mkfifo(tmp_path / "pipe")
    data = make_clip("large.y4m", size="640x360", frames=20).read_bytes()

    def write():
        with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
            for start in range(0, len(data), 1 << 16):
                pipe.write(data[start:start + (1 << 16)])
    threading.Thread(target=write, daemon=True).start()
    video = reelay.Video(tmp_path / "pipe")
    first = next(iter(video))
    assert (first.shape, len(list(video)), list(video)) == ((360, 640, 3), 19, [])


@pytest.mark.parametrize("frames_sent, work", [
    (0, "reelay.Video('-')"), (0, "reelay.convert('-', 'out.mp4')"), (5, "list(reelay.Video('-'))"),
    (0, "reelay.convert('demo', 'out.mp4', duration=1e5)"), (0, f"reelay.Video('demo', 'fps=240,{SLOW_CHAIN}')[:]"),
    (0, "reelay.Filter('resize=1000x1000,blur=9,resize=8x8')(np.zeros((10**6, 2, 2, 3), 'uint8'))")])
def test_ctrl_c_ends_a_wait_or_a_long_call(python, make_clip, tmp_path, frames_sent, work):
    """The signal comes from a thread, which runs only because the GIL is free."""
    code = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    {work}
except KeyboardInterrupt:
    print("interrupted", os.listdir())
"""
    reading, writing = os.pipe()
    with open(reading, "rb") as stdin, open(writing, "wb", buffering=0) as pipe:
        pipe.write(make_clip("few.y4m", frames=frames_sent).read_bytes() if frames_sent else b"")
        assert python(code, stdin=stdin, cwd=tmp_path) == "interrupted []\n"


@pytest.fixture
def give_up_after():
    """Has a signal's handler raise a TimeoutError in so many seconds."""
    def give_up(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGUSR1, give_up)
    yield lambda seconds: threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGUSR1)).start()
    signal.signal(signal.SIGUSR1, previous)


def test_a_signal_ends_the_wait_for_a_frame_that_is_an_hour_away(make_clip, ffmpeg, tmp_path, give_up_after):
    ffmpeg("-stream_loop", "200", "-i", make_clip("grey.mp4", "-vf", "geq=128,scale=1920x1080,loop=199:1", frames=1),
           "-c", "copy", tmp_path / "long.mp4")
    video = reelay.Video(tmp_path / "long.mp4", "fps=1/3600")
    began = time.process_time()
    with pytest.raises(TimeoutError):
        give_up_after(0.3)
        [frame for frame in video]
    assert time.process_time() - began < 3  # Decoding its 40,000 frames takes many times that.


def test_a_video_can_be_used_after_a_signal_has_ended_a_call(make_clip, give_up_after):
    video = reelay.Video(make_clip(frames=200), f"fps=240,{SLOW_CHAIN}")
    expected = video[100]
    with pytest.raises(TimeoutError):
        give_up_after(0.3)
        video[:]
    assert np.array_equal(video[100], expected)


def test_the_interpreter_may_end_while_a_thread_reads(python, make_clip):
    code = """
started = threading.Event()
def read():
    while True:
        for frame in reelay.Video(sys.argv[1], "denoise", threads=2):
            started.set()
threading.Thread(target=read, daemon=True).start()
started.wait()
"""
    assert python(code, make_clip()) == ""


def test_closed_videos_leave_no_memory_files_or_threads(python, make_clip):
    code = """
import ctypes
class Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]
libc = ctypes.CDLL(None)
libc.mallinfo2.restype = Heap
def held():
    libc.malloc_trim(0)
    mapped, _, _, in_arenas = libc.mallinfo2().counts[4:8]
    with open("statm") as pages:
        return np.array([int(pages.read().split()[1]) * 4096, mapped + in_arenas,
                         *map(len, map(os.listdir, ("fd", "task")))])
os.chdir("/proc/self")
for turn in range(500):
    if turn == 100: before = held()
    with reelay.Video(sys.argv[1], "resize=32x32") as video:
        video[3], next(iter(video))
print(*(held() - before))
"""
    resident, allocated, files, threads = map(int, python(code, make_clip()).split())
    assert resident < 2 << 20 and allocated < 400 * 200
    assert files == 0 and threads <= 1  # One that has been joined may still be listed.
