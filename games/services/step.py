"""What a batch of moves does to a game, worked out without the database, a clock or chance."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from games import authors
from games.access import require_in_play
from games.engine.clock import Clock
from games.engine.grid import Grid, Point
from games.engine.laying import Ruling, Start
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.position import MARKED
from games.engine.replay import Clicks
from games.engine.rules import Rules
from games.formats.errors import FormatError
from games.formats.moves import read_moves
from games.models import Game, Status
from games.phrases import reason_of
from games.players import Player
from games.selectors.stamps import RestoredError, Stamp
from games.solver.fairness import needs_deciding
from games.translation import translate
from minesweeper_site.common.refusals import ConflictError, RefusedError

MAX_MOVES_IN_A_GAME = 50_000
REMEMBERED_TABS = 32
REMEMBERED_TABS_OF_A_CREW = 400

_UNCOVERING = (Action.REVEAL, Action.CHORD)


class Batch(NamedTuple):
    """Moves as sent. A tab numbers its own, so that a batch sent twice is applied once."""

    text: str
    tab: str = ""
    first_number: int = 1
    ages_ms: Sequence[int] = ()  # how long before sending each move was made
    stamp: Stamp | None = None  # of the game as the sender saw it
    after: int = 0  # the number of the tab's move that must have been made before these
    author: int | None = None  # in a shared game, the sender's number in its crew
    is_stamp_in_history: bool = False  # known to be that of an earlier state of the game

    def sent_by(self, player: Player, game: Game) -> "Batch":
        if game.crew is None:
            return self
        author = game.crew[player.key]
        # Two players can give their tabs the same name.
        return self._replace(author=author, tab=self.tab and f"{author}:{self.tab}")


class Setup(NamedTuple):
    """What a step reads of a game, but does not change."""

    grid: Grid
    mine_count: int
    rules: Rules
    start: str
    layout: Layout | None  # None until the mines are laid
    is_fair: bool = False

    @classmethod
    def of(cls, game: Game) -> "Setup":
        board = game.board
        layout = None if board.bitmap is None else board.secret_layout()
        return cls(
            board.grid, board.mine_count, game.engine_rules, board.start, layout, game.is_fair
        )

    @property
    def is_strict(self) -> bool:
        return self.start == Start.STRICT


class PlayState(NamedTuple):
    """The fields of a game that a step can change. The store saves exactly these."""

    status: str
    cells: str
    authors: str | None
    version: int
    move_count: int
    clicks: int
    click_counts: Sequence[int]
    revealed: int
    marks: int
    ever_marked: bool
    hits: int
    first_cell: int | None
    past_opening_at: datetime | None
    elapsed_ms: int
    running_since: datetime | None
    interrupted: bool
    hinted: bool
    tabs: list[list[Any]]
    updated_at: datetime

    @classmethod
    def of(cls, game: Game) -> "PlayState":
        return cls._make(_play_fields(game))

    def put_on(self, game: Game) -> None:
        vars(game).update(zip(self._fields, self, strict=True))


_play_fields = attrgetter(*PlayState._fields)


class MoveRow(NamedTuple):
    """The fields of a `StoredMove`."""

    number: int
    x: int
    y: int
    action: str
    received_ms: int
    played_ms: int
    version: int
    author: int | None = None

    @classmethod
    def of(
        cls,
        number: int,
        move: Move,
        version: int,
        received_ms: int,
        played_ms: int,
        author: int | None = None,
    ) -> "MoveRow":
        return cls(number, *move.point, move.action.value, received_ms, played_ms, version, author)

    @property
    def move(self) -> Move:
        return Move(Point(self.x, self.y), Action(self.action))


class MinesNeeded(NamedTuple):
    """The batch makes the first reveal. Lay mines for it, and take the step again with them."""

    start: str
    first_cell: int


class EarlierStampError(Exception):
    """The game has changed since the batch's stamp. Look that up, and take the step again."""


class OutOfOrderError(ConflictError):
    """Moves were sent without waiting for an answer, and those before them were refused."""

    event = "out-of-order"


class FreshMines(NamedTuple):
    laid_for: MinesNeeded
    layout: Layout


class DecisionNeeded(NamedTuple):
    """The batch may make a guess on a fair board. Decide it, and take the step again with that."""

    setup: Setup
    cells: str
    moves: Sequence[Move]


class Decisions(NamedTuple):
    made_for: DecisionNeeded
    layout: Layout  # on which all of the moves are to be made
    rulings: Mapping[int, Ruling]  # by the move's place among them


class Step(NamedTuple):
    before: PlayState
    after: PlayState
    acknowledged: int  # the number of the tab's last move that needs no resending
    rows: Sequence[MoveRow] = ()  # none if every move had been sent before
    changed: Set[int] = frozenset()
    ending: Status | None = None
    new_layout: Layout | None = None  # just laid or moved, to be stored with the moves
    reveals_last_cell: bool = False
    rulings: Sequence[list[Any]] = ()  # to add to `Game.rulings`


