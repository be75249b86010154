import pytest

from tests.rooms.party import Party


@pytest.fixture
def race(time, db):
    """Ann hosts, and she, Bo and Cy have joined."""
    return Party(time).joined_by("Ann", "Bo", "Cy")


@pytest.fixture
def co_op(time, db):
    return Party(time, "co-op").joined_by("Ann", "Bo", "Cy")
