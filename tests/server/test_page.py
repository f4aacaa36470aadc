"""A home owner's job and a film editor's, each from an empty gallery, in a real browser."""

import http.client
import json
import shutil

import opentimelineio as otio
import pytest
from browser import ENTER, ESCAPE, browsing
from cameras import MjpegCamera
from harness import (
    ACTOR,
    NO_FACE,
    PASSENGER,
    PRESENTER,
    configure,
    ffmpeg,
    overlap,
    probe,
    still,
    wait_for,
)
from listeners import PASSWORD, Broker
from selenium.webdriver import Keys
from web import TOKEN, serving

pytestmark = pytest.mark.page

PICTURE_WIDTH = "document.querySelector('.screen img')?.naturalWidth"
MARKUP = "<img src=x onerror=document.title='broken'>&amp;\"'</script>"


@pytest.fixture
def page(tmp_path):
    camera = ffmpeg("-i", PRESENTER, "-r", 15, tmp_path / "camera.y4m")
    fakes = [
        "use-fake-ui-for-media-stream",
        "use-fake-device-for-media-stream",
        f"use-file-for-fake-video-capture={camera}",
    ]
    with browsing(tmp_path / "downloads", *fakes) as page:
        yield page


def behind_prefix(serve, api):
    """The address of a proxy that serves it under /faces/, and nothing else."""

    def pass_on(request):
        if not request.path.startswith("/faces/"):
            return request.send_error(404)
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        server = http.client.HTTPConnection("127.0.0.1", api.port)
        server.request(request.command, request.path[len("/faces") :], body, dict(request.headers))
        with server.getresponse() as reply:
            request.send_response(reply.status)
            for name, value in reply.getheaders():
                if name != "Connection":
                    request.send_header(name, value)
            request.end_headers()
            request.wfile.write(reply.read())

    return serve(pass_on) + "/faces/"


def test_a_home_owner_sets_up_a_door_and_hears_who_arrives(newcomer, scene, page, serve):
    posts = []

    def hook(request):
        posts.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        request.send_response(204)
        request.end_headers()

    camera, broker = MjpegCamera(newcomer.home), Broker(newcomer.home)
    config = configure(newcomer, liveness=False, visits={"stranger_after": 0.5})
    with broker.running() as heard, serving(newcomer, "serve", *config) as api:
        page.driver.get(api.url)
        page.find("h1", "begin")
        page.check("start")
        page.press("Use a webcam")
        page.find("dialog", "No webcam was found")
        page.type(ESCAPE)

        page.press("Add a camera")
        page.fill("Name", "Front door")
        page.fill("Address", "/etc/passwd")
        page.press("Save")
        page.complaint("Address", "a stream's address")
        page.fill("Address", f"http://127.0.0.1:{camera.port}/video")
        page.fill("User", "admin")
        page.fill("Password", "p@ss/word")
        page.press("Try it")
        page.complaint("Address", "Connection refused")
        assert page.field("Password").get_attribute("value") == "p@ss/word"
        with camera.playing(scene):
            page.press("Try it")
            page.find(".outcome", "It works, at 1200 × 360")
            page.drag(".drawable", 0.35, 0.05, 0.3, 0.9)
            page.check("camera")
            page.press("Save")

            wait_for(lambda: page.script(PICTURE_WIDTH))
            page.count(".chip.unknown", 2)  # The passenger lies in the zone.
            page.count(".visitor", 2)  # They push the picture down.
            page.click(".spot", choose=lambda spots: min(spots, key=lambda spot: spot.rect["x"]))
            page.find("dialog", "Who is this?")
            page.type(MARKUP + ENTER)
            page.find(".chip.known", MARKUP)
            assert api.names() == [MARKUP, "unknown"]
            page.find(".visitor.known", MARKUP)
            for window, picture in (1280, 1200), (390, 800):
                page.look(window, 800, "light")
                wait_for(lambda picture=picture: page.script(PICTURE_WIDTH) == picture)
            page.check("live")

            page.go("Settings")
            page.press("Set up MQTT")
            page.fill("Address", f"mqtt://127.0.0.1:{broker.guarded_port}")
            page.fill("User", "house")
            page.fill("Password", "wrong")
            page.press("Test")
            page.complaint("Address", "password")
            page.fill("Password", PASSWORD)
            page.press("Test")
            page.find(".outcome", "answers")
            page.press("Save")
            page.find(".badge", "Connected")
            wait_for(lambda: heard.latest().get("facetally/Front_door/status") == b"online")

            page.press("Add a webhook")
            page.fill("Name", "Phone")
            page.fill("Address", serve(hook) + "/the-secret")
            page.press("Test")
            page.find(".outcome", "took the test")
            page.check("webhook")
            page.press("Save")
            page.find(".setting", "Phone")
            page.check("settings")
            assert [post["event"] for post in posts] == ["test"]
            assert "secret" not in page.driver.page_source and "word" not in page.find("main").text

            page.click("[aria-label='Edit Front door']")
            page.click("[aria-label='Remove zone 1']")
            page.press("Save")
            wait_for(lambda: api.names() == [MARKUP, "unknown", "unknown"])
            wait_for(lambda: any(post.get("name") == MARKUP for post in posts))

            page.go("Visits")
            page.find(".lane .mark.known")
            page.find(".visit", MARKUP)
            page.check("visits")
            page.click(".visit.known")
            page.find("dialog .scene")
            page.check("visit")
            page.type(ESCAPE)
            page.go("Settings")
            page.click("[aria-label='Remove Front door']")
            page.press("Remove")
            wait_for(lambda: "facetally/Front_door/status" not in heard.latest())
    assert page.script("document.querySelectorAll('[src=x]').length") == 0


