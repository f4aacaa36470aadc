"""Measure the figures in docs/accuracy.md through the program's own commands.

usage: accuracy.py DATA [--tune] [CHECK ...]

DATA is laid out as docs/accuracy.md says. --tune takes the LFW photos from DATA/lfw/tune, the only
ones that settings may be chosen on. FACETALLY_MODELS picks the networks, as always.
"""

import math
import tempfile
from pathlib import Path

from program import Json, json_lines, run, run_checks

LFW_CENTRE = (125, 125)  # The labelled face is the one in the middle of the photo.
SCENE_CAST = ["bbaf2n", "brbk7n", "lbax4n", None]  # Row by row; the last is not enrolled.


def labelled_face(line: Json) -> Json:
    def off_centre(face: Json) -> float:
        x, y, width, height = face["box"]
        return math.dist((x + width / 2, y + height / 2), LFW_CENTRE)

    return min(line["faces"], key=off_centre, default={"name": None, "distance": None})


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({100 * count / total:.2f}%)"


def folder_of(line: Json) -> str:
    return Path(line["file"]).parent.name


class Checks:
    def __init__(self, data: Path, tune: bool, scratch: Path) -> None:
        self.video = data / "video"
        self.hard = data / "hard"
        self.lfw = data / "lfw" / "tune" if tune else data / "lfw"
        self.scratch = scratch
        self.galleries = 0

    def new_gallery(self, *options: str) -> list[object]:
        self.galleries += 1
        return ["--gallery", self.scratch / f"{self.galleries}.db", *options]

    def enroll_photos(self, gallery: list[object], chosen: dict[str, list[Path]]) -> int:
        root = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, photos in chosen.items():
            (root / name).mkdir()
            for photo in photos:
                (root / name / photo.name).symlink_to(photo.resolve())
        run("enroll", "--from", root, *gallery, check=False)
        return len(json_lines("people", "list", "--json", *gallery)[0])

    def lfw_people(self) -> dict[str, list[Path]]:
        return {p.name: sorted(p.iterdir()) for p in sorted((self.lfw / "enroll").iterdir())}

    def open_set(self, chosen: dict[str, list[Path]], *options: str) -> None:
        gallery = self.new_gallery(*options)
        enrolled = self.enroll_photos(gallery, chosen)
        lines = json_lines("identify", *(self.lfw / "probe" / name for name in chosen), *gallery)
        names = [(labelled_face(line)["name"], folder_of(line)) for line in lines]
        right = sum(name == truth for name, truth in names)
        wrong = sum(name not in (None, truth) for name, truth in names)
        strangers = [
            labelled_face(line) for line in json_lines("identify", self.lfw / "strangers", *gallery)
        ]
        named = sum(face["name"] is not None for face in strangers)
        nearest = sorted(face["distance"] for face in strangers if face["distance"] is not None)
        print(f"  enrolled {enrolled}/{len(chosen)}; threshold {strangers[0].get('threshold')}")
        print(f"  probes named right {share(right, len(names))}, named wrong {wrong}")
        print(f"  strangers named {share(named, len(strangers))}; the nearest at {nearest[:10]}")

    def check_lfw(self) -> None:
        self.open_set(self.lfw_people())

    def check_lfw_uneven(self) -> None:
        people = self.lfw_people().items()
        self.open_set({name: photos[: 1 + i % 5] for i, (name, photos) in enumerate(people)})

    def check_one_photo(self) -> None:
        for name, photos in list(self.lfw_people().items())[:3]:
            self.open_set({name: photos[:1]})

    def check_classic_lfw(self) -> None:
        self.open_set(self.lfw_people(), "--models", "classic")

    def check_hard(self) -> None:
        for folder in sorted(self.hard.iterdir()):
            gallery = self.new_gallery()
            run("enroll", "--from", folder / "enroll", *gallery, check=False)
            probes, strangers = (
                [
                    (line["faces"][0]["name"] if line["faces"] else None, folder_of(line))
                    for line in json_lines("identify", folder / part, *gallery)
                ]
                for part in ("probe", "strangers")
            )
            right = share(sum(name == truth for name, truth in probes), len(probes))
            wrong = sum(name not in (None, truth) for name, truth in probes)
            named = share(sum(name is not None for name, _ in strangers), len(strangers))
            print(f"  {folder.name}: named right {right}, wrong {wrong}; strangers named {named}")

    def check_scene(self) -> None:
        gallery = self.new_gallery()
        for name in filter(None, SCENE_CAST):
            run("enroll", name, self.video / "grid" / f"{name}.mpg", "--end", 1.4, *gallery)
        scene = self.video / "scenes" / "four_720p.mp4"
        one, four = (
            json_lines("run", scene, "--frames", "-", "--threads", n, *gallery) for n in (1, 4)
        )
        decided: dict[int, tuple[str, float]] = {}
        wrong = 0
        for frame in four:
            for face in frame["faces"]:
                truth = SCENE_CAST[2 * (face["box"][1] > 360) + (face["box"][0] > 640)]
                wrong += face["name"] not in (None, truth)
                if face["state"] != "pending":
                    decided.setdefault(face["track"], (face["name"] or "unknown", frame["time"]))
        tracks = {face["track"] for frame in four for face in frame["faces"]}
        print(f"  {len(tracks)} tracks; decided as, and at: {list(decided.values())}")
        print(f"  wrong names {wrong}; 1 and 4 threads give the same frames: {one == four}")

    def check_youtube(self) -> None:
        gallery = self.new_gallery()
        ytc = self.video / "ytc"
        run("enroll", "--from", ytc / "enroll", *gallery)
        for line in json_lines("identify", ytc / "probe", ytc / "strangers", *gallery):
            tracks = [(f["name"] or f["state"], f["distance"], f["frames"]) for f in line["faces"]]
            print(f"  {folder_of(line)}: {tracks}")

    def check_classic_grid(self) -> None:
        gallery = self.new_gallery("--models", "classic")
        # id2_vcd_swwp2s shows the same person as pwij3p.
        clips = [c for c in sorted((self.video / "grid").iterdir()) if not c.name.startswith("id2")]
        for clip in clips[:5]:
            run("enroll", clip.stem, clip, "--end", 1.5, *gallery)
        for clip in clips:
            line = json_lines("identify", clip, "--start", 1.5, *gallery)[0]
            tracks = [
                (f["name"] or f["state"], f["distance"], f["threshold"]) for f in line["faces"]
            ]
            print(f"  {clip.stem}{' (enrolled)' * (clip in clips[:5])}: {tracks}")


if __name__ == "__main__":
    run_checks(Checks, __doc__)
