import json

from django.core.management import call_command

from games.models import Presence
from games.players import Player
from games.selectors.presence import last_seen
from games.services.presence import note_presence
from minesweeper_site.accounts.cookies import guest_key
from tests.visitors import PASSWORD


def as_guest(visitor):
    return Player(guest_key=guest_key(visitor.get("/").wsgi_request))


def test_many_are_noted_at_once_and_nobody_is_not(time, member, django_assert_max_num_queries):
    players = [Player(member.user.pk), *(Player(guest_key=f"{n:032}") for n in range(300))]
    with django_assert_max_num_queries(8):
        note_presence([*players, *players, Player()])
    with django_assert_max_num_queries(1):
        assert last_seen([*players, Player()]) == {each.key: time.now for each in players}


def test_someone_noted_lately_costs_one_read(time, member, django_assert_num_queries):
    player, first = Player(member.user.pk), time.now
    note_presence([player])
    time.passes(seconds=9)
    with django_assert_num_queries(1):
        note_presence([player])
    assert last_seen([player]) == {player.key: first}
    time.passes(seconds=1)
    note_presence([player])
    assert last_seen([player]) == {player.key: time.now}


def test_it_follows_a_sign_in_and_a_late_note_leaves_nothing(time, guest, member):
    before, account = as_guest(guest), Player(member.user.pk)
    note_presence([before])
    guest.sign_in("member")
    note_presence([before])
    assert last_seen([before, account]) == {account.key: time.now}
    data = json.loads(member.get("/accounts/data.json").getvalue())
    assert data["presence"]["last_seen"].startswith("2031-03-12T12:00")


def test_it_goes_with_the_account_and_a_late_note_leaves_nothing(member):
    account = Player(member.user.pk)
    note_presence([account])
    member.post("/accounts/delete/", {"password": PASSWORD})
    note_presence([account])
    assert not Presence.objects.exists()


def test_prune_forgets_those_not_seen_for_a_day(time, db):
    gone, here = Player(guest_key="a" * 32), Player(guest_key="b" * 32)
    note_presence([gone])
    time.passes(hours=25)
    note_presence([here])
    call_command("prune")
    assert list(last_seen([gone, here])) == [here.key]
