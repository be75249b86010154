"""What a sign-in, a new name or a deletion does to someone's memberships."""

from django.db.models import Q

from games.players import Player
from games.rooms.models import Member, Participation, Role, Room
from games.rooms.modes import Unplayed
from games.rooms.selectors import member_of, memberships, running_round
from games.rooms.services.locking import changing_room
from games.rooms.services.members import make_host
from games.rooms.services.results import keep_results
from games.services import nicknames
from minesweeper_site.accounts.models import User

_UNPLAYED_ENTRIES = Q(part=Participation.ABSENT) & (
    Q(round__has_ended=True) | Unplayed.games("game__")
)


def _room_ids(player: Player) -> list[int]:
    """Sorted, so that transactions which lock several rooms cannot deadlock."""
    return list(memberships(player).order_by("room").values_list("room", flat=True))


def sign_in(guest_key: str, user: User) -> None:
    """A guest's memberships become the account's, or are merged into those that it has."""
    guest = Player(guest_key=guest_key)
    for room_id in _room_ids(guest):
        with changing_room(room_id) as room:
            member = memberships(guest).get(room=room)
            if own := member_of(room, Player(user.pk)):
                _merge(room, member, own, user.username)
            else:
                member.user, member.guest_key = user, ""
                if member.name:
                    nicknames.use_account_name(member, user.username)
                member.save()
                room.format.update_access(member)


def _merge(room: Room, guest: Member, own: Member, name: str) -> None:
    """The account takes the guest's role, and the rounds that the format gives it."""
    was_host, was_playing = guest.is_host, guest.is_playing
    guest.guest_key, guest.is_host, guest.merged_into = "", False, own
    guest.role = Role.REMOVED if guest.is_removed else Role.ONLOOKER
    guest.save()
    room.format.update_access(guest)
    if own.is_removed or guest.is_removed:
        if was_host:
            _find_new_host(room)
        return
    room.format.merge(guest, own)
    given = guest.name if guest.is_name_given and not own.is_name_given else ""
    if not guest.entries.exclude(_UNPLAYED_ENTRIES).exists():
        nicknames.erase_name(guest)  # no result shows the name, so others may take it
        guest.save()
    if was_playing:
        own.role = Role.PLAYER
    if given:
        _take_given_name(guest, own, given)
    elif not own.name and (was_playing or own.entries.exists()):
        nicknames.use_account_name(own, name)
    own.is_host |= was_host
    own.save()
    room.format.update_access(own)


def _take_given_name(guest: Member, own: Member, given: str) -> None:
    """Move a name that the host gave to the account. The guest's own results get it numbered."""
    keeps_results = bool(guest.name)
    nicknames.erase_name(guest)
    guest.save()
    own.name, own.is_name_given = given, True
    nicknames.restore_name(own)
    own.save()
    if keeps_results:
        guest.name = given
        nicknames.restore_name(guest)
        guest.save()


def rename(user: User) -> None:
    named = memberships(Player(user.pk)).exclude(name="").filter(is_name_given=False)
    for room_id in list(named.values_list("room", flat=True)):
        with changing_room(room_id):
            if member := named.filter(room=room_id).first():
                nicknames.use_account_name(member, user.username)
                member.save()


def erase(user: User) -> None:
    """Erase the account's names. Its results stay, so that nobody else's place changes."""
    player = Player(user.pk)
    for room_id in _room_ids(player):
        with changing_room(room_id) as room:
            if (member := member_of(room, player)) is None:
                continue
            if round := running_round(room):
                keep_results(round, user.pk)
            # Version 1.1 did not note which account a guest had merged into, so it may be this one.
            unowned = room.members.filter(user=None, guest_key="")
            former = unowned.filter(Q(merged_into=member) | Q(merged_into=None))
            former.update(name="", folded_name="", is_name_given=False)
            was_host = member.is_host
            member.user, member.is_host = None, False
            nicknames.erase_name(member)
            member.role = Role.REMOVED if member.is_removed else Role.ONLOOKER
            member.save()
            room.format.update_access(member)
            if was_host:
                _find_new_host(room)


def _find_new_host(room: Room) -> None:
    if new_host := room.members.filter(role=Role.PLAYER).order_by("number").first():
        make_host(room, new_host)
