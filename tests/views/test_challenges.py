"""Challenge links and their tables."""

import pytest

from games.engine.grid import Point
from games.services import results
from tests.boards import A
from tests.views.reading import ranked_names, table_rows, words
from tests.visitors import PASSWORD, Visitor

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


def test_a_game_that_began_on_a_mine_makes_no_challenge(guest):
    assert guest.imported().lose().post("challenge/").status_code == 409


def test_a_challenge_and_its_table_outlive_the_game(source, link, guest):
    game = guest.begin(link)
    source.post("delete/")
    assert guest.begin(link).id == game.id
    assert "Compare" in words(game.win().page)
    assert ranked_names(guest.text(link)) == ["A", "member"]


def test_a_challenge_and_its_table_outlive_the_account(member, link, guest):
    Visitor.signed_in("done").begin(link).win()
    under_way = guest.begin(link)
    member.post("/accounts/delete/", {"password": PASSWORD})
    assert "member" not in guest.text(link)
    under_way.hit().win()
    Visitor.signed_in("late").begin(link).lose()
    assert ranked_names(guest.text(link)) == ["done", "A", "late"]


def test_a_link_that_nobody_has_followed_yet_outlives_the_account_too(member, link, guest):
    member.post("/accounts/delete/", {"password": PASSWORD})
    assert "8 × 8, 11 mines · 2 health A challenge" in words(guest.text(link))
    assert guest.begin(link).score["revealed"] == 37


def test_only_attempts_from_its_first_cell_are_compared(member, guest):
    lost = member.imported(A, "1 1 r").lose()
    link = lost.then("start-over/").play("8 7 r").win().post("challenge/").url
    assert guest.begin(link).win().stored.first_cell == lost.layout.grid.index(Point(8, 7))
    assert table_rows(guest.text(link)) == ["1 A guest You Won No mines hit 0.00 s"]

    other_link = lost.post("challenge/").url
    assert other_link != link
    assert ranked_names(guest.text(other_link)) == ["member"]


def test_a_board_and_first_cell_have_one_table_whoever_passes_it_on(source, link, guest):
    attempt = guest.begin(link).win()
    assert attempt.post("challenge/").url == link
    assert source.then("start-over/").play("8 1 r").win().post("challenge/").url == link
    assert len(table_rows(guest.text(link))) == 2


def test_a_paused_attempt_comes_after_the_unbroken_ones(time, link, guest):
    paused = Visitor.signed_in("paused").begin(link).then("pause/").then("resume/")
    paused.win()
    hurt = Visitor.signed_in("hurt").begin(link).hit()
    time.passes(seconds=50)
    hurt.win()
    Visitor.signed_in("lost").begin(link).lose()
    assert ranked_names(guest.text(link)) == ["member", "hurt", "paused", "lost"]


def test_the_link_leads_back_to_a_first_attempt_and_says_that_it_counts(link, guest):
    game = guest.begin(link)
    page = words(guest.text(link).partition("<main")[2])
    assert "Your first attempt is under way" in page
    assert ("Continue" in page, "Start" in page, "will not change" in page) == (True, False, False)
    game.lose()
    page = words(guest.text(link))
    assert "another go will not change the table. Start" in page
    guest.begin(link)
    assert "another go will not change the table. Continue" in words(guest.text(link))
