import pytest

from games.formats.errors import FormatError
from games.formats.replays.reading import read_replay


def refusal(data):
    with pytest.raises(FormatError) as caught:
        read_replay(data)
    return str(caught.value)


def moves_in(data):
    return "; ".join(str(move) for _ms, move in read_replay(data).moves)
