"""A cut or altered replay gives a game or a one-line refusal, and never a fault."""

from functools import partial

import pytest

from games.formats.errors import FormatError
from games.formats.replays.reading import read_replay, replay_in
from games.formats.replays.signatures import Format, format_of
from tests.formats.fuzzing import BYTES, PIECES, fuzz
from tests.replays import files
from tests.replays.files import WRITERS
from tests.replays.takes import LOST, WON, take_of
from tests.whole_games import seeded_games

pytestmark = pytest.mark.slow

WORDS = [" lc", " rr", "mt", "won", "Lives: 3\n", "Time: ", "SquareSize: ", "e9", "-"]


def old_mvf():
    return files.old_mvf(take_of(*seeded_games()[0][:2]))


@pytest.mark.parametrize("name", ["MVF 0.97", "MVF 2007", "MVF 0.96"])
def test_mvf(name):
    data = WRITERS[name](LOST) if name in WRITERS else old_mvf()
    fuzz(partial(replay_in, Format.MVF), data, BYTES, rounds=600)


def test_rawvf():
    def read(text):
        return replay_in(Format.RAWVF, text.encode(errors="replace"))

    fuzz(read, files.rawvf_text(LOST, SquareSize=16, Lives=1), PIECES + WORDS)


@pytest.mark.parametrize("name", ["AVF", "EVF", "EVF 4", "RMV 1", "RMV 2"])
def test_the_readers_process_meets_no_fault(name, caplog):
    fuzz(read_replay, WRITERS[name](WON), BYTES, rounds=600)
    fuzz(read_replay, files.evfs(files.evf_4(WON)), BYTES, rounds=150)
    assert not caplog.records


@pytest.mark.parametrize("name", [*WRITERS, "MVF 0.96"])
def test_a_cut_anywhere_never_gives_another_game(name):
    data = WRITERS[name](WON) if name in WRITERS else old_mvf()
    whole, refused = replay_in(format_of(data), data), 0
    for length in range(len(data)):
        try:
            assert replay_in(whole.format, data[:length]).moves == whole.moves, length
        except FormatError:
            refused += 1
    assert refused > len(data) * 0.8
