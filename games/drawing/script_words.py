"""The translated messages that pages hand to their scripts: see static/js/words.js."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.drawing.cells import STATES


def for_game() -> dict[str, object]:
    return {
        "states": {state.name: state.spoken for state in STATES.values()},
        "cell": _("%(state)s, column %(x)s, row %(y)s"),
        "cellWithRisk": _("%(cell)s, %(risk)s%% risk"),
        "toMark": _("%(number)s (%(count)s to mark)"),
        "overMarked": _("%(number)s (too many marks)"),
        "health": _("Health: %(health)s of %(full)s"),
        # In reading order, with the cell itself in the middle.
        "around": [
            _("up left %(state)s"),
            _("up %(state)s"),
            _("up right %(state)s"),
            _("left %(state)s"),
            "",
            _("right %(state)s"),
            _("down left %(state)s"),
            _("down %(state)s"),
            _("down right %(state)s"),
        ],
        "list": _("%(a)s, %(b)s"),
        "sentences": _("%(a)s %(b)s"),
        "notSent": _("That did not reach the server. Try again."),
        "refused": _("The server refused that move."),
        "serverBusy": _("The server cannot take moves right now."),
        "offline": _("No connection."),
        "retrying": _("Retrying…"),
        "waiting": _("Your choice is waiting for the server. A move calls it off."),
        "calledOff": _("Your choice is called off."),
        "keptUntilResumed": _("Your last moves are kept, and will be made when you play on."),
        "nextGame": _("A new game. Reveal any cell to begin."),
        "risksHidden": _("The risks are hidden until they can be fetched again."),
        "retryingMoves": _("Your moves are kept. Retrying…"),
    }


def for_replay() -> dict[str, object]:
    return {
        "position": _("Move %(number)s of %(total)s"),
        "next": _("Next: %(move)s"),
        "play": pgettext("a replay", "Play"),
        "pause": _("Pause"),
        "noWhy": _("The explanation of this move could not be fetched. Choose it again to retry."),
    }
