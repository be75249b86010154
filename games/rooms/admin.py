"""Staff see rooms, and can close one or rename a member."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from games.forms import NicknameField
from games.rooms.codes import read_code
from games.rooms.models import Member, Role, Room, Round
from games.rooms.services.members import rename_for_staff
from games.rooms.services.rooms import close_room
from games.services.nicknames import similarly_named
from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.common.admin.lists import ReadOnlyListAdmin
from minesweeper_site.common.english import counted

_STATE = ["is_listed", "is_locked", "active_at", "closed_at"]
_TERMS = ["board", "start", "rules", "full_health", "minutes"]


def _count(rows: QuerySet[Any]) -> Subquery:
    """A subquery rather than a join, so that only the rooms on the page are counted."""
    of_room = rows.filter(room=OuterRef("pk")).values("room")
    return Subquery(of_room.annotate(count=Count("pk")).values("count"))


@admin.register(Room)
class RoomAdmin(ReadOnlyListAdmin[Room]):
    list_display = ["code", "kind", "players", "rounds_played", *_STATE]
    list_filter = ["kind", "is_listed"]
    links_to = {"players": ["rooms.member"]}
    date_hierarchy = "created_at"
    ordering = ["-created_at"]
    sortable_by = ()
    search_fields = ["code"]
    search_help_text = "A room's code."
    fields = ["code", "kind", "players", "rounds_played", *_STATE, "created_at", *_TERMS]
    actions = ["close_rooms"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Room]:
        players = Member.objects.filter(role=Role.PLAYER)
        return Room.objects.annotate(
            player_count=_count(players), round_count=_count(Round.objects.all())
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Room], search_term: str
    ) -> tuple[QuerySet[Room], bool]:
        return queryset.filter(
            code=read_code(search_term) or ""
        ) if search_term else queryset, False

    def has_close_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("rooms.change_room")

    @admin.action(description="Close the selected rooms", permissions=["close"])
    def close_rooms(self, request: HttpRequest, rooms: QuerySet[Room]) -> None:
        count = sum(map(close_room, list(rooms.values_list("pk", flat=True))))
        self.message_user(request, f"Closed {counted(count, 'room')}.", messages.SUCCESS)

    def players(self, room: Any) -> str:
        members = reverse("admin:rooms_member_changelist")
        text = counted(room.player_count or 0, "player")
        return format_html('<a href="{}?room__exact={}">{}</a>', members, room.pk, text)

    @admin.display(description="Rounds")
    def rounds_played(self, room: Any) -> int:
        return int(room.round_count or 0)


class RenameForm(forms.ModelForm[Member]):
    name = NicknameField()

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if similarly_named(self.instance, name):
            raise forms.ValidationError("Someone in this room has that name.")
        return name


@admin.register(Member)
class MemberAdmin(ReadOnlyListAdmin[Member]):
    form = RenameForm
    list_display = ["shown_name", "room", "user", "role", "is_host", "joined_at"]
    list_filter = ["role"]
    list_select_related = ["room", "user"]
    linked_lookups = ("room__exact",)
    links_to = {"room": ["rooms.room"], "user": ["accounts.user"]}
    date_hierarchy = "joined_at"
    ordering = ["-pk"]
    sortable_by = ()
    search_fields = ["folded_name"]
    search_help_text = "Participation of a name or nickname."
    readonly_fields = ["room", "user", "role", "is_host", "joined_at"]
    fields = ["name", *readonly_fields]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Member], search_term: str
    ) -> tuple[QuerySet[Member], bool]:
        return super().get_search_results(request, queryset, fold_name(search_term))

    @admin.display(description="Room member")
    def shown_name(self, member: Member) -> str:
        return member.name or str(member)

    def has_change_permission(self, request: HttpRequest, obj: Member | None = None) -> bool:
        return request.user.has_perm("rooms.change_member") and not (obj and obj.is_erased)

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        rename_for_staff(obj, obj.name)
