"""Reads the operator's environment variables, and says what is wrong with a mistaken one."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

# Set by `serve` for its workers when it listens beyond loopback.
ANY_HOST = "_MINESWEEPER_ANY_HOST"


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def choice(name: str, *choices: str) -> str:
    """One of `choices`; the first is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def data_dir() -> Path:
    folder = Path(text("MINESWEEPER_DATA_DIR") or platformdirs.user_data_path("minesweeper-site"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from None
    return folder


def secret_key(folder: Path) -> str:
    if given := text("MINESWEEPER_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from None


def _create_once(path: Path, content: str) -> None:
    """Link a finished private file into place, so that servers starting together agree."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.link(draft, path)
    except FileExistsError:
        pass
    finally:
        Path(draft).unlink()


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use {folder} for data ({error.strerror}). "
        "Set MINESWEEPER_DATA_DIR to a folder that you can write to."
    )


def database(folder: Path) -> dict[str, Any]:
    if url := text("DATABASE_URL"):
        return _postgresql(url)
    durability = choice("MINESWEEPER_DURABILITY", "normal", "full")
    return {
        "ENGINE": "minesweeper_site.hosting.sqlite",
        "NAME": folder / "minesweeper.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # SQLite has no row locks: a transaction must take the write lock before it reads.
            "transaction_mode": "IMMEDIATE",
            "timeout": 3,
            "init_command": f"PRAGMA synchronous={durability}",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    hint = "DATABASE_URL must look like postgres://user:password@host:5432/database."
    try:
        config = dict(dj_database_url.parse(url, conn_max_age=None))
    except ValueError:
        raise ImproperlyConfigured(hint) from None
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise ImproperlyConfigured(hint)
    return config


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        url = urlsplit(text(name))
        if url.scheme in schemes and url.hostname and url.port != 0 and url.path in ("", "/"):
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must look like {example}, with no path.")


def public_url() -> SplitResult | None:
    return _url("MINESWEEPER_PUBLIC_URL", ("http", "https"), "https://mines.example.org")


def mail_server() -> dict[str, Any] | None:
    example = "smtp://user:password@mail.example.org:587"
    url = _url("MINESWEEPER_EMAIL_URL", ("smtp", "smtps"), example)
    if url is None:
        return None
    if public_url() is None:
        raise ImproperlyConfigured(
            "MINESWEEPER_EMAIL_URL needs MINESWEEPER_PUBLIC_URL, for the links in its messages."
        )
    implicit_tls = url.scheme == "smtps"
    return {
        "host": url.hostname,
        "port": url.port or (465 if implicit_tls else 587),
        "user": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "ssl": implicit_tls,
        "tls": not implicit_tls and parse_qs(url.query).get("tls") != ["off"],
    }


def speed_limits() -> dict[str, float]:
    """The 3BV/s above which a win waits for staff, by size."""
    limits = {"small": 15.0, "medium": 10.0, "expert": 10.0}
    for entry in filter(None, text("MINESWEEPER_SPEED_LIMITS").split(",")):
        size, _, limit = (part.strip() for part in entry.partition("="))
        if size not in limits or not limit.replace(".", "", 1).isdecimal():
            raise ImproperlyConfigured(
                "MINESWEEPER_SPEED_LIMITS must look like small=15,medium=10,expert=10."
            )
        limits[size] = float(limit)
    return limits
