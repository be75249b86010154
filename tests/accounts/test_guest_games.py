"""A guest's games move into the account that they enter, once."""

from functools import partial

import pytest

from games.models import Game
from games.services import stats
from minesweeper_site.accounts.models import User
from tests.boards import A
from tests.views.reading import game_ids, words
from tests.visitors import PASSWORD, Visitor, at_once, cell_states

WAYS_IN = {
    "sign-up": lambda guest: guest.sign_up("player"),
    "sign-in": lambda guest: Visitor.signed_in("player") and guest.sign_in("player"),
    "the admin's form": lambda guest: (
        Visitor.signed_in("player", is_staff=True)
        and guest.post("/admin/login/", {"username": "player", "password": PASSWORD})
    ),
}


@pytest.mark.parametrize("enter", WAYS_IN.values(), ids=WAYS_IN)
def test_games_saves_and_wins_move_in(time, guest, enter):
    ended = [guest.won(time), guest.started().lose()]
    saved = guest.imported(A, "8 1 r").then("save/", name="Kept")
    bystander = Visitor().new()
    assert enter(guest).status_code == 302

    elsewhere = Visitor()
    elsewhere.sign_in("player")
    assert game_ids(elsewhere.text("/games/")) == [saved.id]
    assert set(game_ids(elsewhere.text("/games/history/"))) == {game.id for game in ended}
    assert "Wins 1 Losses 1 Win rate 50% Ranked wins 1" in words(elsewhere.text("/players/player/"))
    assert bystander.get().status_code == 200


def test_they_move_once_and_not_on_to_the_next_account(member, guest):
    game = guest.imported().win()
    for _ in range(2):
        guest.sign_in("member")
        assert game.score["wins"] == 1
        guest.post("/accounts/logout/")
    assert game.get().status_code == 404
    guest.sign_up("second")
    assert (game.get().status_code, guest.new().score["wins"]) == (404, 0)


def test_the_two_records_merge_in_the_order_of_play(time, member, guest):
    member.won(time, 50)
    guest.won(time, 30)
    member.started().lose()
    guest.won(time, 40)
    guest.sign_in("member")
    profile = words(member.text("/players/member/"))
    assert "Small 30.00 s" in profile
    assert "Small 3 1 75% 1 2" in profile


def test_a_game_goes_on_in_one_tab_while_its_guest_signs_up_in_another(db):
    browser = Visitor(enforce_csrf_checks=True)

    def post(url, **fields):
        headers = {"HX-Request": "true", "X-CSRFToken": browser.cookies["csrftoken"].value}
        return browser.post(url, fields, headers=headers)

    browser.get("/")
    url = post("/games/import/", text="*.*\n...\n...")["HX-Redirect"]
    post(f"{url}moves/", moves="1 3 r; 1 1 m", tab="a", number=1, version=0)
    post("/accounts/signup/", username="player", password1=PASSWORD, password2=PASSWORD)
    reply = post(f"{url}moves/", moves="1 1 m; 2 1 r", tab="a", number=2, version=1)
    assert cell_states(reply.text) == cell_states(browser.text(url))
    assert cell_states(reply.text)[2, 1] == "2"
    assert User.objects.get().stats.get(size="all").wins == 1


@pytest.mark.django_db(transaction=True)
def test_sign_ins_to_two_accounts_at_once_count_each_win_once(guest):
    users = [Visitor.signed_in(name).user for name in ("one", "two")]
    for _ in range(3):
        guest.imported().win()
    responses = at_once([partial(guest.other_tab().sign_in, user.username) for user in users * 2])
    assert {response.status_code for response in responses} == {302}
    assert sorted(user.games.count() for user in users) == [0, 3]
    assert [stats.rebuild(user.pk) for user in users] == [[], []]


@pytest.mark.django_db(transaction=True)
def test_wins_that_race_a_sign_in_count_once(member, guest, monkeypatch):
    # With no password to hash, the sign-in reaches the games together with the moves.
    monkeypatch.setattr(User, "check_password", lambda *_: True)
    games = [who.imported("*.* ... ...", "1 3 r") for who in (guest, member) * 3]
    wins = [
        partial(game.seen_by(game.visitor.other_tab()).send, "2 1 r", tab="a", number=1)
        for game in games
    ]
    signed_in, *replies = at_once([partial(guest.sign_in, "member"), *wins])
    assert signed_in.status_code == 302
    assert {reply.status_code for reply in replies} <= {200, 404}  # 404: the sign-in overtook it

    for game in games:
        assert game.send("2 1 r", tab="a", number=1).status_code == 200
    assert games[0].score["wins"] == Game.objects.filter(user=member.user).count() == 6
    assert stats.rebuild(member.user.pk) == []
