"""The manuals for operators say what the code does."""

import re
import sys
from importlib import import_module

import pytest
from django.conf import settings
from django.core.management import get_commands

from games.formats.errors import MAX_FILE_BYTES
from games.formats.moves import MAX_MOVES
from games.formats.replays import playing
from games.formats.replays.reading import READER
from games.live import guards
from games.rooms.live import MAX_WATCHERS
from games.services import pruning, solver_calls
from games.services.step import MAX_MOVES_IN_A_GAME
from games.uploads import services as uploads
from games.uploads.limits import MAX_REPLAYS_BYTES
from minesweeper_site import environment
from minesweeper_site.common import limits
from minesweeper_site.common.lanes import HEAVY_LANE, HEAVY_RESPONSES, MAIN_LANE, PASSWORD_LANE
from minesweeper_site.common.sockets import MAX_MESSAGE_BYTES
from minesweeper_site.common.threads import THREADS_FOR_HEAVY_WORK, THREADS_FOR_REQUESTS
from minesweeper_site.hosting import bodies, listening, server
from minesweeper_site.hosting.sqlite.base import WAL_LIMIT_BYTES
from tests.servers import ROOT

HOSTING = (ROOT / "docs/hosting.md").read_text()
SETTINGS = (ROOT / "docs/settings.md").read_text()


def first_table(text):
    rows = re.search(r"^\|---.*\n((?:\|.*\n)+)", text, re.MULTILINE)[1].splitlines()
    return {first: rest for first, *rest in (row.strip("| ").split(" | ") for row in rows)}


def rate(most, window):
    minutes = int(window.total_seconds() / 60)
    return [f"{most:,} in {minutes} minute{'s' * (minutes > 1)}", "429"]


def quota(of, unit="{:,}".format):
    return f"{unit(of.for_an_address)} for an address; {unit(of.in_all)} in all"


def test_the_lanes_are_the_documented_ones():
    lanes = first_table(HOSTING.split("## Heavy work")[1])
    assert {name: list(map(int, rest[1:])) for name, rest in lanes.items()} == {
        "Heavy": [
            HEAVY_LANE.turns.for_a_browser,
            HEAVY_LANE.turns.for_an_address,
            THREADS_FOR_HEAVY_WORK,
        ],
        "Passwords": [
            PASSWORD_LANE.turns.for_a_browser,
            PASSWORD_LANE.turns.for_an_address,
            THREADS_FOR_HEAVY_WORK,
        ],
        "Main": [
            MAIN_LANE.turns.for_a_browser,
            MAIN_LANE.turns.for_an_address,
            THREADS_FOR_REQUESTS,
        ],
    }


def test_the_heavy_responses_under_way_are_the_documented_ones():
    browser, address = HEAVY_RESPONSES.for_a_browser, HEAVY_RESPONSES.for_an_address
    assert f"{browser} heavy responses under way, and an address {address}" in HOSTING


def test_every_setting_is_listed():
    source = "".join(path.read_text() for path in (ROOT / "minesweeper_site").rglob("*.py"))
    read = set(re.findall(r'\("(MINESWEEPER_\w+|DATABASE_URL)"', source))
    assert {name.strip("`") for name in first_table(SETTINGS)} == read == set(environment.NAMES)


def test_the_default_speed_limits_are_the_documented_ones():
    default = ",".join(f"{size}={limit:g}" for size, limit in environment.speed_limits().items())
    assert first_table(SETTINGS)["`MINESWEEPER_SPEED_LIMITS`"][0] == f"`{default}`"


def test_every_hosting_command_is_listed():
    ours = {name for name, app in get_commands().items() if app == "minesweeper_site.hosting"}
    assert {usage.strip("`").split()[0] for usage in first_table(HOSTING)} == ours


