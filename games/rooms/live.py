"""Rooms on the socket. Each worker reads its rooms a few times a second, and tells their pages.

Its cost follows the number of rooms and not of moves, and a watcher adds only one message to send.
"""

import asyncio
import time
from collections.abc import Awaitable, Mapping
from functools import partial
from itertools import cycle
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.live.alarms import Alarm, set_alarm
from games.live.poller import Poller
from games.live.subscriptions import Notify
from games.players import Player
from games.rooms import access, messages
from games.rooms.models import Room
from games.rooms.results import Result
from games.rooms.services import rooms, timekeeping
from games.rooms.snapshots import RoomSnapshot, snapshot_of, snapshots_of
from games.rooms.viewers import Audience, Viewer
from games.services.presence import note_presence
from minesweeper_site.common.limits import TokenBucket, too_many
from minesweeper_site.common.threads import REQUEST_THREADS, Threads

SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_OF_THE_SLOWEST_READ = 6  # after which a request would have been refused
MOST_WATCHERS = 1000  # of one room, in one worker
BYTES_A_SECOND = 8000  # for one socket; what is larger is sent less often
BYTES_IN_A_BURST = 32_000

_LOOKS_BETWEEN_NUDGES_FOR_ALL = 5  # for what was held back; attendance is read then too
_SUBSCRIPTIONS_AT_A_TIME = 25  # between these, the event loop sees to moves

_drawing = Threads("panels")


class _Told(NamedTuple):
    """What a client has."""

    stamp: str = ""
    round: object = None  # a change to this is sent at once, whatever the allowance
    figures: str = ""
    own: Result | None = None


class Feed:
    """One room in this process."""

    def __init__(self, snapshot: RoomSnapshot) -> None:
        self.snapshot = snapshot
        self.subscriptions: set[RoomSubscription] = set()
        self._changed_at = time.monotonic()
        # Each is made once, for an audience and a language.
        self._figures: dict[object, str] = {}
        self._panels: dict[object, asyncio.Future[SafeString]] = {}

    def show(self, snapshot: RoomSnapshot) -> bool:
        """Returns whether it is news."""
        # An older version is a read that another has overtaken. If that lasts, it was restored.
        is_older, now = snapshot.roster.version < self.snapshot.roster.version, time.monotonic()
        if is_older and now - self._changed_at < SECONDS_OF_THE_SLOWEST_READ:
            return False
        if snapshot.roster.version != self.snapshot.roster.version:
            self._panels, self._changed_at = {}, now
        if is_news := snapshot != self.snapshot:
            self._figures = {}
        self.snapshot = snapshot
        return is_news

    def figures(self, audience: Audience, language: str | None) -> str:
        """They differ between fewer kinds of viewer than panels do."""
        key = audience.page, audience.may_show_boards, language
        if (figures := self._figures.get(key)) is None:
            figures = self._figures[key] = messages.figures(self.snapshot, audience)
        return figures

    def panel(self, audience: Audience, language: str | None) -> Awaitable[str]:
        """In a thread, because a full room's tables would hold up every move in this process."""
        drawn = self._panels.get((audience, language))
        if drawn is None or (drawn.done() and drawn.exception()):
            drawn = self._panels[audience, language] = _drawing.run(
                messages.panel, self.snapshot, audience
            )
        return asyncio.shield(drawn)  # a socket that closes must not cancel it for the others

    @property
    def watcher_count(self) -> int:
        return sum(
            not subscription.viewer.audience.is_insider for subscription in self.subscriptions
        )


