"""Gives a test the same boards and puzzles on every run, in this process and in its servers."""

import os
from pathlib import Path
from random import Random


def _seed_file():
    return Path(os.environ["TESTS_SEED_FILE"])


def seed(text):
    _seed_file().write_text(text)


def next_random():
    """Each call adds a byte to the file, so that no two get one seed, in whichever process."""
    with _seed_file().open("a+b", buffering=0) as file:
        file.write(b".")
        length = file.tell()
        file.seek(0)
        return Random(file.read(length))
