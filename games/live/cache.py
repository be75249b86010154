"""This worker's copies of the games that its sockets use, and how they are kept current.

A copy saves reading a game for each move. The database stays the only truth: every change to a
game raises its version, and a move is stored only if its copy still has the stored version.

Changes made elsewhere (by a request, another worker or another server) are found by polling the
versions of all followed games in one query. That needs no broker, and works on both databases.
"""

import asyncio
import time
from collections import deque
from itertools import cycle
from weakref import WeakValueDictionary

from games.live.alarms import Alarm, set_alarm
from games.live.poller import Poller
from games.live.subscriptions import Notify
from games.models import Game
from games.modes import mode_of
from games.selectors.changes import games_with_ids, outdated
from games.selectors.stamps import Stamp

# Most games are open in one tab and never have news, so they are polled less often than the rest.
_SECONDS_BETWEEN_POLLS = 0.01
_POLLS_BETWEEN_FULL_POLLS = 7
_SECONDS_OF_FAST_POLLING = 30  # after a game's last news
# News waits this long for each follower, so that in a large game one message covers many moves.
_SECONDS_OF_DELAY_PER_FOLLOWER = 0.0005
_MOST_RECENT_STAMPS = 1024


class CachedGame:
    def __init__(self) -> None:
        self.game: Game | None = None  # replaced at each change, never altered
        self.requests_in_flight = 0  # each of which will bring the game as it is stored
        # News drawn once for all followers, by its format and the version that it starts from.
        self.drawn_news: dict[tuple[type, int], str] = {}
        # Fingerprints of a shared game's recent boards, the latest first. Its players are usually a
        # few moves behind, and finding their stamp here saves checking it against the stored moves.
        self.recent_stamps: deque[Stamp] | None = None
        self._followers: set[Notify] = set()
        self._notifying: asyncio.TimerHandle | None = None

    def update(
        self, game: Game | None, copy_before: Game | None, source: Notify | None = None
    ) -> None:
        """Keep a game that was just read or stored, unless a newer one has come meanwhile.

        `copy_before` is what `self.game` was when the database was asked. Every follower but
        `source` is notified.
        """
        old = self.game
        if old is not copy_before and old and (game is None or game.version <= old.version):
            return
        self.game = game
        self.drawn_news.clear()
        self._note_stamp(old, game)
        has_news = len(self._followers) > (source in self._followers)
        if game and self._followers:
            # The site makes a race's first reveal for all its players. No more news follows that.
            _poller.watch(self, game, expects_news=has_news and not (old and old.awaits_opening))
            if game.due_at:
                alarm = Alarm(game.board_id, game.ended_at or game.due_at)
                set_alarm(alarm, mode_of(game).catch_up)
        elif old:
            _poller.forget(self, old)
        if has_news:
            self._notify_soon()

    def _notify_soon(self) -> None:
        if not self._notifying:
            delay = _SECONDS_OF_DELAY_PER_FOLLOWER * len(self._followers)
            self._notifying = asyncio.get_running_loop().call_later(delay, self._notify_followers)

    def _notify_followers(self) -> None:
        self._notifying = None
        for notify in self._followers:
            notify()

    def _note_stamp(self, old: Game | None, game: Game | None) -> None:
        if game is None or not game.is_shared:
            self.recent_stamps = None
            return
        was_restored = old and game.version < old.version
        if self.recent_stamps is None or was_restored:
            self.recent_stamps = deque(maxlen=_MOST_RECENT_STAMPS)
        self.recent_stamps.appendleft(Stamp.of(game))

    def add_follower(self, follower: Notify, game: Game, copy_before: Game | None) -> None:
        """`game` is what the follower is being sent."""
        self._followers.add(follower)
        self.update(game, copy_before, source=follower)
        if self.game and self.game is not game:  # a newer one came while it was read
            _poller.watch(self, self.game, expects_news=True)
            self._notify_soon()

    def remove_follower(self, follower: Notify) -> None:
        self._followers.discard(follower)
        if self.game and not self._followers:
            _poller.forget(self, self.game)


_cache: WeakValueDictionary[str, CachedGame] = WeakValueDictionary()


def cached_game(public_id: str) -> CachedGame:
    """The same one for every socket, for as long as any holds it."""
    return _cache.setdefault(public_id, CachedGame())


class _GamePoller(Poller[CachedGame]):
    def __init__(self) -> None:
        super().__init__("following", _SECONDS_BETWEEN_POLLS)
        # By the games' ids, and kept up to date, so that a poll need not go through them all.
        self._versions: dict[int, int] = {}
        self._cached: dict[int, CachedGame] = {}
        self._fast_until: dict[int, float] = {}
        self._is_full_poll = cycle([True] + [False] * (_POLLS_BETWEEN_FULL_POLLS - 1))

    def watch(self, cached: CachedGame, game: Game, *, expects_news: bool) -> None:
        pk = game.pk
        self._versions[pk] = game.version
        if expects_news:
            self._fast_until[pk] = time.monotonic() + _SECONDS_OF_FAST_POLLING
        if self._cached.get(pk) is not cached:
            self._cached[pk] = cached
            self.add(cached)

    def forget(self, cached: CachedGame, game: Game) -> None:
        for by_id in (self._versions, self._cached, self._fast_until):
            by_id.pop(game.pk, None)
        self.discard(cached)

    async def poll(self) -> None:
        if next(self._is_full_poll):
            asked, now = self._versions.copy(), time.monotonic()
            self._fast_until = {pk: end for pk, end in self._fast_until.items() if end > now}
        else:
            asked = {pk: self._versions[pk] for pk in self._fast_until}
        ids = await self.thread.run(outdated, asked) if asked else []
        # Most of those are this worker's own moves, which were committed while the poll ran.
        if ids := [pk for pk in ids if self._needs_reading(pk, asked[pk])]:
            games = await self.thread.run(games_with_ids, ids)
            for pk in ids:
                if self._needs_reading(pk, asked[pk]):
                    self._cached[pk].update(games.get(pk), self._cached[pk].game)

    def _needs_reading(self, pk: int, version: int) -> bool:
        """Whether the copy still has this outdated version, and no move is about to renew it."""
        return self._versions.get(pk) == version and not self._cached[pk].requests_in_flight


_poller = _GamePoller()
