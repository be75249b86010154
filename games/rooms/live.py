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
from games.live.subjects import Follower
from games.players import Player
from games.rooms import access, bulletin
from games.rooms.models import Room
from games.rooms.scenes import Scene, scene_of, scenes_of
from games.rooms.services import rooms, timekeeping
from games.rooms.standings import Result
from games.rooms.viewers import Audience, Viewer
from minesweeper_site.common.limits import too_many
from minesweeper_site.common.threads import REQUEST_THREADS, Threads

SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_OF_THE_SLOWEST_READ = 6  # after which a request would have been refused
MOST_WATCHERS = 1000  # of one room, in one worker
BYTES_A_SECOND = 8000  # for one socket; what is larger is sent less often
BYTES_IN_A_BURST = 32_000

_LOOKS_BETWEEN_NUDGES_FOR_ALL = 5  # for what was held back, and for a host who has gone
_VISITS_AT_A_TIME = 25  # between these, the event loop sees to moves

_drawing = Threads("panels")


class _Told(NamedTuple):
    """What a client has."""

    stamp: str = ""
    round: object = None  # a change to this is sent at once, whatever the allowance
    figures: str = ""
    own: Result | None = None


class Feed:
    """One room in this process."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.visits: set[Visit] = set()
        self._changed_at = time.monotonic()
        # Each is made once, for an audience and a language.
        self._figures: dict[object, str] = {}
        self._panels: dict[object, asyncio.Future[SafeString]] = {}

    def show(self, scene: Scene) -> bool:
        """Returns whether it is news."""
        # An older version is a read that another has overtaken. If that lasts, it was restored.
        is_older, now = scene.cast.version < self.scene.cast.version, time.monotonic()
        if is_older and now - self._changed_at < SECONDS_OF_THE_SLOWEST_READ:
            return False
        if scene.cast.version != self.scene.cast.version:
            self._panels, self._changed_at = {}, now
        if is_news := scene != self.scene:
            self._figures = {}
        self.scene = scene
        return is_news

    def figures(self, audience: Audience, language: str | None) -> str:
        if (audience, language) not in self._figures:
            self._figures[audience, language] = bulletin.figures(self.scene, audience)
        return self._figures[audience, language]

    def panel(self, audience: Audience, language: str | None) -> Awaitable[str]:
        """In a thread, because a full room's tables would hold up every move in this process."""
        drawn = self._panels.get((audience, language))
        if drawn is None or (drawn.done() and drawn.exception()):
            drawn = self._panels[audience, language] = _drawing.run(
                bulletin.panel, self.scene, audience
            )
        return asyncio.shield(drawn)  # a socket that closes must not cancel it for the others

    @property
    def watcher_count(self) -> int:
        return sum(not visit.viewer.audience.is_insider for visit in self.visits)


