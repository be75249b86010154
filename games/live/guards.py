"""Limits on sockets: who may open one, how many, how fast it may send, and for how long."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NoReturn

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.live.poller import Poller
from games.players import Player
from minesweeper_site.accounts.sessions import SignIn, ended_sign_ins
from minesweeper_site.common.limits import TokenBucket, too_many
from minesweeper_site.common.refusals import ForbiddenError

MOST_SOCKETS = 2000  # of one client, in one worker
MESSAGES_A_SECOND = 50
MESSAGES_IN_A_BURST = 500
SECONDS_BETWEEN_SIGN_IN_CHECKS = 2

_sockets: Counter[str] = Counter()


def require_own_origin(request: HttpRequest) -> None:
    """A browser sends our cookies with any site's socket, and no CSRF token guards one."""
    ours = [f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS]
    if request.headers.get("Origin") not in ours:
        raise ForbiddenError(_("A socket must name this site as its Origin."))


def require_capacity(player: Player) -> None:
    if settings.RATE_LIMITS and _sockets[player.client] >= MOST_SOCKETS:
        raise too_many(_("Too many open connections."), 10)


@contextmanager
def count_socket(player: Player) -> Iterator[None]:
    _sockets[player.client] += 1
    try:
        yield
    finally:
        _sockets[player.client] -= 1
        if not _sockets[player.client]:
            del _sockets[player.client]


class MessageRateLimit:
    """For one socket."""

    def __init__(self) -> None:
        self._bucket = TokenBucket(MESSAGES_A_SECOND, MESSAGES_IN_A_BURST)

    def allows_one(self) -> bool:
        if self._bucket.has_token():
            self._bucket.spend()
            return True
        return not settings.RATE_LIMITS

    async def refuse(self) -> NoReturn:
        # Without a pause, refusing a flood of messages would itself fill a core.
        await asyncio.sleep(0.5 / MESSAGES_A_SECOND)
        raise too_many(_("Too many messages in a short time."), 1)


class _SignInPoller(Poller[tuple[SignIn, asyncio.Timeout]]):
    """Each socket runs inside an endless timeout. Ending that early interrupts the socket."""

    async def poll(self) -> None:
        sign_ins = {sign_in for sign_in, _timeout in self.subscribers}
        ended = await self.thread.run(ended_sign_ins, sign_ins)
        for sign_in, timeout in self.subscribers:
            if sign_in in ended and not timeout.expired():
                timeout.reschedule(0)


_sign_ins = _SignInPoller("sign-ins", SECONDS_BETWEEN_SIGN_IN_CHECKS)


@asynccontextmanager
async def while_signed_in(sign_in: SignIn | None) -> AsyncIterator[None]:
    """Interrupts its block with `TimeoutError` after a sign-out, new password or deactivation."""
    async with asyncio.timeout(None) as timeout:
        if sign_in is None:
            yield
            return
        _sign_ins.add((sign_in, timeout))
        try:
            yield
        finally:
            _sign_ins.discard((sign_in, timeout))
