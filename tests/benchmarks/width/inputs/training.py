"""Lessons, puzzles, and losses that give one."""

import re
from functools import cached_property
from html import unescape
from itertools import chain

from games.formats.positions import read_positions
from games.solver.probabilities import analyse
from tests.benchmarks.width.inputs.base import (
    Person,
    UnexpectedAnswerError,
    per_board,
)


class Training:
    lesson = "1-2-1"

    @cached_property
    def lesson_cells(self):
        page = self.regular.get(f"/learn/{self.lesson}/").text
        return unescape(re.search(r'name="cells"\s+value="(.*?)"', page)[1])

    @cached_property
    def lesson_move(self):
        page = self.regular.get(f"/learn/{self.lesson}/").text
        return "{} {} r".format(*re.search(r'id="c-(\d+)-(\d+)"[^>]*"covered"', page).groups())

    @cached_property
    def puzzle(self):
        return self.regular.do("/puzzles/next/")

    @cached_property
    def puzzle_answer(self):
        (position,) = read_positions(self.regular.get(f"/puzzles/{self.puzzle}/map.txt").text)
        risk = analyse(position).risk
        return f"{position.grid.point(min(risk, key=risk.get))} r"

    @per_board
    def instructive_loss(self):
        """A late loss that gives a puzzle. After any other, older games are studied too.

        On a large board, a mine far from every safe cell gives none, as no small cut holds both.
        """
        others = (self.played(share, hits=3, near_play=True) for share in (0.9, 0.85, 0.8, 0.75))
        for game in chain([self.late_loss], others):
            person = Person(self.site, self.unique)
            self.copies([game], owner=person)
            if person.post("/puzzles/next/", source="mine").status == 302:
                return game
        raise UnexpectedAnswerError("no loss gives a puzzle")

    @cached_property
    def loser(self):
        """Their latest game is a loss that has not been reviewed, and that gives a puzzle."""
        games = [*self.history, self.instructive_loss]
        self.copies(games, len(games), self.newcomer, hours_apart=1)
        return self.newcomer
