"""Who may make an account."""

from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.accounts.models import Invitation, InvitationQuerySet, User
from minesweeper_site.common.limits import Usage, use_up
from minesweeper_site.common.refusals import ForbiddenError

_LONGEST_DOUBLE_CLICK = timedelta(seconds=20)
_COOKIE = "invitation"
_COOKIE_LIFETIME = timedelta(hours=1)


def invitation_in(request: HttpRequest) -> str:
    return (
        request.POST.get("invite") or request.GET.get("invite") or request.COOKIES.get(_COOKIE, "")
    )


def remember_invitation(response: HttpResponse, code: str) -> None:
    """Keep the invitation's code in the browser, since links back to sign-up leave it out."""
    if settings.SIGNUP == "invite":
        response.set_cookie(
            _COOKIE,
            code,
            max_age=_COOKIE_LIFETIME,
            path=reverse("signup"),
            httponly=True,
            samesite="Lax",
            secure=settings.SESSION_COOKIE_SECURE,
        )


def forget_invitation(request: HttpRequest, response: HttpResponse) -> None:
    if _COOKIE in request.COOKIES:
        response.delete_cookie(_COOKIE, path=reverse("signup"))


def _usable(code: str) -> InvitationQuerySet:
    return Invitation.objects.usable().filter(code=code if code.isalnum() else "")


def _dead_link() -> ForbiddenError:
    return ForbiddenError(_("This invitation no longer works. Ask for a new one."))


def require_welcome(code: str) -> None:
    if settings.SIGNUP == "closed":
        raise ForbiddenError(_("This site takes no new accounts."))
    if settings.SIGNUP == "invite" and not code:
        raise ForbiddenError(_("To sign up here, you need an invitation link from the staff."))
    if settings.SIGNUP == "invite" and not _usable(code).exists():
        raise _dead_link()


@transaction.atomic
def admit(request: HttpRequest, user: User, code: str) -> None:
    user.save()
    if settings.SIGNUP == "invite" and not _usable(code).update(uses=F("uses") + 1):
        raise _dead_link()
    if "CSRF_COOKIE" in request.META:
        now = timezone.now()
        use_up(_receipt(request, user), 1, 1, now, now + _LONGEST_DOUBLE_CLICK)


def just_admitted(request: HttpRequest) -> User | None:
    """Return the account that this browser just created, if a double click lost the response."""
    name = request.POST.get("username", "").strip()
    user = name.isprintable() and User.objects.filter(folded_name=fold_name(name)).first()
    if not (user and user.is_active):
        return None
    receipt = Usage.objects.filter(key=_receipt(request, user), resets_at__gt=timezone.now())
    is_same_form = receipt.exists() and user.check_password(request.POST.get("password1", ""))
    return user if is_same_form else None


def _receipt(request: HttpRequest, user: User) -> str:
    """A key for this sign-up. Signing in rotates the CSRF secret, so it matches only repeats."""
    browser = sha256(request.META.get("CSRF_COOKIE", "").encode()).hexdigest()
    return f"signed up:{user.pk}:{browser}"
