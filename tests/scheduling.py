"""The order in which parallel workers get the tests.

xdist cuts the list of tests into one queue for each worker, and a worker that runs out takes from
the end of another's. So each queue gets a share of every kind of slow test first, and quick tests
last: no core then stands idle behind one long test. A share is an unbroken run of tests, so few
workers need to build any one module's fixtures.
"""

from itertools import islice


def shares(items, count):
    """Cuts a list as xdist does."""
    rest, left, cut = iter(items), len(items), []
    for remaining in range(count, 0, -1):
        cut.append(list(islice(rest, left // remaining)))
        left -= len(cut[-1])
    return cut


def in_queues(items, workers):
    tours, in_browser, other_slow, quick = [], [], [], []
    for item in items:
        if "browser" in item.fixturenames:
            (tours if item.get_closest_marker("tour") else in_browser).append(item)
        else:
            (other_slow if item.get_closest_marker("slow") else quick).append(item)
    other_slow.sort(key=lambda item: item.path)  # pytest-django has parted them by database use

    queues, fillers = [], iter(quick)
    kinds = (shares(kind, workers) for kind in (items, tours, in_browser, other_slow))
    for number, (whole, tour, browser, slow) in enumerate(zip(*kinds, strict=True)):
        # Half the workers begin without a browser, so that work mixes with waiting. The last one
        # has the longest tours, and begins with those.
        begins_with_tour = (workers - number) % 2
        queue = [*tour, *browser, *slow] if begins_with_tour else [*slow, *tour, *browser]
        queues += [*queue, *islice(fillers, max(len(whole) - len(queue), 0))]
    return [*queues, *fillers]
