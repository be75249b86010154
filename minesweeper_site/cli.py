"""`manage.py` and the installed `minesweeper` command."""

import atexit
import gc
import os
import sys

from django import db
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from minesweeper_site import environment
from minesweeper_site.common.commands import site_version

_INTERRUPTED = 130
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def main() -> None:
    if sys.argv[1:] == ["--version"]:  # Django would print its own version
        print(site_version())
        return
    # What Django loads lasts to the end. Collecting it, meanwhile and on exit, would take over a
    # third of a short command's time.
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "minesweeper_site.settings")
    try:
        # Import the settings first, because Django reports a bad one as "Unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
        environment.refuse_misspelt_names()
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except (ImproperlyConfigured, db.Error, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit("Error: " + " ".join(_explained(error).split()))


def _explained(error: Exception) -> str:
    if not isinstance(error, db.Error):
        return str(error)
    if db.connection.vendor == "postgresql":
        return f"Cannot use the database that DATABASE_URL names: {error}"
    reason = str(error).removesuffix(".")
    hint = " Run `migrate` or `serve` first." if "no such table" in reason else ""
    return f"Cannot use the database {db.connection.settings_dict['NAME']}: {reason}.{hint}"
