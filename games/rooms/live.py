"""Keeps the pages of rooms up to date over the socket.

Each worker polls all the rooms that its sockets follow, five times a second and in a few queries.
A `RoomFeed` holds a room's latest snapshot, and what has been rendered from it. Each socket's
`RoomSubscription` remembers what it last sent, and sends only if that differs from the feed. So the
cost grows with the number of rooms and not of moves, and a watcher adds only one message to send.
"""

import asyncio
import time
from collections.abc import Awaitable, Mapping
from functools import partial
from itertools import cycle
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.live.alarms import Alarm, set_alarm
from games.live.poller import Poller
from games.live.subscriptions import Notify, run_in_thread
from games.players import Player
from games.rooms import access, messages
from games.rooms.models import Result, Room
from games.rooms.roster import roster_of
from games.rooms.services import rooms, timekeeping
from games.rooms.snapshots import RoomSnapshot, snapshot_of, snapshots_of
from games.rooms.viewers import Audience, Viewer
from games.services.presence import note_presence
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.limits import TokenBucket, too_many
from minesweeper_site.common.prepared import JsonIntegers, as_json
from minesweeper_site.common.threads import Threads

SECONDS_BETWEEN_POLLS = 0.2
MAX_READ_SECONDS = 6  # a request that took longer would have been refused
MAX_WATCHERS = 1000  # of one room, in one worker
BYTES_A_SECOND = 8000  # for one socket, so larger messages are sent less often
BYTES_IN_A_BURST = 32_000

# A full poll also reads attendance, and lets sockets send what their byte limit had delayed.
_POLLS_PER_FULL_POLL = 5
_NOTIFICATIONS_AT_A_TIME = 25  # between these, the event loop can answer moves

_panel_thread = Threads("panels")


class _ClientState(NamedTuple):
    """What a client has been sent, or should have."""

    panel_version: str = ""
    # The round's status and the path of the client's game. A change here ignores the byte limit.
    status_and_game: tuple[str, str] = ("", "")
    live_json: str = ""
    own_result: Result | None = None


class RoomFeed:
    """One room in this process, shared by all the sockets that follow it."""

    def __init__(self, snapshot: RoomSnapshot) -> None:
        self.snapshot = snapshot
        self.subscriptions: set[RoomSubscription] = set()
        self._changed_at = time.monotonic()
        # Each is rendered once for an audience and a language.
        self._live_json: dict[object, str] = {}
        self._panels: dict[object, asyncio.Future[SafeString]] = {}

    def update(self, snapshot: RoomSnapshot) -> bool:
        """Take a new snapshot, and return whether it differs from the last."""
        # An older version comes from a slow read, and is ignored. If it keeps coming, the database
        # was restored from a backup.
        is_older, now = snapshot.roster.version < self.snapshot.roster.version, time.monotonic()
        if is_older and now - self._changed_at < MAX_READ_SECONDS:
            return False
        if snapshot.roster.version != self.snapshot.roster.version:
            self._panels, self._changed_at = {}, now
        if has_changed := snapshot != self.snapshot:
            self._live_json = {}
        self.snapshot = snapshot
        return has_changed

    def live_json(self, audience: Audience, language: str | None) -> str:
        key = audience.page, audience.may_show_boards, language  # all that the JSON depends on
        if (live_json := self._live_json.get(key)) is None:
            live_json = self._live_json[key] = messages.live_json(self.snapshot, audience)
        return live_json

    def panel(self, audience: Audience, language: str | None) -> Awaitable[str]:
        """Rendered in a thread, because a full room's tables would hold up the event loop."""
        future = self._panels.get((audience, language))
        if future is None or (future.done() and future.exception()):
            future = self._panels[audience, language] = _panel_thread.run(
                messages.panel, self.snapshot, audience
            )
        return asyncio.shield(future)  # a socket that closes must not cancel it for the others

    @property
    def watcher_count(self) -> int:
        return sum(not each.viewer.audience.is_member for each in self.subscriptions)


