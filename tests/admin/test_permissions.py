import pytest
from django.contrib import admin

from games.models import Game, PlayerStats
from tests.admin.pages import (
    BOARDS,
    GAMES,
    LISTS,
    STATISTICS,
    USERS,
    WIN_COUNTS,
    act,
    page_of,
    staff_with,
    void,
)

PERMISSION_FOR = {
    GAMES: "view_game",
    BOARDS: "view_board",
    WIN_COUNTS: "view_playerstats",
    USERS: "view_user",
    STATISTICS: "view_statistics",
    f"{STATISTICS}games.csv": "view_statistics",
}


@pytest.mark.parametrize("url", ["/admin/", *PERMISSION_FOR])
def test_players_and_guests_are_sent_to_the_sign_in_page(member, guest, url):
    for visitor in (member, guest):
        assert visitor.get(url).url == f"/admin/login/?next={url}"


@pytest.mark.parametrize("permission", sorted(set(PERMISSION_FOR.values())))
def test_a_permission_opens_and_links_its_own_pages_and_no_others(db, permission):
    clerk = staff_with(permission)
    front_page = clerk.text("/admin/")
    for url, needed in PERMISSION_FOR.items():
        assert clerk.get(url).status_code == (200 if needed == permission else 403)
    for url in [*LISTS, STATISTICS]:
        assert (f'href="{url}' in front_page) == (PERMISSION_FOR[url] == permission)


def test_game_data_is_read_only_even_for_a_superuser(staff, member):
    game = member.imported().win().stored
    for row in (game, game.board, PlayerStats.objects.get()):
        page = page_of(row)
        assert 'name="_save"' not in staff.text(page)
        assert staff.post(page, {"wins": 9}).status_code == 403
        assert staff.post(page.replace("change", "delete"), {"post": "yes"}).status_code == 403
        assert staff.get(page.replace(f"{row.pk}/change", "add")).status_code == 403
    act(staff, GAMES, "delete_selected", game, post="yes")
    assert Game.objects.exists()


def test_every_model_with_game_data_in_the_admin_is_covered_here():
    registered = {
        model.__name__ for model in admin.site._registry if model._meta.app_label == "games"
    }
    assert registered == {"Game", "Board", "PlayerStats"}


def test_only_a_moderator_passes_or_voids(member, time):
    game = member.won(time, seconds=0.01)
    reader = staff_with("view_game", "change_game")
    assert "the result</button>" not in reader.text(page_of(game.stored))
    act(reader, GAMES, "pass_results", game.stored)
    void(reader, game)
    assert game.stored.moderation == "held"

    moderator = staff_with("view_game", "moderate_game", name="moderator")
    assert moderator.text(page_of(game.stored)).count("the result</button>") == 2
    void(moderator, game)
    assert game.stored.moderation == "void"
