"""What players have joined, in all apps together."""

from collections.abc import Collection

from games.calls import CALLERS, Joined
from games.players import Player


def joined_by(players: Collection[Player]) -> dict[str, list[Joined]]:
    """By `Player.key`. Those who have joined nothing are left out."""
    found: dict[str, list[Joined]] = {}
    if known := [player for player in players if player.user_id or player.guest_key]:
        for caller in CALLERS:
            for player, joined in caller.joined(known):
                found.setdefault(player.key, []).append(joined)
    return found


def versions_of(topics: Collection[str]) -> dict[str, int]:
    return {topic: n for caller in CALLERS for topic, n in caller.versions(topics).items()}
