"""Naming the participants of an event. Call these with the event locked, and save afterwards."""

from itertools import count

from django.utils.translation import gettext as _

from games.models.participant import MAX_NICKNAME_LENGTH, Participant
from minesweeper_site.accounts.likeness import fold_name, look_alike, shape_of
from minesweeper_site.common.refusals import ConflictError

_LONGEST_SUFFIX = len(" 9999")


class NameTakenError(ConflictError):
    pass


def similarly_named(participant: Participant, name: str) -> list[int]:
    """The ids of the others who have this name, or one that looks like it."""
    folded, shape = fold_name(name), shape_of(name)
    return [
        pk
        for pk, other, other_folded in participant.other_names()
        if other_folded == folded or (shape_of(other) == shape and look_alike(other, name))
    ]


def choose_name(participant: Participant, nickname: str) -> None:
    """Set a guest's own nickname, unless an organiser has given them a name."""
    if not participant.is_name_given:
        _require_free(participant, nickname)
        _set_name(participant, nickname)


def give_name(participant: Participant, name: str) -> None:
    """Set a name that an organiser or staff chose. Only they can change it afterwards."""
    _require_free(participant, name)
    _set_name(participant, name)
    participant.is_name_given = True


def use_account_name(participant: Participant, name: str) -> None:
    """Name a participant after their account, unless an organiser has given them a name.

    A guest who chose the same or a similar name gets a number after theirs. If an organiser gave
    the guest that name, the account gets the number.
    """
    if participant.is_name_given:
        return
    ids = [] if participant.is_removed else similarly_named(participant, name)
    holders = list(participant.others().filter(pk__in=ids)) if ids else []
    if any(holder.is_name_given for holder in holders):
        _set_name(participant, _numbered(participant, name))
        return
    for holder in holders:
        # Two accounts that only look alike both keep their names.
        if not holder.user_id or holder.folded_name == fold_name(name):
            _set_name(holder, _numbered(holder, holder.name))
            holder.save()
    _set_name(participant, name)


def restore_name(participant: Participant) -> None:
    """For someone who is let back. If their name has been taken since, it gets a number."""
    name = participant.name
    if name and participant.user and not participant.is_name_given:
        use_account_name(participant, participant.user.username)
    elif name:
        is_taken = similarly_named(participant, name)
        _set_name(participant, _numbered(participant, name) if is_taken else name)


def erase_name(participant: Participant) -> None:
    participant.name = participant.folded_name = ""
    participant.is_name_given = False


def _require_free(participant: Participant, name: str) -> None:
    if similarly_named(participant, name):
        raise NameTakenError(_("Someone here has that name. Choose another."))


def _numbered(participant: Participant, name: str) -> str:
    numbered = (f"{name[: MAX_NICKNAME_LENGTH - _LONGEST_SUFFIX]} {n}" for n in count(2))
    return next(each for each in numbered if not similarly_named(participant, each))


def _set_name(participant: Participant, name: str) -> None:
    participant.name = name
    participant.folded_name = "" if participant.is_removed else fold_name(name)
