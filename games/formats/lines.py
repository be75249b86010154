"""The numbered lines of a text board file, and refusals that point at one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from games.formats.errors import FormatError

# Room for the largest board in the wordiest form, and small enough to go through line by line.
MAX_CHARACTERS = 200_000
# What editors and spreadsheets leave around a line's content.
PADDING = ' \t,;|"'


class Line(NamedTuple):
    number: int
    text: str

    @property
    def content(self) -> str:
        return self.text.strip(PADDING)

    def error(self, reason: str) -> FormatError:
        return FormatError(f"Line {self.number}: {reason}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turns the engine's refusal of a size or a mine count into one about this line."""
        try:
            yield
        except ValueError as error:
            raise self.error(str(error)) from None


def filled_lines(text: str) -> list[Line]:
    """The lines that hold more than padding."""
    if len(text.rstrip(PADDING + "\n")) > MAX_CHARACTERS:
        raise FormatError("There is too much text for one board: sides are at most 100 cells.")
    numbered = enumerate(text[: MAX_CHARACTERS + 1].split("\n"), 1)
    return [Line(number, line) for number, line in numbered if line.strip(PADDING)]
