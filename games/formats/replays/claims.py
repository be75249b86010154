"""Checks a file's stated time, result and 3BV against the game that its clicks produce."""

from collections.abc import Collection

from games.engine.figures import Bbbv
from games.engine.minefield import Minefield
from games.engine.position import MARKED, NUMBERS
from games.formats.errors import FormatError
from games.formats.replays.recording import (
    LOOSE_CLOCK_MS,
    TICK_MS,
    Recording,
    Shown,
    seconds,
)
from games.phrases import gettext as _


class MismatchError(FormatError):
    """The file parses, but what it states does not match its clicks."""


def require_end_by(click_ms: int, end_ms: int, began: int, is_exact: bool) -> None:
    if click_ms > end_ms + (TICK_MS if is_exact else LOOSE_CLOCK_MS):
        raise MismatchError(
            _(
                "the game ends after %(seconds)s seconds, but the clicks go on. "
                "It is damaged, or uses rules that this site lacks.",
                seconds=seconds(end_ms - began),
            )
        )


def checked_time(recording: Recording, field: Minefield, began: int, last_move_ms: int) -> int:
    clicked = last_move_ms - began
    recorded = max(recording.last_event_ms - began, clicked)
    if (time_ms := recording.time_ms) is None:
        return clicked if field.ended else recorded
    figures = {"stated": seconds(time_ms), "found": seconds(clicked)}
    # With no stated result, an early stop is the only sign of truncation, so allow less slack.
    slack_ms = TICK_MS if recording.won is None else recording.slack_ms
    if not (field.ended or recording.may_end_idle) and time_ms > recorded + slack_ms:
        raise MismatchError(
            _(
                "the file is damaged or cut short: its clicks stop after %(found)s of its "
                "%(stated)s seconds.",
                **figures,
            )
        )
    # Some programs start their clock with the recording, before the first reveal.
    is_long = min(time_ms - clicked, abs(time_ms - last_move_ms)) > recording.slack_ms
    is_short = clicked - time_ms > recording.slack_ms
    if is_long and field.ended and recording.may_be_stale:
        return clicked
    if is_short or (is_long and field.ended and not recording.may_be_late):
        if figures["stated"] == figures["found"]:
            figures = {"stated": seconds(time_ms, 3), "found": seconds(clicked, 3)}
        raise MismatchError(
            _("it gives a time of %(stated)s seconds, but its clicks take %(found)s.", **figures)
        )
    return time_ms


def check_result(recording: Recording, field: Minefield, began: int, time_ms: int) -> None:
    if recording.won and not field.won:
        raise MismatchError(
            _(
                "it says that the game was won, but its clicks do not win it. "
                "It is damaged or cut short, or uses rules that this site lacks."
            )
        )
    if recording.won is False and field.won:
        raise MismatchError(_("it says that the game was not won, but its clicks win it."))
    was_given_up = recording.may_end_idle and time_ms > recording.last_event_ms - began
    if recording.has_ended and not (field.ended or was_given_up):
        raise MismatchError(
            _(
                "it holds a game that ended, but its clicks neither win nor lose. "
                "It is damaged, or uses rules that this site lacks."
            )
        )


def check_bbbv(recording: Recording, figures: Bbbv) -> None:
    if recording.bbbv and recording.bbbv != figures.total:
        raise FormatError(
            _(
                "the file is damaged: it gives a 3BV of %(stated)s, but its board has %(found)s.",
                stated=recording.bbbv,
                found=figures.total,
            )
        )


def check_shown(recording: Recording, drawn: Collection[Shown], end_ms: int) -> None:
    """Check the cells that the file shows against `drawn`, all the changes that its clicks made.

    At the end the programs differ: some mark every mine, and some stop a chord at its first one.
    """
    theirs = {each for each in recording.shown if each.ms != end_ms or each.state != MARKED}
    if any(each.ms is None for each in theirs):
        is_same = theirs <= {each._replace(ms=None) for each in drawn}
    else:
        numbers = {each for each in drawn if each.state in NUMBERS and each.ms != end_ms}
        is_same = numbers <= theirs <= set(drawn)
    if not is_same:
        raise MismatchError(
            _(
                "the cells that it shows are not those that its clicks uncover. "
                "It is damaged, or uses rules that this site lacks."
            )
        )
