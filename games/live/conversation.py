"""One socket, from its opening to its end."""

import asyncio
import logging
from contextlib import suppress
from contextvars import copy_context

from django.http import HttpRequest

from games.live import guards
from games.live.messages import Fields, Message, read_fields, refusal_element
from games.live.seats import Seat
from games.players import Player
from minesweeper_site.accounts.sessions import SignIn
from minesweeper_site.common.failures import our_fault, refusal_behind
from minesweeper_site.common.refusals import FaultError, NotFoundError, RefusedError
from minesweeper_site.common.sockets import Socket, SocketClosedError

MOST_GAMES = 16  # beyond this, the one that was named longest ago is let go
SIGNED_OUT = 4401  # the code with which the socket closes

_SECONDS_BEFORE_RETELLING = 1

logger = logging.getLogger(__name__)


class Conversation:
    def __init__(self, request: HttpRequest, player: Player, socket: Socket) -> None:
        self._request, self._player, self._socket = request, player, socket
        self._seats: dict[str, Seat] = {}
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
            while self._seats:
                self._seats.popitem()[1].leave()
            if self._telling:
                self._telling.cancel()

    async def _answer(self, data: str | bytes, pace: guards.Pace) -> str:
        fields: Fields = {}
        try:
            try:
                fields = read_fields(data)
            finally:
                await pace.spend()  # a malformed message counts too
            game, version, batch = Message.of(fields)
            self._leave(fields.get("leave"))
            seat = self._seat_at(game)
            return await (seat.play(batch, version) if batch else seat.follow(version))
        except Exception as error:
            return self._refuse(_as_refusal(error), fields)

    def _seat_at(self, game: str) -> Seat:
        seat = self._seats.pop(game, None) or Seat(self._request, self._player, game, self._nudge)
        self._seats[game] = seat
        if len(self._seats) > MOST_GAMES:
            self._leave(next(iter(self._seats)))
        return seat

    def _leave(self, game: str | None) -> None:
        if game in self._seats:
            self._seats.pop(game).leave()

    def _refuse(self, refusal: RefusedError, fields: Fields) -> str:
        if isinstance(refusal, NotFoundError):
            self._leave(fields.get("game"))
        return refusal_element(refusal, fields)

    def _nudge(self) -> None:
        """A followed game has changed. Nothing queues up for a client that is slow to read."""
        self._has_news = True
        if self._telling is None or self._telling.done():
            self._telling = asyncio.create_task(self._tell_news(), context=self._context)

    async def _tell_news(self) -> None:
        with suppress(SocketClosedError):
            while self._has_news:
                self._has_news = False
                async with self._speaking:
                    told = [await self._tell(*each) for each in list(self._seats.items())]
                if not all(told):
                    self._has_news = True
                    await asyncio.sleep(_SECONDS_BEFORE_RETELLING)

    async def _tell(self, game: str, seat: Seat) -> bool:
        """False if the news could not be put together just now."""
        try:
            news = await seat.news()
        except Exception as error:
            if not isinstance(refusal := _as_refusal(error), NotFoundError):
                return False
            news = self._refuse(refusal, {"game": game})
        if news:
            await self._socket.send(news)
        return True


def _as_refusal(error: Exception) -> RefusedError:
    if refusal := refusal_behind(error):
        return refusal
    logger.error("A socket's message failed", exc_info=error)
    return FaultError(our_fault())
