from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from minesweeper_site.accounts import forms, preferences, services, sessions
from minesweeper_site.accounts.decorators import signed_in, to_sign_in
from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits
from minesweeper_site.common.addresses import client_address
from minesweeper_site.common.pages import form_page, posted
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import is_htmx


def _next_page(request: HttpRequest, default: str) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else reverse(default)


class RefusesWith400:
    """Django's own account views answer a refused form with 200."""

    def form_invalid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_invalid(form)  # type: ignore[misc]
        response.status_code = 400
        return response


class SignInView(RefusesWith400, auth_views.LoginView):
    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["username"].label = _("Name")
        form.error_messages = {**form.error_messages, "invalid_login": _("Wrong name or password.")}
        return form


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


class PasswordResetView(RefusesWith400, auth_views.PasswordResetView):
    template_name = "accounts/password_reset.html"
    email_template_name = "accounts/password_reset_email.txt"
    subject_template_name = "accounts/password_reset_subject.txt"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(mail_is_configured=settings.MAIL_IS_CONFIGURED, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.MAIL_IS_CONFIGURED:
            raise RefusedError(_("This site sends no mail. Ask its staff for a reset link."))
        limits.RESET_EMAILS.spend(client_address(self.request))
        self.extra_email_context = {"site_url": settings.PUBLIC_URL}
        return super().form_valid(form)


@method_decorator(never_cache, name="dispatch")
class PasswordResetConfirmView(
    RefusesWith400, SuccessMessageMixin[Any], auth_views.PasswordResetConfirmView
):
    template_name = "accounts/password_reset_confirm.html"
    success_url = reverse_lazy("login")
    success_message = gettext_lazy("Your password is set. Sign in with it.")

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if self.validlink else 400, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        forget_wrong_passwords(form.user)  # whoever forgot a password has often just been guessing
        return super().form_valid(form)


@never_cache
@sensitive_post_parameters("password1", "password2")
def sign_up(request: HttpRequest) -> HttpResponse:
    form = forms.SignUpForm(posted(request))
    if form.is_valid():
        limits.SIGN_UPS.spend(client_address(request))
        user = form.save(commit=False)  # hashes the password before any lock is held
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:
            form.add_error("username", _("That name is taken."))
        else:
            login(request, user, backend=sessions.BACKEND)
            welcome = _("Welcome, %(name)s. Your games now follow you everywhere.")
            messages.success(request, welcome % {"name": user})
            return redirect(_next_page(request, "home"))
    return form_page(request, "accounts/signup.html", form, next=_next_page(request, "home"))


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
    form = forms.ConfirmPasswordForm(request)
    if form.is_valid():
        services.delete_account(user)
        logout(request)
        messages.success(request, _("Your account and all its games are deleted."))
        return redirect("home")
    return form_page(request, "accounts/delete.html", form)


@never_cache
def edit_preferences(request: HttpRequest) -> HttpResponse:
    form = forms.PreferencesForm(posted(request), initial=asdict(preferences.read(request)))
    next_page = _next_page(request, "preferences")
    if not form.is_valid():
        return form_page(request, "accounts/preferences.html", form, next=next_page)
    if next_page == request.path:
        messages.success(request, _("Your preferences are saved."))
    response = redirect(next_page)
    preferences.update(request, response, **form.changes())
    return response


@require_POST
def set_mode(request: HttpRequest) -> HttpResponse:
    form = forms.ModeForm(request.POST)
    if not form.is_valid():
        raise RefusedError(_("The mode is reveal or mark."))
    response = HttpResponse(status=204) if is_htmx(request) else redirect("home")
    preferences.update(request, response, **form.cleaned_data)
    return response
