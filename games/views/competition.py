"""Playing against others: leaderboards, the daily board and challenges."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from games.access import has_seen
from games.days import site_today
from games.drawing.panels import result_to_share
from games.drawing.standing import standing_of
from games.players import Player
from games.selectors import daily, tables
from games.services import sharing
from games.services.daily import start_daily
from games.views.common import go_to, keeps_any_guest, keeps_guest, player_of, private
from games.views.leaderboard_forms import LeaderboardFilters, LeaderboardForm
from minesweeper_site.accounts.context import next_page


@private
@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    by, board = LeaderboardForm(request.GET).choice()
    context = {
        "table": tables.leaders(by, board, player_of(request), request.GET.get("page", "")),
        "by": by,
        "board": board,
        "filters": LeaderboardFilters(by, board),
    }
    return render(request, "games/leaderboard.html", context)


@private
@require_safe
def most_wins(request: HttpRequest) -> HttpResponse:
    table = tables.most_ranked_wins(player_of(request), request.GET.get("page", ""))
    return render(request, "games/most_wins.html", {"table": table})


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def daily_board(request: HttpRequest, day: date | None = None) -> HttpResponse:
    player, today = player_of(request), site_today()
    day = day or today
    if request.method == "POST":
        return go_to(request, start_daily(player, day))
    daily.require_playable_day(day, today)
    month_before = day.replace(day=1) - timedelta(days=1)
    month_after = (day.replace(day=1) + timedelta(days=31)).replace(day=1)
    context = {
        "day": day,
        "is_today": day == today,
        **_own_attempts(player, day, today),
        "table": tables.daily_times(day, player, request.GET.get("page", "")),
        "weeks": daily.month_of(day, player),
        "month_before": month_before if month_before >= today - daily.ARCHIVE else None,
        "month_after": month_after if month_after <= today else None,
    }
    return render(request, "games/daily.html", context)


def _own_attempts(player: Player, day: date, today: date) -> dict[str, Any]:
    """Context for the player's attempt: today's only one, or their best on a past day."""
    if day == today:
        shown, streak = daily.first_attempt_on(day, player), daily.streak_of(player)
        can_continue = shown is not None and not (shown.has_ended or shown.is_deleted)
    else:
        shown, streak = daily.best_attempt_on(day, player), 0
        can_continue = daily.unfinished_attempt_on(day, player) is not None
    to_share = result_to_share(player, shown) if shown else ""
    return {"attempt": shown, "streak": streak, "can_continue": can_continue, "to_share": to_share}


@private
@require_POST
def issue_challenge(request: HttpRequest, public_id: str) -> HttpResponse:
    return go_to(request, sharing.issue_challenge(player_of(request), public_id))


@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
def challenge(request: HttpRequest, challenge_id: str) -> HttpResponse:
    player, found = player_of(request), tables.find_challenge(challenge_id)
    if request.method == "POST":
        return go_to(request, sharing.accept_challenge(player, found))
    own = tables.own_result(found, player)
    table = tables.challenge_table(found, own, request.GET.get("page", ""))
    context = {
        "challenge": found,
        "table": table,
        "why_absent": standing_of(own) if own and not table.own else None,
        "unfinished": tables.unfinished_attempt(found, player),
        "has_played": tables.has_played(player, found.board),
        "has_seen": has_seen(player, found.board),
        "link": request.build_absolute_uri(found.get_absolute_url()),
    }
    return render(request, "games/challenge.html", context)


@private
@require_POST
@keeps_any_guest
def see_mines(request: HttpRequest, challenge_id: str) -> HttpResponse:
    found = tables.find_challenge(challenge_id)
    sharing.see_mines(player_of(request), found)
    return go_to(request, next_page(request) or found)
