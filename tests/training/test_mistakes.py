import re

import pytest
from django.utils import timezone

from games.models import Game, StoredReview
from games.players import Player
from games.training.models import Attempt, Learner, StoredPuzzle, StudiedGame
from games.training.selectors import latest_ratings, misses_of
from games.training.services import mistakes
from tests.boards import SEALED_PAIR, A, B
from tests.rooms.party import Party
from tests.training.puzzles import Puzzle
from tests.views.reading import words
from tests.visitors import BROWSER, JSON, Visitor

pytestmark = pytest.mark.usefixtures("time")

# A blunder, a reveal of every cell that was safe then, and a needless guess.
TWO_MISTAKES = "8 1 r; 3 3 r; 3 4 r; 3 5 r; 3 6 r; 5 6 r; 6 6 r; 2 8 r"
LAST = TWO_MISTAKES.count(";") + 1


def lose(visitor, moves="8 1 r; 3 3 r"):
    return visitor.imported(A, moves, rules="classic")


def mistake(visitor, **fields):
    """The next that is due, or None."""
    response = visitor.post("/puzzles/next/", {"source": "mine", **fields}, headers=JSON)
    assert response.status_code in (302, 409), response.text
    return Puzzle(visitor, response.url) if response.status_code == 302 else None


def test_a_lost_game_is_met_as_a_puzzle_missed_and_met_again_at_growing_intervals(time, guest):
    game = lose(guest)
    assert "Train my mistakes" in words(game.page)
    puzzle = mistake(guest)
    assert puzzle.position.cells.replace("m", "#") == game.stored.cells.replace("*", "#")
    rating = puzzle.miss()["rating"]
    for days, answer in [(1, "miss"), (2, "solve"), (4, "miss"), (8, "solve"), (16, "solve")]:
        time.passes(days=days, hours=-5)
        assert mistake(guest) is None
        time.passes(hours=1)
        assert mistake(guest).url == puzzle.url
        assert re.findall(r'data-hint="(\w+)"', puzzle.page) == ["wrong"]
        assert getattr(puzzle, answer)()["rating"] == rating
    assert "You have learnt this one" in words(puzzle.page)
    time.passes(days=300)
    assert mistake(guest) is None


def test_one_that_is_solved_at_once_does_not_come_back(time, guest):
    lose(guest)
    mistake(guest).solve()
    time.passes(days=100)
    assert mistake(guest) is None


def test_answering_again_after_seeing_the_proof_learns_nothing(time, guest):
    lose(guest)
    puzzle = mistake(guest)
    puzzle.miss(), puzzle.solve(), puzzle.solve()
    assert "It comes back in 20 hours" in words(puzzle.page)


def test_each_blunder_and_needless_guess_is_a_puzzle_and_a_skipped_one_waits_its_turn(time, guest):
    game = guest.imported(A, TWO_MISTAKES).then("start-over/")
    assert game.score["status"] == "ready"
    urls = [time.passes(seconds=1) or mistake(guest).url for _ in range(4)]
    assert [Puzzle(guest, url).stored.move_number for url in urls] == [LAST, 2, LAST, 2]


@pytest.mark.parametrize("move", ["1 1 r", "1 3 r"], ids=["forced guess", "blunder"])
def test_with_no_safe_cell_there_is_no_puzzle_and_a_page_is_told_so(guest, move):
    game = guest.imported(B, f"8 8 r; {move}", rules="classic")
    assert "Train my mistakes" not in words(game.page)
    page = guest.post("/puzzles/next/", {"source": "mine"}, headers=BROWSER, follow=True)
    assert "None of your mistakes is due" in words(page)


def test_the_profile_blames_what_the_move_missed_and_not_the_puzzles_easiest_answer(member):
    lose(member, "8 1 r; 1 8 r")
    assert mistake(member).stored.theme == "1-1"
    assert "In puzzles 1-1 1 – Train" in words(member.text("/players/member/"))


def test_the_profile_tells_its_owner_of_games_that_it_does_not_count_yet(member, guest):
    lose(member)
    assert "1 game is not counted yet" in words(member.text("/players/member/"))
    assert "not counted yet" not in words(guest.text("/players/member/"))
    mistake(member)
    assert "not counted yet" not in words(member.text("/players/member/"))


