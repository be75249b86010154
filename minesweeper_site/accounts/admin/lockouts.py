from typing import cast

import axes.admin  # noqa: F401  # registers the page that is replaced below
from axes.models import AccessAttempt
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.staff import in_care_of
from minesweeper_site.common.admin.display import moment

admin.site.unregister(AccessAttempt)


@admin.register(AccessAttempt)
class AccessAttemptAdmin(admin.ModelAdmin[AccessAttempt]):
    list_display = ["username", "ip_address", "failures_since_start", "when"]
    fields = ["username", "ip_address", "failures_since_start", "when"]
    search_fields = ["username", "ip_address"]
    ordering = ["-attempt_time"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AccessAttempt]:
        """Hide colleagues' rows: deleting them would allow endless guesses at their passwords."""
        staff, attempts = cast(User, request.user), super().get_queryset(request)
        if staff.is_superuser:
            return attempts
        named = User.objects.filter(folded_name__in=attempts.values("username"))
        colleagues = named.exclude(pk__in=in_care_of(staff))
        return attempts.exclude(username__in=colleagues.values("folded_name"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: AccessAttempt | None = None) -> bool:
        return False

    @admin.display(ordering="attempt_time")
    def when(self, attempt: AccessAttempt) -> str:
        return moment(attempt.attempt_time)
