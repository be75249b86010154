"""ZiNi in a result, its line in the replay, and the places where clicks were spent beyond need."""

import json
import re
from datetime import timedelta

import pytest

from games.engine.zini import zini, zini_line
from games.models import Game, Moderation
from games.services import solver_calls
from games.services import zini as service
from minesweeper_site.common import limits
from tests.boards import A, layout, winning_moves
from tests.replays.takes import typed
from tests.rooms.party import Party
from tests.uploads.sending import upload
from tests.views.reading import words
from tests.visitors import Visitor, cell_states

LINE = list(map(str, zini_line(layout(A))))
FIGURES = "ZiNi 12 ZiNi's efficiency 142%"
LARGE = " ".join(["*" + "." * 29] * 2 + ["." * 30] * 28)


def frames(html):
    return json.loads(re.search(r'<script id="frames".*?>(.*?)</script>', html)[1])


def places(html):
    section = html.partition('id="places"')[2].partition("</section>")[0]
    return [words(row) for row in re.findall(r"<tr>\s*<th scope=\"row\".*?</tr>", section, re.S)]


def lit(html):
    return re.findall(r'id="c-(\d+)-(\d+)"[^>]* data-in-place', html)


def test_the_score_has_zini_and_rescues_once_the_mines_show(guest):
    game = guest.imported(A, "8 1 r")
    assert (game.score["zini"], game.score["rescues"]) == (None, None)
    assert (game.lose().score["zini"], game.score["rescues"]) == (12, 0)


def test_the_last_moves_answer_only_says_where_to_fetch_it(guest, monkeypatch):
    game = guest.imported(A)
    with monkeypatch.context() as patch:
        patch.setattr(service, "zini", None)
        answer = game.send(";".join(LINE)).text
    assert "ZiNi … ZiNi's efficiency …" in words(answer)
    assert f'hx-get="{game.url}zini/"' in answer
    fragment = game.get("zini/").text
    assert f"{FIGURES} Clicks beyond it +0" in words(fragment)
    assert "hx-get" not in fragment


def test_a_whole_page_comes_with_it_and_so_needs_no_javascript(guest):
    assert f"{FIGURES} Clicks beyond it +5" in words(guest.imported(A).win().page)
    assert f"{FIGURES} ZiNi is" in words(guest.imported(A, "8 1 r").lose().page)


@pytest.mark.parametrize("route", ["replay/", "replay/zini/"])
def test_a_stranger_sees_it_in_a_public_replay_also_after_voiding(member, guest, route):
    game = member.imported(A, "8 1 r").lose()
    game.then("publish/")
    Game.objects.update(moderation=Moderation.VOID)
    assert FIGURES in words(game.seen_by(guest).get(route))


def test_it_follows_a_guest_into_an_account_and_shows_after_practice(guest):
    game = guest.imported(A, "8 1 r").lose()
    guest.sign_up("newcomer")
    practice = game.then("practice/", move=1)
    assert practice.score["zini"] is None
    assert FIGURES in words(practice.win().get("replay/"))


def test_todays_board_keeps_it_secret(time, member):
    game = member.begin("/daily/").win()
    assert (game.score["zini"], game.score["rescues"]) == (None, None)
    assert "ZiNi" not in game.page
    assert {game.get(route).status_code for route in ("zini/", "replay/zini/")} == {403}
    time.passes(days=1)
    assert game.score["zini"] == zini(game.layout)


def test_the_line_asks_before_it_spoils_a_challenge(member):
    game, stranger = member.started().lose(), Visitor.signed_in("stranger")
    game.then("publish/")
    challenge = game.post("challenge/").url
    page = stranger.text(game.url + "replay/zini/")
    assert "Play it first?" in page
    assert 'id="frames"' not in page
    stranger.post(challenge + "mines/")
    assert len(frames(stranger.text(game.url + "replay/zini/"))) == zini(game.layout)


def test_an_uploaded_game_has_it_all(time, guest):
    game = upload(guest, typed("8 1 r; 1 8 m; 1 8 m; 1 8 r"))
    assert game.score["zini"] == len(frames(game.get("replay/zini/").text)) == 12
    assert FIGURES in words(game.get("replay/"))
    assert places(game.get("replay/").text) == ["2. Mark 1 8 3 1"]


