"""`models calibrate`, on drawn people whom the classic pack can tell apart."""

import re

import cv2
import numpy as np
import pytest
from drawn_faces import draw

MANIFEST = """# Mine.
name: my-lbp
detector: {type: viola-jones}
features: {type: lbp, size: 32}
"""


@pytest.fixture
def pack(newcomer):
    folder = newcomer.home / "pack"
    folder.mkdir()
    (folder / "manifest.yaml").write_text(MANIFEST)
    return folder


def labelled(folder, people, strangers):
    """One drawn face, with a skin of its own for each person."""
    face = cv2.resize(cv2.imread(str(draw("Circle", 1, folder.parent)), 0), (96, 96))

    def write(file, who, shot):
        skin = cv2.resize(np.random.default_rng(who).normal(0, 14, (32, 32)), face.shape)
        noise = np.random.default_rng([who, shot]).normal(0, 1, face.shape)
        file.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(file), np.clip(face + skin + noise, 0, 255).astype(np.uint8))

    for who in range(people):
        for shot in range(5):
            write(folder / ("probe" if shot else "enroll") / f"P{who}/{shot}.png", who, shot)
    for who in range(people, people + strangers):
        write(folder / f"strangers/{who}.png", who, 0)
    return folder


def test_a_pack_without_distances_is_fitted_and_then_names_people(newcomer, pack):
    data = labelled(newcomer.home / "sets/drawn", 22, 330)
    assert "calibrate the pack" in newcomer.refused("enroll", "--from", data, "--models", pack)

    said = newcomer.run("models", "calibrate", pack, data.parent).stdout
    right, strangers = re.search(r"are: named right (\S+)%.*strangers named (\S+)%", said).groups()
    assert float(right) > 60 and float(strangers) < 3
    assert (pack / "manifest.yaml.old").read_text() == MANIFEST
    assert not newcomer.gallery.exists()

    newcomer.run("enroll", "--from", data / "enroll", "--models", pack)
    lines = newcomer.json("identify", data / "probe", "--models", pack)
    faces = [(line["file"], face) for line in lines for face in line["faces"] if face["name"]]
    assert len(faces) > 0.6 * len(lines)
    assert all(f"/{face['name']}/" in file for file, face in faces)


def test_too_little_data_or_another_layout_changes_nothing(newcomer, pack):
    data = labelled(newcomer.home / "sets/drawn", 3, 5)
    said = newcomer.refused("models", "calibrate", pack, data)
    assert "too little data" in said and "there are 3, 12 and 5" in said
    assert "enroll, probe and" in newcomer.refused("models", "calibrate", pack, data / "probe")
    assert "not a folder" in newcomer.refused("models", "calibrate", "classic", data)
    assert [file.name for file in pack.iterdir()] == ["manifest.yaml"]
    assert (pack / "manifest.yaml").read_text() == MANIFEST
