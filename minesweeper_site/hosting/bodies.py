"""Receives a request's body before anything parses it: all of it, and only so much.

Django by itself puts no limit on uploads, takes a chunked body for an empty one, and parses
the first half of a form whose sender hung up as if it were the whole.
"""

import asyncio
import codecs
import math
import re
from contextlib import ExitStack, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, resolve, reverse
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from games.formats.boards import TOO_LARGE
from games.formats.errors import MAX_FILE_BYTES
from games.translation import translate
from minesweeper_site.common.addresses import client_address
from minesweeper_site.common.lanes import Quota
from minesweeper_site.common.refusals import RefusedError, TimedOutError, TooLargeError
from minesweeper_site.common.sockets import Receive, SocketClosedError

MAX_BODY_BYTES = 128 * 1024
BYTES_IN_MEMORY = 64 * 1024  # a larger body goes to the temporary folder
TEMPORARY_BYTES = Quota(for_an_address=64 << 20, in_all=256 << 20)
# The least rate. It holds for each stretch, or a fast start would pay for hours of trickling.
LEAST_BYTES, SECONDS_FOR_LEAST_BYTES = 20 * 1024, 10

_FORM = "application/x-www-form-urlencoded"
_CHARSETS = ("utf-8", "ascii", "iso8859-1")
_SECONDS_TO_DISCARD = 1
_SECONDS_BETWEEN_PIECES = 0.001
_IS_RECEIVED = "minesweeper.body_is_received"  # in `request.META`
_FIELD = re.compile(rb"(?=[^&])([^&=]*)=?([^&]*)")
_PIECE = re.compile(rb".{1,65536}[^%]*", re.DOTALL)  # it never ends inside an escape

_next_piece = asyncio.Lock()


async def receive_from_asgi(request: HttpRequest, receive: Receive, cleanup: ExitStack) -> None:
    """Receive the body on the event loop, before a thread is used. `cleanup` frees it."""
    body = cleanup.enter_context(SpooledTemporaryFile(BYTES_IN_MEMORY))  # noqa: SIM115
    address, length = client_address(request), _declared_length(request)
    now, has_more = asyncio.get_running_loop().time, True
    size = held = timed_from = 0
    try:
        _check_size(request, length)
        if length > BYTES_IN_MEMORY:
            TEMPORARY_BYTES.require_capacity(address, length)
        async with asyncio.timeout(SECONDS_FOR_LEAST_BYTES) as deadline:
            while has_more:
                event = await receive()
                if event["type"] == "http.disconnect":
                    raise SocketClosedError
                piece, has_more = event.get("body", b""), event.get("more_body", False)
                size += len(piece)
                _check_size(request, size)
                if size > max(held, BYTES_IN_MEMORY):  # counted in steps, however small the pieces
                    step = math.ceil((size - held) / BYTES_IN_MEMORY) * BYTES_IN_MEMORY
                    cleanup.enter_context(TEMPORARY_BYTES.hold(address, step))
                    held += step
                body.write(piece)
                if size - timed_from >= LEAST_BYTES:
                    timed_from = size
                    deadline.reschedule(now() + SECONDS_FOR_LEAST_BYTES)
                if held:
                    await _wait_for_turn()
    except TimeoutError:
        raise TimedOutError(_("The request stopped arriving, so nothing was changed.")) from None
    except RefusedError:
        cleanup.close()  # at once, or the bodies that arrive beside it would be refused too
        if has_more and "HTTP_EXPECT" not in request.META:
            await _discard(receive)
        raise
    _attach(request, body)


