"""The record of a learner's lessons. The caller holds the learner's lock."""

from django.utils import timezone

from games.training.course import LESSONS, Lesson
from games.training.models import Learner


def record_exercise(learner: Learner, lesson: Lesson, part: int) -> list[int]:
    """Record a finished board, and return the lesson's remaining parts in playing order."""
    learner.exercises.get_or_create(
        slug=lesson.slug, part=part, defaults={"finished_at": timezone.now()}
    )
    if learner.lessons.filter(slug=lesson.slug).exists():  # so it is being taken again
        return [each for each in lesson.parts if each > part]
    return sorted(_finish_if_done(learner, lesson), key=lambda each: each < part)


def claim_lessons(guest: Learner, account: Learner) -> None:
    """Merge a guest's finished boards into the account's. Together they may finish a lesson."""
    guest.lessons.exclude(slug__in=account.lessons.values("slug")).update(learner=account)
    for slug in LESSONS.keys() & set(guest.exercises.values_list("slug", flat=True)):
        known = account.exercises.filter(slug=slug).values("part")
        guest.exercises.filter(slug=slug).exclude(part__in=known).update(learner=account)
        _finish_if_done(account, LESSONS[slug])


def _finish_if_done(learner: Learner, lesson: Lesson) -> list[int]:
    done = set(learner.exercises.filter(slug=lesson.slug).values_list("part", flat=True))
    left = [part for part in lesson.parts if part not in done]
    if not left:
        learner.lessons.get_or_create(slug=lesson.slug, defaults={"finished_at": timezone.now()})
    return left
