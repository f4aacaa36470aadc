"""What the engine says of a redaction."""

from dataclasses import dataclass
from typing import Literal, get_args

Style = Literal["blur", "mosaic", "solid"]


@dataclass(frozen=True)
class ReviewMoment:
    """A part of a redacted file that deserves a look, in seconds. `track` is an id in the plan."""

    start: float
    end: float
    track: int
    reason: str
    box: tuple[int, int, int, int]


@dataclass(frozen=True)
class RedactReport:
    """Who is left clear, the moments to look at, and what the copy lacks, a sentence each."""

    shown: list[str]
    review: list[ReviewMoment]
    left_out: list[str]


def style_number(style: Style | None) -> int | None:
    if style is None:
        return None
    if style not in get_args(Style):
        raise ValueError(f"the style must be 'blur', 'mosaic' or 'solid', and not {style!r}")
    return get_args(Style).index(style)