async def _discard(receive: Receive) -> None:
    """Read on for a moment, or the client would see a broken connection and not the refusal."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_DISCARD):
            while (await receive()).get("more_body"):
                await _wait_for_turn()


async def _wait_for_turn() -> None:
    """Large bodies are read a piece at a time, or many fast ones would fill the event loop."""
    async with _next_piece:
        await asyncio.sleep(_SECONDS_BETWEEN_PIECES)


def receive_body(request: HttpRequest, cleanup: ExitStack) -> None:
    """Check and attach the body. The middleware calls this, so it also works under WSGI."""
    # Django would decode with any codec that is named, and some yield text that cannot be stored.
    if request.encoding and codecs.lookup(request.encoding).name not in _CHARSETS:
        raise RefusedError(_("Send forms as UTF-8."))
    if _IS_RECEIVED not in request.META:
        _receive_from_wsgi(request, cleanup)
    if _declared_length(request) > MAX_BODY_BYTES and request.content_type == _FORM:
        # With either of these missing, Django would parse the form again.
        request._post, request._files = _large_form(request.read()), MultiValueDict()  # type: ignore[attr-defined]


def _receive_from_wsgi(request: HttpRequest, cleanup: ExitStack) -> None:
    is_chunked, length = "HTTP_TRANSFER_ENCODING" in request.META, _declared_length(request)
    if not (is_chunked or length):
        return
    _check_size(request, length)
    body = cleanup.enter_context(SpooledTemporaryFile(BYTES_IN_MEMORY))  # noqa: SIM115
    is_whole = _copy(
        request.META["wsgi.input"], body, _limit(request) + 1 if is_chunked else length
    )
    if not is_whole or body.tell() < length:
        raise RefusedError(_("The request was cut short, so nothing was changed."))
    _check_size(request, body.tell())
    _attach(request, body)


def _attach(request: HttpRequest, body: IO[bytes]) -> None:
    """Make the file, which has just been written, the request's body."""
    request.META.update({"CONTENT_LENGTH": str(body.tell()), _IS_RECEIVED: True})
    body.seek(0)
    request._stream = cast(BinaryIO, body)


def _copy(source: IO[bytes], body: IO[bytes], most: int) -> bool:
    """Copy in pieces, so that files never have to fit in memory. False if reading failed."""
    while (left := most - body.tell()) > 0:
        try:
            piece = source.read(min(left, MAX_BODY_BYTES))
        except OSError:
            return False
        if not body.write(piece):
            break
    return True


def _declared_length(request: HttpRequest) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0


def _is_import(request: HttpRequest) -> bool:
    return request.path == reverse("import_game")


def _limit_on_files(request: HttpRequest) -> int | None:
    """What the view allows with `accepts_files`, if the body holds files."""
    if request.content_type != "multipart/form-data":
        return None
    try:
        match = request.resolver_match or resolve(request.path_info)
    except Resolver404:
        return None
    return getattr(match.func, "most_file_bytes", None)


def _limit(request: HttpRequest) -> int:
    if most := _limit_on_files(request):
        return most
    if not _is_import(request):
        return MAX_BODY_BYTES
    bytes_for_each = len("%2A") if request.content_type == _FORM else 1
    return bytes_for_each * MAX_FILE_BYTES + MAX_BODY_BYTES


def _check_size(request: HttpRequest, size: int) -> None:
    if size <= MAX_BODY_BYTES or size <= _limit(request):
        return
    if _is_import(request):
        raise TooLargeError(translate(TOO_LARGE))
    if most := _limit_on_files(request):
        message = _("Those files are over %(size)s MB together. Send fewer at a time.")
        raise TooLargeError(message % {"size": most >> 20})
    message = _("That request is over %(size)s kB, which is too large.")
    raise TooLargeError(message % {"size": MAX_BODY_BYTES >> 10})


def _large_form(body: bytes) -> QueryDict:
    """Decoded in pieces, because for megabytes of escapes urllib would take a gigabyte."""
    if body.count(b"&") >= settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
        raise RefusedError(_("The site could not read that form."))
    form = QueryDict(mutable=True)
    for field in _FIELD.finditer(body):
        form.appendlist(_unquoted(body, *field.span(1)), _unquoted(body, *field.span(2)))
    return form


def _unquoted(body: bytes, start: int, end: int) -> str:
    pieces = (piece[0].replace(b"+", b" ") for piece in _PIECE.finditer(body, start, end))
    return b"".join(map(unquote_to_bytes, pieces)).decode(errors="replace")