def test_the_record_offers_unstudied_games_once(member):
    lose(member)
    page = words(member.text("/puzzles/record/"))
    assert "Games to look at 1" in page
    assert page.count("Train my mistakes") == 1


def test_three_mines_in_a_row_are_one_puzzle_which_moves_no_rating(member):
    rating = Puzzle.next(member).miss()["rating"]
    member.imported(A, "8 1 r; 3 3 r; 4 6 r; 7 6 r")
    puzzle = mistake(member)
    assert (puzzle.stored.move_number, puzzle.solve()["rating"]) == (4, rating)
    assert mistake(member) is None
    assert "Your rating" not in words(puzzle.page)
    assert [value for _, value in latest_ratings(Player(member.user.pk))] == [
        pytest.approx(rating, abs=0.01)
    ]


def test_a_guests_mistakes_move_no_rating_when_they_sign_in(guest, member):
    rating = Puzzle.next(member).miss()["rating"]
    lose(guest)
    mistake(guest).solve()
    guest.sign_in("member")
    assert Learner.objects.get().rating == pytest.approx(rating, abs=0.01)


def test_an_account_that_has_only_trained_mistakes_takes_its_guests_rating(guest, member):
    lose(member)
    mistake(member).solve()
    rating = Puzzle.next(guest).solve()["rating"]
    guest.sign_in("member")
    assert Learner.objects.get().rating == pytest.approx(rating, abs=0.01)


def test_the_puzzle_shows_the_move_and_its_cell_keeps_its_letter(guest):
    lose(guest, "8 1 r; 1 8 r")
    puzzle = mistake(guest)
    assert "In your game, you revealed 1 8" in words(puzzle.page)
    assert re.search(r'id="c-1-8"[^>]* data-hint="wrong" data-letter="A"', puzzle.page)
    result = puzzle.answer("3 3")
    assert result["text"] == (
        "3 3 is certain to be a mine. Your game's move, 1 8, was a needless guess. "
        "The nearest safe cell was 3 6."
    )
    assert [3, 6] in result["steps"][-1]["safe"]
    assert re.search(r'id="c-1-8"[^>]* data-hint="wrong" data-letter="A"', puzzle.page)


def button_under(game):
    (form,) = re.findall(r'<form method="post" action="/puzzles/next/">.*?</form>', game.page, re.S)
    return dict(re.findall(r'name="(source|game)" value="(\w+)"', form))


def test_the_button_under_an_older_loss_opens_that_games_puzzle_even_if_it_is_not_due(guest):
    older, _newer = lose(guest), lose(guest, "8 1 r; 1 8 r")
    puzzle = mistake(guest, **button_under(older))
    assert puzzle.stored.source_id == older.stored.pk
    assert mistake(guest, **button_under(older)).url == puzzle.url
    puzzle.miss()
    assert mistake(guest, **button_under(older)).url == puzzle.url
    assert "It comes back in 20 hours" in words(puzzle.page)


def test_only_ones_own_ended_game_can_be_asked_for(time, member, guest):
    daily, playing = member.begin("/daily/"), member.imported(A, "8 1 r; 3 3 r")
    daily.lose()
    asked = [each.stored.public_id for each in (daily, playing, lose(guest))]
    answers = [member.post("/puzzles/next/", {"game": each}, headers=JSON) for each in asked]
    assert [response.status_code for response in answers] == [403, 403, 404]
    for junk in ("x" * 99, "\0", "nothing"):
        assert member.post("/puzzles/next/", {"game": junk}).status_code in (400, 404)
    assert not StoredPuzzle.objects.exists()


def test_a_sealed_fifty_fifty_is_not_offered_as_a_mistake(guest):
    game = guest.imported(SEALED_PAIR, "1 8 r; 1 1 r", rules="classic")
    assert "That was not your fault" in words(game.page)
    assert "Train my mistakes" not in words(game.page)
    assert mistake(guest, game=game.stored.public_id) is None


