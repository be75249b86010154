"""Every route of a game, as its owner and as everyone else."""

from typing import NamedTuple

import pytest

from games.urls import game_routes
from tests.boards import A
from tests.views.reading import everything_stored
from tests.visitors import BROWSER, HTMX, Visitor


class Rule(NamedTuple):
    methods: str
    stage: str  # of a game on which the owner's request succeeds
    fields: dict = {}
    once_public: bool = False


RULES = {
    "": Rule("GET", "playing"),
    "moves/": Rule("POST", "playing", {"moves": "3 3 m"}),
    "save/": Rule("POST", "playing"),
    "pause/": Rule("POST", "playing"),
    "resume/": Rule("POST", "playing"),
    "quit/": Rule("POST", "playing"),
    "start-over/": Rule("POST", "playing"),
    "next/": Rule("POST", "playing"),
    "ordinary/": Rule("POST", "no-guess"),
    "print/": Rule("GET", "playing"),
    "map.txt": Rule("GET", "playing"),
    "score.json": Rule("GET", "playing"),
    "export/": Rule("GET", "ended"),
    "rename/": Rule("GET POST", "playing", {"name": "Mine"}),
    "delete/": Rule("GET POST", "playing"),
    "hint/": Rule("POST", "playing"),
    "why/": Rule("POST", "hit"),
    "overlay/": Rule("POST", "playing"),
    "risks/": Rule("GET", "overlay"),
    "replay/": Rule("GET", "ended", once_public=True),
    "replay/zini/": Rule("GET", "ended", once_public=True),
    "zini/": Rule("GET", "ended"),
    "review.json": Rule("GET", "ended", once_public=True),
    "loss/": Rule("GET", "ended"),
    "turning-point/": Rule("GET", "ended", {"move": 2}, once_public=True),
    "practice/": Rule("POST", "ended", {"move": 1}),
    "publish/": Rule("POST", "ended"),
    "challenge/": Rule("POST", "ended"),
}

STAGES = {
    "no-guess": lambda owner: owner.new(start="no-guess"),
    "playing": lambda owner: owner.imported(A, "8 1 r"),
    "overlay": lambda owner: owner.imported(A, "8 1 r").then("overlay/"),
    "hit": lambda owner: owner.imported(A, "8 1 r").hit(),
    "ended": lambda owner: owner.imported(A, "8 1 r").lose(),
}


def ask(game, method, route, headers=None):
    if method == "GET":
        return game.get(route, data=RULES[route].fields, headers=headers).status_code
    return game.post(route, headers, **RULES[route].fields).status_code


@pytest.mark.parametrize("route", [str(route.pattern) for route in game_routes])
@pytest.mark.parametrize("owned_by", ["member", "guest"])
def test_a_game_route_serves_its_owner_and_nobody_else(request, staff, owned_by, route):
    assert route in RULES, "A new game route needs a rule here."
    rule, owner = RULES[route], request.getfixturevalue(owned_by)
    methods = rule.methods.split()
    other_guest = Visitor()
    other_guest.new()
    others = [Visitor.signed_in("stranger"), other_guest, Visitor(), staff]
    game = STAGES[rule.stage](owner)

    def answers_to_others(game):
        return {
            ask(game.seen_by(other), method, route, headers)
            for other in others
            for method in methods
            for headers in (BROWSER, HTMX)
        }

    before = everything_stored()
    assert answers_to_others(game) == {404}
    for method in {"GET", "POST"} - set(methods):
        assert ask(game, method, route) == 405
    assert everything_stored() == before

    for method in methods:
        assert ask(game, method, route) == {"GET": 200, "POST": 302}[method]

    shared = STAGES["ended"](owner)
    shared.then("publish/")
    assert answers_to_others(shared) == {200 if rule.once_public else 404}

    shared.then("delete/")
    assert {ask(shared, method, route) for method in methods} == {404}


def test_no_rule_outlives_its_route():
    assert set(RULES) == {str(route.pattern) for route in game_routes}


@pytest.mark.parametrize(
    "route",
    [
        "map.txt?show=solution",
        "export/",
        "replay/",
        "replay/zini/",
        "zini/",
        "review.json",
        "loss/",
        "turning-point/?move=1",
    ],
)
def test_what_would_give_the_mines_away_is_forbidden_during_play(guest, route):
    assert guest.imported(A, "8 1 r").get(route).status_code == 403


@pytest.mark.parametrize("route", ["practice/", "publish/", "challenge/"])
def test_a_game_in_play_cannot_be_shared_or_practised(guest, route):
    assert ask(guest.imported(A, "8 1 r; 3 4 r"), "POST", route) == 403


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/players/member/", 200),
        ("/players/nobody/", 404),
        ("/leaderboard/?size=&start=", 200),
        ("/leaderboard/?size=large&start=no-guess", 200),
        ("/leaderboard/?size=custom", 400),
        ("/daily/", 200),
        ("/help/", 200),
        ("/healthz", 200),
        ("/admin/", 302),
        ("/games/aaaaaaaaaaaaaa/", 404),
        ("/games/1/", 404),
    ],
)
def test_what_a_guest_gets_from_the_other_pages(guest, member, url, status):
    assert guest.get(url).status_code == status


@pytest.mark.parametrize("url", ["/admin/", "/admin/stats/"])
def test_the_admin_is_for_staff(member, staff, url):
    assert (member.get(url).status_code, staff.get(url).status_code) == (302, 200)
