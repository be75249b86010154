from typing import Any

from minesweeper_site.accounts import registry
from minesweeper_site.common.commands import StandaloneCommand
from minesweeper_site.hosting.databases import name_of_database


class Command(StandaloneCommand):
    help = "Remove stale guest games, sessions and rate limits, and whatever else has expired."

    def handle(self, *args: Any, **options: Any) -> None:
        for line in registry.prune():
            self.stderr.write(line, style_func=str)
        self.stderr.write(f"Pruned {name_of_database()}.", style_func=str)
