from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.visitors import Visitor


class Time:
    """The server's time, which moves only when a test says so."""

    now = datetime(2031, 3, 12, 12, 0, tzinfo=UTC)  # a Wednesday

    def passes(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def time(monkeypatch):
    frozen = Time()
    monkeypatch.setattr(timezone, "now", lambda: frozen.now)
    return frozen


@pytest.fixture
def guest(db):
    return Visitor()


@pytest.fixture
def member(db):
    return Visitor.signed_in("member")


@pytest.fixture
def staff(db):
    return Visitor.signed_in("staff", is_staff=True, is_superuser=True)
