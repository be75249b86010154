"""The site's statistics as charts and tables, each under the name of its CSV file."""

import re
from collections import ChainMap
from collections.abc import Callable, Collection, Sequence
from datetime import date
from functools import partial

from games.drawing.charts import Chart, Tick, day_label
from games.drawing.sheets import Sheet
from games.engine.figures import percentage
from games.engine.sizes import PRESETS
from games.models import Size
from games.models.game import RULE_CHOICES
from games.selectors import audience
from games.selectors.statistics import Statistics

_RULE_NAMES = dict(RULE_CHOICES)
_DAYS_IN_A_YEAR = 365
_TIME_BANDS = 12  # the last is open-ended


class _ByDay(Chart):
    """Its table and its file have whole dates, for which its axis has no room."""

    @property
    def _escaped_labels(self) -> Sequence[str]:
        return self.labels  # a date has nothing to escape

    @property
    def label_ticks(self) -> list[Tick]:
        shorten = day_label if len(self.labels) <= _DAYS_IN_A_YEAR else "{:%Y-%m}".format
        return [Tick(at, shorten(date.fromisoformat(day))) for at, day in super().label_ticks]


class _ByTime(Chart):
    """Its axis names each band of time by its start."""

    @property
    def label_ticks(self) -> list[Tick]:
        return [Tick(at, re.sub(r"\D.*", " s", band)) for at, band in super().label_ticks]


def headline(site: Statistics) -> dict[str, str]:
    games, wins = sum(day.games for day in site.days), sum(day.wins for day in site.days)
    return {
        "Games": f"{games:,}",
        "Win rate": f"{percentage(wins / games):.0f}%" if games else "–",
        "Active accounts": f"{site.account_count:,}",
        "Active guests": f"{site.guest_count:,}",
        "New accounts": f"{sum(site.new_accounts):,}",
    }


def chart_by_day(site: Statistics, title: str, **series: Sequence[int]) -> Chart:
    return _ByDay(title, "Day", site.iso_dates, series)


def _games(site: Statistics) -> Chart:
    wins = [day.wins for day in site.days]
    losses = [day.games - day.wins for day in site.days]
    return chart_by_day(site, "Games a day", Wins=wins, Losses=losses)


def _games_by_owner(site: Statistics) -> Chart:
    accounts = [day.games - day.guest_games for day in site.days]
    guests = [day.guest_games for day in site.days]
    return chart_by_day(site, "Games by who played", Accounts=accounts, Guests=guests)


def _active_players(site: Statistics) -> Chart:
    accounts, guests = [day.accounts for day in site.days], [day.guests for day in site.days]
    return chart_by_day(site, "Active players", Accounts=accounts, Guests=guests)


def _new_players(site: Statistics) -> Chart:
    return chart_by_day(site, "New players", Accounts=site.new_accounts)


def _win_rates(site: Statistics) -> Sheet:
    quartiles = {"Lower quartile (s)": 0.25, "Median (s)": 0.5, "Upper quartile (s)": 0.75}
    rows = [
        (
            Size(size).label,
            _RULE_NAMES[rules],
            outcomes.games,
            outcomes.wins,
            percentage(outcomes.wins / outcomes.games, places=1),
            *map(outcomes.seconds_within, quartiles.values()),
        )
        for (size, rules), outcomes in site.outcomes.items()
    ]
    headings = ["Size", "Rules", "Games", "Wins", "Win rate (%)", *quartiles]
    return Sheet("Win rate and winning times", headings, rows)


def _winning_times(name: str, sizes: Collection[str], band_seconds: int, site: Statistics) -> Chart:
    by_rules = {rules: [0] * _TIME_BANDS for rules in _RULE_NAMES}
    for (size, rules), outcomes in site.outcomes.items():
        if size in sizes:
            bands = by_rules[rules]
            for seconds, wins in outcomes.wins_by_seconds.items():
                bands[min(seconds // band_seconds, _TIME_BANDS - 1)] += wins
    *starts, last = range(0, _TIME_BANDS * band_seconds, band_seconds)
    labels = [*(f"{start}–{start + band_seconds - 1} s" for start in starts), f"{last} s or more"]
    series = {str(_RULE_NAMES[rules]): bands for rules, bands in by_rules.items()}
    return _ByTime(f"Wins by time, {name}", "Time", labels, series)


def _top_players(title: str, figure: str, site: Statistics) -> Sheet:
    return Sheet(title, ["Player", "Wins", "Ranked wins", "Games"], site.top_players(figure))


def share(part: int, whole: int) -> int | None:
    return int(percentage(part / whole)) if whole else None


def _playing_now(site: Statistics) -> Sheet:
    rows = [
        (each.name or "A guest", f"{each.kind}: {each.title}", int(each.idle.total_seconds()))
        for each in audience.playing_now()
    ]
    return Sheet(f"Playing now: {len(rows):,}", ["Player", "Game", "Idle (s)"], rows)


def _returns(site: Statistics) -> Sheet:
    rows = [
        (f"{who}, {when}", new, back, share(back, new))
        for who, when, new, back in audience.returns(site)
    ]
    title = f"New players who come back, since {audience.newcomers_since(site)}"
    return Sheet(title, ["Who, and when", "New", "Back", "Back (%)"], rows)


Maker = Callable[[Statistics], Chart | Sheet]

SECTIONS: dict[str, dict[str, Maker]] = {
    "audience": {"playing-now": _playing_now, "returns": _returns},
    "activity": {
        "games": _games,
        "guests-and-accounts": _games_by_owner,
        "active-players": _active_players,
        "new-players": _new_players,
    },
    "use": {},  # of the feature apps
    "rates": {"win-rates": _win_rates},
    "times": {
        "times-small": partial(_winning_times, "small", [Size.SMALL], 10),
        "times-medium": partial(_winning_times, "medium", [Size.MEDIUM], 30),
        "times-expert": partial(_winning_times, "expert", [Size.EXPERT], 60),
        "times-evil": partial(_winning_times, "Evil", [Size.EVIL], 60),
        "times-other": partial(_winning_times, "other sizes", set(Size.values) - set(PRESETS), 30),
    },
    "players": {
        "most-wins": partial(_top_players, "Most wins", "wins"),
        "most-ranked-wins": partial(_top_players, "Most ranked wins", "ranked_wins"),
    },
}
TABLES = ChainMap(*SECTIONS.values())  # also what a feature app adds to a section