def name_first_group(page, name):
    page.click(".grid .link", "Add a name")
    page.find("dialog", "Who is this?")
    page.type(name + ENTER)
    page.find(".person", name)


def test_a_film_editor_names_finds_exports_and_publishes(newcomer, archive, page, serve):
    folder = shutil.copytree(archive, newcomer.home / "film")
    (folder / "broken.mp4").write_bytes(b"no clip")
    with serving(newcomer, "serve", folder) as api:
        page.driver.get(behind_prefix(serve, api))
        page.find(".failures", "1 file could not be read")
        wait_for(lambda: api.get("/api/indexing")["state"] != "indexing")
        page.driver.refresh()  # The order of the people changes until then.
        page.count(".tile", 3)
        page.check("unnamed")
        name_first_group(page, "Pat")
        page.count(".tile", 2)
        name_first_group(page, "Zoë")
        page.count(".tile", 1)
        page.click(".tile")
        page.type("h")
        page.count(".tile", 0)
        page.press("Undo")
        page.count(".tile", 1)
        page.check("people")
        page.click(".person", "Pat")
        page.find("h1", "Pat")
        page.click(".tile")
        page.check("person")

        page.go("Find")
        page.click(".offers .chip", "Pat")
        page.find("h2", "3 moments")
        page.click(".offers .chip", "Zoë")
        page.find("h2", "1 moment")
        page.fill("Where they are", "Any")
        page.find("h2", "6 moments")
        page.check("find")
        page.fill("To", "12312011")
        page.find("h2", "3 moments")
        page.press("Export")
        page.fill("As", "A timeline")
        page.fill("Seconds to add", "0.5")
        page.check("export")
        page.press("Download")
        clips = otio.adapters.read_from_file(page.downloaded("Pat or Zoë.otio")).video_tracks()[0]
        assert sorted(round(clip.duration().to_seconds(), 1) for clip in clips) == pytest.approx(
            [1.5, 3], abs=0.21
        )
        page.press("Export")
        page.press("Download")
        assert int(probe(page.downloaded("Pat or Zoë.mp4"))["nb_read_frames"]) > 100

        page.click(".moment", "Pat")
        wait_for(lambda: (page.script("document.querySelector('video')?.currentTime") or 0) > 0.8)
        page.find(".outline")
        page.find(".range")
        page.check("player")
        page.type("n")
        page.find("dialog h2", "photo.jpg")
        page.type(ESCAPE)

        ffmpeg("-i", NO_FACE, "-t", 1, newcomer.home / "new.avi").rename(folder / "new.avi")
        page.go("Files")
        page.find(".file", "new.avi")
        page.check("files")
        page.click(".file", "scene.mp4")
        page.count(".lane", 3)
        page.check("file")

        page.press("Cover faces")
        page.count(".cover.blur", 3)
        page.click(".panel .inline", "Pat")
        page.count(".cover.clear", 1)
        page.drag(".drawable", 0.02, 0.7, 0.08, 0.25)
        page.find(".panel", "Drawn by you: covered, from 0:00.0 to 0:01")
        page.driver.refresh()
        page.count(".cover.blur", 3)
        page.find(".cover.clear")
        page.check("editor")
        page.press("Save the plan")
        plan = json.loads(page.downloaded("scene.mp4 plan.json").read_text())
        page.press("Render")
        page.find("dialog", "The copy is ready")
        page.press("Download")
        copy = page.downloaded("scene redacted.mp4")
    assert [name for name in newcomer.names_in(copy) if name] == ["Pat"]
    assert overlap(plan["tracks"][-1]["boxes"][0]["box"], [24, 252, 96, 90]) > 0.8


