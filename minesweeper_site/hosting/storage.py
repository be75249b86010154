from collections.abc import Iterator
from functools import cache
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import Storage
from whitenoise.storage import CompressedManifestStaticFilesStorage

from minesweeper_site.hosting.joining import joined_script, joined_sheet

_LATER_IMPORT = r"""(?P<matched>import\("(?P<url>\./[\w./-]+\.js)"\))"""
_JOINERS = {"css": joined_sheet, "js": joined_script}  # by folder, so only for our own files


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Static files that are joined with their imports, then hashed and compressed."""

    # Django's own support for modules also takes comments in other apps' scripts for imports.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((_LATER_IMPORT, 'import("%(url)s")'),)),
    )

    def post_process(self, paths: dict[str, tuple[Storage, str]], **options: Any) -> Iterator[Any]:
        sources = {self.clean_name(name): source for name, source in paths.items()}

        @cache
        def read(name: str) -> str:
            storage, path = sources[name]
            with storage.open(path) as file:
                return str(file.read().decode().replace("\r\n", "\n"))

        joined = {}
        for name in sources:
            if join := _JOINERS.get(name.split("/")[0]):
                self.delete(name)
                joined[name] = (self, self.save(name, ContentFile(join(name, read).encode())))
        yield from super().post_process(sources | joined, **options)

    def stored_name(self, name: str) -> str:
        # Pages also render where nothing has been collected, as in tests and the shell.
        return str(super().stored_name(name)) if self.hashed_files else name
