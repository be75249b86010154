"""One socket's moves in one game, and the news of that game.

A client names the `version` of the game that it has. It may add a `stamp`, a fingerprint of its
board, by which the server notices that a restored backup has replaced that board.
"""

import re
from collections.abc import Mapping

from django.utils import timezone

from games import access
from games.drawing.changes import Change, Scope, answer_to_moves, change_between
from games.live.cache import cached_game
from games.live.messages import SocketClient
from games.live.subscriptions import Notify, run_in_thread
from games.live.writer import WRITER
from games.models import Game
from games.models.ids import ID_PATTERN
from games.move_fields import batch_of, stamp_in, whole_number
from games.selectors.changes import cells_at
from games.selectors.games import own_game
from games.selectors.stamps import RestoredError, Stamp, require_in_history
from games.services.play import MoveRequest
from games.services.step import Batch

_ID = re.compile(ID_PATTERN)


class GameSubscription:
    """A message with moves plays the game. One without begins to follow it."""

    def __init__(self, client: SocketClient, public_id: str, notify: Notify) -> None:
        if not _ID.fullmatch(public_id):
            raise access.no_such_game()
        self._client, self._id, self._notify = client, public_id, notify
        self._cached = cached_game(public_id)
        self._last_sent: Game | None = None  # the game as the client has it, once it follows
        self._uses_stamps = False  # only such a client knows what to do about a restore

    def leave(self) -> None:
        self._cached.remove_follower(self._notify)

    async def answer(self, fields: Mapping[str, str]) -> str:
        version = whole_number(fields, "version")
        self._uses_stamps |= bool(fields.get("stamp"))
        if "moves" in fields:
            return await self._play(batch_of(fields, fields["moves"]), version)
        return await self._follow(version, stamp_in(fields))

    async def _play(self, batch: Batch, version: int | None) -> str:
        client, cached, copy_before = self._client, self._cached, self._cached.game
        if cached.recent_stamps and batch.stamp and batch.stamp in cached.recent_stamps:
            batch = batch._replace(is_stamp_in_history=True)
        now = timezone.now()
        request = MoveRequest(client.player, self._id, batch, now, copy_before, client.language)
        cached.requests_in_flight += 1
        try:
            result = await WRITER.make_moves(request)
        finally:
            cached.requests_in_flight -= 1
        cached.update(result.game, copy_before, source=self._notify)
        if known := self._known_at(version):
            # Other players' moves may have come since, so the answer includes them.
            change, since = change_between(known, result.game, result.step), known.version
        else:
            change, since = answer_to_moves(result, version), None
        text = await self._draw(change, since)
        if self._last_sent:
            self._last_sent = result.game
        return text

    def _known_at(self, version: int | None) -> Game | None:
        """The game as a following client has it. None if it names some other version."""
        sent = self._last_sent
        if sent is None or version is None or version == sent.version:
            return sent
        # In a shared game there is nearly always news on its way to the client.
        return sent if sent.is_shared and version < sent.version else None

    async def _follow(self, version: int | None, stamp: Stamp | None) -> str:
        sent = self._last_sent
        if sent and sent.version == version:  # a page is checking that its socket is alive
            return await self.news() or await self._draw(_no_change(sent), version)
        copy_before = self._cached.game
        game, text = await run_in_thread(self._client.player, self._read_changes, version, stamp)
        self._last_sent = game
        self._cached.add_follower(self._notify, game, copy_before)
        return text

    def _read_changes(self, version: int | None, stamp: Stamp | None) -> tuple[Game, str]:
        game = own_game(self._client.player, self._id)
        require_in_history(game, stamp)
        if game.version == version:
            change = _no_change(game)
        else:
            change = Change(game, None if version is None else cells_at(game, version))
        return game, self._client.draw(change, version)

    async def news(self) -> str | None:
        sent, game = self._last_sent, self._cached.game
        if sent is None or (game and game.version == sent.version):
            return None
        if game is None or not access.may_play(self._client.player, game):
            raise access.no_such_game()
        if game.version < sent.version and self._uses_stamps:
            raise RestoredError  # PostgreSQL can be restored while this server runs
        key = type(self._client), sent.version
        if (text := self._cached.drawn_news.get(key)) is None:
            change = change_between(sent, game)
            text = await self._draw(change, sent.version)
            if change.scope is Scope.CELLS:  # the rest depends on the player and their language
                self._cached.drawn_news[key] = text
        self._last_sent = game
        return text

    async def _draw(self, change: Change, since: int | None) -> str:
        if change.scope is Scope.CELLS:
            return self._client.draw(change, since)
        return await run_in_thread(self._client.player, self._client.draw, change, since)


def _no_change(game: Game) -> Change:
    return Change(game, game.cells, Scope.CELLS)
