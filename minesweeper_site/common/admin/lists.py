"""Admin lists that stay fast on a million rows, and filter and sort only as they offer to."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC
from functools import cached_property
from typing import Any, TypeVar

from django.apps import apps
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.templatetags.admin_list import result_headers
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString

from minesweeper_site.common.admin.drill_down import drill_down
from minesweeper_site.common.admin.history import NamelessHistoryAdmin
from minesweeper_site.common.admin.rows import table_rows

M = TypeVar("M", bound=Model)

ROWS_COUNTED_AHEAD = 10_000
_HIGHEST_PAGE = 10**9
_LONGEST_VALUE = 18
_CHECKBOX = (
    '<input type="checkbox" name="{}" value="{}" class="action-select" '
    'aria-label="Select this object for an action - {}">'
)


def may_view(request: HttpRequest, label: str) -> bool:
    return admin.site.get_model_admin(apps.get_model(label)).has_view_permission(request)


class LookaheadPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only `ROWS_COUNTED_AHEAD` rows past the current page, because a full count is slow."""

    def __init__(self, rows: QuerySet[Any], per_page: int, page_number: int) -> None:
        super().__init__(rows, per_page)
        self._most = (page_number - 1) * per_page + ROWS_COUNTED_AHEAD
        self._rows = rows

    @cached_property
    def _counted(self) -> int:
        return self._rows.order_by().values("pk")[: self._most + 1].count()

    @cached_property
    def count(self) -> int:
        return min(self._counted, self._most)

    @property
    def has_more(self) -> bool:
        return self._counted > self._most


class StrictChangeList(ChangeList):
    def get_filters(self, request: HttpRequest) -> Any:
        try:
            filters: Any = super().get_filters(request)
            for start in filters[2].get(f"{self.date_hierarchy}__gte", ()):
                start.astimezone(UTC)  # overflows for the year 1 in zones east of UTC
            return filters
        except (ValueError, OverflowError) as error:  # such as the day after 9999-12-31
            raise IncorrectLookupParameters(error) from error

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        if fields := getattr(self.model_admin, "list_fields", ()):
            related = {name.partition("__")[0] for name in fields if "__" in name}
            on_page = self.root_queryset.filter(pk__in=self.result_list.values("pk"))
            on_page = on_page.select_related(*related).only(*fields)
            self.result_list = on_page.order_by(*self.queryset.query.order_by)
        # Django prints a count beside the search box if these differ, and ours may be partial.
        self.full_result_count = self.result_count
        self.show_admin_actions = self.result_count > 0

    def get_ordering_field(self, field_name: Any) -> Any:
        """Enforce `sortable_by`, which Django itself only uses to draw the headings."""
        is_offered = self.sortable_by is None or field_name in self.sortable_by
        return super().get_ordering_field(field_name) if is_offered else None

    @property
    def drill_down(self) -> dict[str, Any]:
        return drill_down(self)

    @property
    def table(self) -> dict[str, Any]:
        headers = list(result_headers(self))
        sorted_count = sum(bool(each.get("sorted")) for each in headers)
        return {"headers": headers, "sorted_count": sorted_count, "rows": table_rows(self)}


class ListAdmin(NamelessHistoryAdmin[M]):
    change_list_template = "admin/strict_change_list.html"
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    # The only fields that the list loads, if given. Those such as `user__username` are joined to
    # the page's rows alone, where `list_select_related` would join the rows that a page skips too.
    list_fields: tuple[str, ...] = ()
    linked_lookups: tuple[str, ...] = ()  # extra query parameters, which links on other pages use
    # The fields that link to another model's page, and those models, each as `app.model`.
    links_to: dict[str, list[str]] = {}

    def visible_fields(self, request: HttpRequest, fields: Iterable[Any]) -> list[Any]:
        """Leave out fields that link to a model which this user may not view."""
        return [
            name
            for name in fields
            if all(may_view(request, label) for label in self.links_to.get(name, ()))
        ]

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.visible_fields(request, super().get_list_display(request))

    def get_fieldsets(self, request: HttpRequest, obj: M | None = None) -> Any:
        return [
            (title, {**options, "fields": self.visible_fields(request, options["fields"])})
            for title, options in super().get_fieldsets(request, obj)
        ]

    def response_action(self, request: HttpRequest, queryset: QuerySet[M]) -> Any:
        """Act on the ticked rows even if they no longer match the list's filter."""
        is_for_whole_list = request.POST.get("select_across", "0") != "0"
        rows = queryset if is_for_whole_list else self.get_queryset(request)
        return super().response_action(request, rows)

    def action_checkbox(self, obj: M) -> SafeString:
        """Django renders a widget's template for each row, which is a quarter of a list's cost."""
        return format_html(_CHECKBOX, ACTION_CHECKBOX_NAME, obj.pk, obj)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return StrictChangeList

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any field of the model, but `?bbbv__gt=40` would leak hidden mines."""
        if len(value) > _LONGEST_VALUE or "\0" in value:  # the database would raise an error
            return False
        filtered = [name for name in self.list_filter if isinstance(name, str)]
        return lookup in {
            *self.linked_lookups,
            *(getattr(each, "parameter_name", None) for each in self.list_filter),
            *(f"{name}__exact" for name in filtered),
            *(f"{self.date_hierarchy}__{part}" for part in ("year", "month", "day")),
        }


class ReadOnlyListAdmin(ListAdmin[M]):
    """For rows that only the site itself changes, whatever permissions someone holds."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[M], per_page: int, *args: Any, **kwargs: Any
    ) -> LookaheadPaginator:
        page_number = 1
        with suppress(ValueError):
            page_number = min(max(int(request.GET.get(PAGE_VAR, 1)), 1), _HIGHEST_PAGE)
        return LookaheadPaginator(queryset, per_page, page_number)
