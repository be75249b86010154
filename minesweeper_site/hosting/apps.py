from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class HostingConfig(AppConfig):
    name = "minesweeper_site.hosting"
    verbose_name = "The site"

    def ready(self) -> None:
        autodiscover_modules("slots")
