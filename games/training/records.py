"""Training in the site's records: a profile, an account's download and the statistics."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from games.days import day_of
from games.drawing.charts import Chart, day_label
from games.drawing.report import chart_by_day, share
from games.drawing.sheets import Sheet
from games.engine.grid import Grid
from games.engine.position import Position
from games.formats.maps import write_position
from games.players import Player
from games.selectors.statistics import Rows, Statistics
from games.training.course import LESSONS
from games.training.models import Attempt, FinishedExercise, FinishedLesson
from games.training.selectors import attempts_of, latest_ratings
from games.training.themes import THEME_CHOICES
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

# An attempt's fields, by their names in the download.
_EXPORTED = {
    "theme": "theme",
    "answered": "answered_at",
    "correct": "was_right",
    "rating": "rating",
    "due": "due_at",
}


def rating_chart(player: Player) -> Chart:
    ratings = latest_ratings(player)
    labels = [day_label(day_of(moment)) for moment, _rating in ratings]
    values = [round(rating) for _moment, rating in ratings]
    floor = min(values, default=0) // 100 * 100
    return Chart(
        _("Puzzle rating"), _("Day"), labels, {_("Rating"): values}, dots=True, floor=floor
    )


def lessons_of(user: User) -> Iterator[dict[str, Any]]:
    for lesson in FinishedLesson.objects.filter(learner__user=user).order_by("pk"):
        yield {"lesson": lesson.slug, "finished": lesson.finished_at}


def exercises_of(user: User) -> Iterator[dict[str, Any]]:
    for each in FinishedExercise.objects.filter(learner__user=user).order_by("pk"):
        yield {"lesson": each.slug, "part": each.part, "finished": each.finished_at}


def puzzles_of(user: User) -> Iterator[dict[str, Any]]:
    attempts = attempts_of(Player(user.pk)).order_by("pk")
    for *figures, width, height, mine_count, cells in attempts.values_list(
        *_EXPORTED.values(),
        "puzzle__width",
        "puzzle__height",
        "puzzle__mine_count",
        "puzzle__cells",
    ):
        position = cells and write_position(Position(Grid(width, height), mine_count, cells))
        yield {"position": position, **dict(zip(_EXPORTED, figures, strict=True))}


def daily_use(site: Statistics) -> Chart:
    series = {
        "Puzzles answered": site.count_by_day(Attempt, "answered_at"),
        "Lessons finished": site.count_by_day(FinishedLesson, "finished_at"),
    }
    return chart_by_day(site, "Puzzles and lessons", **series)


def use_of_lessons(site: Statistics) -> Sheet:
    """In the course's order, so that it shows where people stop."""
    counts = dict(_finishes_by_lesson(site.beginning))
    rows = [(str(lesson.title), counts.get(slug, 0)) for slug, lesson in LESSONS.items()]
    return Sheet("Lessons", ["Lesson", "Finished"], rows)


@compiled
def _finishes_by_lesson(since: datetime) -> Rows:
    finished = FinishedLesson.objects.filter(finished_at__gte=since)
    return finished.values_list("slug").annotate(Count("pk"))


@compiled
def _answers_by_theme(since: datetime) -> Rows:
    answers = Attempt.objects.filter(answered_at__gte=since).values_list("theme")
    return answers.annotate(
        players=Count("learner", distinct=True),
        count=Count("pk"),
        right=Count("pk", filter=Q(was_right=True)),
    )


def use_of_puzzles(site: Statistics) -> Sheet:
    counts = _answers_by_theme(site.beginning)
    found = {
        theme: (players, count, share(right, count)) for theme, players, count, right in counts
    }
    rows = [(str(label), *found[theme]) for theme, label in THEME_CHOICES if theme in found]
    return Sheet("Puzzles, by theme", ["Theme", "Players", "Answered", "Right (%)"], rows)
