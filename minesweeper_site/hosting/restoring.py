"""Makes a backup the site's data, and keeps what it replaces."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from minesweeper_site.accounts.sessions import SessionStore
from minesweeper_site.common import disk
from minesweeper_site.hosting import ancestry, copying, databases, locks, preparation, snapshots

KEPT_FILES = "replaced-????????-??????-??????.sqlite3"

# A server that goes on running trusts its copy of a game while the version is the same. So a game
# that comes back with the same version, but another state, gets a new one.
_STATE = "md5(ROW(public_id, cells, status, move_count, elapsed_ms)::text)"
_NOTE_GAMES = (
    "CREATE TEMPORARY TABLE replaced ON COMMIT DROP AS "
    f"SELECT id, version, {_STATE} AS state FROM games_game"
)
_RAISE_VERSIONS = (
    "UPDATE games_game SET version = replaced.version + 1 FROM replaced WHERE "
    f"replaced.id = games_game.id AND replaced.version = games_game.version AND state <> {_STATE}"
)


def restore(path: Path, *, over_another_site: bool = False) -> Path | None:
    """Returns where the data that it replaced is kept, if there was any."""
    folder: Path = settings.DATA_DIR
    _require_sqlite_file(path)
    with locks.nobody_serving(), snapshots.writing(folder), snapshots.draft_in(folder) as draft:
        _check_and_upgrade(path, draft)
        if not over_another_site and _would_replace_another_site(draft):
            raise CommandError(
                f"{path} is a backup of another site than {databases.name_of_database()}. "
                "Check the settings. To replace that site all the same, add --over-another-site."
            )
        kept = folder / f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
        if connection.vendor == "sqlite":
            _swap_files(draft, kept)
        else:
            _swap_rows(draft, kept)
    return kept if kept.exists() else None


def has_foreign_sessions() -> bool:
    """Whether the latest session was signed with another key than this site's."""
    latest = Session.objects.order_by("expire_date").last()
    try:
        if latest:
            signing.Signer(salt=SessionStore().key_salt).unsign(latest.session_data)
    except signing.BadSignature:
        return True
    return False


def _require_sqlite_file(path: Path) -> None:
    if not path.is_file():
        raise CommandError(f"There is no file {path}.")
    with path.open("rb") as file:
        if file.read(len(snapshots.SQLITE_HEADER)) != snapshots.SQLITE_HEADER:
            raise CommandError(f"{path} is not a backup of this site.")


def _check_and_upgrade(path: Path, draft: Path) -> None:
    snapshots.copy_file(path, draft)
    with snapshots.reading(path), copying.sqlite_database(draft) as file:
        if not databases.is_a_site(file):
            raise CommandError(f"{path} is not a backup of this site.")
        if snapshots.is_from_newer_version(MigrationLoader(file)):
            raise CommandError(f"{path} is from a newer version of the site. Upgrade first.")
        call_command("migrate", database=file.alias, interactive=False, verbosity=0)
        snapshots.check_tables(file)
        if connection.vendor == "sqlite":
            with file.cursor() as cursor:  # from its first moment, nothing takes it for a backup
                cursor.execute("PRAGMA journal_mode=WAL")


def _would_replace_another_site(draft: Path) -> bool:
    if databases.is_missing():
        return False
    site = connections[DEFAULT_DB_ALIAS]
    try:
        with copying.sqlite_database(draft) as backup:
            return not (databases.is_empty(site) or ancestry.are_one_site(backup, site))
    except DatabaseError as error:
        if snapshots.is_damage(error):  # which is when a restore is needed most
            return False
        raise


def _swap_files(draft: Path, kept: Path) -> None:
    """Replace the file by renaming, which also works if the database is too damaged to read."""
    live = databases.live_file()
    with locks.copying():
        connection.close()
        if live.exists():
            _keep_file(live, kept)
        for suffix in ("-shm", "-wal", "-journal"):
            with suppress(FileNotFoundError):
                Path(f"{live}{suffix}").rename(f"{kept}{suffix}")
        disk.sync_folder(live.parent)  # or a power cut could leave the old log with the new file
        disk.put_in_place(draft, live)


def _keep_file(live: Path, kept: Path) -> None:
    # The last connection to close folds the log in, so that one file holds everything.
    with suppress(sqlite3.Error), closing(sqlite3.connect(live)) as last:
        last.execute("PRAGMA fullfsync=on")
        last.execute("PRAGMA schema_version")
    try:
        kept.hardlink_to(live)  # so that the site is at no moment without a database
    except OSError:  # a file system without links
        live.rename(kept)


def _swap_rows(draft: Path, kept: Path) -> None:
    """Replace the rows in one transaction, so that other servers see the old site or the new."""
    site = connections[DEFAULT_DB_ALIAS]
    if snapshots.is_from_newer_version(MigrationLoader(site)):
        raise CommandError(
            f"A newer version of the site, or another program, made {databases.name_of_database()}."
        )
    preparation.migrate()
    tables = ", ".join(map(connection.ops.quote_name, copying.site_tables()))
    with locks.copying(), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {tables}")
        with snapshots.draft_in(kept.parent) as former:
            snapshots.export_rows(former)
            disk.put_in_place(former, kept)
        cursor.execute(_NOTE_GAMES)
        with copying.sqlite_database(draft) as file:
            copying.replace_rows(file, site)
        cursor.execute(_RAISE_VERSIONS)
