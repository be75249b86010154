from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy

from games.engine.grid import Grid
from games.engine.laying import FAIR_STARTS, Logic, Start
from games.engine.layout import Layout
from games.engine.sizes import preset_of

START_CHOICES = [
    (Start.OPENING.value, _("Opening")),
    (Start.FAIR.value, _("Fair")),
    (Start.STRICT.value, _("Strict")),
    (Start.NO_GUESS.value, _("No-guess")),
    (Start.SAFE.value, pgettext_lazy("start", "Safe")),
    (Start.RANDOM.value, _("Random")),
]
LOGIC_CHOICES = [
    (Logic.ANY.value, pgettext_lazy("level of logic", "Any")),
    (Logic.SIMPLE.value, pgettext_lazy("level of logic", "Simple")),
    (Logic.PATTERNS.value, pgettext_lazy("level of logic", "Patterns")),
    (Logic.DEEP.value, pgettext_lazy("level of logic", "Deep")),
]


class BoardKind(models.TextChoices):
    """What a board promises about guesses. Each kind has its own tables.

    The value is the start that stands for the kind in addresses.
    """

    ORDINARY = Start.OPENING.value, _("Ordinary")
    FAIR = Start.FAIR.value, _("Fair")
    NO_GUESS = Start.NO_GUESS.value, _("No-guess")

    @classmethod
    def of(cls, start: str) -> "BoardKind":
        if start in FAIR_STARTS:
            return cls.FAIR
        return cls.NO_GUESS if start == Start.NO_GUESS else cls.ORDINARY


class Size(models.TextChoices):
    SMALL = "small", _("Small")
    MEDIUM = "medium", _("Medium")
    EXPERT = "expert", _("Expert")
    EVIL = "evil", _("Evil")
    CUSTOM = "custom", _("Custom")
    SQUARE = "square", _("Square")
    IMPORTED = "imported", _("Imported")  # the only boards that the site did not lay


class Board(models.Model):
    """Where the mines are. Every game on the same mines shares it.

    It is fixed once laid, except while the one game that a fair board was laid for lasts.
    """

    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    mine_count = models.PositiveSmallIntegerField("mines")
    start = models.CharField(max_length=8, choices=START_CHOICES, blank=True)  # blank: imported
    logic = models.CharField(max_length=8, choices=LOGIC_CHOICES, default=Logic.ANY.value)
    bitmap = models.BinaryField(null=True)  # Layout.pack(); null until the first reveal
    start_cell = models.PositiveSmallIntegerField(null=True)  # the first cell revealed
    day = models.DateField("daily board of", null=True, unique=True)
    created_at = models.DateTimeField("created", default=timezone.now)

    _unpacked: tuple[object, Layout] | None = None  # a bitmap, and its layout

    class Meta:
        indexes = [
            # Covers the admin's list and its filters.
            models.Index(
                name="board_created",
                fields=["created_at", "id", "width", "height", "mine_count", "start", "day"],
            )
        ]
        constraints = [
            models.CheckConstraint(
                name="board_has_mines_and_safe_cells",
                condition=models.Q(
                    mine_count__gt=0, mine_count__lt=models.F("width") * models.F("height")
                ),
            )
        ]

    def __str__(self) -> str:
        return ngettext(
            "%(width)s × %(height)s, %(count)s mine",
            "%(width)s × %(height)s, %(count)s mines",
            self.mine_count,
        ) % {"width": self.width, "height": self.height, "count": self.mine_count}

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.width, self.height)

    @property
    def size(self) -> str:
        """The size that a new game of this shape would have."""
        shape = Size.SQUARE if self.width == self.height else Size.CUSTOM
        return preset_of(self.grid, self.mine_count) or shape

    @property
    def safe_count(self) -> int:
        return self.width * self.height - self.mine_count

    @property
    def was_laid_fair(self) -> bool:
        return self.start in FAIR_STARTS

    @property
    def is_laid(self) -> bool:
        return self.bitmap is not None

    def secret_layout(self) -> Layout:
        """For services only. To show a layout to anyone, go through `games.access`."""
        if self.bitmap is None:
            raise ValueError("The mines are not laid yet.")
        # Every move needs it, so it is kept for as long as the bitmap stays the same.
        if self._unpacked is None or self._unpacked[0] is not self.bitmap:
            self._unpacked = self.bitmap, Layout.unpack(self.grid, bytes(self.bitmap))
        return self._unpacked[1]
