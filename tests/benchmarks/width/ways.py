"""The ways of calling the site. Each function here gives a `Case`."""

import gzip
import re
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode

from tests.benchmarks.width.inputs.base import require
from tests.visitors import BROWSER, HTMX, JSON

HEADERS = {"page": BROWSER, "htmx": HTMX, "JSON": JSON, "file": {}, "admin": BROWSER}


class Case(NamedTuple):
    name: str  # the action, and after a comma what sets this case of it apart
    way: str
    target: str  # the path, or the command's name
    prepare: Callable  # takes `Inputs`, and returns the function to measure
    grows: bool = False  # whether its job is ten times as large at ten times the size
    turns: int = 5
    is_hosting: bool = False  # not for players or staff, so it is not ranked among the dearest

    @property
    def action(self):
        return self.name.partition(",")[0]

    def __str__(self):
        return f"{self.name} ({self.way})"


def filled(value, inputs):
    """A text has its `{names}` filled in, and a function is called with the inputs."""
    return value(inputs) if callable(value) else str(value).format_map(inputs)


def get(name, path, who="player", *, ways="page", status=200, **options):
    """`ways` has spaces between them, and `who` names one of the inputs."""
    return [_request(name, way, path, who, None, status, **options) for way in ways.split()]


def post(name, path, who="player", fields=(), *, ways="page", status=None, **options):
    """A page's redirect is not followed: the page that it leads to is a case of its own."""
    return [
        _request(name, way, path, who, fields, status or (302 if way == "page" else 200), **options)
        for way in ways.split()
    ]


def _request(name, way, path, who, fields, status, **options):
    def prepare(inputs):
        person, url, body = inputs[who], filled(path, inputs), None
        headers = {**HEADERS[way], "Accept-Encoding": "gzip"}
        if fields is not None:
            given = fields(inputs) if callable(fields) else dict(fields)
            body = urlencode({key: filled(each, inputs) for key, each in given.items()}, doseq=True)
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = person.cookies["csrftoken"]

        def send():
            reply = person.request("GET" if body is None else "POST", url, body, headers)
            require(reply.status == status, f"answered {reply.status}")
            require("login/?next" not in reply.headers.get("Location", ""), "asked to sign in")

        return send

    return Case(name, way, path, prepare, **options)


def command(line, *, server=None, **options):
    """`server` names an input to run it on, in place of the site itself."""
    name = line.split()[0]

    def prepare(inputs):
        arguments = filled(line, inputs).split()
        where = inputs[server] if server else inputs.site.server

        def run():
            result = where.command(*arguments, timeout=600)
            require(result.returncode == 0, result.stderr.strip())
            return float((inputs.site.folder / "command-cpu").read_text())

        return run

    return [Case(name, "command", name, prepare, **{"turns": 3, **options})]


class GamePage:
    """A game's page with its socket open, which sends what the page's scripts do."""

    def __init__(self, inputs, person, game):
        self.person, self.number = person, 1
        self.line = inputs.enter_context(person.socket(max_queue=None))
        self.show(game, self.line.ask(f"/games/{game}/"))

    def show(self, game, answer):
        require(not answer["refused"], answer)
        self.game, self.answer = f"/games/{game}/", answer
        self.seen = {name: answer[name] for name in ("version", "stamp") if answer[name]}

    def play(self, moves):
        count = moves.count(";") + 1
        fields = {"tab": "width", "number": self.number, "ages": ",".join("0" * count)}
        answer = self.line.ask(self.game, moves=moves, **fields, **self.seen)
        while not (answer["ack"] or answer["refused"]):  # news can come first
            answer = self.line.hear()
        self.number += count
        self.show(answer["game"], answer)

    def next_game(self):
        old, stamp = self.game.split("/")[2], self.seen.get("stamp", "")
        headers = {**HTMX, "Accept-Encoding": "gzip"}
        reply = self.person.post(f"{self.game}next/", headers, in_place="on", stamp=stamp)
        head = gzip.decompress(reply.body).decode().partition(">")[0]
        seen = dict(re.findall(r' data-(game|version|stamp)="(.*?)"', head))
        game = seen.pop("game")
        require(game != old, "no new game")
        self.show(game, self.line.ask(f"/games/{game}/", leave=old, **seen))


def wait_until(condition, problem):
    deadline = time.monotonic() + 60
    while not condition():
        require(time.monotonic() < deadline, problem)
        time.sleep(0.005)
