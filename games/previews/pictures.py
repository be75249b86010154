"""Cards as PNG files, cached and rate-limited so that drawing cannot slow down play.

The cache key is everything that the picture shows, and each request builds its card afresh. So no
entry can be stale: a card that has changed or become private never finds the old picture.
"""

import time
from collections import deque
from hashlib import sha256
from pathlib import Path
from threading import BoundedSemaphore, Lock

from django.contrib.staticfiles import finders
from django.core.cache.backends.locmem import LocMemCache
from django.utils.translation import gettext as _

from games.previews.cards import Card, can_draw
from minesweeper_site.common.names import site_name

# These limits apply to each worker.
MOST_KEPT = 100
MOST_A_MINUTE = 60
MOST_WAITING = 3  # request threads that may wait, including the one that is drawing

_kept = LocMemCache("previews", {"TIMEOUT": 60 * 60, "OPTIONS": {"MAX_ENTRIES": MOST_KEPT}})
_drawn_at: deque[float] = deque(maxlen=MOST_A_MINUTE)
_waiting = BoundedSemaphore(MOST_WAITING)
_drawing = Lock()


def picture_of(card: Card) -> bytes | None:
    """None if it cannot be drawn just now, or Pillow is not installed."""
    brand = site_name() if can_draw(site_name()) else _("Minesweeper")
    if not can_draw(card.headline.replace("\n", " ")):
        card = card._replace(headline=card.label, label="")
    key = sha256(repr((brand, card)).encode()).hexdigest()
    png: bytes | None = _kept.get(key)
    if png or not _waiting.acquire(blocking=False):
        return png
    try:
        with _drawing:  # several crawlers often ask for the same picture at once
            return _kept.get(key) or _draw(key, brand, card)
    finally:
        _waiting.release()


def _draw(key: str, brand: str, card: Card) -> bytes | None:
    now = time.monotonic()
    if len(_drawn_at) == MOST_A_MINUTE and now - _drawn_at[0] < 60:
        return None
    _drawn_at.append(now)
    try:  # imported late, so that a worker that draws nothing never loads Pillow
        from games.previews.painting import paint
    except ModuleNotFoundError:
        return None
    _kept.set(key, png := paint(brand, card))
    return png


def fallback_picture() -> bytes:
    """For when a card cannot be drawn. It is a saved copy of /previews/site/home.png."""
    return Path(str(finders.find("img/preview.png"))).read_bytes()
