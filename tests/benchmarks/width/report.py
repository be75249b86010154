"""The bounds, and the table."""

from typing import NamedTuple

from tests.benchmarks.width.cases import WIN_AND_NEXT_GAME
from tests.benchmarks.width.sites import Cost
from tests.benchmarks.width.ways import Case

# At ten times the size, as multiples of the usual cost: for a job that stays the same, and for one
# that grows tenfold. They leave room for deeper indexes and colder caches, but not for a square.
MOST_GROWTH = {False: Cost(ms=2, queries=1.25), True: Cost(ms=15, queries=11)}
NOISE = Cost(ms=2, queries=3)  # allowed on top, since the cheapest actions take under 1 ms

DEAREST = 10
MOST_FOR_THE_DEAREST = 0.5
MOST_FOR_A_WIN = 0.4


class Result(NamedTuple):
    """Each cost is a median. The other checkout's are None if it cannot do the action."""

    case: Case
    usual: Cost
    tenfold: Cost
    other_usual: Cost | None = None
    other_tenfold: Cost | None = None


def targets(results):
    """The most CPU that a case may take at the usual size, as a share of the other checkout's.

    An action is as dear as its dearest case. Its other cases are held to the target too, unless
    they are cheaper than the last of the dearest actions.
    """
    costs = {r.case: r.other_usual.ms for r in results if r.other_usual and not r.case.is_hosting}
    actions = {}
    for case in sorted(costs, key=costs.get, reverse=True):
        actions.setdefault(case.action, costs[case])
    least = min(list(actions.values())[:DEAREST], default=0)
    shares = {case: MOST_FOR_THE_DEAREST for case, ms in costs.items() if ms >= least}
    return shares | {case: MOST_FOR_A_WIN for case in costs if case.name == WIN_AND_NEXT_GAME}


def faults(result, target=None):
    limits = zip(result.usual, result.tenfold, MOST_GROWTH[result.case.grows], NOISE, strict=True)
    found = [
        f"{what} faster than the job"
        for what, (usual, tenfold, most, noise) in zip(
            ("CPU grows", "queries grow"), limits, strict=True
        )
        if tenfold > most * usual + noise
    ]
    if target and result.usual.ms > target * result.other_usual.ms:
        found.append("misses its target")
    return found


def table(results, shares):
    """Markdown: those outside their bounds first, and then the dearest at the usual size."""
    headings = ["Action", "CPU ms", "at 10×", "Queries", "at 10×", "Job", "Growth"]
    if compares := any(result.other_usual for result in results):
        headings += ["Other's ms", "at 10×", "Share", "at 10×", "Target"]
    rows = [[*headings, "Fault"], ["---"] * (len(headings) + 1)]
    found = {result: faults(result, shares.get(result.case)) for result in results}
    for result in sorted(results, key=lambda each: (not found[each], -each.usual.ms)):
        case, usual, tenfold, *others = result
        row = [str(case), f"{usual.ms:.1f}", f"{tenfold.ms:.1f}"]
        row += [f"{usual.queries:.0f}", f"{tenfold.queries:.0f}"]
        row += ["10×" if case.grows else "1×", f"{tenfold.ms / usual.ms:.1f}×"]
        if compares:
            pairs = zip((usual, tenfold), others, strict=True)
            row += [f"{other.ms:.1f}" if other else "" for other in others]
            row += [f"{ours.ms / other.ms:.2f}×" if other else "" for ours, other in pairs]
            row += [f"{shares[case]}×" if case in shares else ""]
        rows.append([*row, ", ".join(found[result])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
