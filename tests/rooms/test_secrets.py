"""Until a race round ends, no route tells anyone more of another's board than counts.

tests/hosting/live/test_rooms.py asks the same of the socket.
"""

import re

import pytest

from games.rooms import urls
from games.rooms.services import rounds
from games.urls import game_routes
from tests.boards import A, layout, winning_moves
from tests.previews.crawler import preview_of
from tests.rooms.party import Party
from tests.visitors import BROWSER, HTMX, JSON, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

UNSEEN_MOVED = A.replace("*..*.*.*", ".**.*.*.")  # with the same opening
MIRRORED = " ".join(row[::-1] for row in A.split())
ROOM_ROUTES = [
    *(str(each.pattern) for each in urls.room_routes if "<" not in str(each.pattern)),
    *("rounds/1/", "players/1/", "screen/?boards=on"),
    *(f"news/?page={page}" for page in ("game", "screen", "boards")),
]
GAME_ROUTES = [*(str(each.pattern) for each in game_routes), "map.txt?show=solution"]


@pytest.fixture
def race_on(time, monkeypatch):
    def start(drawing, opening=7):
        monkeypatch.setattr(rounds, "_lay_mines", lambda *_: (layout(drawing), opening))
        race = Party(time, size="small", rules="classic").joined_by("Ann", "Bo", "Cy").do("start/")
        race.games = {name: race.game(name) for name in race.people}
        return race

    return start


def everything_told(race, visitor):
    """By every route of the room and of its games, by the call, one's lists and the preview."""
    paths = [race.url + route for route in ROOM_ROUTES]
    paths += [game.url + route for game in race.games.values() for route in GAME_ROUTES]
    paths += ["/call/", "/games/", "/games/history/?sort=-pace", "/games/history.csv"]
    ids = "|".join([race.code, *(game.id for game in race.games.values())])
    told = {}
    for path in paths:
        for headers in (BROWSER, HTMX, JSON):
            response = visitor.get(path, headers=headers | {"Host": "localhost"})  # so no QR code
            text = re.sub(f"{ids}|[a-zA-Z0-9]{{64}}", "", response.getvalue().decode())
            told[len(told), re.sub(ids, "", path)] = response.status_code, text
    told[len(told), "picture"] = 200, preview_of(visitor, race.url).picture.hex()
    return told


def differences(first, second):
    return {path for (key, path), told in first.items() if told != second[key, path]}


@pytest.mark.slow
def test_the_countdown_gives_nothing_of_the_board(race_on):
    def told(drawing, opening):
        race = race_on(drawing, opening)
        return everything_told(race, race["Ann"])

    first = told(A, 7)
    assert differences(first, told(MIRRORED, 0)) == set()
    assert any(path == "/call/" and "<dialog" in text for (_, path), (_, text) in first.items())


@pytest.mark.slow
@pytest.mark.parametrize("who", ["Ann", "Bo", "late", "watcher"])
def test_rivals_the_finished_and_watchers_learn_only_counts(time, race_on, who):
    """Ann hosts and plays on, Bo has lost, and Cy has cleared mines that lie differently."""

    def told(drawing, has_ended=False):
        time.now = began
        race = race_on(drawing)
        time.passes(seconds=10)
        race.people |= {"late": race.join("late"), "watcher": Visitor()}
        race.games["Bo"].play("3 3 r")
        race.games["Cy"].play(";".join(winning_moves(layout(drawing))))
        return everything_told(race.do("end/") if has_ended else race, race[who])

    began = time.now
    assert differences(told(A), told(UNSEEN_MOVED)) == set()
    if who != "watcher":  # and the comparison can tell
        assert "/rooms//rounds/1/" in differences(told(A, True), told(UNSEEN_MOVED, True))


def test_a_winner_gets_no_layout_or_3bv_of_their_own_to_pass_on(race, member):
    race.join("member", member)
    game = race.begin().game("member").win()
    routes = ("replay/", "review.json", "export/", "map.txt?show=solution")
    assert {game.get(route).status_code for route in routes} == {403}
    assert game.score["bbbv"] is None
    assert '"layout": null' in member.get("/accounts/data.json").getvalue().decode()


def test_staff_see_no_cells_of_a_running_race(race, staff):
    game = race.begin().game("Bo").win()
    for path in (f"game/{game.stored.pk}", f"board/{game.stored.board_id}"):
        assert "data-state" not in staff.text(f"/admin/games/{path}/change/")


def sees_boards(race, visitor):
    page, news = (
        visitor.get(race.url + each) for each in ("screen/?boards=on", "news/?page=boards")
    )
    assert ("data-state" in page.text) == ("##" in news.text)
    return "data-state" in page.text


def test_only_a_host_who_is_not_in_the_round_can_switch_the_boards_on(time, guest):
    race = Party(time).joined_by("Bo", "Cy").do("start/")
    assert not sees_boards(race, race.host)
    time.passes(seconds=3)
    assert [sees_boards(race, each) for each in (race.host, race["Bo"], guest)] == [
        True,
        False,
        False,
    ]
    assert "data-state" not in race.host.text(race.url + "screen/")
    assert 'data-state="mine"' not in race.host.text(race.url + "screen/?boards=on")
    race.do(race.about("Bo", "host/")).do("leave/", race["Bo"])
    assert [sees_boards(race, each) for each in (race.host, race["Bo"])] == [False, False]
