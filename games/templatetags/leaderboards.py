"""The links between the leaderboards."""

from urllib.parse import parse_qsl

from django import template
from django.urls import reverse

from games.selectors.tables import RankedBy

register = template.Library()


@register.filter
def rankings(address: str) -> list[tuple[RankedBy, str]]:
    """Each way to rank, with the address that keeps the filters of this leaderboard's address."""
    asked = parse_qsl(address.partition("?")[2])
    filters = {name: value for name, value in asked if name not in ("by", "page")}
    queries = {by: filters if by is RankedBy.TIME else filters | {"by": by} for by in RankedBy}
    return [(by, reverse("leaderboard", query=query)) for by, query in queries.items()]
