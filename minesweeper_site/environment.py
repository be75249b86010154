"""Reads the operator's environment variables, and says what is wrong with a mistaken one."""

import difflib
import os
import re
import secrets
import tempfile
import unicodedata
from email.utils import parseaddr
from functools import cache
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import available_timezones

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from minesweeper_site import settings_file, zone_names
from minesweeper_site.common import disk

# Set by `serve` for its workers when it listens beyond loopback: the address that it listens on.
LISTENS_ON = "_MINESWEEPER_LISTENS_ON"
# A server sets this before it reads the settings, so that its threads share a connection pool.
# Commands connect directly, which lets them report why a connection failed.
is_serving = False

SECONDS_TO_WAIT_FOR_DATABASE = 3
CONNECTIONS_IN_POOL = 8
LONGEST_SITE_NAME = 40

NAMES = (
    "DATABASE_URL",
    "MINESWEEPER_DATA_DIR",
    "MINESWEEPER_DEBUG",
    "MINESWEEPER_DURABILITY",
    "MINESWEEPER_EMAIL_FROM",
    "MINESWEEPER_EMAIL_URL",
    "MINESWEEPER_GUESTS",
    "MINESWEEPER_PUBLIC_URL",
    "MINESWEEPER_RATE_LIMITS",
    "MINESWEEPER_SECRET_KEY",
    "MINESWEEPER_SIGNUP",
    "MINESWEEPER_SITE_NAME",
    "MINESWEEPER_SPEED_LIMITS",
    "MINESWEEPER_TIME_ZONE",
    "MINESWEEPER_TRUSTED_PROXY",
)
_PREFIX = "MINESWEEPER_"
_TLS_OPTIONS = {
    **dict.fromkeys(["", "tls=on", "tls=true", "tls=yes", "tls=1"], True),
    **dict.fromkeys(["tls=off", "tls=false", "tls=no", "tls=0"], False),
}


def refuse_misspelt_names() -> None:
    """Refuse only near misses, since container platforms set names such as MINESWEEPER_PORT."""
    known = (*NAMES, settings_file.VARIABLE)
    by_ending = {name.removeprefix(_PREFIX): name for name in known}
    for name in os.environ:
        if name.startswith(_PREFIX) and name not in known:
            for meant in difflib.get_close_matches(name.removeprefix(_PREFIX), by_ending, 1, 0.8):
                raise ImproperlyConfigured(
                    f"There is no setting {name}. Did you mean {by_ending[meant]}?"
                )


def text(name: str) -> str:
    settings_file.load(NAMES)  # does nothing after the first call
    return os.environ.get(name, "").strip()


def choice(name: str, *choices: str) -> str:
    """One of `choices`; the first is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {value!r}.")
    return value


def site_name() -> str:
    name = text("MINESWEEPER_SITE_NAME")
    # Cc is a line break or the like, and Cs a byte that was not text.
    if len(name) > LONGEST_SITE_NAME or {"Cc", "Cs"} & set(map(unicodedata.category, name)):
        raise ImproperlyConfigured(
            f"MINESWEEPER_SITE_NAME must be one line of at most {LONGEST_SITE_NAME} characters."
        )
    return " ".join(name.split())


def time_zone() -> str:
    if not (given := text("MINESWEEPER_TIME_ZONE")):
        return "UTC"
    zones = {name.lower(): name for name in available_timezones()}
    if zone := zones.get(given.lower()):
        if name := zone_names.name_on_this_system(zone):
            return name
        raise ImproperlyConfigured(
            f"MINESWEEPER_TIME_ZONE is {zone}, which this system lacks. Update its tzdata package."
        )
    by_city = {name.rpartition("/")[2]: zones[name] for name in sorted(zones, reverse=True)}
    near = difflib.get_close_matches(given.lower().rpartition("/")[2], by_city, 1, 0.8)
    example = by_city[near[0]] if near else "America/Los_Angeles"
    raise ImproperlyConfigured(
        f"MINESWEEPER_TIME_ZONE must name a zone, such as {example}, not {given!r}."
    )


def data_dir() -> Path:
    folder = Path(text("MINESWEEPER_DATA_DIR") or platformdirs.user_data_path("minesweeper-site"))
    return folder.expanduser().resolve()


def prepare_data_dir(folder: Path) -> None:
    """Create the folder. Call this before writing to it: importing the settings does not."""
    try:
        disk.make_private_folder(folder)
    except OSError as error:
        raise _unusable(folder, error) from None


@cache
def secret_key(folder: Path) -> str:
    if given := text("MINESWEEPER_SECRET_KEY"):
        return given
    prepare_data_dir(folder)
    path = folder / "secret_key"
    try:
        if not path.exists():
            _create_once(path, secrets.token_urlsafe(50))
        key = path.read_text().strip()
    except OSError as error:
        raise _unusable(folder, error) from None
    if not key:
        raise ImproperlyConfigured(f"{path} is empty. Delete it, and a new key will be made.")
    return key


def _create_once(path: Path, content: str) -> None:
    """Link a finished private file into place, so that servers starting together agree."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(content)
        disk.sync_file(Path(draft))
        os.link(draft, path)
    except FileExistsError:
        pass
    finally:
        Path(draft).unlink()
    disk.sync_folder(path.parent)


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use {folder} for data ({error.strerror}). "
        "Set MINESWEEPER_DATA_DIR to a folder that you can write to."
    )


