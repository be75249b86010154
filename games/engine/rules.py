"""The three rule sets are one game with two parameters: health and the win condition."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Self

DEFAULT_HEALTH = 3
MAX_HEALTH = 9


class RuleSet(StrEnum):
    HEALTH = "health"
    CLASSIC = "classic"
    FLAG_ALL = "flag-all"


@dataclass(frozen=True, slots=True)
class Rules:
    health: int = DEFAULT_HEALTH
    must_mark_mines: bool = False

    @classmethod
    @cache
    def named(cls, name: str, health: int = DEFAULT_HEALTH) -> Self:
        """Only the `health` rule set lets the player choose their health."""
        rule_set = RuleSet(name)
        if rule_set is not RuleSet.HEALTH:
            return cls(health=1, must_mark_mines=rule_set is RuleSet.FLAG_ALL)
        if not 1 <= health <= MAX_HEALTH:
            raise ValueError(f"Health is from 1 to {MAX_HEALTH}, not {health}.")
        return cls(health=health)
