"""What keeps the staff's pages and commands cheap changes none of their results."""

from io import StringIO

import pytest
from django.contrib import admin
from django.contrib.admin.templatetags.admin_list import results
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from games.drawing.sheets import Sheet
from games.models import Game, Moderation, PlayerStats
from games.services import stats
from games.templatetags.statistics import first_rows
from minesweeper_site.common.admin.lists import ListAdmin
from minesweeper_site.common.admin.rows import table_rows
from tests.admin.pages import GAMES, act, void
from tests.rooms.party import Party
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


def test_the_list_of_games_loads_all_that_it_shows_in_one_query(member, guest, staff, time):
    guest.new()
    staff.get(GAMES)
    for_one = query_count(lambda: staff.get(GAMES))
    member.won(time)
    member.begin("/daily/")
    guest.imported().lose()
    Game.objects.filter(pk=member.won(time).stored.pk).update(moderation=Moderation.HELD)
    Party(time, "co-op").joined_by("Ann").begin()
    assert query_count(lambda: staff.get(GAMES)) == for_one


@pytest.mark.parametrize("query", ["", "?q=&o=1&p=1"])
def test_every_lists_rows_are_those_that_django_would_draw(member, staff, time, query):
    member.won(time).post("rename/", name='<b>"Mine" & yours</b>')
    member.user.email = "o'neill@example.org"
    member.user.save()
    Party(time, "co-op", member).joined_by("Ann", "<i>Bo & 'Cy'").begin()
    models = [model for model, page in admin.site._registry.items() if isinstance(page, ListAdmin)]
    for model in models:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        changelist = staff.get(url + query).context["cl"]
        expected = [["".join(cells)] for cells in results(changelist)]
        assert table_rows(changelist) == expected
        assert expected or model._meta.model_name == "failedmail"


def test_a_sheets_rows_are_escaped_and_have_their_thousands_marked():
    sheet = Sheet("Title", [], [("<b>", 1234, None, "A & B"), ("Left out", 1)])
    cells = "<td>1,234</td><td>–</td><td>A &amp; B</td>"
    assert first_rows(sheet, 1) == f'<tr><th scope="row">&lt;b&gt;</th>{cells}</tr>'


def test_a_rows_checkbox_is_djangos_own(member):
    game = member.imported().stored
    game.name = '<b>"Mine" & yours</b>'
    page = admin.site.get_model_admin(Game)
    assert page.action_checkbox(game) == admin.ModelAdmin.action_checkbox(page, game)
