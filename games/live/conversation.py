"""One socket, from its opening to its end."""

import asyncio
import logging
from contextlib import suppress
from contextvars import copy_context

from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.live import calls, guards
from games.live.messages import Fields, read_fields, refusal_element
from games.live.seats import Seat
from games.live.subscriptions import SUBSCRIPTION_TYPES, Subscription
from games.players import Player
from games.selectors.stamps import RestoredError
from minesweeper_site.accounts.sessions import SignIn
from minesweeper_site.common.failures import our_fault, refusal_behind
from minesweeper_site.common.refusals import FaultError, NotFoundError, RefusedError
from minesweeper_site.common.sockets import Socket, SocketClosedError

MOST_GAMES = 16  # beyond this, the one that was named longest ago is let go
SIGNED_OUT = 4401  # the code with which the socket closes

_SECONDS_BEFORE_RETELLING = 1
_LAST_WORDS = (NotFoundError, RestoredError)  # after which the subject is no longer followed

logger = logging.getLogger(__name__)

Name = tuple[str, str]  # a subject's field, and its value


class Conversation:
    def __init__(self, request: HttpRequest, player: Player, socket: Socket) -> None:
        self._request, self._player, self._socket = request, player, socket
        self._followed: dict[Name, Subscription] = {}
        self._speaking = asyncio.Lock()  # answers and news leave in the order of their versions
        self._context = copy_context()  # which holds the player's language
        self._has_news = False
        self._telling: asyncio.Task[None] | None = None

    async def run(self, sign_in: SignIn | None) -> None:
        await self._socket.accept()
        try:
            async with guards.while_signed_in(sign_in):
                await self._listen()
        except TimeoutError:
            await self._socket.close(SIGNED_OUT)

    async def _listen(self) -> None:
        pace = guards.Pace()
        try:
            with guards.counted(self._player):
                while True:
                    data = await self._socket.receive()
                    async with self._speaking:
                        await self._socket.send(await self._answer(data, pace))
        finally:
            while self._followed:
                self._followed.popitem()[1].leave()
            if self._telling:
                self._telling.cancel()

    async def _answer(self, data: str | bytes, pace: guards.Pace) -> str:
        fields: Fields = {}
        try:
            try:
                fields = read_fields(data)
            finally:
                await pace.spend()  # a malformed message counts too
            if not (name := _name_in(fields))[1]:
                raise RefusedError(_("Name the game by its ID, in the field game."))
            self._leave(("game", fields.get("leave", "")))
            return await self._following(name).answer(fields)
        except Exception as error:
            return self._refuse(_as_refusal(error), fields)

    def _following(self, name: Name) -> Subscription:
        if (following := self._followed.pop(name, None)) is None:
            begin = SUBSCRIPTION_TYPES.get(name[0], Seat)
            following = begin(self._request, self._player, name[1], self._nudge)
        self._followed[name] = following
        counted = [each for each in self._followed if each[0] != calls.SUBJECT]
        if len(counted) > MOST_GAMES:
            self._leave(counted[0])
        return following

    def _leave(self, name: Name) -> None:
        if name in self._followed:
            self._followed.pop(name).leave()

    def _refuse(self, refusal: RefusedError, fields: Fields) -> str:
        if isinstance(refusal, _LAST_WORDS):
            self._leave(_name_in(fields))
        return refusal_element(refusal, fields)

    def _nudge(self) -> None:
        """Something followed has changed. Nothing queues up for a client that is slow to read."""
        self._has_news = True
        if self._telling is None or self._telling.done():
            self._telling = asyncio.create_task(self._tell_news(), context=self._context)

    async def _tell_news(self) -> None:
        with suppress(SocketClosedError):
            while self._has_news:
                self._has_news = False
                async with self._speaking:
                    told = [await self._tell(*each) for each in list(self._followed.items())]
                if not all(told):
                    self._has_news = True
                    await asyncio.sleep(_SECONDS_BEFORE_RETELLING)

    async def _tell(self, name: Name, following: Subscription) -> bool:
        """False if the news could not be put together just now."""
        try:
            news = await following.news()
        except Exception as error:
            if not isinstance(refusal := _as_refusal(error), _LAST_WORDS):
                return False
            news = self._refuse(refusal, dict([name]))
        if news:
            await self._socket.send(news)
        return True


def _name_in(fields: Fields) -> Name:
    subject = next((each for each in SUBSCRIPTION_TYPES if each in fields), "game")
    return subject, fields.get(subject, "")


def _as_refusal(error: Exception) -> RefusedError:
    if refusal := refusal_behind(error):
        return refusal
    logger.error("A socket's message failed", exc_info=error)
    return FaultError(our_fault())
