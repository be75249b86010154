"""What the core keeps about a player: their games, and the records that follow from them."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q
from django.utils.translation import gettext as _

from games.models import (
    BestTime,
    BoardKind,
    Challenge,
    CleanRecord,
    Game,
    PlayerStats,
    Presence,
    SeenBoard,
    StoredMove,
    StoredReview,
)
from games.players import Player
from games.selectors import download
from games.selectors.presence import last_seen
from games.services import owners, presence, pruning, results
from minesweeper_site.accounts import registry
from minesweeper_site.accounts.models import User

_STATS = ("size", "wins", "losses", "ranked_wins", "streak", "best_streak")
_BEST_TIMES = ("size", "board_kind", "no_flag", "span", "since", "elapsed_ms")
_CLEAN_WINS = ("size", "board_kind", "mastery", "streak", "best_streak")


def _best_time(row: BestTime) -> dict[str, object]:
    return {name: getattr(row, name) for name in _BEST_TIMES} | {
        "no_guess": row.board_kind == BoardKind.NO_GUESS,
        "efficiency": row.efficiency_percent,
    }


@registry.register
class GameData(registry.PlayerData):
    order = registry.Order.GAMES
    models = (
        Game,
        StoredMove,
        StoredReview,
        PlayerStats,
        BestTime,
        CleanRecord,
        Challenge,
        SeenBoard,
    )

    def claim(self, guest_key: str, user: User) -> Iterable[str]:
        warning = _(
            "Your entry for “%(game)s” is held until staff have looked at it: before it began, "
            "this browser had explored the same board as a guest."
        )
        return [warning % {"game": held} for held in owners.claim_guest_games(guest_key, user)]

    def erase(self, user: User) -> None:
        owners.erase_games(Game.objects.filter(user=user))

    def export(self, user: User) -> Mapping[str, registry.Section]:
        return {
            "stats": user.stats.values(*_STATS),
            "best_times": map(_best_time, user.best_times.all()),
            "clean_wins": user.clean_records.values(*_CLEAN_WINS),
            "games": download.games_of(user),
            "challenges_seen": download.challenges_seen_by(user),
        }

    def recent_guest(self) -> Q:
        return pruning.recent_player()

    def prune(self) -> Iterable[str]:
        return [f"Stale guest games removed: {pruning.prune_guest_games()}."]

    def void(self, game_ids: Collection[int]) -> None:
        results.strike_results(game_ids)


@registry.register
class PresenceData(registry.PlayerData):
    order = registry.Order.GAMES
    models = (Presence,)

    def claim(self, guest_key: str, user: User) -> Iterable[str]:
        presence.claim_presence(Player(guest_key=guest_key), Player(user.pk))
        return ()

    def erase(self, user: User) -> None:
        presence.forget_presence(Player(user.pk))

    def export(self, user: User) -> Mapping[str, registry.Section]:
        player = Player(user.pk)
        return {"presence": {"last_seen": last_seen([player]).get(player.key)}}

    def prune(self) -> Iterable[str]:
        presence.prune_presence()
        return ()
