"""Rooms on the socket. Each worker reads its rooms a few times a second, and tells their pages.

Its cost follows the number of rooms and not of moves, and a watcher adds only one message to send.
"""

import asyncio
import time
from collections.abc import Callable, Mapping
from functools import partial

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.live.alarms import ALARMS, Alarm
from games.live.rounds import Rounds
from games.live.subjects import Follower
from games.players import Player
from games.rooms import access, bulletin
from games.rooms.models import Room
from games.rooms.scenes import Scene, scene_of, scenes_of
from games.rooms.services import rooms, timekeeping
from minesweeper_site.common.limits import too_many
from minesweeper_site.common.threads import REQUEST_THREADS

SECONDS_BETWEEN_LOOKS = 0.2
MOST_WATCHERS = 1000  # of one room, in one worker
BYTES_A_SECOND = 8000  # for one socket; what is larger is sent less often
BYTES_IN_A_BURST = 32_000

_VISITS_AT_A_TIME = 50  # between these, the event loop sees to moves


class Feed:
    """One room in this process."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.visits: set[Visit] = set()
        self._made: dict[object, str] = {}

    def show(self, scene: Scene) -> None:
        if scene.cast.version >= self.scene.cast.version:
            self.scene, self._made = scene, self._made if scene == self.scene else {}

    def shared(
        self, make: Callable[[Scene, bulletin.Audience], str], audience: bulletin.Audience
    ) -> str:
        key = (make, audience, get_language())
        if key not in self._made:
            self._made[key] = make(self.scene, audience)
        return self._made[key]

    @property
    def watcher_count(self) -> int:
        return sum(not access.is_insider(visit.viewer.member) for visit in self.visits)


class Visit:
    """One socket in one room."""

    def __init__(self, request: HttpRequest, player: Player, code: str, nudge: Follower) -> None:
        self._player, self._code, self.nudge = player, code, nudge
        self._feed: Feed | None = None
        self.page = "room"
        self._stamp = self._figures = ""  # as the client has them
        self._own: object = None
        self._round: object = None
        self._allowance, self._allowed_at = float(BYTES_IN_A_BURST), time.monotonic()

    @property
    def viewer(self) -> bulletin.Viewer:
        assert self._feed is not None
        scene = self._feed.scene
        return bulletin.Viewer(
            scene, scene.member_of(self._player), self.page, not self._player.user_id
        )

    async def answer(self, fields: Mapping[str, str]) -> str:
        self.page = bulletin.page_named(fields.get("page", "room"))
        if self._feed is None:
            self._feed = _feeds.admit(self, *await REQUEST_THREADS.run(self._enter))
        self._stamp = fields.get("version", "")
        return self._tell(self._feed, self.viewer)

    def _enter(self) -> tuple[Scene, bool]:
        room, member = rooms.enter(self._player, self._code)
        feed = _feeds.by_id.get(room.pk)
        is_known = feed is not None and feed.scene.cast.version >= room.version
        return feed.scene if feed and is_known else scene_of(room), access.is_insider(member)

    async def news(self) -> str | None:
        if self._feed is None:
            return None
        viewer, now = self.viewer, time.monotonic()
        earned = (now - self._allowed_at) * BYTES_A_SECOND
        self._allowance, self._allowed_at = min(self._allowance + earned, BYTES_IN_A_BURST), now
        figures = self._feed.shared(bulletin.figures, viewer.audience)
        if (viewer.stamp, figures, _own(viewer)) == (self._stamp, self._figures, self._own):
            return None
        is_urgent = _round(viewer) != self._round
        return self._tell(self._feed, viewer) if is_urgent or self._allowance > 0 else None

    def _tell(self, feed: Feed, viewer: bulletin.Viewer) -> str:
        panel = "" if viewer.stamp == self._stamp else feed.shared(bulletin.panel, viewer.audience)
        self._stamp, self._figures = viewer.stamp, feed.shared(bulletin.figures, viewer.audience)
        self._own, self._round = _own(viewer), _round(viewer)
        message = bulletin.message(viewer, self._figures, panel)
        self._allowance -= len(message.encode())
        return message

    def leave(self) -> None:
        if self._feed:
            _feeds.dismiss(self, self._feed)


def _own(viewer: bulletin.Viewer) -> object:
    return viewer.scene.results.get(viewer.number)


def _round(viewer: bulletin.Viewer) -> object:
    return viewer.scene.status, viewer.game_path


class _Feeds(Rounds[Feed]):
    def __init__(self) -> None:
        super().__init__("rooms", SECONDS_BETWEEN_LOOKS, keep_connection=False)
        self.by_id: dict[int, Feed] = {}
        self._sighted_at = time.monotonic()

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

    async def go_round(self) -> None:
        feeds = dict(self.by_id)
        with_boards = [
            pk
            for pk, feed in feeds.items()
            if any(each.page == "boards" and each.viewer.may_see_boards for each in feed.visits)
        ]
        for scene in await self.thread.run(_read, list(feeds), with_boards):
            feeds[scene.room.pk].show(scene)
            if scene.round and scene.is_due:
                alarm = Alarm(scene.round.board_id or 0, scene.round.starts_at)
                ALARMS.set(alarm, partial(timekeeping.keep_time, scene.round.pk))
        visits = [visit for feed in feeds.values() for visit in feed.visits]
        for count, visit in enumerate(visits, 1):
            visit.nudge()
            if count % _VISITS_AT_A_TIME == 0:
                await asyncio.sleep(0)
        if time.monotonic() - self._sighted_at >= rooms.BETWEEN_SIGHTINGS.total_seconds():
            self._sighted_at = time.monotonic()
            await self._note_presence(visits)

    async def _note_presence(self, visits: list[Visit]) -> None:
        viewers = [each.viewer for each in visits]
        used = {each.scene.room.pk for each in viewers if access.is_insider(each.member)}
        hosted = {each.scene.room.pk for each in viewers if access.is_host(each.member)}
        if used:
            await self.thread.run(rooms.note_presence, used, hosted)


def _read(room_ids: list[int], with_boards: list[int]) -> list[Scene]:
    return scenes_of(list(Room.objects.filter(pk__in=room_ids)), with_boards)


_feeds = _Feeds()
