import unicodedata
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


def fold_name(name: str) -> str:
    """The form in which names are compared. Done here because SQLite folds only ASCII."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class FoldedNameField(models.TextField):  # type: ignore[type-arg]
    """Follows `username` on every save, bulk ones too."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, fold_name(model_instance.username))
        return str(getattr(model_instance, self.attname))


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_name=fold_name(username or ""))


class User(auth.AbstractUser):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    folded_name = FoldedNameField(unique=True, editable=False)
    is_hidden = models.BooleanField(
        _("hide my profile"),
        default=False,
        help_text=_("Only you see your profile, and you stay off the leaderboards."),
    )
    is_demo = models.BooleanField("demonstration player", default=False, editable=False)
    preferences = models.JSONField(default=dict, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()
    REQUIRED_FIELDS: ClassVar[list[str]] = []

    class Meta:
        indexes = [models.Index(fields=["date_joined"], name="user_joined")]

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.username])

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username

    def clean(self) -> None:
        super().clean()
        if self.username and not self.username.strip("."):  # browsers read /players/../ as a path
            raise ValidationError({"username": _("A name needs more than dots.")})
        same_name = User.objects.filter(folded_name=fold_name(self.username or ""))
        if same_name.exclude(pk=self.pk).exists():
            raise ValidationError({"username": _("That name is taken.")})

    @property
    def is_public(self) -> bool:
        return self.is_active and not self.is_hidden
