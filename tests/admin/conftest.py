import pytest


@pytest.fixture(autouse=True)
def _time_first(time):
    """Stop the clock before anyone signs in, or their session would have run out by its date."""