def test_a_blunder_repeated_in_practice_belongs_to_the_real_game(guest):
    real = lose(guest)
    practice = real.then("practice/", move=1)
    practice.play("3 3 r")
    puzzle = mistake(guest)
    practice.then("delete/")
    assert (mistake(guest).url, puzzle.stored.source_id) == (puzzle.url, real.stored.pk)


def test_a_blunder_in_practice_counts_nowhere(member):
    practice = member.imported(B, "8 8 r; 1 1 r", rules="classic").then("practice/", move=1)
    lose(member).then("practice/", move=1).play("1 8 r")
    practice.play("1 3 r")
    mistake(member).solve()
    assert (mistake(member), mistake(member, game=practice.stored.public_id)) == (None, None)
    assert "In puzzles One number 1 0 / 1 Train " in words(member.text("/puzzles/record/"))
    assert [each.theme for each in misses_of(Player(member.user.pk))] == ["one-number"]


def test_practice_offers_no_training(guest):
    practice = lose(guest).then("practice/", move=1)
    practice.play("3 3 r")
    for page in (practice.page, practice.get("loss/").text):
        assert "certain to be a mine" in words(page)
        assert "Train my mistakes" not in words(page)


def test_a_mistake_repeated_after_start_over_is_learnt_once_and_outlives_either_game(time, guest):
    first = lose(guest)
    again = first.then("start-over/")
    again.play("8 1 r; 3 3 r")
    for game in (first, again):
        assert mistake(guest, **button_under(game)).stored.source_id == game.stored.pk
    assert "Due now 1 Due later 0" in words(guest.text("/puzzles/record/"))
    mistake(guest).miss()
    assert mistake(guest) is None
    again.then("delete/")
    time.passes(days=1)
    assert mistake(guest).stored.source_id == first.stored.pk


def test_a_learnt_mistake_that_is_made_again_is_due_again(time, guest):
    game = lose(guest)
    mistake(guest).solve()
    for _ in range(3):  # so answering right after each blunder never learns it
        time.passes(seconds=5)
        game = game.then("start-over/")
        game.play("8 1 r; 3 3 r")
        puzzle = mistake(guest)
        assert "Due now 1 Due later 0" in words(guest.text("/puzzles/record/"))
        puzzle.solve()
        assert "It comes back in" in words(puzzle.page)


def test_a_learnt_mistake_that_is_missed_comes_back(time, guest):
    older, _newer = lose(guest), lose(guest)
    time.passes(seconds=5)
    mistake(guest).solve()
    assert mistake(guest) is None
    puzzle = mistake(guest, **button_under(older))
    puzzle.miss()
    assert "It comes back in" in words(puzzle.page)
    assert "Due now 0 Due later 1" in words(guest.text("/puzzles/record/"))


def test_a_mistake_that_a_guest_and_their_account_both_made_has_one_schedule(member, guest):
    lose(member), lose(guest)
    mistake(member).miss(), mistake(guest)
    guest.sign_in("member")
    assert "Due now 0 Due later 1" in words(guest.text("/puzzles/record/"))


def as_another_version_left_them():
    StoredReview.objects.update(solver_version=2)
    StudiedGame.objects.update(solver_version=0)
    StoredPuzzle.objects.update(played=None, theme="chains")


def test_an_earlier_versions_puzzle_keeps_its_address_and_schedule_and_learns_its_move(time, guest):
    lose(guest)
    puzzle = mistake(guest)
    puzzle.miss()
    as_another_version_left_them()
    assert "It comes back in 20 hours" in words(puzzle.page)
    assert mistake(guest) is None
    time.passes(days=1)
    assert mistake(guest).url == puzzle.url
    assert "In your game, you revealed 3 3" in words(puzzle.page)
    assert puzzle.solve()["theme"] == "one-number"
    assert "It comes back in 1 day" in words(puzzle.page).replace("\xa0", " ")


