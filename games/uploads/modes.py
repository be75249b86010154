from datetime import datetime

from django.utils.translation import gettext as _

from games.modes import Mode, Practice


class Uploaded(Mode):
    """An ended game from another program's file. A file can be forged, so nothing counts."""

    origin, label = "upload", "Uploaded replay"
    counts_in_record = counts_in_streaks = is_played_here = False
    listed_at = "uploads"

    @property
    def why_off_table(self) -> str | None:
        return _("this is an uploaded replay, which counts in no wins or tables.")

    @property
    def given_up_label(self) -> str:
        return _("Not finished")

    @property
    def deletion_note(self) -> str:
        return _("Its result goes too. You can upload its file again.")

    @property
    def started_at(self) -> datetime | None:
        return super().started_at if self.game.upload.is_dated else None

    @property
    def was_board_known(self) -> bool:
        return self.game.upload.is_aided

    def after_start_over(self) -> type[Mode]:
        return Practice
