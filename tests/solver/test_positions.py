import pytest

from games.formats.errors import FormatError
from games.formats.positions import read_positions
from tests.solver.positions import drawn

TEXT = "3x2x1\n.1m\n.1#\n\n2x2x2\n2*\n##\n"


@pytest.mark.parametrize(
    "source",
    [
        TEXT,
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", " \n\t "),
        TEXT.upper(),
        TEXT.replace("\n\n", "\n"),
        TEXT.replace(".1", "0 1 "),
        f"\n\n{TEXT.strip()}",
        TEXT.replace("#", "H").replace("m", "F").replace(".", "0"),
        f"### Two of mine\n2024\n```text\n{TEXT}```\nSaved on 17.4.2018\n",
        TEXT.replace("\n\n", "\n---\nThe next, 2x2\n"),
        '3x2x1,,\n".","1","m"\n.;1;#\n2x2x2\n| 2 | * |\n＃＃\n',
    ],
)
def test_positions_are_read_however_they_were_saved(source):
    assert read_positions(source) == [drawn(".1m .1#", 1), drawn("2* ##", 2)]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (" \n", "There is no position"),
        ("##\n##", "Line 1: “##” is not a size"),
        ("2x2\n##\n##", "Line 1: “2x2” is not a size"),
        ("\n101x2x1", "Line 2: A board's sides are from 2 to 100"),
        ("2x2x4\n##\n##", "Line 1: .* from 1 to 3 mines"),
        ("2x2x1\n##", "Line 1: the size says 2 rows, but it has 1"),
        ("2x2x1\n##\n\n2x2x1\n##\n##", "Line 1: the size says 2 rows, but it has 1"),
        ("2x2x1\n##\n##\n##", "Line 4: this is row 3, but line 1 says 2 rows"),
        ("2x2x1\n##\n###", "Line 3: this row's width is 3, but line 1 says 2"),
        ("2x2x1\n##\n#9", "Line 3: “9” in column 2 is not a cell"),
        ("2x2x1\n##\n##\n\n2x2\n##\n##", "Line 5: “2x2” is not a size"),
        ("2x2x1\n##\n##\n\n2x2xl\n##\n##", "Line 6: “##” is not a size"),
        ("3x2x1\n###\n###\n#z#", "Line 4: this is row 3"),
        ("Dear Sam", "Line 1: “Dear Sam” is not a size"),
    ],
)
def test_a_fault_is_named_with_its_line(source, complaint):
    with pytest.raises(FormatError, match=complaint):
        read_positions(source)
