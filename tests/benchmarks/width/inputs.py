"""What the cases act on. A case names an attribute of `Inputs` as `{name}` in a path or a field.

Each input is made when it is first asked for, before the measuring starts. It lasts for one turn
(`cached_property`), for every turn on the same board (`per_board`) or for the run (`per_site`).
"""

import re
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from html import unescape
from http.client import HTTPConnection
from itertools import chain, count
from random import Random

from games.engine.laying import Start, lay_mines
from games.engine.layout import Layout
from games.engine.sizes import PRESETS
from games.formats.maps import write_layout
from games.formats.moves import read_moves
from games.formats.positions import read_positions
from games.solver.probabilities import analyse
from tests.benchmarks.width.sites import USUAL
from tests.boards import careful_moves
from tests.replays import files
from tests.replays.takes import by_hand
from tests.servers import Caller
from tests.solver.positions import opened
from tests.visitors import PASSWORD

BOARDS = 3  # the turns rotate through this many seeded boards
MOVES_IN_A_REQUEST = 500

_numbers = count(1)
_careful_moves = cache(careful_moves)


class UnexpectedAnswerError(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise UnexpectedAnswerError(problem)


def per_site(method, key=lambda _inputs: None):
    def get(inputs):
        shared, name = inputs.site.shared, (method.__name__, key(inputs))
        if name not in shared:
            shared[name] = method(inputs)
        return shared[name]

    return property(get, doc=method.__doc__)


def per_board(method):
    return per_site(method, key=lambda inputs: inputs.turn % BOARDS)


class Person(Caller):
    """A guest, or with a name an account that is signed in."""

    def __init__(self, site, name=None, **fields):
        super().__init__(site.server)
        self.name, self.cookies["csrftoken"] = name, "x" * 32
        if name:
            self.pk, self.cookies["sessionid"] = site.fixture("account", name, PASSWORD, fields)

    def connect(self):
        return HTTPConnection(self.server.host, self.server.port, timeout=600)

    def do(self, path, **fields):
        """Returns the last part of the path that it leads to: a game's ID, or a room's code."""
        reply = self.post(path, **fields)
        require(reply.status == 302, f"{path} answered {reply.status} while preparing")
        return reply.headers["Location"].rstrip("/").rpartition("/")[2]

    def play(self, game, moves):
        for start in range(0, len(moves), MOVES_IN_A_REQUEST):
            self.do(f"/games/{game}/moves/", moves=";".join(moves[start:][:MOVES_IN_A_REQUEST]))


@cache
def _seeded_layout(grid, mines, seed):
    return lay_mines(grid, mines, 0, Start.OPENING, Random(seed))


@cache
def _replay_file(grid, mines, seed):
    layout = _seeded_layout(grid, mines, seed)
    moves = ["1 1 r", *careful_moves(layout, opened(layout, 0).cells)]
    return files.evf(by_hand(layout, [read_moves(move, grid)[0] for move in moves]))


class Inputs(ExitStack):
    def __init__(self, site, seed, turn):
        super().__init__()
        self.site, self.size, self.fixture = site, site.size, site.fixture
        self.run_seed, self.turn, self.board_seed = seed, turn, f"{seed} {turn % BOARDS}"

    def __getitem__(self, name):
        return getattr(self, name)

    def first(self, model, field="pk", /, **filters):
        return self.fixture("values", model, field, filters)[0]

    @property
    def unique(self):
        return f"name{next(_numbers)}"

    # People

    @per_site
    def player(self):
        """Plays the games below. Their history grows as the cases run."""
        return self.with_history(Person(self.site, "player"))

    @per_site
    def regular(self):
        """Has games, unfinished games, uploads and puzzles, which no case changes much."""
        regular = self.with_history(Person(self.site, "regular"))
        self.copies([self.expert_game], self.size.own_games // 4, regular)
        self.copies([self.upload], self.size.own_games // 4, regular, hours_apart=3)
        for number in range(BOARDS):
            self.site.seed(f"{self.run_seed} puzzle {number}")
            regular.do("/puzzles/next/")
        self.fixture("fill_puzzles", regular.pk, self.size.puzzles)
        return regular

    @per_site
    def staff(self):
        return Person(self.site, "staff", is_staff=True, is_superuser=True)

    @per_site
    def watching_staff(self):
        """A room's worth of people are playing just now, and nobody from the earlier cases."""
        earlier = (datetime.now(UTC) - timedelta(minutes=10)).isoformat()
        self.fixture("update", "games.Game", {"updated_at__gt": earlier}, {"updated_at": earlier})
        for member in self.members:
            member.play(member.do("/games/new/", size="expert"), ["1 1 m"] * 100)
        return self.staff

    @cached_property
    def guest(self):
        return Person(self.site)

    @cached_property
    def newcomer(self):
        return Person(self.site, self.unique)

    @cached_property
    def leaver(self):
        return self.with_history(self.newcomer)

    @cached_property
    def keen_guest(self):
        guest = Person(self.site)
        key = self.first("games.Game", "guest_key", public_id=guest.do("/games/new/", size="small"))
        self.fixture("copy_games", self.history, self.size.own_games // 4, {"guest_key": key}, 1)
        return guest

    @cached_property
    def reset(self):
        return dict(
            zip(("user", "token"), self.fixture("reset_token", self.newcomer.pk), strict=True)
        )

    def with_history(self, person):
        self.copies(self.history, self.size.own_games, person, hours_apart=3)
        return person

    def copies(self, games, count=1, owner=None, hours_apart=0):
        owner = {"user_id": (owner or self.player).pk}
        return self.fixture("copy_games", games, count, owner, hours_apart)

    # Games

    def begin(self, person, terms, grid, seed):
        """A game after its first reveal on mines that the server laid, its layout, and a win."""
        self.site.seed(seed)
        game = person.do("/games/new/", **terms)
        person.play(game, ["4 4 r"])
        return game, *self.solution(game, grid)

    def solution(self, game, grid):
        cells, mines = self.fixture("board_of", game)
        layout = Layout.of(grid, mines)
        return layout, _careful_moves(layout, cells)

    def played(self, share, hits=0, preset=None, *, near_play=False):
        """A game with that share of a win's moves, a mark for every third, and then mines hit.

        Those are the board's first mines, or with `near_play` the nearest to the win's next move.
        """
        terms, grid = ({"size": preset}, PRESETS[preset].grid) if preset else (None, None)
        seed = f"{self.run_seed} {share}" if preset else self.board_seed
        game, layout, moves = self.begin(
            self.author, terms or self.size.terms, grid or self.size.grid, seed
        )
        grid, mines, made = layout.grid, list(layout.mines), int(share * len(moves))
        if near_play:
            next_cell = grid.index(read_moves(moves[made], grid)[0].point)
            mines.sort(key=lambda mine: grid.distance(mine, next_cell))
        moves, mines = moves[:made], [*map(grid.point, mines)]
        marks = [f"{mine} m" for mine in mines[hits:][: len(moves) // 3]]
        self.author.play(game, [*marks, *moves, *(f"{mine} r" for mine in mines[:hits])])
        return game

    @per_site
    def author(self):
        """Plays the games that others get copies of."""
        return Person(self.site, "author")

    @per_site
    def history(self):
        ends = [(1, 0), (0.5, 3)]
        return [
            self.played(*end, preset) for preset in ("small", "medium", "expert") for end in ends
        ]

    @per_site
    def expert_game(self):
        """Unfinished, and the same at every size, for cases in which the number of games grows."""
        return self.played(0.5, preset="expert")

    @per_board
    def half_played(self):
        return self.played(0.5, hits=1)

    @per_board
    def late_loss(self):
        return self.played(0.9, hits=3)

    @cached_property
    def blank(self):
        self.site.seed(self.board_seed)
        return self.player.do("/games/new/", **self.size.terms)

    @cached_property
    def blank_no_guess(self):
        self.site.seed(self.board_seed)
        return self.player.do("/games/new/", **self.size.terms, start="no-guess")

    @cached_property
    def playing(self):
        return self.copies([self.half_played])[0]

    @cached_property
    def moves_left(self):
        return self.solution(self.playing, self.size.grid)[1]

    @cached_property
    def fatal_moves(self):
        layout, _ = self.solution(self.playing, self.size.grid)
        return ";".join(f"{layout.grid.point(mine)} r" for mine in list(layout.mines)[-2:])

    @cached_property
    def paused(self):
        return self.player.do(f"/games/{self.playing}/pause/")

    @cached_property
    def with_overlay(self):
        return self.player.do(f"/games/{self.playing}/overlay/")

    @cached_property
    def lost(self):
        """Not yet reviewed."""
        return self.copies([self.late_loss])[0]

    @per_board
    def reviewed(self):
        (game,) = self.copies([self.late_loss])
        self.player.get(f"/games/{game}/review.json")
        self.player.do(f"/games/{game}/publish/")
        return game

    @per_board
    def last_move(self):
        return self.first("games.Game", "move_count", public_id=self.reviewed)

    @cached_property
    def unfinished(self):
        return self.copies([self.expert_game], self.size.batch)

    @per_board
    def challenge(self):
        return self.player.do(f"/games/{self.lost}/challenge/")

    @property
    def yesterday(self):
        return (datetime.now(UTC) - timedelta(days=1)).date()

    @property
    def now(self):
        return datetime.now(UTC).isoformat()

    def preview_of(self, page):
        found = re.search(r"/previews/([^/]+)/([^/]+)\.png", self.guest.get(page).text)
        require(found, "no preview")
        return {"kind": found[1], "key": found[2]}

    @cached_property
    def preview(self):
        return self.preview_of(f"/games/{self.reviewed}/replay/")

    # Files

    @property
    def layout_text(self):
        return write_layout(_seeded_layout(self.size.grid, self.size.mines, self.board_seed))

    @per_board
    def position_text(self):
        return self.author.get(f"/games/{self.half_played}/map.txt").text

    @property
    def replay_file(self):
        return _replay_file(self.size.grid, self.size.mines, self.board_seed)

    @property
    def replay_files(self):
        seeds = (f"{self.run_seed} {number}" for number in range(self.size.batch))
        return [_replay_file(USUAL.grid, USUAL.mines, seed) for seed in seeds]

    @per_site
    def upload(self):
        return self.author.upload(self.replay_files[0]).json()["results"][0]["game"].split("/")[2]

    @cached_property
    def uploader(self):
        self.copies([self.upload], self.size.own_games // 4, self.newcomer)
        return self.newcomer

    # Training

    lesson = "1-2-1"

    @cached_property
    def lesson_cells(self):
        page = self.regular.get(f"/learn/{self.lesson}/").text
        return unescape(re.search(r'name="cells"\s+value="(.*?)"', page)[1])

    @cached_property
    def lesson_move(self):
        page = self.regular.get(f"/learn/{self.lesson}/").text
        return "{} {} r".format(*re.search(r'id="c-(\d+)-(\d+)"[^>]*"covered"', page).groups())

    @cached_property
    def puzzle(self):
        return self.regular.do("/puzzles/next/")

    @cached_property
    def puzzle_answer(self):
        (position,) = read_positions(self.regular.get(f"/puzzles/{self.puzzle}/map.txt").text)
        risk = analyse(position).risk
        return f"{position.grid.point(min(risk, key=risk.get))} r"

    @per_board
    def instructive_loss(self):
        """A late loss that gives a puzzle. After any other, older games are studied too.

        On a large board, a mine far from every safe cell gives none, as no small cut holds both.
        """
        others = (self.played(share, hits=3, near_play=True) for share in (0.9, 0.85, 0.8, 0.75))
        for game in chain([self.late_loss], others):
            person = Person(self.site, self.unique)
            self.copies([game], owner=person)
            if person.post("/puzzles/next/", source="mine").status == 302:
                return game
        raise UnexpectedAnswerError("no loss gives a puzzle")

    @cached_property
    def loser(self):
        """Their latest game is a loss that has not been reviewed, and that gives a puzzle."""
        games = [*self.history, self.instructive_loss]
        self.copies(games, len(games), self.newcomer, hours_apart=1)
        return self.newcomer

    # Rooms. Their boards are expert ones at every size: it is the members that grow.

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

    # The admin's rows, by the names of their models

    admin_app, statistic = "games", "win-rates"

    @per_board
    def game_pk(self):
        return self.first("games.Game", public_id=self.reviewed)

    @per_board
    def board_pk(self):
        return self.first("games.Board", games=self.game_pk)

    @property
    def user_pk(self):
        return self.regular.pk

    @per_site
    def playerstats_pk(self):
        return self.first("games.PlayerStats", user=self.user_pk)

    @per_site
    def room_pk(self):
        return self.first("rooms.Room", code=self.ended_race)

    @per_site
    def member_pk(self):
        return self.first("rooms.Member", room=self.room_pk, is_host=False)

    @per_site
    def user_type(self):
        return self.first("contenttypes.ContentType", model="user")

    @cached_property
    def forbiddenname_pk(self):
        return self.fixture("create", "accounts.ForbiddenName", {"name": self.unique})

    @cached_property
    def invitation_pk(self):
        return self.fixture("create", "accounts.Invitation", {"note": "A class"})

    @cached_property
    def group_pk(self):
        return self.fixture("create", "auth.Group", {"name": self.unique})

    @cached_property
    def accessattempt_pk(self):
        fields = {"username": self.unique, "failures_since_start": 1}
        return self.fixture("create", "axes.AccessAttempt", fields)

    @cached_property
    def failedmail_pk(self):
        fields = {"user_id": self.newcomer.pk, "failed_at": self.now, "reason": "Refused"}
        return self.fixture("create", "accounts.FailedMail", fields)

    @cached_property
    def announcement_pk(self):
        return self.fixture("create", "hosting.Announcement", {"text": "Hi", "ends_at": self.now})

    @cached_property
    def held_results(self):
        """Wins of one player, whose history has the usual length at every size."""
        self.copies(self.history, USUAL.own_games, self.newcomer, hours_apart=3)
        games = {"public_id__in": self.copies(self.history[:1], self.size.batch, self.newcomer)}
        self.fixture("update", "games.Game", games, {"moderation": "held"})
        return self.fixture("values", "games.Game", "pk", games)

    @cached_property
    def users(self):
        return [Person(self.site, self.unique).pk for _ in range(self.size.batch)]

    @cached_property
    def inactive_users(self):
        self.fixture("update", "accounts.User", {"pk__in": self.users}, {"is_active": False})
        return self.users

    @cached_property
    def rooms(self):
        codes = [self.newcomer.do("/rooms/new/", kind="race") for _ in range(self.size.batch)]
        return self.fixture("values", "rooms.Room", "pk", {"code__in": codes})

    # Commands

    @cached_property
    def empty_server(self):
        return self.site.new_server(self.unique, self)

    @per_site
    def backup_file(self):
        path = self.site.folder / "backup"
        self.site.server.command("backup", path, check=True)
        return path

    @per_board
    def position_file(self):
        path = self.site.folder / self.unique
        path.write_text(self.position_text)
        return path
