"""Writes rows that would take too long to make by playing, with the measured checkout's models.

It runs in that checkout's Python, so all that it imports must exist in each version compared.
Each line of standard input names a function and its arguments, and gets a line of JSON back.
"""

# ruff: noqa: E402  # models can be imported only after django.setup()
import json
import sys
from collections import defaultdict
from datetime import timedelta
from itertools import cycle, islice
from random import Random

import django

django.setup()

from django.apps import apps
from django.contrib.auth.tokens import default_token_generator
from django.db import connection, transaction
from django.db.models import F
from django.test import Client
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from games.models import Board, Game, StoredMove
from games.rooms.models import Round
from games.services import stats
from games.training.models import Attempt, Learner, StoredPuzzle
from minesweeper_site.accounts.models import User
from tests.benchmarks.scale_data import load  # noqa: F401


def create(model, fields):
    return apps.get_model(model).objects.create(**fields).pk


def values(model, field, filters):
    rows = apps.get_model(model).objects.filter(**filters).order_by("pk")
    return list(rows.values_list(field, flat=True))


def update(model, filters, fields):
    apps.get_model(model).objects.filter(**filters).update(**fields)


def forget_usage():
    apps.get_model("hosting.Usage").objects.all().delete()


def account(name, password, fields):
    """Returns its key and a session's."""
    user, client = User.objects.create_user(name, password=password, **fields), Client()
    client.force_login(user)
    return user.pk, client.session.session_key


def reset_token(user_id):
    token = default_token_generator.make_token(User.objects.get(pk=user_id))
    return urlsafe_base64_encode(str(user_id).encode()), token


def board_of(public_id):
    """The game's cells, and which of them are mines."""
    game = Game.objects.get(public_id=public_id)
    return game.cells, list(game.board.secret_layout().mines)


def _copy(row, **changes):
    fields = [f.attname for f in row._meta.concrete_fields if not (f.primary_key or f.unique)]
    return type(row)(**{name: getattr(row, name) for name in fields} | changes)


@transaction.atomic
def copy_games(public_ids, count, owner, hours_apart=0):
    """Copies of these games in rotation, with boards and moves of their own. Returns their IDs."""
    random, now = Random(count), timezone.now()
    originals = Game.objects.select_related("board").in_bulk(public_ids, field_name="public_id")
    sources = [originals[each] for each in islice(cycle(public_ids), count)]
    boards = Board.objects.bulk_create(_copy(game.board) for game in sources)
    games = []
    for number, (source, board) in enumerate(zip(sources, boards, strict=True)):
        game = _copy(source, board_id=board.pk, **{"user_id": None, "guest_key": "", **owner})
        if game.ended_at:
            game.ended_at = game.updated_at = now - timedelta(hours=hours_apart * (count - number))
            game.elapsed_ms = int(600 * game.move_count * random.lognormvariate(0, 0.3))
            game.created_at = game.ended_at - timedelta(milliseconds=game.elapsed_ms)
            game.counted_on = game.counted_on and game.ended_at.date()
        games.append(game)
    copies = defaultdict(list)
    for source, game in zip(sources, Game.objects.bulk_create(games), strict=True):
        copies[source].append(game.pk)
    for source, keys in copies.items():
        _copy_moves(source, keys)
        if upload := getattr(source, "upload", None):
            player = f"{upload.owner.rstrip('0123456789')}{owner['user_id']}"
            type(upload).objects.bulk_create(
                _copy(upload, game_id=key, owner=player, fingerprint=key) for key in keys
            )
    if user_id := owner.get("user_id"):
        stats.rebuild(user_id)
    return [game.public_id for game in games]


def _copy_moves(source, game_keys):
    """In SQL, because there can be a million."""
    names = [f.column for f in StoredMove._meta.concrete_fields if f.name not in ("id", "game")]
    connection.cursor().execute(
        f"INSERT INTO games_move (game_id, {', '.join(names)}) "
        f"SELECT game.id, {', '.join(f'move.{name}' for name in names)} "
        "FROM games_game game CROSS JOIN games_move move "
        f"WHERE move.game_id = {source.pk} AND game.id IN ({', '.join(map(str, game_keys))})"
    )


@transaction.atomic
def fill_puzzles(user_id, count):
    """Copies of the stored puzzles at all ratings. This player has answered nine in ten."""
    random, now = Random(count), timezone.now()
    originals = islice(cycle(StoredPuzzle.objects.filter(source=None)), count)
    puzzles = StoredPuzzle.objects.bulk_create(
        _copy(puzzle, rating=random.uniform(600, 2200)) for puzzle in originals
    )
    learner, _ = Learner.objects.get_or_create(user_id=user_id)
    Attempt.objects.bulk_create(
        Attempt(
            learner=learner,
            puzzle=puzzle,
            theme=puzzle.theme,
            cell=0,
            answered_at=now - timedelta(hours=number),
            was_right=random.random() < 0.7,
            rating=random.gauss(learner.rating, 50),
        )
        for number, puzzle in enumerate(puzzles[: count * 9 // 10])
    )


@transaction.atomic
def skip_countdown(code):
    rounds = Round.objects.filter(room__code=code, is_opened=False)
    countdown = timedelta(seconds=3)
    Game.objects.filter(board__round__in=rounds).update(due_at=F("due_at") - countdown)
    rounds.update(starts_at=F("starts_at") - countdown)


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), flush=True)
