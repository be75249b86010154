"""Choosing a password."""

from typing import Any

from django.contrib.auth import password_validation
from django.utils.translation import gettext_lazy, ngettext

from minesweeper_site.accounts.models import User

ADVICE = gettext_lazy("At least 8 characters, and not easy to guess.")


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    """Django 5.2 has no Chinese for its own message."""

    def get_error_message(self) -> str:
        return ngettext(
            "This password is too short. It must contain at least %(count)s character.",
            "This password is too short. It must contain at least %(count)s characters.",
            self.min_length,
        ) % {"count": self.min_length}


class ChoosesPassword:
    """A mixin that moves a weak password's error from the second field to the first."""

    fields: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        prefix = "new_" if "new_password1" in self.fields else ""
        self.first_password = f"{prefix}password1"
        self.fields[self.first_password].help_text = ADVICE
        self.fields[f"{prefix}password2"].help_text = ""

    def validate_password_for_user(self, user: Any, *args: Any, **kwargs: Any) -> None:
        super().validate_password_for_user(user, password_field_name=self.first_password)  # type: ignore[misc]

    def set_password_and_save(self, user: User, *args: Any, **options: Any) -> User:
        """Save only the password, so as not to undo a deactivation made while it was hashed."""
        super().set_password_and_save(user, *args, commit=False)  # type: ignore[misc]
        if options.get("commit", True):
            user.save(update_fields=["password"] if user.pk else None)
        return user
