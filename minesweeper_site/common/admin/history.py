"""The admin's history outlives accounts and games, so it holds their numbers, not their names."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar, cast

from django.contrib import admin
from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.db.models import Model
from django.http import HttpRequest
from django.utils.text import capfirst

M = TypeVar("M", bound=Model)


class NamelessHistoryAdmin(admin.ModelAdmin[M]):
    def log_addition(self, request: HttpRequest, obj: M, message: Any) -> LogEntry:
        return _log(request, [obj], ADDITION, message)[0]

    def log_change(self, request: HttpRequest, obj: M, message: Any) -> LogEntry:
        return _log(request, [obj], CHANGE, message)[0]

    def log_changes(self, request: HttpRequest, rows: Iterable[M], message: str) -> None:
        _log(request, rows, CHANGE, message)

    def log_deletions(self, request: HttpRequest, queryset: Iterable[M]) -> list[LogEntry]:
        return _log(request, queryset, DELETION, "")


def _log(request: HttpRequest, rows: Iterable[Model], action: int, message: Any) -> list[LogEntry]:
    return LogEntry.objects.bulk_create(
        LogEntry(
            user_id=cast(int, request.user.pk),
            content_type=get_content_type_for_model(row),
            object_id=row.pk,
            object_repr=f"{capfirst(row._meta.verbose_name)} {row.pk}",
            action_flag=action,
            change_message=json.dumps(message) if isinstance(message, list) else message,
        )
        for row in rows
    )
