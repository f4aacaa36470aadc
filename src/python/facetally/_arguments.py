"""Checks what callers pass, and turns it into what the native module takes."""

import os
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Path = str | os.PathLike[str]
Source = Path | int
Input = Source | Pixels


def as_pixels(image: object) -> Pixels:
    if not isinstance(image, np.ndarray):
        hint = "; cv2.imread gives None for a file that it cannot read" if image is None else ""
        raise TypeError(f"a picture must be a NumPy array, not {type(image).__name__}{hint}")
    if image.dtype != np.uint8:
        raise TypeError(f"a picture's dtype must be uint8, from 0 to 255, not {image.dtype}")
    if image.ndim != 3 or image.shape[2] != 3 or image.size == 0:
        raise ValueError(
            f"a picture's shape must be (height, width, 3), in BGR order, not {image.shape}; "
            "cv2.cvtColor converts grey and BGRA"
        )
    return np.ascontiguousarray(image)


def as_path(path: Path | None) -> bytes:
    encoded = b"" if path is None else os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a path cannot hold a null byte")
    return encoded


def as_source(source: Source) -> bytes:
    """A number is a camera. A path object is always a file, even one that is called 0."""
    if isinstance(source, int) and not isinstance(source, bool):
        return b"%d" % source
    if not isinstance(source, str | os.PathLike):
        kind = type(source).__name__
        raise TypeError(f"a source must be a path, a URL or a camera's number, not {kind}")
    encoded = as_path(source)
    ambiguous = not isinstance(source, str) and (encoded.isdigit() or encoded == b"-")
    return b"./" + encoded if ambiguous else encoded


def as_input(value: object) -> bytes | Pixels:
    return as_source(value) if isinstance(value, str | int | os.PathLike) else as_pixels(value)


def as_inputs(values: Iterable[object]) -> list[bytes | Pixels]:
    """A list or a tuple among them stands for its items."""
    groups = (value if isinstance(value, list | tuple) else [value] for value in values)
    return [as_input(value) for group in groups for value in group]
