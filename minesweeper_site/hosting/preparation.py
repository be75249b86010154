"""What `serve` does before it listens. Any number of servers may do it at once."""

import hashlib
import inspect
import tempfile
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.management.commands import collectstatic
from django.core.management import call_command

from minesweeper_site.hosting import joining, locks, storage


def migrate() -> None:
    with locks.changing_schema():
        call_command("migrate", interactive=False, verbosity=0)


def collect_static_files() -> None:
    """Join, hash and compress the static files, unless they are the ones collected last time."""
    stamp, fingerprint = settings.DATA_DIR / "static.fingerprint", _fingerprint()
    root = Path(settings.STATIC_ROOT)
    with locks.preparing_data_folder():
        is_collected = stamp.exists() and (root / storage.StaticStorage.manifest_name).exists()
        if is_collected and stamp.read_text() == fingerprint:
            return
        stamp.unlink(missing_ok=True)
        # Django deletes a file before it writes it anew, and another server may be serving it.
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as draft:
            command = collectstatic.Command()
            command.storage = storage.StaticStorage(location=draft)
            call_command(command, interactive=False, verbosity=0)
            _move_files(Path(draft), root)
        stamp.write_text(fingerprint)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for module in (storage, joining):
        digest.update(inspect.getsource(module).encode())
    sources = {
        name: source.path(name)
        for finder in finders.get_finders()
        for name, source in finder.list([])
    }
    for name, path in sorted(sources.items()):
        digest.update(name.encode() + Path(path).read_bytes())
    return digest.hexdigest()


def _move_files(draft: Path, root: Path) -> None:
    for file in [path for path in draft.rglob("*") if path.is_file()]:
        target = root / file.relative_to(draft)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
