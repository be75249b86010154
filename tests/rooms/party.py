"""People in one room, through its public routes."""

import csv
import io

from tests.visitors import Seat, Visitor


class Party:
    def __init__(self, time, kind="race", host=None, **terms):
        self.time, self.host, self.people = time, host or Visitor(), {}
        response = self.host.post("/rooms/new/", {"kind": kind, "size": "medium", **terms})
        assert response.status_code == 302, response.text
        self.url = response.url
        self.code = self.url.split("/")[2]

    def __getitem__(self, name):
        return self.people[name]

    def joined_by(self, *names):
        """Ann is the host."""
        for name in names:
            self.join(name, self.host if name == "Ann" else Visitor())
        return self

    def join(self, name, visitor=None):
        self.people[name] = visitor = visitor or Visitor()
        self.do("join/", visitor, nickname=name)
        return visitor

    def post(self, route, visitor=None, headers=None, **fields):
        return (visitor or self.host).post(self.url + route, fields, headers=headers)

    def do(self, route, visitor=None, **fields):
        response = self.post(route, visitor, **fields)
        assert response.status_code == 302, response.text
        return self

    def begin(self):
        """Start a round, and let its countdown pass."""
        self.do("start/").time.passes(seconds=3)
        return self

    def all_move(self, *names):
        """Each makes a move that changes nothing, and so counts as playing. By default, all do."""
        for name in names or self.people:
            game = self.game(name)
            game.play(f"{game.layout.grid.point(game.stored.first_cell)} r")
        return self

    def state(self, visitor=None):
        response = (visitor or self.host).get(self.url + "state.json")
        assert response.status_code == 200, response.text
        return response.json()

    def table(self, *keys):
        return [tuple(each[key] for key in ("name", *keys)) for each in self.state()["players"]]

    def game(self, name):
        return Seat(self[name], self.state(self[name])["game"])

    def about(self, name, route=""):
        """The host's route for a player."""
        (number,) = [number for each, number in self.table("number") if each == name]
        return f"players/{number}/{route}"

    def csv(self, visitor=None):
        response = (visitor or self.host).get(self.url + "results.csv")
        assert response.status_code == 200, response.text
        return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))

    @property
    def stored(self):
        from games.rooms.models import Room

        return Room.objects.get(code=self.code)


def single_reveals(game):
    """Moves that each uncover one more cell."""
    stored, layout = game.stored, game.layout
    return [
        f"{layout.grid.point(index)} r"
        for index, cell in enumerate(stored.cells)
        if cell == "#" and not layout.mined[index] and layout.number(index)
    ]


def reveal(game, count):
    return game.play(";".join(single_reveals(game)[:count]))
