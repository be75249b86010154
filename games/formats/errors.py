"""The errors that readers raise."""

MAX_FILE_BYTES = 4 * 1024 * 1024


class FormatError(ValueError):
    """Input that cannot be read. The message is for the person who gave it, and says why."""


class FileTooLargeError(FormatError):
    pass


class NotTextError(FormatError):
    pass


class ReaderBusyError(FormatError):
    """The reader is busy. Nothing is wrong with the file, so it can be sent again shortly."""


def quoted(text: str, limit: int = 30) -> str:
    """A piece of someone's input, short and printable enough for a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:limit])
    return f"“{shown}{'…' if len(text) > limit else ''}”"
