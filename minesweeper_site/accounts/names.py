"""The names that a player may choose. Staff can give any, and names in use stay."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from minesweeper_site.accounts.likeness import BLANKS, fold_name, glyphs_of, look_alike, shape_of
from minesweeper_site.accounts.models import ForbiddenName, User

RESERVED = (
    *("admin", "administrator", "moderator", "staff"),
    *("administrador", "administradora", "moderador", "moderadora"),
    *("管理员", "版主"),
)


def require_allowed(name: str) -> None:
    """Refuse a reserved or forbidden name, for an account or a nickname."""
    entries = ForbiddenName.objects.all()
    if _is_reserved(name) or any(_forbids(entry, name) for entry in entries):
        raise ValidationError(_("That name is not allowed here. Choose another."))


def require_distinct(name: str) -> None:
    """Refuse a name that looks like another account's. The model refuses an identical one."""
    if set(BLANKS) & set(name):
        raise ValidationError(_("That name has a character that cannot be seen."))
    candidates = User.objects.filter(name_shape=shape_of(name)).values_list("username", flat=True)
    is_taken = fold_name(name) in map(fold_name, candidates)
    if not is_taken and any(look_alike(name, taken) for taken in candidates):
        raise ValidationError(_("That name looks too much like one that is taken."))


def _is_reserved(name: str) -> bool:
    """No ordinary name comes near these, so a rough likeness is enough, such as "rn" for "m"."""
    return shape_of(_bare(name)).replace("rn", "m") in map(shape_of, RESERVED)


def _forbids(entry: ForbiddenName, name: str) -> bool:
    small = entry.name.lower()
    pairs = [(name.lower(), small), (name, small), (name, entry.name), (name, small.capitalize())]
    if name.replace("l", "").isupper():  # among capitals, an l passes for an I
        pairs.append((name, small.upper()))
    matches = _holds if entry.is_forbidden_within else look_alike
    return any(
        matches(text, forbidden)
        for spelling, entry_spelling in pairs
        if (forbidden := _bare(entry_spelling))
        for text in (_bare(spelling), glyphs_of(spelling))
    )


def _holds(glyphs: str, part: str) -> bool:
    if shape_of(part) not in shape_of(glyphs):
        return False
    return any(look_alike(glyphs[start : start + len(part)], part) for start in range(len(glyphs)))


def _bare(name: str) -> str:
    """Without spaces, punctuation or accents, so that "á.d.m.i.n" is no way round."""
    glyphs = glyphs_of(name)
    return "".join(filter(str.isalnum, glyphs)) or glyphs
