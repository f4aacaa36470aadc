"""redact covers the faces that it should, beyond recognition, and no others."""

import cv2
import numpy as np
import pytest
from archive_files import LEAVES_S
from harness import MODELS, PRESENTER, ffmpeg, probe, still
from pictures import covered_frames, detail, frames_of, is_covered


def test_redact_covers_a_lying_face_beside_an_upright_one_and_a_face_in_shadow(user):
    upright = still(PRESENTER, 2, user.home / "a.png", "crop=360:360")
    (box,) = (face["box"] for face in user.json("identify", upright)[0]["faces"])
    x, y, width, height = box
    shade = "format=gray,geq='p(X,Y)*max(0.05,1-2*X/W)'"
    for graph, hidden in (
        ("split[a][b];[b]transpose=clock[c];[a][c]hstack", (720 - y - height, x, height, width)),
        (
            f"crop={width}:{height}:{x}:{y},scale=300:360,setsar=1,{shade},pad=640:360:0:0:gray",
            (0, 0, 200, 360),
        ),
    ):
        for name, frames in ("in.jpg", 1), ("in.mp4", 3):
            shown = ["-filter_complex", f"{graph},format=yuv420p", "-frames:v", frames]
            file = ffmpeg("-loop", 1, "-i", upright, *shown, user.home / name)
            output = file.with_stem("out")
            user.run("redact", file, "--output", output)
            for before, after in zip(frames_of(file), frames_of(output), strict=True):
                assert detail(after, hidden) < detail(before, hidden) / 3, (graph, name)


def test_redact_keeps_no_face_that_is_only_narrowly_named(user):
    photo = still(PRESENTER, 2, user.home / "a.png")
    (face,) = user.json("identify", photo)[0]["faces"]
    (user.home / "c.yaml").write_text(f"threshold: {face['distance'] / 0.95}")
    assert user.names_in(photo, "--config", "c.yaml") == ["Presenter"]
    user.run("redact", photo, "--keep", "Presenter", "--output", "out.png", "--config", "c.yaml")
    before, after = (cv2.imread(str(file)) for file in (photo, user.home / "out.png"))
    assert is_covered(before, after, face["box"])


def test_redact_keeps_and_covers_from_the_first_frame(user, scene):
    boxes = {face["name"]: face["box"] for face in user.json("identify", scene)[0]["faces"]}
    sound = ["-f", "lavfi", "-i", "sine=d=1.2", "-metadata", "location=+48.8577+002.2950/"]
    clip = ffmpeg("-i", scene, *sound, "-c:v", "copy", user.home / "in.mp4")
    for flags, clear in (
        (["--keep", "Actor"], {"Actor"}),
        (["--hide", "Actor"], {"Presenter", None}),
    ):
        user.run("redact", clip, "--output", "out.mp4", *flags)
        for before, after in zip(frames_of(clip), frames_of(user.home / "out.mp4"), strict=True):
            assert {n for n, box in boxes.items() if not is_covered(before, after, box)} == clear
    assert probe(user.home / "out.mp4", 1)["codec_type"] == "audio"
    assert b"loci" in clip.read_bytes() and b"loci" not in (user.home / "out.mp4").read_bytes()
    assert "would overwrite" in user.refused("redact", clip, "--output", clip)
    assert "nobody is called" in user.refused("redact", clip, "--output", "x.mp4", "--hide", "Bo")

    user.run("run", clip, "--plain", "--output", "plain.mp4")
    assert cv2.PSNR(next(frames_of(clip)), next(frames_of(user.home / "plain.mp4"))) > 33


def test_redact_leaves_no_cover_after_a_cut_and_no_metadata_in_a_photo(newcomer, archive):
    newcomer.run("redact", archive / "late.mp4", "--output", "out.mp4")
    frames = list(frames_of(newcomer.home / "out.mp4"))
    before = list(frames_of(archive / "late.mp4"))
    changed = [
        np.quantile(cv2.absdiff(a, b), 0.99) > 25 for a, b in zip(frames, before, strict=True)
    ]
    assert all(changed[: round(25 * LEAVES_S)]) and not any(changed[round(25 * LEAVES_S) + 1 :])
    newcomer.run("redact", archive / "photo.jpg", "--output", "out.jpg")
    assert b"2009:05:06" in (archive / "photo.jpg").read_bytes()
    assert b"2009" not in (newcomer.home / "out.jpg").read_bytes()
    assert "cannot enroll" in newcomer.run("enroll", "X", "out.jpg", status=1).stderr