class RoomSubscription:
    """One socket in one room."""

    viewer: Viewer  # replaced when the roster changes, or the host leaves or returns

    def __init__(self, request: HttpRequest, player: Player, code: str, notify: Notify) -> None:
        self.player, self._code, self.notify = player, code, notify
        self._language = get_language()
        self._feed: RoomFeed | None = None
        self._attributes, self._status_and_game = "", ("", "")
        self._sent = _ClientState()
        self._bytes = TokenBucket(BYTES_A_SECOND, BYTES_IN_A_BURST)

    async def answer(self, fields: Mapping[str, str]) -> str:
        page = messages.page_named(fields.get("page", "room"))
        if self._feed is None:
            visit = await run_in_thread(self.player, self._visit, page)
            self._feed = _poller.subscribe(self, *visit)
        self._set_viewer(self._feed.snapshot, page)
        self._sent = _ClientState(panel_version=fields.get("version", ""))
        return await self._message(self._feed, self._current(self._feed), with_clock=True)

    def _visit(self, page: str) -> tuple[RoomSnapshot, bool]:
        """The room as it is now, and whether this socket's player is a member."""
        room, member = rooms.visit_room(self.player, self._code)
        feed, is_member = _poller.feeds.get(room.pk), access.is_member(member)
        if feed and feed.snapshot.roster.version >= room.version and page != "boards":
            return feed.snapshot, is_member
        # Another of the feed's viewers may need the boards. `messages` decides who gets them.
        return snapshot_of(room, with_boards=True), is_member

    def _set_viewer(self, snapshot: RoomSnapshot, page: str) -> None:
        self.viewer = Viewer.of(snapshot, self.player, page)
        self._attributes = messages.attributes(self.viewer)
        self._status_and_game = snapshot.status, self.viewer.game_path

    def _current(self, feed: RoomFeed) -> _ClientState:
        live_json = feed.live_json(self.viewer.audience, self._language)
        own_result = feed.snapshot.results.get(self.viewer.number)
        return _ClientState(self.viewer.panel_version, self._status_and_game, live_json, own_result)

    async def news(self) -> str | None:
        if (feed := self._feed) is None:
            return None
        new, old = feed.snapshot, self.viewer.snapshot
        if (
            new.roster is not old.roster
            or new.attendance.is_host_gone != old.attendance.is_host_gone
        ):
            self._set_viewer(new, self.viewer.page)
        current, sent = self._current(feed), self._sent
        is_urgent = current.status_and_game != sent.status_and_game
        if current == sent or not (self._bytes.has_token() or is_urgent):
            return None
        has_new_panel = current.panel_version != sent.panel_version
        return await self._message(feed, current, with_clock=has_new_panel)

    async def _message(self, feed: RoomFeed, current: _ClientState, *, with_clock: bool) -> str:
        snapshot, viewer, panel, own = feed.snapshot, self.viewer, "", ""
        if current.panel_version != self._sent.panel_version:
            panel = await feed.panel(viewer.audience, self._language)
        attributes = self._attributes + (messages.time_left(snapshot) if with_clock else "")
        if current.own_result or panel:
            own = messages.own_json(snapshot, viewer, with_panel=bool(panel))
        message = messages.message(attributes, current.live_json, own, panel)
        self._sent = current
        self._bytes.spend(len(message.encode()))
        return message

    def leave(self) -> None:
        if self._feed:
            _poller.unsubscribe(self, self._feed)


class _RoomPoller(Poller[RoomFeed]):
    def __init__(self) -> None:
        super().__init__("rooms", SECONDS_BETWEEN_POLLS, keep_connection=False)
        self.feeds: dict[int, RoomFeed] = {}  # by room id
        self._presence_noted_at = time.monotonic()
        self._is_full_poll = cycle([True] + [False] * (_POLLS_PER_FULL_POLL - 1))

    def subscribe(
        self, subscription: RoomSubscription, snapshot: RoomSnapshot, is_member: bool
    ) -> RoomFeed:
        feed = self.feeds.setdefault(snapshot.room.pk, RoomFeed(snapshot))
        is_crowded = not is_member and len(feed.subscriptions) >= MAX_WATCHERS
        if settings.RATE_LIMITS and is_crowded and feed.watcher_count >= MAX_WATCHERS:
            raise too_many(_("This room has as many watchers as it can take."), 30)
        feed.update(snapshot)
        feed.subscriptions.add(subscription)
        self.add(feed)
        return feed

    def unsubscribe(self, subscription: RoomSubscription, feed: RoomFeed) -> None:
        feed.subscriptions.discard(subscription)
        if not feed.subscriptions:
            self.feeds.pop(feed.snapshot.room.pk, None)
            self.discard(feed)

    async def poll(self) -> None:
        feeds, is_full_poll = dict(self.feeds), next(self._is_full_poll)
        with_boards = {
            pk
            for pk, feed in feeds.items()
            if any(each.viewer.page == "boards" for each in feed.subscriptions)
        }
        last = {pk: feed.snapshot for pk, feed in feeds.items()}
        to_notify: list[RoomSubscription] = []
        for snapshot in await self.thread.run(read_again, last, with_boards, is_full_poll):
            feed = feeds[snapshot.room.pk]
            if feed.update(snapshot) or is_full_poll:
                to_notify += feed.subscriptions
            if snapshot.round and snapshot.is_due:
                alarm = Alarm(snapshot.round.board_id or 0, snapshot.round.starts_at)
                set_alarm(alarm, partial(timekeeping.advance_round, snapshot.round.pk))
        for count, subscription in enumerate(to_notify, 1):
            subscription.notify()
            if count % _NOTIFICATIONS_AT_A_TIME == 0:
                await asyncio.sleep(0)
        if time.monotonic() - self._presence_noted_at >= rooms.ACTIVITY_INTERVAL.total_seconds():
            self._presence_noted_at = time.monotonic()
            await self._note_presence([each for f in feeds.values() for each in f.subscriptions])

    async def _note_presence(self, subscriptions: list[RoomSubscription]) -> None:
        if members := [each for each in subscriptions if each.viewer.audience.is_member]:
            room_ids = {each.viewer.snapshot.room.pk for each in members}
            await self.thread.run(rooms.mark_active, room_ids)
            await self.thread.run(note_presence, {each.player for each in members})


@compiled
def _versions(room_ids: str) -> QuerySet[Room, tuple[int, int]]:
    return Room.objects.filter(pk__in=JsonIntegers(room_ids)).values_list("pk", "version")


def read_again(
    last: Mapping[int, RoomSnapshot], with_boards: set[int], with_attendance: bool
) -> list[RoomSnapshot]:
    """New snapshots, given the last by room id. A room with the same version keeps its roster."""
    versions = dict(_versions(as_json(list(last))))
    same = {pk: last[pk] for pk in versions if versions[pk] == last[pk].roster.version}
    rosters = [snapshot.roster for snapshot in same.values()]
    if changed := versions.keys() - same.keys():
        rosters += map(roster_of, Room.objects.filter(pk__in=changed))
    known = {} if with_attendance else {each.roster: each.attendance for each in same.values()}
    return snapshots_of(rosters, with_boards, known)


_poller = _RoomPoller()
