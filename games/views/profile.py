from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.drawing.charts import Chart
from games.engine.sizes import PRESETS
from games.selectors import profiles
from games.selectors.download import account_json
from games.views.common import player_of, private
from minesweeper_site.accounts.decorators import signed_in
from minesweeper_site.accounts.models import User


@private
@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    user = profiles.find_profile(name, player_of(request))
    total, by_size = profiles.record_of(user)
    times = [_times_chart(user, size) for size in PRESETS]
    context = {
        "shown": user,
        "total": total,
        "by_size": by_size,
        "charts": [_activity_chart(user), *(chart for chart in times if chart.labels)],
    }
    return render(request, "games/profile.html", context)


def _activity_chart(user: User) -> Chart:
    days = profiles.activity_of(user)
    wins, losses = zip(*days.values(), strict=True)
    labels = [f"{day.day} {day:%b}" for day in days]
    title = f"Games in the last {len(days)} days"
    return Chart(title, "Day", labels, {"Wins": wins, "Losses": losses})


def _times_chart(user: User, size: str) -> Chart:
    wins = profiles.winning_times(user, size)
    labels = [f"{day:%d %b}".lstrip("0") for day, _ in wins]
    seconds = [milliseconds // 10 / 100 for _, milliseconds in wins]
    return Chart(f"Latest winning times, {size}", "Day", labels, {"Seconds": seconds}, dots=True)


@signed_in
def download(request: HttpRequest, user: User) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        account_json(user),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="minesweeper-data.json"'},
    )
