from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "minesweeper_site.accounts"

    def ready(self) -> None:
        from minesweeper_site.accounts.services import adopt_preferences

        # A signal, so that every way in counts: sign-up, sign-in and the admin's own form.
        user_logged_in.connect(adopt_preferences)
