"""What uploads keep about a player. Each upload is also a game, which the core handles."""

from collections.abc import Iterable, Mapping

from games.models import Game
from games.uploads import selectors, services
from games.uploads.models import Upload
from minesweeper_site.accounts import registry
from minesweeper_site.accounts.models import User


@registry.register
class UploadData(registry.PlayerData):
    models = (Upload,)

    def claim(self, guest_key: str, user: User) -> Iterable[str]:
        services.claim_guest_uploads(guest_key, user)
        return ()

    def after_claim(self, user: User) -> None:
        services.erase_deleted_uploads(Game.objects.filter(user=user))

    def export(self, user: User) -> Mapping[str, registry.Section]:
        return {"uploads": selectors.uploads_for_download(user)}

    def prune(self) -> Iterable[str]:
        services.erase_deleted_uploads(Game.objects.all())
        return ()
