"""Where a player spent more clicks than the work there needed.

The board is cut into areas of up to 5 × 5. An area's clicks are *spent* there. To find how many
were *needed*, take them all back, leave the rest of the game as it was played, and let ZiNi's
greedy line reveal again what they revealed. It may use the marks and numbers that clicks elsewhere
provide, and must provide those that chords elsewhere use. So the game could really have been played
with that many clicks there, by someone who knew the mines.

Only what was solved is judged. A click that hit a mine counts as needed, and so does a right mark
that could still have served when the game ended. A game whose clicks were needed when taken as a
whole has no such areas, even if one of them could be bettered.
"""

import heapq
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from games.engine.grid import Point
from games.engine.layout import Layout
from games.engine.moves import Action, Move
from games.engine.position import HIT, MARKED, NUMBERS
from games.engine.rules import Rules
from games.engine.squares import MINE, Squares
from games.engine.zini import GreedyLine

_AREA_SIDE = 5


class Place(NamedTuple):
    """An area in which more clicks were spent than were needed."""

    spent: int
    needed: int
    number: int  # of the move that began the costliest visit to it, from 1
    move: Move
    points: list[Point]  # the cells that were clicked

    @property
    def spare(self) -> int:
        return self.spent - self.needed


class _Visit(NamedTuple):
    """Clicks in one area, one after another. Of two, the costlier is the greater."""

    fruitless: int  # clicks that revealed nothing
    clicks: int
    number: int
    move: Move


class _Mark(NamedTuple):
    number: int  # of its move
    area: int


@dataclass(slots=True)
class _Area:
    bit: int  # a set of areas is the sum of their bits
    spent: int = 0
    hits: int = 0  # clicks that hit a mine
    reveals: int = 0  # other clicks that revealed something
    points: set[Point] = field(default_factory=set)
    revealed: list[int] = field(default_factory=list)  # squares, by the clicks that did not hit
    mines: set[int] = field(default_factory=set)  # the squares that it rightly marked
    visits: list[_Visit] = field(default_factory=list)  # the costliest earlier one, and the latest

    @property
    def most_spare(self) -> int:
        """A bound that spares most areas the greedy line: revealing takes at least one click."""
        return self.spent - self.hits - bool(self.reveals)

    def count(self, number: int, move: Move, is_fruitless: bool) -> None:
        self.spent += 1
        self.points.add(move.point)
        if self.visits and (last := self.visits[-1]).number + last.clicks == number:
            self.visits[-1] = _Visit(last.fruitless + is_fruitless, last.clicks + 1, *last[2:])
        else:
            self.visits = [*sorted(self.visits)[-1:], _Visit(is_fruitless, 1, number, move)]


