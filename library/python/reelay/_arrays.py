"""Arrays of other libraries, and Reelay's own on the GPU. No library but NumPy is imported here."""

import math
import sys
from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import UsageError, WrongTypeError
from ._loading import core
from ._options import CPU

# DLPack's numbers.
_CUDA, _CUDA_MANAGED = 2, 13
_HOST_KINDS = (1, 3)
_NO_WAIT, _LEGACY_STREAM = -1, 1


class DeviceArray:
    """A finished result in a GPU's memory, without gaps.

    `torch.from_dlpack`, `cupy.from_dlpack` and their kin take it with no copy, on any stream.
    """

    def __init__(self, shape: tuple[int, ...], dtype: str, gpu: int) -> None:
        self.shape = shape
        self.dtype = np.dtype(dtype)
        self.device = f"cuda:{gpu}"
        self._gpu = gpu
        self._memory = core.DeviceMemory(gpu, math.prod(shape) * self.dtype.itemsize)
        self._array = self._memory.as_array(shape, core.Element[dtype])

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> object:
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, self._gpu

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        return {"shape": self.shape, "typestr": self.dtype.str, "data": (self._memory.address, False), "version": 3}

    def numpy(self) -> npt.NDArray[Any]:
        """A copy on the host."""
        copy = np.empty(self.shape, self.dtype)
        core.copy_view(core.view_of(self._array, False, False), core.view_of(copy, False, False), self._gpu)
        return copy

    def __array__(self, *arguments: object, **options: object) -> npt.NDArray[Any]:
        raise WrongTypeError("the array is on the GPU; its numpy() makes a copy on the host")

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype.name}, device='{self.device}')"


class Place:
    """Where an array lives, and how its library makes more there. This one is the host."""

    gpu = CPU

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def exported(self, array: Any) -> object:
        """What the compiled module takes, for work in `stream`."""
        return array.detach() if _is_of("torch", "Tensor", array) else array

    def stream(self) -> int:
        return _LEGACY_STREAM

    def finish(self) -> None:
        """Follows work in `stream`."""

    def to_host(self, array: Any) -> Any:
        return array

    def from_host(self, array: npt.NDArray[Any]) -> Any:
        return array


class AnyGpu(Place):
    """For a library whose streams are not known: the call waits for its result."""

    def __init__(self, gpu: int) -> None:
        self.gpu = gpu

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return DeviceArray(shape, dtype, self.gpu)

    def exported(self, array: Any) -> object:
        return array.__dlpack__(stream=_LEGACY_STREAM)

    def finish(self) -> None:
        core.wait_until_idle(self.gpu)

    def to_host(self, array: Any) -> Any:
        return array.numpy() if isinstance(array, DeviceArray) else np.asarray(array)

    def from_host(self, array: npt.NDArray[Any]) -> Any:
        copy = DeviceArray(array.shape, array.dtype.name, self.gpu)
        core.copy_view(core.view_of(array, False, False), core.view_of(copy, False, False), self.gpu)
        return copy


class Torch(Place):
    """Work goes into the current stream, and memory comes from PyTorch, just as for its own operators."""

    def __init__(self, gpu: int) -> None:
        self.gpu = gpu
        self.torch = sys.modules["torch"]

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=f"cuda:{self.gpu}")

    def exported(self, array: Any) -> object:
        return self.torch.utils.dlpack.to_dlpack(array.detach())

    def stream(self) -> int:
        return int(self.torch.cuda.current_stream(self.gpu).cuda_stream)

    def to_host(self, array: Any) -> Any:
        return array.detach().cpu()

    def from_host(self, array: npt.NDArray[Any]) -> Any:
        return self.torch.from_numpy(array).to(f"cuda:{self.gpu}")


class CuPy(Place):
    """Likewise."""

    def __init__(self, gpu: int) -> None:
        self.gpu = gpu
        self.cupy = sys.modules["cupy"]

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self.cupy.cuda.Device(self.gpu):
            return self.cupy.empty(shape, dtype)

    def exported(self, array: Any) -> object:
        return array.__dlpack__(stream=_NO_WAIT)

    def stream(self) -> int:
        return int(self.cupy.cuda.get_current_stream(self.gpu).ptr)

    def to_host(self, array: Any) -> Any:
        return array.get()

    def from_host(self, array: npt.NDArray[Any]) -> Any:
        with self.cupy.cuda.Device(self.gpu):
            return self.cupy.asarray(array)


def _is_of(module: str, kind: str, array: object) -> bool:
    return isinstance(array, getattr(sys.modules.get(module), kind, ()))


def place_of(array: Any) -> Place:
    kind, gpu = array.__dlpack_device__()
    if kind in _HOST_KINDS:
        return Place()
    if kind not in (_CUDA, _CUDA_MANAGED):
        raise UsageError("the pictures are neither on the host nor on an NVIDIA GPU")
    if _is_of("torch", "Tensor", array):
        return Torch(gpu)
    return CuPy(gpu) if _is_of("cupy", "ndarray", array) else AnyGpu(gpu)
