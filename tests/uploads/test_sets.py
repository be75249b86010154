"""Metasweeper's sets: each game in one is treated as a file of its own."""

import ms_toollib
import pytest

from games.formats.boards import read_board
from games.formats.errors import MAX_FILE_BYTES, FormatError
from games.models import Game
from games.uploads import limits, services
from tests.boards import SAMPLES, needs_samples
from tests.replays import files
from tests.replays.takes import LOST, NAME, UNFINISHED, WON
from tests.uploads.sending import as_files, results_of, send, win_in
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, JSON, Seat

GAMES = [files.evf_4(take) for take in (WON, LOST, UNFINISHED)]
SET = files.evfs(*GAMES)


def statuses(visitor, results):
    return [each["game"] and Seat(visitor, each["game"]).score["status"] for each in results]


def send_from(visitor, skip, *contents):
    return visitor.post("/replays/", {"file": as_files(contents), "skip": skip}, headers=JSON)


def test_each_game_has_its_result(guest):
    results = results_of(guest, SET, files.avf(WON))
    assert [(each["name"], each["number"], each["repeat"]) for each in results] == [
        *(("game 0.bin", number, False) for number in (1, 2, 3)),
        ("game 1.bin", None, True),
    ]
    assert statuses(guest, results) == ["won", "lost", "given-up", "won"]
    assert {game.upload.format for game in Game.objects.all()} == {"EVF"}
    assert NAME not in repr(everything_stored())


def test_a_set_as_the_library_writes_it(guest, tmp_path):
    written = ms_toollib.Evfs()
    for game in GAMES:
        written.push(game, "元 b_0", bytes(32))
    written.generate_evfs_v0_raw_data()
    written.save_evfs_file(str(tmp_path / "set"))
    results = results_of(guest, (tmp_path / "set.evfs").read_bytes())
    assert statuses(guest, results) == ["won", "lost", "given-up"]


@needs_samples
def test_the_sample_set(guest):
    (result,) = results_of(guest, (SAMPLES / "more-replays/one-game-set.evfs").read_bytes())
    score = Seat(guest, result["game"]).score
    assert (result["number"], score["status"], score["seconds"]) == (1, "won", 0.2)


def test_without_a_script_the_page_numbers_the_games(guest):
    page = guest.post("/replays/", {"file": as_files([SET])}, headers=BROWSER)
    assert "game 0.bin, game 2 Square · Lost" in words(page)


@pytest.mark.parametrize(
    ("data", "expected", "reason"),
    [
        (files.evfs(bytes(99), *GAMES[1:]), [None, "lost", "given-up"], "damaged"),
        (files.evfs(GAMES[0], SET[:3] + b"?" * 99, GAMES[2]), ["won", None, "given-up"], "damaged"),
        (SET.replace(GAMES[1], GAMES[1][:-60]), ["won", None, "given-up"], "damaged"),
        (SET.replace(GAMES[1], bytes(len(GAMES[1]))), ["won", None, "given-up"], "damaged"),
        (SET[:-90], ["won", "lost", None], "cut short"),
        (SET[: SET.index(b"b_2") + 2], ["won", "lost", None], "cut short"),
        (files.evfs(files.evf_4(WON.but(mode=11)), GAMES[1]), [None, "lost"], "mode 11"),
    ],
    ids=range(7),
)
def test_a_bad_game_does_not_lose_the_others(guest, data, expected, reason):
    results = results_of(guest, data)
    assert statuses(guest, results) == expected
    assert reason in results[expected.index(None)]["error"]


def test_a_set_is_no_larger_than_any_file(guest):
    (result,) = results_of(guest, SET.ljust(MAX_FILE_BYTES + 1))
    assert result["error"] == "EVFS replay: the file is over 4 MB."
    assert not Game.objects.exists()


def test_a_request_takes_as_many_games_as_files_and_the_next_goes_on(settings, guest):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 3
    results = results_of(guest, files.evf(win_in(8)), SET, files.evf(win_in(12)))
    waits = [(each["number"], each["retry_after"]) for each in results]
    assert waits == [(None, None), (1, None), (2, None), (3, 1), (None, 1)]
    assert "Only 3 games are read at a time" in results[3]["error"]
    assert Game.objects.count() == 3
    results = send_from(guest, 2, SET, files.evfs(files.evf_4(win_in(12)))).json()["results"]
    assert [(each["number"], each["repeat"]) for each in results] == [(3, False), (1, False)]


@pytest.mark.parametrize("skip", ["-1", "x", "9" * 30])
def test_a_bad_number_to_skip_is_refused(guest, skip):
    assert send_from(guest, skip, SET).status_code == 400


def test_each_game_counts_against_the_rate_limit(time, guest):
    limits.REPLAYS.spend("127.0.0.1", limits.REPLAYS.most - 1)
    taken, late = results_of(guest, SET)
    assert (taken["retry_after"], late["retry_after"], late["number"]) == (None, 600, 2)
    assert send(guest, SET).status_code == send_from(guest, 9, SET).status_code == 429
    time.passes(minutes=10)
    assert statuses(guest, send_from(guest, 1, SET).json()["results"]) == ["lost", "given-up"]


def test_each_game_counts_against_what_a_player_keeps(monkeypatch, guest):
    monkeypatch.setattr(services, "MOST_REPLAYS", 2)
    assert "There is no room" in results_of(guest, SET)[2]["error"]
    assert Game.objects.count() == 2


def test_import_takes_the_board_in_a_set_of_one():
    assert read_board(files.evfs(GAMES[0])).layout == WON.layout
    with pytest.raises(FormatError, match="EVFS replay: it holds several games"):
        read_board(SET)
