from minesweeper_site.settings import *  # noqa: F403
from minesweeper_site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.seeding"]
