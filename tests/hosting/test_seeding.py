"""Tests meet the same boards on every run, and players never do."""

import pytest

from tests import seeding
from tests.hosting.rooms import layout_of
from tests.servers import Caller


@pytest.mark.parametrize(
    ("settings", "different"), [("tests.seeding.settings", 2), ("minesweeper_site.settings", 4)]
)
def test_only_a_seeded_server_lays_its_boards_again(sites, settings, different):
    server = sites.prepared(workers=2, DJANGO_SETTINGS_MODULE=settings).start()
    caller, boards = Caller(server), []
    for _ in range(2):
        seeding.seed("the same")
        for start in ("opening", "no-guess"):
            game = caller.begin("/games/new/", size="medium", start=start)
            caller.begin(game + "moves/", moves="8 8 r")
            boards.append(layout_of(server, game).pack())
    assert len(set(boards)) == different
