"""Rooms, their members, their rounds, and each member's entry in a round."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise

from games.engine.grid import Grid
from games.engine.laying import Logic
from games.models import Board, Game, Size, Status, Team
from games.models.board import LOGIC_CHOICES, START_CHOICES
from games.models.game import RULE_CHOICES
from games.models.participant import Participant
from games.rooms import codes
from minesweeper_site.common.compiled import compiled

if TYPE_CHECKING:
    from games.rooms.formats.base import Format

MAX_PLAYERS = 200
COUNTDOWN = timedelta(seconds=3)
HOST_TIMEOUT = timedelta(minutes=2)  # if the host is away this long, any player can start a round
FIRST_MOVE_TIMEOUT = timedelta(seconds=30)  # how long a race waits for those who make no move
IDLE_LIFETIME = timedelta(days=30)  # a room that nobody uses for this long is closed

FORMATS: dict[str, "Format"] = {}  # by `Room.kind`. Each subclass of `Format` adds itself


class Participation(models.TextChoices):
    """Whether a member took part in a round, and so whether their result counts."""

    ABSENT = "absent", "Made no move"
    PLAYED = "played", "Played"
    # Rounds that version 1.1 stored gave a place, but no points, to those who made no move.
    UNSCORED = "idle", "Placed without a move"
    VOID = "void", "Voided"


COUNTED = (Participation.PLAYED, Participation.UNSCORED)


class Result(NamedTuple):
    """What a member did in a round, and what it earned. An `Entry` stores the same fields."""

    status: str = Status.READY
    part: str = Participation.ABSENT  # short for participation: whether the member took part
    revealed: int = 0
    marks: int = 0
    hits: int = 0
    elapsed_ms: int = 0
    wrong_marks: Sequence[Sequence[Any]] = ()  # each is a `selectors.teams.WrongMark`
    place: int | None = None
    points: int = 0

    @property
    def is_counted(self) -> bool:
        return self.part in COUNTED


_result_fields = attrgetter(*Result._fields)


def kind_choices() -> list[tuple[str, StrOrPromise]]:
    return [(kind, format.label) for kind, format in FORMATS.items()]


class Room(models.Model):
    """Where people play rounds together. It is open from its creation until it is closed."""

    code = models.CharField(max_length=codes.LENGTH, unique=True, default=codes.random_code)
    kind = models.CharField(max_length=16, choices=kind_choices)
    # Grows with each change to the room, its members or its rounds, but not with a move.
    version = models.PositiveIntegerField(default=0)
    is_locked = models.BooleanField("locked", default=False)
    is_listed = models.BooleanField("listed", default=False)
    created_at = models.DateTimeField("opened", default=timezone.now, db_index=True)
    active_at = models.DateTimeField("last used", default=timezone.now)
    host_since = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField("closed", null=True)
    team = models.OneToOneField(Team, models.SET_NULL, null=True)  # owns its co-op games

    # The terms of its rounds: their size, rules and time limit
    size = models.CharField(max_length=8, choices=Size)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    mine_count = models.PositiveSmallIntegerField("mines")
    start = models.CharField(max_length=8, choices=START_CHOICES)
    logic = models.CharField(max_length=8, choices=LOGIC_CHOICES, default=Logic.ANY.value)
    rules = models.CharField(max_length=8, choices=RULE_CHOICES)
    full_health = models.PositiveSmallIntegerField()
    minutes = models.PositiveSmallIntegerField("time limit", null=True)

    class Meta:
        default_permissions = ("change", "view")
        indexes = [
            models.Index(
                name="room_listed",
                fields=["active_at"],
                condition=Q(is_listed=True, closed_at=None),
            )
        ]

    def __str__(self) -> str:
        return f"{self.format.label} {self.code}"

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def format(self) -> "Format":
        return FORMATS[self.kind]

    @property
    def is_closed(self) -> bool:
        return self.closed_at is not None

    @property
    def grid(self) -> Grid:
        return Grid(self.width, self.height)

    @property
    def board(self) -> Board:
        """An unsaved board of the room's size, with no mines yet."""
        return Board(
            width=self.width,
            height=self.height,
            mine_count=self.mine_count,
            start=self.start,
            logic=self.logic,
        )

    @property
    def game_terms(self) -> dict[str, Any]:
        return {"size": self.size, "rules": self.rules, "health": self.full_health}


