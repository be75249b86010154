"""A puzzle, as a visitor reaches it by the public routes."""

import re

from games.formats.positions import read_positions
from tests.solver.checker import covered_cells, settled_cells
from tests.visitors import JSON


class Puzzle:
    def __init__(self, visitor, url):
        self.visitor, self.url = visitor, url

    @classmethod
    def next(cls, visitor, **fields):
        response = visitor.post("/puzzles/next/", fields)
        assert response.status_code == 302, response.text
        return cls(visitor, response.url)

    @classmethod
    def opening(cls, visitor):
        """The one that the page of puzzles opens on."""
        return cls(visitor, re.search(r"(/puzzles/\w+/)answer/", visitor.text("/puzzles/"))[1])

    def seen_by(self, visitor):
        return Puzzle(visitor, self.url)

    @property
    def page(self):
        return self.visitor.text(self.url)

    @property
    def stored(self):
        from games.training.models import StoredPuzzle

        return StoredPuzzle.objects.get(public_id=self.url.split("/")[2])

    @property
    def position(self):
        (position,) = read_positions(self.visitor.text(self.url + "map.txt"))
        return position

    def cells(self):
        """By the independent checker: those that are `safe`, `mines`, or take `luck`."""
        position = self.position
        safe, mines = settled_cells(position)
        kinds = {"safe": safe, "mines": mines, "luck": covered_cells(position) - safe - mines}
        return {kind: [*map(position.grid.point, sorted(cells))] for kind, cells in kinds.items()}

    def post(self, headers=JSON, **fields):
        return self.visitor.post(self.url + "answer/", fields, headers=headers)

    def answer(self, cell):
        response = self.post(moves=f"{cell} r")
        assert response.status_code == 200, response.text
        return response.json()

    def solve(self):
        result = self.answer(self.cells()["safe"][0])
        assert result["correct"]
        return result

    def miss(self):
        cells = self.cells()
        result = self.answer((cells["luck"] + cells["mines"])[0])
        assert not result["correct"]
        return result
