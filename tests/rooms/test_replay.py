"""What a round's replay shows at each moment, and where it leads."""

import re

import pytest

from tests.rooms.party import Party, reveal
from tests.views.reading import words

MINES = 40
MINUTE = 60_000


def boards(party, query="", name="Ann"):
    page = party[name].text(party.url + "rounds/1/" + query)
    return re.findall(r"<figure.*?</figure>", page, re.DOTALL)


def counts(party, state, at=""):
    return [board.count(f'data-state="{state}"') for board in boards(party, f"?at={at}")]


def length(party):
    page = party.host.text(party.url + "rounds/1/")
    return int(re.search(r'name="at"[^>]*max="(\d+)"', page)[1])


@pytest.fixture
def mixed(time, race):
    """Ann wins after 5 seconds, Bo loses then, and Cy gets nowhere by the end, 5 seconds later."""
    race.begin().all_move("Cy")
    time.passes(seconds=5)
    race.game("Ann").win(), reveal(race.game("Bo"), 1).lose()
    time.passes(seconds=5)
    return race.do("end/")


def test_mines_show_only_at_the_end_though_a_loss_shows_at_once(mixed):
    assert counts(mixed, "mine", 0) == counts(mixed, "mine", 9999) == [0, 0, 0]
    assert counts(mixed, "hit", 5000) == [0, 3, 0]
    assert counts(mixed, "mine", 10_000) == counts(mixed, "mine") == [0, MINES - 3, MINES]


def test_a_win_flags_its_mines(mixed):
    assert [counts(mixed, "marked", at)[0] for at in (4999, 5000, "")] == [0, MINES, MINES]


def test_captions_give_the_place_the_name_and_how_the_game_stands(mixed):
    def captions(at):
        found = (board.split("<figcaption>")[1] for board in boards(mixed, f"?at={at}", "Bo"))
        return [re.sub(r"\d+%", "N%", words(caption)) for caption in found]

    assert captions(0) == ["1 Ann N%", "2 Bo You N%", "3 Cy N%"]
    assert captions(5000) == ["1 Ann 5.00 s", "2 Bo You Lost", "3 Cy N%"]
    assert captions(10_000)[2] == "3 Cy Not finished"
    assert all(">0%<" in board for board in boards(mixed, "?at=0"))


def test_time_that_a_games_clock_skipped_is_played_back(time, db):
    race = Party(time, minutes=60).joined_by("Ann", "Bo").begin().all_move("Ann")
    time.passes(minutes=1)
    race.game("Bo").hit()
    for _step in range(2):
        time.passes(minutes=8)
        reveal(race.game("Ann"), 1)
    race.game("Ann").win()
    time.passes(minutes=8)
    race.game("Bo").win()
    assert length(race) == 25 * MINUTE
    assert counts(race, "hit", MINUTE) == [0, 1]
    assert counts(race, "marked", 25 * MINUTE - 1) == [MINES, 0]
    assert counts(race, "marked", 25 * MINUTE) == [MINES, MINES - 1]


def test_a_long_wait_after_the_last_move_moves_no_move(time, db):
    race = Party(time, minutes=30).joined_by("Ann").begin().all_move()
    time.passes(minutes=1)
    race.game("Ann").hit()
    time.passes(minutes=45)
    assert length(race) == 30 * MINUTE
    assert counts(race, "hit", MINUTE) == [1]
    assert counts(race, "mine", 30 * MINUTE - 1) == [0]


def test_a_shared_win_signs_only_the_marks_that_were_made(time, co_op):
    game = co_op.begin().game("Bo")
    game.play(f"{game.mines[0]} s").win()
    (board,) = boards(co_op)
    signs = re.findall(r'data-state="marked" data-by="(\d)"', board)
    assert sorted(signs) == ["0"] * (MINES - 1) + ["2"]


def test_ones_own_board_is_chosen_unless_another_is_asked_for(mixed):
    def chosen(query):
        page = mixed["Cy"].text(mixed.url + "rounds/1/" + query)
        return re.findall(r'name="board"\s+value="(\d)"\s+checked', page)

    assert [chosen(query) for query in ("", "?board=2", "?board=9")] == [["3"], ["2"], ["3"]]


def test_it_links_to_the_room_and_to_the_ended_rounds_beside_it(race):
    race.begin().do("end/").begin().do("end/").begin()

    def links(number):
        page = race.host.text(f"{race.url}rounds/{number}/")
        assert re.search(rf'href="{race.url}">\s*Back to the room', page)
        return re.findall(r'rel="(prev|next)"\s+href="[^"]*/rounds/(\d)/"', page)

    assert [links(1), links(2)] == [[("next", "2")], [("prev", "1")]]
