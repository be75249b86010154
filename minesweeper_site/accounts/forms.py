from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.http import HttpRequest, QueryDict

from minesweeper_site.accounts.models import User

MAX_NAME_LENGTH = 30
_EMAIL_HELP = "Optional. Used only to reset your password, and never shown."


class SignUpForm(BaseUserCreationForm[User]):
    username = UsernameField(
        label="Name",
        max_length=MAX_NAME_LENGTH,
        help_text="Shown on leaderboards. Letters, digits and @ . + - _",
    )

    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"email": _EMAIL_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not easy to guess."
        self.fields["password2"].help_text = ""
        self.order_fields(["username", "password1", "password2", "email"])


def _own_password(request: HttpRequest, password: str) -> str:
    """Checked through authenticate(), so that guesses count towards the lock-out."""
    # The form has the fields already. Left here, axes would log a new password in the clear.
    request.POST = QueryDict()
    if authenticate(request, username=request.user.get_username(), password=password) is None:
        raise forms.ValidationError("That is not your password.")
    return password


class ConfirmPasswordForm(forms.Form):
    """For what someone at an unattended browser must not be able to do."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.request = request

    def clean_password(self) -> str:
        return _own_password(self.request, self.cleaned_data["password"])


class PasswordChangeForm(auth_forms.PasswordChangeForm):
    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_old_password(self) -> str:
        return _own_password(self.request, self.cleaned_data["old_password"])


class EmailForm(ConfirmPasswordForm):
    email = forms.EmailField(
        label="Email address", required=False, max_length=254, help_text=_EMAIL_HELP
    )
    field_order = ["email", "password"]


class PrivacyForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["is_hidden"]


class PreferencesForm(forms.Form):
    theme = forms.ChoiceField(
        choices=[("system", "System"), ("light", "Light"), ("dark", "Dark")],
        widget=forms.RadioSelect,
    )
    cell_size = forms.ChoiceField(
        choices=[("auto", "Fit"), ("small", "Small"), ("medium", "Medium"), ("large", "Large")],
        widget=forms.RadioSelect,
    )
    click_chords = forms.BooleanField(
        label="Click to chord",
        required=False,
        help_text="A plain click on a number reveals around it once its mines are marked.",
    )
    question_marks = forms.BooleanField(
        required=False, help_text="Marking goes round: mark, question mark, covered."
    )
    coordinates = forms.BooleanField(
        required=False, help_text="Number the columns and rows along the board's edges."
    )
    sound = forms.BooleanField(required=False, help_text="A soft tone for each move.")
    hold_ms = forms.IntegerField(
        label="Long press, in milliseconds",
        min_value=150,
        max_value=1000,
        help_text="How long to hold a finger on a cell to mark it: 150 to 1000.",
    )


class ModeForm(forms.Form):
    mode = forms.ChoiceField(choices=[("reveal", "Reveal"), ("mark", "Mark")])
