"""The fields that carry moves. Read by hand, because a form costs as much as the move itself."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from games.formats.moves import MAX_MOVES
from games.selectors.stamps import Stamp
from games.services.step import Batch
from minesweeper_site.common.refusals import RefusedError

_TAB = re.compile(r"[\w-]{0,36}", re.ASCII)
_NUMBER = re.compile(r"[0-9]{1,9}")
_STAMP = re.compile(r"([0-9]{1,9})-([0-9]{1,15})-([0-9]{1,10})")


def whole_number(fields: Mapping[str, Any], name: str) -> int | None:
    value = fields.get(name, "")
    if value and not _NUMBER.fullmatch(value):
        raise RefusedError(_("The field %(name)s must be a whole number.") % {"name": name})
    return int(value) if value else None


def stamp_in(fields: Mapping[str, Any]) -> Stamp | None:
    if not (text := fields.get("stamp", "")):
        return None
    if not (found := _STAMP.fullmatch(text)):
        raise RefusedError(_("The field stamp must be a game's data-stamp, unchanged."))
    return Stamp(*map(int, found.groups()))


def batch_of(fields: Mapping[str, Any], text: str) -> Batch:
    tab, first_number = fields.get("tab", ""), whole_number(fields, "number")
    after = whole_number(fields, "after") or 0
    if not _TAB.fullmatch(tab) or bool(tab) != bool(first_number) or (after and not tab):
        raise RefusedError(
            _("Send tab (up to 36 letters and digits) together with number (from 1).")
        )
    # Ages only pace the replay, so one that makes no sense is no reason to refuse a move.
    claimed = fields.get("ages", "").split(",", MAX_MOVES)[:MAX_MOVES]
    ages = [int(age) if _NUMBER.fullmatch(age) else 0 for age in claimed]
    return Batch(text, tab, first_number or 1, ages, stamp_in(fields), after)
