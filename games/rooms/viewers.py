"""Someone who looks at a room, and which of its panels they get."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property

from games.players import Player
from games.rooms import access
from games.rooms.models import Member
from games.rooms.snapshots import RoomSnapshot


class Audience(NamedTuple):
    """A kind of viewer. All viewers of one kind get the same panel."""

    page: str
    is_host: bool
    is_playing: bool
    is_member: bool
    may_start: bool
    has_game: bool
    needs_nickname: bool
    may_show_boards: bool
    why_no_joining: str


@dataclass(frozen=True)
class Viewer:
    snapshot: RoomSnapshot
    member: Member | None
    page: str
    is_guest: bool

    @classmethod
    def of(cls, snapshot: RoomSnapshot, player: Player, page: str) -> "Viewer":
        return cls(snapshot, snapshot.member_of(player), page, is_guest=not player.user_id)

    @cached_property
    def audience(self) -> Audience:
        snapshot, member = self.snapshot, self.member
        room, roster = snapshot.room, snapshot.roster
        is_in_round = roster.is_running and self.number in roster.entries
        return Audience(
            page=self.page,
            is_host=access.is_host(member),
            is_playing=member is not None and member.is_playing,
            is_member=access.is_member(member),
            may_start=access.may_start(member, is_host_gone=snapshot.attendance.is_host_gone),
            has_game=bool(self.game_path),
            needs_nickname=access.needs_nickname(member, is_guest=self.is_guest),
            may_show_boards=room.format.lets_host_show_boards(member, is_in_round=is_in_round),
            why_no_joining=str(access.refusal_to_join(room, member, len(roster.players)) or ""),
        )

    @property
    def number(self) -> int:
        """The viewer's member number, or 0 for a watcher."""
        return self.member.number if self.member else 0

    @cached_property
    def game_path(self) -> str:
        """The address of the viewer's game in the latest round."""
        return self.snapshot.roster.game_path(self.number)

    @cached_property
    def panel_version(self) -> str:
        """Identifies the panel that this viewer should have, which is sent only when it changes."""
        flags = "".join(str(int(bool(each))) for each in self.audience[1:])
        return f"{self.snapshot.roster.version}.{flags}"
