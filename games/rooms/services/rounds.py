"""Starting and ending a round."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from games.engine.grid import Point
from games.engine.laying import Logic
from games.engine.layout import Layout
from games.engine.replay import after_opening
from games.models import Game
from games.players import Player
from games.rooms import access
from games.rooms.models import COUNTDOWN, Entry, Room
from games.rooms.selectors import host_seen_at, member_of, playing_members, round_of, running_round
from games.rooms.services import timekeeping
from games.rooms.services.locking import changing_room
from games.services.solver_calls import lay_for
from games.services.starting import CELLS_PER_EXTRA_GAME, unsaved_game
from games.solver.errors import NoBoardError
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.refusals import ConflictError

_TRIES_FOR_A_BOARD = 5  # the opening alone can clear a board that has few mines


def start_round(player: Player, room: Room) -> None:
    """Does nothing while a round is running, so that a double click starts only one."""
    if _next_round_number(player, room) is None:
        return
    limits.NEW_GAMES.spend(player.client, _storage_cost(room))
    layout, first_cell = _lay_mines(player, room)  # before the lock, as it can take a while
    with changing_room(room.pk) as room:
        if (number := _next_round_number(player, room)) is None:
            return
        board = room.board
        board.bitmap, board.start_cell = layout.pack(), first_cell
        board.save()
        starts_at = timezone.now() + COUNTDOWN
        round = room.rounds.create(
            number=number,
            board=board,
            starts_at=starts_at,
            ends_at=starts_at + timedelta(minutes=room.minutes) if room.minutes else None,
        )
        members = list(playing_members(room.pk))
        game_ids = room.format.create_games(round, members)
        prepared.insert_copies(
            Entry(round=round),
            ("member", "game"),
            [(member.pk, pk) for member, pk in zip(members, game_ids, strict=True)],
        )


def _storage_cost(room: Room) -> int:
    """One for each player's entry and game, and more for each game on a large board."""
    players = playing_members(room.pk).count()
    return players + room.format.game_count(players) * (room.grid.area // CELLS_PER_EXTRA_GAME)


def _next_round_number(player: Player, room: Room) -> int | None:
    """None while a round is running. It refuses a player who may not start one."""
    latest, member = round_of(room), member_of(room, player)
    if not access.is_host(member):
        access.require_may_start(room, member, latest, host_seen_at(room))
    access.require_open(room)
    if not playing_members(room.pk).count():
        raise ConflictError(_("Nobody has joined yet. A round needs at least one player."))
    if latest is None:
        return 1
    return latest.number + 1 if latest.has_ended else None


def _lay_mines(player: Player, room: Room) -> tuple[Layout, int]:
    grid = room.grid
    first = Point((grid.width + 1) // 2, (grid.height + 1) // 2)  # the page scrolls to the middle
    for _try in range(_TRIES_FOR_A_BOARD):
        try:
            layout = lay_for(player, room.board, grid.index(first))
        except NoBoardError:
            raise ConflictError(_why_no_board(room)) from None
        if not after_opening(layout, grid.index(first)).won:
            break
    return layout, grid.index(first)


def _why_no_board(room: Room) -> str:
    if room.logic == Logic.ANY:
        return _("No board that needs no guess was found. Try again, or choose fewer mines.")
    return _("No board of that level of logic was found. Try again, or choose another level.")


def blank_game(room: Room, owner: Player) -> Game:
    """An unsaved game with the room's size and rules, shown while players wait for a round."""
    return unsaved_game(owner, room.format.mode, room.board, timezone.now(), **room.game_terms)


def end_round(player: Player, room: Room, number: int | None = None) -> None:
    """With `number`, it ends only that round, so that a stale page cannot end a later one."""
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, player))
        round = running_round(room)
        if round is None or number not in (None, round.number):
            return
        timekeeping.end_now(round)
    timekeeping.advance_round(round.pk)
