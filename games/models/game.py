from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine.clock import Clock
from games.engine.laying import Ruling, Start
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.position import Position
from games.engine.replay import Clicks
from games.engine.rules import Rules, RuleSet
from games.models.board import Board, BoardKind, Size
from games.models.ids import ID_LENGTH, random_id
from games.models.indexes import GAME_INDEXES
from games.models.team import Team

RULE_CHOICES = [
    (RuleSet.HEALTH.value, _("Health points")),
    (RuleSet.CLASSIC.value, _("Classic")),
    (RuleSet.FLAG_ALL.value, _("Flag-all")),
]
MAX_NAME_LENGTH = 60


class Status(models.TextChoices):
    READY = "ready", _("Ready")
    PLAYING = "playing", _("Playing")
    PAUSED = "paused", _("Paused")
    WON = "won", _("Won")
    LOST = "lost", _("Lost")
    GIVEN_UP = "given-up", _("Given up")


ENDED = (Status.WON, Status.LOST, Status.GIVEN_UP)


class Moderation(models.TextChoices):
    NONE = "none", "Not needed"
    HELD = "held", "Held for staff"
    PASSED = "passed", "Passed by staff"
    VOID = "void", "Voided"


def board_title(size: str, board_kind: str) -> str:
    label = str(Size(size).label)  # several times as fast as get_size_display
    if board_kind == BoardKind.ORDINARY or size == Size.EVIL:
        return label
    if board_kind == BoardKind.FAIR:
        return gettext("%(size)s fair") % {"size": label}
    return gettext("%(size)s no-guess") % {"size": label}


class GameQuerySet(models.QuerySet["Game"]):
    def kept(self) -> Self:
        """Games that their players have not deleted. A deleted game's row stays, for its result."""
        return self.filter(is_deleted=False)

    def unfinished(self) -> Self:
        """Games that can still be played."""
        return self.kept().filter(ended_at=None)

    def ended(self) -> Self:
        return self.filter(ended_at__isnull=False)

    def counted(self) -> Self:
        """Results that count: the game has ended, is of a kind that counts, and is not voided."""
        return self.filter(counted_on__isnull=False)

    def counted_wins(self) -> Self:
        return self.counted().filter(status=Status.WON)

    def ranked_wins(self) -> Self:
        """Wins that count towards best times. Wins held for moderation are left out."""
        return self.filter(ranked=True).not_held()

    def held(self) -> Self:
        return self.filter(moderation=Moderation.HELD)

    def not_held(self) -> Self:
        return self.exclude(moderation=Moderation.HELD)


