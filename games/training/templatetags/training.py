"""How training shows on pages that are not its own."""

import math
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.timesince import timeuntil

from games.drawing.cells import board_rows
from games.drawing.lighting import Lighting, Role
from games.engine.position import MARKED
from games.models import Game
from games.players import Player
from games.solver.puzzles.themes import Theme
from games.training import records, selectors
from games.training.course import Lesson
from games.training.services.lessons import offer_first_lesson
from games.training.themes import THEMES
from games.translation import translate
from games.views.common import player_of
from minesweeper_site.accounts.models import User

register = template.Library()
register.filter("translated", translate)


@register.filter
def theme_label(theme: Theme) -> object:
    return THEMES[theme].label


@register.filter
def wait_until(moment: datetime) -> str:
    """The time until `moment` in words, rounded up to whole hours."""
    now = timezone.now()
    hours = max(math.ceil((moment - now) / timedelta(hours=1)), 1)
    return timeuntil(now + timedelta(hours=hours), now)


@register.inclusion_tag("games/partials/picture.html")
def lesson_picture(lesson: Lesson) -> dict[str, Any]:
    """Draw a lesson's first board, with the mines marked and the safe cells ticked."""
    exercise = lesson.exercises[0]
    position, mines = exercise.position(), exercise.cells_drawn("x")
    cells = "".join(MARKED if at in mines else cell for at, cell in enumerate(position.cells))
    lit = Lighting(position.grid).over(Role.CLUE, exercise.cells_drawn("o"))
    lit = lit.over(Role.SAFE, exercise.cells_drawn("s"))
    return {"rows": board_rows("still", position.grid, cells, lit.attributes)}


@register.simple_tag(takes_context=True)
def offers_first_lesson(context: Context, game: Game) -> bool:
    request = context["request"]  # a POST gets this page only when it is refused
    return request.method == "GET" and offer_first_lesson(player_of(request), game)


@register.simple_tag(takes_context=True)
def puzzle_record(context: Context, user: User | None = None) -> dict[str, Any]:
    """The puzzle record of `user`, or of the visitor. Only its owner sees the missed themes."""
    visitor = player_of(context["request"])
    player = Player(user.pk) if user else visitor
    is_own = player.ownership == visitor.ownership
    return {
        "chart": records.rating_chart(player),
        "is_own": is_own,
        "misses": selectors.misses_of(player) if is_own else [],
        # Only the profile needs this count: the record's own page has it in its backlog.
        "uncounted_games": selectors.unstudied_games(player).count() if user and is_own else 0,
    }
