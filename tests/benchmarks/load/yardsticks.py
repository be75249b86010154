"""What a move is compared with: the least that it could cost, and the obvious way to build it."""

from django.db.models import F
from django.http import HttpResponse
from django.template import Context, Template
from django.urls import include, path

from games.drawing.cells import STATES
from games.models import Game
from games.services.play import make_moves
from games.services.step import Batch
from games.views.common import player_of

WHOLE_BOARD = Template("""
<div id="board">{% for row in rows %}<div>{% for cell in row %}
<button id="c-{{ cell.x }}-{{ cell.y }}" data-state="{{ cell.state.name }}" hx-post="{{ url }}"
 hx-vals='{"moves": "{{ cell.x }} {{ cell.y }} r"}'>{{ cell.state.text }}</button>
{% endfor %}</div>{% endfor %}</div>
""")


def floor(request, public_id):
    """The same middleware, the cookie's look-up and one UPDATE."""
    games = Game.objects.filter(player_of(request).games, public_id=public_id)
    return HttpResponse(status=200 if games.update(version=F("version") + 1) else 404)


def baseline(request, public_id):
    """The same move, answered by a template loop over the whole board."""
    game = make_moves(player_of(request), public_id, Batch(request.POST["moves"]))[0]
    rows = [
        [{"x": x, "y": y, "state": STATES[cell]} for x, cell in enumerate(row, 1)]
        for y, row in enumerate(game.board.grid.rows(game.cells), 1)
    ]
    # Localising every coordinate would slow the baseline, and so flatter the real move.
    context = Context({"rows": rows, "url": request.path}, use_l10n=False)
    return HttpResponse(WHOLE_BOARD.render(context))


urlpatterns = [
    path("games/<public_id>/floor/", floor),
    path("games/<public_id>/baseline/", baseline),
    path("", include("minesweeper_site.urls")),
]
