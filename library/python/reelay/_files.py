"""Whole files: converting them, and getting the models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ._errors import DamageWarning, WrongTypeError, warn
from ._loading import core
from ._options import Name, Options, encoded, encoded_inputs, gpu_for, named_options, tell_notices


@dataclass(frozen=True)
class Conversion:
    """What `convert` has done."""

    frames: int
    damage: str
    """What was wrong with an input that could be read only in part; else empty."""


def convert(source: Name | Sequence[Name], output: Name, chain: Name = "", *, device: object = "auto",
            threads: int = 0, progress: Callable[[int, float | None], object] | None = None,
            **options: object) -> Conversion:
    """Does what `reelay convert` does, sound and subtitles included.

    A failure or Ctrl-C leaves no output behind, but for what has been recorded of a live input.

    Args:
        source: The input, or a list of inputs for a chain with `grid`.
        output: A file, whose extension picks the format, or a URL.
        chain: Chain text such as "tonemap", or a preset's name or file.
        device: Where the filters run: "cpu", "cuda", "cuda:N" or "auto".
        threads: The most CPU threads to use; 0 is one per core.
        progress: Gets the frames written and the share done, which is None without a known length, about ten times
            a second. What it raises cancels the conversion.
        options: The command's own, such as `crf=20`, `overwrite=True`, `audio_codec="none"` or `start="1:30"`.
    """
    if progress is not None and not callable(progress):
        raise WrongTypeError(f"progress must be a function, not {progress!r}")
    inputs = encoded_inputs(source)
    request = Options.of(threads).request(gpu_for(device))
    frames, damage = core.convert(inputs, encoded(output, "the output"), encoded(chain, "the chain"), request,
                                  named_options(options), progress)
    tell_notices(request)
    if damage:
        warn(f"{', '.join(map(core.label_of, inputs))} is damaged: {damage}", DamageWarning)
    return Conversion(frames, damage)


def get_models() -> Path:
    """Downloads the two small networks that `faces`, `follow` and `background` need, unless they are there.

    Returns:
        Their folder, which the `reelay` program shares. The variable REELAY_MODELS names another.
    """
    return Path(core.get_models())
