"""Finding and starting a Chromium."""

import shutil
from pathlib import Path

HOW_TO_GET_ONE = (
    "No Chromium: install your system's (apt install chromium-headless-shell), "
    "or run `uv run playwright install chromium`."
)
# The headless shell is the same engine with no window around it, at half the cost for each test.
_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
# A full Chromium loads two pages for each window's address bar, unless the first two features are
# off. This list replaces Playwright's own, so it repeats the two on which Playwright relies.
_FEATURES_OFF = (
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "PaintHolding",
)


def find_chromium(playwright):
    own = playwright.chromium.executable_path
    on_path = next(filter(None, map(shutil.which, _NAMES)), None)
    return on_path or (own if Path(own).exists() else None)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright),
        args=[f"--disable-features={','.join(_FEATURES_OFF)}"],
    )
