"""Turning replay files into games, and what happens to many of them at once."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files import File
from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from games.engine.rules import RuleSet
from games.formats.boards import BoardFile
from games.formats.errors import MAX_FILE_BYTES, FormatError, ReaderBusyError
from games.formats.replays.evfs import games_in_set
from games.formats.replays.playing import Replay
from games.formats.replays.reading import is_readable_set, read_game_of_set, read_replay
from games.models import Game, GameQuerySet, Status
from games.phrases import reason_of
from games.players import Player
from games.services.locking import adding_for
from games.services.owners import erase_games, mark_deleted
from games.services.play import add_moves
from games.services.starting import create_board, unsaved_game
from games.services.step import MoveRow
from games.translation import translate
from games.uploads.limits import REPLAYS
from games.uploads.models import Upload
from games.uploads.modes import Uploaded
from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import ConflictError, RefusedError, UnavailableError
from minesweeper_site.common.threads import release_connection

MOST_REPLAYS = 5000
MOST_CLICKS = 1_000_000
BYTES_IN_ONE_USE = 32 * 1024

_FIRST_MINESWEEPER = datetime(1989, 1, 1, tzinfo=UTC)
_AHEAD_OF_UTC = timedelta(days=1)  # most files have the player's own clock


class Outcome(NamedTuple):
    """What became of one file, or of one game in a set."""

    name: str
    number: int | None  # of the game in its set, from 1
    game: Game | None = None
    is_repeat: bool = False
    refusal: RefusedError | None = None


def upload_all(player: Player, files: list[File[bytes]], skip: int = 0) -> list[Outcome]:
    """Each game stands alone. But if the first must wait, then so must the whole request.

    A game that must wait also stands for the rest of its set. To go on from there, send the set
    as the first file, with the number of its games to `skip`.
    """
    outcomes: list[Outcome] = []
    for place, file in enumerate(files):
        for number, data in _games_in(player, file, 0 if place else skip):
            try:
                _require_place(len(outcomes))
                stored = _upload(player, _read(player, data, is_in_set=number is not None))
                outcomes.append(Outcome(file.name or "", number, *stored))
            except RefusedError as refusal:
                if refusal.retry_after is not None and not outcomes:
                    raise
                # Its traceback would keep the file's bytes until the whole batch is done.
                refusal.__traceback__ = refusal.__context__ = None
                outcomes.append(Outcome(file.name or "", number, refusal=refusal))
                if refusal.retry_after is not None:
                    break
    return outcomes


def _games_in(player: Player, file: File[bytes], skip: int) -> Iterable[tuple[int | None, bytes]]:
    data = file.read(MAX_FILE_BYTES + 1)
    if not is_readable_set(data):
        return [(None, data)]
    if skip:  # skipping games also reads the set
        _count_use(player, data)
    return islice(enumerate(games_in_set(data), 1), skip, None)


def _count_use(player: Player, data: bytes) -> None:
    REPLAYS.spend(player.client, 1 + len(data) // BYTES_IN_ONE_USE)


def _require_place(games_before: int) -> None:
    """A request takes as many games in sets as it would take files."""
    most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    if most and games_before >= most:
        message = _("Only %(most)s games are read at a time, so this and the rest must wait.")
        raise UnavailableError(message % {"most": most}, retry_after=1)


def _upload(player: Player, replay: Replay) -> tuple[Game, bool]:
    """The game, and whether the player had it already."""
    if earlier := _stored_copy(player, replay.fingerprint, _win_in(replay)):
        if not earlier.is_deleted:
            return _with_help_noted(earlier, replay), True
        erase_games(Game.objects.filter(pk=earlier.pk))  # its deletion was under way, or cut off
    _require_capacity(player, len(replay.moves))
    limits.BATCHED_MOVES.spend(player.client, len(replay.moves))
    with adding_for(player) as owner:
        # Another tab may have been quicker, or have signed in.
        if earlier := _stored_copy(owner, replay.fingerprint):
            return _with_help_noted(earlier, replay), True
        return _store(owner, replay), False


class _Win(NamedTuple):
    """Damage can drop a click that a win did not need, so its board and time identify it too."""

    width: int
    bitmap: bytes
    elapsed_ms: int


def _win_in(replay: Replay) -> _Win | None:
    layout = replay.layout
    return _Win(layout.grid.width, layout.pack(), replay.time_ms) if replay.field.won else None


def _stored_copy(player: Player, fingerprint: str, win: _Win | None = None) -> Game | None:
    game_id = _ids_of_copies(player.key, fingerprint, win).first()
    return _game_with_upload(game_id).first() if game_id else None


@compiled
def _game_with_upload(game_id: int) -> QuerySet[Game]:
    return Game.objects.filter(pk=game_id).select_related("board", "upload")


@compiled
def _ids_of_copies(owner: str, fingerprint: str, win: _Win | None) -> QuerySet[Game, int]:
    same = Q(upload__fingerprint=fingerprint)
    if win:
        board = Q(board__width=win.width, board__bitmap=win.bitmap)
        same |= Q(board, status=Status.WON, elapsed_ms=win.elapsed_ms, is_deleted=False)
    games = Game.objects.filter(same, upload__owner=owner)
    return games.order_by("is_deleted", "pk").values_list("pk", flat=True)


def _with_help_noted(game: Game, replay: Replay) -> Game:
    """One copy of a game may tell of help that an earlier one did not."""
    if replay.is_aided and not game.upload.is_aided:
        Upload.objects.filter(game=game).update(is_aided=True)
    return game


def _read(player: Player, data: bytes, *, is_in_set: bool) -> Replay:
    _count_use(player, data)
    release_connection()
    try:
        return read_game_of_set(data) if is_in_set else read_replay(data)
    except ReaderBusyError as error:
        raise UnavailableError(translate(reason_of(error)), retry_after=1) from None
    except FormatError as error:
        raise RefusedError(translate(reason_of(error))) from None


@compiled
def _totals(owner: str) -> QuerySet[Upload, Any]:
    uploads = Upload.objects.filter(owner=owner).values("owner")
    return uploads.annotate(replays=Count("*"), clicks=Sum("game__move_count")).values_list(
        "replays", "clicks"
    )


def _require_capacity(player: Player, clicks: int) -> None:
    kept_replays, kept_clicks = _totals(player.key).first() or (0, 0)
    if kept_replays >= MOST_REPLAYS or kept_clicks + clicks > MOST_CLICKS:
        message = _(
            "There is no room: you can keep %(replays)s replays, with %(clicks)s clicks in all. "
            "Delete some first."
        )
        most = {"replays": MOST_REPLAYS, "clicks": MOST_CLICKS}
        raise ConflictError(
            message % {name: number_format(n, force_grouping=True) for name, n in most.items()}
        )


def _store(player: Player, replay: Replay) -> Game:
    now, field, first = timezone.now(), replay.field, replay.first_cell
    ended_at = _end_of(replay, now)
    rows = [
        MoveRow(number, x, y, action, ms, ms, 0)
        for number, (ms, ((x, y), action)) in enumerate(replay.moves, 1)
    ]
    # The other programs keep the first cell safe, and the review should know that.
    board = create_board(BoardFile(replay.layout, None if replay.layout.mined[first] else first))
    game = unsaved_game(
        player,
        Uploaded,
        board,
        now,
        rules=RuleSet.HEALTH if field.rules.health > 1 else RuleSet.CLASSIC,
        health=field.rules.health,
        size=board.size,
        first_attempt=False,  # so that it joins no challenge's table
        status=Status.WON if field.won else Status.LOST if field.lost else Status.GIVEN_UP,
        move_count=len(rows),
        clicks=len(rows),
        click_counts=replay.clicks,
        revealed=field.revealed,
        marks=field.marks,
        ever_marked=replay.ever_marked,
        hits=field.hits,
        first_cell=first,
        elapsed_ms=replay.time_ms,
        ended_at=ended_at or now,
        bbbv=replay.bbbv.total,
        solved_bbbv=replay.bbbv.solved,
    )
    game.cells = field.cells
    prepared.create(game)
    upload = {
        "game": game.pk,
        "owner": player.key,
        "fingerprint": replay.fingerprint,
        "format": replay.format,
        "is_dated": ended_at is not None,
        "is_aided": replay.is_aided,
    }
    prepared.insert_rows(Upload, tuple(upload), [list(upload.values())])
    add_moves(game.pk, rows)
    return game


def _end_of(replay: Replay, now: datetime) -> datetime | None:
    """None unless the file has a date that can be right."""
    start = replay.started_at
    if start is None or not _FIRST_MINESWEEPER < start < now + _AHEAD_OF_UTC:
        return None
    return start + timedelta(milliseconds=replay.time_ms)


def delete_uploads(games: GameQuerySet) -> int:
    return erase_games(games.filter(Uploaded.games()))


def claim_guest_uploads(guest_key: str, user: User) -> None:
    """Move a guest's uploads to the account. Of two copies, the account's is kept."""
    owner = Player(user.pk).key
    brought = Upload.objects.filter(owner=Player(guest_key=guest_key).key)
    own = Upload.objects.filter(owner=owner).values("fingerprint")
    brought.exclude(fingerprint__in=own).update(owner=owner)
    mark_deleted(Game.objects.filter(upload__in=brought))


def erase_deleted_uploads(games: GameQuerySet) -> None:
    """Erase the duplicates that a sign-in found, and uploads whose deletion was cut off."""
    erase_games(games.filter(upload__isnull=False, is_deleted=True))
