import re

import pytest

from games.drawing.charts import Chart
from games.drawing.report import TABLES
from games.selectors.statistics import TOP_PLAYERS, Period
from minesweeper_site.accounts.models import User
from tests.admin.pages import STATISTICS, table
from tests.views.reading import words
from tests.visitors import Visitor


def headline(staff, period="30"):
    return staff.get(STATISTICS, {"period": period}).context["headline"]


@pytest.mark.parametrize("period", Period.values)
def test_an_empty_site_says_so_and_every_table_downloads(staff, period):
    page = staff.text(f"{STATISTICS}?period={period}")
    assert "No game ended in this period." in page
    assert headline(staff, period)["Win rate"] == "–"
    assert all(f'href="{STATISTICS}{name}.csv?period={period}"' in page for name in TABLES)
    for name in TABLES:
        figures = {figure for row in table(staff, name, period) for figure in row[1:]}
        no_share = {""} if name == "returns" else set()  # of no players
        assert figures <= {"0", *no_share} or name == "new-players"


def test_days_count_results_and_players(staff, member, guest, time):
    User.objects.update(date_joined=time.now)
    member.imported().win()
    member.imported().lose()
    guest.imported().win()
    time.passes(days=2)
    member.imported(moves="1 1 r").then("start-over/")  # gives up one, and leaves one unfinished
    guest.imported().win()
    guest.imported().win()
    Visitor().imported().lose()

    def last_days(name):
        return [" ".join(row) for row in table(staff, name)[-3:]]

    assert last_days("games") == ["2031-03-12 2 1", "2031-03-13 0 0", "2031-03-14 2 2"]
    assert last_days("guests-and-accounts")[::2] == ["2031-03-12 2 1", "2031-03-14 1 3"]
    assert last_days("active-players")[::2] == ["2031-03-12 1 1", "2031-03-14 1 2"]
    assert last_days("new-players")[::2] == ["2031-03-12 2", "2031-03-14 0"]
    assert headline(staff) == {
        "Games": "7",
        "Win rate": "57%",
        "Active accounts": "1",
        "Active guests": "2",
        "New accounts": "2",
    }


def test_practice_counts_for_nothing(staff, member):
    member.imported().win().then("practice/", move=1).win()
    assert headline(staff)["Games"] == "1"


def test_a_period_ends_today_and_holds_its_number_of_days(staff, member, time):
    User.objects.update(date_joined=time.now)
    member.imported().win()
    time.passes(days=6)
    assert headline(staff, "7")["Games"] == "1"
    time.passes(days=1)
    assert set(headline(staff, "7").values()) == {"0", "–"}
    assert table(staff, "most-wins", "7") == table(staff, "win-rates", "7") == []
    assert [len(table(staff, "games", period)) for period in Period.values] == [7, 30, 90, 365, 8]


def test_win_rates_and_times_are_by_size_and_rules(staff, member, time):
    for seconds in (9.9, 10, 25, 300):
        member.won(time, seconds)
    member.started().lose()
    member.won(time, 15, rules="classic")
    member.started("medium").lose()
    assert table(staff, "win-rates") == [
        ["Small", "Health points", "5", "4", "80.0", "9", "10", "25"],
        ["Small", "Classic", "1", "1", "100.0", "15", "15", "15"],
        ["Medium", "Health points", "1", "0", "0.0", "", "", ""],
    ]
    assert [row for row in table(staff, "times-small") if row[1:] != ["0"] * 3] == [
        ["0–9 s", "1", "0", "0"],
        ["10–19 s", "1", "1", "0"],
        ["20–29 s", "1", "0", "0"],
        ["110 s or more", "1", "0", "0"],
    ]


def test_top_players_by_wins_and_by_ranked_wins(staff, member, time):
    importer = Visitor.signed_in("importer")
    for _ in range(3):
        importer.imported().win()
    member.won(time)
    member.won(time, seconds=0.01)  # held
    assert table(staff, "most-wins") == [["importer", "3", "0", "3"], ["member", "2", "1", "2"]]
    assert table(staff, "most-ranked-wins") == [["member", "2", "1", "2"]]


def test_a_newcomer_tops_a_period_in_which_the_all_time_leaders_won_less(staff, time):
    veterans = [Visitor.signed_in(f"veteran-{number}") for number in range(TOP_PLAYERS)]
    for veteran in veterans * 2:
        veteran.imported().win()
    time.passes(days=10)
    newcomer = Visitor.signed_in("newcomer")
    for player in [*veterans, newcomer, newcomer]:
        player.imported().win()
    names = [row[0] for row in table(staff, "most-wins", "7")]
    assert names == ["newcomer", *(f"veteran-{number}" for number in range(TOP_PLAYERS - 1))]
    assert "newcomer" not in [row[0] for row in table(staff, "most-wins", "30")]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM", "\t=1"])
def test_a_name_like_a_formula_stays_text(staff, member, name):
    member.imported().win()
    User.objects.filter(username="member").update(username=name)
    assert table(staff, "most-wins") == [[f"'{name}", "1", "0", "1"]]


def test_a_name_is_escaped_on_the_page(staff, member):
    member.imported().win()
    User.objects.filter(username="member").update(username="<b>é")
    assert "&lt;b&gt;é" in staff.text(STATISTICS)
    assert table(staff, "most-wins")[0][0] == "<b>é"


def test_each_chart_has_its_table_behind_it(staff, member, time):
    User.objects.update(date_joined=time.now)
    member.won(time)
    page = staff.text(STATISTICS)
    charts = re.findall("<figure.*?</figure>", page, re.DOTALL)
    assert [("<table" in chart) for chart in charts if '<svg role="img"' in chart] == [True] * 5
    assert '<th scope="row">2031-03-12</th><td>1</td><td>0</td>' in page


def test_the_page_opens_on_figures_and_charts_and_folds_its_tables(staff, guest):
    guest.imported().win()
    in_view, _, folded = staff.text(STATISTICS).partition('class="card folds"')
    assert "Playing now 1" in words(in_view)
    assert "Games a day" in in_view
    assert "A guest" not in in_view
    assert "A guest" in folded


def test_an_axis_has_short_dates_and_its_file_has_whole_ones(staff, guest, time):
    guest.imported().win()
    assert re.search(r">\d+ Mar</text>", staff.text(STATISTICS))
    assert table(staff, "games")[-1][0] == "2031-03-12"


def test_an_unknown_period_or_table_is_refused(staff):
    assert staff.get(STATISTICS, {"period": "8"}).status_code == 400
    assert staff.get(f"{STATISTICS}secrets.csv").status_code == 404


@pytest.mark.parametrize("tallest", [1, 5, 9, 41, 99, 1234, 987_654])
def test_a_chart_s_scale_holds_its_tallest_bar_without_wasting_half_its_height(tallest):
    top = Chart("", "", ["a"], {"b": [tallest]}).value_ticks[-1].text
    top = float(top.removesuffix("k")) * (1000 if top.endswith("k") else 1)
    assert tallest <= top <= max(2 * tallest, 4)
