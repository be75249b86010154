"""Next game, Start Over, what Load lists, and giving up or deleting many games at once."""

import pytest

from games.models import Game
from games.services import stats
from games.views.many_games import MOST_AT_ONCE
from tests.boards import A
from tests.views.reading import everything_stored, game_ids, state, words
from tests.visitors import BROWSER, HTMX, Visitor, cell_states


def terms(game):
    stored = game.stored
    return (stored.size, str(stored.board), stored.board.start, stored.rules, stored.full_health)


def loadable(visitor):
    return game_ids(visitor.text("/games/"))


@pytest.mark.parametrize(
    "fields",
    [
        {"size": "medium", "start": "no-guess", "rules": "flag-all"},
        {"size": "custom", "width": 20, "height": 9, "mines": 50, "health": 7, "start": "safe"},
    ],
)
def test_next_gives_up_a_game_under_way_and_begins_one_on_the_same_terms(time, member, fields):
    member.won(time)
    old = member.new(**fields).play("4 4 r")
    new = old.then("next/")
    assert (old.score["status"], new.score["status"]) == ("given-up", "ready")
    assert terms(new) == terms(old)
    assert new.stored.board != old.stored.board
    record = member.user.stats.get(size="all")
    assert (record.wins, record.losses, record.streak) == (1, 1, 0)
    assert stats.rebuild(member.user.pk) == []
    assert loadable(member) == []


def test_next_leaves_an_ended_game_as_it_is(time, member):
    won = member.won(time)
    before = Game.objects.values().get()
    assert won.then("next/").id != won.id
    assert Game.objects.values().get(public_id=won.id) == before


def test_a_game_with_no_reveal_is_reused_as_good_as_new(time, member):
    game = member.new("medium").play("1 1 m; 2 2 q").then("overlay/").then("pause/")
    assert game.then("next/").id == game.id
    assert set("".join(game.map)) == {"#"}
    assert (Game.objects.count(), loadable(member)) == (1, [])
    game.play("8 8 r")
    assert (game.score["clicks"], game.score["ranked"]) == (1, True)
    time.passes(seconds=60)
    assert game.win().score["no_flag"]
    assert "Marks 0 Chords 0 Wasted 0" in words(game.page)


def test_mines_that_the_player_has_seen_are_not_reused(guest):
    again = guest.started().then("start-over/").play("1 1 m")
    new = again.then("next/")
    assert (new.stored.first_attempt, new.stored.board.is_laid) == (True, False)
    assert loadable(guest) == []


KEPT = {
    "a named save": lambda time, member: member.started().then("save/").then("resume/"),
    "a named save with no reveal": lambda time, member: member.new().then("save/"),
    "the daily": lambda time, member: member.begin("/daily/"),
    "a past daily, started over": lambda time, member: (
        member.begin("/daily/2031-03-11/").then("start-over/").play("1 1 q")
    ),
    "a challenge": lambda time, member: member.begin(
        Visitor.signed_in("rival").won(time, size="medium").post("challenge/").url
    ),
}


@pytest.mark.parametrize("begin", KEPT.values(), ids=KEPT)
def test_next_never_gives_up(time, member, begin):
    game = begin(time, member)
    before = Game.objects.values().get(public_id=game.id)
    new = game.then("next/")
    assert Game.objects.values().get(public_id=game.id) == before
    assert (terms(new), new.score["ranked"]) == (terms(game), True)
    assert loadable(member) == [game.id]
    assert "you can load it later" in words(game.page)


def test_after_an_import_or_practice_come_new_mines_of_the_same_shape(member):
    practice = member.imported(A, "8 1 r").lose().then("practice/", move=1)
    new = practice.then("next/")
    assert terms(new) == ("square", "8 × 8, 11 mines", "opening", "health", 3)
    assert (practice.score["status"], member.user.stats.get(size="all").losses) == ("given-up", 1)


def test_a_guests_next_game_moves_into_the_account(guest):
    new = guest.started().then("next/").play("1 1 m")
    guest.sign_up("newcomer")
    assert loadable(guest) == [new.id]


