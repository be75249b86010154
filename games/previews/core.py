"""The previews of the site itself, a replay, a challenge, the daily board and a profile."""

from datetime import date
from types import NoneType

from django.conf import settings
from django.db.models import Min
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from games import access
from games.days import site_today
from games.drawing import words
from games.drawing.standing import standing_of
from games.engine.sizes import PRESETS
from games.models import Board, Challenge, Game, Size, Span, Status
from games.modes import mode_of
from games.previews import cards
from games.previews.base import Previewer, Tags, tags_for
from games.previews.cards import Card
from games.selectors import daily, profiles, tables
from games.selectors.lookup import find_game
from minesweeper_site.accounts.models import User
from minesweeper_site.common.names import site_name


def _board_figures(board: Board) -> tuple[tuple[str, str], ...]:
    return (_("Size"), f"{board.width} × {board.height}"), (_("Mines"), str(board.mine_count))


def _public_name(user: User | None) -> str:
    return user.username if user and user.is_public else ""


class SitePreviewer(Previewer[None]):
    kind, subject = "site", NoneType

    def tags(self, subject: None) -> Tags:
        return Tags(site_name(), self.line(), self.kind, "home")

    def card(self, key: str) -> Card | None:
        headline = f"{_('Clear the field.')}\n{_('Learn why.')}"
        return Card(headline, line=self.line()) if key == "home" else None

    def line(self) -> str:
        return _("No-guess boards, lessons, and races with friends.")


class ReplayPreviewer(Previewer[Game]):
    kind, subject = "replay", Game

    def tags(self, game: Game) -> Tags | None:
        if not access.is_open_to_strangers(game):
            return None
        # A stranger who follows the link is asked to play this challenge first.
        if challenge := access.spoilable_challenge(access.STRANGER, game.board, game.first_cell):
            return tags_for(challenge)
        if game.is_voided or game.is_held:
            return None
        name, result = self.name(game), words.duration(game.elapsed_ms)
        if game.status != Status.WON:
            result = _("%(progress)s%% cleared") % {"progress": game.progress}
        title = f"{name} · {game.title}" if name else game.title
        description = f"{words.result(game)} · {result} · {words.terms(game)}"
        if (standing := standing_of(game)).state == "out":
            description += f" · {standing.heading} {standing.reason}"
        return Tags(title, description, self.kind, game.public_id)

    def card(self, key: str) -> Card | None:
        game = find_game(key)
        if game is None or (tags := self.tags(game)) is None or tags.kind != self.kind:
            return None
        name = self.name(game)
        is_named = name and cards.can_draw(name)
        return Card(
            headline=name if is_named else game.title,
            label=self.label(game),
            line=game.title if is_named else "",
            figures=(self.result(game), *_board_figures(game.board)),
            illustration=cards.CLEARED if game.status == Status.WON else cards.UNDER_WAY,
        )

    def label(self, game: Game) -> str:
        """Mark an unranked win as such, since its time may come from a file or known mines."""
        is_off = game.status == Status.WON and standing_of(game).state == "out"
        return f"{_('Replay')} · {_('Not ranked')}" if is_off else _("Replay")

    def name(self, game: Game) -> str:
        """The player's public name. A game played under a nickname shows no name at all."""
        return "" if mode_of(game).names() else _public_name(game.user)

    def result(self, game: Game) -> tuple[str, str]:
        if game.status == Status.WON:
            return words.result(game), words.duration(game.elapsed_ms)
        return _("Cleared"), f"{game.progress}%"


class ChallengePreviewer(Previewer[Challenge]):
    kind, subject = "challenge", Challenge

    def tags(self, challenge: Challenge) -> Tags | None:
        if not settings.GUESTS_MAY_PLAY:
            return None
        description = f"{self.line()} {words.terms(challenge)}"
        return Tags(self.title(self.name(challenge)), description, self.kind, challenge.public_id)

    def card(self, key: str) -> Card | None:
        if not settings.GUESTS_MAY_PLAY:
            return None
        challenge = tables.find_challenge(key)
        name = self.name(challenge)
        return Card(
            headline=self.title(name if cards.can_draw(name) else ""),
            line=self.line(),
            figures=_board_figures(challenge.board),
            illustration=cards.UNTOUCHED,
        )

    def name(self, challenge: Challenge) -> str:
        return _public_name(challenge.source.user if challenge.source else None)

    def title(self, name: str) -> str:
        return _("%(name)s's challenge") % {"name": name} if name else _("A challenge")

    def line(self) -> str:
        return _("The same mines, from the same first cell.")


class DailyPreviewer(Previewer[date]):
    kind, subject = "daily", date

    def tags(self, day: date) -> Tags | None:
        if not settings.GUESTS_MAY_PLAY:
            return None
        title = _("Daily board, %(day)s") % {"day": format_date(day, _("j F Y"))}
        return Tags(title, self.line(), self.kind, day.isoformat())

    def card(self, key: str) -> Card | None:
        try:
            day = date.fromisoformat(key)
        except ValueError:
            return None
        if not settings.GUESTS_MAY_PLAY:
            return None
        daily.require_playable_day(day, site_today())
        headline = format_date(day, _("j F Y"))
        return Card(headline, _("Daily board"), self.line(), illustration=cards.CORNER)

    def line(self) -> str:
        return _("One board for everyone. Logic alone clears it.")


class ProfilePreviewer(Previewer[User]):
    kind, subject = "player", User

    def tags(self, user: User) -> Tags | None:
        if not access.may_see_profile(access.STRANGER, user):
            return None
        line = _("Wins, best times and games on %(site)s.") % {"site": site_name()}
        return Tags(user.username, line, self.kind, user.username)

    def card(self, key: str) -> Card:
        user = profiles.find_profile(key, access.STRANGER)
        wins = (_("Wins"), str(profiles.record_of(user)[0].wins))
        times = user.best_times.filter(span=Span.EVER).values_list("size")
        best = dict(times.annotate(Min("elapsed_ms")))
        bests = [
            (str(Size(size).label), words.duration(best[size])) for size in PRESETS if size in best
        ]
        figures = (wins, *bests[-2:])
        return Card(user.username, _("Player"), figures=figures, illustration=cards.UNDER_WAY)
