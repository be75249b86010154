from types import SimpleNamespace

import pytest

from tests.scheduling import in_queues, shares


def items_of(kind, count, *markers):
    fixtures = ["browser"] if kind in ("tour", "browser") else []
    marks = dict.fromkeys(markers, True)
    return [
        SimpleNamespace(kind=kind, path=n, fixturenames=fixtures, get_closest_marker=marks.get)
        for n in range(count)
    ]


def suite(quick):
    return [
        *items_of("quick", quick),
        *items_of("slow", 23, "slow"),
        *items_of("browser", 17, "slow"),
        *items_of("tour", 7, "slow", "tour"),
    ]


@pytest.mark.parametrize("workers", [1, 2, 6, 60])
@pytest.mark.parametrize("quick", [0, 3, 101])
def test_each_test_runs_once(quick, workers):
    items = suite(quick)
    assert sorted(map(id, in_queues(items, workers))) == sorted(map(id, items))


def test_each_worker_has_a_share_of_the_slow_tests_and_ends_with_quick_ones():
    for queue in shares(in_queues(suite(101), 6), 6):
        kinds = [item.kind for item in queue]
        assert set(kinds[kinds.index("quick") :]) == {"quick"}
        assert set(kinds) == {"tour", "browser", "slow", "quick"}
