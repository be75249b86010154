"""What a member did in a round, and what it earned."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import models

from games.models import Status


class Part(models.TextChoices):
    ABSENT = "absent", "Made no move"
    PLAYED = "played", "Played"
    # Rounds that version 1.1 stored gave a place, but no points, to those who made no move.
    UNSCORED = "idle", "Placed without a move"
    VOID = "void", "Voided"


COUNTED = (Part.PLAYED, Part.UNSCORED)


class Result(NamedTuple):
    """The fields of an `Entry`."""

    status: str = Status.READY
    part: str = Part.ABSENT
    revealed: int = 0
    marks: int = 0
    hits: int = 0
    elapsed_ms: int = 0
    wrong_marks: Sequence[Sequence[Any]] = ()  # each is a `selectors.teams.WrongMark`
    place: int | None = None
    points: int = 0

    @property
    def counts(self) -> bool:
        return self.part in COUNTED
