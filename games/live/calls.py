"""The call on the socket, which also notes who is present.

Each worker polls the versions of its listeners' topics, in one query for each app. It reads their
calls only where a version has changed, and every few seconds for all.
"""

import asyncio
import time
from collections.abc import Mapping

from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.calls import Joined, joined_by, versions_of
from games.drawing.calls import call_message
from games.live.poller import Poller
from games.live.subscriptions import SUBSCRIPTION_TYPES, Notify
from games.players import Player
from games.services.presence import check_in, note_presence
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.threads import REQUEST_THREADS

SUBJECT = "call"
SECONDS_BETWEEN_POLLS = 0.2
SECONDS_BETWEEN_FULL_READS = 5
SECONDS_BETWEEN_PRESENCE_NOTES = 5

_NUDGES_AT_A_TIME = 10  # between these, the event loop sees to moves


class Listener:
    """One socket's interest in all that its player has joined."""

    def __init__(self, request: HttpRequest, player: Player, value: str, notify: Notify) -> None:
        if value != "mine":
            raise RefusedError(_("The field call takes only the value mine."))
        self.player, self.notify = player, notify
        self.joined: list[Joined] = []
        self._told: list[Joined] | None = None

    async def answer(self, fields: Mapping[str, str]) -> str:
        if self._told is None:
            self.joined = await REQUEST_THREADS.run(check_in, self.player)
            _calls.add(self)
            _presence.add(self)
        else:
            _calls.asked_again.add(self)  # they may have joined more, in another tab
        return self._tell()

    async def news(self) -> str | None:
        return None if self._told in (None, self.joined) else self._tell()

    def _tell(self) -> str:
        self._told = self.joined
        return call_message(self.joined)

    def leave(self) -> None:
        _calls.discard(self)
        _calls.asked_again.discard(self)
        _presence.discard(self)


class _CallPoller(Poller[Listener]):
    def __init__(self) -> None:
        super().__init__("calls", SECONDS_BETWEEN_POLLS, keep_connection=False)
        self.asked_again: set[Listener] = set()
        self._read_all_at = time.monotonic()

    async def poll(self) -> None:
        if not (stale := await self._stale()):
            return
        self.asked_again -= stale
        found = await self.thread.run(joined_by, {each.player for each in stale})
        for count, listener in enumerate(stale, 1):
            before, listener.joined = listener.joined, found.get(listener.player.key, [])
            if listener.joined != before and listener in self.members:
                listener.notify()
            if count % _NUDGES_AT_A_TIME == 0:
                await asyncio.sleep(0)

    async def _stale(self) -> set[Listener]:
        if time.monotonic() - self._read_all_at >= SECONDS_BETWEEN_FULL_READS:
            self._read_all_at = time.monotonic()
            return set(self.members)
        known = [(listener, each) for listener in self.members for each in listener.joined]
        topics = {each.topic for _listener, each in known}
        versions = await self.thread.run(versions_of, topics) if topics else {}
        changed = {listener for listener, each in known if versions.get(each.topic) != each.version}
        return changed | self.asked_again


class _PresencePoller(Poller[Listener]):
    """It has its own thread, so that no call waits while it waits to write."""

    async def poll(self) -> None:
        if players := {each.player for each in self.members if each.joined}:
            await self.thread.run(note_presence, players)


_calls = _CallPoller()
_presence = _PresencePoller("presence", SECONDS_BETWEEN_PRESENCE_NOTES, keep_connection=False)

SUBSCRIPTION_TYPES[SUBJECT] = Listener
