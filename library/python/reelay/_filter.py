"""Filters for pictures that are already in memory."""

import os
import threading
from typing import Any

import numpy as np

from ._arrays import Place, place_of
from ._errors import Error, UsageError, WrongTypeError
from ._loading import core
from ._options import CPU, Layout, Name, Numbers, Options, Order, encoded, gpu_for, tell_notices

# A graph that has captured one goes on using its memory, and nothing tells when that graph is gone.
_captured: set[core.Filter] = set()


class Filter:
    """A chain of filters for pictures, such as `Filter("resize=224x224")`. Keep it from call to call.

    It may be shared between threads, which then take turns, and it may be pickled or inherited by a worker.

    Args:
        chain: Chain text, or a preset's name or file.
        device: Where the work runs: "cpu", "cuda", "cuda:N" or "auto". By default, where the pictures are.
        threads: The most CPU threads to use; 0 is one per core.
        dtype: Of results: "uint8", "uint16", "float16" or "float32". By default the pictures' own, or "float32"
            with `mean` or `std`. Floats run from 0 to 1 before those.
        layout: Of results: "hwc", or "chw" for channels first.
        order: Of the colours in both pictures and results: "rgb", or "bgr" as in OpenCV.
        channels: Of results: 1, 3 or 4. By default what the chain makes of the pictures.
        mean: Is taken from each value: one number, or one for each channel.
        std: Divides what is left, likewise.
    """

    def __init__(self, chain: Name = "", *, device: object = None, threads: int = 1, dtype: object = None,
                 layout: Layout = "hwc", order: Order = "rgb", channels: int | None = None,
                 mean: Numbers | None = None, std: Numbers | None = None) -> None:
        self._chain = encoded(chain, "the chain")
        self._gpu = CPU if device is None else gpu_for(device)
        self._takes_any_gpu = str(device) in ("None", "auto", "cuda")
        self._options = Options.of(threads, dtype, layout, order, channels, mean, std)
        self._start_afresh()
        self._filter_on(self._gpu)

    def __call__(self, pictures: Any, out: Any = None) -> Any:
        """Filters a picture or a batch, each picture on its own.

        On the GPU, a PyTorch tensor or a CuPy array is filtered in its library's current stream, with no copy and
        no wait. After one such call, `torch.cuda.graph` can capture another with the same shapes.

        Args:
            pictures: (H, W), (H, W, C) or (N, H, W, C) with 1, 3 or 4 channels and any strides, through DLPack.
            out: An array to write to, which lies where the pictures do.

        Returns:
            The result, where the pictures were: a NumPy array on the host, and on the GPU a tensor for a tensor,
            a CuPy array for one of those, and else a `DeviceArray`.
        """
        if not hasattr(pictures, "__dlpack_device__"):
            pictures = _as_array(pictures)
        place = place_of(pictures)
        gpu = place.gpu if place.gpu != CPU and self._takes_any_gpu else self._gpu
        if place.gpu in (CPU, gpu):
            return self._run(gpu, place, pictures, out)
        if gpu != CPU or out is not None:
            raise UsageError(f"the pictures are on cuda:{place.gpu} and the filter is not; leave its device out")
        return place.from_host(self._run(CPU, Place(), place.to_host(pictures), None))

    def _run(self, gpu: int, place: Place, pictures: Any, out: Any) -> Any:
        source = _view_of(place, pictures, False, self._options.is_bgr)
        if self._process != os.getpid():
            self._start_afresh()
        with self._lock:
            native, request = self._filter_on(gpu)
            shape, dtype = self._result_for(native, source)
            if out is None:
                out = place.empty(shape, dtype)
            else:
                _check_out(out, place, shape)
            target = _view_of(place, out, self._options.channels_first, self._options.is_bgr)
            if place.gpu == CPU:
                native.apply(source, target)
            else:
                native.enqueue(source, target, place.stream())
                place.finish()
                if native.was_captured():
                    _captured.add(native)
        tell_notices(request)
        return out

    def _result_for(self, native: core.Filter, source: core.View) -> tuple[tuple[int, ...], str]:
        if source.shape.channels > 4 and source.ndim > 2 and source.shape.height in (1, 3, 4):
            raise UsageError("the pictures' channels must come last; torch's movedim(-3, -1) does that with no copy")
        result = native.output_shape(source.shape)
        shape: tuple[int, ...] = self._options.picture_shape(result)
        if source.ndim == 2 and result.channels == 1 and not self._options.channels_first:
            shape = shape[:2]
        return (result.count, *shape) if source.ndim == 4 else shape, result.element.name

    def _start_afresh(self) -> None:
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._filters: dict[int, tuple[core.Filter, core.Request]] = {}

    def _filter_on(self, gpu: int) -> tuple[core.Filter, core.Request]:
        if gpu not in self._filters:
            request = self._options.request(gpu)
            self._filters[gpu] = core.Filter(self._chain, request), request
        return self._filters[gpu]

    def __getstate__(self) -> tuple[bytes, int, bool, Options]:
        return self._chain, self._gpu, self._takes_any_gpu, self._options

    def __setstate__(self, state: tuple[bytes, int, bool, Options]) -> None:
        self._chain, self._gpu, self._takes_any_gpu, self._options = state
        self._start_afresh()

    def __repr__(self) -> str:
        return f"Filter({os.fsdecode(self._chain)!r})"


def _as_array(pictures: Any) -> Any:
    """Of such as Pillow's pictures, or a list of arrays."""
    try:
        return np.asarray(pictures)
    except (ValueError, TypeError, RuntimeError) as error:
        raise WrongTypeError(f"the pictures do not make one array: {error}") from error


def _view_of(place: Place, array: Any, channels_first: bool, is_bgr: bool) -> core.View:
    try:
        return core.view_of(place.exported(array), channels_first, is_bgr)
    except Error:
        raise
    except (TypeError, BufferError, RuntimeError) as error:
        raise WrongTypeError("the pictures must be an array of uint8, uint16, float16 or float32") from error


def _check_out(out: Any, place: Place, shape: tuple[int, ...]) -> None:
    if not hasattr(out, "__dlpack_device__") or place_of(out).gpu != place.gpu:
        raise UsageError("out must be an array that lies where the pictures do")
    if tuple(out.shape) != shape:
        raise UsageError(f"out has the shape {tuple(out.shape)}, and the result {shape}")
    if isinstance(out, np.ndarray) and not out.flags.writeable:
        raise UsageError("out is read-only")
