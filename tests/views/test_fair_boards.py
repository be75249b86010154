"""Fair and strict boards, through the routes."""

import re
from datetime import timedelta
from random import Random

import pytest

from games.models import Board, Game, StoredMove
from games.services import stats
from games.solver import probabilities
from games.solver.probabilities import analyse
from minesweeper_site.common import limits
from tests.boards import TWO_GUESSES, TWO_GUESSES_OTHERWISE, B, layout
from tests.rooms.party import Party
from tests.solver.fair_games import doubtful
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, HTMX, JSON, Visitor

STARTS = pytest.mark.parametrize("start", ["fair", "strict"])


def rescued(visitor, start="fair", **fields):
    """2 1 was a mine, in a sealed 50/50."""
    return visitor.fair(TWO_GUESSES_OTHERWISE, (1, 8), start, **fields).play("2 1 r")


def play_by_proofs(game, random):
    while not (stored := game.stored).has_ended:
        analysis = analyse(stored.position)
        cells = analysis.safe or [random.choice(doubtful(analysis))]
        game.play(";".join(f"{stored.board.grid.point(cell)} r" for cell in cells))
    return game


@STARTS
def test_a_forced_guess_is_safe_and_the_result_shows_the_rescue(guest, start):
    game = rescued(guest, start)
    assert (game.map[0][:2], game.score["health"], game.score["rescues"]) == ("#3", 3, None)
    assert "mines moved" not in game.page
    play_by_proofs(game, Random(1))
    assert (game.score["status"], game.score["health"]) == ("won", 3)
    assert game.score["rescues"] == len(game.stored.rescues) >= 1
    assert f'{game.url}replay/?move=1&amp;ahead=on">move 2</a>' in game.page
    (guess,) = [move for move in game.get("review.json").json()["moves"] if move["number"] == 2]
    assert guess["why"]["text"] == "2 1 was a forced guess, which is always safe on this board."


@pytest.mark.parametrize(
    ("start", "drawing", "health"),
    [
        ("fair", TWO_GUESSES, 3),
        ("fair", TWO_GUESSES_OTHERWISE, 2),
        ("strict", TWO_GUESSES, 2),
        ("strict", TWO_GUESSES_OTHERWISE, 2),
    ],
)
def test_a_needless_guess_keeps_its_risk_or_on_a_strict_board_hits(guest, start, drawing, health):
    game = guest.fair(drawing, (1, 8), start).play("8 8 r")
    assert game.score["health"] == health
    assert (game.layout == layout(drawing)) == ((start, drawing) != ("strict", TWO_GUESSES))
    if start == "strict":
        said = game.post("why/", JSON).json()["text"]
        assert said.startswith("8 8 was a needless guess, which always hits on a strict board.")


@STARTS
def test_what_is_proven_stays_so_and_marks_play_no_part(guest, start):
    game = guest.fair(TWO_GUESSES_OTHERWISE, (1, 8), start).play("8 1 m; 8 8 r; 7 1 r")
    assert game.score["health"] == 1  # the marked 8 1 was still a safe cell to take first
    assert game.play("8 1 m; 8 1 r").score["health"] == 1
    assert game.layout == layout(TWO_GUESSES_OTHERWISE)


def test_a_strict_loss_is_not_put_down_to_a_risk(guest):
    review = guest.fair(TWO_GUESSES, (1, 8), "strict", rules="classic").play("8 8 r")
    review = review.get("review.json").json()
    assert review["moves"][-1]["ruling"] == "punished"
    assert "always hits on a strict board. " in review["loss"]


def test_a_chord_is_one_guess(guest):
    saved = guest.fair(TWO_GUESSES_OTHERWISE, (1, 8)).play("1 1 m; 1 2 c")
    assert (saved.map[0][1], saved.stored.rescues) == ("3", [3])
    doomed = guest.fair(TWO_GUESSES, (1, 8)).play("8 1 m; 8 2 c")
    assert (doomed.score["health"], doomed.stored.rulings) == (2, [])


@STARTS
def test_the_first_reveal_opens_an_area_even_with_more_moves_behind_it(guest, start):
    game = guest.new("expert", start=start, health=9).play("1 1 m; 9 9 r; 30 1 r; 30 16 r; 1 16 r")
    assert game.map[8][8] == "."
    assert game.stored.board.start_cell == game.stored.first_cell == 8 * 30 + 8
    assert game.stored.hits == 3 or start == "fair" or game.stored.rescues


def test_a_move_that_is_sent_twice_is_rescued_once(guest):
    game = guest.fair(TWO_GUESSES_OTHERWISE, (1, 8))
    game.send("2 1 r", tab="a", number=1)
    before = everything_stored()
    assert game.send("2 1 r", tab="a", number=1).status_code == 200
    assert (everything_stored(), game.stored.rescues) == (before, [2])


