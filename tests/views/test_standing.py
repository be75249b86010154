"""Wherever a result shows, it says why it is off a table."""

import re

import pytest

from games.services import results
from tests.views.reading import words
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time")

DAY = "/daily/2031-03-12/"


def hide(visitor):
    visitor.post("/accounts/", {"is_hidden": "on"})


def said_at(visitor, *urls):
    return [words(visitor.text(url)) for url in urls]


SPOILT = {
    "hit": (lambda game: game.hit(), 90, "Off the daily table: a mine was hit."),
    "paused": (lambda game: game.then("pause/").then("resume/"), 90, "the game was paused"),
    "hidden": (lambda game: hide(game.visitor), 90, "hidden profiles are not listed."),
    "held": (lambda game: None, 0, "Held: so fast that staff will look at it"),
}


@pytest.mark.parametrize(("spoil", "seconds", "reason"), SPOILT.values(), ids=SPOILT)
def test_a_daily_win_that_is_off_the_table_says_why_everywhere(
    time, member, spoil, seconds, reason
):
    game = member.begin("/daily/")
    spoil(game)
    time.passes(seconds=seconds)
    game.win()
    pages = said_at(member, "/daily/", game.url, "/games/history/")
    time.passes(days=1)
    for text in pages + said_at(member, DAY, game.url + "replay/"):
        assert reason in text
        assert "Entered in" not in text


@pytest.mark.parametrize("name", ["hit", "paused", "hidden"])
def test_the_daily_page_stops_promising_a_place_once_it_is_gone(member, name):
    spoil, _, reason = SPOILT[name]
    game = member.begin("/daily/")
    assert "In the running" in words(member.text("/daily/"))
    spoil(game)
    for text in said_at(member, "/daily/", game.url):
        assert reason in text
        assert "The table takes" not in text
        assert "In the running" not in text


def test_a_hidden_player_is_warned_before_starting_the_daily(member):
    hide(member)
    assert "so you are not listed" in words(member.text("/daily/"))


@pytest.mark.parametrize(
    ("who", "reason"), [("guest", "guests are not listed"), ("member", "hidden profiles are not")]
)
def test_a_ranked_win_that_is_not_listed_says_why(request, time, who, reason):
    visitor = request.getfixturevalue(who)
    hide(visitor)
    game = visitor.won(time)
    assert game.score["ranked"]
    for text in said_at(visitor, game.url, game.url + "replay/", "/games/history/"):
        assert f"the leaderboards: {reason}" in text


def test_a_later_attempt_at_a_challenge_says_that_only_the_first_enters(member):
    link = Visitor().imported(moves="8 1 r").win().post("challenge/").url
    member.begin(link).post("delete/")
    game = member.begin(link).win()
    for text in said_at(member, link, game.url, game.url + "replay/", "/games/history/"):
        assert "Off the challenge's table: it takes only first attempts." in text


def test_a_voided_win_is_marked_as_voided_wherever_it_showed_as_won(time, member, guest):
    game = member.begin("/daily/")
    time.passes(seconds=90)
    game.win()
    time.passes(days=1)
    game.post("publish/")
    urls = [DAY, game.url, game.url + "print/", "/games/history/"]

    def pages():
        return [*said_at(member, *urls), *said_at(guest, game.url + "replay/")]

    assert all(re.search(r"\b[Ww]on\b", text) for text in pages())
    results.void_result(game.stored.pk)
    for text in pages():
        assert "Voided" in text or "Your result was voided" in text
        assert not re.search(r"\b[Ww]on\b|cleared in", text.replace("Any Won Lost", ""))
    assert "12 voided" in words(member.text(DAY))
