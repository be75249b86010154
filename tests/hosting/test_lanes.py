"""Clients take turns at a lane's threads, and each bound holds."""

import asyncio
import threading
from contextlib import ExitStack

import pytest
from django.urls import resolve

from games.models.ids import ID_LENGTH
from minesweeper_site.common.failures import Outages
from minesweeper_site.common.lanes import (
    HEAVY_LANE,
    MAIN_LANE,
    PASSWORD_LANE,
    Client,
    Lane,
    Quota,
    Turns,
    lane_for,
)
from minesweeper_site.common.refusals import TooManyError, UnavailableError
from minesweeper_site.common.threads import Threads, is_heavy_thread

GAME = f"/games/{'a' * ID_LENGTH}/"


def new_lane(threads):
    requests = Quota(for_an_address=100, in_all=100)
    return Lane(Threads("test", threads), Turns(for_a_browser=1, for_an_address=2), requests)


async def queued(lane, clients, work):
    """A task for each, once all have gone as far as they can without a thread's help."""
    tasks = [asyncio.create_task(lane.run(client, work, client)) for client in clients]
    await asyncio.sleep(0)
    return tasks


def order_of(clients):
    gate, order = threading.Event(), []

    def work(client):
        gate.wait()
        order.append(client)

    async def run():
        tasks = await queued(lane, clients, work)
        gate.set()
        await asyncio.gather(*tasks)

    lane = new_lane(threads=1)
    asyncio.run(run())
    assert sorted(order) == sorted(clients)
    return order


def test_a_classmate_waits_for_one_of_a_greedy_browsers_requests():
    greedy, classmate = Client("school", "greedy"), Client("school", "classmate")
    assert order_of([greedy] * 30 + [classmate]).index(classmate) == 1


def test_made_up_cookies_put_only_an_addresses_share_ahead_of_others():
    greedy, other = [Client("greedy", str(number)) for number in range(30)], Client("other", "")
    assert order_of([*greedy, other]).index(other) == 2


def test_those_who_wait_hold_no_thread_and_leave_nothing_behind():
    lane, gate = new_lane(threads=2), threading.Event()

    async def run():
        stuck = await queued(lane, [Client("greedy", "")] * 30, lambda _: gate.wait())
        try:
            assert await asyncio.wait_for(lane.run(Client("other", ""), abs, -1), 60) == 1
            stuck.pop().cancel()
        finally:
            gate.set()
        await asyncio.gather(*stuck)

    asyncio.run(run())
    assert not lane.turns._queues


def test_work_that_waited_through_an_outage_is_refused_untried(monkeypatch):
    gate, tried = threading.Event(), []

    def work(client):
        gate.wait()
        tried.append(client)
        monkeypatch.setattr(Outages, "count", Outages.count + 1)

    async def run():
        tasks = await queued(new_lane(threads=1), [Client("a", "")] * 5, work)
        gate.set()
        return await asyncio.gather(*tasks, return_exceptions=True)

    assert [type(outcome) for outcome in asyncio.run(run())[1:]] == [UnavailableError] * 4
    assert len(tried) == 1


def test_a_quota_holds_for_each_address_and_in_all_until_it_is_given_back():
    quota = Quota(for_an_address=3, in_all=5)
    with ExitStack() as held:
        held.enter_context(quota.hold("a", 3))
        with pytest.raises(TooManyError):
            held.enter_context(quota.hold("a"))
        held.enter_context(quota.hold("b", 2))
        with pytest.raises(UnavailableError):
            held.enter_context(quota.hold("c"))
    with quota.hold("a", 3), quota.hold("c", 2):
        assert quota._held == {"a": 3, "c": 2}
    assert not quota._held


def test_without_rate_limits_only_the_bound_in_all_holds(settings):
    settings.RATE_LIMITS, quota = False, Quota(for_an_address=3, in_all=5)
    with quota.hold("a", 5), pytest.raises(UnavailableError):
        quota.require_capacity("a", 1)


def test_only_the_heavy_lanes_threads_are_heavy():
    async def run():
        return [await lane.run(Client("", ""), is_heavy_thread) for lane in (MAIN_LANE, HEAVY_LANE)]

    assert asyncio.run(run()) == [False, True]


@pytest.mark.parametrize(
    ("lane", "requests"),
    [
        (MAIN_LANE, f"POST {GAME}moves/, POST {GAME}next/, POST {GAME}pause/, GET {GAME}"),
        (MAIN_LANE, "POST /games/new/, POST /daily/, GET /live/, GET /healthz, GET /"),
        (MAIN_LANE, "GET /accounts/login/, POST /rooms/ABCD/start/, GET /rooms/ABCD/board/"),
        (HEAVY_LANE, f"GET {GAME}replay/, HEAD {GAME}export/, POST {GAME}hint/, POST /analyse/"),
        (PASSWORD_LANE, "POST /accounts/login/, POST /accounts/delete/"),
        (HEAVY_LANE, "GET /accounts/data.json"),
        (HEAVY_LANE, "POST /replays/, POST /games/import/, GET /rooms/ABCD/rounds/1/"),
        (HEAVY_LANE, "GET /rooms/ABCD/"),
        (HEAVY_LANE, "GET /admin/stats/, POST /admin/games/game/, GET /games/history.csv"),
    ],
)
def test_play_and_heavy_views_are_in_different_lanes(lane, requests):
    for method, path in map(str.split, requests.split(", ")):
        assert lane_for(method, resolve(path)) is lane, path