def test_faces_are_corrected_with_the_keyboard_and_that_is_undone(archivist, page):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    archivist.run("enroll", "Actor", ACTOR, "--start", 9, "--end", 12)
    with serving(archivist, "serve") as api:
        # The passenger is wrongly given the presenter's name.
        group = api.get("/api/groups")[0]["id"]
        api.call("POST", f"/api/groups/{group}/name", {"name": "Presenter"})
        page.driver.get(api.url + "/#people/1")
        page.count(".tile", 6)
        page.click(".tile")
        page.type(Keys.RIGHT, " ", "m")
        page.find("dialog", "Who is this?")
        page.type("Passenger" + ENTER)
        page.told("These 2 faces are Passenger")
        page.check("corrected")
        page.press("See 1 more face like it")
        page.press("Choose all")
        page.press("They are Passenger")
        page.count(".tile", 3)
        assert archivist.names_in(PASSENGER) == ["Passenger"]
        for left in 4, 6:
            page.type(Keys.CONTROL, "z")
            page.count(".tile", left)
            page.driver.refresh()
            page.count(".tile", left)
        assert sorted(archivist.people()) == ["Actor", "Presenter"]

        page.press("Merge")
        page.type("Actor" + ENTER)
        page.find("dialog", "look like two people")
        page.press("Cancel")
        page.click(".tabs a", "samples")
        page.find(".sample")
        page.check("samples")
        assert sorted(archivist.people()) == ["Actor", "Presenter"]


# Presses H as the question appears, before anyone could have read it.
HIDE_AT_ONCE = """new MutationObserver((_, observer) => {
  if (!document.querySelector(".question")) return;
  observer.disconnect();
  window.dimmed = document.querySelectorAll(".question [aria-disabled=true]").length;
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "h", bubbles: true}));
}).observe(document.body, {childList: true, subtree: true})"""


def test_a_suggestion_is_answered_with_one_key_but_not_before_it_was_seen(archivist, page):
    archivist.run("enroll", "Presenter", PRESENTER, "--end", 1.2)
    strict = configure(archivist, threshold=0.001)
    with serving(archivist, "serve", *strict) as api:
        page.driver.get(api.url)
        page.find(".banner", "may be somebody")
        page.script(HIDE_AT_ONCE)
        page.click(".banner", "may be somebody")
        page.find("h2", "Is this Presenter?")
        page.settle()
        page.check("suggestion")
        assert page.script("window.dimmed") == 4
        page.type("y")
        page.find(".note", "That was all")
        assert api.get("/api/appearances")[0]["faces"] >= 2


