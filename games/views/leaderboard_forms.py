"""Choosing a leaderboard: the fields of its address, and the filters on its page."""

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.engine.sizes import PRESETS
from games.forms import SizeField
from games.models import BoardKind, Size, Span
from games.models.board import START_CHOICES
from games.selectors.tables import Leaderboard, RankedBy
from minesweeper_site.common.pages import cleaned

_PRESET_CHOICES = [(size.value, size.label) for size in Size if size in PRESETS]


class LeaderboardForm(forms.Form):
    by = forms.ChoiceField(label=_("Ranked by"), required=False, choices=RankedBy.choices)
    size = SizeField(label=_("Size"), required=False, choices=_PRESET_CHOICES)
    start = forms.ChoiceField(
        label=pgettext_lazy("noun", "Start"), required=False, choices=START_CHOICES
    )
    flags = forms.ChoiceField(
        label=_("Flags"), required=False, choices=[("any", _("Any")), ("none", _("No-flag"))]
    )
    period = forms.ChoiceField(label=_("Period"), required=False, choices=Span.choices)

    def choice(self) -> tuple[RankedBy, Leaderboard]:
        """Refuses a wrong value."""
        chosen = cleaned(self)
        size = Size(chosen["size"] or Size.SMALL)
        return RankedBy(chosen["by"] or RankedBy.TIME), Leaderboard(
            size,
            BoardKind.NO_GUESS if size == Size.EVIL else BoardKind.of(chosen["start"]),
            no_flag=chosen["flags"] == "none",
            span=Span(chosen["period"] or Span.EVER),
        )


class LeaderboardFilters(forms.Form):
    """The filters that apply to a table. `LeaderboardForm` parses them, and accepts aliases too."""

    size = LeaderboardForm.base_fields["size"]
    start = forms.ChoiceField(label=_("Boards"), choices=BoardKind.choices)
    flags = forms.ChoiceField(
        label=_("Flags"), choices=[("any", _("All wins")), ("none", _("No-flag"))]
    )
    period = LeaderboardForm.base_fields["period"]

    def __init__(self, by: RankedBy, board: Leaderboard) -> None:
        flags = "none" if board.no_flag else "any"
        super().__init__(
            {"size": board.size, "start": board.board_kind, "flags": flags, "period": board.span}
        )
        if board.size == Size.EVIL:
            del self.fields["start"]
        if not by.is_of_one_win:
            del self.fields["flags"], self.fields["period"]
