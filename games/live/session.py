"""One socket, from its opening to its end.

It answers the client's messages one at a time, in order. Between answers it sends news of what the
client follows. News is never queued: a subscription says that it has some, and is asked for it
only when the socket can take it. So a client that reads slowly costs no memory.
"""

import asyncio
import logging
from contextlib import suppress
from contextvars import copy_context
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from games.forms import NewGameForm
from games.live import calls, guards
from games.live.games import GameSubscription
from games.live.messages import (
    Fields,
    JsonClient,
    SocketClient,
    fields_of,
    labels_of,
    parse,
    to_json,
)
from games.live.subscriptions import SUBSCRIPTION_TYPES, Subscription, run_in_thread
from games.new_games import start_game
from games.players import Player
from games.selectors.stamps import RestoredError
from minesweeper_site.accounts.context import account_needed
from minesweeper_site.accounts.locks import account_of_guest
from minesweeper_site.accounts.sessions import SignIn
from minesweeper_site.common.failures import our_fault, refusal_behind
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import FaultError, ForbiddenError, NotFoundError, RefusedError
from minesweeper_site.common.sockets import Socket, SocketClosedError

MOST_SUBSCRIPTIONS = 16  # beyond this, the one that was used longest ago ends
SIGNED_OUT = 4401  # the code with which the socket closes

_SECONDS_BEFORE_RETRYING_NEWS = 1
_ENDS_SUBSCRIPTION = (NotFoundError, RestoredError)
_NEW_GAME_FIELDS = (*NewGameForm.base_fields, "cell", "key")

logger = logging.getLogger(__name__)

Topic = tuple[str, str]  # a field such as `game` or `room`, and its value


class SocketSession:
    def __init__(self, client: SocketClient, socket: Socket) -> None:
        self._client, self._socket = client, socket
        self._subscriptions: dict[Topic, Subscription] = {}  # the last used is last
        self._sending = asyncio.Lock()  # answers and news leave in the order of their versions
        self._context = copy_context()  # which holds the player's language
        self._has_news = False
        self._news_task: asyncio.Task[None] | None = None

    async def run(self, sign_in: SignIn | None) -> None:
        await self._socket.accept()
        try:
            async with guards.while_signed_in(sign_in):
                await self._answer_messages()
        except TimeoutError:
            await self._socket.close(SIGNED_OUT)

    async def _answer_messages(self) -> None:
        rate_limit = guards.MessageRateLimit()
        try:
            with guards.count_socket(self._client.player):
                while True:
                    data = await self._socket.receive()
                    async with self._sending:
                        await self._socket.send(await self._answer(data, rate_limit))
        finally:
            while self._subscriptions:
                self._subscriptions.popitem()[1].leave()
            if self._news_task:
                self._news_task.cancel()

    async def _answer(self, data: str | bytes, rate_limit: guards.MessageRateLimit) -> str:
        message: dict[str, Any] = {}
        try:
            try:
                message = parse(data)
            finally:
                if not rate_limit.allows_one():  # a malformed message counts too
                    await rate_limit.refuse()
            fields = fields_of(message)
            if "new" in message and isinstance(self._client, JsonClient):
                self._unsubscribe(("game", fields.get("leave", "")))
                player = self._client.player
                return await run_in_thread(player, _new_game, player, message["new"])
            if not (topic := _topic_in(fields))[1]:
                raise RefusedError(_("Name the game by its ID, in the field game."))
            if "leave" in fields:
                self._unsubscribe(("game", fields["leave"]))
            return await self._subscription(topic).answer(fields)
        except Exception as error:
            return self._refuse(_as_refusal(error), labels_of(message))

    def _subscription(self, topic: Topic) -> Subscription:
        subscription = self._subscriptions.pop(topic, None) or self._subscribe(*topic)
        self._subscriptions[topic] = subscription
        if len(self._subscriptions) > MOST_SUBSCRIPTIONS:
            counted = [each for each in self._subscriptions if each[0] != calls.FIELD]
            if len(counted) > MOST_SUBSCRIPTIONS:
                self._unsubscribe(counted[0])
        return subscription

    def _subscribe(self, field: str, value: str) -> Subscription:
        client = self._client
        if field == "game":
            return GameSubscription(client, value, self._notify)
        if isinstance(client, JsonClient):
            raise RefusedError(_("A socket in JSON follows only games."))
        return SUBSCRIPTION_TYPES[field](client.request, client.player, value, self._notify)

    def _unsubscribe(self, topic: Topic) -> None:
        if topic in self._subscriptions:
            self._subscriptions.pop(topic).leave()

    def _refuse(self, refusal: RefusedError, fields: Fields) -> str:
        if isinstance(refusal, _ENDS_SUBSCRIPTION):
            self._unsubscribe(_topic_in(fields))
        return self._client.refusal(refusal, fields)

    def _notify(self) -> None:
        self._has_news = True
        if self._news_task is None or self._news_task.done():
            self._news_task = asyncio.create_task(self._send_all_news(), context=self._context)

    async def _send_all_news(self) -> None:
        with suppress(SocketClosedError):
            while self._has_news:
                self._has_news = False
                async with self._sending:
                    topics = list(self._subscriptions.items())
                    were_sent = [await self._send_news(*each) for each in topics]
                if not all(were_sent):
                    self._has_news = True
                    await asyncio.sleep(_SECONDS_BEFORE_RETRYING_NEWS)

    async def _send_news(self, topic: Topic, subscription: Subscription) -> bool:
        """False if the news could not be put together just now."""
        try:
            news = await subscription.news()
        except Exception as error:
            if not isinstance(refusal := _as_refusal(error), _ENDS_SUBSCRIPTION):
                return False
            news = self._refuse(refusal, dict([topic]))
        if news:
            await self._socket.send(news)
        return True


def _topic_in(fields: Fields) -> Topic:
    for field in SUBSCRIPTION_TYPES:
        if field in fields:
            return field, fields[field]
    return "game", fields.get("game", "")


def _new_game(player: Player, sent: object) -> str:
    if not player.user_id:
        if not settings.GUESTS_MAY_PLAY:
            raise ForbiddenError(account_needed())
        # A socket cannot set a guest's cookie, and keeps the one that a sign-in has since ended.
        if not player.guest_key or account_of_guest(player.guest_key):
            raise ForbiddenError(_("Load the front page, and open the socket with its cookies."))
    if not isinstance(sent, dict):
        raise RefusedError(_("The field new must be a JSON object."))
    form = NewGameForm(fields := fields_of(sent, _NEW_GAME_FIELDS))
    cleaned(form)
    return to_json(start_game(player, form, fields).as_json())


def _as_refusal(error: Exception) -> RefusedError:
    if refusal := refusal_behind(error):
        return refusal
    logger.error("A socket's message failed", exc_info=error)
    return FaultError(our_fault())
