"""The clips and photos of the archive tests."""

import os
import subprocess

from harness import PASSENGER, PRESENTER, ffmpeg

ARRIVES_S, LEAVES_S = 1, 3


def late_arrival(output, *options, timing="fps=25"):
    """The passenger, the presenter from ARRIVES_S to LEAVES_S, and a second of a test card."""
    shape = "fps=50,scale=480:360,setsar=1,format=yuv420p"
    graph = (
        f"[0]{shape},trim=duration={ARRIVES_S}[a];"
        f"[1]{shape},tpad=stop_mode=clone:stop_duration=2,trim=duration={LEAVES_S - ARRIVES_S}[b];"
        f"smptebars=d=1,{shape}[c];[a][b][c]concat=3,{timing}"
    )
    return ffmpeg(
        "-i", PASSENGER, "-i", PRESENTER, "-filter_complex", graph, "-an", *options, output
    )


def exiftool(*args):
    return subprocess.run(["exiftool", *args], check=True, capture_output=True, text=True).stdout


def stretches(user, *args):
    """What `find` gives, by the name of each file, in which there must be just one."""
    lines = user.json("find", *args, "--json")
    by_name = {os.path.basename(line["file"]): line for line in lines}
    assert len(by_name) == len(lines)
    return by_name
