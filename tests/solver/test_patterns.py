from itertools import product

import pytest

from games.solver.explanations import explain
from games.solver.hints import hint
from tests.solver.positions import drawn, reveal
from tests.solver.test_hints import assert_proven

# What the player sees, the total of mines, and the name. A `*` is a mine that is known.
PLAIN = [
    ("##### ##### 11111 .....", 4, "1-1"),
    ("##### ##### ##1## 11111 .....", 6, "1-1"),
    ("###### ###### #3212# #1..1#", 5, "1-2"),
    ("### ### 121 ...", 3, "1-2-1"),
    ("####### ####### 1212121 .......", 7, "1-2-1"),
    ("#### #### 1221 ....", 4, "1-2-2-1"),
    ("##*2 ##*3 ***2 2321", 5, "mine-count"),
    ("##*2 ##*3 13*2 .111", 4, "mine-count"),
]
REDUCED = [
    ("##### ##### 22222 *11*1", 6, "1-1"),
    ("###### ##213* ##2.11 ##1...", 7, "1-2"),
    ("### ### 232 1*1", 4, "1-2-1"),
    ("#### #### 2332 *11*", 6, "1-2-2-1"),
]
# Each has a safe cell, and looks like a pattern that it is not.
NEAR_MISSES = {
    "a 1-1 that has its mine already": ("### #*# 111 ...", 2, None),
    "a 1-1 corner to corner": ("1#### #1### #####", 4, None),
    "a 1-1 with a gap": ("*3### ##1#1 ##### #####", 7, None),
    "a 2-2": ("2#### 2#### #####", 5, None),
    "a 1-3": ("#13## ##### #####", 5, None),
    "a 1-2 with a gap": ("1#2 ### ###", 3, None),
    "a 1-2-1 bent round a corner": (".1## 12## #### ####", 4, None),
    "a 1-2-2 with no second 1": ("#1..1# #3122# ###### ######", 6, "1-2"),
}


def orientations(drawing):
    for turned, mirrored, flipped in product([False, True], repeat=3):
        rows = drawing.split()
        rows = list(map("".join, zip(*rows, strict=True))) if turned else rows
        rows = [row[::-1] for row in rows] if mirrored else rows
        yield " ".join(rows[::-1] if flipped else rows)


def names(drawing, mine_count):
    """The pattern and whether it is reduced, in all eight orientations."""
    found = []
    for position in (drawn(each, mine_count) for each in orientations(drawing)):
        advice = hint(position)
        assert_proven(position, advice)
        found.append(
            advice.pattern_match and (advice.pattern_match.pattern, advice.pattern_match.is_reduced)
        )
    return found


@pytest.mark.parametrize(("drawing", "mine_count", "name"), PLAIN)
def test_a_pattern_is_named_in_every_orientation(drawing, mine_count, name):
    assert names(drawing, mine_count) == [(name, False)] * 8


@pytest.mark.parametrize(("drawing", "mine_count", "name"), REDUCED)
def test_so_is_its_reduced_form(drawing, mine_count, name):
    assert names(drawing, mine_count) == [(name, True)] * 8


@pytest.mark.parametrize(("drawing", "mine_count", "name"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_a_near_miss_is_not_named(drawing, mine_count, name):
    assert [found and found[0] for found in names(drawing, mine_count)] == [name] * 8


def test_a_sighting_holds_all_of_the_patterns_numbers_and_a_blunder_has_one_too():
    position = drawn("#### #### 1221 ....", 4)
    assert hint(position).pattern_match.clues == (8, 9, 10, 11)
    assert explain(position, reveal(position.grid, 5)).pattern_match == hint(position).pattern_match
