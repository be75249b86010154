"""Each uploaded file's result and the upload's messages, for the page and its script."""

from typing import Any

from django.utils.translation import gettext as _

from games.drawing import words
from games.formats.replays.reading import TOO_LARGE, naming_format
from games.translation import translate
from games.uploads.services import Outcome


def as_json(outcome: Outcome) -> dict[str, Any]:
    game, refusal = outcome.game, outcome.refusal
    return {
        "name": outcome.name,
        "number": outcome.number,
        "game": game and game.get_absolute_url(),
        "error": refusal and str(refusal),
        "summary": game and f"{game} · {words.result(game)} · {words.duration(game.elapsed_ms)}",
        "repeat": outcome.is_repeat,
        "retry_after": refusal and refusal.retry_after,
    }


def words_for_script() -> dict[str, str]:
    return {
        "progress": _("Files read: %(done)s of %(total)s"),
        "totals": _("Added: %(added)s. Already here: %(repeats)s. Refused: %(refused)s."),
        "repeat": _("Already here"),
        "inSet": _("%(name)s, game %(number)s"),
        "noFiles": _("There are no files in that folder."),
        "noneChosen": _("No folder was chosen, or there are no files in it."),
        "tooLarge": translate(naming_format(None, TOO_LARGE)),
        "unreadable": _("The browser could not open this file."),
        "offline": _("No connection. Keep this page open, and the upload will go on."),
        "sending": _("Keep this page open until all are read."),
        "leave": _("Leave, and stop the upload?"),
        "stopped": _(
            "Your last upload stopped at %(done)s of %(total)s files. "
            "Choose them again: none is kept twice."
        ),
        "failed": _("The server could not take this file."),
    }
