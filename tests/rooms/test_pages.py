"""What a room's pages put first, and what they explain."""

import re

from tests.rooms.party import Party, reveal
from tests.views.reading import words


def main_buttons(page):
    """Those in view: a closed `details` hides its own."""
    page = re.sub(r"<details(?![^>]*\sopen)[^>]*>.*?</details>", "", page, flags=re.DOTALL)
    found = re.findall(r'class="(?:button )?primary"[^>]*>(.*?)<', page, re.DOTALL)
    return [each.strip() for each in found]


def test_each_viewer_has_at_most_one_next_step(time, db, guest, member):
    party = Party(time).joined_by("Bo")
    steps = [
        main_buttons(each.text(party.url)) for each in (party.host, guest, member, party["Bo"])
    ]
    assert steps == [["Start"], ["Join"], ["Join"], []]
    party.begin()
    assert main_buttons(party["Bo"].text(party.url)) == ["Go to the board"]


def test_a_hosts_refused_nickname_comes_back_in_view(time, db):
    party = Party(time).joined_by("Bo")
    page = party.post("join/", headers={"Accept": "text/html"}, nickname="bo").text
    assert re.search(r'<details id="play-too"[^>]*\sopen.*has that name', page, re.DOTALL)


def test_a_race_says_when_it_waits_only_for_those_who_have_not_begun(race):
    def pages():
        routes = ("", "screen/", "news/?page=game")
        return [race["Bo"].text(race.url + route) for route in routes]

    race.begin()
    assert not any("Waiting up to" in page for page in pages())
    game = reveal(race.game("Bo"), 1)
    assert not any("Waiting up to" in page for page in pages())
    game.lose()
    assert all("Waiting up to 30 seconds for 2 players to begin" in page for page in pages())
    race.all_move("Cy")
    assert not any("Waiting up to" in page for page in pages())


def test_an_earlier_rounds_game_keeps_its_place(race):
    game = reveal(race.begin().all_move().game("Bo"), 1)
    race.do("end/").begin()
    assert "Place 1 of 3 Results and replay" in words(game.page)


def test_only_a_winner_is_cheered(race):
    race.begin().do("end/")
    assert "confetti" not in race.host.text(race.url + "screen/")
    race.begin().all_move().do("end/")
    assert "confetti" in race.host.text(race.url + "screen/")
