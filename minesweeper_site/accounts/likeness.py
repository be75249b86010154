"""When two names are the same, and when they only look it."""

import json
import unicodedata
from functools import cache, lru_cache
from importlib import resources

# They show as nothing, although Unicode counts them as letters or symbols.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"

# Each of these passes for some of the others. A 1 passes for all, and so stands for any plain
# stroke of another script.
_THIN = "iIlL1"
_TOLD_APART = ({"i", "l"}, {"i", "L"}, {"I", "L"})
_THIN_AS_ONE = str.maketrans(dict.fromkeys(_THIN, "l"))


def fold_name(name: str) -> str:
    """The form in which names are compared. Done here because SQLite folds only ASCII."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def look_alike(one: str, other: str) -> bool:
    """Whether a reader could take these names for each other.

    No key can say that: "Ian" looks like "lan", and "lan" is "Lan", but "Ian" is not like "Lan".
    """
    if shape_of(one) != shape_of(other):
        return False
    pairs = zip(glyphs_of(one), glyphs_of(other), strict=True)
    return not any(set(pair) in _TOLD_APART for pair in pairs)


@lru_cache(maxsize=4096)  # a new name in a group is compared with every name already there
def shape_of(name: str) -> str:
    """An index key that look-alike names share. A few other names may share it too."""
    return glyphs_of(name).translate(_THIN_AS_ONE)


@lru_cache(maxsize=4096)
def glyphs_of(name: str) -> str:
    """The name in standard letters, all small but for I and L."""
    # Twice, because some letters are alike only as capitals, and some only as small letters.
    return _in_small_letters(_standardised(_in_small_letters(_standardised(name))))


def _in_small_letters(text: str) -> str:
    return "".join(each if each in _THIN else each.casefold() for each in text)


def _standardised(text: str) -> str:
    return "".join(map(_standard_glyph, unicodedata.normalize("NFKD", text)))


@lru_cache(maxsize=4096)
def _standard_glyph(character: str) -> str:
    """One from the set that Unicode lists as confusable with this, in ASCII letters if possible."""
    if character.isascii() and character.isalnum():  # the list would make "m" into "rn"
        return "O" if character == "0" else character
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    if is_selector or character in BLANKS + "\u034f" or unicodedata.category(character) == "Cf":
        return ""
    # The library links each glyph to its set's prototype, and only that to all the others.
    glyphs = {character}.union(*({each, *_look_alikes(each)} for each in _look_alikes(character)))
    standard = min(
        glyphs, key=lambda glyph: (not glyph.isascii(), not glyph.isalpha(), len(glyph), glyph)
    )
    return standard.replace("I", "1").replace("l", "1")


def _look_alikes(glyph: str) -> list[str]:
    return [each.strip("\u200e") for each in _confusables().get(glyph, "").split("\0") if each]


@cache
def _confusables() -> dict[str, str]:
    """The library's list, with each glyph's look-alikes in one string. Its own form takes 7 MB."""
    text = resources.files("confusable_homoglyphs").joinpath("confusables.json").read_bytes()
    glyphs = json.loads(text, object_hook=lambda entry: entry["c"] if len(entry) == 2 else entry)
    return {glyph: "\0".join(look_alikes) for glyph, look_alikes in glyphs.items()}
