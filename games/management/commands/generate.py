import re
import sys
from random import Random, SystemRandom
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from games.engine.grid import Grid, Point
from games.engine.laying import FAIR_STARTS, Logic, Start, has_room_for_opening
from games.formats.errors import quoted
from games.formats.maps import write_layout
from games.solver.errors import NoBoardError
from games.solver.generation import lay
from minesweeper_site.common.commands import StandaloneCommand

_POINT = re.compile(r" *(-?[0-9]{1,9}) *[, ] *(-?[0-9]{1,9}) *")


class Command(StandaloneCommand):
    help = "Prints layouts of mines, with an empty line between them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--width", type=int, required=True)
        parser.add_argument("--height", type=int, required=True)
        parser.add_argument("--mines", type=int, required=True)
        parser.add_argument(
            "--first", metavar="X,Y", required=True, help="the first cell revealed, counted from 1"
        )
        parser.add_argument(
            "--start",
            choices=[start.value for start in Start if start not in FAIR_STARTS],
            default=Start.OPENING.value,
            help="what is promised of the first reveal (default: opening)",
        )
        parser.add_argument(
            "--logic",
            choices=[logic.value for logic in Logic],
            default=Logic.ANY.value,
            help="the level of a no-guess board (default: any)",
        )
        parser.add_argument("--count", type=int, default=1, help="how many layouts (default: 1)")
        parser.add_argument("--seed", help="any text; the same seed gives the same layouts")

    def handle(self, *args: Any, **options: Any) -> None:
        mine_count, count, start = options["mines"], options["count"], Start(options["start"])
        try:
            grid = Grid(options["width"], options["height"])
            grid.check_mine_count(mine_count)
            first = grid.index(_read_point(options["first"]))
        except ValueError as error:
            raise CommandError(error) from None
        if count < 1:
            raise CommandError(f"The count must be at least 1, not {count}.")
        logic = Logic(options["logic"])
        if logic is not Logic.ANY and start is not Start.NO_GUESS:
            raise CommandError("Only a no-guess board has a level. Add --start no-guess.")
        if start is Start.OPENING and not has_room_for_opening(grid, mine_count, first):
            self.stderr.write(
                "The mines leave no room for an opening: the first cell is only safe."
            )

        random = SystemRandom() if options["seed"] is None else Random(str(options["seed"]))
        for number in tqdm(range(count), unit="board", delay=1, disable=not sys.stderr.isatty()):
            try:
                layout = lay(grid, mine_count, first, start, random, logic)
            except NoBoardError as error:
                raise CommandError(error) from None
            self.stdout.write(("\n" if number else "") + write_layout(layout))


def _read_point(text: str) -> Point:
    found = _POINT.fullmatch(text)
    if not found:
        raise ValueError(f"{quoted(text)} is not a cell. Give --first as column,row, such as 4,4.")
    return Point(int(found[1]), int(found[2]))
