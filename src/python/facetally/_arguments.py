"""Checks what callers pass, and turns it into what the native module takes."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray


class PilImage(Protocol):
    """Stands for PIL.Image.Image, which need not be installed."""

    def getbands(self) -> tuple[str, ...]: ...


Pixels = NDArray[np.uint8]
Picture = NDArray[Any] | PilImage  # OpenCV's own hints do not promise bytes.
Contents = bytes | bytearray | memoryview
Path = str | os.PathLike[str]
Source = Path | int
Input = Source | Picture | Contents
Rotation = Literal[0, 90, 180, 270]


def _from_pil(image: Any) -> Pixels:
    """As its file would be read: upright, in 8 bits, and on white."""
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        return (np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8)
    if image.mode != "RGB":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image, np.uint8)[:, :, 2::-1]


def as_pixels(image: object) -> Pixels:
    if (pil := sys.modules.get("PIL.Image")) and isinstance(image, pil.Image):
        image = _from_pil(image)
    if not isinstance(image, np.ndarray):
        hint = "; cv2.imread gives None for a file that it cannot read" if image is None else ""
        kind = type(image).__name__
        raise TypeError(f"a picture must be a NumPy array or a PIL image, not {kind}{hint}")
    if image.dtype != np.uint8:
        raise TypeError(f"a picture's dtype must be uint8, from 0 to 255, not {image.dtype}")
    if image.ndim not in (2, 3) or image.shape[2:] not in ((), (1,), (3,)) or image.size == 0:
        raise ValueError(
            "a picture's shape must be (height, width, 3), in BGR order, or (height, width), "
            f"not {image.shape}; cv2.cvtColor converts BGRA"
        )
    if image.shape[2:] != (3,):
        return np.dstack([image] * 3).copy(order="C")
    return np.ascontiguousarray(image)


def as_gallery(gallery: Path | None) -> bytes:
    """A path object is always a file, even one that is called :memory:."""
    encoded = as_path(gallery)
    return b"./" + encoded if encoded == b":memory:" and gallery != ":memory:" else encoded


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
    """A source's name, the pixels of a picture, or a photo's contents as one row of bytes."""
    if isinstance(value, bytes | bytearray | memoryview):
        return np.frombuffer(bytes(value), np.uint8)
    if isinstance(value, list | tuple):
        raise TypeError("give one picture or file, not a list; identify_many takes those")
    return as_source(value) if isinstance(value, str | int | os.PathLike) else as_pixels(value)


def flattened(values: Iterable[object]) -> Iterator[object]:
    """A list, a generator or the like among them stands for its items."""

    def items(value: object) -> Iterable[object]:
        single = isinstance(value, str | bytes | bytearray | memoryview | np.ndarray)
        return value if isinstance(value, Iterable) and not single else [value]

    return (item for value in values for item in items(value))


def as_inputs(values: Iterable[object]) -> list[bytes | Pixels]:
    return [as_input(item) for item in flattened(values)]
