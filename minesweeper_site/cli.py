"""`manage.py` and the installed `minesweeper` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minesweeper_site.settings")
    try:
        # Django hides a mistaken setting behind "Unknown command", so meet it first.
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        execute_from_command_line()
    except (ImproperlyConfigured, DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit("Error: " + " ".join(str(error).split()))
