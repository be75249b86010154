"""A year of made-up games, written straight to the database. They have results but no moves."""

from datetime import timedelta
from itertools import accumulate, islice
from random import Random
from types import SimpleNamespace

from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone
from tqdm import tqdm

from games.engine.laying import Start, lay_mines
from games.engine.sizes import PRESETS
from games.models import BestTime, Board, CleanRecord, Game, PlayerStats, Status
from games.services.clean_wins import recounted
from games.services.stats import Record
from minesweeper_site.accounts.models import User
from tests.solver.positions import opened

YEAR = timedelta(days=365)
GUEST_SHARE = 0.15
DAILY_SHARE = 0.04
ROWS_AT_A_TIME = 20_000
SIZES = ["small"] * 10 + ["medium"] * 6 + ["expert"] * 3 + ["evil"]
KINDS = ["opening"] * 6 + ["no-guess"] * 3 + ["fair"]
RULES = ["health"] * 6 + ["classic"] * 3 + ["flag-all"]
STATUSES = ["won"] * 55 + ["lost"] * 39 + ["given-up"] * 3 + ["paused"] * 2 + ["playing"]
TYPICAL_MS = {"small": 30_000, "medium": 120_000, "expert": 350_000, "evil": 600_000}


def load(player_count, game_count):
    """Fill an empty database. The first player is the busiest."""
    now = timezone.now()
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size=-500000")  # 500 MB, until it reconnects
    users = User.objects.bulk_create(
        User(username=f"player-{n:05}", date_joined=now - YEAR * (1 - n / player_count))
        for n in range(player_count)
    )
    records = {user.pk: Record(user.pk) for user in users}
    rows = MadeUpYear(list(records), now).rows(game_count)
    rows = iter(tqdm(rows, "Loading", game_count, leave=False, disable=None))
    while piece := list(islice(rows, ROWS_AT_A_TIME)):
        with transaction.atomic():
            insert(Board, [board for board, _ in piece if board])
            insert(Game, [game for _, game in piece])
        for _, game in piece:
            if game["user_id"]:
                is_held = game["moderation"] == "held"
                result = SimpleNamespace(**game, pk=game["id"], is_held=is_held)
                records[game["user_id"]].add(result)
    PlayerStats.objects.bulk_create(row for each in records.values() for row in each.stats.values())
    BestTime.objects.bulk_create(row for each in records.values() for row in each.times.values())
    for start in range(0, player_count, 500):
        CleanRecord.objects.bulk_create(recounted(list(records)[start : start + 500]).values())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Board, Game]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # as its autovacuum would have, over the year
    connection.close()


class MadeUpYear:
    """Each game's player is drawn afresh, so the site has as many players a day as it could."""

    def __init__(self, user_ids, now):
        self.user_ids, self.now, self.random = user_ids, now, Random(1)
        self.keenness = list(accumulate(rank**-0.5 for rank in range(1, len(user_ids) + 1)))
        self.daily_boards, self.daily_entries = {}, set()
        self.samples = {}
        for size, (grid, mine_count, _) in PRESETS.items():
            layout = lay_mines(grid, mine_count, 0, Start.OPENING, self.random)
            self.samples[size] = layout.pack(), opened(layout, 0).cells

    def rows(self, count):
        for number in range(1, count + 1):
            moment = self.now - YEAR * (1 - number / count)
            game = self.game(number, moment)
            yield self.board(game, moment), game

    def game(self, number, moment):
        random = self.random
        is_guest, is_daily = random.random() < GUEST_SHARE, random.random() < DAILY_SHARE
        size, status = "medium" if is_daily else random.choice(SIZES), random.choice(STATUSES)
        user_id = None if is_guest else random.choices(self.user_ids, cum_weights=self.keenness)[0]
        elapsed_ms = int(TYPICAL_MS[size] * random.lognormvariate(0, 0.6))
        won, ended = status == Status.WON, status not in (Status.PAUSED, Status.PLAYING)
        clean = won and random.random() < 0.7
        enters = bool(is_daily and clean and user_id)
        entry = moment.date(), user_id
        enters = enters and entry not in self.daily_entries and not self.daily_entries.add(entry)
        return {
            "id": number,
            "public_id": f"{random.getrandbits(56):014x}",
            "user_id": user_id,
            # A guest stays for about five games.
            "guest_key": f"{hash((number // 33,)) % 2**64:032x}" if is_guest else "",
            "created_at": moment - timedelta(milliseconds=elapsed_ms),
            "updated_at": moment,
            "origin": "daily" if is_daily else "new",
            "first_attempt": True,
            "size": size,
            "board_kind": "no-guess" if is_daily or size == "evil" else random.choice(KINDS),
            "rules": random.choice(RULES),
            "full_health": 1,
            "status": status,
            "cells": self.samples[size][1],
            "clicks": random.randint(80, 300),
            "hits": int(ended and not clean),
            "ever_marked": random.random() < 0.8,
            "first_cell": 0,
            "elapsed_ms": elapsed_ms,
            "ended_at": moment if ended else None,
            "counted_on": moment.date() if ended else None,
            "winning_seconds": elapsed_ms // 1000 if won else None,
            "bbbv": 100 if ended else None,
            "solved_bbbv": 100 if ended else None,
            "ranked": clean and not is_daily,
            "daily_entry": enters,
            "moderation": "held" if clean and random.random() < 0.0001 else "none",
        }

    def board(self, game, moment):
        """Give the game a board, and return it if it is new."""
        day = moment.date() if game["origin"] == "daily" else None
        game["board_id"] = self.daily_boards.setdefault(day, game["id"]) if day else game["id"]
        if game["board_id"] != game["id"]:
            return None
        grid, mine_count, _ = PRESETS[game["size"]]
        return {
            "id": game["id"],
            "width": grid.width,
            "height": grid.height,
            "mine_count": mine_count,
            "start": game["board_kind"],
            "logic": "deep" if game["size"] == "evil" else "any",
            "bitmap": self.samples[game["size"]][0],
            "start_cell": 0,
            "day": day,
            "created_at": game["created_at"],
        }


def insert(model, rows):
    """Several times as fast as `bulk_create`. Fields that the rows leave out get their defaults."""
    if not rows:
        return
    others = [field for field in model._meta.concrete_fields if field.attname not in rows[0]]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    names = ", ".join(map(connection.ops.quote_name, [*rows[0], *(f.column for f in others)]))
    table = f"{model._meta.db_table} ({names})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row([*row.values(), *defaults])
        else:
            values = [[*map(_for_sqlite, row.values()), *defaults] for row in rows]
            places = ", ".join(["%s"] * len(values[0]))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", values)


def _for_sqlite(value):
    return str(value.replace(tzinfo=None)) if hasattr(value, "tzinfo") else value
