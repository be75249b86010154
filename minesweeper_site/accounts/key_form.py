"""The form in which a player chooses keys."""

import re
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from minesweeper_site.accounts import keys
from minesweeper_site.accounts.keymap import ACTIONS, MOST_KEYS, Action, Keymap, keymap_with

_TAKEN = _("%(key)s already does this: %(action)s.")
_SPACED_PLUS = re.compile(r"(?<=\w\w) \+ (?=\S)")  # as pages show "Shift + R"


class KeysField(forms.CharField):
    def __init__(self, action: Action) -> None:
        attrs = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        widget = forms.TextInput(attrs | {"data-default": action.defaults})
        super().__init__(label=action.label, required=False, max_length=60, widget=widget)

    def clean(self, value: Any) -> list[str]:
        typed = _SPACED_PLUS.sub("+", super().clean(value)).split()
        chosen = list(dict.fromkeys(map(keys.read, typed)))
        if len(chosen) > MOST_KEYS:
            raise forms.ValidationError(_("Give one key, two keys, or none."))
        return chosen


class KeysForm(forms.Form):
    """An action whose field is not sent keeps its keys. `reset_keys` restores all the defaults."""

    most_keys, with_control = MOST_KEYS, " ".join(keys.WITH_CONTROL)

    def __init__(self, sent: QueryDict | None, current: Keymap) -> None:
        self.current = current
        if sent is not None and "reset_keys" in sent:
            super().__init__(self._as_fields(keymap_with({})))
        elif sent is not None:
            super().__init__(self._as_fields(current) | sent.dict())
        else:
            super().__init__(initial={name: each.spelled for name, each in current.items()})
        self.fields = {name: KeysField(action) for name, action in ACTIONS.items()}

    def add_prefix(self, field_name: str) -> str:
        return f"key_{field_name}"

    def _as_fields(self, keymap: Keymap) -> dict[str, Any]:
        return {self.add_prefix(name): each.spelled for name, each in keymap.items()}

    def clean(self) -> None:
        """Of two actions with one key, the error goes to the one that did not have it before."""
        wanted = [(name, key) for name, chosen in self.cleaned_data.items() for key in chosen]
        owners: dict[str, str] = {}
        for name, key in sorted(wanted, key=lambda pair: pair[1] not in self.current[pair[0]]):
            if (owner := owners.setdefault(key, name)) != name:
                values = {"key": keys.name_of(key), "action": ACTIONS[owner].label}
                self.add_error(name, forms.ValidationError(_TAKEN, params=values))

    def rebound(self) -> dict[str, list[str]]:
        """The keys of those actions that differ from the defaults."""
        chosen = self.cleaned_data.items()
        return {name: each for name, each in chosen if each != ACTIONS[name].defaults.split()}

    def words(self) -> dict[str, object]:
        """What js/choosing-keys.js needs."""
        return {
            "names": keys.NAMES,
            "modifiers": keys.MODIFIERS,
            "unusable": keys.UNUSABLE,
            "browsersOwn": keys.BROWSERS_OWN,
            "taken": _TAKEN,
            "take": _("Use it here instead"),
            "keyless": _("This now has no key: %(action)s."),
            "add": _("Add a key"),
            "press": _("Press a key"),
            "remove": _("Remove %(key)s"),
            "wereReset": _("The keys are the defaults again. Save to keep them."),
        }
