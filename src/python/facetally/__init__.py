"""Names the people in live or recorded video, on an ordinary CPU.

>>> engine = facetally.Engine(gallery="people.db")
>>> engine.enroll("Ada", "ada.mp4")
>>> engine.identify("party.jpg")[0].name
'Ada'

Pictures are NumPy arrays of height x width x 3 bytes in OpenCV's order, BGR. Grey arrays, PIL
images and the bytes of a photo's file work too.
"""

import _facetally_launch

_facetally_launch.load_openvino()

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
from ._results import Enrollment, Face, Frame, Identified, Person, Removal, draw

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
    "Identified",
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
    "draw",
]
