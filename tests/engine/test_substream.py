"""Cameras whose large stream is decoded only while their small one shows motion."""

import contextlib
import json
import subprocess
import time

import pytest
from cameras import MjpegCamera
from harness import NO_FACE, PRESENTER, configure, ffmpeg, lines_so_far, still, wait_for
from web import serving

pytestmark = pytest.mark.debian

FPS, GROUP = 10, 20  # A key frame every two seconds.
ROOM = "smptebars=s=640x360:r=10,hue=s=0"
SCENES = {
    "empty": "[0]null",
    # For 0.6 s, in frames 12 to 17 of the group.
    "passing": "[0][1]overlay=enable='between(n,12,17)'",
    "sitting": "[0][2]overlay",
    "television": "[0]drawbox=0:0:150:150:black:fill:enable='lt(mod(n,4),2)'",
    "elsewhere": "[0]hflip,vflip",
}


def frames_of(clip):
    """The bytes of an MPEG-TS file, divided where each frame begins."""
    command = ["ffprobe", "-v", "error", "-show_entries", "packet=pos", "-of", "json", clip]
    packets = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["packets"]
    starts, data = [0] + [int(packet["pos"]) for packet in packets[1:]], clip.read_bytes()
    return [data[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    """One group of frames of each scene, by its name and width."""
    folder = tmp_path_factory.mktemp("footage")
    inputs = ["-f", "lavfi", "-i", ROOM, "-r", FPS, "-ss", 1.2, "-i", PRESENTER]
    inputs += ["-loop", 1, "-r", FPS, "-i", still(PRESENTER, 2, folder / "still.png")]
    groups = {}
    for name, graph in SCENES.items():
        for width in (640, 256):
            coding = ["-frames:v", GROUP, "-an", "-c:v", "libx264", "-bf", 0, "-sc_threshold", 0]
            scaled = f"{graph},scale={width}:-2,format=yuv420p"
            clip = ffmpeg(*inputs, "-filter_complex", scaled, *coding, folder / f"{name}{width}.ts")
            groups[name, width] = frames_of(clip)
    return groups


class Camera:
    """Sends MPEG-TS over HTTP. Its small stream is half a second late."""

    def __init__(self, serve, footage, scene="empty"):
        self.footage, self.scene, self.plan = footage, scene, {}
        self.start = time.monotonic()
        self.small_stalls, self.small_scene, self.has_key_frames = False, None, True
        self.server = serve(lambda request: self.answer(request))
        self.config = {"url": f"{self.server}/large", "substream": f"{self.server}/small"}

    def now(self):
        return int((time.monotonic() - self.start) * FPS)

    def show_once(self, scene):
        self.plan[self.now() // GROUP + 1] = scene

    def frame(self, number, small):
        scene = (small and self.small_scene) or self.plan.setdefault(number // GROUP, self.scene)
        place = number % GROUP if small or self.has_key_frames else max(1, number % GROUP)
        return self.footage[scene, 256 if small else 640][place]

    def answer(self, request):
        if request.path not in ("/large", "/small"):
            return request.send_error(401)
        request.send_response(200)
        request.end_headers()
        small = request.path == "/small"
        number = self.now() // GROUP * GROUP
        with contextlib.suppress(ConnectionError):
            while True:
                time.sleep(max(0, self.start + number / FPS + 0.5 * small - time.monotonic()))
                if not (small and self.small_stalls):
                    request.wfile.write(self.frame(number, small))
                number += 1


@contextlib.contextmanager
def watching(user, **sources):
    config = configure(user, sources=sources, liveness=False, visits={"gap": 2})
    with serving(user, "run", *config, "--visits", "visits", "--frames", "frames") as site:
        yield site


def standby(site):
    """By the name of each source that is running."""
    running = [source for source in site.get("/api/sources") if source["state"] == "running"]
    return {source["source"]: source["standby"] for source in running}


def arrivals(user):
    visits = lines_so_far(user.home / "visits")
    return [(visit["source"], visit["name"]) for visit in visits if visit["event"] == "arrived"]


def stays_awake(site, name, frames):
    def count():
        return next(s["frames"] for s in site.get("/api/sources") if s["source"] == name)

    wait_for(lambda: standby(site).get(name) is False)
    end = count() + frames
    while count() < end:
        assert standby(site).get(name) is not True
        time.sleep(0.1)
    return True


def test_a_visit_that_is_over_before_the_small_stream_shows_it_is_announced(user, serve, footage):
    door, lounge = Camera(serve, footage), Camera(serve, footage, "television")
    masked = lounge.config | {"ignore": [0, 0, 0.3, 0.5]}
    with watching(user, door=door.config, masked=masked, lounge=lounge.config) as site:
        wait_for(lambda: standby(site) == {"door": True, "masked": True, "lounge": False})
        assert site.get("/api/sources/0/frame").startswith(b"\xff\xd8")
        door.show_once("passing")
        assert wait_for(lambda: arrivals(user)) == [("door", "Presenter")]
        wait_for(lambda: standby(site)["door"])
    assert lines_so_far(user.home / "visits")[1]["event"] == "departed"
    times = [
        line["time"] for line in lines_so_far(user.home / "frames") if line["source"] == "door"
    ]
    assert times == sorted(times)


def test_somebody_who_sits_still_and_a_viewer_get_every_frame(user, serve, footage):
    sofa, hall = Camera(serve, footage), Camera(serve, footage)
    with watching(user, hall=hall.config, sofa=sofa.config) as site:
        wait_for(lambda: standby(site) == {"hall": True, "sofa": True})
        sofa.scene = "sitting"
        with site.open("GET", "/api/sources/0/stream"):
            assert stays_awake(site, "hall", 20)
        assert stays_awake(site, "sofa", 70)
        assert arrivals(user) == [("sofa", "Presenter")]
        wait_for(lambda: standby(site)["hall"])


def test_the_large_stream_is_decoded_whenever_standby_could_hide_a_visit(user, serve, footage):
    cameras = {name: Camera(serve, footage) for name in ("stalls", "wrong", "refused", "keyless")}
    cameras["wrong"].small_scene = "elsewhere"
    cameras["refused"].config["substream"] += "?password=secret"
    with watching(user, **{name: camera.config for name, camera in cameras.items()}) as site:
        wait_for(lambda: standby(site).get("stalls") and standby(site).get("keyless"))
        cameras["stalls"].small_stalls, cameras["keyless"].has_key_frames = True, False
        for name in ("stalls", "wrong", "refused"):
            assert stays_awake(site, name, 10)
            cameras[name].show_once("passing")
        wait_for(lambda: len(arrivals(user)) == 3)
        cameras["stalls"].small_stalls = False
        wait_for(lambda: standby(site).get("stalls"))
        assert stays_awake(site, "keyless", 10)
    said = user.log.read_text()
    assert "the substream of wrong shows another view" in said
    assert "refused is watched without its substream" in said and "secret" not in said


def test_a_camera_that_sends_jpegs_goes_on_standby_too(user):
    camera = MjpegCamera(user.home)
    with camera.showing(NO_FACE, 320):
        with watching(user, door={"url": camera.url, "substream": camera.url}) as site:
            assert wait_for(lambda: standby(site).get("door"))


def test_a_substream_must_be_a_stream(user):
    config = configure(
        user, sources={"door": {"url": "rtsp://127.0.0.1:9/a", "substream": "a.mp4"}}
    )
    assert "substream must be the URL" in user.refused("run", *config)
