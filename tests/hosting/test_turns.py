from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from minesweeper_site.hosting import turns


@pytest.mark.parametrize(("longest_turn", "overtakes"), [(60, False), (0.001, True)])
def test_a_request_waits_for_a_quick_one_but_not_for_a_slow_one(
    monkeypatch, longest_turn, overtakes
):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", longest_turn)
    began, may_finish, second_ran = Event(), Event(), Event()
    application = turns.TakingTurns(lambda work, _: work())
    with ThreadPoolExecutor(2) as pool:
        pool.submit(application, lambda: (began.set(), may_finish.wait(60)), None)
        began.wait(60)
        pool.submit(application, second_ran.set, None)
        assert second_ran.wait(30 if overtakes else 0.1) == overtakes
        may_finish.set()
    assert second_ran.is_set()
