"""Which language a request gets, and what no language changes."""

import re

import pytest

from tests.boards import A
from tests.rooms.party import Party
from tests.views.reading import words
from tests.visitors import BROWSER, HTMX, JSON, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

SPANISH, CHINESE = {"Accept-Language": "es-MX,es;q=0.9"}, {"Accept-Language": "zh-CN"}


def language(visitor, headers=None, url="/help/"):
    response = visitor.get(url, headers={**BROWSER, **(headers or {})})
    assert re.search(r'<html lang="([^"]*)"', response.text)[1] == response["Content-Language"]
    assert "Accept-Language" in response["Vary"]
    return response["Content-Language"]


def switch(visitor, code, **fields):
    return visitor.post("/preferences/language/", {"language": code, **fields})


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [
        ("", "en"),
        ("*", "en"),
        ("es-419", "es"),
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh-hans"),
        ("zh", "zh-hans"),
        ("de, es;q=0.5, en;q=0.4", "es"),
        ("de", "en"),
        (";;q=x,../..", "en"),
    ],
)
def test_the_browser_chooses_at_first(guest, accepted, chosen):
    assert language(guest, CHINESE) == "zh-hans"  # and that leaves nothing behind
    assert language(guest, {"Accept-Language": accepted}) == chosen


@pytest.mark.parametrize("who", ["guest", "member"])
def test_a_preference_comes_before_the_browser_until_it_is_taken_back(request, who):
    visitor = request.getfixturevalue(who)
    assert switch(visitor, "es", next="/learn/").url == "/learn/"
    assert [language(visitor, CHINESE, url) for url in ("/", "/nowhere/")] == ["es", "es"]
    others = {"theme": "dark", "cell_size": "auto", "hold_ms": 350}
    visitor.post("/preferences/", others)
    assert language(visitor) == "es"
    saved = visitor.post("/preferences/", {**others, "language": "auto"}, follow=True)
    assert "Your preferences are saved." in saved.text
    assert language(visitor, CHINESE) == "zh-hans"


def test_an_accounts_language_follows_it_to_another_browser(guest):
    switch(guest, "zh-hans")
    guest.sign_up("member")
    elsewhere = Visitor()
    elsewhere.sign_in("member")
    assert language(elsewhere, SPANISH) == "zh-hans"


def test_an_unknown_language_is_refused_and_one_that_was_withdrawn_is_ignored(guest, settings):
    assert switch(guest, "de").text == "The language is one of: auto, en, es, zh-hans."
    switch(guest, "es")
    settings.LANGUAGES = [each for each in settings.LANGUAGES if each[0] != "es"]
    assert language(guest) == "en"


def test_the_admin_stays_english(staff):
    switch(staff, "es")
    assert language(staff, SPANISH, "/admin/stats/") == "en"
    assert language(staff) == "es"


@pytest.mark.parametrize(
    ("headers", "seconds", "day"),
    [
        ({}, "1:05.25", "12 March 2031"),
        (SPANISH, "1:05,25", "12 de marzo de 2031"),
        (CHINESE, "1:05.25", "2031年3月12日"),
    ],
)
def test_dates_and_numbers_are_local(time, member, headers, seconds, day):
    member.won(time, 65.25)
    assert seconds in words(member.text("/leaderboard/", headers=headers))
    assert f"<td>{seconds.replace('1:05', '65')}</td>" in member.text(
        "/players/member/", headers=headers
    )
    assert day in member.text("/daily/", headers=headers)


SPOKEN = "alt|aria-label|aria-valuetext|aria-current|placeholder|title|lang|data-said|data-copied"
SPOKEN += "|data-selected|data-if-away|data-edition|data-live-url|data-note"


def markup(html):
    """Every attribute that a browser or a script reads."""
    html = re.sub(rf'\s(?:{SPOKEN})="[^"]*"|name="csrfmiddlewaretoken" value="\w+"', "", html)
    html = re.sub(r'<meta property="og:.*?>', "", html)  # a link's preview is for people
    return sorted(re.findall(r'\s[\w-]+="[^"]*"', html))


def without_sentences(value):
    if isinstance(value, dict):
        return {k: without_sentences(v) for k, v in value.items() if k not in ("text", "loss")}
    return list(map(without_sentences, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("headers", [SPANISH, CHINESE], ids=["es", "zh"])
def test_no_language_changes_what_programs_read(time, member, headers):
    won, lost = member.won(time, 12.345), member.imported(A, "8 1 r").lose()
    playing = member.imported(A, "8 1 r").then("overlay/")
    room = Party(time, host=member).joined_by("Ann", "Bo").begin().do("end/").url
    puzzle = member.post("/puzzles/next/").url
    pages = [won.url, playing.url, lost.url, lost.url + "replay/", won.url + "replay/", puzzle]
    pages += ["/", "/daily/", "/games/history/", "/players/member/", "/puzzles/", "/games/new/"]
    for url in (*pages, room, room + "rounds/1/", "/analyse/?text=3x2x1%0A1mm%0Ammm"):
        assert markup(member.text(url, headers=headers)) == markup(member.text(url)), url
    for url in (won.url + "score.json", lost.url + "review.json", room + "state.json"):
        ours, english = (member.get(url, headers=each).json() for each in (headers, {}))
        assert without_sentences(ours) == without_sentences(english)
    files = ["/games/history.csv", "/accounts/data.json", room + "results.csv", won.url + "map.txt"]
    for url in (*files, won.url + "export/?format=rawvf"):
        assert member.get(url, headers=headers).getvalue() == member.get(url).getvalue(), url

    hint = playing.post("hint/", JSON | headers).json()
    assert without_sentences(hint) == without_sentences(playing.post("hint/", JSON).json())
    assert playing.post("moves/", HTMX | headers, moves="3 3 m").status_code == 200
    assert playing.score["marks"] == 1
