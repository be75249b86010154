"""Someone who looks at a room, and which of its panels they get."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.rooms import access
from games.rooms.models import Member
from games.rooms.scenes import Scene


class Audience(NamedTuple):
    """All that a panel depends on, beside the room."""

    page: str
    is_host: bool
    is_playing: bool
    is_insider: bool
    may_start: bool
    has_game: bool
    is_guest: bool
    shows_boards: bool
    why_no_joining: str


@dataclass(frozen=True)
class Viewer:
    scene: Scene
    member: Member | None
    page: str
    is_guest: bool

    @cached_property
    def audience(self) -> Audience:
        scene, member = self.scene, self.member
        refusal = access.refusal_to_join(scene.room, member, len(scene.cast.players))
        return Audience(
            page=self.page,
            is_host=access.is_host(member),
            is_playing=member is not None and member.is_playing,
            is_insider=access.is_insider(member),
            may_start=access.may_start(scene.room, member, scene.round),
            has_game=bool(self.game_path),
            is_guest=self.is_guest,
            shows_boards=self.may_see_boards if self.page == "boards" else self._watches_co_op,
            why_no_joining=str(refusal or ""),
        )

    @property
    def may_see_boards(self) -> bool:
        is_in_round = self.scene.cast.is_running and self.number in self.scene.cast.entries
        return self.scene.room.is_race and access.may_see_race_boards(
            self.member, is_in_round=is_in_round
        )

    @property
    def _watches_co_op(self) -> bool:
        return not self.scene.room.is_race and self.page != "game"

    @property
    def number(self) -> int:
        return self.member.number if self.member else 0

    @property
    def game_path(self) -> str:
        """The viewer's game in the latest round."""
        has_left_crew = not (self.scene.room.is_race or (self.member and self.member.is_playing))
        return "" if has_left_crew else self.scene.cast.game_paths.get(self.number, "")

    @cached_property
    def stamp(self) -> str:
        """Another stamp means another panel."""
        flags = "".join(str(int(bool(each))) for each in self.audience[1:])
        return f"{self.scene.cast.version}.{flags}"
