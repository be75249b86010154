"""Joining and leaving a room, and what its host can do to a member."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.models import Game
from games.players import Player
from games.rooms import access
from games.rooms.models import MOST_PLAYERS, Member, Role, Room
from games.rooms.selectors import member_of, memberships, running_round
from games.rooms.services.changing import changing_room
from games.rooms.services.results import place_again, rounds_played_by
from games.services import nicknames
from games.services.locking import adding_for
from games.services.presence import note_presence
from games.services.step import read_batch
from games.services.timed_games import stop_games
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, NotFoundError

MOST_MEMBERS_EVER = 2000  # with all who have left


def join(player: Player, room: Room, nickname: str) -> None:
    """An account plays under its own name. Joining twice changes nothing."""
    with adding_for(player) as player, changing_room(room.pk) as room:
        member = member_of(room, player)
        if member and member.is_playing:
            return
        if refusal := access.refusal_to_join(room, member, _player_count(room)):
            raise refusal
        member = member or Member(room=room, number=room.members.count() + 1, **player.ownership)
        if member.number > MOST_MEMBERS_EVER:
            raise ConflictError(_("This room is full: too many people have passed through it."))
        member.role = Role.PLAYER
        if member.user:
            nicknames.use_account_name(member, member.user.username)
        else:
            nicknames.choose_name(member, nickname)
        _seat(room, member)
    note_presence([player])


def _player_count(room: Room) -> int:
    return room.members.filter(role=Role.PLAYER).count()


def _seat(room: Room, member: Member) -> None:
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
        _seat(room, member)
    own = Game.objects.filter(player.games, pk__in=member.entries.values("game"))
    stop_games(own, timezone.now())


def other_member(room: Room, number: int) -> Member:
    member = room.members.exclude(role=Role.REMOVED).filter(number=number).first()
    if member and not member.is_erased:
        return member
    raise NotFoundError(_("That player is not in this room."))


def _hosted_member(host: Player, room: Room, number: int) -> Member:
    access.require_host(member_of(room, host))
    access.require_open(room)
    return other_member(room, number)


def remove(host: Player, room: Room, number: int) -> None:
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, host))
        if room.members.filter(number=number, role=Role.REMOVED).exists():
            return  # a double click
        member = _hosted_member(host, room, number)
        if member.is_host:
            raise ConflictError(_("The host cannot be removed. Hand the room over first."))
        member.role, member.folded_name = Role.REMOVED, ""
        _seat(room, member)
        place_again(room, rounds_played_by(member))


def readmit(host: Player, room: Room, number: int) -> Member:
    """Let a removed member back, with their name and their results, even into a locked room."""
    with changing_room(room.pk) as room:
        access.require_host(member_of(room, host))
        access.require_open(room)
        if (member := room.members.filter(number=number, role=Role.REMOVED).first()) is None:
            return other_member(room, number)  # a double click
        # Version 1.1 erased a removed player's name, so such a player must join again.
        can_play = member.is_reachable and bool(member.name)
        if can_play and _player_count(room) >= MOST_PLAYERS:
            raise access.room_is_full()
        member.role = Role.PLAYER if can_play else Role.ONLOOKER
        nicknames.restore_name(member)
        _seat(room, member)
        place_again(room, rounds_played_by(member))
    return member


def rename(host: Player, room: Room, number: int, name: str) -> None:
    with changing_room(room.pk) as room:
        _rename(_hosted_member(host, room, number), name)


def rename_for_staff(member: Member, name: str) -> None:
    with changing_room(member.room_id):
        _rename(Member.objects.get(pk=member.pk), name)


def _rename(member: Member, name: str) -> None:
    nicknames.give_name(member, name)
    member.save()


def hand_over(host: Player, room: Room, number: int) -> None:
    with changing_room(room.pk) as room:
        if member_of(room, host) and other_member(room, number).is_host:
            return  # a double click
        heir = _hosted_member(host, room, number)
        if not heir.is_playing:
            raise ConflictError(_("Only someone who is playing can take the room over."))
        make_host(room, heir)


def make_host(room: Room, heir: Member) -> None:
    room.members.filter(is_host=True).update(is_host=False)
    heir.is_host, room.host_since = True, timezone.now()
    heir.save()


def point(player: Player, room: Room, cell: str) -> None:
    """Not a change to the room: its pages find this as they find moves."""
    limits.BATCHED_MOVES.spend(player.client, 1)
    round = running_round(room)
    if not (room.format.signs_moves and round and round.board and round.is_opened):
        raise ConflictError(_("Pointing is for a co-op game that is under way."))
    grid = round.board.grid
    index = grid.index(read_batch(f"{cell} r", grid)[0].point)
    with transaction.atomic():
        playing = memberships(player).filter(room=room, role=Role.PLAYER)
        if not playing.update(pointed_cell=index, pointed_at=timezone.now()):
            raise ForbiddenError(_("Join the room first."))
