"""The CPU time and the queries of every page and action, at a usual size and at ten times that.

uv run python -m tests.benchmarks.width [--against CHECKOUT] [--only WORDS ...] [--seed TEXT]

Each size of each checkout is a real server on a temporary database: a SQLite file, or a new one on
the server that DATABASE_URL names, whose own CPU is not counted. The servers take turns at each
case, on the same seeded inputs, and the table gives medians. Needs Linux.
"""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from tqdm import tqdm

from tests.benchmarks.width.cases import CASES, WIN_AND_NEXT_GAME
from tests.benchmarks.width.inputs import Inputs
from tests.benchmarks.width.inputs.base import UnexpectedAnswerError
from tests.benchmarks.width.report import Result, faults, table, targets
from tests.benchmarks.width.sites import TENFOLD, USUAL, Cost, Site


def main():
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--against", metavar="CHECKOUT", help="another version, with its .venv")
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the table's names")
    parser.add_argument("--seed", default="1", help="other boards, games and puzzles")
    options = parser.parse_args()
    cases = [c for c in CASES if any(word.lower() in str(c).lower() for word in options.only)]
    if not cases:
        parser.error("no action has such a name")
    checkouts = [None, options.against] if options.against else [None]
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(s, each)) for each in checkouts for s in (USUAL, TENFOLD)]
        with ThreadPoolExecutor() as pool:
            list(pool.map(Site.start, sites))
        progress = tqdm(cases, unit="case", leave=False, disable=None)
        results = [Result(case, *medians(case, sites, options.seed)) for case in progress]
    failed = [result for result in results if not (result.usual and result.tenfold)]
    results = [result for result in results if result not in failed]
    shares = targets(results)
    if len(cases) < len(CASES):  # the dearest of a few need not be among the dearest of all
        shares = {case: share for case, share in shares.items() if case.name == WIN_AND_NEXT_GAME}
    print(table(results, shares))
    return 1 if failed or any(faults(each, shares.get(each.case)) for each in results) else 0


def medians(case, sites, seed):
    """A cost for each site, or None for one that cannot do it."""
    costs = {site: [] for site in sites}
    warm_ups = 0 if case.way == "command" else 1  # to load templates and start child processes
    for turn in range(warm_ups + case.turns):
        for site in list(costs)[:: -1 if turn % 2 else 1]:
            try:
                costs[site].append(cost_of(case, site, seed, turn))
            except UnexpectedAnswerError as error:
                tqdm.write(f"Not measured: {case}, by {site.program[1]}: {error}", sys.stderr)
                del costs[site]
    return [
        Cost(*map(median, zip(*costs[site][warm_ups:], strict=True))) if site in costs else None
        for site in sites
    ]


def cost_of(case, site, seed, turn):
    site.fixture("forget_usage")  # rate limits are on, as their counting is part of the cost
    with Inputs(site, seed, turn) as inputs:
        action = case.prepare(inputs)
        site.seed(inputs.board_seed)
        return site.measure(action)


if __name__ == "__main__":
    sys.exit(main())
