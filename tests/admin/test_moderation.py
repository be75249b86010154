from django.contrib.admin.models import LogEntry

from games.admin import games as game_admin
from games.models import ALL_SIZES, Game
from games.services import stats
from tests.admin.pages import GAMES, act, listed, page_of, table, void


def totals(visitor):
    row = visitor.user.stats.get(size=ALL_SIZES)
    return row.wins, row.losses, row.ranked_wins, row.best_streak


def test_a_held_win_reaches_the_leaderboard_when_it_is_passed(staff, member, guest, time):
    game = member.won(time, seconds=0.01)
    assert "1 waiting" in staff.text("/admin/")
    assert listed(staff, GAMES, moderation__exact="held") == [game.stored]
    assert "/players/member/" not in guest.text("/leaderboard/")

    assert "Passed 1 result." in act(staff, GAMES, "pass_results", game.stored).text
    assert "/players/member/" in guest.text("/leaderboard/")
    assert totals(member) == (1, 0, 1, 1)
    assert "None waiting" in staff.text("/admin/")
    assert LogEntry.objects.get().change_message == "Passed the result."


def test_only_held_results_can_be_passed(staff, member, time):
    game = member.won(time, seconds=0.01)
    void(staff, game)
    assert "None of those results is held" in act(staff, GAMES, "pass_results", game.stored).text
    assert game.stored.moderation == "void"


def test_voiding_asks_first(staff, member, time):
    game = member.won(time)
    assert "Void 1 result?" in act(staff, GAMES, "void_results", game.stored).text
    assert game.stored.ranked


def test_voiding_corrects_every_figure(staff, member, guest, time):
    member.won(time, seconds=50)
    best = member.won(time, seconds=20)
    assert "20.00 s" in guest.text("/leaderboard/")

    assert "Voided 1 result." in void(staff, best).text
    assert totals(member) == (1, 0, 1, 1)
    assert "50.00 s" in guest.text("/leaderboard/")
    assert table(staff, "games")[-1] == ["2031-03-12", "1", "0"]
    assert table(staff, "most-wins") == [["member", "1", "1", "1"]]
    assert stats.rebuild(member.user.pk) == []
    assert LogEntry.objects.get().user == staff.user


def test_voiding_a_loss_mends_the_streak_that_it_broke(staff, member, time):
    member.won(time)
    loss = member.started().lose()
    member.won(time)
    void(staff, loss)
    assert totals(member) == (2, 0, 2, 2)


def test_voiding_takes_a_win_off_the_daily_table(staff, member, guest, time):
    game = member.begin("/daily/")
    time.passes(seconds=90)
    game.win()
    assert "/players/member/" in guest.text("/daily/")
    void(staff, game)
    assert "/players/member/" not in guest.text("/daily/")


def test_a_guest_s_voided_win_does_not_come_back_at_sign_up(staff, guest, time):
    game = guest.won(time)
    void(staff, game)
    guest.sign_up("newcomer")
    assert game.score["wins"] == 0


def test_an_unfinished_or_voided_game_has_nothing_to_void(staff, member, time):
    unfinished, voided = member.started(), member.won(time)
    void(staff, voided)
    assert "has a result that counts" in void(staff, unfinished, voided).text
    assert unfinished.stored.moderation == "none"
    assert LogEntry.objects.count() == 1


def test_too_many_results_at_once_are_refused(staff, member, monkeypatch):
    monkeypatch.setattr(game_admin, "MOST_VOIDED_AT_ONCE", 1)
    assert "at most 1" in void(staff, member.imported().win(), member.imported().win()).text
    assert not Game.objects.filter(moderation="void").exists()


def test_a_long_list_of_moves_is_paged(staff, member):
    game = member.imported().play("1 1 m;" * 500).play("2 2 m")
    assert "Moves 1 to 500 of 501" in staff.text(page_of(game.stored))
    assert "Moves 501 to 501 of 501" in staff.text(page_of(game.stored) + "?moves=2")
