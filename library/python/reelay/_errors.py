"""What Reelay raises and warns of."""

import os
import sys
import warnings


class Error(Exception):
    """Every failure. One of this very class lies with the disk, the GPU or the network, so a retry may help."""


class UsageError(Error, ValueError):
    """A wrong chain, option or array."""


class InputError(Error):
    """An input, a picture or a model that is missing or cannot be read."""


class WrongTypeError(UsageError, TypeError):
    """Also what `len` raises for a camera, which `list` expects to be a TypeError."""


class NoSuchFrameError(UsageError, IndexError):
    """A number or a time outside the video."""


class Notice(UserWarning):
    """Something that was dropped or may look wrong, such as HDR without `tonemap`."""


class DamageWarning(UserWarning):
    """An input that could be read only in part."""


def error_for(fault: int, message: bytes) -> Error:
    """Of a C++ `reelay::Error`."""
    text = message.decode(errors="backslashreplace").replace("`reelay models get`", "`python -m reelay models get`")
    if "cudaErrorInitializationError" in text:
        text += "; a process that was forked after CUDA had started cannot use it, so start workers with 'spawn'"
    return {2: UsageError, 3: InputError}.get(fault, Error)(text)


def warn(message: str, category: type[Warning]) -> None:
    """In the name of the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, level)
