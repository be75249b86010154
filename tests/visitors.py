"""Someone using the site through Django's test client, by its public routes."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import cache
from threading import Barrier

from django.contrib.auth.hashers import make_password
from django.db import connection
from django.test import Client

from tests.boards import A, careful_moves, layout, rows, winning_moves

PASSWORD = "correct horse battery"
HTMX = {"HX-Request": "true"}
BROWSER = {"Accept": "text/html"}
JSON = {"Accept": "application/json"}


@cache
def _password_hash():
    return make_password(PASSWORD)


class Visitor(Client):
    user = None

    @classmethod
    def signed_in(cls, name, **fields):
        from minesweeper_site.accounts.models import User

        visitor = cls()
        visitor.user = User.objects.create(username=name, password=_password_hash(), **fields)
        visitor.force_login(visitor.user)
        return visitor

    def other_tab(self):
        tab = Visitor()
        tab.cookies = deepcopy(self.cookies)
        return tab

    def sign_up(self, name, **fields):
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        return self.post("/accounts/signup/", {"username": name, **passwords, **fields})

    def sign_in(self, name, password=PASSWORD, **extra):
        return self.post("/accounts/login/", {"username": name, "password": password}, **extra)

    def text(self, url, **kwargs):
        response = self.get(url, **kwargs)
        assert response.status_code == 200, response.text
        return response.text

    def begin(self, url, **fields):
        response = self.post(url, fields)
        assert response.status_code == 302, response.text
        return Seat(self, response.url)

    def new(self, size="small", **fields):
        return self.begin("/games/new/", size=size, **fields)

    def imported(self, drawing=A, moves="", **fields):
        game = self.begin("/games/import/", text="\n".join(rows(drawing)), **fields)
        return game.play(moves) if moves else game

    def fair(self, drawing, first, start="fair", **fields):
        """A game on a fair board whose mines lie as drawn, after its first reveal."""
        from games.engine.grid import Point

        laid = layout(drawing)
        game = self.new("square", side=8, mines=laid.mine_count, start=start, **fields)
        board = game.stored.board
        board.bitmap, board.start_cell = laid.pack(), laid.grid.index(Point(*first))
        board.save()
        return game.play("{} {} r".format(*first))

    def started(self, size="small", **fields):
        """A new game after its first reveal, on a board hard enough to be ranked."""
        from games.engine.figures import bbbv
        from games.engine.sizes import PRESETS

        while True:
            game = self.new(size, **fields).play("4 4 r")
            stored = game.stored
            if not stored.has_ended and bbbv(game.layout).total >= PRESETS[size].min_ranked_bbbv:
                return game
            _forget(stored)

    def won(self, time, seconds=40, size="small", **fields):
        game = self.started(size, **fields)
        time.passes(seconds=seconds)
        return game.win()


def _forget(game):
    from games.services import stats

    game.delete()
    if game.user_id:
        stats.rebuild(game.user_id)


class Seat:
    """One game, as its visitor reaches it."""

    def __init__(self, visitor, url):
        self.visitor, self.url = visitor, url
        self.id = url.split("/")[2]

    def get(self, route="", **kwargs):
        return self.visitor.get(self.url + route, **kwargs)

    def post(self, route, headers=None, **fields):
        return self.visitor.post(self.url + route, fields, headers=headers)

    def then(self, route, **fields):
        """The game that a menu action leads to."""
        return self.visitor.begin(self.url + route, **fields)

    def play(self, moves):
        return self.then("moves/", moves=moves)

    def send(self, moves, **fields):
        return self.post("moves/", HTMX, moves=moves, **fields)

    def win(self):
        stored = self.stored
        # Going straight for the openings is too lucky to be believed: on an expert board often,
        # and on a medium one about once in a thousand.
        moves = careful_moves if stored.size in ("medium", "expert") else winning_moves
        self.play(";".join(moves(stored.board.secret_layout(), stored.cells)))
        assert self.score["status"] == "won"
        return self

    def hit(self, count=1):
        return self.play(";".join(f"{mine} r" for mine in self.mines[:count]))

    def lose(self):
        return self.hit(9)

    @property
    def score(self):
        return self.get("score.json").json()

    @property
    def map(self):
        return self.visitor.text(self.url + "map.txt").split()[1:]

    @property
    def page(self):
        return self.visitor.text(self.url)

    @property
    def stored(self):
        from games.models import Game

        return Game.objects.get(public_id=self.id)

    @property
    def layout(self):
        return self.stored.board.secret_layout()

    @property
    def mines(self):
        laid = self.layout
        return [laid.grid.point(index) for index in laid.mines]

    def seen_by(self, visitor):
        return Seat(visitor, self.url)


def cell_states(html):
    found = re.findall(r'id="c-(\d+)-(\d+)"[^>]*? data-state="(\w+)"', html)
    return {(int(x), int(y)): state for x, y, state in found}


def at_once(actions):
    """Run each action on a thread and connection of its own, all released together."""
    gate = Barrier(len(actions))

    def run(action):
        try:
            gate.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