def test_a_race_keeps_it_secret_until_the_round_ends(time, db):
    race = Party(time).joined_by("Ann", "Bo").begin().all_move()
    first, second = race.game("Ann"), race.game("Bo")
    assert first.win().score["zini"] is None
    assert {first.get(route).status_code for route in ("zini/", "replay/zini/")} == {403}
    count = second.win().score["zini"]
    assert first.score["zini"] == count == zini(first.layout)
    assert f"ZiNi {count} " in words(first.seen_by(race["Bo"]).get("replay/"))


def test_co_op_shows_it_to_each_player(time, db):
    room = Party(time, "co-op").joined_by("Ann", "Bo").begin()
    game = room.game("Ann").win().seen_by(room["Bo"])
    for route in ("replay/", "replay/zini/"):
        assert f"ZiNi {zini(game.layout)} " in words(game.get(route))


@pytest.mark.parametrize("rules", ["classic", "flag-all"])
def test_the_line_is_played_on_the_replays_board_one_link_away(guest, rules):
    game = guest.imported(A, "8 1 r", rules=rules).lose()
    assert f'href="{game.url}replay/zini/"' in game.get("replay/").text
    page = game.get("replay/zini/").text
    assert f'href="{game.url}replay/"' in page
    assert "Move 0 of 12 · ZiNi line" in words(page)
    assert "Try again from here" not in page
    assert set(cell_states(page).values()) == {"covered"}
    assert [each["cell"] for each in frames(page)] == ["c-{}-{}".format(*m.split()) for m in LINE]

    for number in (4, 12):
        played = guest.imported(A, ";".join(LINE[:number]), rules="flag-all")
        assert cell_states(game.get(f"replay/zini/?move={number}").text) == cell_states(played.page)
    assert "Move 12 of 12" in words(game.get("replay/zini/?move=99"))
    assert game.get("replay/zini/?move=x").status_code == 400


def test_a_game_with_no_click_beyond_need_has_no_places(guest):
    assert "Clicks beyond need" not in guest.imported(A, ";".join(LINE)).get("replay/").text


def test_each_place_links_to_its_moment_and_lights_its_cells(guest):
    game = guest.imported(A, "8 1 r; 8 1 r; 7 2 r; 1 8 q; 1 8 q; 1 8 q; 8 8 c; 3 3 r", health=1)
    page = game.get("replay/").text
    assert places(page) == [
        "4. Question mark 1 8 3 0",
        "1. Reveal 8 1 3 1",
        "7. Chord 8 8 1 0",
    ]
    assert lit(page) == lit(game.get("replay/?move=0&ahead=on").text) == []
    assert 'href="?move=0&amp;ahead=on&amp;place=on"' in page
    page = game.get("replay/?move=0&ahead=on&place=on").text
    assert lit(page) == [("8", "1"), ("7", "2")]
    assert "Clicks on the lit cells: 3 spent, 1 needed." in words(page)
    assert lit(game.get("replay/?move=1&ahead=on&place=on").text) == []


def test_a_long_game_has_its_places_too(guest):
    game = guest.imported(A, "8 1 r")
    for _ in range(21):
        game.play("1 8 m;" * 100)
    page = b"".join(game.lose().get("replay/").streaming_content).decode()
    assert places(page) == ["2. Mark 1 8 2102 2"]  # two of the hits were there


def test_only_a_large_board_counts_against_the_solvers_limit(guest, monkeypatch):
    small = guest.imported(A).win()
    large = guest.imported(LARGE, "1 1 m; 1 1 m;" + ";".join(winning_moves(layout(LARGE))))
    assert large.score["zini"] == 1
    assert places(large.get("replay/").text) == ["1. Mark 1 1 3 1"]

    used_up = limits.Limit("one call", 1, timedelta(minutes=1), "Too many solver calls.")
    monkeypatch.setattr(solver_calls.limits, "SOLVER_CALLS", used_up)
    assert [large.get("zini/").status_code for _ in range(2)] == [200, 429]
    assert large.get("replay/zini/").status_code == 429
    assert (large.score["status"], large.score["zini"]) == ("won", None)
    assert places(guest.text(large.url + "replay/")) == []
    assert small.score["zini"] == 12


def test_marks_that_flag_all_asks_for_are_not_called_clicks_beyond_it(guest):
    game = guest.imported(A, rules="flag-all")
    game.play(";".join([*(f"{mine} m" for mine in game.mines), *winning_moves(game.layout)]))
    assert (game.score["status"], "beyond it" in words(game.page)) == ("won", False)
