"""Rooms. Their boards are expert ones at every size: it is the members that grow."""

from functools import cached_property
from random import Random

from tests.benchmarks.width.inputs.base import Person, per_site
from tests.benchmarks.width.sites import USUAL


class Rooms:
    first_round = 1

    @per_site
    def host(self):
        return Person(self.site, "host")

    @per_site
    def members(self):
        """One place in each room is left free."""
        return [Person(self.site) for _ in range(self.size.members - 1)]

    @property
    def member(self):
        return self.members[0]

    def full_room(self, kind):
        code = self.host.do("/rooms/new/", kind=kind, size="expert", start="opening")
        self.host.do(f"/rooms/{code}/list/")
        for number, member in enumerate(self.members):
            member.do(f"/rooms/{code}/join/", nickname=f"Pupil {number}")
        return code

    def room_state(self, code, person=None):
        return (person or self.member).get(f"/rooms/{code}/state.json").json()

    def start_round(self, code):
        self.site.seed(self.board_seed)
        self.host.do(f"/rooms/{code}/start/")
        self.fixture("skip_countdown", code)
        return code

    def play_round(self, code):
        """Each member of a race gets some way through the board. In co-op each makes one move."""
        state, random = self.room_state(self.start_round(code)), Random(self.board_seed)
        _, moves = self.solution(state["game"].split("/")[2], USUAL.grid)
        filters = {"round__room__code": code, "round__number": state["round"]}
        games = self.fixture("values", "rooms.Entry", "game__public_id", filters)
        for number, (member, game) in enumerate(zip(self.members, games, strict=True)):
            own = moves[: random.randrange(1, len(moves))]
            member.play(game, own if state["kind"] == "race" else [moves[number % 50]])
        return code

    @per_site
    def ended_race(self):
        return self.host.do(f"/rooms/{self.play_round(self.full_room('race'))}/end/")

    @per_site
    def co_op(self):
        return self.play_round(self.full_room("co-op"))

    @per_site
    def co_op_game(self):
        return self.room_state(self.co_op)["game"].split("/")[2]

    @cached_property
    def co_op_move(self):
        return self.solution(self.co_op_game, USUAL.grid)[1][0]

    @per_site
    def race(self):
        """In whichever state the last case left it."""
        return self.full_room("race")

    @cached_property
    def lobby(self):
        if self.room_state(self.race)["status"] in ("countdown", "playing"):
            self.host.do(f"/rooms/{self.race}/end/")
        return self.race

    @cached_property
    def running_race(self):
        is_running = self.room_state(self.race)["status"] == "playing"
        return self.race if is_running else self.play_round(self.lobby)

    @cached_property
    def opening_race(self):
        """Its countdown is over, and the next request opens its games."""
        self.callback(self.host.do, f"/rooms/{self.race}/end/")
        return self.start_round(self.lobby)

    @cached_property
    def visitor(self):
        """Leaves the lobby after the turn, to free its last place."""
        self.callback(self.guest.post, f"/rooms/{self.lobby}/leave/")
        return self.guest

    @cached_property
    def joiner(self):
        self.visitor.do(f"/rooms/{self.lobby}/join/", nickname=self.unique)
        return self.visitor

    @cached_property
    def joiner_number(self):
        return max(each["number"] for each in self.room_state(self.lobby, self.joiner)["players"])

    @cached_property
    def removed_number(self):
        self.host.do(f"/rooms/{self.lobby}/players/{self.joiner_number}/remove/")
        return self.joiner_number

    @cached_property
    def next_host_number(self):
        """The old host gets the room back after the turn."""
        number, room = self.joiner_number, {"room__code": self.lobby}
        for member, is_host in ({"user": self.host.pk}, True), ({"number": number}, False):
            self.callback(
                self.fixture, "update", "rooms.Member", room | member, {"is_host": is_host}
            )
        return number
