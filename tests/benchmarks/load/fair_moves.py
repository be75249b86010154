"""What a routine move costs on fair and strict boards, beside the same moves on ordinary ones."""

from functools import cache
from random import Random
from statistics import median

from games.engine.sizes import PRESETS
from games.formats.maps import write_layout
from games.solver.generation import lay_no_guess
from games.solver.hints import hint
from tests.benchmarks.load.players import SCRIPTS, gather_players
from tests.benchmarks.load.table import Row
from tests.benchmarks.load.traffic import ROUTINE_MOVES, SOCKETS, cpu_ms_for_each
from tests.hosting.databases import connect
from tests.solver.positions import opened, reveal

# The same, within what two runs of one start differ by.
MOST_TIMES_AN_ORDINARY_MOVE = {"fair": 1.05, "strict": 2}


@cache
def _proven_game(seed):
    """An expert game that needs no guess. It has reveals alone, which cost a strict board most."""
    (grid, mine_count, _), random = PRESETS["expert"], Random(seed)
    while True:
        cells = [random.randrange(grid.area)]
        layout = lay_no_guess(grid, mine_count, cells[0], random)
        field = opened(layout, cells[0])
        while not field.ended:
            cells.append(hint(field.position, near=cells[-1]).cell)
            field.apply(reveal(grid, cells[-1]))
        if len(cells) > ROUTINE_MOVES + 1:
            return write_layout(layout), [str(reveal(grid, cell)) for cell in cells]


async def _routine_move_ms(players, start):
    """The games are imported, so that their mines are known, and then given the start."""
    server = players[0].server
    for place, player in enumerate(players):
        text, moves = _proven_game(place % SCRIPTS)
        url = await player.redirect("POST", "/games/import/", {"text": text})
        game = f"public_id = '{url.split('/')[2]}'"
        with connect(server) as database:
            kind = "opening" if start == "opening" else "fair"
            database.execute(f"UPDATE games_game SET board_kind = '{kind}' WHERE {game}")
            board = f"(SELECT board_id FROM games_game WHERE {game})"
            database.execute(f"UPDATE games_board SET start = '{start}' WHERE id = {board}")
        await player.open_game(url)
        await player.send(moves[:1])
        player.moves = moves[:0:-1]
    return await cpu_ms_for_each(server, [player.move for player in players])


async def fair_moves(stage):
    players = await gather_players(stage.server(), SOCKETS, uses_socket=True)
    starts = ["opening", *MOST_TIMES_AN_ORDINARY_MOVE]
    rounds = [
        {start: await _routine_move_ms(players, start) for start in starts} for _ in range(15)
    ]
    ordinary = median(each["opening"] for each in rounds)
    for start, most in MOST_TIMES_AN_ORDINARY_MOVE.items():
        ms = median(each[start] for each in rounds)
        ratio = median(each[start] / each["opening"] for each in rounds)
        beside = f"{ratio:.2f}× on an ordinary board ({ordinary:.3f} ms)"
        yield Row(f"A routine move, {start}", f"{ms:.3f} ms", beside, f"≤ {most}×", ratio <= most)
