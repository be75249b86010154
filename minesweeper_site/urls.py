from django.contrib import admin
from django.urls import include, path

from games.views.socket import live
from minesweeper_site.hosting import installing
from minesweeper_site.hosting.views import healthz

urlpatterns = [
    path("", include("games.urls")),
    path("rooms/", include("games.rooms.urls")),
    path("", include("games.training.urls")),
    path("replays/", include("games.uploads.urls")),
    path("live/", live, name="live"),
    path("", include("minesweeper_site.accounts.urls")),
    path("admin/", include("games.admin.pages")),
    path("admin/", admin.site.urls),
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("offline/", installing.offline, name="offline"),
    path("healthz", healthz, name="healthz"),
]

handler400 = "minesweeper_site.hosting.error_pages.bad_request"
handler403 = "minesweeper_site.hosting.error_pages.forbidden"
handler404 = "minesweeper_site.hosting.error_pages.not_found"
handler500 = "minesweeper_site.hosting.error_pages.server_error"
