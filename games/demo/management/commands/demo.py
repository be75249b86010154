from random import Random
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser

from games.demo.population import Population
from games.demo.removal import has_real_players, remove_all
from games.models import Game
from games.selectors.daily import ARCHIVE
from games.services.zones import adopt_time_zone
from minesweeper_site.common.commands import StandaloneCommand
from minesweeper_site.common.english import counted

MAX_PLAYERS = 1000


class Command(StandaloneCommand):
    help = "Fills the database with demonstration players and all that they do."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=int, default=30, help="how many (default: 30)")
        parser.add_argument("--days", type=int, default=42, help="how far back (default: 42)")
        parser.add_argument("--force", action="store_true", help="even beside real players")
        parser.add_argument("--remove", action="store_true", help="remove all that it ever added")

    def handle(self, *args: Any, players: int, days: int, force: bool, **options: Any) -> None:
        if options["remove"]:
            self._report("Removed", *remove_all())
            return
        if not 1 <= players <= MAX_PLAYERS:
            raise CommandError(f"--players is from 1 to {MAX_PLAYERS}, not {players}.")
        if not 1 <= days <= ARCHIVE.days:
            raise CommandError(f"--days is from 1 to {ARCHIVE.days}, not {days}.")
        call_command("migrate", interactive=False, verbosity=0)
        if has_real_players() and not force:
            raise CommandError(
                "This database has real players, whose leaderboards the demonstration would join. "
                "Set MINESWEEPER_DATA_DIR to another folder, or add --force."
            )
        adopt_time_zone()
        population, games_before = Population(players, days, Random()), Game.objects.count()
        population.play(shows_progress=options["verbosity"] > 0)
        self._report("Added", players, Game.objects.count() - games_before)
        regular = population.users[0].username
        self.stdout.write(f"To see the site as {regular}, get a link with: reset_link {regular}")

    def _report(self, verb: str, players: int, games: int) -> None:
        self.stdout.write(f"{verb} {counted(players, 'player')} and {counted(games, 'game')}.")
