"""Sign-up, sign-in and the lock-out."""

import re
from datetime import timedelta
from functools import partial
from html import unescape

import pytest
from axes.models import AccessAttempt

from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.models import User
from tests.views.reading import words
from tests.visitors import BROWSER, HTMX, PASSWORD, Visitor, at_once

ACCOUNT_PAGES = ["", "email/", "password/", "data.json", "delete/"]


def is_signed_in(visitor):
    return visitor.get("/accounts/").status_code == 200


@pytest.mark.parametrize("email", ["", "new@example.com"])
def test_signing_up_signs_in_and_needs_no_email(guest, email):
    assert guest.sign_up("Newcomer", email=email).url == "/"
    assert is_signed_in(guest)
    user = User.objects.get()
    assert (user.username, user.email, user.is_staff) == ("Newcomer", email, False)
    assert user.password.startswith("argon2")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"username": "STRASSE"}, "taken"),
        ({"username": "ｓｔｒａßｅ"}, "taken"),
        ({"username": ""}, "required"),
        ({"username": "x" * 31}, "at most 30"),
        ({"username": "ﷻ" * 30}, "at most 30"),
        ({"username": ".."}, "more than dots"),
        ({"username": "a/b"}, "valid username"),
        ({"username": "<b>x</b>"}, "valid username"),
        ({"username": "a\u202eb"}, "valid username"),
        ({"username": "a\0b"}, "Null"),
        ({"password2": "something else"}, "match"),
        ({"password1": "short", "password2": "short"}, "too short"),
        ({"password1": "password1", "password2": "password1"}, "too common"),
        ({"password1": "83749201837", "password2": "83749201837"}, "numeric"),
        ({"password1": "newcomer1", "password2": "newcomer1"}, "similar"),
    ],
)
def test_a_refused_sign_up_says_why(guest, fields, reason):
    Visitor.signed_in("Straße")
    response = guest.sign_up("newcomer", **fields)
    assert response.status_code == 400
    assert reason in words(response)
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_sign_ups_under_one_name_one_succeeds():
    responses = at_once([partial(Visitor().sign_up, name) for name in ("ab", "Ab", "aB", "AB")])
    assert sorted(response.status_code for response in responses) == [302, 400, 400, 400]


@pytest.mark.parametrize("typed", ["Zoë", "zoë", "ZOË", " Zoe\u0308 "])
def test_signing_in_ignores_letter_case(guest, typed):
    Visitor.signed_in("Zoë")
    assert guest.sign_in(typed).status_code == 302
    assert "Your account Sign out Zoë" in words(guest.text("/accounts/"))


@pytest.mark.parametrize(
    ("name", "password"),
    [("member", PASSWORD.upper()), ("nobody", PASSWORD), ("gone", "a guess"), ("x" * 300, "x")],
    ids=["wrong password", "unknown", "deactivated", "very long name"],
)
def test_a_refused_sign_in_does_not_say_which_part_was_wrong(guest, member, name, password):
    Visitor.signed_in("gone", is_active=False)
    response = guest.sign_in(name, password)
    assert response.status_code == 400
    assert "Wrong name or password" in words(response)
    assert not is_signed_in(guest)


def test_a_deactivated_player_with_the_right_password_is_told_so(guest):
    Visitor.signed_in("gone", is_active=False, is_staff=True)
    response = guest.sign_in("gone")
    assert (response.status_code, "is deactivated" in words(response)) == (400, True)
    guest.post("/admin/login/", {"username": "gone", "password": PASSWORD})
    assert "sessionid" not in guest.cookies


