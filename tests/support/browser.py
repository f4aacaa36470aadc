"""Drives the page in headless Chromium, as a user does."""

import contextlib
import os
import shutil
from pathlib import Path

import axe_core_python
import pytest
from harness import wait_for
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.chrome.service import Service

ENTER, ESCAPE = webdriver.Keys.ENTER, webdriver.Keys.ESCAPE
AXE = (Path(axe_core_python.__file__).parent / "axe.min.js").read_text()
# The folder in which `check` leaves a screenshot of each view.
SCREENSHOTS = os.environ.get("FACETALLY_SCREENSHOTS")
FIND = """
const [selector, text] = arguments;
const top = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
return [...document.querySelectorAll(selector)].filter((node) =>
  top.contains(node) && node.checkVisibility() && node.innerText.includes(text));
"""
BUSY = """
const top = [...document.querySelectorAll("dialog[open]")].pop();
return top ? top.querySelector("form[aria-busy]")
  : document.querySelector(".loading, .working, .question [aria-disabled=true]");
"""


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def all(self, selector, text=""):
        """The visible elements that hold the text. Under a dialog, only those in it."""
        return self.driver.execute_script(FIND, selector, text)

    def find(self, selector, text=""):
        return self.find_all(selector, text)[0]

    def find_all(self, selector, text=""):
        """The same, once there is one."""
        try:
            return wait_for(lambda: self.all(selector, text))
        except AssertionError:
            pytest.fail(
                f"no {selector} with {text!r} in {self.script('document.body.innerText')!r}"
            )

    def count(self, selector, number):
        wait_for(lambda: len(self.all(selector)) == number)

    def settle(self):
        """Waits for as long as the page shows that it takes no input."""
        wait_for(lambda: not self.driver.execute_script(BUSY))

    def click(self, selector, text="", choose=lambda found: found[0]):
        def attempt():
            # A view may draw itself again in between, or move.
            with contextlib.suppress(
                exceptions.StaleElementReferenceException,
                exceptions.ElementClickInterceptedException,
                exceptions.ElementNotInteractableException,
            ):
                self.settle()
                element = choose(self.find_all(selector, text))
                self.driver.execute_script(
                    "arguments[0].scrollIntoView({block: 'center'})", element
                )
                element.click()
                return True

        wait_for(attempt)

    def press(self, text):
        self.click("button, a.button", text)

    def go(self, tab):
        self.click("nav a", tab)
        self.find("h1", tab)

    def type(self, *keys):
        self.settle()
        self.driver.switch_to.active_element.send_keys(*keys)

    def field(self, label):
        return self.driver.find_element(
            "id", self.find(".field > label", label).get_attribute("for")
        )

    def fill(self, label, text):
        control = self.field(label)
        if control.get_attribute("type") != "file" and control.tag_name != "select":
            control.clear()
        control.send_keys(str(text))

    def complaint(self, label, text):
        """Waits for that message beside the field."""
        self.find(f"#{self.field(label).get_attribute('id')}-error", text)

    def told(self, text):
        self.find("#toast", text)

    def drag(self, selector, left, top, width, height):
        """In fractions of the element."""
        element = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        wide, high = element.rect["width"], element.rect["height"]
        moves = webdriver.ActionChains(self.driver)
        moves.move_to_element_with_offset(element, wide * (left - 0.5), high * (top - 0.5))
        moves.click_and_hold().move_by_offset(wide * width / 2, high * height / 2)
        moves.move_by_offset(wide * width / 2, high * height / 2).release().perform()

    def script(self, source):
        return self.driver.execute_script("return " + source)

    def downloaded(self, name):
        file = self.downloads / name
        wait_for(lambda: file.exists() and not list(self.downloads.glob("*.crdownload")))
        return file

    def look(self, width, height, theme):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        scheme = {"name": "prefers-color-scheme", "value": theme}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})

    def check(self, name):
        """Contrast, labels and the rest of axe's rules, in both themes, and that it fits a phone."""
        if not self.script("'axe' in window"):
            self.driver.execute_script(AXE)
        for width, height, theme in (390, 844, "dark"), (1280, 800, "light"):
            self.look(width, height, theme)
            violations = self.driver.execute_async_script(
                "axe.run({resultTypes: ['violations'], preload: false}).then((found) =>"
                " arguments[0](found.violations.flatMap((rule) => rule.nodes.map((node) =>"
                " [rule.id, node.html, node.failureSummary]))))"
            )
            if SCREENSHOTS:
                self.driver.save_screenshot(f"{SCREENSHOTS}/{name}-{theme}.png")
            assert violations == [], (name, theme, violations)
            assert self.script("document.documentElement.scrollWidth") <= width, name
            assert self.script(
                "[...document.querySelectorAll('dialog')].every((one) => one.scrollWidth <= one.clientWidth)"
            ), name


@contextlib.contextmanager
def browsing(downloads, *flags):
    """It fails if a script did, or if any text was taken for markup."""
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless=new",
        "no-sandbox",
        "disable-dev-shm-usage",
        "disable-background-networking",
        "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "mute-audio",
        *flags,
    ):
        options.add_argument("--" + flag)
    downloads.mkdir(exist_ok=True)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        page = Page(driver, downloads)
        page.look(1280, 800, "light")
        yield page
        problems = [entry for entry in driver.get_log("browser") if entry["source"] != "network"]
        assert [entry for entry in problems if entry["level"] == "SEVERE"] == []
        assert driver.title == "facetally"
