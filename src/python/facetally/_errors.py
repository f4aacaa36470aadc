"""The engine's errors and warnings as Python's own, with advice in terms of this package."""

from . import _native


class Error(Exception):
    """Any failure of facetally's. Each subclass is also the built-in exception that fits."""


class InputError(Error, ValueError):
    """An argument, a file's content or a name cannot be used."""


class NoFaceError(InputError):
    """The input has no usable face."""


class SeveralFacesError(InputError):
    """The input shows several people, and none of them dominates."""


class MissingFileError(Error, FileNotFoundError):
    """A file is not there."""


class NoSuchPersonError(Error, LookupError):
    """The gallery has nobody of that name, or nothing of theirs from that source."""


class StorageError(Error, OSError):
    """The gallery or an export cannot be read or written."""


class UnavailableError(Error, OSError):
    """A camera, a stream, a cluster or the model hub cannot be reached."""


class ClosedError(Error, ValueError):
    """The engine is closed."""


class FacetallyWarning(UserWarning):
    """Something that did not stop the work, but that you should hear of."""


# In the advice, {0} and {1} are the subjects that the engine gives with that kind.
_ERRORS: dict[str, tuple[type[Error], str]] = {
    "invalid_argument": (InputError, ""),
    "bad_name": (InputError, ""),
    "bad_input": (InputError, ""),
    "missing_file": (MissingFileError, ""),
    "cannot_write": (StorageError, ""),
    "no_camera": (
        UnavailableError,
        "the command `facetally cameras` lists those that are connected",
    ),
    "outage": (UnavailableError, ""),
    "live_source": (InputError, "use Engine.run"),
    "photo_source": (InputError, "use Engine.identify"),
    "folder_source": (InputError, ""),
    "no_face": (NoFaceError, ""),
    "several_faces": (SeveralFacesError, "choose with face=N, or give a picture of one person"),
    "no_such_person": (NoSuchPersonError, "Engine.people shows who is"),
    "not_enrolled_from": (NoSuchPersonError, ""),
    "name_taken": (InputError, "if they are one person, use Engine.merge"),
    "empty_gallery": (InputError, "use Engine.enroll first"),
    "not_a_gallery": (StorageError, "give gallery= another file"),
    "damaged_gallery": (StorageError, "move it away, and use Engine.import_gallery on a backup"),
    "storage": (StorageError, ""),
    "busy": (StorageError, ""),
    "database_away": (StorageError, ""),
    "unknown_pack": (InputError, "give models= one of those"),
    "other_pack": (InputError, "leave out models=, or convert the gallery with Engine.train"),
    "import_of_other_pack": (InputError, "convert it first: Engine('{0}', models='{1}').train()"),
    "hub_unreachable": (UnavailableError, "try again later, or give models= a folder of the files"),
    "needs_training": (StorageError, "use Engine.train"),
    "too_many_people": (InputError, "change with Engine.train(method='delm')"),
    # Ctrl-C raises KeyboardInterrupt, so only closing the engine can have interrupted it.
    "interrupted": (ClosedError, "the engine was closed meanwhile"),
    "not_found": (InputError, ""),
    "empty_index": (InputError, "use Engine.index first"),
    "several_files": (InputError, "choose one with within=, or give output= a folder"),
    "closed": (ClosedError, "make a new Engine"),
}

_WARNINGS = {
    "needs_rotation": "give rotate={0}",
    "classic_pack": "move up with Engine(models='yunet-sface').train()",
    "unlike_earlier": "if they are someone else, use Engine.remove with source=",
    "known_face": "if they are one person, use Engine.merge",
    "rejections_left_out": "give rejections=True to keep them",
    "calibration_lost": "train with strangers= again",
}


def _with_advice(cause: str, advice: str, *subjects: str) -> str:
    return f"{cause}; {advice.format(*subjects)}" if advice else cause


def as_error(kind: _native.ErrorKind, cause: str, *subjects: str) -> Error:
    error_type, advice = _ERRORS.get(kind.name, (Error, ""))
    return error_type(_with_advice(cause, advice, *subjects))


def as_warning(kind: _native.WarningKind, cause: str, *subjects: str) -> FacetallyWarning:
    return FacetallyWarning(_with_advice(cause, _WARNINGS.get(kind.name, ""), *subjects))
