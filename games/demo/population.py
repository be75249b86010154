"""Creates the demonstration players, and schedules their visits."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import count
from random import Random

from django.utils import timezone
from django.utils.crypto import get_random_string
from tqdm import tqdm

from games.demo.bot import Bot
from games.demo.clock import clock_at
from games.demo.room_visits import RoomVisit
from games.demo.training import upload_replays
from games.demo.visits import ChallengeVisit, OngoingVisit, Visit
from games.models import Size
from games.players import Player
from games.services import stats
from minesweeper_site.accounts.models import User

PREFIX = "demo-"

_MINUTE = timedelta(minutes=1)
_DAY = timedelta(days=1)
# A visit begins at least this long before the present and before midnight, and so ends in time.
_LONGEST_VISIT = 90 * _MINUTE
_STREAK_DAYS = 9
_PLAYING_NOW = 6  # accounts, and half as many guests
_TRAINING_CHANCE = 0.08
_PARTY = 6  # players in a room or at a challenge


class Population:
    """The first account is a regular player, so that every page has something to show for it."""

    def __init__(self, player_count: int, days: int, random: Random) -> None:
        self.days, self.random, self.now = days, random, timezone.now()
        self.accounts: list[tuple[Player, Bot]] = []
        self.users: list[User] = []
        self._visits: list[Visit] = []
        names = _free_names()
        for place in range(player_count):
            self._create_account(next(names), is_regular=place == 0)
        for _ in range(2 * player_count):
            self._visits.append(
                Visit(*self._guest(), self._moment(random.randrange(days)), self.now)
            )

    def play(self, shows_progress: bool) -> None:
        for event in tqdm(self._past(), "Playing", unit=" visits", disable=not shows_progress):
            event.play(self.random)
        for event in self._present():
            event.play(self.random)
        with clock_at(timezone.now() - _MINUTE):
            upload_replays(self.accounts[0][0])
        for user in self.users:  # a room or a challenge can fall in the middle of a visit
            stats.rebuild(user.pk)

    def _past(self) -> list[Visit | RoomVisit]:
        """Past events, earliest first. An account joins no room or challenge before it exists."""
        events: list[Visit | RoomVisit] = [*self._visits]
        joined = {visit.player: visit.now for visit in sorted(self._visits, key=_start)[::-1]}
        for number, days_ago in enumerate(range(1, self.days - 1, 4)):
            at = self._moment(days_ago)
            host, *others = [each for each in self.accounts if joined[each[0]] < at]
            party = self.random.sample(others, min(len(others), _PARTY - 1))
            if number % 4 == 1:
                events.append(ChallengeVisit(*host, at, self.now, rivals=party))
            elif number % 4 == 2:
                events.append(RoomVisit([host, *party], at, "co-op", Size.MEDIUM, 1, False))
            else:
                events.append(RoomVisit([host, *party], at, "race", Size.SMALL, 2, False))
        return sorted(events, key=_start)

    def _present(self) -> list[Visit | RoomVisit]:
        """The last hour. It is planned after the past is played, so that it reaches up to now."""
        now, party = timezone.now() - timedelta(seconds=1), self.accounts[:_PARTY]
        guests = [self._guest() for _ in range(len(party) // 2)]
        events: list[Visit | RoomVisit] = [
            ChallengeVisit(*party[0], now - 55 * _MINUTE, now, rivals=party[1:]),
            RoomVisit(party, now - 35 * _MINUTE, "race", Size.SMALL, 3, True),
            RoomVisit(self.accounts[-3:], now - 5 * _MINUTE, "co-op", Size.EXPERT, 0, True),
        ]
        return events + [
            OngoingVisit(*each, now - 15 * _MINUTE, now, keeps_a_streak=True)
            for each in self.accounts[:_PLAYING_NOW] + guests
        ]

    def _create_account(self, name: str, is_regular: bool) -> None:
        random = self.random
        days_here = self.days if is_regular else random.randint(1, self.days)
        visit_chance = 0.85 if is_regular else random.uniform(0.1, 0.5)
        streak = _STREAK_DAYS if is_regular else 0
        moments = {
            ago: self._moment(ago)
            for ago in reversed(range(days_here))
            if ago == days_here - 1
            or ago < streak
            or random.random() < visit_chance + 0.3 * (ago == 0)
        }
        first, last = min(moments.values()), max(moments.values())
        user = User.objects.create_user(name, is_demo=True, date_joined=first, last_login=last)
        player, bot = Player(user.pk), Bot.of_skill(0.7 if is_regular else random.random(), random)
        visits = [Visit(player, bot, at, self.now) for at in moments.values()]
        for ago, visit in zip(moments, visits, strict=True):
            visit.keeps_a_streak = ago < streak
            visit.trains = ago < streak or random.random() < _TRAINING_CHANCE
        for visit in random.sample(visits, min(len(visits) // 5 + 1, 4)):
            visit.saves_a_game = True
        self.users.append(user)
        self.accounts.append((player, bot))
        self._visits += visits

    def _guest(self) -> tuple[Player, Bot]:
        key = PREFIX + get_random_string(24)
        return Player(guest_key=key, address=key), Bot.of_skill(self.random.random(), self.random)

    def _moment(self, days_ago: int) -> datetime:
        latest = timezone.localtime(self.now) - _LONGEST_VISIT
        midnight = datetime.combine(latest.date(), time(), latest.tzinfo) - days_ago * _DAY
        moment = midnight + self.random.random() * min(_DAY - _LONGEST_VISIT, latest - midnight)
        return moment.astimezone(UTC)  # UTC, so that daylight saving cannot distort game times


def _start(event: Visit | RoomVisit) -> datetime:
    return event.now


def _free_names() -> Iterator[str]:
    users = User.objects.filter(folded_name__startswith=PREFIX)
    taken = set(users.values_list("folded_name", flat=True))
    return (name for number in count(1) if (name := f"{PREFIX}{number:02}") not in taken)
