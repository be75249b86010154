"""Files in, and a result for each."""

import json
from datetime import timedelta

import pytest

from games.formats.errors import MAX_FILE_BYTES
from games.formats.replays.reading import READER
from games.models import Board, Game, StoredMove
from games.processes import BusyError
from games.uploads import limits, services
from tests.boards import SAMPLES, needs_samples, winning_moves
from tests.replays import files
from tests.replays.files import WRITERS
from tests.replays.takes import DATE, LOST, NAME, UNFINISHED, WON, typed
from tests.uploads.sending import as_files, results_of, send, upload, win_in
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, JSON, Seat, Visitor, at_once


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_becomes_an_ended_game_with_its_own_times(guest, name):
    game = upload(guest, WON, WRITERS[name])
    score = {"status": "won", "seconds": 4.0, "bbbv": 17, "clicks": 17, "wins": 0, "ranked": False}
    assert game.score.items() >= score.items()
    assert game.layout == WON.layout
    assert [(move.played_ms, move.engine_move) for move in game.stored.moves.all()] == WON.moves
    assert game.stored.ended_at == DATE + timedelta(seconds=4)
    assert game.stored.upload.format == name.split()[0]


@pytest.mark.parametrize(
    ("take", "status", "label"), [(LOST, "lost", "Lost"), (UNFINISHED, "given-up", "Not finished")]
)
def test_lost_and_unfinished_games_are_games_too(guest, take, status, label):
    game = upload(guest, take)
    assert game.score["status"] == status
    for page in (game.page, game.get("replay/"), guest.get("/replays/")):
        assert label.lower() in words(page).lower()
    assert game.send("1 1 r").status_code == 409


@needs_samples
def test_the_files_of_real_players_in_one_request(guest):
    expected = json.loads((SAMPLES / "replays/expected.json").read_text())
    contents = [(SAMPLES / "replays" / name).read_bytes() for name in expected]
    for result, figures in zip(results_of(guest, *contents), expected.values(), strict=True):
        game = Seat(guest, result["game"])
        assert game.get("replay/").status_code == game.get("review.json").status_code == 200
        board, score = game.stored.board, game.score
        found = [board.width, board.height, board.mine_count, score["bbbv"], score["seconds"]]
        assert not figures or [*found, score["status"] == "won"] == list(figures.values())


def test_each_bad_file_is_refused_alone(guest):
    bad = {
        files.avf(WON)[:200]: "AVF replay: the file is cut short.",
        files.evf(WON.but(mode=11)): "EVF replay: it uses rules that this site lacks",
        files.rmv(WON).ljust(MAX_FILE_BYTES + 1): "RMV replay: the file is over 4 MB.",
        b"": "it is empty",
        b"Dear Sam": "none of AVF",
    }
    first, *refused, last = results_of(guest, files.avf(LOST), *bad, files.avf(WON))
    assert [Seat(guest, each["game"]).score["status"] for each in (first, last)] == ["lost", "won"]
    for place, (result, reason) in enumerate(zip(refused, bad.values(), strict=True), 1):
        assert (result["name"], result["game"]) == (f"game {place}.bin", None)
        assert reason in result["error"]
    assert Game.objects.count() == Board.objects.count() == 2


def test_without_a_script_the_page_gives_the_results(guest):
    chosen = as_files([files.avf(WON), files.evf(WON), b"?"])
    chosen[2].name = "<b>&.avf"
    page = guest.post("/replays/", {"file": chosen}, headers=BROWSER).text
    assert "&lt;b&gt;&amp;.avf" in page
    assert "game 1.bin Square · Won · 4.00 s Already here" in words(page)
    assert "1 replay Train my mistakes" in words(page)


@pytest.mark.parametrize("headers", [JSON, BROWSER])
def test_no_file_is_a_refusal(guest, headers):
    response = send(guest, headers=headers)
    assert response.status_code == 400
    assert "Choose at least one replay file" in response.text


def test_the_same_replay_twice_is_one_game_for_each_player(guest, member):
    results = results_of(guest, *(write(WON) for write in WRITERS.values()))
    assert len({result["game"] for result in results}) == 1
    assert [result["repeat"] for result in results] == [False] + [True] * (len(WRITERS) - 1)
    assert upload(member).url != results[0]["game"]


