"""A socket that follows a game hears of each change, wherever it was made."""

from copy import copy

import pytest

from games.live.session import MOST_SUBSCRIPTIONS
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import connect, query
from tests.hosting.playing import WIDE, score, send, signed_up
from tests.servers import Caller
from tests.visitors import PASSWORD, at_once, cell_states


class Page:
    """What a follower knows, from the socket alone."""

    def __init__(self, caller, game):
        self.line, self.cells, self.version = caller.socket(), {}, None
        self.apply(self.line.ask(game))

    def apply(self, patch):
        assert patch["since"] in (None, self.version), patch
        self.cells |= patch.cells
        self.version = patch["version"]
        return patch

    def hear(self):
        return self.apply(self.line.hear())


@pytest.fixture
def caller(server):
    return Caller(server)


@pytest.fixture
def game(caller):
    game = caller.imported(A)
    send(caller, game, "8 1 r")
    return game


@pytest.fixture
def page(caller, game):
    page = Page(caller, game)
    with page.line:
        yield page


def test_following_begins_with_the_changes_since_a_version(caller, game):
    for move in ("3 3 m", "3 4 r", "1 8 m", "1 8 m"):
        send(caller, game, move)

    def since(**version):
        with caller.socket() as line:
            return line.ask(game, **version).cells

    on_page = cell_states(caller.get(game).text)
    assert since() == since(version=99) == on_page
    assert since(version=5) == since(version=3) == {}
    assert since(version=4) == {(1, 8): "covered"}
    assert since(version=1) == {(3, 3): "marked", (3, 4): "1"}
    assert since(version=0) == {cell: s for cell, s in on_page.items() if s != "covered"}
    with connect(caller.server) as database:  # as the first release stored them
        database.execute("UPDATE games_move SET version = NULL")
    assert since(version=1) == on_page


def test_a_change_arrives_unasked_and_holds_only_what_changed(caller, game, page):
    send(caller, game, "3 3 m")
    news = page.hear()
    assert (news.cells, news["left"], news["ack"]) == ({(3, 3): "marked"}, "10", None)
    assert len(news) < 250
    with caller.socket() as other_tab:
        other_tab.ask(game, moves="3 4 r")
    assert page.hear().cells == {(3, 4): "1"}


def test_a_follower_hears_of_its_own_move_once(game, page):
    page.apply(page.line.ask(game, moves="3 3 m", version=page.version))
    with pytest.raises(TimeoutError):
        page.line.hear(timeout=0.3)
    assert page.apply(page.line.ask(game, version=page.version)).cells == {}


def test_a_follower_hears_of_everything_else_that_a_page_shows(caller, game, page):
    caller.begin(game + "rename/", name="<b>Mine</b>")
    assert "<h1>&lt;b&gt;Mine&lt;/b&gt;</h1>" in page.hear()
    caller.begin(game + "overlay/")
    assert 'aria-pressed="true"' in page.hear()

    caller.begin(game + "pause/")
    paused = page.hear()
    assert (paused["status"], paused.cells) == ("paused", {})
    caller.begin(game + "resume/")
    assert len(page.hear().cells) == 64

    send(caller, game, "3 3 r; 1 6 r; 4 6 r")
    assert "You lost" in page.hear()
    assert page.cells == cell_states(caller.get(game).text)

    caller.begin(game + "delete/")
    gone = page.line.hear()
    assert (gone["refused"], gone["game"]) == ("404", game.split("/")[2])


def test_a_paused_games_cells_are_told_to_nobody(caller, game):
    caller.begin(game + "pause/")
    with caller.socket() as line:
        assert [line.ask(game, version=version).cells for version in (None, 0, 1, 2)] == [{}] * 4


def test_a_guests_follower_is_told_nothing_once_the_game_is_an_accounts(caller, game, page):
    caller.begin("/accounts/signup/", username="claimer", password1=PASSWORD, password2=PASSWORD)
    assert page.line.hear()["refused"] == "404"
    send(caller, game, "3 3 m")
    with pytest.raises(TimeoutError):
        page.line.hear(timeout=0.3)


def test_a_socket_follows_its_latest_games(caller):
    games = [caller.imported(A) for _ in range(MOST_SUBSCRIPTIONS + 1)]
    with caller.socket() as line:
        for game in games:
            line.ask(game)
        for game in games[:2]:
            send(caller, game, "1 1 m")
        assert line.hear()["game"] == games[1].split("/")[2]
        with pytest.raises(TimeoutError):
            line.hear(timeout=0.3)


def test_two_servers_play_one_game_at_once_and_the_followers_of_each_see_all_of_it(sites):
    first, second = sites.started_pair()
    here = signed_up(first, "ada")
    there = copy(here)
    there.server = second
    game = here.imported(WIDE)
    pages = [Page(caller, game) for caller in (here, there)]

    def mark_a_row(caller, y):
        with caller.socket() as line:
            for x in range(1, 51):
                fields = {"moves": f"{x} {y} m", "tab": f"row{y}", "number": x}
                assert line.ask(game, **fields)["ack"] == str(x)

    at_once([lambda y=y: mark_a_row((here, there)[y % 2], y) for y in range(1, 5)])
    for page in pages:
        while page.version != "200":
            page.hear()
        assert list(page.cells.values()).count("marked") == 200
    assert query(first, "SELECT count(*), max(number) FROM games_move") == [(200, 200)]

    small, moves = here.imported(A), winning_moves(layout(A))
    for page in pages:
        page.cells, page.version = {}, None
        page.apply(page.line.ask(small))
    for turn, move in enumerate(moves):
        player, watcher = pages[:: 1 if turn % 2 else -1]
        player.apply(player.line.ask(small, moves=move, version=player.version))
        watcher.hear()
        assert player.cells == watcher.cells
    assert pages[0].cells == cell_states(there.get(small).text)
    assert score(here, small)["wins"] == 1
    for page in pages:
        page.line.connection.close()


def test_a_socket_that_leaves_a_game_hears_no_more_of_it(caller, game, page):
    other = caller.imported(A)
    page.line.ask(other, leave=game.split("/")[2])
    send(caller, game, "3 3 m")
    send(caller, other, "1 6 m")
    assert page.line.hear().cells == {(1, 6): "marked"}
    assert page.line.ask(other, version=1).cells == {}
