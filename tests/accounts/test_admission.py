"""Who may sign up, and what guests may do, by the site's settings."""

import re
from functools import partial

import pytest
from django.contrib.admin.models import LogEntry

from minesweeper_site.accounts.models import Invitation, User
from tests.admin.pages import act, page_of, staff_with
from tests.boards import A, rows
from tests.rooms.party import Party
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, HTMX, PASSWORD, Visitor, at_once

INVITATIONS = "/admin/accounts/invitation/"


def sign_up_by(link, name, visitor=None, password=PASSWORD):
    fields = {"username": name, "password1": password, "password2": password}
    return (visitor or Visitor()).post(link, fields)


@pytest.fixture
def by_invitation(settings):
    settings.SIGNUP = "invite"


@pytest.mark.parametrize(("mode", "reason"), [("closed", "no new"), ("invite", "invitation link")])
def test_a_refused_sign_up_is_a_403_and_is_offered_nowhere(settings, time, guest, mode, reason):
    pages = ["/accounts/login/", "/leaderboard/", guest.won(time).url]
    assert all("/accounts/signup/" in guest.text(page) for page in pages)
    settings.SIGNUP = mode
    for response in (guest.get("/accounts/signup/"), guest.sign_up("newcomer")):
        assert (response.status_code, reason in response.text) == (403, True)
    assert not User.objects.exists()
    assert not any("/accounts/signup/" in guest.text(page) for page in pages)
    assert reason in guest.text("/accounts/login/")
    Visitor.signed_in("member")
    assert guest.sign_in("member").status_code == 302


def test_staff_make_a_link_that_admits_so_many_and_brings_guests_games(by_invitation, guest):
    clerk = staff_with("add_invitation", "view_invitation")
    page = clerk.post(INVITATIONS + "add/", {"note": "7B", "most_uses": 2, "_save": 1}, follow=True)
    link = re.search(r"<code>http://testserver(.*?)</code>", page.text)[1]
    game = guest.imported()

    assert guest.get(link).status_code == 200
    assert sign_up_by(link, "first", guest, password="short").status_code == 400
    assert sign_up_by(link, "first", guest).status_code == 302
    assert game.stored.user.username == "first"
    assert Visitor().sign_up("second", invite=Invitation.objects.get().code).status_code == 302
    assert sign_up_by(link, "third").status_code == 403
    assert "no longer works" in clerk.text(page_of(Invitation.objects.get()))


@pytest.mark.parametrize("fate", ["revoked", "expired", "closed", "mistyped", "no text"])
def test_a_link_that_does_not_work(by_invitation, settings, time, staff, fate):
    invitation = Invitation.objects.create(note="Club", most_uses=9)
    link = invitation.path
    assert Visitor().get(link).status_code == 200
    if fate == "revoked":
        assert "Revoked 1 invitation." in act(staff, INVITATIONS, "revoke", invitation).text
        assert LogEntry.objects.get().change_message == "Revoked the invitation."
    elif fate == "expired":
        time.passes(weeks=2)
    elif fate == "closed":
        settings.SIGNUP = "closed"
    else:
        link += "0" if fate == "mistyped" else "%00"
    assert (Visitor().get(link).status_code, sign_up_by(link, "late").status_code) == (403, 403)


def test_staff_are_told_when_links_have_no_effect(staff):
    assert "have no effect" in staff.text(INVITATIONS + "add/")


@pytest.mark.django_db(transaction=True)
def test_of_many_who_take_the_last_place_at_once_one_has_it(by_invitation):
    link = Invitation.objects.create(note="One").path
    responses = at_once([partial(sign_up_by, link, name) for name in ("ann", "bo", "cy", "di")])
    assert sorted(response.status_code for response in responses) == [302, 403, 403, 403]
    assert User.objects.count() == 1


@pytest.mark.parametrize("mode", ["open", "invite"])
def test_a_sign_up_sent_twice_by_one_browser_is_as_one(settings, time, guest, mode):
    settings.SIGNUP, link = mode, Invitation.objects.create(note="One").path
    game = guest.imported()
    guest.get(link)
    assert sign_up_by(link, "ann", guest.other_tab()).status_code == 302  # its cookies are lost

    stranger, late = Visitor(), guest.other_tab()
    stranger.get("/")
    assert sign_up_by(link, "ann", stranger).status_code >= 400
    assert sign_up_by(link, "ann", guest, password="another password").status_code >= 400
    assert sign_up_by(link, "ann", guest).url == "/"
    assert game.get().status_code == 200
    time.passes(seconds=21)
    assert sign_up_by(link, "ann", late).status_code >= 400


@pytest.fixture
def rooms_only(settings):
    settings.GUESTS_MAY_PLAY = False


WAYS_TO_PLAY = {
    "/games/new/": {"size": "small"},
    "/games/import/": {"text": "\n".join(rows(A))},
    "/daily/": {},
    "/rooms/new/": {"kind": "race"},
    "/puzzles/next/": {},
    "/learn/1-2-1/": {},
    "/analyse/": {"text": "2x2x1\n1#\n##"},
    "/replays/": {},
    "challenge": {},
}


@pytest.mark.parametrize("url", WAYS_TO_PLAY)
def test_where_guests_have_only_rooms_all_else_needs_an_account(rooms_only, guest, member, url):
    fields = WAYS_TO_PLAY[url]
    if url == "challenge":
        url = member.imported().win().post("challenge/").url
    before = everything_stored()
    assert {guest.post(url, fields, headers=each).status_code for each in ({}, HTMX)} == {403}
    page = guest.post(url, fields, headers=BROWSER).text
    assert re.search(r'class="button primary"\s+href="/accounts/login/', page)
    assert everything_stored() == before
    if url != "/puzzles/next/":
        assert guest.get(url).url == f"/accounts/login/?next={url}"
    assert member.post(url, fields).status_code != 403


def test_there_a_guest_races_and_keeps_the_result_but_starts_nothing(rooms_only, time, member):
    party = Party(time, host=member).joined_by("Bo").begin()
    game = party.game("Bo").win()
    assert party.table("place") == [("Bo", 1)]
    assert game.get("replay/").status_code == 200
    for route in ("start-over/", "next/", "practice/"):
        assert game.post(route, move=1).status_code == 403
    party["Bo"].sign_up("Bodil")
    assert game.post("practice/", move=1).status_code == 302


def test_there_the_front_page_offers_only_what_a_guest_may_do(rooms_only, guest, member):
    page = guest.text("/")
    assert "you need an account to play" in words(page)
    assert re.findall(r'<form[^>]*action="([^"]*)"', page) == ["/preferences/language/"]
    assert 'href="/rooms/"' in page.partition("<main")[2]
    assert 'action="/rooms/"' in guest.text("/rooms/")
    assert 'action="/games/new/"' in member.text("/")


@pytest.mark.parametrize("mode", ["open", "invite", "closed"])
@pytest.mark.parametrize("is_revoked", [False, True])
def test_an_invitation_leads_whoever_is_signed_in_to_the_front_page(
    settings, member, mode, is_revoked
):
    settings.SIGNUP = mode
    invitation = Invitation.objects.create(note="One", is_revoked=is_revoked)
    page = member.get(invitation.path, follow=True)
    assert page.redirect_chain == [("/", 302)]
    assert "You are already signed in as member." in words(page)
    assert Invitation.objects.get().uses == 0
