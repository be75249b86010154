"""What a sign-in, a new name or a deletion does to someone's places in rooms."""

from games.players import Player
from games.rooms.models import Entry, Member, Role, Room
from games.rooms.selectors import member_of, memberships
from games.rooms.services.changing import changing_room
from games.rooms.services.members import give_name, make_host, update_crews
from games.services.owners import claim_guest_games
from minesweeper_site.accounts.models import User


def sign_in(guest_key: str, user: User) -> None:
    """A guest's places become the account's. Where the account has one already, it keeps that."""
    guest = Player(guest_key=guest_key)
    room_ids = list(memberships(guest).values_list("room", flat=True))
    for room_id in room_ids:
        with changing_room(room_id) as room:
            if (member := member_of(room, guest)) is None:
                continue
            if own := member_of(room, Player(user.pk)):
                _merge(room, member, own, user.username)
            else:
                member.user, member.guest_key = user, ""
                if member.name:
                    give_name(member, user.username, insists=True)
                member.save()
                update_crews(member)
    if room_ids:  # a round may have begun since the guest's other games were moved
        claim_guest_games(guest_key, user)


def _merge(room: Room, guest: Member, own: Member, name: str) -> None:
    """The account takes the guest's rounds, but for those in which both took part."""
    was_host, was_playing = guest.is_host, guest.is_playing
    guest.guest_key, guest.is_host = "", False
    guest.role = Role.REMOVED if guest.is_removed else Role.ONLOOKER
    guest.save()
    update_crews(guest)
    if own.is_removed or guest.is_removed:
        return
    if was_playing and not own.is_playing:
        own.role = Role.PLAYER
        give_name(own, own.name or name, insists=True)
    own.is_host |= was_host
    own.save()
    alone = guest.entries.exclude(round__in=own.entries.values("round"))
    if room.is_race:
        alone.update(member=own)
    elif was_playing:  # the guest's cells are signed with the guest's number, so that entry stays
        Entry.objects.bulk_create(
            Entry(round=entry.round, member=own, game=entry.game)
            for entry in alone.filter(round__has_ended=False)
        )
        update_crews(own)


def rename(user: User, old_name: str) -> None:
    """A name that a room's host gave them stays."""
    named = memberships(Player(user.pk)).filter(name=old_name)
    for room_id in list(named.values_list("room", flat=True)):
        with changing_room(room_id):
            if member := named.filter(room=room_id).first():
                give_name(member, user.username, insists=True)
                member.save()


def forget(user: User) -> None:
    """The results stay, so that nobody else's place changes, but without the name."""
    player = Player(user.pk)
    for room_id in list(memberships(player).values_list("room", flat=True)):
        with changing_room(room_id) as room:
            if (member := member_of(room, player)) is None:
                continue
            was_host = member.is_host
            member.user, member.name, member.folded_name, member.is_host = None, "", "", False
            member.role = Role.REMOVED if member.is_removed else Role.ONLOOKER
            member.save()
            update_crews(member)
            players = room.members.filter(role=Role.PLAYER).order_by("number")
            if was_host and (heir := players.first()):
                make_host(room, heir)
