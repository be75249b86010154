"""The staff's pages. Importing a module here registers its part of Django's admin."""

from django.conf import settings
from django.contrib import admin

from games.admin import boards, games, players, win_counts
from minesweeper_site.common.admin.display import NOTHING

__all__ = ["boards", "games", "players", "win_counts"]

admin.site.site_header = admin.site.site_title = f"{settings.SITE_NAME or 'Minesweeper'} staff"
admin.site.index_title = "Overview"
admin.site.empty_value_display = NOTHING
admin.site.enable_nav_sidebar = False  # the header has the links, and the lists need the width
