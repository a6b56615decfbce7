"""Checks what callers pass, and puts it as the compiled module takes it."""

import operator
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import numpy.typing as npt

from ._errors import Notice, UsageError, WrongTypeError, warn
from ._loading import core

Name: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Numbers: TypeAlias = float | Sequence[float] | npt.NDArray[Any]
Layout: TypeAlias = Literal["hwc", "chw"]
Order: TypeAlias = Literal["rgb", "bgr"]

CPU = -1  # In place of a GPU's number.


def encoded(name: Name, what: str) -> bytes:
    try:
        return os.fsencode(name)
    except TypeError:
        raise WrongTypeError(f"{what} must be text or a path, not {type(name).__name__}") from None
    except UnicodeError as error:
        raise UsageError(f"{what} cannot be encoded: {error}") from None


def encoded_inputs(source: Name | Sequence[Name]) -> list[bytes]:
    names = source if isinstance(source, Sequence) and not isinstance(source, (str, bytes)) else [source]
    return [encoded(name, "an input") for name in names]


def named_options(options: Mapping[str, object]) -> list[tuple[bytes, bytes]]:
    """As the command line spells them. A mapping gives an option once for each of its items."""
    def texts(value: object) -> list[str]:
        if isinstance(value, Mapping):
            return [f"{key}={item}" for key, item in value.items()]
        return [",".join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)]

    return [(encoded(name.replace("_", "-"), "an option"), encoded(text, name))
            for name, value in options.items() if value is not None for text in texts(value)]


def gpu_for(device: object) -> int:
    """Takes a `torch.device` too."""
    match = re.fullmatch(r"cpu|auto|cuda(?::(\d{1,3}))?", str(device))
    if not match:
        raise UsageError(f"the device is {device!r}; use 'cpu', 'cuda', 'cuda:N' or 'auto'")
    return CPU if match[0] == "cpu" or (match[0] == "auto" and core.count_gpus() == 0) else int(match[1] or 0)


def _whole_number(value: Any, name: str, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongTypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= number <= most:
        raise UsageError(f"{name} is {number}, and must be 0 to {most}")
    return number


def _numbers(value: Numbers | None, name: str) -> list[float]:
    try:
        return [] if value is None else [float(number) for number in np.ravel(np.asarray(value, float))]
    except (TypeError, ValueError):
        raise WrongTypeError(f"{name} must be a number, or one for each channel, not {value!r}") from None


def _element_name(dtype: Any) -> str:
    try:
        name = np.dtype(str(dtype).removeprefix("torch.") if str(dtype).startswith("torch.") else dtype).name
    except (TypeError, ValueError):
        name = ""
    if name not in core.Element.__members__:
        raise UsageError(f"the dtype is {dtype!r}; use 'uint8', 'uint16', 'float16' or 'float32'")
    return name


def _is_second(value: object, name: str, first: str, second: str) -> bool:
    if str(value).lower() not in (first, second):
        raise UsageError(f"the {name} is {value!r}; use '{first}' or '{second}'")
    return str(value).lower() == second


@dataclass(frozen=True)
class Options:
    """What `Video` and `Filter` share. Plain values, so that they can be pickled."""

    threads: int
    element: str | None
    channels: int
    mean: list[float]
    std: list[float]
    channels_first: bool
    is_bgr: bool

    @staticmethod
    def of(threads: int, dtype: object = None, layout: Layout = "hwc", order: Order = "rgb",
           channels: int | None = None, mean: Numbers | None = None, std: Numbers | None = None) -> "Options":
        return Options(_whole_number(threads, "threads", 1024), None if dtype is None else _element_name(dtype),
                       0 if channels is None else _whole_number(channels, "channels", 4),
                       _numbers(mean, "mean"), _numbers(std, "std"),
                       _is_second(layout, "layout", "hwc", "chw"), _is_second(order, "order", "rgb", "bgr"))

    def request(self, gpu: int) -> core.Request:
        element = core.Element[self.element] if self.element else None
        return core.request_for(gpu, self.threads, element, self.channels, self.mean, self.std)

    def picture_shape(self, shape: core.Shape) -> tuple[int, int, int]:
        if self.channels_first:
            return shape.channels, shape.height, shape.width
        return shape.height, shape.width, shape.channels

    def view_of_result(self, exported: object) -> core.View:
        return core.view_of(exported, self.channels_first, self.is_bgr)


def tell_notices(request: core.Request) -> None:
    for line in request.take_notices():
        warn(line, Notice)
