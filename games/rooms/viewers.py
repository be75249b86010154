"""Someone who looks at a room, and which of its panels they get."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.rooms import access
from games.rooms.models import Member
from games.rooms.snapshots import RoomSnapshot


class Audience(NamedTuple):
    """All that a panel depends on, beside the room."""

    page: str
    is_host: bool
    is_playing: bool
    is_insider: bool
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

    @cached_property
    def audience(self) -> Audience:
        snapshot, member = self.snapshot, self.member
        room, roster = snapshot.room, snapshot.roster
        is_in_round = roster.is_running and self.number in roster.entries
        return Audience(
            page=self.page,
            is_host=access.is_host(member),
            is_playing=member is not None and member.is_playing,
            is_insider=access.is_insider(member),
            may_start=access.may_start(member, is_host_gone=snapshot.attendance.is_host_gone),
            has_game=bool(self.game_path),
            needs_nickname=self.is_guest and not (member and member.is_name_given),
            may_show_boards=room.format.lets_host_show_boards(member, is_in_round=is_in_round),
            why_no_joining=str(access.refusal_to_join(room, member, len(roster.players)) or ""),
        )

    @property
    def number(self) -> int:
        return self.member.number if self.member else 0

    @property
    def game_path(self) -> str:
        """The viewer's game in the latest round."""
        return self.snapshot.roster.game_paths.get(self.number, "")

    @cached_property
    def stamp(self) -> str:
        """Names the panel that this viewer should have, so that it is sent only when it changes."""
        flags = "".join(str(int(bool(each))) for each in self.audience[1:])
        return f"{self.snapshot.roster.version}.{flags}"
