"""Loads the optional settings file into the environment, for the server and every command."""

import difflib
import os
import re
from collections.abc import Collection
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

VARIABLE = "MINESWEEPER_SETTINGS_FILE"

# Accept only lines that systemd reads the same way, since it may be given the same file.
_LINE = re.compile(
    r"""(?P<name>[A-Za-z_]\w*) \s*=\s*+
    (?: '(?P<single>[^']*)' | "(?P<double>[^"\\]*)" | (?!['"])(?P<bare>[^\\]*) )""",
    re.VERBOSE | re.ASCII,
)


def load(site_settings: Collection[str]) -> None:
    """Put the file's values into the environment, if a file is named there."""
    if not (path := os.environ.get(VARIABLE, "").strip()):
        return
    values = _read(path)
    if not Path(values.get("MINESWEEPER_DATA_DIR", "").strip()).is_absolute():
        raise ImproperlyConfigured(
            f"{path} must give MINESWEEPER_DATA_DIR as a full path, which is the same for everyone."
        )
    for name in values.keys() - {*site_settings}:  # other variables are allowed, unless near misses
        for meant in difflib.get_close_matches(name.upper(), site_settings, 1, 0.85):
            raise ImproperlyConfigured(f"{path} sets {name}. Did you mean {meant}?")
    for name in site_settings:
        if os.environ.get(name, "") not in ("", values.get(name)):
            raise ImproperlyConfigured(
                f"{name} is set in the environment, and {path} does not say the same. "
                "Unset it, or put it in that file."
            )
    os.environ.update(values)
    # Workers inherit the values. One that starts later must not read a file that was edited since.
    del os.environ[VARIABLE]


def _read(path: str) -> dict[str, str]:
    try:
        lines = Path(path).read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "it is not UTF-8")
        raise ImproperlyConfigured(
            f"Cannot read {path}, which {VARIABLE} names: {reason}."
        ) from None
    values = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith(("#", ";")):
            continue
        if "\0" in line or not (found := _LINE.fullmatch(line)):
            raise ImproperlyConfigured(
                f"Line {number} of {path} must look like NAME=value. "
                "Put a value in single quotes if it has a backslash or begins with a double quote."
            )
        values[found["name"]] = found["single"] or found["double"] or found["bare"] or ""
    return values
