"""Save a screenshot of the page as docs/images/page.png. First run `memdb demo --keep` and `memdb serve`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"


def main(origin: str = "http://127.0.0.1:8420") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1180, "height": 810}, device_scale_factor=1.5, locale="en-US")
        page.goto(f"{origin}/#/fact?scope=demo&key=learned/user/home")
        page.wait_for_selector(".story")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main(*sys.argv[1:])
