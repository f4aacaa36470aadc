"""The engine and its tracker."""

import atexit
import contextlib
import math
import os
import warnings
import weakref
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import Literal, NoReturn, TypeVar

import numpy as np

from . import _archive, _cluster, _native
from ._archive import Group, IndexedFile, IndexReport, Period, Stretch
from ._arguments import (
    Input,
    Path,
    Picture,
    Pixels,
    Rotation,
    Source,
    as_gallery,
    as_input,
    as_inputs,
    as_path,
    as_pixels,
    as_source,
    flattened,
)
from ._calls import translated
from ._errors import FacetallyWarning, InputError, as_error, as_warning
from ._redaction import RedactReport, ReviewMoment, Style, style_number
from ._results import Enrollment, Face, Frame, Identified, Person, Removal, as_faces

_T = TypeVar("_T")


class Engine:
    """A gallery with its models.

    Threads may share an engine, and calls release the GIL. Ctrl-C stops a long call, which then
    changes nothing. Failures raise subclasses of `facetally.Error`.

    Args:
        gallery: Its file, which the first enrollment creates, or "postgresql://...". By default
            the command line's. ":memory:" stores nothing, and is lost when the engine closes.
        models: "yunet-sface", "classic" or a folder. By default the gallery's own; a new gallery
            downloads "yunet-sface" when it is first needed.
        config: A YAML file of settings, which the other arguments override.
        threads: By default one a core.
        threshold: The most distance that earns a name. Lower is stricter.
    """

    def __init__(
        self,
        gallery: Path | None = None,
        *,
        models: Path | None = None,
        config: Path | None = None,
        threads: int | None = None,
        threshold: float | None = None,
    ) -> None:
        self._streams: weakref.WeakSet[_native.FrameStream] = weakref.WeakSet()
        paths = (as_gallery(gallery), as_path(models), as_path(config))
        with translated():
            self._native: _native.Engine = _native.Engine(*paths, threads, threshold)
        _open_engines.add(self)
        self._call(lambda: None)

    def enroll(
        self,
        name: str,
        *sources: Input | Iterable[Input],
        start: float = 0,
        end: float = math.inf,
        face: int | None = None,
        group: int | None = None,
        rotate: Rotation = 0,
    ) -> Enrollment:
        """Learn a person from clips, photos, folders, pictures, a stream or a camera's number.

        `start` and `end` pick a part of each clip, in seconds. With several people in view, it
        takes the one who dominates, or number `face`, counted from 1 and from the left. It raises
        if nothing can be used, and warns of each source that gives nothing. `rotate` turns the
        sources clockwise first.

        In place of sources, `group` is the id of one of `groups()`.
        """
        if group is not None:
            if sources:
                raise ValueError("enroll from sources or from a group, but not from both")
            person, added = self._call(lambda: self._native.enroll_group(name, group))
            return Enrollment(*person, added=added)
        inputs = as_inputs(sources)
        person, added = self._call(
            lambda: self._native.enroll(name, inputs, start, end, face, rotate)
        )
        return Enrollment(*person, added=added)

    def identify(
        self, source: Input, *, start: float = 0, end: float = math.inf, rotate: Rotation = 0
    ) -> list[Face]:
        """A photo's or a picture's faces, largest first, or a clip's tracks, longest first."""
        one = as_input(source)
        return as_faces(self._call(lambda: self._native.identify(one, start, end, rotate)))

    def identify_many(
        self, *sources: Input | Iterable[Input], rotate: Rotation = 0
    ) -> list[Identified]:
        """`identify` for lists and folders, on all cores. A file that fails stops no other.

        The answers are in order, with a folder's files in its place. A folder that cannot be used
        gives an error, which comes first.
        """
        inputs: list[bytes | Pixels] = []
        faults: list[InputError | None] = []  # For each picture in memory.
        for item in flattened(sources):
            fault = None
            try:
                inputs.append(as_input(item))
            except (OSError, TypeError, ValueError) as cause:  # Such as PIL's, of a broken file.
                inputs.append(as_input(b"no photo"))  # It keeps the place.
                fault = InputError(str(cause))
            if not isinstance(inputs[-1], bytes):
                faults.append(fault)
        answers = []
        for file, faces, error in reversed(
            self._call(lambda: self._native.identify_many(inputs, rotate))
        ):
            fault = faults.pop() if faults and not file else None
            failure = fault or (error and as_error(*error))
            answers.append(Identified(os.fsdecode(file) or None, as_faces(faces), failure))
        return answers[::-1]

    def compare(
        self, first: Input | Face | Sequence[float], second: Input | Face | Sequence[float]
    ) -> float:
        """The distance between two faces: 0 for the same, and about 1 for unrelated ones.

        Each is a `Face`, an embedding of this engine's pack, or a picture or a file, which stands
        for the most prominent person in it. A bare embedding counts as that of a clear face.
        """
        sides = _as_comparable(first), _as_comparable(second)
        return self._call(lambda: self._native.compare(*sides))

    def run(
        self, source: Source, *, paced: bool = False, rotate: Rotation = 0
    ) -> Generator[Frame, None, None]:
        """The frames of a file, a stream or a camera's number, with their faces.

        A file loses no frame. A live source, or a file that is `paced`, gives its newest frame, so
        a slow loop never falls behind; it is opened again when it fails. The source is released
        when the generator is closed or dropped, as by leaving a `for` loop.
        """
        stream = self._call(lambda: self._native.run(as_source(source), paced, rotate))
        self._streams.add(stream)

        def frames() -> Generator[Frame, None, None]:
            with contextlib.closing(stream):
                while (frame := self._call(stream.next)) is not None:
                    yield Frame(frame)

        return frames()

    def tracker(self) -> "Tracker":
        """A tracker for the frames of one video that you decode yourself."""
        return Tracker(self, self._call(self._native.tracker))

    @property
    def people(self) -> list[Person]:
        """Everyone in the gallery, in the order of their ids."""
        return [Person(*person) for person in self._call(self._native.people)]

    def rename(self, name: str, new_name: str) -> Person:
        """Call somebody by another name, which nobody else has."""
        return Person(*self._call(lambda: self._native.rename(name, new_name)))

    def merge(self, name: str, into: str) -> Person:
        """Give somebody's samples to the person `into`, and drop the first name."""
        return Person(*self._call(lambda: self._native.merge(name, into)))

    def remove(self, name: str, *, source: Path | None = None) -> Removal:
        """Erase a person, or take back only what was enrolled from `source`."""
        path = None if source is None else as_path(source)
        return Removal(*self._call(lambda: self._native.remove(name, path)))

    def train(
        self,
        *,
        method: Literal["delm", "gelml21"] | None = None,
        tune: bool = False,
        reset: bool = False,
        strangers: Path | None = None,
        false_accept: float | None = None,
    ) -> float:
        """Refit the gallery with this engine's pack, as `facetally train` does.

        Returns the threshold.
        """
        folder = as_path(strangers)
        return self._call(lambda: self._native.train(method, tune, reset, folder, false_accept))

    def export_gallery(
        self, file: Path, *, rejections: bool = False, sightings: bool = False
    ) -> None:
        """Write a copy of the gallery. It overwrites no file but another gallery.

        With `rejections` it holds the faces that were marked "not this person" too. With
        `sightings`, those and the index go in a second file beside it.
        """
        extras = bool(rejections), bool(sightings)
        self._call(lambda: self._native.export_gallery(as_path(file), *extras))

    def import_gallery(self, file: Path, *, sightings: bool = False) -> int:
        """Add the people of an exported file. Returns the number of samples that were new.

        With `sightings`, and always into a database, those that lie beside it are added too.
        """
        return self._call(lambda: self._native.import_gallery(as_path(file), bool(sightings)))

    def index(self, *paths: Path, cluster: _cluster.Client | str | None = None) -> IndexReport:
        """Note every face in clips, photos and folders. It warns of each file that is unreadable.

        What it finished before a Ctrl-C is kept. With `cluster`, a Dask `Client` or its scheduler's
        address, the workers read the files, which they must see at the same paths.
        """
        sources = [as_source(path) for path in paths]
        if cluster is None:
            return IndexReport(*self._call(lambda: self._native.index(sources)))
        with _cluster.connected(cluster) as client:
            job = self._call(lambda: self._native.plan_index(sources))
            tasks = (self._call(partial(job.task, i)) for i in range(job.size()))
            with contextlib.closing(_cluster.run_tasks(client, tasks)) as reports:
                for kind, task, content in reports:
                    if kind == "warning":
                        warnings.warn(FacetallyWarning(content.decode()), stacklevel=2)
                    elif kind == "waiting":
                        self._call(partial(job.task, 0))  # Raises once the engine is closed.
                    else:
                        self._call(
                            partial(job.store if kind == "result" else job.fail, task, content)
                        )
        return IndexReport(*self._call(job.finish))

    def forget(self, *paths: Path) -> int:
        """Erase what the index has of those files and folders. Returns how many files went."""
        return self._call(lambda: self._native.forget([as_path(path) for path in paths]))

    def files(self) -> list[IndexedFile]:
        """The indexed files, by path."""
        return [_archive.as_file(*file) for file in self._call(self._native.files)]

    def groups(self) -> list[Group]:
        """The people in the index who have no name, the longest seen first."""
        return [Group(*group) for group in self._call(self._native.groups)]

    def merge_groups(self, group: int, into: int) -> None:
        """Give one group's tracks to another."""
        self._call(lambda: self._native.merge_groups(group, into))

    def split_group(self, group: int, sightings: Sequence[int]) -> int:
        """Move those tracks to a group of their own, and return its id."""
        return self._call(lambda: self._native.split_group(group, list(sightings)))

    def find(
        self,
        *names: str,
        group: int | None = None,
        like: Path | None = None,
        within: Path | None = None,
    ) -> list[Stretch]:
        """Where those people are together, or a group, or faces like a photo's; or else everyone.

        `within` is a file, a folder or a camera's name.
        """
        query = _archive.as_query(names, group, like, within)
        return [_archive.as_stretch(*one) for one in self._call(lambda: self._native.find(query))]

    def export_stretches(
        self,
        *names: str,
        format: Literal["json", "csv", "vtt", "srt", "edl", "otio", "xmp", "mp4"],
        output: Path | None = None,
        group: int | None = None,
        like: Path | None = None,
        within: Path | None = None,
    ) -> list[str]:
        """Write what `find` gives for another program, or as one video. Returns the files written.

        Subtitles and XMP go to a folder with a file for each, or without `output` beside the
        originals.
        """
        query = _archive.as_query(names, group, like, within)
        return self._call(lambda: self._native.export_stretches(query, format, as_path(output)))

    def report(
        self, *, by: Literal["file", "day"] = "file", within: Path | None = None
    ) -> list[Period]:
        """Everyone's screen time, and who was absent."""
        if by not in ("file", "day"):
            raise ValueError(f"a report is by 'file' or by 'day', not by {by!r}")
        periods = self._call(lambda: self._native.report(by == "day", as_path(within)))
        return [_archive.as_period(*period) for period in periods]

    def redact(
        self,
        source: Path,
        output: Path | None = None,
        *,
        keep: str | Sequence[str] = (),
        hide: str | Sequence[str] = (),
        style: Style | None = None,
        plan: Path | None = None,
    ) -> RedactReport:
        """Copy a clip or a photo with every face covered but those to `keep`, or those to `hide`.

        `plan` is a JSON file of what to cover, which you may edit. It is written if it does not
        exist, and otherwise followed in place of looking for faces. Without an `output`, only the
        plan is written.
        """
        people = _archive.as_names(keep), _archive.as_names(hide)
        shown, review, left_out = self._call(
            lambda: self._native.redact(
                as_source(source), as_path(output), *people, style_number(style), as_path(plan)
            )
        )
        return RedactReport(shown, [ReviewMoment(*moment) for moment in review], left_out)

    def close(self) -> None:
        """Stop what is running. Later calls, also of its trackers, raise `ClosedError`."""
        self._native.close()
        for stream in list(self._streams):
            stream.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an engine cannot be sent to another process; make one in each")

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, work: Callable[[], _T]) -> _T:
        try:
            with translated():
                return work()
        finally:
            for warning in self._native.take_warnings():
                warnings.warn(as_warning(*warning), stacklevel=3)


class Tracker:
    """Follows and names the faces in frames that you supply. `Engine.tracker` makes one."""

    def __init__(self, engine: Engine, native: _native.Tracker) -> None:
        self._engine = engine
        self._native = native

    def update(self, image: Picture, time: float | None = None) -> list[Face]:
        """The faces in the next frame. A new one may be "pending" until a few frames have shown it.

        `time` is in seconds and never goes back. Leave it out for a camera: the clock is used.
        """
        return as_faces(self._engine._call(lambda: self._native.update(as_pixels(image), time)))


def _as_comparable(value: object) -> bytes | Pixels | tuple[list[float], float]:
    if isinstance(value, Face):
        return [] if value.embedding is None else list(value.embedding), value.quality
    if isinstance(value, list | tuple | np.ndarray):
        numbers = np.asarray(value)
        if numbers.ndim == 1 and numbers.dtype.kind == "f":
            return list(numbers), 1
    return as_input(value)


_open_engines: "weakref.WeakSet[Engine]" = weakref.WeakSet()


@atexit.register
def _close_engines() -> None:
    """Their threads must not be decoding while the process unloads its libraries."""
    for engine in list(_open_engines):
        engine.close()
