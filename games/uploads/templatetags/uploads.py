"""How uploads show on pages that are not their own."""

from typing import Any

from django import template
from django.template import Context

from games.drawing.trends import Measure
from games.players import Player
from games.uploads.selectors import shapes_won_by
from games.uploads.trends import shape_label, trend_of
from minesweeper_site.accounts.models import User

register = template.Library()
register.filter(shape_label)


@register.simple_tag(takes_context=True)
def upload_record(context: Context, user: User, measure: Measure) -> dict[str, Any]:
    """Others see only the uploads that their owner published."""
    is_own = context["request"].user == user
    shapes = shapes_won_by(Player(user.pk), only_public=not is_own)
    trend = next(filter(None, (trend_of(shape, measure) for shape in shapes)), None)
    return {"shapes": shapes, "trend": trend, "is_own": is_own}
