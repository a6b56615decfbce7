"""Frames from files, cameras and streams."""

import operator
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeVar

import numpy as np
import numpy.typing as npt

from ._arrays import AnyGpu, Place
from ._errors import DamageWarning, NoSuchFrameError, UsageError, WrongTypeError, warn
from ._loading import core
from ._options import (CPU, Layout, Name, Numbers, Options, Order, encoded, encoded_inputs, gpu_for, named_options,
                       tell_notices)

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class _Recipe:
    """All that it takes to open a video again, as another process must."""

    inputs: list[bytes]
    chain: bytes
    gpu: int
    options: Options
    reading: list[tuple[bytes, bytes]]
    verify: bool


class _Reader:
    """An open video, for one process."""

    def __init__(self, recipe: _Recipe) -> None:
        self.request = recipe.options.request(recipe.gpu)
        self.native = core.Video(recipe.inputs, recipe.chain, self.request, recipe.reading, recipe.verify)
        self.process = os.getpid()
        self.lock = threading.Lock()
        self.in_a_loop = threading.Lock()


class Video:
    """The frames of a file, an image sequence, a URL or a camera, upright and through a chain of filters.

    Iterating gives each frame in turn. Of a file, `len(video)` counts them, and `video[n]` is exactly the nth;
    a slice or a list of numbers gives a batch. Frames are NumPy arrays, or on a GPU `DeviceArray`s.

    It may be shared between threads, which then take turns, and it may be pickled or inherited by a worker.
    Damage is told with a `DamageWarning`.

    Args:
        source: What `reelay convert` takes as its input, or a list of those for a chain with `grid`.
        chain: Chain text such as "resize=224x224", or a preset's name or file.
        device: Where the work runs and the frames stay: "cpu", "cuda", "cuda:N" or "auto".
        threads: The most CPU threads to use; 0 is one per core.
        dtype: "uint8", "uint16", "float16" or "float32". By default "uint8", or "float32" with `mean` or `std`.
            Floats run from 0 to 1 before those.
        layout: "hwc", or "chw" for channels first.
        order: "rgb", or "bgr" as in OpenCV.
        channels: 1, 3 or 4. By default 3, unless the chain itself makes grey or alpha.
        mean: Is taken from each value: one number, or one for each channel.
        std: Divides what is left, likewise.
        verify: Counts the frames by decoding them all, for files that may have hidden damage.
        reading: Options of `reelay convert` for reading, such as `video_track=1` or `decoder="software"`.
    """

    _reader: _Reader | None  # None until a process needs it, and once it is closed.

    def __init__(self, source: Name | Sequence[Name], chain: Name = "", *, device: object = "cpu", threads: int = 1,
                 dtype: object = None, layout: Layout = "hwc", order: Order = "rgb", channels: int | None = None,
                 mean: Numbers | None = None, std: Numbers | None = None, verify: bool = False,
                 **reading: object) -> None:
        inputs = [core.anchored(name) for name in encoded_inputs(source)]
        self._begin(_Recipe(inputs, encoded(chain, "the chain"), gpu_for(device),
                            Options.of(threads, dtype, layout, order, channels, mean, std),
                            named_options(reading), bool(verify)))
        self._ask(core.Video.shape)

    @property
    def shape(self) -> tuple[int, int, int]:
        """Of one frame."""
        return self._recipe.options.picture_shape(self._ask(core.Video.shape))

    @property
    def dtype(self) -> np.dtype[Any]:
        """Of the frames."""
        return np.dtype(self._ask(core.Video.shape).element.name)

    @property
    def device(self) -> str:
        """Where the frames are: "cpu" or "cuda:N"."""
        return "cpu" if self._recipe.gpu == CPU else f"cuda:{self._recipe.gpu}"

    @property
    def fps(self) -> float:
        """Frames a second after the chain, nominally: each frame has its own time."""
        return self._ask(core.Video.rate)

    @property
    def damage(self) -> str:
        """What has been found wrong with the input so far, such as "it ends early; 2 bad packets"; else empty."""
        return self._damage

    @property
    def times(self) -> npt.NDArray[np.float64]:
        """When each frame begins, in seconds."""
        return np.array(self._ask_by_number(core.Video.times))

    @property
    def duration(self) -> float:
        """When the last frame ends, in seconds."""
        return self._ask_by_number(core.Video.end_time)

    def __len__(self) -> int:
        return self._ask_by_number(core.Video.size)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, key: SupportsIndex | slice | Sequence[int] | npt.NDArray[np.integer[Any]]) -> Any:
        """One frame for a number, or a batch for a slice or for numbers in any order."""
        return self._read(lambda count: _numbers_for(key, count))

    def at(self, seconds: float) -> Any:
        """The frame that is on screen at that time."""
        if not hasattr(seconds, "__float__") or getattr(seconds, "ndim", 0) != 0:
            raise WrongTypeError(f"the time must be a number of seconds, not {seconds!r}")

        def number(_count: int) -> int:
            if not 0 <= seconds <= self.duration + 0.0005:
                raise NoSuchFrameError(f"there is no frame at {seconds} s: the video lasts {self.duration:g} s")
            return self._ask(lambda native: native.number_at(float(seconds)))
        return self._read(number)

    def __iter__(self) -> Iterator[Any]:
        """From the first frame on. A camera, a stream or a pipe goes on from where it is."""
        return (frame for _, frame in self.with_times())

    def with_times(self) -> Iterator[tuple[float, Any]]:
        """Iterates, and gives each frame's time in seconds with it."""
        reader = self._open_reader()
        while not reader.in_a_loop.acquire(blocking=False):
            if not self._ask(core.Video.is_numbered):
                raise UsageError("this input can be read by only one loop at a time")
            reader = _Reader(self._recipe)
        try:
            self._ask(core.Video.rewind, reader)
            shape, dtype = self.shape, self.dtype.name
            while True:
                frame, view = self._allocate(shape, dtype)
                seconds = self._ask(lambda native: native.next(view), reader)
                if seconds is None:
                    return
                yield seconds, frame
        finally:
            reader.in_a_loop.release()

    def close(self) -> None:
        """Lets go of the input at once. Frames that have been read stay valid."""
        self._is_closed = True
        self._reader = None

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> _Recipe:
        return self._recipe

    def __setstate__(self, recipe: _Recipe) -> None:
        self._begin(recipe)

    def __repr__(self) -> str:
        return f"<reelay.Video {self._label()} on {self.device}>"

    def _begin(self, recipe: _Recipe) -> None:
        self._recipe = recipe
        self._place = Place() if recipe.gpu == CPU else AnyGpu(recipe.gpu)
        self._reader = None
        self._is_closed = False
        self._damage = ""

    def _label(self) -> str:
        return ", ".join(map(core.label_of, self._recipe.inputs))

    def _open_reader(self) -> _Reader:
        if self._is_closed:
            raise UsageError("the video is closed")
        reader = self._reader
        if reader is None or reader.process != os.getpid():
            reader = self._reader = _Reader(self._recipe)
        return reader

    def _ask(self, question: Callable[[core.Video], _Result], reader: _Reader | None = None) -> _Result:
        own = self._open_reader()
        reader = reader or own
        if reader.process != own.process:
            raise UsageError("a loop over a video cannot go on in another process")
        with reader.lock:
            answer = question(reader.native)
            damage = reader.native.damage()
        tell_notices(reader.request)
        was_damaged, self._damage = self._damage, damage or self._damage
        if damage and not was_damaged:
            warn(f"{self._label()} is damaged: {damage}", DamageWarning)
        return answer

    def _ask_by_number(self, question: Callable[[core.Video], _Result]) -> _Result:
        if not self._ask(core.Video.is_numbered):
            raise WrongTypeError(f"{self._label()} can only be read in order, so it has no length and no numbers")
        return self._ask(question)

    def _allocate(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, core.View]:
        frames = self._place.empty(shape, dtype)
        return frames, self._recipe.options.view_of_result(frames)

    def _read(self, choose: Callable[[int], int | list[int]]) -> Any:
        """Chooses again if decoding shows that the frames were miscounted."""
        while True:
            count = len(self)
            chosen = choose(count)
            numbers = [chosen] if isinstance(chosen, int) else chosen
            batch = () if isinstance(chosen, int) else (len(chosen),)
            frames, view = self._allocate((*batch, *self.shape), self.dtype.name)
            try:
                self._ask(lambda native: native.read(numbers, view))
            except UsageError:
                if len(self) == count:
                    raise
            if len(self) == count:
                return frames


def _numbers_for(key: Any, count: int) -> int | list[int]:
    def number(index: Any) -> int:
        if isinstance(index, (bool, np.bool_)) or str(getattr(index, "dtype", "")) == "torch.bool":
            raise TypeError
        if not -count <= operator.index(index) < count:
            raise NoSuchFrameError(f"there is no frame {index}: the video has {count}")
        return operator.index(index) % count

    try:
        if isinstance(key, slice):
            return list(range(count)[key])
        if isinstance(key, (list, range)) or getattr(key, "ndim", 0) == 1:
            return [number(index) for index in key]
        return number(key)
    except UsageError:
        raise
    except (TypeError, ValueError):
        raise WrongTypeError(f"frames are chosen by a whole number, a slice or a list, not by {key!r}") from None
