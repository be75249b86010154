"""Fills a site with the longest names, times and counts. It runs in the server's own shell.

Games are really played, so that every page has what it needs. Their figures are then stretched.
"""

import json
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from games.days import site_today
from games.engine.position import COVERED
from games.engine.sizes import PRESETS
from games.models import BestTime, CleanRecord, Game, PlayerStats, StoredMove
from games.players import Player
from games.rooms.forms import RoomForm
from games.rooms.models import Entry, Round
from games.rooms.services import members, rooms, rounds, timekeeping
from games.selectors.tables import ROWS_ON_A_PAGE
from games.services import daily, saves, sharing, starting
from games.services.play import make_moves
from games.services.step import Batch
from games.training.models import Attempt, Learner
from games.training.services import puzzles
from minesweeper_site.accounts.models import User
from tests.boards import careful_moves
from tests.browser.tour import LONG_NAME
from tests.visitors import PASSWORD

COUNT = 8_888_888
HOURS_MS = 88 * 3_600_000 + 2_888_880
RIVALS = ROWS_ON_A_PAGE + 2  # all faster, so the tourist's own line is beyond the first page


def fill():
    """Prints the paths of the pages that the tour could not guess."""
    names = [f"{LONG_NAME[:-2]}{number:02}" for number in range(RIVALS)]
    rivals = [Player(User.objects.create_user(name).pk) for name in names]
    tourist = Player(User.objects.create_superuser(LONG_NAME, password=PASSWORD).pk)
    everyone = [*rivals, tourist]

    for days_ago in range(12, 0, -1):
        then = timezone.now() - timedelta(days=days_ago)
        _win(tourist, _begin(tourist, "small", "opening", then), then)
    for player in everyone:
        _win(player, _begin(player, "small", "no-guess"))
        won = _win(player, _begin(player, "small", "opening"))
        _win(player, daily.start_daily(player, site_today()))
    challenge = sharing.issue_challenge(tourist, won.public_id)
    for player in rivals:
        _win(player, sharing.accept_challenge(player, challenge))
    expert = _win(tourist, _begin(tourist, "expert", "no-guess"))
    saved = _begin(tourist, "expert", "opening")
    saves.save(tourist, saved.public_id, "W" * 60)
    for _ in range(3):
        puzzle = puzzles.next_puzzle(tourist, None)
        puzzles.answer(tourist, puzzle, puzzle.position.cells.index(COVERED))
    race, co_op = (_room_after_a_round(kind, tourist, rivals) for kind in ("race", "co-op"))

    _stretch(tourist)
    games = {"won": won, "expert": expert, "saved": saved}
    pages = {**games, "challenge": challenge, "race": race, "co-op": co_op}
    print(json.dumps({name: each.get_absolute_url() for name, each in pages.items()}))


def _begin(player, size, start, now=None):
    grid, mine_count, _ = PRESETS[size]
    terms = {"start": start, "rules": "health", "health": 3, "now": now}
    game = starting.new_game(player, size, grid, mine_count, **terms)
    return make_moves(player, game.public_id, Batch("4 4 r"), now).game


def _win(player, game, now=None):
    now = (now or timezone.now()) + timedelta(milliseconds=5)
    if moves := careful_moves(game.board.secret_layout(), game.cells):
        make_moves(player, game.public_id, Batch(";".join(moves)), now)
    return game


def _room_after_a_round(kind, host, rivals):
    form = RoomForm({"kind": kind, "size": "medium"})
    assert form.is_valid(), form.errors
    room = rooms.open_room(host, is_listed=True, **form.terms())
    for player in [*rivals, host]:
        members.join(player, room, "")
    rounds.start_round(host, room)
    room.rounds.update(starts_at=timezone.now())  # with no countdown
    round = Round.objects.get(room=room)
    timekeeping.advance_round(round.pk)
    for player in [*rivals[:3], host] if kind == "race" else [host]:
        _win(player, round.entries.get(member__user=player.user_id).game)
    rounds.end_round(host, room)
    return room


def _stretch(tourist):
    for model in (Game, BestTime, Entry):
        model.objects.update(elapsed_ms=F("elapsed_ms") + HOURS_MS)
    for model in (Game, BestTime):
        model.objects.filter(user=tourist.user_id).update(elapsed_ms=F("elapsed_ms") + 60_000)
    Game.objects.exclude(winning_seconds=None).update(winning_seconds=F("elapsed_ms") / 1000)
    StoredMove.objects.filter(number__gt=1).update(played_ms=HOURS_MS, received_ms=HOURS_MS)
    counts = ("wins", "losses", "ranked_wins", "streak", "best_streak")
    PlayerStats.objects.update(**dict.fromkeys(counts, COUNT))
    PlayerStats.objects.filter(size="all").update(losses=COUNT // 8)
    BestTime.objects.update(efficient_ms=F("efficient_ms") + HOURS_MS)
    CleanRecord.objects.exclude(mastery=0).update(mastery=100, streak=COUNT, best_streak=COUNT)
    Entry.objects.exclude(points=0).update(points=F("points") + 8000)
    Learner.objects.update(rating=2888)
    Attempt.objects.update(rating=F("rating") + 1500, rating_change=-888)
