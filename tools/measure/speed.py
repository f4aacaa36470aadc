"""Run every benchmark of docs/speed.md, and print each one's figures as a JSON line.

usage: speed.py DATA [GROUP ...]

DATA is laid out as docs/accuracy.md says. The larger scenes are made from it with ffmpeg.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from program import json_lines, run

SCENES = {
    "1080p": "scale=1920:1080",
    "4K": "scale=3840:2160",
    "24 faces, 1080p": "crop=920:720:180:0,scale=640:540,setsar=1,split=3[a][b][c];[a][b][c]hstack=3,split[d][e];[d][e]vstack",
    # One wall of the scene, with the noise of a camera.
    "nobody": "crop=90:50:0:0,scale=1280:720,setsar=1,noise=alls=6:allf=t,trim=duration=10",
}


class Benchmarks:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self.scratch = scratch
        self.scene = data / "video/scenes/four_720p.mp4"
        self.drama = data / "video/scenes/drama_720p.mp4"
        self.gallery = ["--gallery", scratch / "gallery.db"]
        run("enroll", "--from", data / "video/drama/enroll", *self.gallery)
        run("enroll", "--from", data / "video/ytc/enroll", *self.gallery)
        for name in ("bbaf2n", "brbk7n", "lbax4n"):
            run("enroll", name, data / f"video/grid/{name}.mpg", "--end", 1.4, *self.gallery)

    def bench(self, label: str, video: Path, *args: object) -> None:
        figures = json_lines("bench", video, *args, *self.gallery, "--json")[0]
        rounded = {key: value and round(value, 3) for key, value in figures.items()}
        print(json.dumps({"bench": label, **rounded}), flush=True)

    def made(self, name: str, filters: str) -> Path:
        video = self.scratch / f"{name}.mp4"
        source = ["-i", str(self.scene), "-filter_complex", filters]
        subprocess.run(
            ["ffmpeg", "-v", "error", *source, "-an", "-preset", "superfast", video], check=True
        )
        return video

    def group_scene(self) -> None:
        self.bench("drama", self.drama)
        self.bench("office", self.data / "video/scenes/office.avi")
        self.bench("720p", self.scene)

    def group_exhaustive(self) -> None:
        self.bench("exhaustive", self.made("short", "trim=duration=6"), "--exhaustive")

    def group_sizes(self) -> None:
        for name in ("1080p", "4K", "24 faces, 1080p"):
            self.bench(name, self.made(name, SCENES[name]), "--rounds", 1)

    def group_agreement(self) -> None:
        videos = self.data / "video"
        for video in [
            videos / "scenes/walk_in.mp4",
            videos / "scenes/office.avi",
            self.drama,
            *sorted(videos.glob("ytc/**/*.avi")),
        ]:
            self.bench(str(video.relative_to(videos)), video, "--suite", "agreement")

    def group_scale(self) -> None:
        self.bench("scale", self.scene, "--suite", "scale", "--people", self.data / "lfw/enroll")

    def group_live(self) -> None:
        self.bench("8 dramas", self.drama, "--suite", "live", "--sources", 8)
        for sources in (4, 24):
            self.bench(f"{sources} sources", self.scene, "--suite", "live", "--sources", sources)
        self.bench("idle", self.made("nobody", SCENES["nobody"]), "--suite", "idle", "--rounds", 1)

    def group_soak(self) -> None:
        self.bench("soak", self.data / "video/grid/bbaf2n.mpg", "--suite", "soak")


def main() -> None:
    names = [name.removeprefix("group_") for name in vars(Benchmarks) if name.startswith("group_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("groups", nargs="*", help=", ".join(names))
    args = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(args.data, Path(scratch))
        for name in args.groups or names:
            getattr(benchmarks, f"group_{name}")()


if __name__ == "__main__":
    main()
