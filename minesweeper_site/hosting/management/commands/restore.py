from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from minesweeper_site.common.commands import StandaloneCommand
from minesweeper_site.hosting.backups import restore


class Command(StandaloneCommand):
    help = "Check a backup, then make it the site's data. What it replaces is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        kept = restore(file)
        self.stderr.write(f"Restored {file}.", style_func=str)
        if kept:
            self.stderr.write(f"What it replaced is kept in {kept}", style_func=str)
