from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.module_loading import autodiscover_modules


class AccountsConfig(AppConfig):
    name = "minesweeper_site.accounts"

    def ready(self) -> None:
        from minesweeper_site.accounts.guests import claim_guest
        from minesweeper_site.accounts.services import adopt_preferences

        autodiscover_modules("player_data")
        # A signal covers every way to sign in: sign-up, the sign-in form and the admin's own.
        user_logged_in.connect(adopt_preferences)
        user_logged_in.connect(claim_guest)
