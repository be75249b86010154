from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in

from minesweeper_site.accounts.signals import deleting_account


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games import receivers

        user_logged_in.connect(receivers.bring_guest_games)
        deleting_account.connect(receivers.erase_account_games)
