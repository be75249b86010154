"""Tells a player over the socket when something that they have joined starts: "the call".

A socket that follows the call also counts its player as present.

Each worker polls the versions of its subscribers' topics, in one query for each app. It reads their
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
from games.live.subscriptions import SUBSCRIPTION_TYPES, Notify, run_in_thread
from games.players import Player
from games.services.presence import check_in, note_presence
from minesweeper_site.common.refusals import RefusedError

FIELD = "call"
SECONDS_BETWEEN_POLLS = 0.2
SECONDS_BETWEEN_FULL_READS = 5
SECONDS_BETWEEN_PRESENCE_NOTES = 5

_NOTIFICATIONS_AT_A_TIME = 10  # between these, the event loop can answer moves


class CallSubscription:
    """One socket's interest in all that its player has joined."""

    def __init__(self, request: HttpRequest, player: Player, value: str, notify: Notify) -> None:
        if value != "mine":
            raise RefusedError(_("The field call takes only the value mine."))
        self.player, self.notify = player, notify
        self.joined: list[Joined] = []
        self._last_sent: list[Joined] | None = None

    async def answer(self, fields: Mapping[str, str]) -> str:
        if self._last_sent is None:
            self.joined = await run_in_thread(self.player, check_in, self.player)
            _calls.add(self)
            _presence.add(self)
        else:
            _calls.to_reread.add(self)  # they may have joined more, in another tab
        return self._message()

    async def news(self) -> str | None:
        return None if self._last_sent in (None, self.joined) else self._message()

    def _message(self) -> str:
        self._last_sent = self.joined
        return call_message(self.joined)

    def leave(self) -> None:
        _calls.discard(self)
        _calls.to_reread.discard(self)
        _presence.discard(self)


class _CallPoller(Poller[CallSubscription]):
    def __init__(self) -> None:
        super().__init__("calls", SECONDS_BETWEEN_POLLS, keep_connection=False)
        self.to_reread: set[CallSubscription] = set()
        self._read_all_at = time.monotonic()

    async def poll(self) -> None:
        if not (stale := await self._stale()):
            return
        self.to_reread -= stale
        found = await self.thread.run(joined_by, {each.player for each in stale})
        for count, each in enumerate(stale, 1):
            before, each.joined = each.joined, found.get(each.player.key, [])
            if each.joined != before and each in self.subscribers:
                each.notify()
            if count % _NOTIFICATIONS_AT_A_TIME == 0:
                await asyncio.sleep(0)

    async def _stale(self) -> set[CallSubscription]:
        if time.monotonic() - self._read_all_at >= SECONDS_BETWEEN_FULL_READS:
            self._read_all_at = time.monotonic()
            return set(self.subscribers)
        known = [(call, joined) for call in self.subscribers for joined in call.joined]
        topics = {joined.topic for _call, joined in known}
        versions = await self.thread.run(versions_of, topics) if topics else {}
        changed = {call for call, each in known if versions.get(each.topic) != each.version}
        return changed | self.to_reread


class _PresencePoller(Poller[CallSubscription]):
    """It has its own thread, so that waiting for the database's write lock delays no call."""

    async def poll(self) -> None:
        if players := {each.player for each in self.subscribers if each.joined}:
            await self.thread.run(note_presence, players)


_calls = _CallPoller()
_presence = _PresencePoller("presence", SECONDS_BETWEEN_PRESENCE_NOTES, keep_connection=False)

SUBSCRIPTION_TYPES[FIELD] = CallSubscription
