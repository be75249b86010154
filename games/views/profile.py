"""A player's public page."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from games.drawing.trends import MEASURE_CHOICES, MEASURES, activity_chart, trend_of
from games.models import Size
from games.selectors import profiles
from games.selectors.history import with_occasions
from games.views.common import player_of, private
from games.views.leaderboard_forms import LeaderboardForm
from minesweeper_site.common.pages import cleaned


class ChartForm(forms.Form):
    size = LeaderboardForm.base_fields["size"]
    chart = forms.ChoiceField(label=_("Chart"), required=False, choices=MEASURE_CHOICES)


@private
@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    viewer = player_of(request)
    user = profiles.find_profile(name, viewer)
    chosen = cleaned(ChartForm(request.GET))
    total, by_size = profiles.record_of(user)
    size = Size(chosen["size"] or profiles.most_won_size(by_size))
    measure = MEASURES[chosen["chart"] or "time"]
    wins = profiles.latest_wins(user, size)
    groups = profiles.win_groups(user, wins)
    bests, recent = profiles.bests_of(user, groups), profiles.recent_games(user, viewer)
    sizes = {size, *(row.size for row in by_size)}
    is_own = user.pk == viewer.user_id
    context = {
        "shown": user,
        "is_own": is_own,
        "total": total,
        "by_size": by_size,
        "bests": bests,
        "clean_records": profiles.clean_records_of(user),
        "size_bests": profiles.best_at_each_size(user, bests, sizes),
        "size": size,
        "measure": measure,
        "measures": MEASURES.values(),
        "trend": trend_of(wins, size, measure, profiles.bests_before_chart(groups, size)),
        # A room's code lets anyone in, so only the player sees where a game was played.
        "recent": with_occasions(recent) if is_own else [(game, None) for game in recent],
        "activity": activity_chart(profiles.activity_of(user)),
    }
    return render(request, "games/profile.html", context)
