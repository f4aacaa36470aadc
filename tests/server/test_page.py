"""The page in headless Chromium."""

import shutil

import pytest
from harness import ACTOR, NO_FACE, PRESENTER, ffmpeg, still, wait_for
from web import TOKEN, serving

webdriver = pytest.importorskip("selenium.webdriver", reason="needs Debian's python3-selenium")
from selenium.common.exceptions import StaleElementReferenceException  # noqa: E402
from selenium.webdriver.chrome.service import Service  # noqa: E402

pytestmark = pytest.mark.debian

MARKUP = "<img src=x onerror=document.title='broken'>&amp;\"'</script>"
ENTER = webdriver.Keys.ENTER


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        """Waits for a visible element that holds the text."""

        def look():
            try:
                found = self.driver.find_elements("css selector", selector)
                return next((e for e in found if e.is_displayed() and text in e.text), None)
            except StaleElementReferenceException:
                return None

        return wait_for(look)

    def click(self, selector, text=""):
        self.find(selector, text).click()

    def type(self, keys):
        self.driver.switch_to.active_element.send_keys(keys)

    def choose_file(self, file):
        self.driver.find_element("css selector", "[type=file]").send_keys(str(file))

    def script(self, source):
        return self.driver.execute_script("return " + source)


@pytest.fixture
def page(tmp_path):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    camera = ffmpeg("-i", PRESENTER, "-r", 15, tmp_path / "camera.y4m")
    options = webdriver.ChromeOptions()
    for flag in (
        "headless=new",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "window-size=1200,900",
        "use-fake-ui-for-media-stream",
        "use-fake-device-for-media-stream",
        f"use-file-for-fake-video-capture={camera}",
    ):
        options.add_argument("--" + flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield Page(driver)
        problems = [entry for entry in driver.get_log("browser") if entry["source"] != "network"]
        assert [entry for entry in problems if entry["level"] == "SEVERE"] == []
        assert driver.title == "facetally"


def test_watch_name_correct_and_enroll_by_upload(newcomer, long_scene, page):
    with serving(newcomer, "run", long_scene, "--paced") as api:
        page.driver.get(api.url)
        page.find(".note", "Nobody is enrolled yet")
        wait_for(lambda: page.script("document.querySelector('.screen img')?.naturalWidth") == 900)
        wait_for(lambda: api.names() == ["unknown"] * 3)
        page.find(".rate", "fps")
        wait_for(lambda: len(page.driver.find_elements("css selector", ".spot")) == 3)

        min(page.driver.find_elements("css selector", ".spot"), key=lambda e: e.rect["x"]).click()
        page.find("dialog", "Who is this?")
        page.type(MARKUP + ENTER)
        page.find(".chip.known", MARKUP)
        assert api.names() == [MARKUP, "unknown", "unknown"]

        page.find(".visitor.known", MARKUP)
        page.click("summary", "Ignore a part")
        drag = webdriver.ActionChains(page.driver).click_and_hold(page.find(".zones"))
        drag.move_by_offset(120, 60).release().perform()
        page.find(".zoning pre", "- [0.5")

        page.click("nav a", "Visits")
        page.find(".sighting", MARKUP)
        page.click(".sighting button", "Not this person")
        page.find("dialog", MARKUP)
        page.click("dialog button", "Not this person")
        page.find("#toast", "will not be called")
        wait_for(lambda: api.names() == ["unknown"] * 3)

        page.click("nav a", "People")
        page.find(".enroll [name=name]").send_keys(MARKUP)
        page.choose_file(NO_FACE)
        page.click(".enroll button", "Enroll")
        page.find(".enroll .error", "no face found")
        twins = "crop=400:360,split[a][b];[a][b]hstack"
        page.choose_file(still(PRESENTER, 0, newcomer.home / "<b>.jpg", twins))
        page.click(".enroll button", "Enroll")
        wait_for(lambda: page.script("document.querySelector('.enroll .strip img')?.naturalWidth"))
        page.click(".enroll .strip button")
        page.click(".person", MARKUP)
        page.find("h1", MARKUP)
        wait_for(lambda: page.script("document.querySelector('.sample img')?.naturalWidth"))
        wait_for(lambda: api.names() == ["unknown", "unknown", MARKUP])
        assert page.script("document.querySelectorAll('[src=x], b').length") == 0


def test_confirm_reject_undo_and_add_photos(watcher, page):
    with serving(watcher, "serve") as api:
        page.driver.get(api.url + "/#sightings")
        page.click(".sighting button", "Not this person")
        page.click("dialog button", "Not this person")
        page.find("dialog", "the real Presenter")
        page.click("dialog button", "Do it anyway")
        page.click("#toast button", "Undo")
        page.find("#toast", "Undone")
        assert api.get("/api/people/2")["rejections"] == []

        page.click(".sighting button", "Somebody else")
        page.click("dialog button", "Yes")
        page.find("#toast", "Presenter now has")
        before = watcher.people()["Actor"]
        page.driver.get(api.url + "/#people/1")
        page.find("h1", "Actor")
        page.choose_file(still(ACTOR, 1, watcher.home / "more.jpg"))
        page.click(".enroll button", "Add")
        page.find(".enroll", f"Actor now has {before + 1} samples")


def test_sign_in_record_from_the_camera_and_manage_people_on_a_phone(newcomer, page):
    newcomer.run("enroll", "W" * 200, ACTOR, "--end", 1)
    newcomer.env["FACETALLY_TOKEN"] = TOKEN
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)

    def fits():
        return page.script("document.documentElement.scrollWidth") <= phone["width"]

    with serving(newcomer, "serve") as api:
        page.driver.get(api.url)
        page.find("[name=token]").send_keys("wrong" + ENTER)
        page.find("form .error", "token is missing or wrong")
        page.find("[name=token]").clear()
        page.find("[name=token]").send_keys(TOKEN + ENTER)

        page.find(".enroll [name=name]").send_keys("Presenter")
        page.click(".enroll button", "Record")
        page.find(".person", "Presenter")
        assert newcomer.names_in(PRESENTER) == ["Presenter"]
        assert fits()

        page.click(".person", "WWW")
        page.find("button", "Rename").send_keys(ENTER)
        page.type("presenter" + ENTER)
        page.find("dialog .error", "already")
        assert fits()
        page.click("dialog button", "Cancel")
        page.click("button", "Remove")
        page.click("dialog button", "Remove")
        page.find("#toast", "Removed")
    assert list(newcomer.people()) == ["Presenter"]


def test_a_group_is_split_merged_and_named_and_its_moment_plays(page, archivist):
    with serving(archivist, "serve") as api:
        page.driver.get(api.url)
        page.find(".group .faces img")
        page.click(".group a")
        page.click(".tile .tick")
        page.click(".selection button", "Split off 1 face")
        page.find("#toast", "a group of their own")
        page.click("nav a", "Archive")
        for group in 1, 4:
            page.click(f"[aria-label='Choose group {group}']")
        page.click(".selection button", "Merge 2 groups")
        page.click("dialog button", "Merge")
        wait_for(lambda: page.script("document.querySelectorAll('.group').length") == 3)
        page.click(".group button", "Name")
        page.type(MARKUP + ENTER)
        page.click(".named", MARKUP)
        page.click(".file .tile")
        wait_for(lambda: page.script("document.querySelector('video').currentTime") > 0)
