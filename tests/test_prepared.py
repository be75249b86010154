"""Prepared SQL must store what the ORM stores."""

from copy import copy

from django.utils import timezone

from games.models import Board, Game
from minesweeper_site.common import prepared


def test_create_stores_what_save_does(db):
    board = Board(width=8, height=8, mine_count=1, bitmap=b"\x80\0'%s\0\0\0")
    assert prepared.create(board) == Board.objects.get(bitmap=board.bitmap)
    saved = Game(board=board, guest_key="key", name="100% 'ñ'", full_health=3, cells="#" * 64)
    saved.tabs, saved.running_since = [["tab", 1]], timezone.now()
    created = copy(saved)
    created.public_id = "another"
    saved.save()
    prepared.create(created)
    rows = list(Game.objects.order_by("pk").values())
    assert [row.pop("id") for row in rows] == [saved.pk, created.pk]
    assert rows[1] == rows[0] | {"public_id": "another"}