def test_htmx_is_redirected_unless_it_asks_for_the_next_game_in_place(guest):
    game = guest.started()
    assert game.post("next/", HTMX).headers["HX-Redirect"] != game.url
    reply = game.post("next/", HTMX, in_place="on")
    assert (state(reply)["status"], cell_states(reply.text)) == ("ready", {})
    assert game_ids(reply.text) == [state(reply)["game"]] != [game.id]


def test_without_javascript_the_first_click_in_mark_mode_reveals(guest):
    game = guest.new("medium")
    game.post("moves/", BROWSER, cell="4 4", mode="mark")
    game.post("moves/", BROWSER, cell=str(game.mines[0]), mode="mark")
    assert (game.score["revealed"] >= 9, game.score["marks"]) == (True, 1)


def test_start_over_sent_twice_makes_one_game(guest):
    game = guest.started()
    again = game.then("start-over/")
    assert game.then("start-over/").id == again.id
    again.play("4 4 r")
    assert game.then("start-over/").id != again.id


def test_start_over_on_a_named_save_asks_first(guest):
    game = guest.started()
    assert "Yes, start over" not in words(game.page)
    assert "Lose this save's progress? Yes, start over" in words(game.then("save/").page)


def test_load_lists_only_games_with_a_move_or_a_name_and_the_time_that_they_open_with(time, guest):
    guest.new()
    named, marked, running = guest.new().then("save/"), guest.new().play("1 1 m"), guest.started()
    time.passes(seconds=75)
    assert set(loadable(guest)) == {named.id, marked.id, running.id}
    assert "· 1:15" in words(guest.text("/games/"))
    assert "Time: 1:15" in words(running.page)


def test_many_games_are_given_up_at_once_after_a_question(member):
    first, second, left = (member.started() for _ in range(3))
    unrevealed, ended = member.new().play("1 1 m"), member.started().lose()
    strangers = Visitor().started()
    ids = [game.id for game in (first, second, unrevealed, ended, strangers)] + ["\0", first.id]
    before = everything_stored()
    assert "Give up 3 games?" in words(member.text("/games/give-up/", data={"game": ids}))
    assert everything_stored() == before

    assert "3 games are given up" in words(
        member.post("/games/give-up/", {"game": ids}, follow=True)
    )
    assert [game.score["status"] for game in (first, second, ended, strangers)] == [
        *["given-up", "given-up", "lost", "playing"]
    ]
    assert loadable(member) == [left.id]
    assert member.user.stats.get(size="all").losses == 3
    member.post("/games/give-up/", {"game": ids})
    assert stats.rebuild(member.user.pk) == []


def test_many_games_are_deleted_at_once_and_count_as_nothing(member):
    games, strangers = [member.started() for _ in range(2)], Visitor().started()
    member.post("/games/delete/", {"game": [game.id for game in (*games, strangers)]})
    assert (loadable(member), member.user.stats.count()) == ([], 0)
    assert strangers.score["status"] == "playing"


def test_a_game_that_was_won_since_the_question_is_not_deleted(member):
    won = member.started().win()
    member.post("/games/delete/", {"game": [won.id]})
    assert won.score["status"] == "won"


def test_all_leaves_out_saves_the_daily_and_challenges(time, member):
    for begin in (KEPT["a named save"], KEPT["the daily"], KEPT["a challenge"]):
        begin(time, member)
    plain = {member.started().id for _ in range(2)}
    assert "All 2 ordinary games" in words(member.text("/games/"))
    page = member.text("/games/delete/?all=on")
    assert "Delete 2 games?" in words(page)
    assert all(each in page for each in plain)


@pytest.mark.parametrize("path", ["/games/give-up/", "/games/delete/"])
@pytest.mark.parametrize(("count", "subject", "way_out"), [(1, "It", "it"), (2, "Each", "them")])
def test_the_question_speaks_of_one_game_or_of_several(guest, path, count, subject, way_out):
    page = words(guest.text(path, data={"game": [guest.started().id for _ in range(count)]}))
    assert f"? {subject} " in page
    assert f"Keep {way_out}" in page


def test_choosing_none_or_too_many_changes_nothing(guest):
    game = guest.started()
    assert "Tick at least one" in words(guest.get("/games/delete/", follow=True))
    too_many = [game.id, *(f"{number:014}" for number in range(MOST_AT_ONCE))]
    assert guest.post("/games/delete/", {"game": too_many}).status_code == 400
    assert loadable(guest) == [game.id]