@pytest.mark.parametrize(
    "page", ["/help/", "/leaderboard/?size=expert&period=week", "/learn/", "challenge", "game"]
)
@pytest.mark.parametrize("route", ["login", "signup"])
def test_signing_in_or_up_by_the_links_leads_back(guest, member, page, route):
    if page == "challenge":
        page = member.imported().win().post("challenge/").url
    elif page == "game":
        page = guest.imported().url
    url = link_to("login", guest.text(page))
    if route == "signup":
        url = link_to("signup", guest.text(url))
        assert link_to("login", guest.text(url)) == link_to("login", guest.text(page))
    name = "member" if route == "login" else "newcomer"
    fields = {"username": name, **dict.fromkeys(["password", "password1", "password2"], PASSWORD)}
    assert guest.post(url, fields).url == page


def link_to(route, html):
    return unescape(re.findall(f'href="(/accounts/{route}/[^"]*)"', html)[0])


def test_from_a_refusal_signing_in_leads_to_the_page_that_was_refused_not_to_its_post(guest):
    headers = {**BROWSER, "Referer": "http://testserver/games/?page=2"}
    refusal = guest.post("/games/aaaaaaaaaaaaaa/resume/", headers=headers)
    assert link_to("login", refusal.text) == "/accounts/login/?next=/games/%3Fpage%3D2"
    assert link_to("login", guest.text("/goodbye/")) == "/accounts/login/"


@pytest.mark.parametrize("route", ["login", "signup"])
@pytest.mark.parametrize(
    ("wanted", "landing"),
    [
        ("/daily/", "/daily/"),
        ("//example.com/", "/"),
        ("/\\example.com", "/"),
        ("admin:index", "/"),
    ],
)
def test_next_leads_only_to_a_page_of_this_site(guest, member, route, wanted, landing):
    name = "member" if route == "login" else "newcomer"
    fields = {"username": name, **dict.fromkeys(["password", "password1", "password2"], PASSWORD)}
    assert guest.post(f"/accounts/{route}/", {**fields, "next": wanted}).url == landing


@pytest.mark.parametrize("url", ["/accounts/logout/", "/admin/logout/"])
def test_signing_out_takes_a_post_and_its_address_shows_the_button(staff, url):
    page = staff.text(url)
    assert re.search(r'<form method="post" class="card".*?>Sign out</button>', page, re.S)
    assert is_signed_in(staff)
    assert staff.post(url).url == "/goodbye/"
    assert not is_signed_in(staff)
    assert staff.get(url).url == "/"


def test_an_address_that_only_takes_a_form_says_so_in_a_page(guest):
    page = guest.get("/preferences/language/", headers=BROWSER)
    assert (page.status_code, page["Allow"]) == (405, "POST")
    assert "cannot be opened" in words(page)


@pytest.mark.parametrize("page", ACCOUNT_PAGES)
def test_account_pages_send_a_guest_to_sign_in_and_never_inside_a_swap(guest, page):
    url = f"/accounts/{page}"
    assert guest.get(url).url == guest.post(url).url == f"/accounts/login/?next={url}"
    assert guest.get(url, headers=HTMX)["HX-Redirect"] == f"/accounts/login/?next={url}"


@pytest.fixture
def clock(time, monkeypatch):
    """The lock-out's library reads the time by a name of its own."""
    monkeypatch.setattr("axes.handlers.proxy.now", lambda: time.now)
    return time


def guess(visitor, names):
    return [visitor.sign_in(name, "wrong").status_code for name in names]


def test_five_wrong_passwords_in_any_letter_case_lock_a_name_for_a_while(clock, guest, member):
    assert guess(guest, ["member", "Member", "MEMBER", " member", "ｍember"]) == [400] * 4 + [429]
    response = guest.sign_in("member")
    assert (response.status_code, response["Retry-After"]) == (429, "900")
    assert not is_signed_in(guest)

    clock.passes(minutes=15, seconds=1)
    assert guest.sign_in("member").status_code == 302


