from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command

from games.models import Board, Game, StoredMove
from minesweeper_site.common.limits import Usage
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("db", "time")


def prune():
    call_command("prune", stderr=(said := StringIO()))
    return said.getvalue()


def remaining():
    return set(Game.objects.values_list("public_id", flat=True))


def saved(visitor):
    return visitor.imported(moves="1 1 r").then("save/", name="For later")


def test_a_guests_games_go_only_after_their_cookie_has(time):
    guest = Visitor()
    games = {saved(guest).id, guest.imported(moves="1 1 r").id}
    time.passes(seconds=guest.cookies["guest"]["max-age"])
    prune()
    assert remaining() == games

    time.passes(days=8)

    assert prune().startswith("Stale guest games removed: 2.\nPruned the ")
    assert (Game.objects.count(), Board.objects.count(), StoredMove.objects.count()) == (0, 0, 0)


def test_an_accounts_games_stay_for_good(time):
    member = Visitor.signed_in("ada")
    games = {member.new().id, saved(member).id}
    time.passes(days=3000)
    prune()
    assert remaining() == games


def test_an_old_save_stays_while_a_game_never_played_has_renewed_the_cookie(time):
    guest = Visitor()
    save = saved(guest)
    time.passes(days=300)
    guest.new()
    time.passes(days=300)
    prune()
    prune()  # the first must have left the sign of life in place
    assert save.id in remaining()


def test_an_old_save_stays_while_its_guest_can_renew_the_cookie_without_a_trace(time):
    guest, host = Visitor(), Visitor.signed_in("host")
    challenge = host.imported(moves="1 1 r").win().post("challenge/").url
    save, attempt = saved(guest), guest.begin(challenge)
    time.passes(days=300)
    returned = guest.post(challenge)
    assert (returned.url, "guest" in returned.cookies) == (attempt.url, True)
    time.passes(days=300)
    prune()
    assert save.id in remaining()


def test_games_never_played_go_after_a_month_unless_named_or_imported(time):
    guest = Visitor()
    unplayed = guest.new()
    kept = {guest.new().then("save/").id, guest.imported().id, guest.new().play("1 1 m").id}
    time.passes(days=29)
    kept.add(guest.new().id)
    prune()
    assert remaining() == {unplayed.id, *kept}
    time.passes(days=2)
    prune()
    assert remaining() == kept


def test_a_lapsed_guests_challenge_stays_while_others_take_it_up(time):
    source = Visitor().imported(moves="1 1 r").win()
    challenge = source.post("challenge/").url
    time.passes(days=400)
    Visitor().begin(challenge)
    prune()
    assert source.id in remaining()


def test_only_expired_sessions_and_counts_go(time):
    Visitor.signed_in("early").new()
    time.passes(days=91)
    late = Visitor.signed_in("late")
    late.new()
    prune()
    assert [session.pk for session in Session.objects.all()] == [late.session.session_key]
    assert [usage.key for usage in Usage.objects.all()] == [f"new games:user {late.user.pk}"]
