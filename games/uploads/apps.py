from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class UploadsConfig(AppConfig):
    name = "games.uploads"

    def ready(self) -> None:
        from games.selectors import download
        from games.uploads import modes, receivers, selectors  # noqa: F401  # modes register

        user_logged_in.connect(receivers.bring_guest_along)
        download.SECTIONS["uploads"] = selectors.uploads_for_download
