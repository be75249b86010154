"""What rooms keep about a player: their names and results in each."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q

from games.rooms import records
from games.rooms.models import Entry, Member
from games.rooms.services import accounts, pruning, results
from minesweeper_site.accounts import registry
from minesweeper_site.accounts.models import User


@registry.register
class RoomData(registry.PlayerData):
    models = (Member, Entry)

    def claim(self, guest_key: str, user: User) -> Iterable[str]:
        accounts.sign_in(guest_key, user)
        return ()

    def rename(self, user: User, old_name: str) -> None:
        accounts.rename(user)

    def erase(self, user: User) -> None:
        accounts.erase(user)

    def export(self, user: User) -> Mapping[str, registry.Section]:
        return {"rooms": records.rooms_of(user)}

    def recent_guest(self) -> Q:
        return pruning.recent_member()

    def prune(self) -> Iterable[str]:
        closed = pruning.prune_rooms()
        return [f"Idle rooms closed: {closed}."] if closed else []

    def void(self, game_ids: Collection[int]) -> None:
        results.void_entries(game_ids)
