"""Requests for one room that arrive together."""

from functools import partial

import pytest
from django.db import connection

from games.rooms.models import MAX_PLAYERS
from games.services import stats
from tests.rooms.party import Party, single_reveals
from tests.visitors import PASSWORD, Visitor, at_once

pytestmark = pytest.mark.django_db(transaction=True)


def statuses(actions):
    return sorted(response.status_code for response in at_once(actions))


def test_of_those_who_choose_one_nickname_one_gets_it(time):
    room = Party(time)
    joins = [partial(room.post, "join/", Visitor(), nickname="Sam") for _ in range(6)]
    assert statuses(joins) == [302, *[409] * 5]


def test_many_starts_make_one_round_which_many_servers_open_once(time, race):
    tabs = [race.host.other_tab() for _ in range(6)]
    assert statuses([partial(race.post, "start/", tab) for tab in tabs]) == [302] * 6
    game = race.game("Ann")
    time.passes(seconds=3)
    looks = [
        partial(tab.get, each) for tab, each in zip(tabs, [race.url, game.url] * 3, strict=True)
    ]
    assert statuses(looks) == [200] * 6
    assert (race.state()["round"], game.score["clicks"]) == (1, 1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["race", "co-op"])
def test_a_round_ends_whole_among_moves_a_sign_in_a_deletion_and_a_newcomer(time, kind):
    room = Party(time, kind).joined_by("Ann", "Bo")
    accounts = [room.join(name, Visitor.signed_in(name)) for name in ("di", "ed", "flo", "gone")]
    games = [room.begin().game(name) for name in ("di", "ed", "flo")]
    moves = [partial(game.send, single_reveals(game)[n]) for n, game in enumerate(games)]
    others = [
        partial(room.post, "end/"),
        partial(room.post, "end/", room.host.other_tab()),
        partial(room["Bo"].sign_up, "robert"),
        partial(accounts[-1].post, "/accounts/delete/", {"password": PASSWORD}),
        partial(room.post, "join/", Visitor(), nickname="Late"),
    ]
    answers = [response.status_code for response in at_once(moves + others)]
    assert set(answers[:3]) <= {200, 409}
    assert set(answers[3:]) == {302}
    assert room.state()["status"] == "ended"
    assert {"Ann", "robert", "di", "ed", "flo", "Late"} <= {name for (name,) in room.table()}
    if kind == "race":
        revealed = dict(room.table("revealed"))
        assert [revealed[name] for name in ("di", "ed", "flo")] == [
            game.score["revealed"] if answer == 200 else 0  # a refused move leaves no result
            for game, answer in zip(games, answers, strict=False)
        ]
        assert [stats.rebuild(each.user.pk) for each in accounts[:3]] == [[], [], []]


@pytest.mark.slow
def test_a_full_round_ends_in_few_commits(time, monkeypatch):
    """Each commit waits for the disk."""
    room = Party(time).joined_by(*(f"Player {n}" for n in range(MAX_PLAYERS))).begin().all_move()
    commits, commit = [], connection.commit
    monkeypatch.setattr(connection, "commit", lambda: commits.append(commit()))
    room.do("end/")
    assert 0 < len(commits) <= 15
    assert [row["status"] for row in room.csv()] == ["given-up"] * MAX_PLAYERS


@pytest.mark.slow
def test_a_removal_that_meets_a_co_op_games_last_move_holds(time):
    for _try in range(8):
        room = Party(time, "co-op", rules="classic").joined_by("Ann", "Bo", "Cy").begin()
        bo, cy = room.game("Bo"), room.game("Cy")
        at_once([partial(cy.send, f"{cy.mines[0]} r"), partial(room.post, "players/2/remove/")])
        assert bo.get().status_code == 404