@pytest.mark.parametrize(
    ("minutes", "is_locked"),
    [
        ([0, 14, 28, 42, 56], False),
        ([0, 4, 8, 12, 16, 20, 24], False),
        ([0, 3, 7, 11, 14], True),
        ([0, 14, 14, 14, 16, 16], True),
    ],
)
def test_it_takes_five_within_any_15_minutes(clock, guest, member, minutes, is_locked):
    start, statuses = clock.now, []
    for minute in minutes:
        clock.now = start + timedelta(minutes=minute)
        statuses += guess(guest, ["member"])
    assert statuses == [400] * (len(minutes) - 1) + [429 if is_locked else 400]


def test_a_lock_out_gives_its_true_wait_whatever_browsers_guessed(clock, guest, member):
    for browser in "abcde":
        clock.passes(minutes=3)
        guest.sign_in("member", "wrong", headers={"User-Agent": browser})
    for seconds, wait, advice in [
        (0, "900", "15 minutes"),
        (600.5, "300", "5 minutes"),
        (270, "30", "30 seconds"),
        (29, "1", "1 second."),
    ]:
        clock.passes(seconds=seconds)
        for password in ("wrong", PASSWORD):
            response = guest.sign_in("member", password)
            assert (response.status_code, response["Retry-After"]) == (429, wait)
            assert f"Try again in {advice}" in response.text
    clock.passes(seconds=1)
    assert guess(guest, ["member"] * 5) == [400] * 4 + [429]


def test_a_lock_out_is_one_row_that_holds_nothing_from_the_form(guest, member):
    fields = {"username": "member", "password": "wrong", "next": "/private/"}
    for _ in range(5):
        guest.post("/accounts/login/?next=/private/", fields)
    (row,) = AccessAttempt.objects.values()
    assert (row["failures_since_start"], "private" in str(row)) == (5, False)


@pytest.mark.django_db(transaction=True)
def test_wrong_passwords_at_once_all_count():
    Visitor.signed_in("member")
    at_once([partial(Visitor().sign_in, "member", "wrong") for _ in range(6)])
    assert Visitor().sign_in("member").status_code == 429


def test_an_accounts_wrong_passwords_are_forgotten_for_every_spelling_and_address(guest):
    user = Visitor.signed_in("Straße").user
    for number, name in enumerate(["Straße", "STRASSE", " ｓtraße ", "another"]):
        for _ in range(3 + number):
            guest.sign_in(name, "wrong", REMOTE_ADDR=f"192.0.2.{number}")
    forget_wrong_passwords(user.username)
    assert set(AccessAttempt.objects.values_list("username", flat=True)) == {"another"}


def test_the_lock_out_page_links_to_a_reset(guest, member):
    guess(guest, ["member"] * 5)
    assert 'href="/accounts/reset/"' in guest.sign_in("member", headers=BROWSER).text


def test_a_lock_out_spares_other_names_other_addresses_and_open_sessions(guest, member):
    Visitor.signed_in("classmate")
    assert guess(guest, ["member"] * 5)[-1] == 429
    assert Visitor().sign_in("classmate").status_code == 302
    assert Visitor().sign_in("member", REMOTE_ADDR="192.0.2.7").status_code == 302
    assert is_signed_in(member)


def test_a_right_password_forgets_the_wrong_ones(guest, member):
    guess(guest, ["member"] * 4)
    Visitor().sign_in("MEMBER")
    assert guess(guest, ["member"]) == [400]


@pytest.mark.parametrize(
    "page",
    ["/accounts/email/", "/accounts/password/", "/accounts/delete/", "/admin/password_change/"],
)
def test_guesses_at_a_signed_in_browser_count_and_no_password_is_logged(db, page):
    member = Visitor.signed_in("member", is_staff=True)
    names = ["password", "old_password", "new_password1", "new_password2"]
    fields = dict.fromkeys(names, "a secret guess")
    statuses = [member.post(page, fields).status_code for _ in range(5)]
    assert statuses == [400] * 4 + [429]
    assert "secret guess" not in str(list(AccessAttempt.objects.values()))