def test_a_face_that_hurries_past_is_covered_in_each_frame_that_has_it(user):
    photo = still(PRESENTER, 2, user.home / "a.png", "crop=360:360,scale=120:120")
    x, y, width, height = user.json("identify", photo)[0]["faces"][0]["box"]
    room = ["-f", "lavfi", "-i", "color=gray:s=640x360:r=25:d=1.6"]
    graph = "overlay=x='16*round(t*25)':y=100:enable='between(n,9,17)'"
    clip = ffmpeg(*room, "-i", photo, "-filter_complex", graph, user.home / "in.mp4")
    user.run("redact", clip, "--output", "out.mp4")
    pairs = list(zip(frames_of(clip), frames_of(user.home / "out.mp4"), strict=True))
    assert all(is_covered(*pairs[n], (x + 16 * n, y + 100, width, height)) for n in range(9, 18))


def test_a_kept_face_is_clear_between_two_covered_ones(user, scene):
    faces = sorted(user.json("identify", scene)[0]["faces"], key=lambda face: face["box"][0])
    frame = next(frames_of(scene))
    strips = {}
    for face in faces:
        x, y, width, height = face["box"]
        around = frame[:, max(0, x - 4) : x + width + 4]
        scale = 100 / width
        move = np.array([[scale, 0, 0], [0, scale, 150 - scale * (y + height / 2)]])
        strips[face["name"]] = cv2.warpAffine(around, move, (106, 300))
    row = np.hstack([strips[None], strips["Presenter"], strips["Actor"]])
    before = cv2.copyMakeBorder(row, 0, 0, 60, 60, cv2.BORDER_CONSTANT)
    cv2.imwrite(str(user.home / "in.png"), before)
    user.run("redact", "in.png", "--keep", "Presenter", "--output", "out.png")
    after = cv2.imread(str(user.home / "out.png"))
    assert cv2.PSNR(before[110:190, 185:253], after[110:190, 185:253]) > 40
    assert is_covered(before, after, (63, 95, 100, 110)) and is_covered(
        before, after, (275, 95, 100, 110)
    )


def sharpened(image):
    """The picture, and what unsharp masks of several sizes make of it."""
    yield image
    for sigma in (2, 6, 15):
        yield cv2.addWeighted(image, 5, cv2.GaussianBlur(image, (0, 0), sigma), -4, 0)


@pytest.mark.parametrize("pack", [MODELS, "classic"], ids=["sface", "classic"])
def test_no_pack_names_a_covered_face_even_after_sharpening(newcomer, pack):
    newcomer.env["FACETALLY_MODELS"] = str(pack)
    photo = still(PRESENTER, 2, newcomer.home / "in.png")
    newcomer.run("enroll", "Pat", photo)
    assert newcomer.names_in(photo) == ["Pat"]
    (newcomer.home / "out").mkdir()
    for style in ("blur", "mosaic", "solid"):
        newcomer.run("redact", photo, "--style", style, "--output", "out.png")
        for number, image in enumerate(sharpened(cv2.imread(str(newcomer.home / "out.png")))):
            cv2.imwrite(str(newcomer.home / f"out/{style}{number}.png"), image)
    lines = newcomer.json("identify", "out")
    assert len(lines) == 12 and not any(face["name"] for line in lines for face in line["faces"])


@pytest.mark.parametrize("style", ["blur", "mosaic"])
def test_a_covered_face_is_a_strangers_even_to_a_network_that_is_told_where_it_is(newcomer, style):
    before = cv2.imread(str(still(PRESENTER, 2, newcomer.home / "in.png")))
    newcomer.run("redact", "in.png", "--style", style, "--output", "out.png")
    yunet, sface = (str(next(MODELS.glob(f"*{name}*"))) for name in ("yunet", "sface"))
    face = cv2.FaceDetectorYN.create(yunet, "", before.shape[1::-1]).detect(before)[1][0]
    network = cv2.FaceRecognizerSF.create(sface, "")
    own = network.feature(network.alignCrop(before, face))
    for image in sharpened(cv2.imread(str(newcomer.home / "out.png"))):
        assert network.match(own, network.feature(network.alignCrop(image, face))) < 0.3


def test_no_frame_of_a_dissolve_shows_the_stranger(user, dissolve):
    said = user.run("redact", dissolve, "--keep", "Presenter", "--output", "out.mp4").stdout
    box = user.json("run", dissolve, "--frames", "-")[0]["faces"][0]["box"]
    pairs = zip(frames_of(dissolve), frames_of(user.home / "out.mp4"), strict=True)
    changed = [np.quantile(cv2.absdiff(*pair), 0.99) > 15 for pair in pairs]
    assert not any(covered_frames(dissolve, user.home / "out.mp4", box)[:20])
    assert all(changed[round(25 * 1.8) :]), changed
    assert "track" in said
