"""Which keys can be bound, and how they are spelled and named. js/keys.js spells them alike.

A key is the character that it types, such as `M` or `?`, or the browser's name for it, such as
`ArrowLeft`. `Shift+` can come before a letter or a name.
"""

import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

# F5, F6 and F10 to F12 are the browser's.
_FUNCTION_KEYS = ["F1", "F2", "F3", "F4", "F7", "F8", "F9"]
NAMES: dict[str, StrOrPromise] = {
    "ArrowLeft": "←",
    "ArrowUp": "↑",
    "ArrowDown": "↓",
    "ArrowRight": "→",
    "Home": pgettext_lazy("key", "Home"),
    "End": pgettext_lazy("key", "End"),
    "PageUp": pgettext_lazy("key", "PgUp"),
    "PageDown": pgettext_lazy("key", "PgDn"),
    "Enter": pgettext_lazy("key", "Enter"),
    "Space": pgettext_lazy("key", "Space"),
    "Backspace": pgettext_lazy("key", "Backspace"),
    "Delete": pgettext_lazy("key", "Delete"),
    "Insert": pgettext_lazy("key", "Insert"),
    **{key: key for key in _FUNCTION_KEYS},
}
MODIFIERS: dict[str, StrOrPromise] = {
    "Shift": pgettext_lazy("key", "Shift"),
    "Control": pgettext_lazy("key", "Ctrl"),
}
WITH_CONTROL = ["Control+Home", "Control+End"]  # any other could be one of the browser's shortcuts
UNUSABLE = _(
    "%(key)s cannot be used. Choose a letter, a digit, a sign, or a key such as Space or F2."
)
BROWSERS_OWN = _("Keys with Ctrl, Alt or Cmd are left to the browser.")

_FIRST_FOREIGN_LETTER = "\u0370"  # Greek comes first after the Latin blocks
_OTHER_MODIFIERS = {"control", "alt", "cmd", "meta"}


def name_of(key: str) -> str:
    """As a keyboard in the player's language has it."""
    modifier, base = _split(key)
    name = str(NAMES.get(base, base))
    return f"{MODIFIERS[modifier]} + {name}" if modifier else name


def read(text: str) -> str:
    """The key that a player typed, by its spelling or its name. Raises ValidationError."""
    spellings = {
        str(word).lower(): key for key, name in (NAMES | MODIFIERS).items() for word in (key, name)
    }
    modifier, base = (spellings.get(part.lower(), part) for part in _split(text))
    if f"{modifier}+{base}" in WITH_CONTROL:
        return f"{modifier}+{base}"
    if modifier.lower() in _OTHER_MODIFIERS:
        raise ValidationError(BROWSERS_OWN)
    is_character = len(base) == 1 and base.isprintable()
    if modifier not in ("", "Shift") or not (is_character or base in NAMES):
        raise ValidationError(UNUSABLE, params={"key": text})
    if is_character:
        base = _character(base, is_shifted=bool(modifier))
    return f"{modifier}+{base}" if modifier else base


def _split(key: str) -> tuple[str, str]:
    """The modifier, if any, and the rest. A plus sign can be the key itself."""
    modifier, _plus, base = key.partition("+")
    return (modifier, base) if modifier and base else ("", key)


def _character(typed: str, is_shifted: bool) -> str:
    if typed >= _FIRST_FOREIGN_LETTER and unicodedata.category(typed)[0] in "LM":
        message = _("In place of %(key)s, type what that key has on an English keyboard.")
        raise ValidationError(message, params={"key": typed})
    small, capital = typed.lower()[0], typed.lower()[0].upper()
    if capital != small and capital.lower() == small:
        return capital
    if is_shifted:
        message = _("Type the sign that Shift and %(key)s make, without Shift.")
        raise ValidationError(message, params={"key": typed})
    return small
