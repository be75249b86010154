"""The field in which someone chooses a name for one event."""

import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.models.participant import MAX_NICKNAME_LENGTH
from minesweeper_site.accounts.likeness import BLANKS
from minesweeper_site.accounts.names import require_allowed

_JOINERS = "\u200c\u200d"  # which some scripts and emoji need


class NicknameField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Nickname"),
            max_length=MAX_NICKNAME_LENGTH,
            widget=forms.TextInput(attrs={"autocomplete": "nickname", "enterkeyhint": "go"}),
        )

    def clean(self, value: Any) -> str:
        require_allowed(name := super().clean(value))
        return str(name)

    def to_python(self, value: Any) -> str:
        """Without what cannot be seen, so that two names that look alike are alike."""
        text = " ".join(unicodedata.normalize("NFC", str(value or "")).split())
        seen = (each for each in text if each in _JOINERS or _is_seen(each))
        return " ".join("".join(seen).split()).strip(_JOINERS + " ")


def _is_seen(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs") and character not in BLANKS


class NicknameForm(forms.Form):
    nickname = NicknameField()
