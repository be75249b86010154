from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.engine.grid import MAX_SIDE, MIN_SIDE
from games.models.ids import ID_LENGTH
from games.solver.puzzles.themes import Theme
from games.training.themes import THEME_CHOICES


class NextPuzzleForm(forms.Form):
    theme = forms.TypedChoiceField(
        label=_("Theme"), choices=THEME_CHOICES, coerce=Theme, empty_value=None, required=False
    )
    source = forms.ChoiceField(
        label=_("Source"), choices=[("mine", _("My mistakes"))], required=False
    )
    game = forms.CharField(label=_("Game"), max_length=ID_LENGTH, required=False)
    after = forms.CharField(label=_("Puzzle"), max_length=ID_LENGTH, required=False)


class SizeForm(forms.Form):
    """The analysis board's size. Its fields are outside the board's form, but are sent with it."""

    width = forms.IntegerField(label=_("Width"), min_value=MIN_SIDE, max_value=MAX_SIDE)
    height = forms.IntegerField(label=_("Height"), min_value=MIN_SIDE, max_value=MAX_SIDE)
    mines = forms.IntegerField(label=_("Mines"), min_value=1, max_value=MAX_SIDE**2)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for field in self.fields.values():
            field.widget.attrs |= {"form": "play", "autocomplete": "off"}
