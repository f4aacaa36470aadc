"""Enrolling from the face regions that photo tools write."""

import pytest
from archive_files import exiftool
from harness import ACTOR, PASSENGER, PRESENTER, magick, still, wait_for
from web import serving

pytestmark = pytest.mark.debian

NAMES = ["Zoë O'Neil", "Passenger", "Presenter"]


@pytest.fixture(scope="module")
def trio(reader, scene, tmp_path_factory):
    """A photo, and the middle and the size of each face from the left, in fractions."""
    photo = still(scene, 0.2, tmp_path_factory.mktemp("trio") / "trio.jpg")
    boxes = sorted(face["box"] for face in reader.json("identify", photo)[0]["faces"])
    return photo, [
        ((x + w / 2) / 1200, (y + h / 2) / 360, 1.3 * w / 1200, 1.3 * h / 360)
        for x, y, w, h in boxes
    ]


def tag(file, areas, names=NAMES, size=(1200, 360), kind="Face"):
    regions = ",".join(
        f"{{Name={name},Type={kind},Area={{X={x},Y={y},W={w},H={h},Unit=normalized}}}}"
        for name, (x, y, w, h) in zip(names, areas, strict=False)
    )
    whole = f"AppliedToDimensions={{W={size[0]},H={size[1]},Unit=pixel}}"
    exiftool(
        "-overwrite_original", f"-XMP-mwg-rs:RegionInfo={{{whole},RegionList=[{regions}]}}", file
    )


def on_its_side(photo, output):
    """Stored turned to the left, with the tag that turns it back."""
    exiftool("-overwrite_original", "-Orientation#=6", magick(photo, "-rotate", 270, output))
    return output


@pytest.mark.parametrize(
    "form", ["inside", "a.jpg.xmp", "a.xmp", "turned", "turned, as shown", "microsoft"]
)
def test_each_name_goes_to_its_own_face(newcomer, trio, form):
    (original, areas), photo = trio, newcomer.home / "photos/a.jpg"
    photo.parent.mkdir()
    photo.write_bytes(original.read_bytes())
    if form == "turned":
        tag(
            on_its_side(original, photo),
            [(y, 1 - x, h, w) for x, y, w, h in areas],
            size=(360, 1200),
        )
    elif form == "turned, as shown":
        tag(on_its_side(original, photo), areas)
    elif form == "microsoft":
        regions = ",".join(
            f"{{PersonDisplayName={name},Rectangle={x - w / 2}|, {y - h / 2}|, {w}|, {h}}}"
            for name, (x, y, w, h) in zip(NAMES, areas, strict=True)
        )
        exiftool("-overwrite_original", f"-XMP-MP:RegionInfoMP={{Regions=[{regions}]}}", photo)
    else:
        tag(photo if form == "inside" else photo.with_name(form), areas)
    newcomer.run("enroll", "--tagged", "photos")
    assert [newcomer.names_in(clip, "--start", 1)[:1] for clip in (PASSENGER, PRESENTER)] == [
        ["Passenger"],
        ["Presenter"],
    ]
    assert newcomer.names_in(ACTOR, "--start", 14, "--end", 15) == NAMES[:1]


def test_pets_placeholders_our_own_names_and_a_wrong_tag_are_left_out(newcomer, trio, scene):
    (original, areas), folder = trio, newcomer.home / "photos"
    photos = [still(scene, at / 5, folder / f"{at}.jpg") for at in range(4)]
    tag(photos[0], areas, ["Rex"], kind="Pet")
    tag(photos[1], areas, ["Unknown", "Ignored"])
    newcomer.run("enroll", "Ours", PRESENTER)
    newcomer.run("index", folder)
    newcomer.run("find", "--format", "xmp")
    assert "no photo has a named face" in newcomer.refused("enroll", "--tagged", folder)

    for photo in photos[:3]:
        tag(photo, areas[1:], ["Passenger"])
    tag(photos[3], areas, ["Passenger"])
    (folder / "broken.jpg").write_bytes(original.read_bytes())
    (folder / "broken.xmp").write_text("<")
    said = newcomer.run("enroll", "--tagged", folder, status=1)
    assert (
        "3.jpg: skipped, it seems to show someone else" in said.stdout
        and "broken.xmp" in said.stderr
    )
    assert newcomer.names_in(ACTOR, "--start", 14, "--end", 15) == [None]
    before = newcomer.people()
    with serving(newcomer, "serve", folder) as api:
        task = api.call("POST", "/api/people/tagged", status=202)
        notes = wait_for(lambda: api.get(f"/api/tasks/{task['id']}")["notes"])
    assert notes[0] == "found 1 name, and added faces of nobody" and newcomer.people() == before
