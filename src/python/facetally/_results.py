"""What the engine returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import datetime, timezone
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Contents, Path, Picture, Pixels, as_input
from ._calls import translated
from ._errors import Error

_STATES = ("pending", "known", "unknown")
_LIVENESS = ("unchecked", "live", "picture")


@dataclass(frozen=True)
class Person:
    """Somebody in the gallery."""

    id: int
    name: str
    samples: int


@dataclass(frozen=True)
class Enrollment(Person):
    """A person after an enrollment, which gave them `added` new samples."""

    added: int


@dataclass(frozen=True)
class Removal:
    """How much a removal took."""

    samples: int
    sightings: int
    """At cameras."""
    tracks: int
    """In indexed files."""
    rejections: int
    """Faces that were rejected as them, or theirs as somebody else."""
    scenes: int
    """Of other visits, in which they were covered."""
    unnamed: int
    """Sightings and tracks that stay, but have lost the name."""


@dataclass(frozen=True)
class Face:
    """A face in a photo or a frame, or a whole track of a clip.

    The fields are those of the JSON output, and `landmarks`, `embedding`, `score`, `quality` and
    `crop`.
    """

    name: str | None
    """None unless the state is "known"."""
    state: Literal["pending", "known", "unknown"]
    box: tuple[int, int, int, int]
    """x, y, width and height, in pixels of the upright picture."""
    nearest: str | None
    """The best match, however poor. It is not an identification."""
    distance: float | None
    """To that match: one minus a cosine."""
    threshold: float
    """The most distance that earns a name."""
    votes: int
    """For the leading choice, which may be "unknown"."""
    samples: int
    """The faces that voted."""
    flaw: str | None
    """Why this look at the face is poor, such as "too small"."""
    track: int | None
    """From 1; None in a photo."""
    time: float | None
    """When `box` was seen. This and the next three are set only for a track of a clip."""
    start: float | None
    end: float | None
    frames: int | None
    landmarks: NDArray[np.float32] | None = field(repr=False, compare=False)
    """Five rows of x and y: the eyes, the nose's tip and the mouth's corners."""
    embedding: NDArray[np.float32] | None = field(repr=False, compare=False)
    """Of unit length: a photo's embedding, or the mean of a track's so far."""
    liveness: Literal["unchecked", "live", "picture"] = "unchecked"
    """A print or a screen that is held up to a camera is a "picture", and gets no name."""
    shows: str | None = None
    """Whom a picture shows, if they are known."""
    score: float = 0
    """How sure the detector is that it is a face, from 0 to 1."""
    quality: float = 0
    """Of the faces that made the embedding, from 0 to 1."""
    crop: Pixels | None = field(default=None, repr=False, compare=False)
    """The pixels of the box in BGR, scaled down to 160 at most."""

    def to_dict(self) -> dict[str, Any]:
        """Every field but the crop, as values that `json.dumps` takes."""
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "crop"}
        lists = (key for key in ("box", "landmarks", "embedding") if values[key] is not None)
        return values | {key: np.asarray(values[key]).tolist() for key in lists}


@dataclass(frozen=True)
class Identified:
    """What one of many photos, clips or pictures gave."""

    file: str | None
    """None for a picture in memory, and for a folder that could not be used."""
    faces: list[Face]
    error: Error | None
    """Why it could not be read. It then has no faces."""


def as_faces(found: list[dict[str, Any]]) -> list[Face]:
    for face in found:
        face["state"] = _STATES[face["state"]]
        face["liveness"] = _LIVENESS[face["liveness"]]
        face["crop"] = None if face["crop"] is None else np.asarray(face["crop"])
        for key in ("landmarks", "embedding"):
            face[key] = np.array(face[key], np.float32) if face[key] else None
    return [Face(**face) for face in found]


def draw(image: Path | Picture | Contents, faces: Iterable[Face]) -> Pixels:
    """A copy of the picture or photo in BGR, with the boxes and names that `facetally run` draws."""
    marks = [
        (face.box, _STATES.index(face.state), face.name, _LIVENESS.index(face.liveness), face.shows)
        for face in faces
    ]
    with translated():
        return np.asarray(_native.draw(as_input(image), marks))


class Frame:
    """One frame of a source."""

    def __init__(self, native: _native.Frame) -> None:
        self._native = native
        at = native.at()
        self.frame: int = native.index
        """From 0. A live source's dropped frames leave gaps."""
        self.time: float = native.time
        """In seconds of the source."""
        self.at: datetime | None = None if at is None else datetime.fromtimestamp(at, timezone.utc)
        """When a live source delivered it."""
        self.faces: list[Face] = as_faces(native.faces())

    @cached_property
    def image(self) -> Pixels:
        """The picture in BGR, yours to keep or draw on. It is converted only if you ask."""
        return np.asarray(self._native.image())

    def __repr__(self) -> str:
        return f"Frame(frame={self.frame}, time={self.time:.3f}, faces={self.faces})"
