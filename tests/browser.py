"""Run `stormchain view` and drive it in headless Chromium. The viewer's benchmark shares this."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 120

# Streamlit writes the state of its script on the page. A run can end before it is written, so silence counts too.
_WATCH = """() => {
  const app = document.querySelector("[data-test-script-state]");
  let silence;
  const look = () => {
    if (app.dataset.testScriptState !== "notRunning") return;
    observer.disconnect();
    clearTimeout(silence);
    window.heard = null;
    requestAnimationFrame(() => requestAnimationFrame(() => (window.answered = true)));
  };
  const observer = new MutationObserver(look);
  observer.observe(app, { attributeFilter: ["data-test-script-state"] });
  window.heard = () => (clearTimeout(silence), (silence = setTimeout(look, 1000)));
}"""
_LISTEN = """window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", () => window.heard?.());
  }
};"""
# Looking for a new graph is a run of the script too, so it pauses while an answer is awaited.
_PAUSE = """const every = window.setInterval;
window.setInterval = (act, wait, ...rest) =>
  every(() => (window.answered === false && wait === 1000) || act(...rest), wait);"""


@contextmanager
def serving(workspace, *options):
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    command = [Path(sys.executable).with_name("stormchain"), "view", "-w", workspace, "--port", str(port), *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not _listens(port):
                assert server.poll() is None and time.monotonic() < deadline, "the viewer did not start"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def chromium():
    """A window at laptop width, in a time zone far from Beijing, that can resolve no outside name."""
    flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as browser:
        size = {"width": 1366, "height": 800}
        yield browser.new_context(viewport=size, locale="en-US", timezone_id="America/Los_Angeles")


class Visitor:
    """One tab. `faults` gathers its errors and outside requests."""

    def __init__(self, browser, address):
        self.address, self.faults = address, []
        self.page = browser.new_page()
        self.page.add_init_script(_PAUSE + _LISTEN)
        self.page.set_default_timeout(PATIENCE * 1000)
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._check)

    def open(self, **parameters):
        self.page.goto(f"{self.address}/?{urlencode(parameters, doseq=True)}")
        self.page.wait_for_selector('[data-test-script-state="notRunning"] .st-key-top-bar')

    @contextmanager
    def answered(self):
        """Waits until the page has answered what is done within."""
        self.page.evaluate("window.answered = false")
        self.page.wait_for_selector('[data-test-script-state="notRunning"]')
        self.page.evaluate(_WATCH)
        yield
        self.page.wait_for_function("window.answered")
        self.faults += self.page.get_by_test_id("stException").all_inner_texts()

    def press(self, name):
        with self.answered():
            self.page.locator("button:visible").filter(has=self.page.get_by_text(name, exact=True)).last.click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.fill(option)
        with self.answered():
            self.page.get_by_role("option", name=option).first.click()

    def write(self, label, words):
        with self.answered():
            self.page.get_by_label(label, exact=True).last.fill(words)
            self.page.keyboard.press("Tab")

    def pick(self, selector):
        """Clicks an element of a chart or block. A link is clicked on its line, near its end."""
        element = self.page.locator(selector).first
        element.scroll_into_view_if_needed()
        point = element.evaluate("""element => {
          const line = element.matches("[data-ends]") && element.querySelector("path");
          const at = line && line.getPointAtLength(line.getTotalLength() - 8).matrixTransform(line.getScreenCTM());
          return at && [at.x, at.y];
        }""")
        with self.answered():
            self.page.mouse.click(*point) if point else element.click()

    def close_drawer(self):
        with self.answered():
            self.page.get_by_role("dialog").get_by_label("Close").click()

    def _check(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.address}/"):
            self.faults.append(f"a request for {request.url}")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
