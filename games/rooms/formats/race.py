"""A race: each player has a game of their own, on the same mines."""

from django.utils.translation import gettext_lazy as _

from games.models import Status
from games.rooms.formats.base import Format
from games.rooms.models import Result


class Race(Format):
    kind, label = "race", _("Race")
    button_label = _("Open a race")
    rounds_label = "Races"
    summary = _("The same mines for all")
    scoring = _("Cleared boards lead, by fewest hits and then by time. The rest go by progress.")

    def sort_key(self, result: Result) -> tuple[int, ...]:
        if result.status == Status.WON:
            return 0, result.hits, result.elapsed_ms
        return 1, -result.revealed, result.hits
