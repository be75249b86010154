"""Some players in a room, and the rounds that they play there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import cycle
from random import Random

from games.demo.bot import Bot, in_batches
from games.demo.clock import clock_at
from games.models import Game
from games.players import Player
from games.rooms.forms import RoomForm
from games.rooms.models import Room, Round
from games.rooms.services import members, rooms, rounds, timekeeping
from games.services.play import make_moves
from games.services.step import Batch

# Batches are small, because a round stops waiting for a player whose first move is late.
_MOVES_IN_A_BATCH = 8
_BETWEEN_ROUNDS = timedelta(seconds=20)


@dataclass
class RoomVisit:
    players: Sequence[tuple[Player, Bot]]  # the first is the host
    now: datetime
    kind: str
    size: str
    round_count: int
    is_listed: bool

    def play(self, random: Random) -> None:
        form, host = RoomForm({"kind": self.kind, "size": self.size}), self.players[0][0]
        form.full_clean()
        with clock_at(self.now):
            room = rooms.open_room(host, is_listed=self.is_listed, **form.terms())
            for player, _ in self.players:
                members.join(player, room, nickname="")
        for _ in range(self.round_count):
            self._play_a_round(host, room, random)
        if self.is_listed:
            rooms.mark_active([room.pk])

    def _play_a_round(self, host: Player, room: Room, random: Random) -> None:
        with clock_at(self.now + _BETWEEN_ROUNDS):
            rounds.start_round(host, room)
        round = room.rounds.latest("number")
        with clock_at(round.starts_at):
            timekeeping.advance_round(round.pk)
        self.now = round.starts_at
        for at, player, game, batch in sorted(self._turns(round, random), key=lambda turn: turn[0]):
            if round.is_out_of_time(at):
                break
            with clock_at(at):
                make_moves(player, game.public_id, batch)
            self.now = at
        with clock_at(self.now):
            rounds.end_round(host, room)

    def _turns(
        self, round: Round, random: Random
    ) -> Iterator[tuple[datetime, Player, Game, Batch]]:
        """Every batch of the round. Teammates take turns, at the pace of the first of them."""
        crews: dict[Game, list[tuple[Player, Bot]]] = {}
        for entry, entrant in zip(round.entries.order_by("member"), self.players, strict=True):
            assert entry.game is not None
            crews.setdefault(entry.game, []).append(entrant)
        for game, crew in crews.items():
            moves = crew[0][1].timed_moves(game, round.starts_at, random)
            for (at, batch), (player, _) in zip(in_batches(moves, _MOVES_IN_A_BATCH), cycle(crew)):
                yield at, player, game, batch
