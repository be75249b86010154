from typing import Any, cast

import axes.admin  # noqa: F401  # registers the pages that are unregistered below
from axes.models import AccessFailureLog, AccessLog
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminUserCreationForm
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern

from minesweeper_site.accounts import registry, services
from minesweeper_site.accounts.deletion import delete_account
from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.passwords import ChoosesPassword
from minesweeper_site.accounts.staff import in_care_of, set_active
from minesweeper_site.common.admin.display import moment
from minesweeper_site.common.admin.filters import ConditionFilter
from minesweeper_site.common.admin.lists import ListAdmin
from minesweeper_site.common.english import counted

_PRIVILEGES = ("is_staff", "is_superuser", "groups", "user_permissions")
_NOT_ALLOWED = "Nobody can do that to their own account, and only a superuser can to staff's."

# The site keeps neither log, so their pages would always be empty.
admin.site.unregister([AccessLog, AccessFailureLog])
apps.get_app_config("axes").verbose_name = "Wrong passwords"


def _staff(request: HttpRequest) -> User:
    return cast(User, request.user)


class ProfileFilter(ConditionFilter):
    title = parameter_name = "profile"
    conditions = {"public": Q(is_hidden=False), "hidden": Q(is_hidden=True)}


class AddUserForm(ChoosesPassword, AdminUserCreationForm):
    pass


@admin.register(User)
class UserAdmin(ListAdmin[User], auth_admin.UserAdmin[User]):
    add_form = AddUserForm
    list_display = ["username", "email", "is_active", "is_staff", "joined", "last_seen"]
    list_filter = ["is_active", "is_staff", "is_superuser", ProfileFilter, "is_demo"]
    date_hierarchy = "date_joined"
    ordering = ["-date_joined"]
    search_fields = ["folded_name", "email"]
    search_help_text = "Part of a name or of an email address."
    actions = ["make_reset_link", "deactivate", "reactivate"]
    readonly_fields = ["visibility", "joined", "last_seen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_stand_in=False, pending_deletion=None)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj is None:
            return super().get_fieldsets(request)
        return [
            (
                None,
                {
                    "fields": [
                        "username",
                        "email",
                        "is_active",
                        *self.visible_fields(request, self.readonly_fields),
                    ]
                },
            ),
            ("Staff access", {"fields": _PRIVILEGES}),
        ]

    def get_urls(self) -> list[URLPattern]:
        """Leave out Django's form for setting a user's password. Staff give a reset link."""
        return admin.ModelAdmin.get_urls(self)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        return super().get_search_results(request, queryset, fold_name(search_term))

    def view_on_site(self, user: User) -> str | None:
        return user.get_absolute_url() if user.is_public else None

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        if not _staff(request).is_superuser:
            return [*self.readonly_fields, *_PRIVILEGES]
        if obj == request.user:  # so that the last superuser cannot lock themselves out
            return [*self.readonly_fields, "is_active", "is_staff", "is_superuser"]
        return [*self.readonly_fields]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        is_allowed = obj is None or _staff(request).is_superuser or self._may_manage(request, obj)
        return is_allowed and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        is_allowed = obj is None or self._may_manage(request, obj)
        return is_allowed and super().has_delete_permission(request, obj)

    def _may_manage(self, request: HttpRequest, user: User) -> bool:
        return in_care_of(_staff(request)).filter(pk=user.pk).exists()

    def _may_manage_all(self, request: HttpRequest, users: QuerySet[User]) -> bool:
        return not users.exclude(pk__in=in_care_of(_staff(request))).exists()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Summarise. Django would list every related row, and require permission to delete each."""
        users = User.objects.filter(pk__in=[user.pk for user in objs])
        lacking = set() if self._may_manage_all(request, users) else {"staff accounts, or your own"}
        return [f"{user}, with all their data" for user in objs], {"users": len(objs)}, lacking, []

    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        """Skip Django's single transaction, which would block all other writers while it lasts."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined,no-any-return]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if change and "is_active" in form.changed_data:
            set_active(obj, obj.is_active)
        if change and "username" in form.changed_data:
            old_name = form.initial["username"]
            transaction.on_commit(lambda: registry.rename(obj, old_name))

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_account(user)

    @admin.action(description="Make a password reset link", permissions=["change"])
    def make_reset_link(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        if users.count() != 1:
            refusal = "Select one user for a reset link."
        elif not self._may_manage_all(request, users):
            refusal = _NOT_ALLOWED
        elif not (user := users.get()).is_active:
            refusal = f"{user} is deactivated, and could not sign in with a new password."
        else:
            self.log_change(request, user, "Made a password reset link.")
            context = {
                **self.admin_site.each_context(request),
                "title": f"Password reset link for {user}",
                "player": user,
                "link": services.reset_link(user, request.build_absolute_uri("/")),
            }
            return TemplateResponse(request, "admin/accounts/user/reset_link.html", context)
        self.message_user(request, refusal, messages.ERROR)
        return None

    @admin.action(description="Deactivate selected users", permissions=["change"])
    def deactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_active(request, users, False, "Deactivated")

    @admin.action(description="Reactivate selected users", permissions=["change"])
    def reactivate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_active(request, users, True, "Reactivated")

    def _set_active(
        self, request: HttpRequest, users: QuerySet[User], is_active: bool, verb: str
    ) -> None:
        if not self._may_manage_all(request, users):
            self.message_user(request, _NOT_ALLOWED, messages.ERROR)
            return
        changing = list(users.exclude(is_active=is_active))
        for user in changing:
            set_active(user, is_active)
        self.log_changes(request, changing, f"{verb} the account.")
        self.message_user(request, f"{verb} {counted(len(changing), 'user')}.", messages.SUCCESS)

    @admin.display(description="Profile")
    def visibility(self, user: User) -> str:
        return "Hidden by the player" if user.is_hidden else "Public"

    @admin.display(description="Joined", ordering="date_joined")
    def joined(self, user: User) -> str:
        return moment(user.date_joined)

    @admin.display(description="Last sign-in", ordering="last_login")
    def last_seen(self, user: User) -> str:
        return moment(user.last_login)
