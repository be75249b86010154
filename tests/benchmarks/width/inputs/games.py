"""Games at each stage of play."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property

from games.engine.grid import Point
from games.engine.layout import Layout
from games.engine.sizes import PRESETS
from games.formats.moves import read_moves
from games.solver.probabilities import analyse
from tests.benchmarks.width.inputs.base import (
    Person,
    UnexpectedAnswerError,
    per_board,
    per_site,
    require,
)
from tests.boards import careful_moves
from tests.solver.positions import opened

_careful_moves = cache(careful_moves)


class Games:
    def begin(self, person, terms, grid, seed):
        """A game after its first reveal on mines that the server laid, its layout, and a win."""
        self.site.seed(seed)
        game = person.do("/games/new/", **terms)
        person.play(game, ["4 4 r"])
        return game, *self.solution(game, grid)

    def solution(self, game, grid):
        cells, mines = self.fixture("board_of", game)
        layout = Layout.of(grid, mines)
        return layout, _careful_moves(layout, cells)

    def played(self, share, hits=0, preset=None, *, near_play=False):
        """A game with that share of a win's moves, a mark for every third, and then mines hit.

        Those are the board's first mines, or with `near_play` the nearest to the win's next move.
        """
        terms, grid = ({"size": preset}, PRESETS[preset].grid) if preset else (None, None)
        seed = f"{self.run_seed} {share}" if preset else self.board_seed
        game, layout, moves = self.begin(
            self.author, terms or self.size.terms, grid or self.size.grid, seed
        )
        grid, mines, made = layout.grid, list(layout.mines), int(share * len(moves))
        if near_play:
            next_cell = grid.index(read_moves(moves[made], grid)[0].point)
            mines.sort(key=lambda mine: grid.distance(mine, next_cell))
        moves, mines = moves[:made], [*map(grid.point, mines)]
        marks = [f"{mine} m" for mine in mines[hits:][: len(moves) // 3]]
        self.author.play(game, [*marks, *moves, *(f"{mine} r" for mine in mines[:hits])])
        return game

    @per_site
    def author(self):
        """Plays the games that others get copies of."""
        return Person(self.site, "author")

    @per_site
    def history(self):
        ends = [(1, 0), (0.5, 3)]
        return [
            self.played(*end, preset) for preset in ("small", "medium", "expert") for end in ends
        ]

    @per_site
    def expert_game(self):
        """Unfinished, and the same at every size, for cases in which the number of games grows."""
        return self.played(0.5, preset="expert")

    @per_board
    def half_played(self):
        return self.played(0.5, hits=1)

    @per_board
    def late_loss(self):
        return self.played(0.9, hits=3)

    @cached_property
    def blank(self):
        self.site.seed(self.board_seed)
        return self.player.do("/games/new/", **self.size.terms)

    @cached_property
    def blank_no_guess(self):
        self.site.seed(self.board_seed)
        return self.player.do("/games/new/", **self.size.terms, start="no-guess")

    @cached_property
    def blank_evil(self):
        self.site.seed(self.board_seed)
        return self.player.do("/games/new/", size="evil")

    @per_board
    def first_rescue(self):
        """A fair expert game that is played up to a guess, and a guess that would hit there."""
        grid = PRESETS["expert"].grid
        for attempt in range(100):
            terms, seed = {"size": "expert", "start": "fair"}, f"{self.board_seed} {attempt}"
            game, layout, moves = self.begin(self.author, terms, grid, seed)
            field = opened(layout, grid.index(Point(4, 4)))
            for made, move in enumerate(moves):
                if not (analysis := analyse(field.position)).safe:
                    self.author.play(game, moves[:made])
                    mine = next(c for c in layout.mines if analysis.risk[c] < 1)
                    return game, f"{grid.point(mine)} r"
                field.apply(*read_moves(move, grid))
        raise UnexpectedAnswerError("no game needed a guess")

    @cached_property
    def must_guess(self):
        return self.copies([self.first_rescue[0]])[0]

    @cached_property
    def playing(self):
        return self.copies([self.half_played])[0]

    @cached_property
    def moves_left(self):
        return self.solution(self.playing, self.size.grid)[1]

    @cached_property
    def fatal_moves(self):
        layout, _ = self.solution(self.playing, self.size.grid)
        return ";".join(f"{layout.grid.point(mine)} r" for mine in list(layout.mines)[-2:])

    @cached_property
    def paused(self):
        return self.player.do(f"/games/{self.playing}/pause/")

    @cached_property
    def with_overlay(self):
        return self.player.do(f"/games/{self.playing}/overlay/")

    @cached_property
    def lost(self):
        """Not yet reviewed."""
        return self.copies([self.late_loss])[0]

    @per_board
    def reviewed(self):
        (game,) = self.copies([self.late_loss])
        self.player.get(f"/games/{game}/review.json")
        self.player.do(f"/games/{game}/publish/")
        return game

    @per_board
    def last_move(self):
        return self.first("games.Game", "move_count", public_id=self.reviewed)

    @cached_property
    def unfinished(self):
        return self.copies([self.expert_game], self.size.batch)

    @per_board
    def challenge(self):
        return self.player.do(f"/games/{self.lost}/challenge/")

    @property
    def yesterday(self):
        return (datetime.now(UTC) - timedelta(days=1)).date()

    @property
    def now(self):
        return datetime.now(UTC).isoformat()

    def preview_of(self, page):
        found = re.search(r"/previews/([^/]+)/([^/]+)\.png", self.guest.get(page).text)
        require(found, "no preview")
        return {"kind": found[1], "key": found[2]}

    @cached_property
    def preview(self):
        return self.preview_of(f"/games/{self.reviewed}/replay/")
