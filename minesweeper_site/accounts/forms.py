from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from minesweeper_site.accounts import mail, names
from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.passwords import ChoosesPassword
from minesweeper_site.common.names import site_name
from minesweeper_site.common.refusals import ConflictError

MAX_NAME_LENGTH = 30
_EMAIL_HELP = _("Optional, for password resets only.")


class SignUpForm(ChoosesPassword, BaseUserCreationForm[User]):
    username = UsernameField(
        label=pgettext_lazy("of an account", "Name"),
        max_length=MAX_NAME_LENGTH,
        help_text=_("Public. Letters, digits and @ . + - _"),
    )
    field_order = ["username", "password1", "password2", "email"]

    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"email": _EMAIL_HELP}

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        names.require_distinct(name)
        names.require_allowed(name)
        return name


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        "invalid_login": _("Wrong name or password."),
        "inactive": _("This account is deactivated. Ask the people who run this site."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = pgettext_lazy("of an account", "Name")


class PasswordResetForm(auth_forms.PasswordResetForm):
    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        *others: Any,
        **more: Any,
    ) -> None:
        context |= {"site_name": site_name(), "site_url": settings.PUBLIC_URL}
        subject = render_to_string(subject_template_name, context).strip()
        mail.send_soon(context["user"], subject, render_to_string(email_template_name, context))


def _own_password(request: HttpRequest, password: str) -> str:
    """Checked through authenticate(), so that guesses count towards the lock-out."""
    user = cast(User, request.user)
    name = user.username
    if authenticate(request, username=name, password=password):
        return password
    if not User.objects.filter(pk=user.pk, username=name, pending_deletion=None).exists():
        forget_wrong_passwords(name)  # or the name would outlive the account
        raise ConflictError(str(_("Your account has just changed. Reload the page.")))
    raise forms.ValidationError(_("That is not your password."))


class ConfirmPasswordForm(forms.Form):
    """Asks for the password again, for actions that an unattended browser must not allow."""

    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.request = request

    def clean_password(self) -> str:
        return _own_password(self.request, self.cleaned_data["password"])


class SetPasswordForm(ChoosesPassword, auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    pass


class PasswordChangeForm(ChoosesPassword, auth_forms.PasswordChangeForm):
    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_old_password(self) -> str:
        return _own_password(self.request, self.cleaned_data["old_password"])


class EmailForm(ConfirmPasswordForm):
    email = forms.EmailField(
        label=_("Email address"), required=False, max_length=254, help_text=_EMAIL_HELP
    )
    field_order = ["email", "password"]


class PrivacyForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["is_hidden"]
        help_texts = {"is_hidden": _("And stay off the leaderboards.")}


class LanguageForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"), choices=lambda: [("auto", _("As the browser")), *settings.LANGUAGES]
    )


class PreferencesForm(LanguageForm):
    theme = forms.ChoiceField(
        label=_("Theme"),
        choices=[("system", _("System")), ("light", _("Light")), ("dark", _("Dark"))],
        widget=forms.RadioSelect,
    )
    skin = forms.ChoiceField(
        label=_("Skin"),
        required=False,
        choices=[("modern", _("Modern")), ("classic", _("Classic grey"))],
        widget=forms.RadioSelect,
    )
    cell_size = forms.ChoiceField(
        label=_("Cell size"),
        choices=[
            ("auto", _("Fit")),
            ("small", pgettext_lazy("cell size", "Small")),
            ("medium", pgettext_lazy("cell size", "Medium")),
            ("large", _("Large")),
            ("exact", _("Exact")),
        ],
        widget=forms.RadioSelect,
    )
    cell_px = forms.IntegerField(
        label=_("Exact cell size, in pixels"),
        required=False,
        min_value=12,
        max_value=72,
        help_text=_("From 12 to 72."),
    )
    focus_mode = forms.BooleanField(
        label=_("Focus mode"),
        required=False,
        help_text=_("Only the board while you play."),
    )
    dim_numbers = forms.BooleanField(
        label=_("Dim satisfied numbers"),
        required=False,
        help_text=_("Once their mines are marked."),
    )
    count_down = forms.BooleanField(
        label=_("Numbers count down"),
        required=False,
        help_text=_("Each shows its mines still to mark, except during a hint and at the end."),
    )
    reveal_on_press = forms.BooleanField(
        label=_("Reveal on the press"),
        required=False,
        help_text=_(
            "As the mouse button goes down. Chords and touches still wait for the release."
        ),
    )
    click_chords = forms.BooleanField(
        label=_("Click to chord"),
        required=False,
        help_text=_("When off, hold a number or use both buttons."),
    )
    click_marks = forms.BooleanField(
        label=_("Click a number to mark its mines"),
        required=False,
        help_text=_(
            "When all that is covered around it must be mines. This counts as a hint, and makes "
            "the game unranked. It is off on today's board and in rooms."
        ),
    )
    question_marks = forms.BooleanField(
        label=_("Question marks"), required=False, help_text=_("Mark twice for one.")
    )
    coordinates = forms.BooleanField(label=_("Coordinates"), required=False)
    sound = forms.BooleanField(label=_("Sound"), required=False)
    hold_ms = forms.IntegerField(
        label=_("Long press, in milliseconds"),
        min_value=150,
        max_value=1000,
        help_text=_("From 150 to 1000."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["language"].required = False

    def groups(self) -> list[list[forms.BoundField]]:
        """The fields for how the site looks, then those for how it plays."""
        looks = ["language", "theme", "skin", "cell_size", "cell_px", "coordinates"]
        looks += ["dim_numbers", "count_down"]
        return [[self[name] for name in looks], [each for each in self if each.name not in looks]]

    def changes(self) -> dict[str, Any]:
        """The preferences to save. A language, skin or exact size that was not sent is left out."""
        return {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}


class ModeForm(forms.Form):
    mode = forms.ChoiceField(choices=[("reveal", _("Reveal")), ("mark", _("Mark"))])
