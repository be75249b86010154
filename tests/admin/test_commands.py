from datetime import timedelta
from io import StringIO
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.engine.minefield import Minefield
from games.models import BestTime, Board, Challenge, Game, PlayerStats, ZoneChange
from games.players import Player
from games.rooms.models import Room, Round
from games.rooms.selectors import listed_rooms
from games.selectors.daily import streak_of
from games.selectors.tables import first_attempts
from games.uploads.models import Upload
from minesweeper_site.accounts.models import User
from tests.servers import Server


def run(*arguments):
    out = StringIO()
    call_command(*arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def small_demo(*options):
    return run("demo", "--players=1", "--days=1", *options)


def test_rebuilding_right_figures_reports_no_difference(member, time):
    member.won(time)
    member.started().lose()
    assert run("rebuild_stats") == "Checked 1 player: no differences.\n"


def test_rebuilding_reports_and_corrects_wrong_figures(member, time):
    member.won(time)
    PlayerStats.objects.filter(size="all").update(wins=7)
    BestTime.objects.filter(span="all").delete()
    with pytest.raises(CommandError, match="1 player are wrong"):
        run("rebuild_stats", "--check")

    report = run("rebuild_stats")
    assert "member: all wins: 7 stored, 1 by the games\n" in report
    assert "member: best time (small, all) elapsed_ms: nothing stored, 40000" in report
    assert report.endswith("corrected 1.\n")
    assert "no differences" in run("rebuild_stats", "--check")


def test_reset_link_prints_only_a_working_link_at_the_public_address(member, guest, settings):
    settings.PUBLIC_URL = "https://mines.example.org"
    (link,) = run("reset_link", "MEMBER").splitlines()
    assert link.startswith("https://mines.example.org/accounts/reset/")
    assert guest.get(urlsplit(link).path, follow=True).context["validlink"]


@pytest.mark.parametrize("name", ["nobody", "gone", "", "a\udcff"])
def test_reset_link_needs_an_active_player(db, name):
    User.objects.create_user("gone", is_active=False)
    with pytest.raises(CommandError, match="deactivated" if name == "gone" else "no player named"):
        run("reset_link", name)


@pytest.mark.slow
def test_the_demonstration_is_really_played(db, time, capsys):
    assert run("demo", "--players=4", "--days=14").startswith("Added 4 players and ")
    assert "100%" in capsys.readouterr().err
    assert timezone.now() == time.now

    users = User.objects.order_by("pk")
    assert [user.username for user in users] == ["demo-01", "demo-02", "demo-03", "demo-04"]
    assert not any(user.has_usable_password() for user in users)
    assert "no differences" in run("rebuild_stats")
    games = Game.objects.select_related("board", "user")
    for game in games:
        field = Minefield.on(game.board.secret_layout(), game.engine_rules)
        for move in game.moves.all():
            field.apply(move.engine_move)
        assert field.cells == game.cells
        assert time.now - timedelta(days=14) < game.created_at <= game.updated_at < time.now
        assert game.user is None or game.user.date_joined <= game.created_at
    assert games.values("counted_on").distinct().count() > 4
    assert games.filter(ranked=True).exists()
    assert games.filter(origin="daily").exists()
    assert games.filter(board_kind="fair").counted_wins().exists()
    assert games.filter(user=None).exists()
    assert games.exclude(name="").exists()
    assert not games.filter(moderation="held").exists()


@pytest.mark.slow
def test_the_demonstration_leaves_something_on_every_page(db, time):
    assert "reset_link demo-01" in run("demo", "--players=3", "--days=4")
    regular = User.objects.get(username="demo-01")
    just_now = Game.objects.filter(updated_at__gt=time.now - timedelta(minutes=5))
    assert just_now.filter(ranked=True, board_kind="no-guess").counted_wins().exists()
    assert just_now.filter(status="playing").exists()
    assert streak_of(Player(regular.pk)) == 4
    assert regular.games.exclude(name="").exists()
    assert first_attempts(Challenge.objects.latest("created_at")).count() == 3
    assert [room.player_count for room in listed_rooms(5)] == [3, 3]
    assert Round.objects.filter(room__is_listed=True, has_ended=True).count() == 3
    assert not Round.objects.filter(has_ended=False).exists()
    assert regular.learner.lessons.count() == 4
    assert regular.learner.attempts.exclude(rating=None).count() == 12
    assert Upload.objects.filter(game__user=regular).exists()


@pytest.mark.slow
def test_removing_the_demonstration_leaves_no_row_but_the_daily_boards(db):
    run("demo", "--players=2", "--days=12")
    assert Room.objects.exclude(team=None).exists()
    run("demo", "--remove")
    Board.objects.exclude(day=None).delete()
    ours = [model for model in apps.get_models() if model.__module__.startswith("games.")]
    assert {model for model in ours if model.objects.exists()} <= {ZoneChange}


def test_removing_the_demonstration_spares_what_a_real_player_joined(member):
    small_demo("--force")
    room, challenge = Room.objects.filter(closed_at=None).earliest("pk"), Challenge.objects.get()
    member.post(room.get_absolute_url() + "join/")
    attempt = member.post(challenge.get_absolute_url()).url
    run("demo", "--remove")
    assert list(Room.objects.all()) == [room]
    assert Room.objects.get().closed_at == room.closed_at
    for path in (room.get_absolute_url(), challenge.get_absolute_url(), attempt):
        assert member.get(path).status_code == 200


@pytest.mark.parametrize("who", ["account", "guest", "staff"])
def test_the_demonstration_refuses_real_players_unless_forced(request, db, who):
    if who == "account":
        User.objects.create_user("Demo-01")
    else:
        request.getfixturevalue(who).new()
    with pytest.raises(CommandError, match="real players"):
        small_demo()
    assert not User.objects.filter(is_demo=True).exists()
    small_demo("--force")
    assert User.objects.filter(is_demo=True).count() == 1


def test_one_command_removes_the_demonstration_and_nothing_else(member, guest, staff):
    own = {member.imported().win().stored, guest.imported().win().stored}
    small_demo("--force")
    added = Game.objects.count() - len(own)
    assert Game.objects.filter(guest_key__startswith="demo").exists()
    assert run("demo", "--remove") == f"Removed 1 player and {added} games.\n"
    assert set(Game.objects.all()) == own
    assert set(User.objects.all()) == {member.user, staff.user}
    assert run("demo", "--remove") == "Removed 0 players and 0 games.\n"


def test_idle_staff_and_an_earlier_demonstration_are_not_real_players(staff):
    small_demo()
    small_demo()
    assert User.objects.filter(username__in=["demo-01", "demo-02"]).count() == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["demo", "--players", "0"],
        ["demo", "--days", "many"],
        ["reset_link"],
        ["reset_link", "nobody"],  # in a database that has no tables yet
        ["rebuild_stats", "--bogus"],
    ],
)
def test_an_error_is_one_line_and_a_failing_status(tmp_path, arguments):
    done = Server(tmp_path).command(*arguments)
    assert (done.returncode > 0, done.stdout, len(done.stderr.splitlines())) == (True, "", 1)
