"""Once a deletion has begun, it completes, and the account never comes back."""

import pytest
from django.core.management import call_command
from django.db import OperationalError

from games.models import Game
from games.services import owners, results
from minesweeper_site.accounts import deletion
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.sessions import AccountBackend
from minesweeper_site.accounts.staff import set_active
from tests.admin.pages import USERS, listed, void
from tests.hosting.playing import eventually
from tests.visitors import PASSWORD

pytestmark = pytest.mark.django_db(transaction=True)


def delete(visitor):
    return visitor.post("/accounts/delete/", {"password": PASSWORD})


def failing(error, times):
    erase_moves, errors = owners.erase_moves, [error] * times

    def erase(game_ids):
        if errors:
            raise errors.pop()
        erase_moves(game_ids)

    return erase


def test_a_deletion_that_meets_an_outage_goes_on_by_itself(member, monkeypatch):
    member.imported().win()
    monkeypatch.setattr(deletion, "SECONDS_BETWEEN_TRIES", 0.01)
    monkeypatch.setattr(owners, "erase_moves", failing(OperationalError("locked"), times=2))
    assert delete(member).url == "/"
    eventually(lambda: not User.objects.exists())
    assert not Game.objects.exists()


def test_prune_finishes_a_deletion_whose_server_died(member, staff, guest, monkeypatch):
    member.imported().win()
    monkeypatch.setattr(owners, "erase_moves", failing(KeyboardInterrupt(), times=1))
    with pytest.raises(KeyboardInterrupt):
        deletion.delete_account(member.user)
    assert guest.sign_in("member").status_code == 400
    assert listed(staff, USERS) == [staff.user]  # so nobody can reactivate it
    call_command("rebuild_stats", "--check")
    call_command("prune")
    assert (list(User.objects.all()), Game.objects.exists()) == ([staff.user], False)


@pytest.fixture
def after_the_password_check(monkeypatch):
    def arrange(action):
        authenticate = AccountBackend.authenticate

        def and_then(*arguments, **options):
            user = authenticate(*arguments, **options)
            action()
            return user

        monkeypatch.setattr(AccountBackend, "authenticate", and_then)

    return arrange


def test_a_sign_in_to_an_account_that_is_being_deleted_is_refused(
    member, guest, after_the_password_check
):
    game = guest.started()
    after_the_password_check(lambda: deletion.delete_account(member.user))
    assert guest.sign_in("member").status_code == 404
    assert game.get().status_code == 200


@pytest.mark.parametrize("close", [deletion.delete_account, lambda user: set_active(user, False)])
def test_a_new_password_brings_no_account_back(member, after_the_password_check, close):
    after_the_password_check(lambda: close(member.user))
    new = {f"new_password{n}": PASSWORD.upper() for n in (1, 2)}
    assert member.post("/accounts/password/", {"old_password": PASSWORD, **new}).status_code < 500
    assert not User.objects.filter(is_active=True).exists()


def test_a_void_of_many_skips_a_game_whose_account_has_just_gone(member, guest, staff, monkeypatch):
    def delete_and_void(game_id):
        deletion.delete_account(member.user)
        return results.void_result(game_id)

    games = [member.imported().win(), guest.imported().win()]
    monkeypatch.setattr("games.admin.games.void_result", delete_and_void)
    assert "Voided 1 result" in void(staff, *games).text
    assert games[1].stored.is_voided
