from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from games.services import stats
from minesweeper_site.accounts.models import User
from minesweeper_site.common.commands import StandaloneCommand
from minesweeper_site.common.english import counted

PLAYERS_AT_A_TIME = 100


class Command(StandaloneCommand):
    help = "Works out every player's figures again from their games, and reports any difference."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--check", action="store_true", help="change nothing, and fail if a figure is wrong"
        )

    def handle(self, *args: Any, check: bool, **options: Any) -> None:
        names = dict(User.objects.order_by("pk").values_list("pk", "username"))
        user_ids, wrong = list(names), 0
        starts = range(0, len(user_ids), PLAYERS_AT_A_TIME)
        for start in tqdm(starts, "Rebuilding", unit=" batches", delay=1, disable=None):
            for user_id in stats.in_doubt(user_ids[start : start + PLAYERS_AT_A_TIME]):
                differences = stats.rebuild(user_id, dry_run=check)
                wrong += bool(differences)
                for difference in differences:
                    self.stdout.write(f"{names[user_id]}: {difference}")
        if wrong and check:
            raise CommandError(
                f"The figures of {counted(wrong, 'player')} are wrong. "
                "Run rebuild_stats without --check to correct them."
            )
        outcome = f"corrected {wrong}" if wrong else "no differences"
        self.stdout.write(f"Checked {counted(len(names), 'player')}: {outcome}.")
