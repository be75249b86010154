import re

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission

from games.models import Board, Game, PlayerStats, StoredMove
from minesweeper_site.accounts.models import User
from tests.admin.pages import USERS, act, listed, page_of, staff_with
from tests.visitors import PASSWORD, Visitor

NEW_PASSWORD = "a different passphrase"


@pytest.fixture
def clerk(db):
    return staff_with("view_user", "add_user", "change_user", "delete_user")


@pytest.fixture(params=["superuser", "staff", "permission", "group"])
def privileged(request, db):
    kind = request.param
    user = User.objects.create_user(
        "boss", is_superuser=kind == "superuser", is_staff=kind == "staff"
    )
    if kind == "permission":
        user.user_permissions.add(Permission.objects.get(codename="moderate_game"))
    if kind == "group":
        user.groups.add(Group.objects.create(name="Moderators"))
    return user


def reset_link(staff, user):
    found = re.search(r"http://testserver(/accounts/reset/[^<]+)", reset_page(staff, user).text)
    return found and found[1]


def reset_page(staff, *users):
    return act(staff, USERS, "make_reset_link", *users)


def delete(staff, user):
    return staff.post(f"{USERS}{user.pk}/delete/", {"post": "yes"})


def test_the_list_and_the_page_show_a_player_s_wins(staff, member):
    member.imported().win()
    member.imported().lose()
    assert listed(staff, USERS, o="-3") == [member.user, staff.user]
    assert '<td class="field-wins">1</td>' in staff.text(USERS)
    links = re.findall(r'href="([^"]+user__exact=\d+)">([^<]+)', staff.text(page_of(member.user)))
    assert [text for _, text in links] == ["1 win", "2 games"]
    assert [len(staff.get(url).context["cl"].result_list) for url, _ in links] == [1, 2]


def test_no_page_shows_a_password_hash(staff, member):
    reader = staff_with("view_user")
    assert all("argon2" not in each.text(page_of(member.user)) for each in (staff, reader))


def test_a_deactivated_player_is_signed_out_and_off_the_tables(clerk, member, guest, time):
    member.won(time)
    assert "Deactivated 1 user." in act(clerk, USERS, "deactivate", member.user).text
    assert member.get("/accounts/").status_code == 302
    assert guest.sign_in("member").status_code == 400
    assert "/players/member/" not in guest.text("/leaderboard/")

    act(clerk, USERS, "reactivate", member.user)
    assert "/players/member/" in guest.text("/leaderboard/")
    assert LogEntry.objects.count() == 2


def test_a_reset_link_sets_a_password_once(clerk, member, guest):
    link = reset_link(clerk, member.user)
    form = guest.get(link).url
    guest.post(form, {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert Visitor().get(link).context["validlink"] is False
    assert guest.sign_in("member", NEW_PASSWORD).status_code == 302
    assert LogEntry.objects.get().change_message == "Made a password reset link."


def test_a_reset_link_is_not_cached(clerk, member):
    assert "no-store" in reset_page(clerk, member.user)["Cache-Control"]


def test_a_reset_link_is_for_one_active_user(clerk, member):
    gone = User.objects.create_user("gone", is_active=False)
    assert "Select one user" in reset_page(clerk, member.user, gone).text
    assert "is deactivated" in reset_page(clerk, gone).text
    assert not LogEntry.objects.exists()


def test_reading_users_is_not_enough_to_act_on_them(member):
    reader = staff_with("view_user")
    assert reset_link(reader, member.user) is None
    act(reader, USERS, "deactivate", member.user)
    assert delete(reader, member.user).status_code == 403
    assert User.objects.get(username="member").is_active


def test_staff_cannot_take_over_or_remove_a_privileged_account(clerk, member, privileged):
    before = User.objects.values().get(pk=privileged.pk)
    assert reset_link(clerk, privileged) is None
    assert "Password reset link" not in clerk.text(page_of(privileged))
    mine = {"username": "boss", "email": "clerk@example.org", "is_active": "on"}
    assert clerk.post(page_of(privileged), mine).status_code == 403
    clerk.post(f"{USERS}{privileged.pk}/password/", {"password1": PASSWORD, "password2": PASSWORD})
    act(clerk, USERS, "deactivate", member.user, privileged)
    assert delete(clerk, privileged).status_code == 403
    assert act(clerk, USERS, "delete_selected", privileged, post="yes").status_code == 403
    assert User.objects.values().get(pk=privileged.pk) == before


def test_a_superuser_makes_a_link_for_anyone_else(staff, privileged):
    assert reset_link(staff, privileged)


def test_only_a_superuser_grants_access(staff, clerk, member):
    permission = Permission.objects.get(codename="view_game")
    form = {"is_active": "on", "is_staff": "on", "user_permissions": [permission.pk]}
    assert clerk.post(page_of(clerk.user), {**form, "username": "clerk"}).status_code == 403
    clerk.post(page_of(member.user), {**form, "username": "renamed", "is_superuser": "on"})
    user = User.objects.get(username="renamed")
    assert (user.is_staff, user.is_superuser, user.user_permissions.count()) == (False, False, 0)

    staff.post(page_of(user), {**form, "username": "renamed"})
    assert member.get("/admin/games/game/").status_code == 200


def test_a_superuser_cannot_lock_themselves_out(staff):
    staff.post(page_of(staff.user), {"username": "staff"})
    act(staff, USERS, "deactivate", staff.user)
    assert delete(staff, staff.user).status_code == 403
    assert User.objects.filter(is_active=True, is_staff=True, is_superuser=True).exists()


def test_a_name_stays_unique_in_any_letter_case(staff, member):
    form = {"usable_password": "true", "password1": PASSWORD, "password2": PASSWORD}
    assert staff.post(f"{USERS}add/", {**form, "username": "MEMBER"}).context["errors"]
    assert staff.post(page_of(staff.user), {"username": "Member"}).context["errors"]
    staff.post(f"{USERS}add/", {**form, "username": "Other"})
    assert Visitor().sign_in("other").status_code == 302


@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_a_user_erases_what_their_own_deletion_would(clerk, member, from_the_list):
    member.imported().win()
    member.imported()
    assert "Games: 2" in clerk.text(f"{USERS}{member.user.pk}/delete/")
    if from_the_list:
        act(clerk, USERS, "delete_selected", member.user, post="yes")
    else:
        delete(clerk, member.user)
    assert not User.objects.filter(username="member").exists()
    assert not any(model.objects.exists() for model in (Game, Board, StoredMove, PlayerStats))
