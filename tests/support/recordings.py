"""Reads the times and the sound back from a video."""

import array
import subprocess

from harness import ffmpeg, probe


def times_of(video):
    command = (
        "ffprobe -v error -select_streams v -show_entries packet=pts_time -of default=nw=1:nk=1"
    )
    output = subprocess.run([*command.split(), video], check=True, capture_output=True).stdout
    return sorted(map(float, output.split()))


def beep_in(video):
    """When the tone starts and ends, counted from the first frame, and when the sound ends."""
    raw = ffmpeg("-i", video, "-ac", 1, "-ar", 8000, "-f", "s16le", video.with_suffix(".raw"))
    samples = array.array("h", raw.read_bytes())
    loud = [i for i, value in enumerate(samples) if abs(value) > 4000]
    offset = float(probe(video, 1)["start_time"]) - times_of(video)[0]
    return [offset + index / 8000 for index in (loud[0], loud[-1], len(samples))]