# Holds back the answers about people until `release` is called.
HOLD_PEOPLE = """(() => {
  const plain = fetch;
  const held = new Promise((resolve) => (window.release = resolve));
  window.fetch = async (path, options) => {
    if (!path.startsWith("api/people/")) return plain(path, options);
    window.asked = true;
    await held;
    return plain(path, options).finally(() => setTimeout(() => (window.answered = true), 200));
  };
})()"""


def test_the_page_of_somebody_who_is_gone_leads_to_people_unless_it_was_left(newcomer, page):
    with serving(newcomer, "serve") as api:
        page.driver.get(api.url + "/#people/7")
        page.find("h1", "People")
        page.settle()
        page.script(HOLD_PEOPLE)
        page.script("location.hash = 'people/7'")
        wait_for(lambda: page.script("window.asked"))
        page.script("location.hash = 'files'")
        page.find("h1", "Files")
        page.script("release()")
        wait_for(lambda: page.script("window.answered"))
        assert page.script("location.hash") == "#files"


def test_sign_in_add_files_and_people_and_play_what_the_browser_cannot(newcomer, page):
    newcomer.run("enroll", "W" * 200, ACTOR, "--end", 1)
    newcomer.env["FACETALLY_TOKEN"] = TOKEN
    with serving(newcomer, "serve") as api:
        page.driver.get(api.url)
        page.fill("Token", "wrong" + ENTER)
        page.find("form .error", "token is missing or wrong")
        page.check("sign-in")
        page.fill("Token", TOKEN + ENTER)

        page.press("Add a person")
        page.fill("Name", "Presenter")
        page.fill("A clip", NO_FACE)
        page.click("dialog button", "Add")
        page.find("dialog .error", "no face found")
        page.press("Record")
        page.find(".person", "Presenter")
        assert newcomer.names_in(PRESENTER) == ["Presenter"]
        page.press("Add a person")
        page.fill("Name", "Twin")
        page.fill(
            "A clip",
            still(
                PASSENGER, 0, newcomer.home / "<b>.jpg", "scale=480:360,split[a][b];[a][b]hstack"
            ),
        )
        page.click("dialog button", "Add")
        page.click("dialog .strip button")
        page.find(".person", "Twin")

        page.click(".person", "WWW")
        page.press("Rename")
        page.type("presenter" + ENTER)
        page.complaint("New name", "already")
        page.check("rename")
        page.press("Cancel")
        page.press("Remove")
        page.press("Remove")
        page.told("Removed")

        page.go("Files")
        page.press("Add files")
        page.fill(
            "Files", ffmpeg("-i", PRESENTER, "-c:v", "mpeg4", "-q:v", 2, newcomer.home / "old.avi")
        )
        page.click("dialog button", "Add")
        page.click(".file", "old.avi")
        wait_for(lambda: page.script(PICTURE_WIDTH))
        page.press("Next face")
        wait_for(lambda: page.script("document.querySelector('video').currentTime") > 0.3)
        page.find(".outline", "Presenter")
        page.press("Delete")
        page.press("Delete")
        page.find(".note", "no files yet")
    assert list(newcomer.gallery.with_suffix(".db.uploads").iterdir()) == []


def test_the_zone_of_a_locked_camera_works_when_it_is_pasted(user, long_scene, page):
    config = user.home / "home.yaml"
    config.write_text(f"sources:\n  door:\n    url: {long_scene}\n")
    with serving(user, "run", "--config", config) as api:
        page.driver.get(api.url + "/#settings")
        page.find(".setting", "Locked by the config file")
        page.go("Live")
        page.find(".rate", "fps")
        page.press("Edit")
        page.drag(".drawable", 0.02, 0.05, 0.3, 0.9)
        line = page.find("pre", "[[").text
        page.press("Close")
        assert page.all(".source polygon") == []
    config.write_text(f"{config.read_text()}    {line}\n")
    with serving(user, "run", "--config", config) as api:
        wait_for(lambda: api.names() == ["unknown", "Presenter"])
