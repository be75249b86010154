"""Reading and driving the admin as its users do."""

import csv
import io
import re

from django.contrib.auth.models import Permission

from tests.visitors import Visitor

GAMES = "/admin/games/game/"
BOARDS = "/admin/games/board/"
WIN_COUNTS = "/admin/games/playerstats/"
USERS = "/admin/accounts/user/"
LISTS = [GAMES, BOARDS, WIN_COUNTS, USERS]
STATISTICS = "/admin/stats/"


def staff_with(*codenames, name="clerk"):
    clerk = Visitor.signed_in(name, is_staff=True)
    clerk.user.user_permissions.set(Permission.objects.get(codename=each) for each in codenames)
    return clerk


def page_of(row):
    return f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/"


def listed(staff, url, **query):
    response = staff.get(url, query)
    assert response.status_code == 200
    return list(response.context["cl"].result_list)


def act(staff, url, action, *rows, **fields):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
    return staff.post(url, {**chosen, **fields}, follow=True)


def void(staff, *games):
    return act(staff, GAMES, "void_results", *(game.stored for game in games), confirmed="yes")


def drawn_cells(html):
    return re.findall(r'data-state="(\w+)"', html)


def table(staff, name, period="30"):
    """The rows of one of the statistics' CSV files, under its headings."""
    response = staff.get(f"{STATISTICS}{name}.csv", {"period": period})
    assert response.status_code == 200
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))[1:]
