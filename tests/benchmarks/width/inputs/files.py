"""What is imported, uploaded or given to a command."""

from functools import cache, cached_property
from random import Random

from games.engine.laying import Start, lay_mines
from games.formats.maps import write_layout
from games.formats.moves import read_moves
from tests.benchmarks.width.inputs.base import per_board, per_site
from tests.benchmarks.width.sites import USUAL
from tests.boards import careful_moves
from tests.replays import files
from tests.replays.takes import by_hand
from tests.solver.positions import opened


@cache
def _seeded_layout(grid, mines, seed):
    return lay_mines(grid, mines, 0, Start.OPENING, Random(seed))


@cache
def _replay_file(grid, mines, seed):
    layout = _seeded_layout(grid, mines, seed)
    moves = ["1 1 r", *careful_moves(layout, opened(layout, 0).cells)]
    return files.evf(by_hand(layout, [read_moves(move, grid)[0] for move in moves]))


class Files:
    @property
    def layout_text(self):
        return write_layout(_seeded_layout(self.size.grid, self.size.mines, self.board_seed))

    @per_board
    def position_text(self):
        return self.author.get(f"/games/{self.half_played}/map.txt").text

    @property
    def replay_file(self):
        return _replay_file(self.size.grid, self.size.mines, self.board_seed)

    @property
    def replay_files(self):
        seeds = (f"{self.run_seed} {number}" for number in range(self.size.batch))
        return [_replay_file(USUAL.grid, USUAL.mines, seed) for seed in seeds]

    @per_site
    def upload(self):
        return self.author.upload(self.replay_files[0]).json()["results"][0]["game"].split("/")[2]

    @cached_property
    def uploader(self):
        self.copies([self.upload], self.size.own_games // 4, self.newcomer)
        return self.newcomer

    @cached_property
    def empty_server(self):
        return self.site.new_server(self.unique, self)

    @per_site
    def backup_file(self):
        path = self.site.folder / "backup"
        self.site.server.command("backup", path, check=True)
        return path

    @per_board
    def position_file(self):
        path = self.site.folder / self.unique
        path.write_text(self.position_text)
        return path
