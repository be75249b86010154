"""A checkout's own settings, with what the benchmark needs in order to measure it.

Any version of the site loads this file, so it imports nothing from this checkout's tests.
"""

import atexit
import os
import random
import secrets  # noqa: F401  # imported first, so that IDs and keys keep the real SystemRandom
import time
from pathlib import Path

from django.core.management.base import BaseCommand
from django.db.backends.signals import connection_created

from minesweeper_site.settings import *  # noqa: F403

FOLDER = Path(os.environ["WIDTH_FOLDER"])

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # hashing is not measured
SPEED_LIMITS = dict.fromkeys(SPEED_LIMITS, 10**9)  # noqa: F405  # a script's win is not held


class SeededRandom(random.Random):
    """Gives every version the same boards and puzzles."""

    def __init__(self):
        super().__init__((FOLDER / "seed").read_text())


random.SystemRandom = SeededRandom

_queries = os.open(FOLDER / "queries", os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def _count_query(execute, *arguments):
    """One byte a query, so that the file's size is the count for all processes."""
    os.write(_queries, b".")
    return execute(*arguments)


def _count_queries_of(connection, **_):
    if _count_query not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _count_query)


def _report_command_cpu(started):
    children = os.times().children_user + os.times().children_system
    (FOLDER / "command-cpu").write_text(str(time.process_time() + children - started))


def _timed_run(command, argv, run=BaseCommand.run_from_argv):
    """Leaves out the start of Python and Django, which is the same for every command."""
    atexit.register(_report_command_cpu, time.process_time())
    return run(command, argv)


if "WIDTH_UNCOUNTED" not in os.environ:
    connection_created.connect(_count_queries_of)
    BaseCommand.run_from_argv = _timed_run
