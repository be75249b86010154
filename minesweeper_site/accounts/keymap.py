"""What keys can do at a board, and which keys a player has for each action."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from minesweeper_site.accounts.keys import name_of

MOST_KEYS = 2  # for one action


class Action(NamedTuple):
    label: StrOrPromise
    defaults: str = ""  # with spaces between them
    where: str = "anywhere"  # or only in a game played "alone", or in a "shared" one
    group: StrOrPromise = ""  # the list of keys gives a group one line


_MOVE = _("Move around the board")
_ROW_ENDS = _("Ends of the row")
_BOARD_ENDS = _("Ends of the board")
_PAGE = _("Five rows up or down")

# The scripts know each action by its name here.
ACTIONS = {
    "left": Action(_("Move left"), "ArrowLeft", group=_MOVE),
    "up": Action(_("Move up"), "ArrowUp", group=_MOVE),
    "down": Action(_("Move down"), "ArrowDown", group=_MOVE),
    "right": Action(_("Move right"), "ArrowRight", group=_MOVE),
    "row_start": Action(_("Start of the row"), "Home", group=_ROW_ENDS),
    "row_end": Action(_("End of the row"), "End", group=_ROW_ENDS),
    "first_cell": Action(_("Start of the board"), "Control+Home", group=_BOARD_ENDS),
    "last_cell": Action(_("End of the board"), "Control+End", group=_BOARD_ENDS),
    "page_up": Action(_("Five rows up"), "PageUp", group=_PAGE),
    "page_down": Action(_("Five rows down"), "PageDown", group=_PAGE),
    "reveal": Action(_("Reveal, or chord on a number"), "Enter Space"),
    "mark": Action(_("Mark"), "M F"),
    "chord": Action(_("Chord")),
    "around": Action(_("Say what is around this cell"), "A"),
    "type": Action(_("Type a move"), "T"),
    "mode": Action(_("Switch between Reveal and Mark")),
    "zoom_in": Action(_("Larger cells")),
    "zoom_out": Action(_("Smaller cells")),
    "pause": Action(_("Pause, or go on"), "P", "alone"),
    "next_game": Action(_("Next game, which gives this one up"), "F2", "alone"),
    # N is next to M, which marks, so it asks. The two with Shift cost a game or its ranking.
    "ask_next_game": Action(_("Next game, but it asks first"), "N", "alone"),
    "start_over": Action(_("Start over on the same mines"), "Shift+R", "alone"),
    "hint": Action(_("Hint, which ends ranking, and then its next step"), "Shift+H", "alone"),
    "risks": Action(_("Risks, which end ranking"), "", "alone"),
    "point": Action(_("Point at this cell, for the others"), "O", "shared"),
    "list_keys": Action(_("List the keys"), "?"),
}


class Keys(tuple[str, ...]):
    """Some keys, in each form that a page needs."""

    @cached_property
    def spelled(self) -> str:
        """As in a form's field and in `aria-keyshortcuts`."""
        return " ".join(self)

    @cached_property
    def text(self) -> str:
        return " / ".join(map(name_of, self))

    @cached_property
    def html(self) -> SafeString:
        return format_html_join(" ", "<kbd>{}</kbd>", ([name_of(key)] for key in self))

    @cached_property
    def spoken(self) -> str:
        """For a sentence that is read aloud, in which a question mark would be silent."""
        return name_of(self[0]).replace("?", str(_("question mark"))) if self else str(_("no key"))


class Line(NamedTuple):
    keys: Keys
    label: str
    where: str


class Keymap(dict[str, Keys]):
    """The keys of every action, by its name."""

    @cached_property
    def for_script(self) -> str:
        actions = {key: name for name, keys in self.items() for key in keys}
        return json.dumps(actions, separators=(",", ":"))

    @cached_property
    def lines(self) -> list[Line]:
        """The list of keys. It leaves out what has none."""
        groups = groupby(ACTIONS.items(), lambda each: (_heading(each[1]), each[1].where))
        lines = (
            Line(Keys(key for name, _action in members for key in self[name]), label, where)
            for (label, where), members in groups
        )
        return [line for line in lines if line.keys]

    @cached_property
    def moves_by_arrows(self) -> bool:
        moves = {name: action for name, action in ACTIONS.items() if action.group is _MOVE}
        return all(action.defaults in self[name] for name, action in moves.items())


def _heading(action: Action) -> str:
    return str(action.group or action.label)


def keymap_with(rebound: Mapping[str, Sequence[str]]) -> Keymap:
    """The default keys, but for the actions in `rebound`. Requests share it: do not change it."""
    chosen = (rebound.get(name, action.defaults.split()) for name, action in ACTIONS.items())
    return _keymap(tuple(map(tuple, chosen)), get_language())


@lru_cache(maxsize=256)
def _keymap(chosen: tuple[tuple[str, ...], ...], language: str) -> Keymap:
    """One for each language, because a keymap keeps the words that it has worked out."""
    return Keymap(zip(ACTIONS, map(Keys, chosen), strict=True))
