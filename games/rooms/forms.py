"""The forms for creating a room, changing its size and rules, and typing its code."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.engine.laying import FAIR_STARTS, Logic, Start
from games.engine.rules import DEFAULT_HEALTH, Rules, RuleSet
from games.engine.sizes import Bounds
from games.forms import LOGIC_OPTIONS, NewGameForm, Option
from games.models import Size
from games.rooms.models import FORMATS, Room, kind_choices

MINUTES = Bounds(1, 180)


class RoomForm(NewGameForm):
    kind = forms.ChoiceField(label=_("Kind"), choices=kind_choices)
    minutes = forms.CharField(
        label=_("Time limit in minutes"),
        required=False,
        widget=forms.TextInput(attrs={"inputmode": "numeric", "size": 5, "autocomplete": "off"}),
    )

    logic_options = LOGIC_OPTIONS

    def __init__(self, *args: Any, room: Room | None = None, **kwargs: Any) -> None:
        """With `room`, it changes that room's size, rules and time limit."""
        super().__init__(*args, **kwargs)
        self.fields["size"].required = False
        formats = [room.format] if room else FORMATS.values()
        self.kind_options = [
            Option(
                each.kind,
                each.label,
                each.summary,
                "" if each.mode.may_move_mines else "fixed-mines",
            )
            for each in formats
        ]
        starts = [Start.NO_GUESS, Start.OPENING, Start.SAFE]
        if any(each.mode.may_move_mines for each in formats):
            starts += FAIR_STARTS
        options = {option.value: option for option in NewGameForm.start_options}
        self.start_options = [options[start] for start in starts]
        limits = [
            each.default_limit if room else f"{each.label}, {each.default_limit}"
            for each in formats
        ]
        self.fields["minutes"].help_text = _("Up to 180. Left empty: %(limits)s.") % {
            "limits": "; ".join(limits)
        }
        if room:
            self.initial = vars(room) | {"mines": room.mine_count, "side": room.width}
            if room.size == Size.EVIL:  # its level was not the host's choice
                self.initial["logic"] = Logic.ANY
            has_health = room.rules == RuleSet.HEALTH
            self.initial["health"] = room.full_health if has_health else DEFAULT_HEALTH
            self.fields["kind"].disabled = True

    def clean_size(self) -> str:
        return str(self.cleaned_data["size"] or Size.SMALL)

    def clean_start(self) -> str:
        """A random start becomes a safe one, as the site's first reveal must not hit a mine."""
        start = self.cleaned_data["start"] or Start.NO_GUESS
        return str(Start.SAFE if start == Start.RANDOM else start)

    def clean_minutes(self) -> int | None:
        if self.cleaned_data["minutes"]:
            return self._number("minutes", MINUTES)
        format = FORMATS.get(self.cleaned_data.get("kind", ""))
        return format.default_minutes if format else None

    def clean(self) -> None:
        super().clean()
        format = FORMATS.get(self.cleaned_data.get("kind", ""))
        is_fair = self.cleaned_data.get("start") in FAIR_STARTS
        if is_fair and format and not format.mode.may_move_mines:
            message = _("Only co-op can be fair or strict. No-guess keeps luck out of a race.")
            self.add_error("start", message)

    def terms(self) -> dict[str, Any]:
        """The fields of a `Room`."""
        chosen = self.cleaned_data
        names = ("kind", "size", "start", "logic", "rules", "minutes")
        return {name: chosen[name] for name in names} | {
            "width": self.grid.width,
            "height": self.grid.height,
            "mine_count": self.mine_count,
            "full_health": Rules.named(chosen["rules"], chosen["health"]).health,
        }


class CodeForm(forms.Form):
    code = forms.CharField()
