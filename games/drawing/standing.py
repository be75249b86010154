"""Whether a game is on its table and, if it is not, why. Every page says it in these words."""

from typing import Literal, NamedTuple

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from games.contests import LEADERBOARDS
from games.models import Game
from games.modes import mode_of


class Standing(NamedTuple):
    state: Literal["in", "waiting", "out"]  # waiting: it has a place, but is not listed for now
    heading: StrOrPromise
    reason: str = ""
    is_routine: bool = False  # it only says how an ordinary game stands with the leaderboards


def standing_of(game: Game) -> Standing:
    mode = mode_of(game)
    contest = mode.contest
    is_routine = contest is LEADERBOARDS and mode.counts_in_record
    if game.is_voided:
        return Standing("out", _("In no record or table:"), _("staff voided this result."))
    if game.is_held:
        return Standing("waiting", _("Held:"), _why_held(game))
    if reason := mode.why_off_table:
        return Standing("out", contest.off, reason, is_routine)
    if game.scouted_at and not game.has_ended:
        return Standing("waiting", _("Held:"), _why_held(game))
    # A player has one daily entry a day, so warn them during play, while they can still fix it.
    if (
        contest.unlisted
        and (game.has_ended or game.daily_entry)
        and (reason := _why_unlisted(game))
    ):
        return Standing("waiting", contest.unlisted, reason, is_routine)
    return Standing("in", contest.entered if game.has_ended else contest.running, "", is_routine)


def _why_held(game: Game) -> str:
    if game.scouted_at:
        return _(
            "this board was explored as a guest before this attempt began, "
            "so staff will look at it before it enters the table."
        )
    if game.too_lucky:
        return _(
            "it survived so many guesses that staff will look at it before it enters the table."
        )
    return _("so fast that staff will look at it before it enters the table.")


def _why_unlisted(game: Game) -> str | None:
    if game.user is None:
        return _("guests are not listed.")
    return _("hidden profiles are not listed.") if game.user.is_hidden else None
