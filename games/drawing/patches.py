"""The reply to an ordinary move. A template would cost more than the move itself."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.models import Game


def state_attributes(game: Game) -> SafeString:
    """The figures that the page's counters are drawn from. None of them is anyone's own text."""
    return SafeString(
        f'data-version="{game.version}" data-status="{game.status}" '
        f'data-ms="{game.current_clock.elapsed_ms}" data-health="{game.health}" '
        f'data-left="{game.mines_left}"'
    )


def changes(game: Game, cells: SafeString, acknowledged: int, said: str) -> SafeString:
    element = '<div id="game" {} data-ack="{}" data-said="{}">{}</div>'
    return format_html(element, state_attributes(game), acknowledged, said, cells)
