import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.rooms.party import Party
from tests.training.puzzles import Puzzle
from tests.uploads.sending import upload, win_in
from tests.visitors import Visitor

PAGES = [
    "/",
    "/games/",
    "/games/history/",
    "/games/history/?sort=-pace",
    "/games/history.csv",
    "/players/member/",
    "/leaderboard/",
    "/leaderboard/?period=today",
    "/leaderboard/wins/",
    "/daily/",
    "/rooms/",
    "/learn/",
    "/puzzles/",
    "/puzzles/record/",
    "/replays/",
    "/accounts/data.json",
]


def queries_for(visitor, url):
    cache.clear()
    with CaptureQueriesContext(connection) as queries:
        response = visitor.get(url)
        response.getvalue()
    assert response.status_code == 200
    return len(queries)


@pytest.mark.slow
@pytest.mark.parametrize("who", ["member", "guest"])
def test_no_list_asks_more_of_the_database_as_it_grows(request, time, member, who):
    viewer = request.getfixturevalue(who)
    link = member.won(time).post("challenge/").url
    race = Party(time)
    race.join("own", viewer)
    in_room = [race.url + route for route in ("", "screen/", "state.json", "results.csv")]
    pages = [link, *in_room, *(PAGES if who == "member" else PAGES[:-1])]

    def grow(number):
        for player in (viewer, Visitor.signed_in(f"rival{number}")):
            daily = player.begin("/daily/")
            player.won(time, 59).post("challenge/")
            if not daily.stored.has_ended:
                daily.win()
            player.begin(link).win()
        viewer.won(time, start="no-guess" if number else "safe")
        viewer.begin(f"/daily/2031-03-0{number + 1}/").lose()
        viewer.started().then("save/")
        viewer.imported()
        upload(viewer, win_in(4 + 4 * number, number))
        Puzzle.next(viewer).miss()
        race.join(f"racer{number}")
        Party(time, host=Visitor()).do("list/").joined_by("Bo")
        race.begin().game("own").win()
        race.do("end/").state()

    grow(0)
    few = {url: queries_for(viewer, url) for url in pages}
    for number in (1, 2, 3):
        grow(number)
    assert {url: queries_for(viewer, url) for url in pages} == few