def test_an_earlier_versions_puzzle_from_what_is_no_mistake_goes_and_its_rating_stays(guest):
    game = guest.imported(SEALED_PAIR, "1 8 r; 1 1 r", rules="classic")
    puzzle = Puzzle.next(guest)
    rating = puzzle.miss()["rating"]
    assert mistake(guest) is None
    StoredPuzzle.objects.update(source=game.stored.pk, move_number=2)
    Attempt.objects.update(due_at=timezone.now())
    as_another_version_left_them()
    assert (mistake(guest), StoredPuzzle.objects.count()) == (None, 0)
    assert StoredReview.objects.get().moves[-1]["verdict"] == "forced-guess"
    assert Attempt.objects.get().rating == pytest.approx(rating, abs=0.01)


def test_an_earlier_versions_puzzle_from_practice_counts_nowhere(guest):
    game = lose(guest)
    mistake(guest)
    Game.objects.filter(pk=game.stored.pk).update(origin="practice")
    as_another_version_left_them()
    page = words(guest.text("/puzzles/record/"))
    assert "Due now 0 Due later 0 Games to look at 0" in page
    assert "What you miss most" not in page


def test_a_long_record_is_studied_a_few_games_at_a_time(guest, monkeypatch):
    monkeypatch.setattr(mistakes, "GAMES_AT_A_TIME", 2)
    lose(guest)
    for _ in range(2):
        guest.imported(B, "8 8 r; 1 1 r", rules="classic")
    assert "Games to look at 3" in words(guest.text("/puzzles/record/"))
    assert "Ask again" in guest.post("/puzzles/next/", {"source": "mine"}).text
    assert mistake(guest)


def test_a_mistake_on_an_expert_board_is_cut_to_a_phones_size(guest):
    rows = [row.ljust(30, ".") for row in (A + " " + "." * 8).split()]
    wide = " ".join([*rows[:-1], "*" * 30, *["*.*" * 10] * 7])
    lose_at = guest.imported(wide, "8 1 r; 3 3 r", rules="classic")
    assert lose_at.score["status"] == "lost"
    puzzle = mistake(guest)
    assert max(puzzle.position.grid.width, puzzle.position.grid.height) <= 10
    assert puzzle.solve()["correct"]


@pytest.mark.parametrize("owner", ["guest", "member"])
def test_a_mistake_is_its_players_alone(request, staff, owner):
    lose(owner := request.getfixturevalue(owner)).then("publish/")
    puzzle = mistake(owner)
    for other in (staff, Visitor()):
        answers = [other.get(puzzle.url), other.get(puzzle.url + "map.txt")]
        answers.append(puzzle.seen_by(other).post(moves="3 4 r"))
        assert {response.status_code for response in answers} == {404}
        assert mistake(other) is None
        assert puzzle.url not in {Puzzle.next(other, theme="one-number").url for _ in range(8)}


def test_a_game_in_play_gives_no_puzzle(guest):
    guest.imported(A, "8 1 r; 3 3 r")
    assert mistake(guest) is None


def test_todays_daily_board_gives_none_until_its_day_ends(time, member):
    member.begin("/daily/").lose()
    assert mistake(member) is None
    assert "Games to look at 0" in words(member.text("/puzzles/record/"))
    time.passes(days=1)
    assert mistake(member)


def test_a_race_gives_none_until_its_round_ends(time, db):
    race = Party(time).joined_by("Ann", "Bo").begin()
    race.game("Ann").lose()
    assert mistake(race["Ann"]) is None
    race.do("end/")
    assert mistake(race["Ann"])


def test_deleting_a_game_deletes_its_puzzles_and_keeps_the_rating(time, member):
    game, rating = lose(member), Puzzle.next(member).solve()["rating"]
    puzzle = mistake(member)
    puzzle.miss()
    game.then("delete/")
    time.passes(days=2)
    assert (member.get(puzzle.url).status_code, mistake(member)) == (404, None)
    assert not StoredPuzzle.objects.exclude(source=None).exists()
    assert f" {round(rating)} " in words(member.text("/players/member/"))


def test_a_game_deleted_while_it_is_studied_leaves_no_puzzle(guest, monkeypatch):
    game, make = lose(guest), mistakes.puzzles_from_mistakes
    monkeypatch.setattr(
        mistakes, "puzzles_from_mistakes", lambda *given: game.post("delete/") and make(*given)
    )
    assert (mistake(guest), StoredPuzzle.objects.count()) == (None, 0)
