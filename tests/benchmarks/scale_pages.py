"""The pages that the scale benchmark asks for, who asks, and what each must stay within."""

from typing import NamedTuple

from django.db.models import Count
from django.utils import timezone

from games.engine.sizes import CLASSIC_PRESETS
from games.models import ALL_SIZES, BestTime, BoardKind, CleanRecord, Game, PlayerStats, Span
from games.selectors.statistics import Period
from minesweeper_site.accounts.models import User


class Measure(NamedTuple):
    """Of several visits, the slowest is reported."""

    name: str
    visits: list[tuple[User, str]]
    most_ms: float | None = None
    most_ratio: float | None = None


def measures():
    busiest = User.objects.annotate(played=Count("games")).order_by("-played").first()
    staff, _ = User.objects.get_or_create(username="staff", is_staff=True, is_superuser=True)
    yield Measure("Front page, for the busiest player", [(busiest, "/")], most_ms=100)
    yield Measure(
        "Profile of the busiest player", [(busiest, busiest.get_absolute_url())], most_ratio=3
    )
    yield Measure("Load, for that player", [(busiest, "/games/")], most_ratio=3)
    yield Measure("History, for that player", [(busiest, "/games/history/")])
    yield from _leaderboards(busiest)
    for period in Period:
        visit = staff, f"/admin/stats/?period={period.value}"
        yield Measure(f"Statistics, {period.label.lower()}", [visit], most_ms=1000)
    for name, paths in _admin_pages(busiest).items():
        yield Measure(f"Admin: {name}", [(staff, f"/admin/{path}") for path in paths])


def _leaderboards(anyone):
    """Each table's first page for its last player, whose rank takes most counting; and its last."""

    def both_ends(url, worst_first):
        last = worst_first.first()
        return [(last.user if last else anyone, url), (anyone, f"{url}&page=9999")]

    today = timezone.now().date()
    boards = [(size, kind) for size in CLASSIC_PRESETS for kind in BoardKind.values]
    boards.append(("evil", "no-guess"))
    for span in Span:
        visits = []
        for size, kind in boards:
            times = BestTime.objects.filter(
                size=size, board_kind=kind, span=span, since=span.first_day(today)
            )
            url = f"/leaderboard/?size={size}&start={kind}&period={span.value}"
            visits += both_ends(url, times.order_by("-elapsed_ms"))
            visits += both_ends(f"{url}&by=efficiency", times.order_by("efficiency"))
        yield Measure(f"Leaderboards, {span.label.lower()}", visits, most_ms=100)
    visits = []
    for size, kind in boards:
        records = CleanRecord.objects.filter(size=size, board_kind=kind, mastery__gt=0)
        for by, figure in (("mastery", "mastery"), ("streak", "best_streak")):
            url = f"/leaderboard/?size={size}&start={kind}&by={by}"
            visits += both_ends(url, records.order_by(figure, f"-{figure}_at"))
    yield Measure("Mastery and streaks", visits, most_ms=100)
    totals = PlayerStats.objects.filter(size=ALL_SIZES, ranked_wins__gt=0)
    visits = both_ends("/leaderboard/wins/?", totals.order_by("ranked_wins", "-user"))
    yield Measure("Most ranked wins", visits, most_ms=100)
    yield Measure("Daily board and its table", [(anyone, "/daily/")], most_ms=100)


def _admin_pages(player):
    game = Game.objects.filter(board__day=None).latest("pk")
    day = game.created_at
    year = f"created_at__year={day.year}"
    month = f"{year}&created_at__month={day.month}"
    dates = [year, month, f"{month}&created_at__day={day.day}"]
    game_filters = [
        "moderation__exact=held",
        "moderation__exact=void",
        "result=given-up",
        "result=unfinished",
        "size__exact=square",
        "size__exact=expert&rules__exact=flag-all&result=won",
        "board_kind__exact=fair",
        "origin__exact=challenge",
        "origin__exact=practice&result=given-up",  # the worst: no index helps, and nothing matches
        "ranked__exact=1",
        "player=guest",
        "player=account",
        f"user__exact={player.pk}",
    ]
    board_filters = [
        "size=other",
        "size=expert",
        "size=evil",
        "start__exact=random",
        "source=daily",
    ]
    return {
        "front page": [""],
        "games": ["games/game/"],
        "games by date": [f"games/game/?{query}" for query in dates],
        "games filtered": [f"games/game/?{query}" for query in game_filters],
        "games searched": [f"games/game/?q={term}" for term in (player, game.public_id, "nobody")],
        "a game": [f"games/game/{game.pk}/change/"],
        "boards": [
            f"games/board/?{query}" for query in ["", f"q={game.public_id}", *dates, *board_filters]
        ],
        "users": [f"accounts/user/?{query}" for query in ("", "q=yer-00", "o=-3")],
        "win counts": [f"games/playerstats/?{query}" for query in ("", "q=yer-00", "o=1")],
    }
