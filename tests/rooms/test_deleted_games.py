"""A room stops linking to a game that its player has deleted."""

import pytest


@pytest.mark.parametrize("has_played", [True, False])
def test_a_room_no_longer_links_to_a_deleted_game(race, member, has_played):
    race.join("member", member)
    race.begin().all_move("Bo", *["member"] * has_played).do("end/")
    game, table = race.game("member"), race.table("place", "points")
    other_path = race.state(race["Bo"])["game"]
    assert game.id in member.text(race.url + "news/")

    assert game.post("delete/").status_code == 302

    assert race.state(member)["game"] is None
    assert game.id not in member.text(race.url + "news/")
    assert game.id not in member.text(race.url)
    assert race.state(race["Bo"])["game"] == other_path
    assert race.table("place", "points") == table