class RoomSubscription:
    """One socket in one room."""

    viewer: Viewer  # as of the last change to the room itself

    def __init__(self, request: HttpRequest, player: Player, code: str, notify: Notify) -> None:
        self.player, self._code, self.notify = player, code, notify
        self._language = get_language()
        self._feed: Feed | None = None
        self._attributes, self._round = "", ("", "")
        self._told = _Told()
        self._bytes = TokenBucket(BYTES_A_SECOND, BYTES_IN_A_BURST)

    async def answer(self, fields: Mapping[str, str]) -> str:
        page = messages.page_named(fields.get("page", "room"))
        if self._feed is None:
            self._feed = _feeds.admit(self, *await REQUEST_THREADS.run(self._enter, page))
        self._look(self._feed.snapshot, page)
        self._told = _Told(stamp=fields.get("version", ""))
        return await self._tell(self._feed, self._now(self._feed), with_clock=True)

    def _enter(self, page: str) -> tuple[RoomSnapshot, bool]:
        """The room as it is now, and whether this is one of its members."""
        room, member = rooms.enter(self.player, self._code)
        feed, is_insider = _feeds.by_id.get(room.pk), access.is_insider(member)
        if feed and feed.snapshot.roster.version >= room.version and page != "boards":
            return feed.snapshot, is_insider
        # The feed may have another viewer who needs the boards. `messages` says who gets them.
        return snapshot_of(room, with_boards=True), is_insider

    def _look(self, snapshot: RoomSnapshot, page: str) -> None:
        self.viewer = Viewer(
            snapshot, snapshot.member_of(self.player), page, not self.player.user_id
        )
        self._attributes = messages.attributes(self.viewer)
        self._round = snapshot.status, self.viewer.game_path

    def _now(self, feed: Feed) -> _Told:
        viewer, snapshot = self.viewer, feed.snapshot
        figures = feed.figures(viewer.audience, self._language)
        own = snapshot.results.get(viewer.number)
        return _Told(viewer.stamp, self._round, figures, own)

    async def news(self) -> str | None:
        if (feed := self._feed) is None:
            return None
        snapshot, viewer = feed.snapshot, self.viewer
        seen = viewer.snapshot
        is_same = snapshot.attendance.is_host_gone == seen.attendance.is_host_gone
        if snapshot.roster is not seen.roster or not is_same:
            self._look(snapshot, viewer.page)
        now = self._now(feed)
        if now == self._told or not (self._bytes.has_token() or now.round != self._told.round):
            return None
        return await self._tell(feed, now, with_clock=now.stamp != self._told.stamp)

    async def _tell(self, feed: Feed, now: _Told, *, with_clock: bool) -> str:
        snapshot, viewer, panel = feed.snapshot, self.viewer, ""
        if now.stamp != self._told.stamp:
            panel = await feed.panel(viewer.audience, self._language)
        head = self._attributes + messages.time_left(snapshot) if with_clock else self._attributes
        own = (
            messages.own_part(snapshot, viewer, with_panel=bool(panel)) if now.own or panel else ""
        )
        message = messages.message(head, now.figures, own, panel)
        self._told = now
        self._bytes.spend(len(message.encode()))
        return message

    def leave(self) -> None:
        if self._feed:
            _feeds.dismiss(self, self._feed)


class _Feeds(Poller[Feed]):
    def __init__(self) -> None:
        super().__init__("rooms", SECONDS_BETWEEN_LOOKS, keep_connection=False)
        self.by_id: dict[int, Feed] = {}
        self._sighted_at = time.monotonic()
        self._is_for_all = cycle([True] + [False] * (_LOOKS_BETWEEN_NUDGES_FOR_ALL - 1))

    def admit(
        self, subscription: RoomSubscription, snapshot: RoomSnapshot, is_insider: bool
    ) -> Feed:
        feed = self.by_id.setdefault(snapshot.room.pk, Feed(snapshot))
        is_crowded = not is_insider and len(feed.subscriptions) >= MOST_WATCHERS
        if settings.RATE_LIMITS and is_crowded and feed.watcher_count >= MOST_WATCHERS:
            raise too_many(_("This room has as many watchers as it can take."), 30)
        feed.show(snapshot)
        feed.subscriptions.add(subscription)
        self.add(feed)
        return feed

    def dismiss(self, subscription: RoomSubscription, feed: Feed) -> None:
        feed.subscriptions.discard(subscription)
        if not feed.subscriptions:
            self.by_id.pop(feed.snapshot.room.pk, None)
            self.discard(feed)

    async def poll(self) -> None:
        feeds = dict(self.by_id)
        with_boards = [
            pk
            for pk, feed in feeds.items()
            if any(each.viewer.page == "boards" for each in feed.subscriptions)
        ]
        is_for_all, subscriptions = next(self._is_for_all), list[RoomSubscription]()
        recent = [] if is_for_all else [feed.snapshot for feed in feeds.values()]
        for snapshot in await self.thread.run(_read, list(feeds), with_boards, recent):
            if feeds[snapshot.room.pk].show(snapshot) or is_for_all:
                subscriptions += feeds[snapshot.room.pk].subscriptions
            if snapshot.round and snapshot.is_due:
                alarm = Alarm(snapshot.round.board_id or 0, snapshot.round.starts_at)
                set_alarm(alarm, partial(timekeeping.keep_time, snapshot.round.pk))
        for count, subscription in enumerate(subscriptions, 1):
            subscription.notify()
            if count % _SUBSCRIPTIONS_AT_A_TIME == 0:
                await asyncio.sleep(0)
        if time.monotonic() - self._sighted_at >= rooms.BETWEEN_SIGHTINGS.total_seconds():
            self._sighted_at = time.monotonic()
            await self._note_presence(
                [subscription for feed in feeds.values() for subscription in feed.subscriptions]
            )

    async def _note_presence(self, subscriptions: list[RoomSubscription]) -> None:
        if members := [each for each in subscriptions if each.viewer.audience.is_insider]:
            await self.thread.run(
                rooms.note_use, {each.viewer.snapshot.room.pk for each in members}
            )
            await self.thread.run(note_presence, {each.player for each in members})


def _read(
    room_ids: list[int], with_boards: list[int], recent: list[RoomSnapshot]
) -> list[RoomSnapshot]:
    return snapshots_of(list(Room.objects.filter(pk__in=room_ids)), with_boards, recent)


_feeds = _Feeds()
