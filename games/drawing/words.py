"""Figures and events, as people read and hear them."""

from games.drawing.cells import STATES
from games.engine.position import COVERED
from games.models import Game, Status
from games.services.play import Played
from minesweeper_site.common.english import counted


def duration(milliseconds: int) -> str:
    hundredths = milliseconds // 10
    minutes, rest = divmod(hundredths, 6000)
    return f"{minutes}:{rest / 100:05.2f}" if minutes else f"{rest / 100:.2f} s"


def outcome(game: Game) -> str:
    if game.status == Status.WON:
        return f"You won in {duration(game.elapsed_ms)}"
    return "Mine hit, game lost" if game.status == Status.LOST else "Game given up"


def summary(played: Played) -> str:
    """What a batch of moves did, for the live region."""
    game = played.game
    if game.has_ended:
        return outcome(game)
    if not played.changed:
        return "Nothing changed"
    parts = []
    if played.hits:
        mines = "Mine" if played.hits == 1 else f"{played.hits} mines"
        parts.append(f"{mines} hit, {game.health} health left")
    if played.revealed:
        parts.append(f"{counted(played.revealed, 'cell')} revealed")
    if len(played.changed) == 1 and not played.hits:
        (index,) = played.changed
        cell, point = game.cells[index], game.board.grid.point(index)
        if played.revealed:
            return f"{parts[0]}: {STATES[cell].spoken.lower()}"
        note = "Cleared" if cell == COVERED else STATES[cell].spoken
        return f"{note} at {point}, {counted(game.mines_left, 'mine')} left"
    return ". ".join(parts) or f"{counted(game.mines_left, 'mine')} left"


def daily_result(game: Game, streak: int) -> str:
    """To copy and share. It says nothing of where anything is."""
    hearts = "♥" * game.health + "♡" * (game.full_health - game.health)
    if game.status == Status.WON:
        result = f"cleared in {duration(game.elapsed_ms)}"
    else:
        result = f"{game.progress}% cleared"
    run = f", {streak}-day streak" if streak > 1 else ""
    return f"Minesweeper daily {game.board.day}: {result} {hearts}{run}"
