"""The admin's rows, by the names of their models."""

from functools import cached_property

from tests.benchmarks.width.inputs.base import Person, per_board, per_site
from tests.benchmarks.width.sites import USUAL


class AdminRows:
    admin_app, statistic = "games", "win-rates"

    @per_board
    def game_pk(self):
        return self.first("games.Game", public_id=self.reviewed)

    @per_board
    def board_pk(self):
        return self.first("games.Board", games=self.game_pk)

    @property
    def user_pk(self):
        return self.regular.pk

    @per_site
    def playerstats_pk(self):
        return self.first("games.PlayerStats", user=self.user_pk)

    @per_site
    def room_pk(self):
        return self.first("rooms.Room", code=self.ended_race)

    @per_site
    def member_pk(self):
        return self.first("rooms.Member", room=self.room_pk, is_host=False)

    @per_site
    def user_type(self):
        return self.first("contenttypes.ContentType", model="user")

    @cached_property
    def forbiddenname_pk(self):
        return self.fixture("create", "accounts.ForbiddenName", {"name": self.unique})

    @cached_property
    def invitation_pk(self):
        return self.fixture("create", "accounts.Invitation", {"note": "A class"})

    @cached_property
    def group_pk(self):
        return self.fixture("create", "auth.Group", {"name": self.unique})

    @cached_property
    def accessattempt_pk(self):
        fields = {"username": self.unique, "failures_since_start": 1}
        return self.fixture("create", "axes.AccessAttempt", fields)

    @cached_property
    def failedmail_pk(self):
        fields = {"user_id": self.newcomer.pk, "failed_at": self.now, "reason": "Refused"}
        return self.fixture("create", "accounts.FailedMail", fields)

    @cached_property
    def announcement_pk(self):
        return self.fixture("create", "hosting.Announcement", {"text": "Hi", "ends_at": self.now})

    @cached_property
    def held_results(self):
        """Wins of one player, whose history has the usual length at every size."""
        self.copies(self.history, USUAL.own_games, self.newcomer, hours_apart=3)
        games = {"public_id__in": self.copies(self.history[:1], self.size.batch, self.newcomer)}
        self.fixture("update", "games.Game", games, {"moderation": "held"})
        return self.fixture("values", "games.Game", "pk", games)

    @cached_property
    def users(self):
        return [Person(self.site, self.unique).pk for _ in range(self.size.batch)]

    @cached_property
    def inactive_users(self):
        self.fixture("update", "accounts.User", {"pk__in": self.users}, {"is_active": False})
        return self.users

    @cached_property
    def rooms(self):
        codes = [self.newcomer.do("/rooms/new/", kind="race") for _ in range(self.size.batch)]
        return self.fixture("values", "rooms.Room", "pk", {"code__in": codes})