class Role(models.TextChoices):
    PLAYER = "player", "Playing"
    ONLOOKER = "onlooker", "Not playing"  # a host who has not joined, or someone who has left
    REMOVED = "removed", "Removed"


class Member(Participant):
    """Someone who has created or joined a room."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    # If this guest signed in to an account that was a member too: that member, which replaces it.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="merged")
    role = models.CharField(max_length=8, choices=Role)
    is_host = models.BooleanField("host", default=False)
    joined_at = models.DateTimeField("joined", default=timezone.now)
    pointed_cell = models.PositiveSmallIntegerField(null=True)
    pointed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "room member"
        default_permissions = ("change", "view")
        constraints = [
            models.UniqueConstraint(name="member_in_order", fields=["room", "number"]),
            models.UniqueConstraint(
                name="one_host_each", fields=["room"], condition=Q(is_host=True)
            ),
            models.UniqueConstraint(
                name="one_name_each", fields=["room", "folded_name"], condition=~Q(folded_name="")
            ),
        ]

    def __str__(self) -> str:
        return gettext("The host") if self.is_host and not self.name else super().__str__()

    def others(self) -> models.QuerySet[Self]:
        return type(self).objects.filter(room=self.room_id).exclude(pk=self.pk)

    def other_names(self) -> list[tuple[int, str, str]]:
        return [row for row in _names_in_use(self.room_id) if row[0] != self.pk]

    @property
    def is_playing(self) -> bool:
        return self.role == Role.PLAYER

    @property
    def is_removed(self) -> bool:
        return self.role == Role.REMOVED


@compiled
def _names_in_use(room_id: int) -> models.QuerySet[Member, tuple[int, str, str]]:
    members = Member.objects.filter(room=room_id).exclude(folded_name="")
    return members.values_list("pk", "name", "folded_name")


class Round(models.Model):
    """One board that a room plays. `services.timekeeping` begins and ends it on time."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()  # from 1
    board = models.OneToOneField(Board, models.SET_NULL, null=True, related_name="round")
    starts_at = models.DateTimeField(db_index=True)  # when the countdown ends
    # Whether the countdown is over and the opening, the first safe area, has been revealed.
    is_opened = models.BooleanField(default=False)
    ends_at = models.DateTimeField(null=True)  # the time limit, or when it was ended early
    has_ended = models.BooleanField(default=False)  # its entries hold their final results

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="round_in_order", fields=["room", "number"])]

    def __str__(self) -> str:
        return gettext("Round %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("room_round", args=[self.room.code, self.number])

    def is_out_of_time(self, now: datetime) -> bool:
        return self.ends_at is not None and self.ends_at <= now

    def waits_for_absent(self, now: datetime) -> bool:
        """Whether it still waits for absent players: those who have made no move."""
        return self.room.format.always_waits_for_absent or now < self.starts_at + FIRST_MOVE_TIMEOUT


class EntryQuerySet(models.QuerySet["Entry"]):
    def counted(self) -> Self:
        """The entries of ended rounds whose members played, unless the result was voided."""
        return self.filter(part__in=COUNTED, round__has_ended=True)

    def placed(self) -> Self:
        return self.counted().filter(place__isnull=False).exclude(member__role=Role.REMOVED)


class Entry(models.Model):
    """A member's game and result in a round. The result is a copy, so it outlives the game."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="entries", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="entries")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="room_entries")

    status = models.CharField(max_length=8, choices=Status, default=Status.READY)
    # Short for participation: whether the member took part in the round.
    part = models.CharField(max_length=6, choices=Participation, default=Participation.ABSENT)
    revealed = models.PositiveSmallIntegerField(default=0)
    marks = models.PositiveSmallIntegerField(default=0)
    hits = models.PositiveSmallIntegerField(default=0)
    elapsed_ms = models.PositiveBigIntegerField(default=0)
    wrong_marks = models.JSONField(default=list)
    place = models.PositiveSmallIntegerField(null=True)
    points = models.PositiveSmallIntegerField(default=0)

    objects = EntryQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_entry_each", fields=["round", "member"])]

    def __str__(self) -> str:
        return f"{self.round}: {self.member}"

    @property
    def result(self) -> Result:
        return Result._make(_result_fields(self))

    @result.setter
    def result(self, result: Result) -> None:
        vars(self).update(result._asdict())
