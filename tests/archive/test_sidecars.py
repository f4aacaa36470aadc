"""XMP sidecars, read back with ExifTool."""

import json
import shutil

import pytest
from archive_files import exiftool
from harness import PRESENTER, magick, still

# What ImageMagick does to an upright picture, to store it with that EXIF orientation.
STORED = {
    1: [],
    2: ["-flop"],
    3: ["-rotate", 180],
    4: ["-flip"],
    5: ["-transpose"],
    6: ["-rotate", 270],
    7: ["-transverse"],
    8: ["-rotate", 90],
}
THEIRS = """<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="another">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about=""
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:own="http://example.org/own/" own:Mood="calm"
 xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"
 xmlns:{rs}="http://www.metadataworkinggroup.com/schemas/regions/"
 xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#">
<dc:subject><rdf:Bag><rdf:li>holiday</rdf:li></rdf:Bag></dc:subject>
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Sea</rdf:li><rdf:li xml:lang="de">Meer</rdf:li>
</rdf:Alt></dc:title>
<own:Edits><rdf:Seq><rdf:li own:Tool="crop" own:On="1"/></rdf:Seq></own:Edits>
<Iptc4xmpExt:PersonInImage><rdf:Bag><rdf:li>Gran</rdf:li></rdf:Bag></Iptc4xmpExt:PersonInImage>
<{rs}:Regions rdf:parseType="Resource"><{rs}:RegionList><rdf:Bag><rdf:li rdf:parseType="Resource">
<{rs}:Name>Gran</{rs}:Name><{rs}:Type>Face</{rs}:Type><{rs}:Extensions own:Id="7"/>
<{rs}:Area stArea:x="0.5" stArea:y="0.9" stArea:w="0.1" stArea:h="0.1" stArea:unit="normalized"/>
</rdf:li></rdf:Bag></{rs}:RegionList></{rs}:Regions></rdf:Description></rdf:RDF></x:xmpmeta>"""


def read(*sidecars):
    return json.loads(exiftool("-json", "-struct", "-XMP:all", "--XMPToolkit", *sidecars))


def names_in(tags):
    regions = sorted(region["Name"] for region in tags["RegionInfo"]["RegionList"])
    assert regions == sorted(tags["PersonInImage"])
    return regions


@pytest.mark.debian
def test_regions_lie_in_the_stored_picture(user):
    upright = still(PRESENTER, 2, user.home / "upright.png", "scale=400:300,pad=600:400")
    folder = user.home / "photos"
    folder.mkdir()
    for number, turn in STORED.items():
        exiftool(
            "-overwrite_original",
            f"-Orientation#={number}",
            magick(upright, *turn, folder / f"{number}.jpg"),
        )
    # In HEIF only the picture's own turn counts, and not the tag.
    heif = magick(upright, folder / "1-tagged.heic")
    exiftool("-overwrite_original", "-Orientation#=6", heif)
    magick(folder / "6.jpg", folder / "6-turned.heic")
    magick(folder / "7.jpg", folder / "7-turned.heic")
    user.run("index", folder)
    user.run("find", "--format", "xmp")
    x, y, width, height = user.json("identify", upright)[0]["faces"][0]["box"]
    x, y = (x + width / 2) / 600, (y + height / 2) / 400
    centres = [(x, y), (1 - x, y), (1 - x, 1 - y), (x, 1 - y)]
    centres += [(y, x), (y, 1 - x), (1 - y, 1 - x), (1 - y, x)]
    sidecars = sorted(folder.glob("*.xmp"))
    assert len(sidecars) == 11
    for sidecar, tags in zip(sidecars, read(*sidecars), strict=True):
        number = int(sidecar.name[0])
        size, (region,) = (tags["RegionInfo"][key] for key in ("AppliedToDimensions", "RegionList"))
        assert (size["W"], size["H"]) == ((600, 400) if number < 5 else (400, 600)), sidecar
        centre = region["Area"]["X"], region["Area"]["Y"]
        assert centre == pytest.approx(centres[number - 1], abs=0.04), sidecar


def test_a_sidecar_has_everyone_and_keeps_what_other_programs_wrote(user, scene):
    folder = user.home / "photos"
    photo = still(scene, 0, folder / "new.jpg")
    for name in ("brief", "full"):
        shutil.copy(photo, folder / f"{name}.jpg")
        with (folder / f"{name}.jpg").open("ab") as copy:
            copy.write(name.encode() + b"\xff\xd9")
    theirs = [folder / "brief.xmp", folder / "full.jpg.xmp"]
    for sidecar, prefix in zip(theirs, ("mwg-rs", "ns1"), strict=True):
        sidecar.write_text(THEIRS.format(rs=prefix))
    before = read(*theirs)
    user.run("index", folder)

    def check(*ours):
        assert names_in(read(folder / "new.jpg.xmp")[0]) == sorted(ours)
        for old, new in zip(before, read(*theirs), strict=True):
            assert names_in(new) == sorted(["Gran", *ours])
            assert new["RegionInfo"]["RegionList"][0] == old["RegionInfo"]["RegionList"][0]
            assert all(new[key] == old[key] for key in old.keys() - {"RegionInfo", "PersonInImage"})
        assert not (folder / "brief.jpg.xmp").exists()

    user.run("find", "Actor", "Presenter", "--format", "xmp")
    check("Actor", "Presenter")
    user.run("people", "rename", "Actor", "Zoë <&>")
    user.run("find", "Presenter", "--format", "xmp")
    check("Zoë <&>", "Presenter")


def test_a_shared_sidecar_is_copied_afresh_and_a_removed_name_is_withdrawn(user, scene):
    folder = user.home / "photos"
    still(scene, 0, folder / "a.jpg")
    still(scene, 0, folder / "a.png", "crop=400:360:800:0")
    (folder / "a.xmp").write_text(THEIRS.format(rs="mwg-rs"))
    copies = folder / "a.jpg.xmp", folder / "a.png.xmp"
    user.run("index", folder)
    user.run("find", "--format", "xmp")
    exiftool("-overwrite_original", "-Subject+=holiday", folder / "a.xmp")
    user.run("find", "--format", "xmp")
    assert all("holiday" in copy.read_text() for copy in copies)
    user.run("people", "remove", "Presenter")
    user.run("find", "--format", "xmp")
    assert [names_in(tags) for tags in read(*copies)] == [["Actor", "Gran"], ["Gran"]]
