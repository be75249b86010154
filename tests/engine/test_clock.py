from datetime import UTC, datetime, timedelta

import pytest

from games.engine.clock import Clock


def after(seconds):
    return datetime(2031, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def reading(clock):
    return clock.elapsed_ms / 1000, clock.interrupted


RUNNING = Clock().started(after(0))


def test_the_clock_stands_until_it_is_started():
    assert reading(Clock().at(after(9999))) == (0, False)


def test_a_pause_stops_the_clock_and_is_remembered():
    paused = RUNNING.paused(after(5))
    assert reading(paused.at(after(65))) == (5, True)
    assert reading(paused.started(after(65)).at(after(70))) == (10, True)


def test_a_pause_before_the_start_interrupts_nothing():
    assert reading(Clock().paused(after(1)).started(after(9)).at(after(10))) == (1, False)


def test_starting_a_running_clock_loses_no_time():
    assert reading(RUNNING.started(after(5)).at(after(7))) == (7, False)


def test_a_stopped_clock_keeps_its_last_reading():
    assert reading(RUNNING.at(after(3)).stopped().at(after(9999))) == (3, False)


@pytest.mark.parametrize(("gap", "is_pause"), [(600, False), (600.001, True), (86_400, True)])
def test_a_gap_of_over_ten_minutes_counts_as_ten_and_as_a_pause(gap, is_pause):
    clock = RUNNING.at(after(gap))
    assert reading(clock) == (600, is_pause)
    assert reading(clock.at(after(gap + 1))) == (601, is_pause)


def test_a_long_game_of_short_gaps_is_not_interrupted():
    assert reading(RUNNING.at(after(500)).at(after(1000)).at(after(1500))) == (1500, False)


def test_parts_of_a_millisecond_add_up():
    clock = RUNNING
    for step in range(1, 1001):
        clock = clock.at(after(step * 0.0009))
    assert clock.elapsed_ms == 900


def test_setting_the_system_time_back_takes_nothing_off():
    assert reading(RUNNING.at(after(5)).at(after(2))) == (5, False)
