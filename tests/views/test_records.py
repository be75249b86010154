"""Sessions, no-flag wins, what a win meant, and the figures after a game."""

import re

import pytest

from games.models import Game
from games.services import results, stats
from tests.boards import A
from tests.views.reading import ranked_names, words
from tests.visitors import Visitor


def session(game):
    return words(re.search(r"This session: (.*?)</section>", game.page, re.DOTALL)[1]) + " "


def shows_session(game):
    return "hidden" not in re.search(r'<section id="session"[^>]*>', game.page)[0]


def won_with_a_mark(visitor, time, seconds):
    game = visitor.started()
    time.passes(seconds=seconds)
    return game.play(f"{game.mines[0]} m; {game.mines[0]} m").win()


def test_a_session_has_games_wins_the_best_and_two_means_for_the_current_size(time, guest):
    guest.won(time, 5, size="medium")
    guest.started().lose().then("practice/", move=1).win()
    games = [guest.won(time, seconds) for seconds in (9, 10, 20, 30)]
    assert session(games[0]) == "Small Games 5 Wins 4 Best 9.00 s "
    for seconds in range(41, 50):
        game = guest.won(time, seconds)
    game.then("start-over/").win()  # in no time, on mines that were known
    expected = "Small Games 15 Wins 14 Best 9.00 s Mean of 5 47.00 s Mean of 12 38.75 s "
    assert session(game) == expected
    assert session(guest.new("medium")).startswith("Medium Games 1 Wins 1 Best 5.00 s")


@pytest.mark.parametrize(("gap", "games"), [(1800, 2), (1801, 1)])
def test_a_gap_of_over_30_minutes_ends_a_session_and_play_is_no_gap(time, guest, gap, games):
    guest.won(time)
    time.passes(seconds=gap)
    game = guest.started()
    time.passes(minutes=9)
    assert f"Games {games - 1} " in session(game)
    assert f"Games {games} " in session(game.win())
    time.passes(minutes=31)
    assert "Games 0 " in session(guest.new())


def test_a_session_shows_from_its_second_game_to_a_player_who_has_won(time, guest):
    assert [shows_session(guest.started().lose()) for _ in range(2)] == [False, False]
    assert shows_session(guest.won(time))
    time.passes(hours=1)
    assert [shows_session(guest.won(time)) for _ in range(2)] == [False, True]


def test_a_long_session_is_counted_whole(guest):
    for _ in range(33):
        game = guest.imported(A, "3 3 r", rules="classic")
    assert "Games 33 Wins 0" in session(game)


@pytest.mark.parametrize(
    ("moves", "is_no_flag"),
    [("1 1 m", True), ("3 3 q", True), ("3 3 m; 3 3 m", False), ("3 3 set", False)],
    ids=["a mark that did nothing", "a question mark", "a mark taken off", "a mark"],
)
def test_a_win_is_no_flag_if_no_mark_was_ever_placed(guest, moves, is_no_flag):
    game = guest.imported(A, f"8 1 r; {moves}")
    assert game.score["no_flag"] is False
    assert game.win().score["no_flag"] is is_no_flag
    assert game.then("practice/", move=3).win().score["no_flag"] is is_no_flag


def test_no_flag_wins_have_tables_and_bests_of_their_own_and_count_in_the_others(time, member):
    rival = Visitor.signed_in("rival")
    won_with_a_mark(rival, time, 10)
    won_with_a_mark(member, time, 20)
    no_flag = member.won(time, 30)
    Visitor.signed_in("purist").won(time, 15)

    def table(query=""):
        return ranked_names(member.text(f"/leaderboard/?{query}"))

    assert table() == ["rival", "purist", "member"]
    assert table("flags=none") == table("flags=none&period=today") == ["purist", "member"]
    assert member.get("/leaderboard/?flags=some").status_code == 400
    assert re.search("Small 20.00 s .*Small No-flag 30.00 s", words(rival.text("/players/member/")))
    assert no_flag.seen_by(rival).get("replay/").status_code == 200
    assert stats.rebuild(member.user.pk) == []
    results.void_result(no_flag.stored.pk)
    assert table("flags=none") == ["purist"]


def test_a_guests_no_flag_win_enters_its_table_at_sign_up(time, guest):
    assert "Your best would rank #1" in words(guest.won(time).page)
    guest.sign_up("newcomer")
    assert ranked_names(guest.text("/leaderboard/?flags=none")) == ["newcomer"]


def test_the_profile_has_the_best_pace_and_efficiency_each_from_its_own_game(time, member):
    quick, tidy = member.started(), member.started()
    time.passes(seconds=2)
    quick.play(";".join(["4 4 r"] * 200)).win()
    time.passes(seconds=500)
    tidy.win()
    pace, efficiency = quick.score["bbbv"] / 2, 100 * tidy.score["bbbv"] / tidy.score["clicks"]
    if quick.stored.is_held:
        results.pass_result(quick.stored.pk)
    text = words(member.text("/players/member/"))
    assert f"Small 2.00 s {pace:.2f} {int(efficiency + 0.5)}%" in text
    charts = (words(member.text(f"/players/member/?chart={key}")) for key in ("pace", "efficiency"))
    assert re.search(f"3BV/s: Small.*12 Mar {pace}.*Efficiency in percent: Small", " ".join(charts))