def database(folder: Path) -> dict[str, Any]:
    durability = choice("MINESWEEPER_DURABILITY", "full", "normal")
    if url := text("DATABASE_URL"):
        return _postgresql(url) | {"DURABILITY": durability}
    return {
        "ENGINE": "minesweeper_site.hosting.sqlite",
        "NAME": folder / "minesweeper.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # SQLite has no row locks: a transaction must take the write lock before it reads.
            "transaction_mode": "IMMEDIATE",
            "timeout": SECONDS_TO_WAIT_FOR_DATABASE,
            # On macOS only a "full" fsync reaches the disk.
            "init_command": f"PRAGMA synchronous={durability}; PRAGMA fullfsync=on",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    hint = "DATABASE_URL must look like postgres://user:password@host:5432/database."
    _require_encoded_password("DATABASE_URL")
    try:
        config: dict[str, Any] = dict(
            dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True)
        )
    except ValueError:
        raise ImproperlyConfigured(hint) from None
    if config["ENGINE"] != "django.db.backends.postgresql" or not config["NAME"]:
        raise ImproperlyConfigured(hint)
    config["ENGINE"] = "minesweeper_site.hosting.postgresql"
    config["OPTIONS"] = {
        "connect_timeout": SECONDS_TO_WAIT_FOR_DATABASE,
        "tcp_user_timeout": 10_000,
        **config.get("OPTIONS", {}),
    }
    if is_serving:
        # Each request hands its connection back, and our backend checks the one that it is given.
        config |= {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": False}
        config["OPTIONS"]["pool"] = {
            "min_size": 2,
            "max_size": CONNECTIONS_IN_POOL,
            "timeout": SECONDS_TO_WAIT_FOR_DATABASE,
            # By default the pool backs off for minutes, and so would be slow to recover.
            "reconnect_timeout": 1,
        }
    return config


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    _require_encoded_password(name)
    try:
        url = urlsplit(text(name))
        is_bare = url.path in ("", "/") and not url.fragment
        if url.scheme in schemes and url.hostname and url.port != 0 and is_bare:
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must look like {example}, with no path.")


def _require_encoded_password(name: str) -> None:
    """An unencoded /, ? or # would make part of the password be read as a host, port or path."""
    if re.match(r"\w+://[^/?#]*:[^/?#@]*(@[^/?#]*)?[/?#][^=]*@", text(name)):
        raise ImproperlyConfigured(
            f"The password in {name} must have %2F in place of /, %3F of ? and %23 of #."
        )


def public_url() -> SplitResult | None:
    """The site's URL, normalised as browsers write it in the Origin header."""
    url = _url("MINESWEEPER_PUBLIC_URL", ("http", "https"), "https://mines.example.org")
    if url is None:
        return None
    host = url.netloc.rpartition("@")[2].lower()
    host = host.removesuffix(":443" if url.scheme == "https" else ":80")
    if not split_domain_port(host)[0]:
        raise ImproperlyConfigured(
            "MINESWEEPER_PUBLIC_URL must name one host, in ASCII letters, digits, dots and hyphens."
        )
    return SplitResult(url.scheme, host, "", "", "")


def trusted_proxies() -> tuple[IPv4Network | IPv6Network, ...]:
    entries = text("MINESWEEPER_TRUSTED_PROXY").replace(",", " ").split()
    try:
        return tuple(ip_network(entry) for entry in entries)
    except ValueError:
        raise ImproperlyConfigured(
            "MINESWEEPER_TRUSTED_PROXY must hold the proxy's IP address, such as 127.0.0.1, "
            "or a list of addresses and networks, such as ::1,10.0.0.0/24."
        ) from None


def mail_server() -> dict[str, Any] | None:
    example = "smtp://user:password@mail.example.org:587"
    url = _url("MINESWEEPER_EMAIL_URL", ("smtp", "smtps"), example)
    if url is None:
        return None
    if public_url() is None:
        raise ImproperlyConfigured(
            "MINESWEEPER_EMAIL_URL needs MINESWEEPER_PUBLIC_URL, for the links in its messages."
        )
    if (uses_tls := _TLS_OPTIONS.get(url.query.lower())) is None:
        raise ImproperlyConfigured("The only option of MINESWEEPER_EMAIL_URL is ?tls=off.")
    implicit_tls = url.scheme == "smtps" or url.port == 465  # port 465 always means TLS
    if implicit_tls and not uses_tls:
        raise ImproperlyConfigured(
            "MINESWEEPER_EMAIL_URL cannot have ?tls=off with smtps or port 465, which mean TLS."
        )
    user, password = unquote(url.username or ""), unquote(url.password or "")
    if not (user + password).isascii() or bool(user) != bool(password):
        raise ImproperlyConfigured(
            "MINESWEEPER_EMAIL_URL takes a user and a password together, in ASCII, or neither."
        )
    return {
        "host": url.hostname,
        "port": url.port or (465 if implicit_tls else 587),
        "user": user,
        "password": password,
        "ssl": implicit_tls,
        "tls": uses_tls and not implicit_tls,
    }


def mail_sender() -> str:
    sender = text("MINESWEEPER_EMAIL_FROM")
    if sender and not (sender.isprintable() and "@" in parseaddr(sender)[1].strip("@")):
        raise ImproperlyConfigured(
            "MINESWEEPER_EMAIL_FROM must look like mines@example.org or Club <mines@example.org>."
        )
    return sender


def speed_limits() -> dict[str, float]:
    """The 3BV/s above which a win waits for staff, by size."""
    limits = {"small": 15.0, "medium": 10.0, "expert": 10.0, "evil": 10.0}
    for entry in filter(None, text("MINESWEEPER_SPEED_LIMITS").split(",")):
        size, _, limit = (part.strip() for part in entry.partition("="))
        if size not in limits or not limit.replace(".", "", 1).isdecimal():
            raise ImproperlyConfigured(
                "MINESWEEPER_SPEED_LIMITS must look like small=15,medium=10,expert=10."
            )
        limits[size] = float(limit)
    return limits
