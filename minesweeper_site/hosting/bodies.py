"""Receives a request's body before anything parses it: all of it, and only so much.

Django by itself puts no limit on uploads, takes a chunked body for an empty one, and parses
the first half of a form whose sender hung up as if it were the whole.
"""

import binascii
import codecs
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from queue import Empty, SimpleQueue
from typing import IO

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from games.formats.boards import MAX_FILE_BYTES, TOO_LARGE
from games.telling import told
from minesweeper_site.common.refusals import RefusedError, TimedOutError, TooLargeError

MAX_BODY_BYTES = 128 * 1024
SECONDS_OF_SILENCE = 10

_FORM = "application/x-www-form-urlencoded"
_CHARSETS = ("utf-8", "ascii", "iso8859-1")
_ONE_PACKET_BYTES = 1024
_PIECE_BYTES = 16 * 1024
_MOST_BYTES_TO_DISCARD = 64 * 1024 * 1024
_SECONDS_TO_DISCARD = 1
_BROKEN_ESCAPE = re.compile(rb"%(?![0-9A-Fa-f]{2})")


def receive_body(request: HttpRequest) -> None:
    # Django would decode with any codec that is named, and some yield text that cannot be stored.
    if request.encoding and codecs.lookup(request.encoding).name not in _CHARSETS:
        raise RefusedError(_("Send forms as UTF-8."))
    if "HTTP_TRANSFER_ENCODING" in request.META:
        body = _read_chunked(request, request.META["wsgi.input"])
        request.META["CONTENT_LENGTH"] = len(body)
    elif length := _declared_length(request):
        body = _read_declared(request, request.META["wsgi.input"], length)
    else:
        return
    request._stream = BytesIO(body)
    if len(body) > MAX_BODY_BYTES and request.content_type == _FORM:
        request.POST = _large_form(body)  # type: ignore[assignment]


def _declared_length(request: HttpRequest) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0


def _read_declared(request: HttpRequest, stream: IO[bytes], length: int) -> bytes:
    if length > MAX_BODY_BYTES and length > _limit(request):
        if length <= _MOST_BYTES_TO_DISCARD and "HTTP_EXPECT" not in request.META:
            _discard(stream, length)
        raise _too_large(request)
    is_small = length <= _ONE_PACKET_BYTES  # a move, which is not worth a thread
    body = stream.read(length) if is_small else _read_unless_stalled(stream, length)
    if len(body) < length:
        raise RefusedError(_("The request was cut short, so nothing was changed."))
    return body


def _read_chunked(request: HttpRequest, stream: IO[bytes]) -> bytes:
    limit = _limit(request)
    body = _read_unless_stalled(stream, limit + 1)
    if len(body) > limit:
        _discard(stream, _MOST_BYTES_TO_DISCARD)
        raise _too_large(request)
    return body


def _is_import(request: HttpRequest) -> bool:
    return request.path == reverse("import_game")


def _limit(request: HttpRequest) -> int:
    if not _is_import(request):
        return MAX_BODY_BYTES
    bytes_for_each = len("%2A") if request.content_type == _FORM else 1
    return bytes_for_each * MAX_FILE_BYTES + MAX_BODY_BYTES


def _too_large(request: HttpRequest) -> TooLargeError:
    if _is_import(request):
        return TooLargeError(told(TOO_LARGE))
    message = _("That request is over %(size)s kB, which is too large.")
    return TooLargeError(message % {"size": MAX_BODY_BYTES >> 10})


def _pieces(stream: IO[bytes], most: int) -> Iterator[bytes]:
    with suppress(OSError):
        while most and (piece := stream.read(min(most, _PIECE_BYTES))):
            most -= len(piece)
            yield piece


def _discard(stream: IO[bytes], most: int) -> None:
    """A client that is cut off while it sends sees a broken connection instead of our answer."""
    reader = threading.Thread(target=all, args=[_pieces(stream, most)], daemon=True)
    reader.start()
    reader.join(_SECONDS_TO_DISCARD)


def _read_unless_stalled(stream: IO[bytes], most: int) -> bytes:
    """Granian's reads have no timeout, and a worker has few threads to lose to a stalled upload."""
    arrivals: SimpleQueue[bytes | None] = SimpleQueue()

    def read() -> None:
        for piece in _pieces(stream, most):
            arrivals.put(piece)
        arrivals.put(None)

    threading.Thread(target=read, daemon=True).start()
    try:
        return b"".join(iter(lambda: arrivals.get(timeout=SECONDS_OF_SILENCE), None))
    except Empty:
        raise TimedOutError(_("The request stopped arriving, so nothing was changed.")) from None


def _large_form(body: bytes) -> QueryDict:
    """For megabytes of escapes, urllib would take seconds and hundreds of megabytes."""
    most_fields = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    if body.count(b"&") >= most_fields or _BROKEN_ESCAPE.search(body):
        raise RefusedError(_("The site could not read that form."))
    form = QueryDict(mutable=True)
    for field in body.split(b"&"):
        name, _equals, value = field.partition(b"=")
        form.appendlist(_unquoted(name), _unquoted(value))
    return form


def _unquoted(text: bytes) -> str:
    # Quoted-printable is the same code with = in place of %, and its decoder is written in C.
    quoted_printable = text.replace(b"+", b" ").replace(b"=", b"=3D").replace(b"%", b"=")
    return binascii.a2b_qp(quoted_printable).decode(errors="replace")
