"""This process's copies of the games that its sockets use, and how they are kept current.

The database is the only truth. A copy saves reading a game for each move, and every write checks
that the game still has the copy's version.
"""

import asyncio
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

SECONDS_BETWEEN_LOOKS = 0.01
# Most games are open in one tab and never have news, so they are looked at less often.
_POLLS_BETWEEN_LOOKS_AT_ALL = 7
_MOST_STAMPS = 256


class Copy:
    def __init__(self) -> None:
        self.game: Game | None = None  # replaced at each change, never altered
        self.lock = asyncio.Lock()  # held while the game is read or changed
        self.patches: dict[int, str] = {}  # from earlier versions, rendered once for all followers
        # A shared game's, the latest first. Its players are nearly always a few moves behind.
        self.stamps: deque[Stamp] = deque(maxlen=_MOST_STAMPS)
        self._followers: set[Notify] = set()
        self._has_had_news = False

    def replace(self, game: Game | None, told_already: Notify | None = None) -> None:
        others = [tell for tell in self._followers if tell != told_already]
        # A timed opening is news from elsewhere, but no sign that more will come.
        is_opening = self.game and self.game.awaits_opening
        self._has_had_news |= bool(others) and not is_opening
        if game and self._followers:
            _followed.note(self, game, has_had_news=self._has_had_news)
            if game.due_at:
                alarm = Alarm(game.board_id, game.ended_at or game.due_at)
                set_alarm(alarm, mode_of(game).catch_up)
        elif self.game:
            _followed.forget(self, self.game)
        self._note_stamp(game)
        self.game, self.patches = game, {}
        for tell in others:
            tell()

    def _note_stamp(self, game: Game | None) -> None:
        if game is None or (self.game and game.version < self.game.version):  # it was restored
            self.stamps.clear()
        if game and game.is_shared:
            self.stamps.appendleft(Stamp.of(game))

    def follow(self, follower: Notify, game: Game) -> None:
        """`game` is what the follower has just been told."""
        self._followers.add(follower)
        self.replace(game, told_already=follower)

    def unfollow(self, follower: Notify) -> None:
        self._followers.discard(follower)
        if self.game and not self._followers:
            _followed.forget(self, self.game)


_copies: WeakValueDictionary[str, Copy] = WeakValueDictionary()


def copy_of(public_id: str) -> Copy:
    """The same one for every socket, for as long as any holds it."""
    return _copies.setdefault(public_id, Copy())


class _Followed(Poller[Copy]):
    """Finds what requests, other processes and other servers did, with one query for all games."""

    def __init__(self) -> None:
        super().__init__("following", SECONDS_BETWEEN_LOOKS)
        # By the games' ids, and kept up to date, so that a poll need not go through them all.
        self._versions: dict[int, int] = {}
        self._copies: dict[int, Copy] = {}
        self._lively: set[int] = set()
        self._is_full_poll = cycle([True] + [False] * (_POLLS_BETWEEN_LOOKS_AT_ALL - 1))

    def note(self, copy: Copy, game: Game, *, has_had_news: bool) -> None:
        pk = game.pk
        self._versions[pk], self._copies[pk] = game.version, copy
        if has_had_news:
            self._lively.add(pk)
        self.add(copy)

    def forget(self, copy: Copy, game: Game) -> None:
        self._versions.pop(game.pk, None)
        self._copies.pop(game.pk, None)
        self._lively.discard(game.pk)
        self.discard(copy)

    async def poll(self) -> None:
        if next(self._is_full_poll):
            asked = self._versions.copy()
        else:
            asked = {pk: self._versions[pk] for pk in self._lively}
        ids = await self.thread.run(outdated, asked) if asked else []
        # Most of those are this process's own moves, whose commit overtook the question.
        if ids := [pk for pk in ids if self._is_idle_at(pk, asked[pk])]:
            games = await self.thread.run(games_with_ids, ids)
            for pk in ids:
                if self._is_idle_at(pk, asked[pk]):
                    self._copies[pk].replace(games.get(pk))

    def _is_idle_at(self, pk: int, version: int) -> bool:
        return self._versions.get(pk) == version and not self._copies[pk].lock.locked()


_followed = _Followed()