class Game(models.Model):
    """One player's attempt at a board. Replaying its moves gives its cells."""

    public_id = models.CharField("ID", max_length=ID_LENGTH, unique=True, default=random_id)
    board = models.ForeignKey(Board, models.PROTECT, related_name="games")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="games", db_index=False
    )
    guest_key = models.CharField(max_length=32, blank=True)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="games", db_index=False)
    challenge = models.ForeignKey(
        "Challenge", models.SET_NULL, null=True, related_name="attempts", db_index=False
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # set by Save
    created_at = models.DateTimeField("created", default=timezone.now)
    updated_at = models.DateTimeField("last played", default=timezone.now)

    # The terms of play
    origin = models.CharField(max_length=9)  # selects its `Mode`, in games.modes
    first_attempt = models.BooleanField(default=True)  # the player's first game on these mines
    size = models.CharField(max_length=8, choices=Size)
    # From the board's start. Only the game that a fair board was laid for is fair.
    board_kind = models.CharField(max_length=8, choices=BoardKind, default=BoardKind.ORDINARY)
    rules = models.CharField(max_length=8, choices=RULE_CHOICES)
    full_health = models.PositiveSmallIntegerField()
    # Highlighted before the first reveal. In practice, the cell of the move that was taken back.
    start_cell = models.PositiveSmallIntegerField(null=True)

    # For a team's game: maps each member's `Player.key` to the author number on their moves.
    crew = models.JSONField(null=True)
    due_at = models.DateTimeField(null=True)  # when `Mode.catch_up` next has work to do

    # The state of play
    status = models.CharField(max_length=8, choices=Status, default=Status.READY)
    cells = models.TextField()  # as in `Position.cells`; empty once deleted
    authors = models.TextField(null=True)  # noqa: DJ001  # of a shared game: see games.authors
    version = models.PositiveIntegerField(default=0)  # grows with each change that a page shows
    move_count = models.PositiveIntegerField(default=0)
    clicks = models.PositiveIntegerField(default=0)
    click_counts = models.JSONField(default=list)  # see `clicks_by_effect`
    revealed = models.PositiveSmallIntegerField(default=0)
    marks = models.PositiveSmallIntegerField(default=0)
    ever_marked = models.BooleanField(default=False)
    hits = models.PositiveSmallIntegerField("mines hit", default=0)
    first_cell = models.PositiveSmallIntegerField(null=True)
    past_opening_at = models.DateTimeField(null=True)  # first reveal beyond the opening
    elapsed_ms = models.PositiveBigIntegerField(default=0)
    running_since = models.DateTimeField(null=True)
    interrupted = models.BooleanField("paused", default=False)
    hinted = models.BooleanField(default=False)
    shows_risks = models.BooleanField(default=False)
    tabs = models.JSONField(default=list)  # [tab, number of its last move], most recent last
    rulings = models.JSONField(default=list)  # on a fair board: [number of a move, its `Ruling`]

    # The result
    ended_at = models.DateTimeField("ended", null=True)
    counted_on = models.DateField(null=True)  # the site's day; see GameQuerySet.counted
    # Null unless won. The statistics index this, because indexing the status would slow each move.
    winning_seconds = models.PositiveIntegerField(null=True)
    bbbv = models.PositiveSmallIntegerField("3BV", null=True)
    solved_bbbv = models.PositiveSmallIntegerField("solved 3BV", null=True)
    ranked = models.BooleanField(default=False)
    daily_entry = models.BooleanField(default=False)  # still eligible for the daily table
    moderation = models.CharField(max_length=6, choices=Moderation, default=Moderation.NONE)
    # When its player had earlier played these mines as a guest, if they had.
    scouted_at = models.DateTimeField(null=True)
    too_lucky = models.BooleanField(default=False)  # see games.solver.luck
    is_public = models.BooleanField("public replay", default=False)
    is_deleted = models.BooleanField("deleted", default=False)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = GAME_INDEXES
        permissions = [
            ("moderate_game", "Can pass or void results"),
            ("view_statistics", "Can view the site's statistics"),
        ]
        constraints = [
            models.CheckConstraint(
                name="game_has_one_owner",
                condition=Q(user__isnull=False, guest_key="", team=None)
                | (Q(user=None, team=None) & ~Q(guest_key=""))
                | Q(user=None, guest_key="", team__isnull=False),
            ),
            models.CheckConstraint(
                name="game_ends_at_a_time",
                condition=Q(status__in=ENDED, ended_at__isnull=False)
                | (~Q(status__in=ENDED) & Q(ended_at__isnull=True)),
            ),
            models.UniqueConstraint(
                name="one_daily_entry_each", fields=["board", "user"], condition=Q(daily_entry=True)
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.title

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.public_id])

    @property
    def title(self) -> str:
        if day := self.board.day:
            # Translators: A date, in the format of Django's `date` filter.
            date = format_date(day, gettext("j F Y"))
            return gettext("Daily board, %(day)s") % {"day": date}
        return board_title(self.size, self.board_kind)

    @property
    def is_fair(self) -> bool:
        """Whether the site moves unseen mines to keep a forced guess safe."""
        return self.board_kind == Start.FAIR

    @property
    def is_strict(self) -> bool:
        """Whether it also moves them to make a needless guess hit."""
        return self.is_fair and self.board.start == Start.STRICT

    @property
    def rescues(self) -> list[int]:
        """The numbers of the moves that were rescued."""
        return [number for number, ruling in self.rulings if ruling == Ruling.RESCUED]

    @property
    def engine_rules(self) -> Rules:
        return Rules.named(self.rules, self.full_health)

    @property
    def position(self) -> Position:
        return Position(self.board.grid, self.board.mine_count, self.cells)

    def minefield(self, layout: Layout | None = None) -> Minefield:
        """The engine's view of the stored cells. Revealing more of them needs the layout."""
        board = self.board
        return Minefield(board.grid, board.mine_count, self.engine_rules, layout, self.cells)

    @property
    def clock(self) -> Clock:
        return Clock(self.elapsed_ms, self.running_since, self.interrupted)

    @clock.setter
    def clock(self, clock: Clock) -> None:
        self.elapsed_ms, self.running_since = clock.elapsed_ms, clock.running_since
        self.interrupted = clock.interrupted

    @property
    def current_clock(self) -> Clock:
        return self.clock.at(timezone.now())

    @property
    def health(self) -> int:
        return max(self.full_health - self.hits, 0)

    @property
    def mines_left(self) -> int:
        return 0 if self.status == Status.WON else self.board.mine_count - self.marks - self.hits

    @property
    def needs_only_marks(self) -> bool:
        """Whether every safe cell is revealed but mines remain to be marked, as in flag-all."""
        return self.revealed == self.board.safe_count and not self.has_ended

    @property
    def clicks_by_effect(self) -> Clicks | None:
        """None for an old game that has no such counts."""
        counts = Clicks(*self.click_counts)
        return counts if sum(counts) == self.clicks else None

    @property
    def is_no_flag(self) -> bool:
        return self.status == Status.WON and not self.ever_marked

    @property
    def progress(self) -> int:
        """Safe cells revealed, as a whole percentage that is 100 only when all are."""
        return 100 * self.revealed // self.board.safe_count

    @property
    def is_shared(self) -> bool:
        return self.team_id is not None

    @property
    def awaits_opening(self) -> bool:
        """Whether the site is going to make its first reveal: see `services.timed_games`."""
        return self.due_at is not None and not self.has_started

    @property
    def has_started(self) -> bool:
        return self.first_cell is not None

    @property
    def has_ended(self) -> bool:
        return self.ended_at is not None

    @property
    def is_counted(self) -> bool:
        return self.counted_on is not None

    @property
    def is_held(self) -> bool:
        return self.moderation == Moderation.HELD

    @property
    def is_voided(self) -> bool:
        return self.moderation == Moderation.VOID
