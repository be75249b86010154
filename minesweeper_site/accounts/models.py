import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from minesweeper_site.accounts.likeness import fold_name, shape_of


class FoldedNameField(models.TextField):  # type: ignore[type-arg]
    """The case-folded `username`. It is set on every save, including bulk ones."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, fold_name(model_instance.username))
        return str(getattr(model_instance, self.attname))


class NameShapeField(models.TextField):  # type: ignore[type-arg]
    """The look-alike key of `username`. It is set on every save, including bulk ones."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        setattr(model_instance, self.attname, shape_of(model_instance.username))
        return str(getattr(model_instance, self.attname))


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_name=fold_name(username or ""))


class User(auth.AbstractUser):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    folded_name = FoldedNameField(unique=True, editable=False)
    name_shape = NameShapeField(default="", editable=False)
    is_hidden = models.BooleanField(
        _("hide my profile"),
        default=False,
        help_text=_("Only you see your profile, and you stay off the leaderboards."),
    )
    is_demo = models.BooleanField("demonstration player", default=False, editable=False)
    # Takes a deleted account's place in the admin's history. Nobody can sign in to it.
    is_stand_in = models.BooleanField(default=False, editable=False)
    deactivations = models.PositiveIntegerField(default=0, editable=False)
    preferences = models.JSONField(default=dict, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        indexes = [
            models.Index(fields=["date_joined"], name="user_joined"),
            models.Index(fields=["name_shape"], name="user_name_shape"),
        ]

    def save(self, **options: Any) -> None:
        """Django would insert an account anew if it was deleted since it was read."""
        super().save(**{"force_update": not self._state.adding, **options})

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

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """A deactivation ends sessions for good, as a new password does."""
        own: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{own}-{self.deactivations}" if self.deactivations else own

    @property
    def is_public(self) -> bool:
        return self.is_active and not self.is_hidden


class ForbiddenName(models.Model):
    name = models.CharField(
        max_length=30,
        unique=True,
        help_text="Letter case, accents, punctuation and look-alike letters make no difference.",
    )
    is_forbidden_within = models.BooleanField(
        "also within a longer name",
        default=False,
        help_text="Take care with short words: “ass” would also refuse “Cassie”.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


def invitation_code() -> str:
    return secrets.token_hex(12)


def in_two_weeks() -> datetime:
    return timezone.now() + timedelta(weeks=2)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        is_in_time = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
        return self.filter(is_in_time, is_revoked=False, uses__lt=F("most_uses"))


class Invitation(models.Model):
    """A link that lets people sign up where MINESWEEPER_SIGNUP is `invite`."""

    code = models.CharField(max_length=24, unique=True, default=invitation_code, editable=False)
    note = models.CharField(max_length=100, help_text="Whom it is for. Only staff see this.")
    most_uses = models.PositiveSmallIntegerField(
        "places",
        default=1,
        validators=[MinValueValidator(1)],
        help_text="How many accounts it can make. A whole class can share one link.",
    )
    uses = models.PositiveSmallIntegerField("used", default=0, editable=False)
    expires_at = models.DateTimeField(
        "expires", null=True, blank=True, default=in_two_weeks, help_text="Empty means never."
    )
    is_revoked = models.BooleanField("revoked", default=False)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return self.note

    @property
    def path(self) -> str:
        return reverse("signup", query={"invite": self.code})


class FailedMail(models.Model):
    """A player's latest reset mail, if the mail server did not take it."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    failed_at = models.DateTimeField("failed")
    reason = models.TextField()

    class Meta:
        verbose_name_plural = "failed mail"
        default_permissions = ("view", "delete")
        ordering = ["-failed_at"]

    def __str__(self) -> str:
        return f"Mail to {self.user}"


class ClaimedGuestQuerySet(models.QuerySet["ClaimedGuest"]):
    def current(self) -> Self:
        return self.filter(claimed_at__gt=timezone.now() - ClaimedGuest.LIFETIME)


class ClaimedGuest(models.Model):
    """A guest who has just signed in. What their requests in flight store goes to the account."""

    LIFETIME = timedelta(hours=1)  # longer than the slowest upload

    guest_key = models.CharField(primary_key=True, max_length=32)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    claimed_at = models.DateTimeField()

    objects = ClaimedGuestQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A guest who became user {self.user_id}"


class PendingDeletion(models.Model):
    """An account whose deletion has begun. There is no way back, so any process may finish it."""

    user = models.OneToOneField(
        User, models.CASCADE, primary_key=True, related_name="pending_deletion"
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Deletion of user {self.pk}"
