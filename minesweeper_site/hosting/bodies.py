"""Receives a request's body before anything parses it: all of it, and only so much.

Django by itself puts no limit on uploads, takes a chunked body for an empty one, and parses
the first half of a form whose sender hung up as if it were the whole.
"""

import asyncio
import binascii
import codecs
import re
from contextlib import ExitStack, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import Resolver404, resolve, reverse
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from games.formats.boards import TOO_LARGE
from games.formats.errors import MAX_FILE_BYTES
from games.translation import translate
from minesweeper_site.common.refusals import RefusedError, TimedOutError, TooLargeError
from minesweeper_site.common.sockets import Receive, SocketClosedError

MAX_BODY_BYTES = 128 * 1024
SECONDS_OF_SILENCE = 10

_FORM = "application/x-www-form-urlencoded"
_CHARSETS = ("utf-8", "ascii", "iso8859-1")
_SECONDS_TO_DISCARD = 1
_BROKEN_ESCAPE = re.compile(rb"%(?![0-9A-Fa-f]{2})")
_FIELD = re.compile(rb"(?=[^&])([^&=]*)=?([^&]*)")
_PIECE = re.compile(rb".{1,65536}(?<!%)(?<!%.)", re.DOTALL)  # it never ends inside an escape


async def take_in(request: HttpRequest, receive: Receive, body: IO[bytes]) -> None:
    """On the event loop, before the request is given a thread."""
    has_more = True
    try:
        _check_size(request, _declared_length(request))
        while has_more:
            async with asyncio.timeout(SECONDS_OF_SILENCE):
                event = await receive()
            if event["type"] == "http.disconnect":
                raise SocketClosedError
            has_more = event.get("more_body", False)
            body.write(event.get("body", b""))
            _check_size(request, body.tell())
    except TimeoutError:
        raise TimedOutError(_("The request stopped arriving, so nothing was changed.")) from None
    except TooLargeError:
        if has_more and "HTTP_EXPECT" not in request.META:
            await _discard(receive)
        raise
    body.seek(0)


async def _discard(receive: Receive) -> None:
    """A client that is cut off while it sends sees a broken connection instead of our answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_DISCARD):
            while (await receive()).get("more_body"):
                pass


def receive_body(request: HttpRequest, cleanup: ExitStack) -> None:
    """In the middleware, and so under any server."""
    # Django would decode with any codec that is named, and some yield text that cannot be stored.
    if request.encoding and codecs.lookup(request.encoding).name not in _CHARSETS:
        raise RefusedError(_("Send forms as UTF-8."))
    is_chunked, length = "HTTP_TRANSFER_ENCODING" in request.META, _declared_length(request)
    if not (is_chunked or length):
        return
    _check_size(request, length)
    body = cleanup.enter_context(SpooledTemporaryFile(MAX_BODY_BYTES))  # noqa: SIM115
    is_whole = _copy(
        request.META["wsgi.input"], body, _limit(request) + 1 if is_chunked else length
    )
    if not is_whole or body.tell() < length:
        raise RefusedError(_("The request was cut short, so nothing was changed."))
    size = request.META["CONTENT_LENGTH"] = body.tell()
    _check_size(request, size)
    body.seek(0)
    if size > MAX_BODY_BYTES and request.content_type == _FORM:
        # With either of these missing, Django would parse the form again.
        request._post, request._files = _large_form(body.read()), MultiValueDict()  # type: ignore[attr-defined]
    else:
        request._stream = cast(BinaryIO, body)


def _copy(source: IO[bytes], body: IO[bytes], most: int) -> bool:
    """In pieces, so that a batch of files never has to fit in memory. False if it broke off."""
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
        return getattr(resolve(request.path_info).func, "most_file_bytes", None)
    except Resolver404:
        return None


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
    """For megabytes of escapes, urllib would take seconds and a gigabyte."""
    most_fields = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    if body.count(b"&") >= most_fields or _BROKEN_ESCAPE.search(body):
        raise RefusedError(_("The site could not read that form."))
    form = QueryDict(mutable=True)
    for field in _FIELD.finditer(body):
        form.appendlist(_unquoted(body, *field.span(1)), _unquoted(body, *field.span(2)))
    return form


def _unquoted(body: bytes, start: int, end: int) -> str:
    # Quoted-printable is the same code with = in place of %, and its decoder is written in C.
    pieces = (
        binascii.a2b_qp(piece[0].replace(b"+", b" ").replace(b"=", b"=3D").replace(b"%", b"="))
        for piece in _PIECE.finditer(body, start, end)
    )
    return b"".join(pieces).decode(errors="replace")
