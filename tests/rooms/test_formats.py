"""A format is one class, and nothing else asks which one a room has."""

import re
from pathlib import Path

import pytest

from games.rooms.formats.base import Format
from games.rooms.models import FORMATS
from tests.admin.pages import table
from tests.rooms.party import Party, reveal
from tests.servers import ROOT
from tests.views.reading import table_rows, words


@pytest.fixture
def survival(time, db):
    class Survival(Format):
        """The fewest hits win, however far anyone got. Latecomers get a game at once."""

        kind, label = "survival-of-all", "Survival"
        default_minutes = 2

        def sort_key(self, result):
            return result.hits, -result.revealed

        def join_late(self, round, member):
            if not round.is_opened and not round.entries.filter(member=member).exists():
                (game_id,) = self.create_games(round, [member])
                round.entries.create(member=member, game_id=game_id)

    yield Survival
    del FORMATS[Survival.kind]


def test_a_third_formats_rooms_open_play_and_score(time, survival, member, staff):
    for page in ("/rooms/", "/rooms/new/"):
        assert f'value="{survival.kind}"' in member.text(page)
    room = Party(time, survival.kind).joined_by("Ann", "Bo", "Cy")
    room.do("start/").join("member", member)
    time.passes(seconds=3)
    room.game("Ann").hit().win()
    reveal(room.game("Bo"), 1), reveal(room.game("member"), 2)
    assert room.game("Ann").get("replay/").status_code == 403
    assert f"Survival {room.code}" in room.game("member").page
    right = [("member", 1, 3), ("Bo", 2, 2), ("Ann", 3, 1), ("Cy", None, 0)]
    assert room.table("place", "points") == right

    time.passes(minutes=2)
    assert (room.state()["kind"], room.state()["status"]) == (survival.kind, "ended")
    assert room.table("place", "points") == right
    assert [(row["name"], row["points"]) for row in room.csv()] == [
        (name, str(points)) for name, _place, points in right[:3]
    ]
    for route in ("", "rounds/1/"):
        assert table_rows(room.host.text(room.url + route))[0].startswith("1 member ")
    assert "member 1" in words(room.host.text(room.url + "screen/"))
    assert "Place 1 of 3" in member.text("/games/history/")
    assert room.do(room.about("member", "remove/")).table("place")[0] == ("Bo", 1)
    assert ["Survival", "1", "1", "4"] in table(staff, "room-kinds")


def test_a_format_that_seals_its_mines_must_have_a_time_limit():
    with pytest.raises(AssertionError, match="needs a limit"):
        type("Endless", (Format,), {"kind": "endless", "default_minutes": None})
    assert "endless" not in FORMATS


def test_nothing_outside_the_formats_asks_which_one_a_room_has():
    asking = re.compile(r"is_race|is_co_op|\.kind *[!=]=|\.race\b|\.co-op\b|[\"'](race|co-op)[\"']")
    files = [
        *(ROOT / "games/rooms").rglob("*.py"),
        *(ROOT / "templates").rglob("*.html"),
        *(ROOT / "static/css").glob("*.css"),
        *(ROOT / "static/js/rooms").glob("*.js"),
    ]
    found = {each.relative_to(ROOT) for each in files if asking.search(each.read_text("utf-8"))}
    policies = {each for each in found if {"formats", "migrations"} & set(each.parts)}
    assert policies
    assert found - policies == {Path("games/rooms/modes.py")}  # which names its kinds of game
