"""Public replays."""

import pytest

from tests.visitors import cell_states


@pytest.fixture
def source(member):
    return member.imported().win()


def test_a_replay_is_made_public_and_private_again(source, guest):
    watcher = source.seen_by(guest)
    source.post("publish/", public="on")
    assert cell_states(watcher.get("replay/").text) == cell_states(source.page)
    assert "Try again from here" not in watcher.get("replay/").text
    source.post("publish/", public="off")
    assert watcher.get("replay/").status_code == 404


def test_a_hidden_players_public_replay_does_not_name_them(source, member, guest):
    source.post("publish/")
    member.post("/accounts/", {"is_hidden": "on"})
    assert "member" not in guest.text(f"{source.url}replay/")


def test_a_deactivated_players_replay_is_no_longer_public(source, member, guest):
    source.post("publish/")
    member.user.is_active = False
    member.user.save()
    assert source.seen_by(guest).get("replay/").status_code == 404
