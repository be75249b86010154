"""Finding and starting a Chromium."""

import shutil
from pathlib import Path

HOW_TO_GET_ONE = (
    "No Chromium: install your system's (apt install chromium), "
    "or run `uv run playwright install chromium`."
)
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def find_chromium(playwright):
    own = playwright.chromium.executable_path
    on_path = next(filter(None, map(shutil.which, _NAMES)), None)
    return on_path or (own if Path(own).exists() else None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright))
