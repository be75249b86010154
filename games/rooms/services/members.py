"""Joining and leaving a room, and what its host can do to a member."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.models import Game
from games.players import Player
from games.rooms import access
from games.rooms.models import MAX_PLAYERS, Member, Role, Room
from games.rooms.selectors import (
    all_members,
    member_of,
    memberships,
    playing_members,
    running_round,
)
from games.rooms.services.locking import changing_room
from games.rooms.services.results import rounds_played_by, update_places
from games.services import nicknames
from games.services.locking import adding_for
from games.services.step import read_batch
from games.services.timed_games import stop_games
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, NotFoundError

MAX_MEMBERS_EVER = 2000  # in one room, including all who have left


def join(player: Player, room: Room, nickname: str) -> None:
    """An account plays under its own name. Joining twice changes nothing."""
    with adding_for(player) as player, changing_room(room.pk) as room:
        member = member_of(room, player)
        if member and member.is_playing:
            return
        require_may_join(room, member)
        if member is None:
            number = all_members(room.pk).count() + 1
            member = Member(room=room, number=number, joined_at=timezone.now(), **player.ownership)
        if member.number > MAX_MEMBERS_EVER:
            raise ConflictError(_("This room is full: too many people have passed through it."))
        member.role = Role.PLAYER
        if user := member.user_id and prepared.find(User, member.user_id):
            nicknames.use_account_name(member, user.username)
        else:
            nicknames.choose_name(member, nickname)
        _save_role(room, member)


def require_may_join(room: Room, member: Member | None) -> None:
    if refusal := access.refusal_to_join(room, member, playing_members(room.pk).count()):
        raise refusal


def _save_role(room: Room, member: Member) -> None:
    """Save a member's new role, and let the format act on it."""
    member.save()
    if member.is_playing and (round := running_round(room)):
        room.format.join_late(round, member)
    room.format.update_access(member)


def leave(player: Player, room: Room) -> None:
    """Their results stay, and they can join again. A game of their own is given up, if begun."""
    with changing_room(room.pk) as room:
        if (member := member_of(room, player)) is None or not member.is_playing:
            return
        member.role = Role.ONLOOKER
        _save_role(room, member)
    own = Game.objects.filter(player.games, pk__in=member.entries.values("game"))
    stop_games(own, timezone.now())


def member_numbered(room: Room, number: int) -> Member:
    """Refuses one who was removed, or whose account was deleted."""
    member = room.members.exclude(role=Role.REMOVED).filter(number=number).first()
    if member and not member.is_erased:
        return member
    raise NotFoundError(_("That player is not in this room."))


def _member_for_host(host: Player, room: Room, number: int) -> Member:
    access.require_host(member_of(room, host))
    access.require_open(room)
    return member_numbered(room, number)


def remove(host: Player, room: Room, number: int) -> None:
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, host))
        if room.members.filter(number=number, role=Role.REMOVED).exists():
            return  # the second request of a double click
        member = _member_for_host(host, room, number)
        if member.is_host:
            raise ConflictError(_("The host cannot be removed. Hand the room over first."))
        member.role, member.folded_name = Role.REMOVED, ""
        _save_role(room, member)
        update_places(room, rounds_played_by(member))


def readmit(host: Player, room: Room, number: int) -> Member:
    """Let a removed member back, with their name and their results, even into a locked room."""
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, host))
        access.require_open(room)
        if (member := room.members.filter(number=number, role=Role.REMOVED).first()) is None:
            return member_numbered(room, number)  # the second request of a double click
        # Version 1.1 erased a removed player's name, so such a player must join again.
        can_play = member.is_reachable and bool(member.name)
        if can_play and playing_members(room.pk).count() >= MAX_PLAYERS:
            raise access.room_is_full()
        member.role = Role.PLAYER if can_play else Role.ONLOOKER
        nicknames.restore_name(member)
        _save_role(room, member)
        update_places(room, rounds_played_by(member))
    return member


def rename(host: Player, room: Room, number: int, name: str) -> None:
    with changing_room(room.pk) as room:
        _rename(_member_for_host(host, room, number), name)


def rename_for_staff(member: Member, name: str) -> None:
    with changing_room(member.room_id):
        _rename(Member.objects.get(pk=member.pk), name)


def _rename(member: Member, name: str) -> None:
    nicknames.give_name(member, name)
    member.save()


def hand_over(host: Player, room: Room, number: int) -> None:
    with changing_room(room.pk) as room:
        if member_of(room, host) and member_numbered(room, number).is_host:
            return  # the second request of a double click
        new_host = _member_for_host(host, room, number)
        if not new_host.is_playing:
            raise ConflictError(_("Only someone who is playing can take the room over."))
        make_host(room, new_host)


def make_host(room: Room, new_host: Member) -> None:
    room.members.filter(is_host=True).update(is_host=False)
    new_host.is_host, room.host_since = True, timezone.now()
    new_host.save()


def point(player: Player, room: Room, cell: str) -> None:
    """Point at a cell for the others. Polling finds it, so the room gets no new version."""
    limits.BATCHED_MOVES.spend(player.client, 1)
    round = running_round(room)
    if not (room.format.shows_authors and round and round.board and round.is_opened):
        raise ConflictError(_("Pointing is for a co-op game that is under way."))
    grid = round.board.grid
    index = grid.index(read_batch(f"{cell} r", grid)[0].point)
    with transaction.atomic():
        playing = memberships(player).filter(room=room, role=Role.PLAYER)
        if not playing.update(pointed_cell=index, pointed_at=timezone.now()):
            raise ForbiddenError(_("Join the room first."))
