import re

from django.core.files.base import ContentFile, File
from whitenoise.storage import CompressedManifestStaticFilesStorage

_IMPORT = r"""(?P<matched>(?P<keyword>from |import |import\()"(?P<url>\.{1,2}/[\w./-]+\.js)")"""
_COMMENT_LINE = re.compile(rb"^ *//.*", re.MULTILINE)


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Hashed, compressed static files, with the imports between ES modules hashed too."""

    # Django's own support for modules also takes comments in other apps' scripts for imports.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((_IMPORT, '%(keyword)s"%(url)s"'),)),
    )

    def _save(self, name: str, content: File[bytes]) -> str:
        """Our scripts lose their comments, which players need not download. Line numbers stay."""
        if name.startswith("js/"):
            content = ContentFile(_COMMENT_LINE.sub(b"", b"".join(content.chunks())))
        return str(super()._save(name, content))

    def stored_name(self, name: str) -> str:
        # Pages also render where nothing has been collected, as in tests and the shell.
        return str(super().stored_name(name)) if self.hashed_files else name
