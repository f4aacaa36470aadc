"""One portrait in the forms that real photos take gives the same name and the same box."""

import shutil
import struct
import subprocess
import zlib

import pytest
from harness import ACTOR, GROUP, ffmpeg, magick, overlap, still

# What makes the upright picture of each EXIF orientation into the stored one.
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


def exif(orientation):
    return b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, orientation, 0, 0)


def with_exif(data, orientation, size):
    tags = exif(orientation)
    if data.startswith(b"\xff\xd8"):
        return (
            data[:2]
            + b"\xff\xe1"
            + struct.pack(">H", len(tags) + 8)
            + b"Exif\0\0"
            + tags
            + data[2:]
        )
    if data.startswith(b"\x89PNG"):
        chunk = b"eXIf" + tags
        return (
            data[:33]
            + struct.pack(">I", len(tags))
            + chunk
            + struct.pack(">I", zlib.crc32(chunk))
            + data[33:]
        )
    canvas = b"".join((side - 1).to_bytes(3, "little") for side in size)
    body = b"WEBPVP8X" + struct.pack("<II", 10, 8) + canvas + data[12:]
    body += b"EXIF" + struct.pack("<I", len(tags)) + tags
    return b"RIFF" + struct.pack("<I", len(body)) + body


def oriented(orientation):
    def make(photo, output):
        data = magick(photo, "-strip", *STORED[orientation], output).read_bytes()
        output.write_bytes(
            with_exif(data, orientation, (360, 640) if orientation > 4 else (640, 360))
        )

    return make


def converted(*args):
    return lambda photo, output: magick(photo, *args, output)


def with_a_clip_appended(photo, output):
    """As a phone's motion photo, with a second JPEG in between."""
    jpeg = magick(photo, output).read_bytes()
    output.write_bytes(jpeg + jpeg + ACTOR.read_bytes()[:50000])


def prefixed(kind):
    return lambda photo, output: magick(photo, f"{kind}:{output}")


CUT_OUT = ["-alpha", "set", "-channel", "A", "-fx", "i>200&&i<600", "+channel"]
FORMS = {f"exif-{n}.jpg": oriented(n) for n in STORED}
FORMS |= {
    "big.tif": prefixed("TIFF64"),
    "msb.tif": converted("-define", "tiff:endian=msb"),
    "tiled.tif": converted("-define", "tiff:tile-geometry=128x128"),
    "planes.tif": converted("-interlace", "plane"),
    "float.tif": converted(
        "-define", "quantum:format=floating-point", "-depth", 32, "-compress", "zip"
    ),
    "codestream.j2k": converted(),
    "any.pam": converted(),
    "arithmetic.jpg": converted("-define", "jpeg:arithmetic-coding=on"),
}
FORMS |= {f"exif-{n}.webp": oriented(n) for n in STORED}
FORMS |= {
    "exif-6.png": oriented(6),
    "exif-6.tiff": converted(*STORED[6], "-orient", "RightTop"),
    "plain.heic": converted("-quality", 70),
    "lossy.webp": converted(),
    "lossless.webp": converted("-define", "webp:lossless=true"),
    "plain.bmp": converted(),
    "plain.tiff": converted("-compress", "lzw"),
    "jpeg.tiff": converted("-compress", "jpeg"),
    "plain.ppm": converted(),
    "progressive.jpg": converted("-interlace", "JPEG"),
    "motion.jpg": with_a_clip_appended,
    "grey.jpg": converted("-colorspace", "Gray"),
    "grey.png": converted("-colorspace", "Gray"),
    "grey-16.png": converted("-colorspace", "Gray", "-define", "png:bit-depth=16"),
    "grey-transparent.png": converted("-colorspace", "Gray", *CUT_OUT),
    "palette.png": converted("-colors", 255, "-define", "png:format=png8"),
    "transparent.png": converted(*CUT_OUT),
    "transparent.webp": converted(*CUT_OUT),
    "16-bit.png": converted("-define", "png:format=png48"),
    "16-bit.tiff": converted("-depth", 16),
    "cmyk.jpg": converted("-colorspace", "CMYK"),
    "cmyk.tiff": converted("-colorspace", "CMYK"),
}


@pytest.fixture(scope="module")
def portrait(tmp_path_factory):
    return still(ACTOR, 15, tmp_path_factory.mktemp("portrait") / "portrait.png")


@pytest.fixture(scope="module")
def box(reader, portrait):
    return reader.json("identify", portrait)[0]["faces"][0]["box"]


@pytest.fixture(scope="module")
def answers(reader, portrait, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    for name, make in FORMS.items():
        make(portrait, folder / name)
    return {
        line["file"].rpartition("/")[2]: line["faces"] for line in reader.json("identify", folder)
    }


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.debian
def test_same_name_and_box(answers, box, name):
    version = subprocess.run(["ffmpeg", "-version"], capture_output=True, text=True).stdout
    if name == "exif-6.png" and version.startswith("ffmpeg version 5"):
        pytest.skip("FFmpeg 5 does not read the orientation of a PNG")
    assert [face["name"] for face in answers[name]] == ["Actor"]
    assert overlap(answers[name][0]["box"], box) > 0.85


def test_a_heic_that_a_phone_stored_on_its_side(user, portrait, box):
    if not shutil.which("magick"):
        pytest.skip("needs ImageMagick 7, to write a HEIC's rotation")
    photo = magick(portrait, *STORED[6], "-orient", "RightTop", user.home / "a.heic")
    assert b"irot" in photo.read_bytes()
    (face,) = user.json("identify", photo)[0]["faces"]
    assert face["name"] == "Actor" and overlap(face["box"], box) > 0.85


def test_a_face_that_is_wholly_transparent_is_not_there(user, portrait):
    magick(portrait, "-alpha", "transparent", user.home / "blank.png")
    assert user.names_in("blank.png") == []


def test_a_48_megapixel_portrait(user, portrait, box):
    filters = "crop=270:360:290:0,scale=6000:8000"
    photo = ffmpeg("-i", portrait, "-vf", filters, "-q:v", 3, user.home / "large.jpg")
    (face,) = user.json("identify", photo)[0]["faces"]
    assert face["name"] == "Actor"
    assert face["box"][2] > 1000
    assert overlap([side * 0.045 for side in face["box"]], [box[0] - 290, *box[1:]]) > 0.7


def test_a_small_face_in_a_large_group_photo(user, portrait, box):
    scale = 45 / box[2]
    filters = f"[0]scale=4000:3000[group];[1]scale=iw*{scale}:-1[one];[group][one]overlay=3500:2700"
    ffmpeg("-i", GROUP, "-i", portrait, "-filter_complex", filters, "-q:v", 2, user.home / "g.jpg")
    names = user.names_in("g.jpg")
    assert len(names) > 3
    assert [name for name in names if name] == ["Actor"]


def test_a_crop_with_no_margin(user, portrait, box):
    magick(portrait, "-crop", "{2}x{3}+{0}+{1}".format(*box), user.home / "tight.png")
    assert user.names_in("tight.png") == ["Actor"]


@pytest.mark.parametrize("edge", ["left", "right", "top", "bottom"])
def test_a_face_cut_by_the_edge(user, portrait, box, edge):
    x, y, width, height = box
    crop = {
        "left": f"+{x + width // 5}+0",
        "right": f"{x + width * 4 // 5}x360+0+0",
        "top": f"+0+{y + height // 5}",
        "bottom": f"640x{y + height * 6 // 7}+0+0",
    }[edge]
    magick(portrait, "-crop", crop, user.home / "cut.png")
    assert user.names_in("cut.png") == ["Actor"]
