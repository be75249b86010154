"""A learner's record as a whole: locking it, moving it into an account, and letting it lapse."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.players import Player
from games.services.bulk import erase_in_parts
from games.services.locking import adding_for
from games.services.pruning import lapse_time
from games.training.models import Attempt, Learner, StoredPuzzle
from games.training.selectors import learners, twins_of
from games.training.services.progress import claim_lessons
from minesweeper_site.accounts import registry
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

UNANSWERED_PUZZLE_LIFETIME = timedelta(days=30)


@contextmanager
def changing_learner(player: Player) -> Iterator[Learner]:
    """Lock the player's `Learner`, creating it if needed, and save it after the block."""
    with adding_for(player) as owner:
        learner = _locked_learners(owner).first() or Learner.objects.create(**owner.ownership)
        yield learner
        learner.seen_at = timezone.now()
        learner.save()


@compiled
def _locked_learners(player: Player) -> QuerySet[Learner]:
    return learners(player).queryset.select_for_update()


def update_twins(learner: Learner, puzzle: StoredPuzzle, **values: object) -> None:
    if twins := [twin.pk for twin in twins_of(learner, puzzle)]:
        Attempt.objects.filter(pk__in=twins).update(**values)


def claim_guest_progress(guest_key: str, user: User) -> None:
    """Merge a guest's training into an account. Where both have a record, the account's is kept."""
    guests = learners(Player(guest_key=guest_key)).queryset
    if not guests.exists():
        return
    with changing_learner(Player(user.pk)) as account:
        if (guest := guests.select_for_update().first()) is None:
            return
        claim_lessons(guest, account)
        met = account.attempts.filter(puzzle__isnull=False).values("puzzle")
        attempts = guest.attempts.exclude(puzzle__in=met)
        if account.attempts.filter(rating__isnull=False).exists():
            _rate_again(account, attempts)
        else:
            account.glicko = guest.glicko
        _join_twins(account, attempts)
        attempts.update(learner=account)
        guest.delete()


def _join_twins(account: Learner, attempts: QuerySet[Attempt]) -> None:
    """A mistake that both are still learning keeps the account's schedule."""
    learning = account.attempts.filter(due_at__isnull=False)
    same = attempts.filter(due_at__isnull=False, puzzle__cells__in=learning.values("puzzle__cells"))
    for attempt in same.select_related("puzzle"):
        if attempt.puzzle and (twin := twins_of(account, attempt.puzzle).first()) and twin.due_at:
            attempts.filter(pk=attempt.pk).update(**twin.schedule)


def _rate_again(account: Learner, attempts: QuerySet[Attempt]) -> None:
    """Rate the guest's answers again, as if the account had just given them."""
    answered = attempts.filter(rating__isnull=False).select_related("puzzle")
    rated, now = list(answered.order_by("answered_at", "pk")), timezone.now()
    for place, attempt in enumerate(rated):
        before = account.rating
        if attempt.puzzle:
            account.glicko = account.glicko.after(
                [(attempt.puzzle.glicko, bool(attempt.was_right))]
            )
        attempt.answered_at = now + timedelta(microseconds=place)  # which keeps their order
        attempt.rating, attempt.rating_change = account.rating, account.rating - before
    Attempt.objects.bulk_update(rated, ["answered_at", "rating", "rating_change"], batch_size=200)


def erase_progress(user: User) -> None:
    """Delete the attempts in batches. The few other rows cascade from the account."""
    erase_in_parts(Attempt.objects.filter(learner__user=user))


def recent_learner() -> Q:
    """Match guests who have trained recently, since training renews a guest's cookie."""
    same_guest = Learner.objects.filter(user=None, guest_key=OuterRef("guest_key"))
    return Q(Exists(same_guest.filter(seen_at__gte=lapse_time())))


def prune_training() -> None:
    """Remove lapsed guests, and the puzzles that nobody has answered."""
    stale = timezone.now() - UNANSWERED_PUZZLE_LIFETIME
    for rows in (
        Learner.objects.filter(user=None).exclude(registry.recent_guest()),
        Attempt.objects.filter(answered_at=None, due_at=None, served_at__lt=stale),
        Attempt.objects.filter(answered_at=None, puzzle=None),  # mistakes of deleted games
        StoredPuzzle.objects.filter(source=None, attempts=None, created_at__lt=stale),
    ):
        erase_in_parts(rows)
