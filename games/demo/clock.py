"""Lets the services act in the past."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from unittest.mock import patch

from django.utils import timezone


@contextmanager
def clock_at(moment: datetime) -> Iterator[None]:
    """Freeze `timezone.now()`. It affects the whole process, so never use it in a server."""
    with patch.object(timezone, "now", lambda: moment):
        yield
