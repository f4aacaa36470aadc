"""What the engine says of an index, and how it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timezone
from typing import Any

from ._arguments import Path, as_path, as_source

Query = tuple[list[str], int | None, bytes, bytes]


@dataclass(frozen=True)
class IndexReport:
    """The files that were read, known already and unreadable, and the tracks that were new."""

    indexed: int
    known: int
    failed: int
    tracks: int


@dataclass(frozen=True)
class IndexedFile:
    """A clip, or a photo, which has no seconds."""

    id: int
    file: str
    at: datetime
    seconds: float
    width: int
    height: int


@dataclass(frozen=True)
class Group:
    """One person who has no name yet."""

    id: int
    seconds: float
    files: int
    tracks: int


@dataclass(frozen=True)
class Stretch:
    """A part of a file in which somebody stays in view. `box` is where they are at `time`."""

    file: str
    start: float
    end: float
    names: list[str]
    time: float
    box: tuple[int, int, int, int] | None
    sighting: int
    at: datetime

    @property
    def name(self) -> str | None:
        """The names with commas between them, or None for somebody who has none."""
        return ", ".join(self.names) or None


@dataclass(frozen=True)
class Presence:
    """Somebody's screen time, and their first and last moment, in seconds of those files."""

    name: str
    seconds: float
    first: float
    first_file: str
    last: float
    last_file: str


@dataclass(frozen=True)
class Period:
    """Who was in a file or, if that is None, in all those of a day."""

    file: str | None
    day: date
    people: list[Presence]
    absent: list[str]


def as_names(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def as_query(
    names: Sequence[str], group: int | None, like: Path | None, within: Path | None
) -> Query:
    return list(names), group, b"" if like is None else as_source(like), as_path(within)


def as_file(id: int, file: str, at: float, seconds: float, width: int, height: int) -> IndexedFile:
    return IndexedFile(id, file, datetime.fromtimestamp(at, timezone.utc), seconds, width, height)


def as_stretch(*fields: Any) -> Stretch:
    converted: list[Any] = [*fields[:-1], datetime.fromtimestamp(fields[-1], timezone.utc)]
    return Stretch(*converted)


def as_period(file: str, day: str, people: list[tuple[Any, ...]], absent: list[str]) -> Period:
    return Period(file or None, date.fromisoformat(day), [Presence(*one) for one in people], absent)
