"""A puzzle on each theme, so that a site with none stored can show one without writing anything.

Each came from the search that makes all the others. Its first answer stores it under the same ID,
and from then on it is an ordinary puzzle.
"""

from typing import NamedTuple

from games.engine.position import Position
from games.solver.puzzles.search import GRID
from games.solver.puzzles.themes import Theme
from games.training.models import StoredPuzzle
from games.training.themes import first_rating


class Starter(NamedTuple):
    theme: Theme
    steps: int  # in its proof
    mine_count: int
    rows: str


STARTERS = {
    "5r5ohwq1sya8qp": Starter(
        Theme.ONE_NUMBER,
        2,
        15,
        "###m3m## ###m3121 ####21.. ####m1.. #####332 #####mmm ######## ########",
    ),
    "b8uxsmnbprp2e0": Starter(
        Theme.ONE_ONE,
        1,
        13,
        "######## ######## ######## 1122#### ...1#### ...2#### ..12#### ..1m####",
    ),
    "e0sk7c5dq9jiia": Starter(
        Theme.ONE_TWO,
        1,
        14,
        "######## ###1112# ###2..1# ###3122# ######## ######## ######## ########",
    ),
    "xx4lkmi9kg1dph": Starter(
        Theme.ONE_TWO_ONE,
        1,
        13,
        "m1...1## 11...2## .....1## .....2## .111.1## 12m322## ######## ########",
    ),
    "z9ylbu7la8g47p": Starter(
        Theme.ONE_TWO_TWO_ONE,
        1,
        13,
        "######## ######## ######## ######## #112212m #1....11 #1...111 #1...1m1",
    ),
    "c9nn9ewaayb32f": Starter(
        Theme.REDUCTION,
        2,
        13,
        "..112### ..1m3### ..12m2## ...112## 111..1## 1m3211## 23mm21## ########",
    ),
    "l2g13itzc7spw1": Starter(
        Theme.TWO_NUMBERS,
        1,
        16,
        "######## ######## ##3##### 1122#### ..1m4### 11212### 1m112### 1111m###",
    ),
    "q4j0ipdpki4ul9": Starter(
        Theme.MINE_COUNT,
        4,
        13,
        "11.1m2## m1.123## 12111m3# .1m113m# 1221.2m# 1m21223# 223m3m3# ##2#####",
    ),
    "19pop99ibsbokk": Starter(
        Theme.CHAINS,
        1,
        11,
        "######## ######## ######## #11113## ##1..1## ##2..1## ##2111## ########",
    ),
}


def unsaved_starter(public_id: str) -> StoredPuzzle:
    starter = STARTERS[public_id]
    puzzle = StoredPuzzle(public_id=public_id, theme=starter.theme)
    puzzle.position = Position(GRID, starter.mine_count, starter.rows.replace(" ", ""))
    puzzle.glicko = first_rating(starter.theme, starter.steps)
    return puzzle
