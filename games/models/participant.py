from collections.abc import Iterable
from typing import Self

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _

from games.players import Player

MAX_NICKNAME_LENGTH = 20
COLOURS = 10  # theme.css has as many


class Participant(models.Model):
    """Someone in an event, under a name that is unique there: an account's, or a guest's nickname.

    Deleting the account keeps the row but clears the name. `services.nicknames` assigns names.
    """

    number = models.PositiveSmallIntegerField()  # from 1, in the order of arrival
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    guest_key = models.CharField(max_length=32, blank=True, db_index=True)
    name = models.CharField(max_length=150, blank=True)  # an account's can be that long
    folded_name = models.TextField(blank=True)  # empty while the name is not in use
    is_name_given = models.BooleanField(default=False)  # set by a host or staff, and so locked

    class Meta:
        abstract = True

    def __str__(self) -> str:
        if self.is_removed:
            return _("A removed player")
        return self.name or _("A former player")

    def others(self) -> models.QuerySet[Self]:
        """The rest of the event's participants."""
        raise NotImplementedError

    def other_names(self) -> Iterable[tuple[int, str, str]]:
        """The id, name and folded name of each of the others whose name is in use."""
        raise NotImplementedError

    @property
    def is_removed(self) -> bool:
        """A removed participant's name is kept in case they return, but not shown or reserved."""
        return False

    @property
    def player(self) -> Player:
        return Player(self.user_id, self.guest_key)

    @property
    def is_reachable(self) -> bool:
        """Whether the row still belongs to an account or a guest's cookie."""
        return bool(self.user_id or self.guest_key)

    @property
    def is_erased(self) -> bool:
        """Whether only nameless results are left, as after the deletion of an account."""
        return not (self.is_reachable or self.name)

    @property
    def is_guest(self) -> bool:
        return bool(self.folded_name) and self.user_id is None

    @property
    def initial(self) -> str:
        """The first letter of the name, or the participant's number if the name is hidden."""
        if not self.folded_name:
            return str(self.number)
        from wcwidth import iter_graphemes  # late, because it takes 2 MB in each process

        characters = list(iter_graphemes(self.name.upper()))
        return next((each for each in characters if each[0].isalnum()), characters[0])

    @property
    def colour(self) -> int:
        return (self.number - 1) % COLOURS
