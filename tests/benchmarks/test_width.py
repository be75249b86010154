"""The benchmark of width covers every route and command, its cases run, and its bounds bite."""

import re
import sys

import pytest
from django.core.management import get_commands
from django.urls import get_resolver

from tests.benchmarks.width.__main__ import cost_of
from tests.benchmarks.width.cases import CASES, WIN_AND_NEXT_GAME
from tests.benchmarks.width.inputs.base import UnexpectedAnswerError
from tests.benchmarks.width.report import Result, faults, table, targets
from tests.benchmarks.width.sites import TINY, Cost, Site
from tests.benchmarks.width.ways import Case


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern).strip("^$")
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def shape(path):
    """With a star for each variable, whether it is a route's or a case's."""
    return re.sub(r"\(.*?\)|<.*?>|{.*?}", "*", path).partition("?")[0]


def test_every_route_has_a_case():
    measured = {shape(case.target) for case in CASES}
    assert [
        each for each in routes(get_resolver().url_patterns) if shape(each) not in measured
    ] == []


def test_every_command_has_a_case():
    ours = {
        name for name, app in get_commands().items() if app.startswith(("games", "minesweeper"))
    }
    assert ours == {case.target for case in CASES if case.way == "command"}


def test_no_two_cases_have_one_name():
    assert len({str(case) for case in CASES}) == len(CASES)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_every_case_runs():
    costs, problems = {}, {}
    with Site(TINY) as site:
        site.start()
        for case in CASES:
            try:
                costs[str(case)] = cost_of(case, site, "tiny", turn=0)
            except UnexpectedAnswerError as error:
                problems[str(case)] = error
    assert problems == {}
    assert all(cost.ms > 0 for cost in costs.values())
    assert costs["Health check (file)"].queries == 1


def result(name="Action", way="page", usual=(10, 8), tenfold=(10, 8), other=None, **options):
    other = other and Cost(other, 8)
    return Result(Case(name, way, "/", None, **options), Cost(*usual), Cost(*tenfold), other, other)


@pytest.mark.parametrize(
    ("grows", "tenfold", "found"),
    [
        (False, (15, 8), []),
        (False, (40, 8), ["CPU grows faster than the job"]),
        (False, (15, 20), ["queries grow faster than the job"]),
        (True, (110, 80), []),
        (True, (300, 80), ["CPU grows faster than the job"]),
    ],
)
def test_growth_is_held_to_the_job(grows, tenfold, found):
    assert faults(result(tenfold=tenfold, grows=grows)) == found


def test_the_other_checkouts_ten_dearest_actions_and_a_win_have_targets():
    pages = [result(f"Page {number}", other=100 - number) for number in range(12)]
    win = result(WIN_AND_NEXT_GAME, other=24)
    dear_way, cheap_way = result("Page 0, sorted", other=95), result("Page 0", "htmx", other=50)
    others = [dear_way, cheap_way, result("New"), result("Backup", other=900, is_hosting=True)]
    shares = targets([*others, win, *pages])
    assert shares == {**{each.case: 0.5 for each in [*pages[:10], dear_way]}, win.case: 0.4}
    assert (faults(pages[0], 0.5), faults(win, 0.4)) == ([], ["misses its target"])
    assert table([*pages, win], shares).splitlines()[2].startswith(f"| {WIN_AND_NEXT_GAME}")
