"""Accounts and guests, with their histories."""

from datetime import UTC, datetime, timedelta
from functools import cached_property

from tests.benchmarks.width.inputs.base import BOARDS, Person, per_site


class People:
    @per_site
    def player(self):
        """Plays the games below. Their history grows as the cases run."""
        return self.with_history(Person(self.site, "player"))

    @per_site
    def regular(self):
        """Has games, unfinished games, uploads and puzzles, which no case changes much."""
        regular = self.with_history(Person(self.site, "regular"))
        self.copies([self.expert_game], self.size.own_games // 4, regular)
        self.copies([self.upload], self.size.own_games // 4, regular, hours_apart=3)
        for number in range(BOARDS):
            self.site.seed(f"{self.run_seed} puzzle {number}")
            regular.do("/puzzles/next/")
        self.fixture("fill_puzzles", regular.pk, self.size.puzzles)
        return regular

    @per_site
    def staff(self):
        return Person(self.site, "staff", is_staff=True, is_superuser=True)

    @per_site
    def watching_staff(self):
        """A room's worth of people are playing just now, and nobody from the earlier cases."""
        earlier = (datetime.now(UTC) - timedelta(minutes=10)).isoformat()
        self.fixture("update", "games.Game", {"updated_at__gt": earlier}, {"updated_at": earlier})
        for member in self.members:
            member.play(member.do("/games/new/", size="expert"), ["1 1 m"] * 100)
        return self.staff

    @cached_property
    def guest(self):
        return Person(self.site)

    @cached_property
    def newcomer(self):
        return Person(self.site, self.unique)

    @cached_property
    def leaver(self):
        return self.with_history(self.newcomer)

    @cached_property
    def keen_guest(self):
        guest = Person(self.site)
        key = self.first("games.Game", "guest_key", public_id=guest.do("/games/new/", size="small"))
        self.fixture("copy_games", self.history, self.size.own_games // 4, {"guest_key": key}, 1)
        return guest

    @cached_property
    def reset(self):
        return dict(
            zip(("user", "token"), self.fixture("reset_token", self.newcomer.pk), strict=True)
        )

    def with_history(self, person):
        self.copies(self.history, self.size.own_games, person, hours_apart=3)
        return person

    def copies(self, games, count=1, owner=None, hours_apart=0):
        owner = {"user_id": (owner or self.player).pk}
        return self.fixture("copy_games", games, count, owner, hours_apart)
