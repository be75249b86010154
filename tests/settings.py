"""The site's own settings, kept away from the developer's data folder and configuration."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("MINESWEEPER_")]:
    del os.environ[_name]
os.environ["MINESWEEPER_DATA_DIR"] = tempfile.mkdtemp(prefix="minesweeper-tests-")
atexit.register(shutil.rmtree, os.environ["MINESWEEPER_DATA_DIR"], ignore_errors=True)
os.environ["TESTS_SEED_FILE"] = os.environ["MINESWEEPER_DATA_DIR"] + "/seed"

from tests.seeding.settings import *  # noqa: E402, F403
from tests.seeding.settings import DATA_DIR, DATABASES, STATIC_ROOT  # noqa: E402

STATIC_ROOT.mkdir()
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file rather than memory, so that tests with threads meet the real locks.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
