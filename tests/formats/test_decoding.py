import pytest

from games.formats.decoding import decode
from games.formats.errors import FormatError

TEXT = "Сапёр\n💣.\n..\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_unicode_with_or_without_a_mark(encoding, mark):
    assert decode((mark + TEXT).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-32-le", "utf-32-be"])
def test_utf_32_with_a_mark(encoding):
    assert decode(("\ufeff" + TEXT).encode(encoding)) == TEXT


def test_windows_code_page():
    assert decode("Démineur 9×9\n".encode("cp1252")) == "Démineur 9×9\n"


def test_line_ends_spaces_and_invisible_marks_are_tidied():
    assert decode("a\r\nb\rc\u2028d\xa0e\u200b\n\x1a".encode()) == "a\nb\nc\nd e\n"


@pytest.mark.parametrize("data", [TEXT.encode("utf-16")[:-1], "..\n.💣".encode()[:-1]])
def test_half_a_character_is_refused(data):
    with pytest.raises(FormatError, match="cut short"):
        decode(data)
