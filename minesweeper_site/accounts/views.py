from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import login, logout
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import translation
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from minesweeper_site.accounts import admission, deletion, forms, preferences, sessions
from minesweeper_site.accounts.context import next_page
from minesweeper_site.accounts.decorators import signed_in, to_sign_in
from minesweeper_site.accounts.key_form import KeysForm
from minesweeper_site.accounts.keymap import keymap_with
from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.middleware import language_of
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits
from minesweeper_site.common.addresses import client_address
from minesweeper_site.common.pages import form_page, posted
from minesweeper_site.common.refusals import ForbiddenError, RefusedError
from minesweeper_site.common.responses import is_htmx


class RefusesWith400:
    """Answer an invalid form with 400, where Django's account views answer with 200."""

    def form_invalid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_invalid(form)  # type: ignore[misc]
        response.status_code = 400
        return response


class SignInView(RefusesWith400, auth_views.LoginView):
    form_class = forms.SignInForm


class SignOutView(auth_views.LogoutView):
    """Only a POST signs out. Opening the address shows the button."""

    http_method_names = ["get", "head", "post", "options"]
    template_name = "accounts/logout.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect("home")
        return super().get(request, *args, **kwargs)


class PasswordChangeView(RefusesWith400, SuccessMessageMixin[Any], auth_views.PasswordChangeView):
    template_name = "accounts/password_change.html"
    success_url = reverse_lazy("account")
    success_message = gettext_lazy("Your password is changed.")
    form_class = forms.PasswordChangeForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return to_sign_in(request)
        return super().dispatch(request, *args, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}


class AdminPasswordChangeView(PasswordChangeView):
    """Replaces the admin's view, in which wrong old passwords do not count towards a lock-out."""

    template_name = "registration/password_change_form.html"
    success_url = reverse_lazy("admin:index")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**admin.site.each_context(self.request), **kwargs)


class PasswordResetView(RefusesWith400, auth_views.PasswordResetView):
    template_name = "accounts/password_reset.html"
    form_class = forms.PasswordResetForm
    email_template_name = "accounts/password_reset_email.txt"
    subject_template_name = "accounts/password_reset_subject.txt"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail_is_configured=settings.MAIL_IS_CONFIGURED, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.MAIL_IS_CONFIGURED:
            raise RefusedError(_("This site sends no mail. Ask its staff for a reset link."))
        limits.RESET_EMAILS.spend(client_address(self.request))
        return super().form_valid(form)


@method_decorator(never_cache, name="dispatch")
class PasswordResetConfirmView(
    RefusesWith400, SuccessMessageMixin[Any], auth_views.PasswordResetConfirmView
):
    template_name = "accounts/password_reset_confirm.html"
    form_class = forms.SetPasswordForm
    success_url = reverse_lazy("login")
    success_message = gettext_lazy("Your password is set. Sign in with it.")

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 400, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        forget_wrong_passwords(form.user.username)  # earlier guesses may have locked them out
        return super().form_valid(form)


@never_cache
@sensitive_post_parameters("password1", "password2")
def sign_up(request: HttpRequest) -> HttpResponse:
    form, onward = forms.SignUpForm(posted(request)), next_page(request) or reverse("home")
    code = admission.invitation_in(request)
    if code and request.user.is_authenticated and not form.is_bound:
        messages.info(request, _("You are already signed in as %(name)s.") % {"name": request.user})
        return redirect("home")
    try:
        user = _new_account(request, form, code) or admission.just_admitted(request)
    except ForbiddenError:
        if not (user := admission.just_admitted(request)):  # a double click can use up the link
            raise
    if user is None:
        response = form_page(request, "accounts/signup.html", form, next=onward)
        admission.remember_invitation(response, code)
        return response
    login(request, user, backend=sessions.BACKEND)
    welcome = _("Welcome, %(name)s. Your games now follow you everywhere.")
    messages.success(request, welcome % {"name": user})
    response = redirect(onward)
    admission.forget_invitation(request, response)
    return response


def _new_account(request: HttpRequest, form: forms.SignUpForm, code: str) -> User | None:
    admission.require_welcome(code)
    if not form.is_valid():
        return None
    limits.SIGN_UPS.spend(client_address(request))
    user = form.save(commit=False)  # hashes the password before any lock is held
    try:
        admission.admit(request, user, code)
    except IntegrityError:
        form.add_error("username", _("That name is taken."))
        return None
    return user


@signed_in
def account(request: HttpRequest, user: User) -> HttpResponse:
    form = forms.PrivacyForm(posted(request), instance=user)
    if form.is_valid():
        user.save(update_fields=["is_hidden"])
        if user.is_hidden:
            messages.success(request, _("Your profile is hidden."))
        else:
            messages.success(request, _("Your profile is public."))
        return redirect("account")
    return form_page(request, "accounts/account.html", form)


@sensitive_post_parameters("password")
@signed_in
def change_email(request: HttpRequest, user: User) -> HttpResponse:
    form = forms.EmailForm(request, initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        if user.email:
            messages.success(request, _("Your email address is saved."))
        else:
            messages.success(request, _("Your email address is removed."))
        return redirect("account")
    return form_page(request, "accounts/email.html", form)


@sensitive_post_parameters("password")
@signed_in
def delete(request: HttpRequest, user: User) -> HttpResponse:
    deletion.require_successor(user)
    form = forms.ConfirmPasswordForm(request)
    if form.is_valid():
        deletion.delete_account(user)
        logout(request)
        messages.success(request, _("Your account and all its games are deleted."))
        return redirect("home")
    return form_page(request, "accounts/delete.html", form)


@never_cache
def edit_preferences(request: HttpRequest) -> HttpResponse:
    chosen = preferences.read(request)
    form = forms.PreferencesForm(posted(request), initial=asdict(chosen))
    keys_form = KeysForm(posted(request), keymap_with(chosen.keys))
    onward = next_page(request) or request.path
    if not (form.is_valid() and keys_form.is_valid()):
        context = {"form": form, "keys_form": keys_form, "next": onward}
        status = 400 if form.is_bound else 200
        return render(request, "accounts/preferences.html", context, status=status)
    response = redirect(onward)
    preferences.update(request, response, **form.changes(), keys=keys_form.rebound())
    if onward == request.path:
        with translation.override(language_of(request)):  # which may just have changed
            messages.success(request, _("Your preferences are saved."))
    return response


@require_POST
def set_language(request: HttpRequest) -> HttpResponse:
    form = forms.LanguageForm(request.POST)
    if not form.is_valid():
        codes = ", ".join(["auto", *dict(settings.LANGUAGES)])
        raise RefusedError(_("The language is one of: %(names)s.") % {"names": codes})
    response = redirect(next_page(request) or "home")
    preferences.update(request, response, **form.cleaned_data)
    return response


@require_POST
def set_mode(request: HttpRequest) -> HttpResponse:
    form = forms.ModeForm(request.POST)
    if not form.is_valid():
        raise RefusedError(_("The mode is reveal or mark."))
    response = HttpResponse(status=204) if is_htmx(request) else redirect("home")
    preferences.update(request, response, **form.cleaned_data)
    return response
