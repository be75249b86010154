"""Whatever a player does, a game's stored moves replay to its stored state."""

from random import Random

import pytest

from games.engine.minefield import Minefield
from games.services import stats
from tests.engine.reference import Reference, random_move


def assert_replays(stored):
    """By the engine and by the independent reference."""
    board, moves = stored.board, list(stored.moves.all())
    assert [move.number for move in moves] == list(range(1, stored.move_count + 1))
    layout = board.secret_layout()
    field, reference = Minefield.on(layout, stored.engine_rules), reference_for(stored)
    for move in moves:
        field.apply(move.engine_move)
        reference.apply((move.x, move.y), move.action)
    assert stored.cells == field.cells == "".join(reference.picture())
    assert (stored.revealed, stored.marks, stored.hits) == (field.revealed, field.marks, field.hits)
    assert reference.outcome == (stored.status if stored.status in ("won", "lost") else None)
    times = [move.received_ms for move in moves]
    assert times == sorted(times)
    assert all(move.played_ms <= move.received_ms <= stored.elapsed_ms for move in moves)


def reference_for(stored):
    layout = stored.board.secret_layout()
    mines = map(layout.grid.point, layout.mines)
    return Reference(layout.grid.width, layout.grid.height, mines, stored.rules, stored.full_health)


def play_at_random(game, random, time):
    """Batches from two tabs, some sent twice, with pauses between them."""
    stored, numbers = game.stored, {"left": 1, "right": 1}
    reference = reference_for(stored)
    for move in stored.moves.all():
        reference.apply((move.x, move.y), move.action)
    for _ in range(6):
        if reference.outcome:
            break
        moves = []
        for _ in range(random.randint(1, 8)):
            cell, action = random_move(random, reference)
            moves.append("{} {} {}".format(*cell, action))
            if not reference.outcome:
                reference.apply(cell, action)
        time.passes(seconds=random.choice([0, 0.25, 3, 700]))
        if random.random() < 0.15:
            game.then("pause/").then("resume/")
        tab = random.choice(sorted(numbers))
        ages = ",".join(str(random.randrange(5000)) for _ in moves)
        for _ in range(random.choice([1, 1, 2])):
            reply = game.send(";".join(moves), tab=tab, number=numbers[tab], ages=ages)
            assert reply.status_code == 200
        numbers[tab] += len(moves)
    assert game.stored.cells == "".join(reference.picture())


@pytest.mark.parametrize("rules", ["health", "classic", "flag-all"])
def test_stored_moves_replay_to_the_stored_state(time, member, monkeypatch, rules):
    random = Random(rules)
    monkeypatch.setattr("games.services.solver_calls.SystemRandom", lambda: random)
    for start in ("random", "safe", "opening", "safe"):
        game = member.new("square", side=5, mines=8, rules=rules, health=2, start=start)
        game.play("1 1 m; 2 2 q; 3 3 m").then("start-over/").play("5 5 m; 1 1 r")
        play_at_random(game, random, time)
        retry = game.then("start-over/")
        practice = game.then("practice/", move=random.randrange(game.stored.move_count))
        for later in (retry, practice):
            play_at_random(later, random, time)

    games = member.user.games.all()
    for stored in games:
        assert_replays(stored)
    assert {"won", "lost"} <= {stored.status for stored in games}
    assert stats.rebuild(member.user.pk) == []
