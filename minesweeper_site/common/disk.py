"""Makes files, and their names, outlast a power cut."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path


def sync_file(path: Path) -> None:
    with path.open("r+b") as file:
        _sync(file.fileno())


def sync_folder(folder: Path) -> None:
    """A file's name is kept in its folder, which syncing the file does not write out."""
    if sys.platform == "win32":  # which cannot open a folder
        return
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # a folder that we may write to, but not list
        os.sync()
        return
    try:
        _sync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some file systems have no such thing
            raise
    finally:
        os.close(descriptor)


def make_private_folder(folder: Path) -> None:
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for each in missing:
        sync_folder(each.parent)


def put_in_place(draft: Path, path: Path) -> None:
    """After a power cut, `path` is all of the old file or all of the new one."""
    sync_file(draft)
    draft.replace(path)
    sync_folder(path.parent)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's own cache
        import fcntl

        with suppress(OSError):  # not every file system has it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
