from tests.servers import ROOT

WIDEST_LINE = 120


def test_few_template_lines_are_wider_than_a_screen():
    """The formatters never break one long tag, so they alone do not hold this."""
    files = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]
    lines = [line for path in files for line in path.read_text().splitlines()]
    wide = [line for line in lines if len(line) > WIDEST_LINE]
    assert len(wide) <= 0.03 * len(lines), wide
