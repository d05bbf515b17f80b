"""Pages are tested in a real browser. Import the fixtures `chromium` and `open_page` to use it."""

import os
import shutil
from collections.abc import Callable, Iterator

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, ConsoleMessage, Page, sync_playwright

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 740}
# The headless shell is Chromium without its windows, and runs these tests in two thirds of the time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
MISSING = "needs Chromium: install it (on Debian, apt install chromium), or set HIPTOSS_CHROMIUM to its path"
# A page ignores taps for a moment after each one. Only a test of double taps has to wait that out.
_TAKE_EVERY_TAP = """
document.adoptedStyleSheets = [new CSSStyleSheet()];
document.adoptedStyleSheets[0].replaceSync(".settling :is(main, dialog) { pointer-events: auto }");
"""
# A theme changes only colors, so the second one needs no other rule.
_RUN_AXE = """async () => {
  const [root, faults] = [document.documentElement.dataset, []];
  const before = root.theme;
  for (const [theme, only] of [["light", {}], ["dark", { runOnly: ["cat.color"] }]]) {
    root.theme = theme;
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...only });
    for (const { id, nodes } of violations.filter((each) => ["serious", "critical"].includes(each.impact))) {
      for (const { html, failureSummary } of nodes) faults.push([theme, id, html, failureSummary].join(": "));
    }
  }
  root.theme = before;
  return faults;
}"""


def find_chromium() -> str | None:
    return os.environ.get("HIPTOSS_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


# For one module at a time: Playwright's event loop is in the way of any test that runs its own.
@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    path = find_chromium()
    if path is None:
        pytest.skip(MISSING)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium: Browser) -> Iterator[Callable[..., Page]]:
    """`open_page(url, phone=False, theme="light")` is a new device, with cookies of its own.

    The test fails if a page throws, logs an error or breaks the content security policy.
    """
    devices = []
    faults: list[str] = []

    def note(message: ConsoleMessage) -> None:
        # Refusals and lost connections are tested on purpose. A missing static file never is.
        refused = message.text.startswith("Failed to load") and "/static/" not in message.location["url"]
        if message.type == "error" and not refused:
            faults.append(f"{message.text} ({message.location['url']})")

    def opened(url: str, *, phone: bool = False, theme: str = "light", double_taps: bool = False) -> Page:
        device = chromium.new_context(
            viewport=PHONE if phone else LAPTOP,
            has_touch=phone,
            is_mobile=phone,
            color_scheme=theme,
            reduced_motion="reduce",
            ignore_https_errors=True,  # the test's proxy signs its own certificate
        )
        devices.append(device)
        device.set_default_timeout(15_000)
        if not double_taps:
            device.add_init_script(_TAKE_EVERY_TAP)
        page = device.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(url)
        return page

    yield opened
    for device in devices:
        device.close()
    assert faults == []


def serious_faults(page: Page) -> list[str]:
    """Lists what axe-core holds against the page as it stands, in both themes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(_RUN_AXE)


def spills_sideways(page: Page) -> bool:
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
