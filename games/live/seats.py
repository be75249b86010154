"""One socket's place at one game: its moves, and what it has been told."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from django.http import HttpRequest

from games import access
from games.live.copies import copy_of
from games.live.messages import labelled
from games.live.subscriptions import Notify
from games.live.writer import WRITER, Made
from games.models import Game
from games.models.ids import ID_PATTERN
from games.players import Player
from games.selectors.changes import cells_at
from games.selectors.games import own_game
from games.selectors.stamps import RestoredError, Stamp, require_in_history
from games.services.stamped import make_stamped_moves
from games.services.step import Batch, Setup
from games.views import patching
from games.views.move_fields import batch_of, stamp_in, whole_number
from minesweeper_site.common.threads import REQUEST_THREADS

_ID = re.compile(ID_PATTERN)


class Seat:
    def __init__(
        self, request: HttpRequest, player: Player, public_id: str, follower: Notify
    ) -> None:
        if not _ID.fullmatch(public_id):
            raise access.no_such_game()
        self._request, self._player, self._id = request, player, public_id
        self._follower = follower
        self._copy = copy_of(public_id)
        self._told: Game | None = None  # the game as the client knows it, once it follows
        self._setup: Setup | None = None
        self._uses_stamps = False  # and so knows what to do about a restore

    def leave(self) -> None:
        self._copy.unfollow(self._follower)

    async def answer(self, fields: Mapping[str, str]) -> str:
        batch = batch_of(fields, fields["moves"]) if "moves" in fields else None
        version, told = whole_number(fields, "version"), self._told
        self._uses_stamps |= bool(fields.get("stamp"))
        if batch is None:
            return await self._follow(version, stamp_in(fields))
        if batch.stamp in self._copy.stamps:
            batch = replace(batch, is_stamp_in_history=True)
        if told and told.is_shared and version is not None and version <= told.version:
            return await self._play_among_others(batch, told)
        return await self._play_alone(batch, version)

    async def _play_among_others(self, batch: Batch, told: Game) -> str:
        """Their moves are nearly always in between, so the answer brings those too."""
        async with self._copy.lock:
            game = self._copy.game
            made = game and await WRITER.make(self._player, game, self._setup_of(game), batch)
            game, step = (
                (made.game, made.step)
                if made
                else await REQUEST_THREADS.run(make_stamped_moves, self._player, self._id, batch)
            )
            self._copy.replace(game, told_already=self._follower)
        receipt = patching.receipt_for(game, step)
        if patching.is_routine_change(told, game):
            patch = patching.routine_change(told, game, **receipt)
        else:
            whole = partial(patching.whole_patch, known_cells=told.cells, **receipt)
            patch = await REQUEST_THREADS.run(whole, self._request, self._player, game)
        self._told = game
        return labelled(patch, self._id, told.version)

    async def _play_alone(self, batch: Batch, version: int | None) -> str:
        async with self._copy.lock:
            game, made = self._copy.game, None
            if game and version in (None, game.version):
                made = await WRITER.make(self._player, game, self._setup_of(game), batch)
            game, step, patch = made or await REQUEST_THREADS.run(self._play, batch, version)
            told = self._told
            is_told = told and (version is not None or told.version == step.before.version)
            if is_told:
                self._told = game
            self._copy.replace(game, told_already=self._follower if is_told else None)
        return labelled(patch, self._id)

    def _setup_of(self, game: Game) -> Setup:
        if self._setup is None or self._setup.layout is None:  # once laid, it never changes
            self._setup = Setup.of(game)
        return self._setup

    def _play(self, batch: Batch, version: int | None) -> Made:
        """Exactly as `POST moves/` does it."""
        game, step = make_stamped_moves(self._player, self._id, batch)
        patch = patching.move_patch(self._request, self._player, game, step, version)
        return Made(game, step, patch)

    async def _follow(self, version: int | None, stamp: Stamp | None) -> str:
        if self._told and self._told.version == version:  # a page checks that the line is alive
            return await self.news() or self._routine_patch(self._told, self._told)
        async with self._copy.lock:
            self._told, patch = await REQUEST_THREADS.run(self._changes_since, version, stamp)
            self._copy.follow(self._follower, self._told)
        return patch

    def _changes_since(self, version: int | None, stamp: Stamp | None) -> tuple[Game, str]:
        game = own_game(self._player, self._id)
        require_in_history(game, stamp)
        if game.version == version:
            return game, self._routine_patch(game, game)
        cells = None if version is None else cells_at(game, version)
        return game, self._patch_with_panels(game, version, cells)

    async def news(self) -> str | None:
        told, game = self._told, self._copy.game
        if told is None or (game and game.version == told.version):
            return None
        if game is None or not access.may_play(self._player, game):
            raise access.no_such_game()
        if game.version < told.version and self._uses_stamps:
            raise RestoredError  # on PostgreSQL, while this server went on running
        if patching.is_routine_change(told, game):
            patches = self._copy.patches
            if told.version not in patches:
                patches[told.version] = self._routine_patch(told, game)
            patch = patches[told.version]
        else:
            cells = told.cells if access.shows_cells(told) else None
            patch = await REQUEST_THREADS.run(self._patch_with_panels, game, told.version, cells)
        self._told = game
        return patch

    def _routine_patch(self, before: Game, game: Game) -> str:
        return labelled(patching.routine_change(before, game), self._id, before.version)

    def _patch_with_panels(self, game: Game, version: int | None, cells: str | None) -> str:
        patch = patching.whole_patch(self._request, self._player, game, known_cells=cells)
        return labelled(patch, self._id, None if cells is None else version)
