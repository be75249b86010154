import io
import json
from random import Random

import pytest
from django.core.management import CommandError, call_command

from games.engine.grid import Grid
from games.formats.maps import write_position
from games.management.commands import analyse, generate
from tests import boards
from tests.solver.checker import clears
from tests.solver.positions import random_layout, scattered

SMALL = "--width 9 --height 8 --mines 10 --first 4,2"


def run(command, *arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(command.Command(), *arguments, stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def generated(options):
    return run(generate, *options.split())[0]


@pytest.fixture
def analysed(monkeypatch):
    def from_standard_input(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return [json.loads(line) for line in run(analyse, "-")[0].splitlines()]

    return from_standard_input


def test_generate_prints_layouts_with_an_empty_line_between():
    blocks = generated(f"{SMALL} --start no-guess --count 3 --seed 1").split("\n\n")
    assert len(set(blocks)) == 3
    for block in blocks:
        size, rows = block.split("\n", 1)
        layout = boards.layout(rows)
        assert (size, layout.grid, layout.mine_count) == ("9x8x10", Grid(9, 8), 10)
        assert layout.number(12) == 0
        assert clears(layout, 12)


def test_a_seed_fixes_the_layouts():
    assert generated(f"{SMALL} --seed 0") == generated(f"{SMALL} --seed 0")
    assert generated(f"{SMALL} --seed 0") != generated(f"{SMALL} --seed 1")
    assert generated(SMALL) != generated(SMALL)


def test_generate_says_when_an_opening_does_not_fit():
    out, err = run(generate, *f"{SMALL} --mines 71".split())
    assert boards.rows(out)[2] == "***.*****"
    assert "no room for an opening" in err


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--width 101", "sides are from 2 to 100"),
        ("--width wide", "invalid int value"),
        ("--mines 72", "from 1 to 71 mines"),
        ("--first 10,1", "10 1 is off the board"),
        ("--first 4", "is not a cell"),
        ("--count 0", "at least 1"),
        ("--start easy", "invalid choice"),
        ("--mines 70 --start no-guess", "no room"),
    ],
)
def test_generate_refuses_in_one_line(options, complaint):
    with pytest.raises(CommandError, match=complaint) as refusal:
        generated(f"{SMALL} {options}")
    assert "\n" not in str(refusal.value)


def test_analyse_prints_a_line_for_each_position(analysed):
    assert analysed("3x2x1\n.1m\n.1#\n\n2x2x1\n1*\n##\n") == [
        {"risk": [[None, None, 0.5], [None, None, 0.5]]},
        {"risk": [[None, None], [0.0, 0.0]]},
    ]


def test_analyse_reads_a_file(tmp_path):
    path = tmp_path / "position.txt"
    path.write_text("2x2x1\n##\n##\n", encoding="utf-16")
    assert json.loads(run(analyse, str(path))[0]) == {"risk": [[0.25, 0.25], [0.25, 0.25]]}


def test_analyse_says_when_it_is_incomplete(analysed):
    random = Random(1)
    position = scattered(random_layout(Grid(60, 60), 1200, random), 0.3, random)
    [report] = analysed(write_position(position))
    assert report["complete"] is False


def test_analyse_refuses_in_one_line(analysed, tmp_path):
    with pytest.raises(CommandError, match="Line 5: This position is impossible"):
        analysed("2x2x1\n##\n##\n\n2x2x1\n4#\n##\n")
    with pytest.raises(CommandError, match="Line 2: “x” in column 1"):
        analysed("2x2x1\nx#\n##\n")
    with pytest.raises(CommandError, match=r"Cannot read .*absent"):
        run(analyse, str(tmp_path / "absent"))


def test_a_bad_option_on_the_command_line_is_one_line_too(capsys):
    with pytest.raises(SystemExit, match="2"):
        analyse.Command().run_from_argv(["manage.py", "analyse"])
    assert capsys.readouterr().err == "CommandError: the following arguments are required: file\n"
