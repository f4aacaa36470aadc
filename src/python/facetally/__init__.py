"""Names the people in live or recorded video, on an ordinary CPU.

>>> engine = facetally.Engine(gallery="people.db")
>>> engine.enroll("Ada", "ada.mp4")
>>> engine.identify("party.jpg")[0].name
'Ada'

Pictures are NumPy arrays of height x width x 3 bytes in OpenCV's order, BGR.
"""

from . import _native
from ._archive import Group, IndexedFile, IndexReport, Period, Presence, Stretch
from ._engine import Engine, Tracker
from ._errors import (
    ClosedError,
    Error,
    FacetallyWarning,
    InputError,
    MissingFileError,
    NoFaceError,
    NoSuchPersonError,
    SeveralFacesError,
    StorageError,
    UnavailableError,
)
from ._log import capture_ffmpeg_log
from ._redaction import RedactReport, ReviewMoment
from ._results import Enrollment, Face, Frame, Person, Removal

__version__ = _native.version

__all__ = [
    "ClosedError",
    "Engine",
    "Enrollment",
    "Error",
    "Face",
    "FacetallyWarning",
    "Frame",
    "Group",
    "IndexReport",
    "IndexedFile",
    "InputError",
    "MissingFileError",
    "NoFaceError",
    "NoSuchPersonError",
    "Period",
    "Person",
    "Presence",
    "RedactReport",
    "Removal",
    "ReviewMoment",
    "SeveralFacesError",
    "StorageError",
    "Stretch",
    "Tracker",
    "UnavailableError",
    "capture_ffmpeg_log",
]
