"""A room's link preview. It names nobody, and says nothing of what goes on in the room."""

from django.utils.translation import gettext as _

from games.drawing.words import rules_label
from games.models import Size
from games.previews.base import Previewer, Tags
from games.previews.cards import Card
from games.rooms.models import FORMATS, Room

_ILLUSTRATION = "##*#### *#*#### 01..#*# ...2.*# .....## .....## 3...4#* ....### ##***##"


class RoomPreviewer(Previewer[Room]):
    """The picture's address holds only the format and size, so it cannot be used to test codes."""

    kind, subject = "room", Room

    def tags(self, room: Room) -> Tags | None:
        if room.is_closed:
            return None
        parts = (room.format.summary, room.board, rules_label(room.rules, room.full_health))
        description = " · ".join(str(part) for part in parts if part)
        return Tags(str(room), description, self.kind, f"{room.kind}.{room.size}")

    def card(self, key: str) -> Card | None:
        kind, _dot, size = key.partition(".")
        if kind not in FORMATS or size not in Size.values:
            return None
        format = FORMATS[kind]
        return Card(
            headline=str(format.summary or format.label),
            label=f"{format.label} · {Size(size).label}",
            line=_("Join with no account."),
            illustration=_ILLUSTRATION,
        )