def test_a_win_says_its_margin_and_rank_and_links_to_that_table(time, member):
    won_with_a_mark(Visitor.signed_in("rival"), time, 25)
    first = words(won_with_a_mark(member, time, 30).page)
    meant = "Your first win! You won in 30.00 s You rank #2 of all time Next, try a larger board."
    assert meant in first
    slower = words(won_with_a_mark(member, time, 32.5).page)
    assert "2.50 s behind your best. You rank #2" in slower
    assert ("first win" in slower, "Personal best" in slower) == (False, False)
    best = member.won(time, 21).page
    assert "Personal best No-flag" in words(best)
    assert "9.00 s under your old best. You rank #1 of all time" in words(best)
    assert "Your first no-flag time. You rank #1 without flags" in words(best)
    links = re.findall(r'href="/leaderboard/\?(.*?)"', best)
    assert links == ["size=small", "size=small&amp;flags=none"]


def result_of(game):
    """What it says before its details are opened."""
    return words(re.search(r'<section id="outcome".*?<details', game.page, re.DOTALL)[0] + ">")


def test_a_guests_first_win_is_the_time_its_meaning_and_what_next(time, guest):
    assert result_of(guest.won(time, 20.73)) == (
        "Your first win! You won in 20.73 s Your best would rank #1 Sign up to claim it "
        "Next, try a larger board. New game Review, share"
    )


def test_a_loss_after_a_first_win_is_no_win_and_differs_from_a_game_given_up(time, guest):
    guest.won(time)
    lost, given_up = (guest.imported(A, "8 1 r", rules="classic") for _ in range(2))
    time.passes(seconds=5)
    lost.play("3 3 r")
    given_up.post("next/")
    assert result_of(lost).startswith("You lost 69% cleared in 5.00 s New game")
    assert result_of(given_up).startswith("Given up 69% cleared in")


def test_a_daily_win_says_its_place(time, member):
    games = [player.begin("/daily/") for player in (Visitor.signed_in("rival"), member)]
    for game in games:
        time.passes(seconds=60)
        game.win()
    assert "You rank #2 on this board" in words(games[1].page)


def test_a_lost_game_has_an_estimated_time_and_its_clicks_split(time, guest):
    game = guest.imported(A, "8 1 r; 8 1 r; 4 4 c; 3 3 m; 4 4 c; 1 8 q", rules="classic")
    time.passes(seconds=6)
    game.play("1 6 r")
    for text in (words(game.page), words(game.get("replay/"))):
        assert "3BV 3/17" in text
        assert "Estimated time 34.00 s Reveals 2 Marks 2 Chords 1 Wasted 2" in text
    assert "Estimated" not in words(guest.imported(A).win().page)


def test_practice_carries_the_split_on_and_a_game_from_before_it_has_none(guest):
    lost = guest.imported(A, "8 1 r; 8 1 r; 4 6 m; 3 3 r", rules="classic")
    practice = lost.then("practice/", move=3).play("3 4 r; 3 3 r")
    assert "Reveals 3 Marks 1 Chords 0 Wasted 1" in words(practice.page)
    Game.objects.update(click_counts=[])
    assert "Wasted" not in words(lost.page)


def test_todays_daily_has_no_estimate_until_its_mines_may_show(time, member):
    game = member.begin("/daily/")
    time.passes(seconds=30)
    text = words(game.lose().page)
    assert ("Estimated" in text, "Reveals 4 Marks 0 Chords 0 Wasted 0" in text) == (False, True)
    time.passes(hours=12)
    assert "Estimated" in words(game.page)


def test_the_replay_charts_the_pace_and_names_the_longest_hesitations(time, guest):
    game = guest.imported(A, "8 1 r", rules="classic")
    for seconds, move in [(1, "3 4 r"), (9, "3 5 r"), (2, "4 6 m"), (12, "3 3 r")]:
        time.passes(seconds=seconds)
        game.play(move)
    text = words(game.get("replay/"))
    assert re.search("Seconds 3BV solved 0.0 1 1.0 2 .* 9.0 2 10.0 3 .* 24.0 3 ", text)
    assert "5. Reveal 3 3 12.00 s 3. Reveal 3 5 9.00 s 4. Mark 4 6 2.00 s" in text


@pytest.mark.parametrize(("query", "kept"), [("", 2), ("?move=2", 1), ("?move=1&ahead=on", 1)])
def test_without_javascript_practice_begins_before_the_move_shown(guest, query, kept):
    game = guest.imported(A, "8 1 r; 3 3 r; 1 6 r", health=2)
    assert re.search(r'id="from-move"[^>]*value="(\d+)"', game.get(f"replay/{query}").text)[
        1
    ] == str(kept)
