"""Starting and ending a round."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from games.engine.grid import Point
from games.engine.laying import Start
from games.engine.layout import Layout
from games.engine.replay import after_opening
from games.models import Game
from games.players import Player
from games.rooms import access
from games.rooms.models import COUNTDOWN, Entry, Role, Room
from games.rooms.selectors import host_seen_at, member_of, running_round
from games.rooms.services import timekeeping
from games.rooms.services.changing import changing_room
from games.services.solver_calls import lay_for
from games.services.starting import unsaved_game
from games.solver.errors import NoBoardError
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError

_TRIES_FOR_A_BOARD = 5  # the opening alone can clear one that has few mines


def start_round(player: Player, room: Room) -> None:
    """Does nothing while a round is running, so that a double click starts one."""
    if not _can_start(player, room):
        return
    limits.NEW_GAMES.spend(player.client, room.members.filter(role=Role.PLAYER).count())
    layout, first_cell = _lay(player, room)  # before the lock, as it can take a while
    with changing_room(room.pk) as room:
        if not _can_start(player, room):
            return
        board = room.board
        board.bitmap, board.start_cell = layout.pack(), first_cell
        board.save()
        starts_at = timezone.now() + COUNTDOWN
        round = room.rounds.create(
            number=room.rounds.count() + 1,
            board=board,
            starts_at=starts_at,
            ends_at=starts_at + timedelta(minutes=room.minutes) if room.minutes else None,
        )
        members = list(room.members.filter(role=Role.PLAYER).order_by("number"))
        games = room.format.create_games(round, members)
        Entry.objects.bulk_create(
            Entry(round=round, member=member, game=game)
            for member, game in zip(members, games, strict=True)
        )


def _can_start(player: Player, room: Room) -> bool:
    latest = room.rounds.order_by("number").last()
    access.require_starter(room, member_of(room, player), latest, host_seen_at(room))
    access.require_open(room)
    if not room.members.filter(role=Role.PLAYER).exists():
        raise ConflictError(_("Nobody has joined yet. A round needs at least one player."))
    return latest is None or latest.has_ended


def _lay(player: Player, room: Room) -> tuple[Layout, int]:
    grid = room.grid
    first = Point((grid.width + 1) // 2, (grid.height + 1) // 2)  # which the page brings into view
    for _try in range(_TRIES_FOR_A_BOARD):
        try:
            layout = lay_for(player, grid, room.mine_count, grid.index(first), Start(room.start))
        except NoBoardError:
            raise ConflictError(
                _("No board that needs no guess was found. Try again, or choose fewer mines.")
            ) from None
        if not after_opening(layout, grid.index(first)).won:
            break
    return layout, grid.index(first)


def blank_game(room: Room, owner: Player) -> Game:
    """On the room's terms, and not saved. Players wait at one for the round to begin."""
    return unsaved_game(owner, room.format.mode, room.board, timezone.now(), **room.game_terms)


def end_round(player: Player, room: Room, number: int | None = None) -> None:
    """With `number`, only if that round is the running one, and so not from a stale page."""
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, player))
        round = running_round(room)
        if round is None or number not in (None, round.number):
            return
        timekeeping.bring_end_forward(round)
    timekeeping.keep_time(round.pk)
