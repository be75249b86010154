"""Mastery, streaks and efficiency on made-up histories, against the plainest way to count them."""

from fractions import Fraction
from importlib import import_module
from random import Random
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.engine.layout import Layout
from games.engine.sizes import PRESETS
from games.models import BestTime, Board, CleanRecord, Status
from games.modes import New
from games.players import Player
from games.services import results, stats
from games.services.starting import create_game
from minesweeper_site.accounts.models import User

pytestmark = pytest.mark.usefixtures("time", "db")

GRID = PRESETS["small"].grid
LAYOUT = Layout.of(GRID, [2, 7, 12, 17, 27, 30, 40, 44, 54, 58])


def begun(user, start="opening", **state):
    """A small game that has just gone past its opening."""
    now = timezone.now()
    board = Board.objects.create(
        width=8, height=8, mine_count=10, start=start, bitmap=LAYOUT.pack()
    )
    state = {"past_opening_at": now, "clicks": 30, "elapsed_ms": 40_000, **state}
    terms = {"size": "small", "rules": "health", "health": 3, "first_cell": 0}
    return create_game(Player(user.pk), New, board, now, **terms, **state)


def play_a_history(user, time, random, length):
    """Games end in any order, or never. Returns them in the order in which they began."""
    games, waiting, skill = [], [], 0.9
    for _ in range(length):
        time.passes(minutes=random.choice([1, 5, 300]))
        skill = random.choice([0.3, 0.7, 0.95]) if random.random() < 0.03 else skill
        game = begun(
            user,
            start="fair" if random.random() < 0.15 else "opening",
            hits=int(random.random() > skill),
            hinted=random.random() < 0.03,
            interrupted=random.random() < 0.1,
            ever_marked=random.random() < 0.7,
            clicks=random.randint(20, 26),
            elapsed_ms=random.choice([10, *[30_000, 40_000, 50_000] * 10]),  # 10 ms is held
        )
        games.append(game)
        waiting.append(game)
        if random.random() < 0.9:
            time.passes(seconds=30)
            count = 2 if len(waiting) > 1 and random.random() < 0.08 else 1
            ending = [waiting.pop(), *[waiting.pop(0) for _ in range(count - 1)]]
            statuses = [Status.WON] * 20 + [Status.LOST, Status.GIVEN_UP]
            results.end_games({each: random.choice(statuses) for each in ending})
    return games


def by_brute_force(games):
    """Mastery, the longest streak and the present one."""
    games = [game for game in games if not game.is_voided]
    while not games[-1].has_ended:
        games.pop()
    clean = [g.status == "won" and not (g.hits or g.hinted or g.is_held) for g in games]
    streaks = "".join("w" if each else " " for each in clean).split(" ")
    mastery = max(sum(clean[start : start + 100]) for start in range(len(clean)))
    return mastery, max(map(len, streaks)), len(streaks[-1])


def assert_right(user):
    for kind in ("opening", "fair"):
        games = list(user.games.filter(board_kind=kind).order_by("pk"))
        row = user.clean_records.get(board_kind=kind)
        assert (row.mastery, row.best_streak, row.streak) == by_brute_force(games)
    for row in user.best_times.all():
        wins = user.games.ranked_wins().filter(board_kind=row.board_kind, counted_on__gte=row.since)
        best = min(
            (win for win in wins if not (row.no_flag and win.ever_marked)),
            key=lambda win: (Fraction(win.clicks, win.bbbv), win.elapsed_ms),
        )
        found = row.efficient_game
        assert (found.clicks, found.elapsed_ms) == (best.clicks, best.elapsed_ms)
    assert stats.rebuild(user.pk, dry_run=True) == []


@pytest.mark.parametrize("seed", range(4))
def test_running_figures_match_a_count_of_every_window(time, seed):
    user, random = User.objects.create(username="ann"), Random(seed)
    games = play_a_history(user, time, random, 260)
    assert_right(user)
    results.pass_result(*(game.pk for game in games if game.is_held))
    results.void_result(*(game.pk for game in random.sample(games, 20)))
    assert_right(user)


def test_the_migration_gives_stored_games_the_same_figures(time, monkeypatch):
    users = [User.objects.create(username=name) for name in ("ann", "bob", "cy")]
    for seed, user in enumerate(users):
        games = play_a_history(user, time, Random(seed), 140)
        results.void_result(games[5].pk)
    CleanRecord.objects.all().delete()
    BestTime.objects.update(efficiency=1, efficient_ms=1, efficient_game=games[0])

    migration = import_module("games.migrations.0018_fill_efficiency_and_clean_records")
    monkeypatch.setattr(migration, "PLAYERS_AT_A_TIME", 2)
    for fill in (migration.fill_efficiencies, migration.fill_clean_records):
        fill(apps, SimpleNamespace(connection=connection))
    for user in users:
        assert_right(user)


def test_any_number_of_games_end_in_the_same_queries(time):
    def queries_to_end(count):
        users = [User.objects.create(username=f"{count}-{n}") for n in range(count)]
        saved = [begun(user) for user in users]
        time.passes(seconds=1)
        counts = []
        for games in ([begun(user) for user in users], saved):
            with CaptureQueriesContext(connection) as queries:
                results.end_games(dict.fromkeys(games, Status.WON))
            counts.append(len(queries))
        assert {user.clean_records.get().best_streak for user in users} == {2}
        return counts

    assert queries_to_end(1) == queries_to_end(6)


def test_a_rebuild_names_and_corrects_each_wrong_record():
    user = User.objects.create(username="ann")
    results.end_game(begun(user, start="fair", ever_marked=True), Status.WON)
    CleanRecord.objects.update(mastery=7)
    BestTime.objects.filter(span="all").update(efficient_ms=5)
    assert stats.in_doubt([user.pk]) == [user.pk]
    assert stats.rebuild(user.pk) == [
        "best time (small, fair, all) efficient_ms: 5 stored, 40000 by the games",
        "clean wins (small, fair) mastery: 7 stored, 1 by the games",
    ]
    assert stats.in_doubt([user.pk]) == []


def test_a_game_that_was_never_past_its_opening_counts_only_if_it_ends(time):
    user = User.objects.create(username="ann")
    opened = begun(user, past_opening_at=None)
    for _ in range(2):
        time.passes(seconds=1)
        results.end_game(begun(user), Status.WON)
    assert user.clean_records.get().latest == "11"
    time.passes(seconds=1)
    results.end_game(opened, Status.GIVEN_UP)
    assert user.clean_records.get().latest == "110"
    assert stats.rebuild(user.pk) == []