class ClickLog:
    """What each area's clicks did. Its size depends on the board, however long the game is."""

    def __init__(self, layout: Layout, rules: Rules) -> None:
        self._rules, self._squares = rules, Squares(layout)
        self._columns, self._rows = _strips(layout.grid.width), _strips(layout.grid.height)
        self._areas: dict[tuple[int, int], _Area] = {}
        # For each revealed square, the areas without whose clicks it would still be covered: that
        # of its click and, if that was a chord, those to which the chord's number is owed.
        self._owed_to: dict[int, int] = {}
        # The area of each number whose chord uncovered something. A hit is never taken back, so
        # it belongs to no area.
        self._chorded_by: dict[int, int] = {}
        self._marked_by: dict[int, _Mark] = {}  # each mine's last mark, even if that was removed
        self._marked: set[int] = set()  # the mines that have a mark now

    def add(self, number: int, move: Move, changes: Mapping[int, str]) -> None:
        """Note the game's next move, with the new content of each cell that it changed."""
        area, revealed, is_hit = self._area_at(move.point), [], False
        for cell, content in changes.items():
            square = self._squares.of_cell(cell)
            if content in NUMBERS:
                revealed.append(square)
            elif content == HIT:
                is_hit = True
            elif content == MARKED and self._squares.contents[square] == MINE:
                area.mines.add(square)
                self._marked_by[square] = _Mark(number, area.bit)
                self._marked.add(square)
            else:
                self._marked.discard(square)
        area.count(number, move, is_fruitless=not revealed)
        if is_hit:
            area.hits += 1
            self._note_uncovering(move, revealed, 0)
        elif revealed:
            area.reveals += 1
            area.revealed += revealed
            self._note_uncovering(move, revealed, area.bit)

    def _area_at(self, point: Point) -> _Area:
        key = self._columns[point.x - 1], self._rows[point.y - 1]
        if key not in self._areas:
            self._areas[key] = _Area(bit=1 << len(self._areas))
        return self._areas[key]

    def _note_uncovering(self, move: Move, revealed: list[int], owed_to: int) -> None:
        if move.action is Action.CHORD:
            number = self._squares.of_point(move.point)
            self._chorded_by.setdefault(number, owed_to)
            owed_to |= self._owed_to[number]
        self._owed_to.update(dict.fromkeys(revealed, owed_to))

    def costliest_places(self, count: int) -> list[Place]:
        """Those with the most clicks beyond need, worst first."""
        areas, openings = self._areas.values(), self._squares.openings
        opened = set[int]().union(*(openings[first] for first in openings.keys() & self._owed_to))
        if sum(area.spent for area in areas) == self._needed(areas, opened):
            return []
        places: list[Place] = []
        for area in sorted(areas, key=lambda area: area.most_spare, reverse=True):
            if len(places) == count and area.most_spare <= places[-1].spare:
                break
            if (needed := self._needed([area], opened)) < area.spent:
                visit = max(area.visits)
                place = Place(area.spent, needed, visit.number, visit.move, sorted(area.points))
                places = heapq.nlargest(count, [*places, place], key=lambda place: place.spare)
        return places

    def _needed(self, areas: Collection[_Area], opened: set[int]) -> int:
        """The clicks that could replace these areas'. `opened` is all that openings revealed."""
        squares, here = self._squares, sum(area.bit for area in areas)
        marks = {mine for area in areas for mine in area.mines if self._is_marked_by(here, mine)}
        kept = {mine for mine in marks if self._must_stay(mine, here)}
        used = kept.union(mine for mine in marks if self._chords_on(mine))
        revealed = [square for area in areas for square in area.revealed]

        near = squares.around(revealed)
        numbers = (at for at in near if at in self._owed_to and squares.contents[at])
        marked = squares.around(near) & self._marked
        line = GreedyLine(
            squares,
            self._targets(revealed, here, opened),
            revealed=(number for number in numbers if not self._owed_to[number] & here),
            marked=kept.union(mine for mine in marked if not self._is_marked_by(here, mine)),
        )
        # The player's own way, without its idle clicks, can be shorter than the greedy one.
        as_played = sum(area.reveals for area in areas) + self._clicks_to_mark(used)
        fewest = min(len(line.clicks) + self._clicks_to_mark(kept), as_played)
        return fewest + sum(area.hits for area in areas)

    def _targets(self, revealed: list[int], here: int, opened: set[int]) -> set[int]:
        """An opening reveals its edge for nothing, but perhaps too late for a chord elsewhere."""
        squares = self._squares
        openings = {squares.opening_of[at] for at in revealed if not squares.contents[at]}
        numbers = set(revealed).difference(*map(squares.openings.__getitem__, openings))
        return openings.union(
            at for at in numbers if at not in opened or not self._chorded_by.get(at, here) & here
        )

    def _is_marked_by(self, areas: int, mine: int) -> bool:
        return bool(self._marked_by[mine].area & areas)

    def _clicks_to_mark(self, mines: set[int]) -> int:
        """One click can mark all of a number's mines."""
        return len({self._marked_by[mine].number for mine in mines})

    def _chords_on(self, mine: int) -> list[int]:
        """The area of each chord that counted on this mine's mark."""
        near = (mine + step for step in self._squares.steps)
        return [self._chorded_by[square] for square in near if square in self._chorded_by]

    def _must_stay(self, mine: int, here: int) -> bool:
        """Whether its mark is needed, however the clicks of the areas `here` are replaced."""
        chords = self._chords_on(mine)
        if any(not area & here for area in chords):
            return True
        if mine not in self._marked:
            return False
        return self._rules.must_mark_mines or (not chords and self._could_still_serve(mine))

    def _could_still_serve(self, mine: int) -> bool:
        around, contents = self._squares.around, self._squares.contents
        numbers = (square for square in around([mine]) if contents[square] < MINE)
        return any(contents[at] < MINE and at not in self._owed_to for at in around(numbers))


def _strips(side: int) -> list[int]:
    """Cut a side into nearly equal strips, and return the strip that each of its cells is in."""
    count = ceil(side / _AREA_SIDE)
    return [place * count // side for place in range(side)]