def take_step(
    setup: Setup,
    state: PlayState,
    batch: Batch,
    now: datetime,
    offered: FreshMines | None = None,
    decided: Decisions | None = None,
) -> Step | MinesNeeded | DecisionNeeded:
    moves = read_batch(batch.text, setup.grid)
    _require_stamp(state, batch)
    last_number = batch.first_number + len(moves) - 1
    last_made = dict(state.tabs).get(batch.tab, 0)
    if last_made < batch.after:
        raise OutOfOrderError(_("The moves before these were not made. Send those again first."))
    sent_before = max(last_made - batch.first_number + 1, 0)
    moves, ages_ms = moves[sent_before:], batch.ages_ms[sent_before:]
    if not moves:
        return Step(state, state, last_number)
    require_in_play(state.status)
    _require_capacity(state, len(moves))

    stored_layout = setup.layout
    if stored_layout is None and (needed := _mines_needed(setup, state, moves)):
        if offered is None or offered.laid_for != needed:
            return needed
        setup = setup._replace(layout=offered.layout)
    layout, rulings = setup.layout, []
    undecided = DecisionNeeded(setup, state.cells, moves) if setup.is_fair else None
    if decided and decided.made_for == undecided:
        layout, undecided = decided.layout, None
        rulings = [[state.move_count + 1 + at, str(each)] for at, each in decided.rulings.items()]

    field = Minefield(setup.grid, setup.mine_count, setup.rules, layout, state.cells)
    clock = Clock(state.elapsed_ms, state.running_since, state.interrupted).at(now)
    first_cell, past_opening_at = state.first_cell, state.past_opening_at
    click_counts, ever_marked = Clicks(*state.click_counts), state.ever_marked
    rows, changed, hinted = [], set[int](), state.hinted
    for place, move in enumerate(moves):
        if undecided and layout and needs_deciding(layout, field, move, setup.is_strict):
            return undecided
        cells = field.apply(move)
        changed.update(cells)
        click_counts = click_counts.after(move, cells)
        ever_marked = ever_marked or field.marks > 0
        if cells and move.action is Action.MARK_AROUND:
            hinted = True
        elif cells and move.action in _UNCOVERING:
            if first_cell is None:
                first_cell, clock = cells[0], clock.started(now)
            else:
                past_opening_at = past_opening_at or now
        age = ages_ms[place] if place < len(ages_ms) else 0
        # Whatever the browser claims, a move lies between the batch before and its own arrival.
        played_ms = max(clock.elapsed_ms - age, state.elapsed_ms)
        number, version = state.move_count + place + 1, state.version + 1
        rows.append(MoveRow.of(number, move, version, clock.elapsed_ms, played_ms, batch.author))
        if field.ended:
            break

    after = PlayState(
        status=state.status if first_cell is None else Status.PLAYING,
        cells=field.cells,
        authors=state.authors and authors.signed(state.authors, changed, batch.author or 0),
        version=state.version + 1,
        move_count=state.move_count + len(rows),
        clicks=state.clicks + len(rows),
        click_counts=list(click_counts),
        revealed=field.revealed,
        marks=field.marks,
        ever_marked=ever_marked,
        hits=field.hits,
        first_cell=first_cell,
        past_opening_at=past_opening_at,
        elapsed_ms=clock.elapsed_ms,
        running_since=clock.running_since,
        interrupted=clock.interrupted,
        hinted=hinted,
        tabs=_remembering(state.tabs, batch, last_number),
        updated_at=now,
    )
    ending = (Status.WON if field.won else Status.LOST) if field.ended else None
    is_last = state.revealed < field.revealed == len(state.cells) - setup.mine_count
    new_layout = None if layout is stored_layout or layout == stored_layout else layout
    return Step(state, after, last_number, rows, changed, ending, new_layout, is_last, rulings)


# Most batches are one move, and all players on boards of one size make the same few thousand.
_read_short_batch = lru_cache(maxsize=8192)(lambda text, grid: tuple(read_moves(text, grid)))


def read_batch(text: str, grid: Grid) -> Sequence[Move]:
    try:
        if len(text) <= len("100 100 r"):
            return _read_short_batch(text, grid)
        return read_moves(text, grid)
    except FormatError as error:
        raise RefusedError(translate(reason_of(error))) from None


def asks_for_help(batch: Batch, grid: Grid) -> bool:
    return any(move.action is Action.MARK_AROUND for move in read_batch(batch.text, grid))


def _require_stamp(state: PlayState, batch: Batch) -> None:
    if batch.stamp is None or batch.stamp == Stamp.of(state):
        return
    if batch.stamp.version >= state.version:
        raise RestoredError
    if not batch.is_stamp_in_history:
        raise EarlierStampError


def _require_capacity(state: PlayState, move_count: int) -> None:
    if state.move_count + move_count > MAX_MOVES_IN_A_GAME:
        most = number_format(MAX_MOVES_IN_A_GAME, force_grouping=True)
        raise RefusedError(_("A game holds at most %(most)s moves.") % {"most": most})


def _mines_needed(setup: Setup, state: PlayState, moves: Sequence[Move]) -> MinesNeeded | None:
    """Marks can come before the first reveal, and a marked cell does not open."""
    field = Minefield(setup.grid, setup.mine_count, setup.rules, None, state.cells)
    for move in moves:
        cell = setup.grid.index(move.point)
        if move.action is Action.REVEAL and field.cell(cell) != MARKED:
            return MinesNeeded(setup.start, cell)
        field.apply(move)
    return None


def _remembering(tabs: list[list[Any]], batch: Batch, last_number: int) -> list[list[Any]]:
    if not batch.tab:
        return tabs
    others = [entry for entry in tabs if entry[0] != batch.tab]
    most = REMEMBERED_TABS_OF_A_CREW if batch.author else REMEMBERED_TABS
    return [*others, [batch.tab, last_number]][-most:]
