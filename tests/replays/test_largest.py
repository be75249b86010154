"""The largest valid files fit in the reader's memory."""

import pytest

from games.formats.errors import MAX_FILE_BYTES
from games.formats.replays.reading import READER, read_replay
from tests.replays.largest import LARGEST
from tests.replays.takes import WON


@pytest.mark.slow
@pytest.mark.parametrize("name", ["EVF of clicks", "RAWVF"])
def test_a_file_of_nearly_four_megabytes_is_read(monkeypatch, name):
    monkeypatch.setattr(READER, "seconds", None)  # the machine may be busy
    data = LARGEST[name]()
    assert 0.97 * MAX_FILE_BYTES < len(data) <= MAX_FILE_BYTES
    assert read_replay(data).moves == WON.moves