def test_the_limits_are_the_documented_ones():
    import_module(settings.ROOT_URLCONF)  # and with it every module that has a limit
    ours = ("games.", "minesweeper_site.")
    modules = [module for name, module in list(sys.modules.items()) if name.startswith(ours)]
    values = [value for module in modules for value in vars(module).values()]
    rates = [value for value in values if type(value) is limits.Limit]
    assert first_table(HOSTING.split("## Limits")[1]) == {
        "A request's body": [f"{bodies.MAX_BODY_BYTES >> 10} kB", "413"],
        "An imported file or text": [f"{MAX_FILE_BYTES >> 20} MB", "413"],
        "Replays in one request": [
            f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES} files, {MAX_REPLAYS_BYTES >> 20} MB",
            "413",
        ],
        f"Bodies of over {bodies.BYTES_IN_MEMORY >> 10} kB at once, in each worker": [
            quota(bodies.TEMPORARY_BYTES, lambda size: f"{size >> 20} MB"),
            "429; 503",
        ],
        f"Time for a body's next {bodies.LEAST_BYTES >> 10} kB": [
            f"{bodies.SECONDS_FOR_LEAST_BYTES} seconds",
            "408",
        ],
        "Heavy requests at once, in each worker": [quota(HEAVY_LANE.requests), "429; 503"],
        "Other requests at once, in each worker": [quota(MAIN_LANE.requests), "429; 503"],
        "Time to send a request's headers, or to begin the next": [
            f"{server.SECONDS_FOR_HEADERS} seconds",
            "The connection ends",
        ],
        "Time without reading what was sent, on Linux": [
            f"{listening.SECONDS_UNREAD} seconds",
            "The connection ends",
        ],
        "A message on the socket": [
            f"{MAX_MESSAGE_BYTES >> 10} kB",
            f"413; past {server.LONGEST_MESSAGE_BYTES >> 10} kB the socket ends",
        ],
        "Messages on one socket": [
            f"{guards.MESSAGES_A_SECOND} a second, in bursts of {guards.MESSAGES_IN_A_BURST}",
            "429",
        ],
        "Open sockets, in each worker": [f"{guards.MOST_SOCKETS:,}", "429"],
        "Watchers of one room, in each worker": [f"{MAX_WATCHERS:,}", "429"],
        "Other requests that wait for the solver, in each worker": [
            f"{solver_calls.SOLVER.most_waiting}, and {solver_calls.HEAVY_SOLVER.most_waiting} "
            f"on boards of over {solver_calls.CELLS_IN_ONE_CALL} cells",
            "503",
        ],
        "Moves in a request or message": [f"{MAX_MOVES:,}", "400"],
        "Moves in a game": [f"{MAX_MOVES_IN_A_GAME:,}", "400"],
        **{limit.name.capitalize(): rate(limit.most, limit.window) for limit in rates},
        "Wrong passwords for a name, from an address": rate(
            settings.AXES_FAILURE_LIMIT, settings.AXES_COOLOFF_TIME
        ),
    }


@pytest.mark.parametrize(
    ("heading", "unit", "figures"),
    [
        ("Serving", "seconds", {server.SECONDS_TO_FINISH}),
        ("Pruning", "days", {pruning.UNPLAYED_GAME_LIFETIME.days, pruning.GUEST_LIFETIME.days}),
        ("PostgreSQL", "connections", {environment.CONNECTIONS_IN_POOL}),
        ("Faults", "MB", {WAL_LIMIT_BYTES >> 20}),
    ],
)
def test_a_sections_figures_are_the_codes_however_it_words_them(heading, unit, figures):
    section = HOSTING.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    assert set(map(int, re.findall(rf"(\d+)\s+{unit}\b", section))) == figures


def test_the_limits_on_uploads_are_the_documented_ones():
    text = (ROOT / "docs/uploads.md").read_text().split("## Limits")[1]
    assert {name: most for name, (most,) in first_table(text).items()} == {
        "A file": f"{MAX_FILE_BYTES >> 20} MB",
        "A replay": f"{playing.MAX_CLICKS:,} clicks, {playing.MAX_HOURS} hours",
        "Reading a file": f"{READER.seconds} seconds, {READER.megabytes:,} MB of memory",
        "Kept for each player": f"{uploads.MOST_REPLAYS:,} replays, {uploads.MOST_CLICKS:,} clicks",
    }