class Visit:
    """One socket in one room."""

    viewer: Viewer  # as of the last change to the room itself

    def __init__(self, request: HttpRequest, player: Player, code: str, nudge: Follower) -> None:
        self._player, self._code, self.nudge = player, code, nudge
        self._language = get_language()
        self._feed: Feed | None = None
        self._attributes = ""
        self._told = _Told()
        self._allowance, self._allowed_at = float(BYTES_IN_A_BURST), time.monotonic()

    async def answer(self, fields: Mapping[str, str]) -> str:
        page = bulletin.page_named(fields.get("page", "room"))
        if self._feed is None:
            self._feed = _feeds.admit(self, *await REQUEST_THREADS.run(self._enter, page))
        self._look(self._feed.scene, page)
        self._told = _Told(stamp=fields.get("version", ""))
        return await self._tell(self._feed, self._now(self._feed), with_clock=True)

    def _enter(self, page: str) -> tuple[Scene, bool]:
        """The room as it is now, and whether this is one of its members."""
        room, member = rooms.enter(self._player, self._code)
        feed, is_insider = _feeds.by_id.get(room.pk), access.is_insider(member)
        if feed and feed.scene.cast.version >= room.version and page != "boards":
            return feed.scene, is_insider
        # The feed may have another viewer who needs the boards. `bulletin` says who gets them.
        return scene_of(room, with_boards=True), is_insider

    def _look(self, scene: Scene, page: str) -> None:
        self.viewer = Viewer(scene, scene.member_of(self._player), page, not self._player.user_id)
        self._attributes = bulletin.attributes(self.viewer)

    def _now(self, feed: Feed) -> _Told:
        viewer, scene = self.viewer, feed.scene
        figures = feed.figures(viewer.audience, self._language)
        own = scene.results.get(viewer.number)
        return _Told(viewer.stamp, (scene.status, viewer.game_path), figures, own)

    async def news(self) -> str | None:
        if (feed := self._feed) is None:
            return None
        scene, viewer = feed.scene, self.viewer
        may_start = access.may_start(scene.room, viewer.member, scene.round)  # which time changes
        if scene.cast is not viewer.scene.cast or may_start != viewer.audience.may_start:
            self._look(scene, viewer.page)
        now = self._now(feed)
        if now == self._told or not (self._has_allowance() or now.round != self._told.round):
            return None
        return await self._tell(feed, now, with_clock=now.stamp != self._told.stamp)

    def _has_allowance(self) -> bool:
        now = time.monotonic()
        earned = (now - self._allowed_at) * BYTES_A_SECOND
        self._allowance, self._allowed_at = min(self._allowance + earned, BYTES_IN_A_BURST), now
        return self._allowance > 0

    async def _tell(self, feed: Feed, now: _Told, *, with_clock: bool) -> str:
        scene, viewer, panel = feed.scene, self.viewer, ""
        if now.stamp != self._told.stamp:
            panel = await feed.panel(viewer.audience, self._language)
        head = self._attributes + (bulletin.time_left(scene) if with_clock else "")
        message = bulletin.message(
            head, now.figures, bulletin.own_figures(scene, viewer.number), panel
        )
        self._told = now
        self._allowance -= len(message.encode())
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

    def admit(self, visit: Visit, scene: Scene, is_insider: bool) -> Feed:
        feed = self.by_id.setdefault(scene.room.pk, Feed(scene))
        is_crowded = not is_insider and len(feed.visits) >= MOST_WATCHERS
        if settings.RATE_LIMITS and is_crowded and feed.watcher_count >= MOST_WATCHERS:
            raise too_many(_("This room has as many watchers as it can take."), 30)
        feed.show(scene)
        feed.visits.add(visit)
        self.add(feed)
        return feed

    def dismiss(self, visit: Visit, feed: Feed) -> None:
        feed.visits.discard(visit)
        if not feed.visits:
            self.by_id.pop(feed.scene.room.pk, None)
            self.discard(feed)

    async def poll(self) -> None:
        feeds = dict(self.by_id)
        with_boards = [
            pk
            for pk, feed in feeds.items()
            if any(each.viewer.page == "boards" for each in feed.visits)
        ]
        is_for_all, visits = next(self._is_for_all), list[Visit]()
        for scene in await self.thread.run(_read, list(feeds), with_boards):
            if feeds[scene.room.pk].show(scene) or is_for_all:
                visits += feeds[scene.room.pk].visits
            if scene.round and scene.is_due:
                alarm = Alarm(scene.round.board_id or 0, scene.round.starts_at)
                set_alarm(alarm, partial(timekeeping.keep_time, scene.round.pk))
        for count, visit in enumerate(visits, 1):
            visit.nudge()
            if count % _VISITS_AT_A_TIME == 0:
                await asyncio.sleep(0)
        if time.monotonic() - self._sighted_at >= rooms.BETWEEN_SIGHTINGS.total_seconds():
            self._sighted_at = time.monotonic()
            await self._note_presence([visit for feed in feeds.values() for visit in feed.visits])

    async def _note_presence(self, visits: list[Visit]) -> None:
        viewers = [each.viewer for each in visits]
        used = {each.scene.room.pk for each in viewers if access.is_insider(each.member)}
        hosted = {each.scene.room.pk for each in viewers if access.is_host(each.member)}
        if used:
            await self.thread.run(rooms.note_presence, used, hosted)


def _read(room_ids: list[int], with_boards: list[int]) -> list[Scene]:
    return scenes_of(list(Room.objects.filter(pk__in=room_ids)), with_boards)


_feeds = _Feeds()
