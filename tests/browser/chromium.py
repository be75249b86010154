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
    # With these three, each navigation would set up a new frame, and often a new process.
    "RenderDocument",
    "ProactivelySwapBrowsingInstance",
    "BackForwardCache",
    "SpareRendererForSitePerProcess",
)
_V8_FLAGS = (
    "--max-opt=1",  # a page is gone before optimised code would repay its compiling
    "--no-lazy-feedback-allocation",
    "--no-flush-bytecode",
    "--min-semi-space-size=16",  # with the next two, fewer and cheaper garbage collections
    "--initial-old-space-size=512",
    "--single-threaded-gc",
)
# These save CPU when pages live for a second or two. Benchmarks go without, as players do.
FOR_SHORT_VISITS = (
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-site-isolation-trials",
    f"--js-flags={' '.join(_V8_FLAGS)}",
)


def find_chromium(playwright):
    own = playwright.chromium.executable_path
    on_path = next(filter(None, map(shutil.which, _NAMES)), None)
    return on_path or (own if Path(own).exists() else None)


def launch(playwright, *flags):
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright),
        args=[f"--disable-features={','.join(_FEATURES_OFF)}", *flags],
    )