@pytest.mark.parametrize("model", [Board, Game])
def test_a_fault_between_a_rescue_and_its_move_leaves_neither(guest, monkeypatch, model):
    game = guest.fair(TWO_GUESSES_OTHERWISE, (1, 8))
    monkeypatch.setattr(model, "save", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.send("2 1 r")
    assert (game.layout, StoredMove.objects.count()) == (layout(TWO_GUESSES_OTHERWISE), 1)


def test_start_over_practice_and_challenges_keep_the_last_layout_still(guest, member):
    game = rescued(member, rules="classic").play("7 1 r")
    last, link = game.layout, game.post("challenge/").url
    assert "".join(game.get("export/").text.split()[-8:])[:2] == "*."
    again = game.then("start-over/").play("1 8 r")
    for other in (again, game.then("practice/", move=1), guest.begin(link)):
        assert "These mines no longer move" in other.page
        assert "fair" not in other.stored.title
        assert other.play("1 1 r").score["status"] == "lost"
        assert other.layout == last
    assert again.then("next/").stored.is_fair


def test_a_rescued_game_is_not_exported_as_a_classic_one(guest):
    game = rescued(guest, rules="classic").play("7 1 r")
    assert "Mode: Cheat" in game.get("export/?format=rawvf").text


def test_hints_and_risks_say_when_any_guess_is_safe(guest):
    game = guest.fair(B, (8, 8))
    advice = game.post("hint/", JSON).json()
    assert (advice["risk"], "any guess is safe" in advice["steps"][0]["text"]) == (0, True)
    game.post("overlay/", HTMX)
    assert "any cell under 100% is safe" in game.get("risks/").text
    for other in (guest.imported(B, "8 8 r"), guest.fair(TWO_GUESSES, (1, 8))):
        other.post("overlay/", HTMX)
        assert "is safe" not in other.get("risks/").text
    strict = guest.fair(TWO_GUESSES, (1, 8), "strict").then("overlay/")
    assert "a needless guess will hit" in strict.get("risks/").text


def test_a_loss_where_the_position_is_too_tangled_says_so(guest, monkeypatch):
    monkeypatch.setattr(probabilities, "EXACT_STEPS", 1)
    game = guest.fair(B, (8, 8), rules="classic").play("1 1 r")
    assert (game.score["status"], game.layout) == ("lost", layout(B))
    assert "too tangled to count, so no mine could be moved" in words(game.page)


@STARTS
def test_a_win_by_forced_guesses_is_ranked_and_never_held_for_luck(time, member, start):
    for seed in range(3):
        game = member.started("expert", start=start, rules="classic")
        time.passes(seconds=200)
        stored = play_by_proofs(game, Random(seed)).stored
        assert (stored.status, stored.ranked, stored.is_held) == ("won", True, False)
    assert "member" in member.text("/leaderboard/?size=expert&start=fair").split("<table")[1]
    assert "<table" not in member.text("/leaderboard/?size=expert")
    assert stats.rebuild(member.user.pk) == []


def test_a_used_up_limit_refuses_a_mine_just_as_it_does_a_safe_cell(guest, settings, solver_takes):
    games = [guest.fair(drawing, (1, 8)) for drawing in (TWO_GUESSES, TWO_GUESSES_OTHERWISE) * 2]
    limits.SOLVER_CALLS.spend("127.0.0.1", limits.SOLVER_CALLS.most)
    assert [game.send("2 1 r").status_code for game in games[:2]] == [200, 200]
    solver_takes(seconds=timedelta(hours=1).total_seconds())
    for game in games[:2]:  # the first uses the limit up, and the second finds it so
        assert game.send("7 1 r").status_code == 200
    guest.imported(B, ";".join(["1 1 m"] * 500))
    assert guest.imported(B).send(";".join(["1 1 m"] * 500)).status_code == 429
    assert [game.send("2 1 r").status_code for game in games[2:]] == [429, 429]


@STARTS
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": "square", "side": 25, "mines": 99}, "side is from 4 to 24"),
        ({"size": "square", "side": 3, "mines": 1}, "side is from 4 to 24"),
        ({"size": "custom", "width": 8, "height": 8, "mines": 56}, "at most 55 mines"),
    ],
)
def test_a_size_that_cannot_be_fair_is_refused(guest, start, fields, message):
    response = guest.post("/games/new/", {**fields, "start": start}, headers=BROWSER)
    assert (response.status_code, message in response.text) == (400, True)
    assert not Game.objects.exists()


@STARTS
def test_the_largest_and_densest_fair_board_can_be_won_by_logic_and_forced_guesses(guest, start):
    game = guest.new("custom", width=30, height=24, mines=668, start=start).play("15 12 r")
    assert play_by_proofs(game, Random(1)).score["status"] == "won"


@STARTS
def test_co_op_is_fair_for_all_its_players(db, time, start):
    party = Party(time, "co-op", size="square", side=12, mines=60, start=start, rules="classic")
    party.joined_by("Ann", "Ben").begin()
    game = party.game("Ben")
    assert f"{start.title()}: a forced guess is safe" in game.page
    assert f"Classic · {start.title()}" in game.page
    assert play_by_proofs(game, Random(2)).stored.status == "won"
    assert game.stored.rescues
    assert "The mines moved" in words(party.game("Ann").page)
    link = f"{game.url}replay/?move={game.stored.rescues[0] - 1}&"
    for visitor, is_member in ((party["Ann"], True), (Visitor(), False)):
        page = visitor.text(party.url + "rounds/1/")
        assert (f"move {game.stored.rescues[0]}" in page, link in page) == (True, is_member)


@STARTS
def test_a_race_cannot_be_fair(db, time, start):
    response = Visitor().post("/rooms/new/", {"kind": "race", "start": start}, headers=BROWSER)
    assert (response.status_code, "Only co-op can be" in response.text) == (400, True)
    party = Party(time)
    assert party.post("terms/", start=start).status_code == 400
    assert f'value="{start}"' not in party.host.text(party.url + "terms/")


def test_after_a_loss_one_tap_goes_back_one_move_as_practice(member):
    game = rescued(member, rules="classic")
    before = game.map
    form = re.search(r'id="go-back".*?value="(\d+)">\s*</form>', game.play("7 1 r").page, re.DOTALL)
    practice, twice = (game.then("practice/", move=form[1]) for _ in range(2))
    assert (practice.map, practice.stored.origin, twice.id) == (before, "practice", practice.id)
    practice.play("8 1 r")
    assert game.then("practice/", move=form[1]).id != practice.id
    assert "Back one move" not in practice.win().page
    assert "Back one move" not in member.begin("/daily/").lose().page
    assert "Back one move" not in member.imported(B, "1 1 r", rules="classic").page