def test_a_win_that_is_not_fair_is_no_best_even_if_it_was_stored_as_one(guest):
    game = upload(guest)
    assert "Bests" in words(guest.get("/replays/"))
    for take in (WON.but(is_fair=False), WON):
        assert upload(guest, take).url == game.url
        page = words(guest.get("/replays/"))
        assert ("Bests" in page, "With help" in page) == (False, True)


def test_the_same_replay_from_several_tabs_at_once_is_one_game(transactional_db):
    member = Visitor.signed_in("member")
    tabs = [member.other_tab() for _ in range(4)]
    assert len(set(at_once([lambda tab=tab: upload(tab).url for tab in tabs]))) == 1
    assert Game.objects.count() == Board.objects.count() == 1


def test_no_name_is_kept(guest):
    chosen = as_files(write(win_in(4 + n * 4)) for n, write in enumerate(WRITERS.values()))
    for file in chosen:
        file.name = f"{NAME}.avf"
    guest.post("/replays/", {"file": chosen}, headers=JSON)
    assert Game.objects.count() == len(WRITERS)
    assert NAME not in repr(everything_stored())


@pytest.mark.parametrize("stamp", [None, "1970-01-01", "2031-03-14", "9999-12-31T23:59:59"])
def test_a_date_that_is_missing_or_cannot_be_right_is_no_date(time, guest, stamp):
    game = upload(guest, WON, lambda take: files.rawvf(take, Timestamp=stamp))
    assert (game.stored.ended_at, game.stored.upload.is_dated) == (time.now, False)
    assert "No date" in words(guest.get("/replays/"))
    assert "Timestamp" not in game.get("export/?format=rawvf").text


@pytest.mark.parametrize(("limit", "most"), [("MOST_REPLAYS", 2), ("MOST_CLICKS", 34)])
def test_a_player_keeps_only_so_much(monkeypatch, guest, member, limit, most):
    monkeypatch.setattr(services, limit, most)
    *kept, refused, again = results_of(guest, *(files.evf(win_in(s)) for s in (4, 8, 12, 4)))
    assert "There is no room" in refused["error"]
    assert again["game"] == kept[0]["game"]
    upload(member, win_in(12))
    Seat(guest, kept[0]["game"]).then("delete/")
    upload(guest, win_in(12))


def test_a_request_holds_only_so_much(guest):
    assert len(results_of(guest, *[b"?"] * 500)) == 500
    too_large = [bytes(limits.MAX_REPLAYS_BYTES)]
    for contents, reason in (([b"?"] * 501, "500 files"), (too_large, "32 MB")):
        response = send(guest, files.evf(WON), *contents)
        assert response.status_code == 413
        assert reason in response.json()["error"]
    assert not StoredMove.objects.exists()


def test_at_the_rate_limit_the_rest_are_told_to_wait(time, guest):
    limits.REPLAYS.spend("127.0.0.1", limits.REPLAYS.most - 1)
    taken, late = results_of(guest, files.evf(WON), files.evf(LOST))
    assert (taken["retry_after"], late["retry_after"], late["game"]) == (None, 600, None)
    assert send(guest, files.evf(LOST)).status_code == 429
    time.passes(minutes=10)
    upload(guest, LOST)


def test_a_busy_reader_asks_for_patience(monkeypatch, guest):
    def run(*arguments):
        raise BusyError

    monkeypatch.setattr(READER, "run", run)
    imported = guest.post("/games/import/", {"file": as_files([files.avf(WON)])})
    for response in (send(guest, files.avf(WON)), imported):
        assert (response.status_code, response["Retry-After"]) == (503, "1")


@pytest.mark.parametrize("name", WRITERS)
def test_import_takes_the_board_in_a_replay(guest, name):
    game = guest.begin("/games/import/", file=as_files([WRITERS[name](WON)]))
    assert (game.layout, game.score["status"]) == (WON.layout, "ready")


def test_a_win_that_has_lost_a_click_that_it_did_not_need_is_not_a_second_win(guest):
    whole = typed(";".join(["1 1 r; 3 4 r; 3 3 m; 4 4 c", *winning_moves(WON.layout)[3:]]))
    damaged = whole.but(events=[each for each in whole.events if each[0] != 250])
    first, second = results_of(guest, files.avf(whole), files.avf(damaged))
    assert (second["game"], second["repeat"]) == (first["game"], True)
