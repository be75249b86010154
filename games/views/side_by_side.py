"""For any page that plays ended games back together."""

from collections.abc import Sequence
from functools import partial

from django import forms
from django.http import HttpRequest

from games.drawing.side_by_side import Contender, SideBySide, side_by_side
from games.selectors.progress import ProgressScale
from games.services.reading import charge_for_reading
from games.views.common import player_of
from minesweeper_site.common.pages import cleaned


class PlaybackForm(forms.Form):
    at = forms.IntegerField(min_value=0, required=False)
    board = forms.IntegerField(min_value=1, required=False)


def playback_for(
    request: HttpRequest, contenders: Sequence[Contender], scale: ProgressScale
) -> SideBySide | None:
    """The caller has checked that this visitor may watch those games."""
    asked = cleaned(PlaybackForm(request.GET))
    charge = partial(charge_for_reading, player_of(request))
    return side_by_side(contenders, scale, charge, **asked) if contenders else None
