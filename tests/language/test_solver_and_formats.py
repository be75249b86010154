"""What the Django-free packages say can be told in any language, and is English by itself."""

import gettext
import pickle
from collections import Counter
from contextlib import suppress
from random import Random
from unicodedata import normalize

import pytest

from games.engine.grid import Grid
from games.engine.rules import Rules
from games.formats.boards import read_board
from games.formats.errors import FormatError
from games.formats.mbf import write_mbf
from games.formats.moves import read_moves
from games.formats.positions import read_positions
from games.formats.replays.reading import replay_in
from games.formats.replays.signatures import Format
from games.phrases import ngettext, pieces, reason_of
from games.solver.errors import NothingToRevealError
from games.solver.hints import hint
from games.solver.inference import Kind
from games.solver.proofs import prove_safe
from games.solver.reasons import SafeReason
from games.solver.review import review
from games.solver.verdicts import Excuse, Verdict
from games.solver.wording.losses import explain_loss, explain_way_out
from tests.formats.fuzzing import BYTES, PIECES, mutated
from tests.formats.reading import BOARD, TEXT_FILES
from tests.language import pseudo
from tests.replays import files
from tests.replays.takes import LOST
from tests.solver.positions import (
    drawn,
    random_layout,
    scattered,
    small_position,
    without_easy_cells,
)
from tests.solver.test_review import random_game


@pytest.fixture
def english_left(pseudo_catalogue):
    """By the standard library's gettext, with no Django."""
    translations = gettext.translation("django", pseudo_catalogue, [pseudo.CODE])

    def find(text):
        told = "".join(map(str, pieces(text, translations)))
        assert normalize("NFKC", told) == normalize("NFKC", text)  # nothing is lost on the way
        return pseudo.english_in(told)

    return find


def test_no_step_of_any_kind_of_hint_is_left_in_english(english_left):
    random, kinds = Random(1), Counter()
    positions = [small_position(random) for _ in range(400)]
    for layout in (random_layout(Grid(7, 7), 14, random) for _ in range(150)):
        positions.append(without_easy_cells(layout, scattered(layout, 0.5, random)))
    for position in positions:
        with suppress(NothingToRevealError):
            advice = hint(position)
            kinds.update(step.kind for step in advice.steps)
            assert [word for step in advice.steps for word in english_left(step.text)] == []
            if advice.has_proof:
                grounds = SafeReason.of(
                    advice.cell, prove_safe(position, [advice.cell]).last, position
                )
                assert english_left(explain_way_out(grounds)) == []
    assert kinds.keys() == set(Kind)


def test_no_loss_is_left_in_english(english_left):
    random, verdicts = Random(1), set()
    for _ in range(200):
        layout, moves, _ = random_game(random)
        result = review(layout, Rules(1), moves, first_is_safe=False)
        if result.loss:
            for excuse in (None, *Excuse):
                assert english_left(explain_loss(result.loss, excuse)) == []
            verdicts.add(result.loss.verdict)
    assert verdicts >= set(Verdict) - {Verdict.SAFE, Verdict.UNKNOWN}


@pytest.mark.parametrize(
    ("read", "sample", "noise"),
    [
        *(pytest.param(read_board, text, PIECES, id=name) for name, text in TEXT_FILES.items()),
        pytest.param(read_board, write_mbf(BOARD), BYTES, id="mbf"),
        pytest.param(lambda text: read_moves(text, Grid(9, 9)), "3 4 r; m 9 9", PIECES, id="moves"),
        pytest.param(read_positions, "3x2x1\n.1m\n.1#\n", PIECES, id="positions"),
        pytest.param(
            lambda text: replay_in(Format.RAWVF, text.encode(errors="replace")),
            files.rawvf_text(LOST),
            PIECES,
            id="events",
        ),
    ],
)
def test_no_refusal_of_damaged_input_is_left_in_english(english_left, read, sample, noise):
    random, reasons = Random(1), set()
    for _ in range(600):
        try:
            read(mutated(sample, noise, random))
        except FormatError as error:
            reasons.add(reason_of(error))
    assert len(reasons) > 10
    assert [reason for reason in reasons if english_left(reason)] == []


def test_a_translation_chooses_its_own_plural_and_order():
    class Backwards:
        def ngettext(self, singular, plural, count):
            return "%(cell)s: 100%% %(count)s" if count == 2 else singular

    phrase = ngettext("%(count)s mine at %(cell)s", "%(count)s mines at %(cell)s", 2, cell="A")
    assert phrase == "2 mines at A"
    assert "".join(map(str, pieces(phrase, Backwards()))) == "A: 100% 2"


def test_a_hint_can_be_sent_to_another_process_and_still_be_translated(english_left):
    advice = hint(drawn("1## 1## ###", 2))
    copy = pickle.loads(pickle.dumps(advice))
    assert copy == advice
    assert english_left(copy.steps[0].text) == []
