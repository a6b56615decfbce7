"""Frames from any video, and filters for pictures, on the CPU or on an NVIDIA GPU.

    video = reelay.Video("clip.mp4", "resize=224x224")
    frames = video[10:50:4]

    prepare = reelay.Filter("resize=224x224", dtype="float32", layout="chw")
    batch = prepare(pictures)

    reelay.convert("in.mov", "out.mp4", "tonemap", crf=20)
"""

from ._arrays import DeviceArray
from ._errors import DamageWarning, Error, InputError, Notice, UsageError
from ._files import Conversion, convert, get_models
from ._filter import Filter
from ._loading import core
from ._video import Video

__all__ = ["Conversion", "DamageWarning", "DeviceArray", "Error", "Filter", "InputError", "Notice", "UsageError",
           "Video", "convert", "cuda_version", "get_models"]
__version__: str = core.version

cuda_version: str | None = core.cuda_version()
"""The CUDA runtime that is built in, such as "13.0". None in a build for the CPU alone."""
