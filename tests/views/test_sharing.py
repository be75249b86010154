"""Challenge links and public replays."""

import pytest

from games.services import results
from tests.boards import A
from tests.views.reading import table_rows, words
from tests.visitors import Visitor, cell_states

pytestmark = pytest.mark.usefixtures("time")


@pytest.fixture
def source(time, member):
    game = member.imported(A, "1 8 m; 8 1 r", health=2)
    time.passes(seconds=30)
    return game.win()


@pytest.fixture
def link(source):
    return source.post("challenge/").url


def test_a_challenge_deals_the_same_mines_rules_and_first_cell(source, link, guest):
    assert source.post("challenge/").url == link
    assert source.id not in guest.text(link)
    game = guest.begin(link)
    assert game.layout == source.layout
    assert [game.score[name] for name in ("status", "health", "revealed")] == ["playing", 2, 37]
    assert game.get("map.txt?show=solution").status_code == 403
    assert guest.begin(link).id == game.id


def test_the_table_compares_first_attempts_only(time, link, guest):
    def attempt(visitor, seconds):
        game = visitor.begin(link)
        time.passes(seconds=seconds)
        return game

    rival = Visitor.signed_in("rival")
    attempt(rival, 5).lose().then("start-over/").win()
    attempt(rival, 1).win()
    attempt(guest, 20).win()
    attempt(Visitor.signed_in("hurt"), 10).hit().win()
    attempt(Visitor.signed_in("shy", is_hidden=True), 40).win()
    attempt(Visitor.signed_in("playing"), 1)
    assert table_rows(guest.text(link)) == [
        "1 A guest You Won No mines hit 20.00 s",
        "2 member Won No mines hit 30.00 s",
        "3 A private player Won No mines hit 40.00 s",
        "4 hurt Won 1 mine hit 10.00 s",
        "5 rival Lost 69% cleared 5.00 s",
    ]


def test_neither_the_challenger_nor_a_deleted_attempt_earns_a_second_entry(member, guest, link):
    member.begin(link).win()
    guest.begin(link).post("delete/")
    guest.begin(link).win()
    assert table_rows(guest.text(link)) == ["1 member Won No mines hit 30.00 s"]


def test_a_voided_attempt_leaves_the_table(guest, link):
    results.void_result(guest.begin(link).win().stored.pk)
    assert len(table_rows(guest.text(link))) == 1


def test_when_a_guest_joins_an_account_the_earlier_go_on_a_board_is_the_first(time, guest):
    link = guest.won(time, seconds=40).post("challenge/").url
    account = Visitor.signed_in("both")
    account.begin(link).win()
    guest.sign_in("both")
    assert table_rows(Visitor().text(link)) == ["1 both Won No mines hit 40.00 s"]
    assert account.user.stats.filter(size="small").values_list("wins", "ranked_wins").get() == (
        1,
        1,
    )


def test_a_game_that_began_on_a_mine_makes_no_challenge(guest):
    assert guest.imported().lose().post("challenge/").status_code == 409


def test_deleting_the_game_ends_its_challenge_but_not_the_attempts(source, link, guest):
    game = guest.begin(link)
    source.post("delete/")
    assert (guest.get(link).status_code, guest.post(link).status_code) == (404, 404)
    assert "You won" in words(game.win().page)


def test_a_replay_is_made_public_and_private_again(source, guest):
    watcher = source.seen_by(guest)
    source.post("publish/", public="on")
    assert cell_states(watcher.get("replay/").text) == cell_states(source.page)
    assert "Try again from here" not in watcher.get("replay/").text
    source.post("publish/", public="off")
    assert watcher.get("replay/").status_code == 404


def test_a_hidden_players_public_replay_does_not_name_them(source, member, guest):
    source.post("publish/")
    member.post("/accounts/", {"is_hidden": "on"})
    assert "member" not in guest.text(f"{source.url}replay/")


def test_a_deactivated_players_replay_is_no_longer_public(source, member, guest):
    source.post("publish/")
    member.user.is_active = False
    member.user.save()
    assert source.seen_by(guest).get("replay/").status_code == 404
