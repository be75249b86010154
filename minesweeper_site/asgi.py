import os

import django

from minesweeper_site import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minesweeper_site.settings")
environment.is_serving = True
django.setup(set_prefix=False)

from minesweeper_site.hosting.worker import Worker  # noqa: E402  # it imports models

application = Worker()
