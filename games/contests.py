"""The tables that a game can compete in, with the messages that players see about each."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Contest:
    running: StrOrPromise  # shown during play, while the game is still eligible
    entered: StrOrPromise  # shown on a result that entered the table
    off: StrOrPromise  # precedes the reason why the game is not eligible
    unlisted: StrOrPromise | None  # like `off`, for a guest or hidden profile; None if listed
    cost_of_aids: StrOrPromise  # the warning before Hint, Risks or Pause is used
    cost_of_pause: StrOrPromise  # the warning beside Save and Quit


LEADERBOARDS = Contest(
    running=_("Eligible for ranking"),
    entered=_("A ranked win"),
    off=_("Not ranked:"),
    unlisted=_("Not on the leaderboards:"),
    cost_of_aids=_("Hint, Risks and Pause make a game unranked."),
    cost_of_pause=_("Ends ranking."),
)

DAILY_TABLE = Contest(
    running=_("In the running for the daily table"),
    entered=_("Entered in the daily table"),
    off=_("Off the daily table:"),
    unlisted=_("Off the daily table:"),
    cost_of_aids=_("A pause takes you off the daily table."),
    cost_of_pause=_("Ends ranking."),
)

CHALLENGE_TABLE = Contest(
    running=_("In the running for the challenge's table"),
    entered=_("Entered in the challenge's table"),
    off=_("Off the challenge's table:"),
    unlisted=None,
    cost_of_aids=_("Hint, Risks and Pause can each cost you places on the table."),
    cost_of_pause=_("Can cost places."),
)
