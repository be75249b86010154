"""Staff's actions on many rows take about as many queries as on one."""

from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game, Moderation, PlayerStats
from games.services import stats
from tests.admin.pages import GAMES, act, void
from tests.visitors import Visitor


def query_count(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return len(queries)


def test_a_players_results_are_voided_together(member, staff):
    games = [member.imported().win() for _ in range(8)]
    void(staff, games[0])
    assert query_count(lambda: void(staff, *games[1:2])) + 4 >= query_count(
        lambda: void(staff, *games[2:7])  # it reads each of the four more games itself
    )
    assert PlayerStats.objects.get(user=member.user).wins == 1


def test_the_results_of_several_players_are_passed_and_each_is_counted(member, staff, time):
    other = Visitor.signed_in("other")
    games = [player.won(time).stored for player in (member, other, member)]
    Game.objects.update(moderation=Moderation.HELD)
    for player in member, other:
        stats.rebuild(player.user.pk)
    assert "Passed 3 results." in act(staff, GAMES, "pass_results", *games).text
    totals = PlayerStats.objects.filter(size="all").values_list("user__username", "ranked_wins")
    assert dict(totals) == {"member": 2, "other": 1}


def test_right_figures_are_checked_in_a_few_queries_for_many_players(db, time):
    def check():
        call_command("rebuild_stats", stdout=StringIO())

    Visitor.signed_in("first").won(time)
    for_one = query_count(check)
    for number in range(5):
        Visitor.signed_in(f"player{number}").won(time)
    assert query_count(check) == for_one
